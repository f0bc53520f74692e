package files

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/schema"
)

// mismatchPrefix begins the error of a query that met a value which its column's reading does not take.
const mismatchPrefix = "a value does not fit the type of column "

func stopSQL(column string) string {
	return "error(" + duck.QuoteLiteral(mismatchPrefix+strconv.Quote(column)) + ")"
}

func rawName(index int) string { return "raw" + strconv.Itoa(index+1) }

func (t *table) SQL(zone string) string { return t.selectSQL(zone) }

// NumberedSQL implements Numberer. Only a normalized copy and parsed columns hold their lines.
func (t *table) NumberedSQL(zone, name string) (string, bool) {
	return t.selectSQL(zone, rowPositionSQL("file_number", "line")+" AS "+name), t.allTidied() || t.parsed != nil
}

// rowPositionSQL is one number that orders rows by their file, and then by their index in it.
func rowPositionSQL(file, row string) string { return file + " * " + strconv.Itoa(1<<40) + " + " + row }

func (t *table) allTidied() bool {
	return !slices.ContainsFunc(t.parts, func(p *sourceFile) bool { return p.tidied == nil })
}

func (t *table) selectSQL(zone string, more ...string) string {
	items := make([]string, len(t.columns))
	for i, c := range t.columns {
		items[i] = t.valueSQL(c, rawName(i), zone) + " AS " + duck.QuoteIdentifier(c.name)
	}
	if field := t.options.FileNameField; field != "" {
		items = append(items, t.fileNameSQL()+" AS "+duck.QuoteIdentifier(field))
	}
	for _, text := range t.texts {
		items = append(items, text.sql())
	}
	query := "SELECT\n  " + strings.Join(append(items, more...), ",\n  ") + "\n" + t.fromSQL()
	if t.options.BadRows {
		query += "\nWHERE " + t.flawSQL() + " IS NULL"
	}
	return query
}

func (t *table) valueSQL(c column, raw, zone string) string {
	r, stop := c.readings[0], stopSQL(c.name)
	switch {
	case t.options.BadRows: // the survey has seen every value, and a bad row's may be computed before it is left out
		return r.sql(raw, zone, c.name, "NULL")
	case t.typed(c), c.watchesKey() && t.parsed != nil && !c.open():
		return raw
	case c.plain:
		return r.plainSQL(raw, stop)
	case r.valueFormat == nil && !t.settled && c.surpriseSQL(raw) != "":
		return "CASE WHEN " + c.surpriseSQL(raw) + " THEN " + stop + " ELSE " + raw + " END"
	}
	return r.sql(raw, zone, c.name, stop)
}

// surpriseSQL tests for a value that would change what is known of a column of text. It is empty if none would.
func (c *column) surpriseSQL(raw string) string {
	switch {
	case c.watchesKey() && c.untidy == "" && !c.open():
		return raw + " <> " + normalizeTextSQL(raw)
	case c.open():
		return trimSQL(raw) + " <> ''"
	}
	return ""
}

// mismatchSQL tests for a value that is not blank, and that a reading with a format does not take.
func (r columnParser) mismatchSQL(raw string) string {
	return "CASE" + r.shortcut(raw, "NULL") + " WHEN " + r.carefulSQL(raw, "", "") + " IS NULL THEN " + trimSQL(raw) + " <> '' END"
}

// flawSQL is why a row is bad, or NULL.
func (t *table) flawSQL() string {
	reasons := []string{"flaw"}
	for i, c := range t.columns {
		if raw := rawName(i); c.lenient && c.readings[0].valueFormat != nil {
			reason := "concat(" + duck.QuoteLiteral(fmt.Sprintf("column %q holds \"", c.name)) + ", " + raw + ", " + duck.QuoteLiteral(`", which `+c.expectation()+".") + ")"
			reasons = append(reasons, "CASE WHEN "+c.readings[0].mismatchSQL(raw)+" THEN "+reason+" END")
		}
	}
	return "coalesce(" + strings.Join(reasons, ",\n  ") + ")"
}

func (t *table) fileNameSQL() string { return fileNameSQL(t.path, t.Paths(), "file_number") }

func fileNameSQL(wildcard string, paths []string, number string) string {
	return listSQL(paths, func(path string) string { return nameIn(wildcard, path) }) + "[" + number + " + 1]"
}

// fromSQL gives every column as the reader does, with each row's file_number and, if all parts have a normalized copy, the tidyColumns.
func (t *table) fromSQL() string {
	if t.parsed != nil {
		return t.parsedSQL()
	}
	var selects []string
	first := 0
	for _, run := range runsOf(t.parts, readAlike) {
		items := []string{"CAST(file_index AS BIGINT) + " + strconv.Itoa(first) + " AS file_number"}
		if t.allTidied() {
			items = append(items, tidyColumns...)
		}
		values := make([]string, len(t.columns))
		for _, at := range t.columnIndexes[first] {
			values[at] = rawName(at)
		}
		for i, value := range values {
			items = append(items, cmp.Or(value, duck.Cast("NULL", t.rawType(i))+" AS "+rawName(i)))
		}
		selects, first = append(selects, "SELECT "+strings.Join(items, ", ")+"\n"+t.readSQL(run, t.columnIndexes[first])), first+len(run)
	}
	return "FROM (" + strings.Join(selects, "\nUNION ALL\n") + ") AS file"
}

