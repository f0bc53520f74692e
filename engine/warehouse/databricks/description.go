package databricks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Describe says what the warehouse knows about a name. It costs one statement, and a second for a table that may have
// generated or identity columns. A connection that names no catalog or schema costs one more, once.
func (s *Session) Describe(ctx context.Context, name schema.TableName) (schema.Table, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	name, err := s.qualify(ctx, name)
	if err != nil {
		return schema.Table{}, err
	}
	rows, err := s.report(ctx, "DESCRIBE TABLE EXTENDED "+quoted(name))
	if isAbsent(err) {
		return schema.Table{Name: name}, nil
	} else if err != nil {
		return schema.Table{}, err
	}
	described := readDescription(rows.Values)
	table := described.table(name)
	if table.IsView || !computingFeatures().MatchString(described.details["Table Properties"]) {
		return table, nil
	}
	definition, err := s.report(ctx, "SHOW CREATE TABLE "+quoted(name))
	if refusal(err) != nil { // the table can still be read, and Delta itself rejects a write to such a column
		return table, nil
	}
	for _, row := range definition.Values {
		err = cmp.Or(err, markComputed(table.Columns, row[0].Text))
	}
	return table, err
}

// DescribeQuery returns the columns of a SELECT without running it.
func (s *Session) DescribeQuery(ctx context.Context, query string) (schema.Columns, error) {
	query, err := Subquery(query)
	if err != nil {
		return nil, err
	}
	s.lock.Lock()
	defer s.lock.Unlock()
	rows, err := s.report(ctx, "DESCRIBE QUERY "+query)
	return readDescription(rows.Values).columns, err
}

// Qualify fills in the session's catalog and schema. If the address lacks one, that costs a statement, once.
func (s *Session) Qualify(ctx context.Context, name schema.TableName) (schema.TableName, error) {
	s.lock.Lock()
	defer s.lock.Unlock()
	return s.qualify(ctx, name)
}

func (s *Session) qualify(ctx context.Context, name schema.TableName) (schema.TableName, error) {
	if cmp.Or(name.Catalog, s.defaults.Catalog) == "" || cmp.Or(name.Schema, s.defaults.Schema) == "" {
		rows, err := s.report(ctx, "SELECT current_catalog(), current_schema()")
		if err != nil {
			return name, err
		}
		for _, row := range rows.Values {
			s.defaults = schema.TableName{Catalog: row[0].Text, Schema: row[1].Text}
		}
	}
	return name.Within(s.defaults.Catalog, s.defaults.Schema), nil
}

func quoted(name schema.TableName) string {
	return sqltext.Databricks.QuoteQualifiedName(name.Parts()...)
}

// description is the result of DESCRIBE: the columns, then sections, each under a heading that has no type.
type description struct {
	columns    schema.Columns
	details    map[string]string
	definition schema.Definition
}

func readDescription(rows [][]schema.Value) description {
	described, section := description{details: map[string]string{}}, "columns"
	for _, row := range rows {
		name, value := row[0].Text, row[1].Text
		switch {
		case value == "" && (name == "" || name[0] == '#'):
			if section = name; layoutSections[name] != "" {
				described.definition.AddClause(layoutSections[name])
			}
		case section == "columns":
			described.columns = append(described.columns, schema.Column{Name: name, Type: typeNamed(value), Collation: collationOf(value)})
			addMaxLength(&described.definition, name, value)
			if len(row) > 2 && row[2].Text != "" {
				described.definition.AddClause(name + " COMMENT")
			}
		case section == "# Detailed Table Information":
			described.details[name] = value
		case section == "# Column Default Values":
			if i := described.columns.Index(name); i >= 0 {
				described.columns[i].Default = row[2].Text
			}
		}
	}
	return described
}

