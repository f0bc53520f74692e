package files

import (
	"fmt"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// lossyParquetType matches a type that DuckDB's Parquet writer changes, or skips a quoted name or ENUM value.
// A struct's field name is followed by a space, so it never matches.
var lossyParquetType = lazy.Regexp(`"[^"]*"|'[^']*'|\b(U?HUGEINT|INTERVAL|TIME WITH TIME ZONE)([,)\[]|$)`)

// ParquetSQL wraps a query so that COPY to Parquet keeps each value or fails with the column and the value.
// DuckDB would round 128-bit integers to doubles, cut intervals to 32 bits of milliseconds, and drop a time's offset.
func ParquetSQL(query string, columns schema.Columns) string {
	var replacements []string
	for _, column := range columns {
		if value := convertForParquet(column); value != "" {
			replacements = append(replacements, value+" AS "+duck.QuoteIdentifier(column.Name))
		}
	}
	if len(replacements) == 0 {
		return query
	}
	return "SELECT * REPLACE (" + strings.Join(replacements, ", ") + ") FROM (\n" + query + "\n)"
}

// convertForParquet returns an empty string for a column that Parquet holds as it is.
func convertForParquet(column schema.Column) string {
	name, stored := duck.QuoteIdentifier(column.Name), column.Type
	stored.Native = lossyParquetType().ReplaceAllStringFunc(stored.Native, func(token string) string {
		switch match := lossyParquetType().FindStringSubmatch(token); {
		case match[1] == "":
			return token
		case strings.HasSuffix(match[1], "HUGEINT"):
			return "DECIMAL(38,0)" + match[2]
		default:
			return "VARCHAR" + match[2]
		}
	})
	if stored == column.Type {
		return ""
	}
	value := duck.TryCast(name, stored)
	isExact := duck.Cast(value, column.Type) + " IS NOT DISTINCT FROM " + name
	if column.Type.Native == "INTERVAL" { // Parquet has three unsigned 32-bit counts: months, days and milliseconds
		micros := fmt.Sprintf("(hour(%[1]s) * 3600000000 + minute(%[1]s) * 60000000 + microsecond(%[1]s))", name)
		value, isExact = name, fmt.Sprintf("%[1]s IS NULL OR least(year(%[1]s), month(%[1]s), day(%[1]s), %[2]s) >= 0 AND %[2]s %% 1000 = 0 AND %[2]s // 1000 <= 4294967295", name, micros)
	}
	message := fmt.Sprintf("column %q holds %s, which Parquet cannot hold exactly. Cast the column to VARCHAR in a query, or write CSV.", column.Name, sqltext.ValuePlaceholder)
	return "CASE WHEN " + isExact + " THEN " + value + " ELSE " + duck.ValueError(message, name) + " END"
}

// singleColumnOptions make COPY write what singleColumnSQL has quoted as it is.
const singleColumnOptions = ", QUOTE '', ESCAPE ''"

// singleColumnPattern matches what must be quoted on a line of its own: a blank value, which would be a blank line,
// and one with any separator that a reader may detect.
const singleColumnPattern = "^[" + padding + "]*$|[\",;|#\t\r\n]"

var needsQuotes = lazy.Regexp(singleColumnPattern)

// singleColumnSQL quotes the header and the values of a one-column CSV file. NULL is written as "".
func singleColumnSQL(query string, column schema.Column) string {
	header, text := column.Name, "coalesce("+duck.Cast(duck.QuoteIdentifier(column.Name), asText.as)+", '')"
	if needsQuotes().MatchString(header) {
		header = string(appendQuoted(nil, header))
	}
	isQuoted := duck.QuoteIdentifier(column.Name) + " IS NULL"
	if column.Type.Kind == schema.String || column.Type.Kind == schema.Binary || column.Type.Kind == schema.Other {
		isQuoted = "regexp_matches(" + text + ", " + duck.QuoteLiteral(singleColumnPattern) + ")"
	}
	return "SELECT CASE WHEN " + isQuoted + ` THEN '"' || replace(` + text + `, '"', '""') || '"' ELSE ` + text + " END AS " + duck.QuoteIdentifier(header) + " FROM (\n" + query + "\n)"
}