// readAlike reports whether one call of read_csv can read both parts.
func readAlike(a, b *sourceFile) bool {
	same := a.tidied != nil && b.tidied != nil ||
		a.tidied == nil && b.tidied == nil && a.layout.separator == b.layout.separator && gzipped(a.path) == gzipped(b.path)
	return same && slices.EqualFunc(a.layout.names, b.layout.names, strings.EqualFold)
}

// duckDBRowBytes is under read_csv's default max_line_size. A greater limit costs memory, so only a copy that needs it gets it.
const duckDBRowBytes = 1_900_000

// typed reports whether a column reaches the query in its own type.
func (t *table) typed(c column) bool { return c.plain && t.proven || c.converted && t.parsed != nil }

// rawType is the type in which DuckDB's reader gives a column.
func (t *table) rawType(index int) schema.Type {
	if c := t.columns[index]; t.typed(c) {
		return c.readings[0].as
	}
	return asText.as
}

func (t *table) readSQL(run []*sourceFile, columnIndexes []int) string {
	var declared, paths, raws []string
	p, longest := run[0], 0
	if p.tidied != nil {
		declared = []string{tidyColumns[0] + ": 'BIGINT'", tidyColumns[1] + ": 'VARCHAR'"}
	}
	for _, at := range columnIndexes {
		declared, raws = append(declared, rawName(at)+": "+duck.QuoteLiteral(duck.Type(t.rawType(at)))), append(raws, rawName(at))
	}
	for _, p := range run {
		if p.tidied != nil {
			paths, longest = append(paths, p.tidied.path), max(longest, p.tidied.maxRow)
		} else {
			paths = append(paths, p.path)
		}
	}
	read := "FROM read_csv(" + pathsSQL(paths) + `, auto_detect = false, quote = '"', escape = '"', hive_partitioning = false,` +
		"\n  columns = {" + strings.Join(declared, ", ") + "}, "
	if longest >= duckDBRowBytes {
		read += "max_line_size = " + strconv.Itoa(longest+1024) + ", "
	}
	if p.tidied != nil {
		return read + "delim = ',', header = true, compression = 'none', allow_quoted_nulls = false)"
	}
	compression := map[bool]string{false: "none", true: "gzip"}[gzipped(p.path)]
	read += fmt.Sprintf("delim = %s, header = %t, compression = '%s'", duck.QuoteLiteral(string(p.layout.separator)), p.layout.header != 0, compression)
	if t.proven { // its rows are short, so a smaller buffer serves
		return read + fmt.Sprintf(", max_line_size = %d, buffer_size = %d)", 2*provenBuffer, 32*provenBuffer)
	}
	if p.layout.isSingleColumn() { // a blank value may have quotes, which only a normalized copy tells from a blank line
		return read + ", allow_quoted_nulls = false)\nWHERE CASE WHEN " + t.keptSQL(p, raws) + " THEN true WHEN " + raws[0] + " IS NOT NULL THEN " + stopSQL(p.layout.names[0]) + " END"
	}
	return read + ")\nWHERE " + t.keptSQL(p, raws)
}

// keptSQL leaves out blank rows. Where the file's end has not been seen, it stops at a row that may be a total.
func (t *table) keptSQL(p *sourceFile, raws []string) string {
	total := ""
	if !t.settled && p.endUnseen() {
		label := "coalesce(" + strings.Join(raws, ", ") + ")"
		total = " WHEN ascii(" + label + ") > 57 AND regexp_matches(" + trimSQL(label) + ", " + duck.QuoteLiteral(totalLabel().String()) + ") THEN " + stopSQL(p.layout.names[0])
	}
	return "CASE" + total + " WHEN ascii(" + raws[0] + ") BETWEEN 33 AND 127 THEN true ELSE " + trimSQL("concat("+strings.Join(raws, ", ")+")") + " <> '' END"
}

// badRows are the rows that a table has set aside, each with where it stands, why it is bad, and its values as text.
type badRows struct{ of *table }

func (b badRows) Paths() []string                                         { return b.of.Paths() }
func (badRows) Provisional() bool                                         { return false }
func (b badRows) FinalizeSchema(context.Context, Desktop) (Source, error) { return b, nil }

func (b badRows) Columns() schema.Columns {
	var columns schema.Columns
	for _, name := range distinctNames(append([]string{"bad_file", "bad_line", "bad_reason"}, b.of.columnUnion.names...)) {
		columns = append(columns, schema.Column{Name: name, Type: asText.as})
	}
	columns[1].Type = schema.Of(schema.BigInt)
	return columns
}

func (b badRows) SQL(string) string {
	items := []string{b.of.fileNameSQL(), "line", "reason"}
	for i := range b.of.columns {
		items = append(items, rawName(i))
	}
	for i, column := range b.Columns() {
		items[i] += " AS " + duck.QuoteIdentifier(column.Name)
	}
	return "SELECT " + strings.Join(items, ", ") + "\nFROM (SELECT *, " + b.of.flawSQL() + " AS reason\n" + b.of.fromSQL() + ") AS judged\nWHERE judged.reason IS NOT NULL"
}
