package alteryx

import (
	"slices"
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/formula"
	"mescla/engine/lazy"
	"mescla/engine/relation"
	"mescla/engine/tool"
)

var (
	sqlToken = lazy.Regexp(`(?s)--[^\n]*|/\*.*?\*/|'(?:[^']|'')*'|"(?:[^"]|"")*"|` + "`[^`]*`" + `|\$\$\{\w+\}|\d+\.?\d*|[\pL_][\pL\pN_]*\s*\(?|\S`)
	namePart = "(?:\"[^\"]+\"|`[^`]+`|(?:[\\pL\\pN_]|\\$\\$\\{\\w+\\})+)"
	// wholeTable finds the table in a query that is only its name, or takes all of it.
	wholeTable = lazy.Regexp(`(?is)^\s*(?:select\s+\*\s+from\s+)?(` + namePart + `(?:\.` + namePart + `){0,2})\s*;?\s*$`)
	// standardCalls are the words before a bracket that mean the same in every database.
	standardCalls = []string{"and", "or", "not", "in", "when", "then", "else", "case", "between", "like", "coalesce", "nullif", "upper", "lower", "abs", "trim", "replace", "floor", "ceiling"}
)

// connection is the name that the workflow gives one. A connection string is no name.
func (s *step) connection() string {
	name := strings.TrimSpace(s.config.text("Connection"))
	if name == "" || strings.ContainsAny(name, "=;@") || secretPart().MatchString(name) {
		expression.Refuse("Its connection has no name.")
	}
	return s.substituted(name)
}

// quotedName turns a name in double quotes, which Databricks would take for text, into one that it takes for a name.
func quotedName(token string) string {
	return formula.QuoteField(strings.ReplaceAll(token[1:len(token)-1], `""`, `"`))
}

// isDatabricks reports whether SQL quotes a name as Databricks does, and so needs no change.
func isDatabricks(sql string) bool {
	return slices.ContainsFunc(sqlToken().FindAllString(sql, -1), func(token string) bool { return token[0] == '`' })
}

func (s *step) connectInDB() {
	query := s.config.text("Query")
	if secretPart().MatchString(query) {
		expression.Refuse("Its query may hold a password.")
	}
	settings := &tool.Connect{Connection: s.connection(), Query: s.substituted(strings.TrimSpace(query))}
	if table := wholeTable().FindStringSubmatch(settings.Query); table != nil {
		settings.Table, settings.Query = table[1], ""
	} else if !isDatabricks(query) {
		settings.Query = sqlToken().ReplaceAllStringFunc(settings.Query, func(token string) string {
			if token[0] == '"' && len(token) > 1 {
				return quotedName(token)
			}
			return token
		})
		s.note("Its query runs as it is written, but for the quotes around names. Check it if it was written for another kind of database.")
	}
	s.give(unknown(s.add(settings)))
}

// unknown is a stream whose fields only the database knows.
func unknown(in stream) stream {
	in.fields, in.open, in.remote = nil, true, true
	return in
}

func (s *step) streamIn() {
	s.config.oneOf("CreateMode", "TempTable")
	s.config.ignore("Table")
	s.give(unknown(s.then(s.input(""), &tool.StreamIn{Connection: s.connection()})))
}

func (s *step) streamOut() {
	out := s.then(s.input(""), &tool.StreamOut{})
	if s.config.flag("Sort") {
		if s.config.at("SortInfo/Field") == nil {
			among("Sort", "True")
		}
		out = s.sortedAs(out, s.config.at("SortInfo"))
	}
	s.config.ignore("SortInfo")
	if recorded := s.recorded("Output"); recorded != nil {
		out = out.only(recorded...)
	}
	s.give(out)
}

func (s *step) writeInDB() {
	settings := &tool.Write{Mode: relation.Temporary}
	if s.config.oneOf("CreateMode", "Append", "TempTable") == "Append" {
		s.config.oneOf("AppendMode", "", "ByName")
		s.config.oneOf("AppendFieldMode", "", "All")
		settings.Mode, settings.Table = relation.Append, s.substituted(s.config.text("Table"))
	}
	s.config.ignore("Table", "AppendMode", "AppendFieldMode", "NotMatchSelected", "MatchSelected") // the last two belong to a merge
	s.give(unknown(s.then(s.input(""), settings)))
}

