package databricks

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// layoutSections maps the headings in the result of DESCRIBE to the clauses that they stand for.
var layoutSections = map[string]string{
	"# Partition Information": "PARTITIONED BY", "# Partitioning": "PARTITIONED BY", "# Clustering Information": "CLUSTER BY", "# Constraints": "CONSTRAINT",
}

const (
	checkPrefix = "delta.constraints."
	identifier  = "(?:`[^`]*`)+|\\w+"
)

var (
	boundedText = lazy.Regexp(`(?i)^(?:var)?char\((\d{1,9})\)`)
	propertyKey = lazy.Regexp(`[\[,]([\w.-]+)=`)
	// Properties under a system prefix are set by the warehouse itself, except for those that only a user sets.
	systemProperty = lazy.Regexp(`^(?:(?:delta|spark|databricks|io\.unitycatalog|option|mescla)\.|collation$|transient_lastDdlTime$)`)
	userProperty   = lazy.Regexp(`^delta\.(?:constraints\.|enableChangeDataFeed|appendOnly|\w+RetentionDuration|isolationLevel|universalFormat\.|dataSkipping)`)
	// keyClause finds the column list of a key, or passes over what is in quotes.
	keyClause = lazy.Regexp(`'(?:[^'\\]|\\.)*'|` + "`[^`]*`" + `|(?i:\b(?:PRIMARY KEY|UNIQUE)) ?\(((?:` + "`[^`]*`|[^`)]" + `)+)\)`)
	anyName   = lazy.Regexp(identifier)
)

func addMaxLength(definition *schema.Definition, column, typeText string) {
	found := boundedText().FindStringSubmatch(typeText)
	if found == nil {
		return
	}
	characters, _ := strconv.Atoi(found[1]) // at most nine digits
	definition.MaxLengths = append(definition.MaxLengths, schema.MaxLength{Column: column, Characters: characters})
	definition.AddClause(column + " " + strings.ToUpper(found[0]))
}

// addDetailClauses adds the table's comment and the properties that a user has set.
func addDetailClauses(definition *schema.Definition, details map[string]string) {
	if details["Comment"] != "" {
		definition.AddClause("COMMENT")
	}
	for _, found := range propertyKey().FindAllStringSubmatch(details["Table Properties"], -1) {
		if key := found[1]; !systemProperty().MatchString(key) || userProperty().MatchString(key) {
			definition.AddClause(key)
		}
	}
}

// ReadDefinition completes the definition that Describe has begun. It costs one statement, and a second for a table
// with CHECK constraints. Where SHOW CREATE TABLE is rejected, as in open-source Delta Lake, NOT NULL stays unknown.
func (s *Session) ReadDefinition(ctx context.Context, table schema.Table) (schema.Definition, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	definition := table.Definition
	definition.AddColumnClauses(table.Columns)
	statement, err := s.report(ctx, "SHOW CREATE TABLE "+quoted(table.Name))
	if err != nil && refusal(err) == nil {
		return definition, err
	}
	for _, row := range statement.Values {
		if err := addConstraints(&definition, table.Columns, row[0].Text); err != nil {
			return definition, err
		}
	}
	if !slices.ContainsFunc(definition.Clauses, func(clause string) bool { return strings.HasPrefix(clause, checkPrefix) }) {
		return definition, nil
	}
	properties, err := s.report(ctx, "SHOW TBLPROPERTIES "+quoted(table.Name))
	for _, row := range properties.Values {
		if condition := row[1].Text; strings.HasPrefix(row[0].Text, checkPrefix) {
			check := schema.Check{Text: "(" + condition + ")", SQL: condition, RejectsNull: true, Columns: findColumns(table.Columns, condition)}
			definition.Checks = append(definition.Checks, check)
		}
	}
	return definition, err
}

// addConstraints reads NOT NULL and keys from a CREATE TABLE statement.
func addConstraints(definition *schema.Definition, columns schema.Columns, statement string) error {
	for _, found := range keyClause().FindAllStringSubmatch(statement, -1) {
		if key := findColumns(columns, found[1]); len(key) > 0 {
			definition.UniqueKeys = append(definition.UniqueKeys, key)
			definition.AddClause(found[0])
		}
	}
	return visitColumnDefinitions(columns, statement, func(column *schema.Column, words []string) {
		if strings.Contains(strings.ToUpper(strings.Join(words, " ")), " NOT NULL") {
			definition.NotNull = append(definition.NotNull, column.Name)
			definition.AddClause(column.Name + " NOT NULL")
		}
	})
}

// findColumns returns the columns whose names occur in some SQL, once each.
func findColumns(columns schema.Columns, sql string) (names []string) {
	for _, word := range anyName().FindAllString(sql, -1) {
		if column, found := columns.Find(unquoteName(word)); found && !slices.Contains(names, column.Name) {
			names = append(names, column.Name)
		}
	}
	return names
}