func (d description) table(name schema.TableName) schema.Table {
	kind, provider := d.details["Type"], strings.ToLower(d.details["Provider"])
	table := schema.Table{Name: name, Exists: true, Columns: d.columns, Definition: d.definition}
	addDetailClauses(&table.Definition, d.details)
	switch {
	case kind == "" || strings.HasSuffix(kind, "VIEW"): // a temporary view has no details
		table.IsView, table.Kind = true, "a "+strings.ToLower(strings.ReplaceAll(cmp.Or(kind, "view"), "_", " "))
	case kind == "STREAMING_TABLE":
		table.Kind = "a streaming table"
	case kind == "FOREIGN":
		table.Kind = "a foreign table"
	case provider != "delta":
		table.Kind = "a table in the " + cmp.Or(provider, "unknown") + " format"
	default:
		return DeltaTable(table)
	}
	table.NonTransactional = !table.IsView && provider != "delta" && provider != "iceberg"
	table.MergeUnsupportedReason = "it is " + table.Kind + ", not a Delta table"
	return table
}

// DeltaTable describes a Delta table that has this one's name and columns.
func DeltaTable(table schema.Table) schema.Table {
	table.Exists, table.Kind, table.MergeUnsupportedReason = true, "a Delta table", ""
	if !inUnityCatalog(table.Name.Catalog) {
		table.MergeUnsupportedReason = "it is in " + table.Name.Catalog + ", not in Unity Catalog"
	}
	return table
}

func inUnityCatalog(catalog string) bool {
	return !slices.Contains([]string{"hive_metastore", "spark_catalog"}, strings.ToLower(catalog))
}

func typeNamed(text string) schema.Type {
	plain, _, _ := strings.Cut(strings.ToLower(text), " collate ")
	if plain == "void" || plain == "null" {
		return schema.Of(schema.Void)
	}
	if parsed, err := schema.ParseType(plain); err == nil {
		return parsed
	}
	return schema.Type{Kind: schema.Other, Native: text}
}

var collatedText = lazy.Regexp(`(?i)^(?:string|(?:var)?char\(\d+\)) collate ([\w.]+)$`)

func collationOf(typeText string) string {
	if found := collatedText().FindStringSubmatch(typeText); found != nil {
		return found[1]
	}
	return ""
}

// computingFeatures finds the Delta protocols that allow generated or identity columns.
var computingFeatures = lazy.Regexp(`delta\.feature\.(?:generatedColumns|identityColumns)=|delta\.minWriterVersion=[456]\b`)

// markComputed reads the GENERATED clauses in a CREATE TABLE statement.
func markComputed(columns schema.Columns, definition string) error {
	return visitColumnDefinitions(columns, definition, func(column *schema.Column, words []string) {
		clauses := strings.ToUpper(strings.Join(words, " "))
		column.Generated = strings.Contains(clauses, " GENERATED ALWAYS AS")
		column.Identity = strings.Contains(clauses, " GENERATED ALWAYS AS IDENTITY") || strings.Contains(clauses, " GENERATED BY DEFAULT AS IDENTITY")
	})
}

// visitColumnDefinitions visits each of columns that a CREATE TABLE statement defines, with the words after its name.
func visitColumnDefinitions(columns schema.Columns, statement string, visit func(column *schema.Column, words []string)) error {
	tokens, err := tokenize(statement)
	if err != nil {
		return err
	}
	for _, words := range columnDefinitions(slices.DeleteFunc(tokens, isSpace)) {
		name, rest := words[0], words[1:]
		for name[0] == '`' && len(rest) > 0 && rest[0][0] == '`' { // a doubled backtick
			name, rest = name+rest[0], rest[1:]
		}
		if i := columns.Index(unquoteName(name)); i >= 0 {
			visit(&columns[i], rest)
		}
	}
	return nil
}

func unquoteName(name string) string {
	if name[0] == '`' {
		return strings.ReplaceAll(name[1:len(name)-1], "``", "`")
	}
	return name
}

// columnDefinitions splits the first parenthesized list at its commas. It leaves out literals and what is nested.
func columnDefinitions(tokens []string) [][]string {
	definitions, depth, angles := [][]string{nil}, 0, 0
	for _, token := range tokens {
		last := len(definitions) - 1
		switch {
		case token == "(":
			depth++
		case token == ")":
			if depth--; depth == 0 {
				return slices.DeleteFunc(definitions, func(words []string) bool { return len(words) == 0 })
			}
		case depth != 1 || token[0] == '\'' || token[0] == '"':
		case token == "<":
			angles++
		case token == ">":
			angles--
		case angles > 0:
		case token == ",":
			definitions = append(definitions, nil)
		default:
			definitions[last] = append(definitions[last], token)
		}
	}
	return nil
}