// standardSQL respells an expression of another database's, provided that it means the same in all.
func standardSQL(sql string) string {
	if secretPart().MatchString(sql) || strings.Contains(sql, "$$") {
		expression.Refuse("Its SQL has $$, or may hold a password.")
	} else if isDatabricks(sql) {
		return sql
	}
	return sqlToken().ReplaceAllStringFunc(sql, func(token string) string {
		word, isCall := strings.CutSuffix(token, "(")
		switch {
		case token[0] == '"' && len(token) > 1:
			return quotedName(token)
		case token[0] == '\'' && len(token) > 1:
			return formula.QuoteText(strings.ReplaceAll(token[1:len(token)-1], "''", "'"))
		case isCall && word != "" && !slices.Contains(standardCalls, strings.ToLower(strings.TrimSpace(word))), len(token) == 1 && strings.ContainsAny(token, "/^&~:#@?"):
			expression.Refuse("Its SQL has %s, whose meaning differs between databases. Write it as a formula.", strings.TrimSpace(word))
		}
		return token
	})
}

func (s *step) filterInDB() {
	var condition string
	if s.config.oneOf("Mode", "Simple", "Custom") == "Custom" {
		condition = standardSQL(s.config.text("Expression"))
	} else {
		operator := translated(s.config, "Simple/Operator", map[string]string{
			"=": "=", "!=": "<>", "<>": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">=", "IsNull": "IS NULL", "IsNotNull": "IS NOT NULL",
		})
		s.config.oneOf("Simple/Operands/DateType", "", "fixed")
		if condition = expression.Quote(s.config.text("Simple/Field")) + " " + operator; !strings.HasPrefix(operator, "IS") {
			condition += " " + formula.QuoteText(s.config.text("Simple/Operands/Operand")) // which takes the field's type
		}
	}
	if s.isRead("False") && !strings.HasSuffix(condition, " NULL") || s.isRead("False") && s.config.text("Mode") == "Custom" {
		condition = "coalesce(" + condition + "\n, " + expression.Stop("the condition is NULL for a row, and whether Alteryx sent that to False is not known.") + ")"
	}
	s.config.ignore("Simple", "Expression", "ValidateBeforeRun")
	s.branch(s.then(s.input(""), &tool.Filter{Condition: condition}), "True", "False")
}

func castInDB(sql string, to expression.Type) expression.Value {
	if to.Kind() == expression.Opaque || to.Name == "Time" || to.Name == "FixedDecimal" && to.Size == 0 {
		among("type", to.Name)
	} else if to.Kind() == expression.Whole { // where some databases round, and others cut
		sql = "CASE WHEN double(" + sql + ") % 1 <> 0 THEN " + expression.Stop("a number with a fraction goes into a whole number's field. Round or cut it first.") + " ELSE " + sql + " END"
	}
	return expression.Raw(to.Kind(), "CAST(%s AS %s)", sql, to.Held())
}

func (s *step) formulaInDB() {
	out := unknown(s.input(""))
	s.config.ignore("ValidateBeforeRun")
	for _, entry := range s.config.all("FormulaFields/FormulaField") {
		sql := strings.TrimSpace(standardSQL(entry.attribute("expression")))
		if strings.Contains(sql, "--") {
			sql += "\n"
		}
		value := castInDB(sql, typeAt(entry))
		if _, err := strconv.Atoi(sql); err == nil {
			value = expression.Raw(value.Kind, "CAST(%s AS %s)", sql, typeAt(entry).Held())
		}
		out = s.set(out, field{name: entry.attribute("field")}, value)
	}
	s.give(out)
}

func (s *step) joinInDB() {
	left, right := s.input("Left"), s.input("Right")
	kind := translated(s.config, "JoinMode", map[string]string{"INNER": "inner", "LEFT": "left", "RIGHT": "right", "FULL": "full"})
	keys := joinKeys(s.config.all("JoinFields/JoinInfo"), &left, &right)
	s.give(unknown(s.add(&tool.Join{Keys: keys, Kind: option[tool.JoinKind](kind), Prefix: "R_"}, left, right)))
}

func (s *step) unionInDB() {
	settings := &tool.Union{By: tool.UnionByPosition}
	if subset := s.config.oneOf("FieldMode", "All", "Subset") == "Subset"; s.config.oneOf("Mode", "ByName", "ByPos") == "ByName" {
		settings.By = expression.Either(subset, tool.UnionByCommonName, tool.UnionByName)
	}
	var inputs []stream
	for _, l := range s.orderedInputs() {
		inputs = append(inputs, s.carried(l))
	}
	s.give(unknown(s.add(settings, inputs...)))
}
