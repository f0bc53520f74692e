package duckdb

import (
	"context"
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

const identifier = "(?:[\\pL_][\\pL\\pN_$]*|\"(?:[^\"]|\"\")+\"|`(?:[^`]|``)+`)"

var (
	// A token is text that holds no name, or a chain of names.
	token       = lazy.Regexp(`(?s)--[^\n]*|/\*.*?\*/|\b[eE]'(?:[^'\\]|\\.|'')*'|'(?:[^']|'')*'|\$\$.*?\$\$|(` + identifier + `(?:\.` + identifier + `)*)`)
	namePart    = lazy.Regexp(identifier)
	namesSchema = lazy.Regexp(`(?i)\b(?:CREATE|DROP)\s+SCHEMA\s+(?:IF\s+(?:NOT\s+)?EXISTS\s+)?$`)
)

// localize respells each catalog.schema.table in a user's SQL as the file stores it. A chain whose
// first two names are no schema here is left alone: it may be table.column.field.
func (db *Database) localize(ctx context.Context, sql string) (string, error) {
	if err := db.use(ctx); err != nil {
		return "", err
	}
	schemas, err := db.schemas(ctx)
	if err != nil {
		return "", err
	}
	exists := func(stored string) bool {
		return slices.ContainsFunc(schemas, func(name string) bool { return strings.EqualFold(name, stored) })
	}
	var out strings.Builder
	done := 0
	for _, at := range token().FindAllStringSubmatchIndex(sql, -1) {
		if at[2] < 0 {
			continue
		}
		parts := namePart().FindAllString(sql[at[2]:at[3]], -1)
		if len(parts) < 2 {
			continue
		}
		first, _ := schema.ParseTableName(parts[0] + "." + parts[1])
		stored, rest := storedSchema(first.Schema, first.Table), parts[2:]
		switch {
		case len(rest) == 0 && strings.EqualFold(first.Schema, defaultSchema):
			stored, rest = duckDBSchema, parts[1:]
		case len(rest) == 0 && !namesSchema().MatchString(sql[max(0, at[2]-80):at[2]]), len(rest) > 0 && !exists(stored):
			continue
		}
		out.WriteString(sql[done:at[2]] + strings.Join(append([]string{duck.QuoteIdentifier(stored)}, rest...), "."))
		done = at[3]
	}
	return out.String() + sql[done:], nil
}
