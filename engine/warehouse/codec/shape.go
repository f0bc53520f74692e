package codec

import (
	"regexp"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

type form uint8

const (
	plain   form = iota // a type that both engines have
	opaque              // one that only its own engine has; it travels as its text
	variant             // JSON in DuckDB
	list
	record
	dictionary
)

// A shape is a type, apart from any engine's name for it.
type shape struct {
	form  form
	plain schema.Type
	parts []shape  // a list's item, a record's fields, or a dictionary's key and value
	names []string // of a record's fields
}

var text = schema.Of(schema.String)

func shapeOf(t schema.Type, flavor sqltext.Flavor) shape {
	if t.Kind != schema.Other {
		return shape{plain: t}
	}
	if flavor == sqltext.DuckDB {
		return parseDuckDB(t.Native)
	}
	return parseDatabricks(t.Native)
}

// Translate returns the type that a column has after it has gone from one engine to another.
func Translate(t schema.Type, from, to sqltext.Flavor) schema.Type {
	if from == to {
		return t
	}
	return shapeOf(t, from).in(to)
}

// NormalizeType returns a type that Databricks has described in a form that it reads back: it describes field names unquoted.
func NormalizeType(t schema.Type) schema.Type {
	if s := shapeOf(t, sqltext.Databricks); !s.holds(opaque) {
		return s.in(sqltext.Databricks)
	}
	return t
}

func (s shape) holds(f form) bool {
	found := s.form == f
	for _, part := range s.parts {
		found = found || part.holds(f)
	}
	return found
}

func (s shape) in(flavor sqltext.Flavor) schema.Type {
	switch s.form {
	case plain:
		return s.plain
	case opaque:
		return text
	}
	return schema.Type{Kind: schema.Other, Native: s.format(flavor)}
}

var plainName = lazy.Regexp(`^[A-Za-z_]\w*$`)

func (s shape) format(flavor sqltext.Flavor) string {
	duck := flavor == sqltext.DuckDB
	parts := make([]string, len(s.parts))
	for i, part := range s.parts {
		parts[i] = part.format(flavor)
		switch {
		case s.form != record:
		case duck:
			parts[i] = flavor.QuoteIdentifier(s.names[i]) + " " + parts[i]
		case plainName().MatchString(s.names[i]):
			parts[i] = s.names[i] + ":" + parts[i]
		default:
			parts[i] = flavor.QuoteIdentifier(s.names[i]) + ":" + parts[i]
		}
	}
	switch {
	case s.form <= opaque && duck:
		return flavor.Type(s.in(flavor))
	case s.form <= opaque:
		return s.in(flavor).String()
	case duck:
		joined := strings.Join(parts, ", ")
		return map[form]string{variant: "JSON", list: joined + "[]", record: "STRUCT(" + joined + ")", dictionary: "MAP(" + joined + ")"}[s.form]
	}
	joined := strings.Join(parts, ",")
	return map[form]string{variant: "variant", list: "array<" + joined + ">", record: "struct<" + joined + ">", dictionary: "map<" + joined + ">"}[s.form]
}

var (
	databricksNesting = lazy.Regexp(`(?is)^(array|map|struct)<(.+)>$`)
	databricksField   = lazy.Regexp("(?s)^(?:`((?:[^`]|``)+)`|([^:`]+)):(.+)$")
	duckDBList        = lazy.Regexp(`(?s)^(.+)\[\d*\]$`)
	duckDBNesting     = lazy.Regexp(`(?s)^(MAP|STRUCT)\((.+)\)$`)
	duckDBField       = lazy.Regexp(`(?s)^(?:"((?:[^"]|"")+)"|([^" ]+)) (.+)$`)

	forms       = map[string]form{"array": list, "map": dictionary, "struct": record}
	duckDBNames = map[string]string{
		"BLOB": "binary", "TIMESTAMP": "timestamp_ntz", "TIMESTAMPTZ": "timestamp", "TIMESTAMP WITH TIME ZONE": "timestamp",
		"UTINYINT": "smallint", "USMALLINT": "int", "UINTEGER": "bigint", "UBIGINT": "decimal(20,0)",
	}
)

func parseDatabricks(name string) shape {
	if nesting := databricksNesting().FindStringSubmatch(name); nesting != nil {
		return parseParts(nesting, '`', databricksField(), parseDatabricks)
	}
	if strings.EqualFold(name, "variant") {
		return shape{form: variant}
	}
	name, _, _ = strings.Cut(name, " collate ")
	return parsePlain(name)
}

func parseDuckDB(name string) shape {
	if item := duckDBList().FindStringSubmatch(name); item != nil {
		return shape{form: list, parts: []shape{parseDuckDB(item[1])}}
	}
	if nesting := duckDBNesting().FindStringSubmatch(name); nesting != nil {
		return parseParts(nesting, '"', duckDBField(), parseDuckDB)
	}
	if name == "JSON" {
		return shape{form: variant}
	}
	if renamed, differs := duckDBNames[name]; differs {
		name = renamed
	}
	return parsePlain(name)
}

func parsePlain(name string) shape {
	t, err := schema.ParseType(name)
	if err != nil {
		return shape{form: opaque}
	}
	return shape{plain: t}
}

func parseParts(nesting []string, quote rune, field *regexp.Regexp, parse func(string) shape) shape {
	s := shape{form: forms[strings.ToLower(nesting[1])]}
	for _, part := range split(nesting[2], quote) {
		if s.form == record {
			named := field.FindStringSubmatch(part)
			if named == nil {
				return shape{form: opaque}
			}
			s.names = append(s.names, strings.ReplaceAll(named[1], string([]rune{quote, quote}), string(quote))+named[2])
			part = named[3]
		}
		s.parts = append(s.parts, parse(part))
	}
	if s.form == dictionary && len(s.parts) != 2 || s.form == list && len(s.parts) != 1 {
		return shape{form: opaque}
	}
	return s
}

// split cuts a list at the commas that are in neither brackets nor quotes.
func split(list string, quote rune) []string {
	var parts []string
	depth, quoted, start := 0, false, 0
	for i, r := range list {
		switch {
		case r == quote:
			quoted = !quoted
		case quoted:
		case r == '(' || r == '<':
			depth++
		case r == ')' || r == '>':
			depth--
		case r == ',' && depth == 0:
			parts, start = append(parts, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}
