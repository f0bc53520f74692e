package dialect

import (
	"fmt"
	"strconv"
	"strings"

	"mescla/engine/exactcast"
	"mescla/engine/files"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Printer prints the statements of one operation on a flow.
type Printer struct {
	Zone   string
	Stored map[*relation.Relation]Stored
}

// Stored is a relation whose rows have been put somewhere.
type Stored struct {
	From    string // a FROM item
	Ordered bool   // it has the hidden columns of the relation's order
	// RowNumber, if the rows are in DuckDB and nothing changes them, is a column that tells them apart.
	RowNumber string
	// Rows goes with a RowNumber. The step that stores them sets it to how many they are.
	Rows *int64
}

// FrozenFile returns a file as a stored relation, if it is as good as one. It accepts nil.
func FrozenFile(file *relation.File) (Stored, bool) {
	if file == nil {
		return Stored{}, false
	}
	query, frozen := files.FrozenSQL(file.Source, origin)
	return Stored{From: "(" + query + ")", RowNumber: origin}, frozen
}

// Refusal says that an engine cannot give a node's right result.
type Refusal struct {
	Node string
	Err  error
}

func (r *Refusal) Error() string { return r.Node + ": " + r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

// Select prints a query for a relation's rows, in their order if they have one. A limit of 0 is none.
func (p *Printer) Select(r *relation.Relation, limit int) (string, error) {
	return p.sorted(r, len(r.Order) > 0, limit)
}

// SelectSorted is Select, but rows that have no order are sorted by their columns.
func (p *Printer) SelectSorted(r *relation.Relation) (string, error) { return p.sorted(r, true, 0) }

// Any prints a query for any one of a relation's rows.
func (p *Printer) Any(r *relation.Relation) (string, error) { return p.sorted(r, false, 1) }

func (p *Printer) sorted(r *relation.Relation, sort bool, limit int) (string, error) {
	s := p.statement(r.Location)
	sort = sort && !s.keepsOrder(r)
	query := "SELECT " + s.list(r.Columns) + "\nFROM " + s.from(r, sort)
	if sort {
		query += "\nORDER BY " + s.orderBy(r)
	}
	if limit > 0 {
		query += "\nLIMIT " + strconv.Itoa(limit)
	}
	return s.finish(query)
}

// Contents prints a query for what to store of a relation: its columns and, if asked, its hidden order columns.
func (p *Printer) Contents(r *relation.Relation, ordered bool) (string, error) {
	s := p.statement(r.Location)
	return s.finish("SELECT " + s.list(r.Columns) + s.carry(r, ordered) + "\nFROM " + s.from(r, ordered))
}

// A statement collects the CTEs of one SQL statement.
type statement struct {
	*Printer
	exactcast.Converter
	ctes  []string
	names map[string]bool
	items map[demand]string
	err   error
}

type demand struct {
	relation *relation.Relation
	ordered  bool
}

func (p *Printer) statement(location relation.Location) *statement {
	return &statement{Printer: p, Converter: exactcast.Converter{Flavor: location.Flavor, Zone: p.Zone}, names: map[string]bool{}, items: map[demand]string{}}
}

func (s *statement) finish(query string) (string, error) {
	if len(s.ctes) > 0 {
		query = "WITH " + strings.Join(s.ctes, ",\n") + "\n" + query
	}
	return query, s.err
}

// define adds a CTE. No table in Unity Catalog has a space in its name, so it shadows none.
func (s *statement) define(label, query string) string {
	name := label + " rows"
	for n := 2; s.names[strings.ToLower(name)]; n++ {
		name = label + " rows " + strconv.Itoa(n)
	}
	s.names[strings.ToLower(name)] = true
	s.ctes = append(s.ctes, s.QuoteIdentifier(name)+" AS (\n"+s.indent(query)+"\n)")
	return s.QuoteIdentifier(name)
}

// indent leaves alone the line breaks inside quotes, which are data.
func (s *statement) indent(sql string) string {
	var out strings.Builder
	out.WriteString("  ")
	var quote byte
	escaped := false
	for i := range len(sql) {
		b := sql[i]
		out.WriteByte(b)
		switch {
		case escaped:
			escaped = false
		case b == '\\' && s.Flavor == sqltext.Databricks && (quote == '\'' || quote == '"'):
			escaped = true
		case quote == 0 && (b == '\'' || b == '"' || b == '`'):
			quote = b
		case b == quote:
			quote = 0
		case b == '\n' && quote == 0:
			out.WriteString("  ")
		}
	}
	return out.String()
}

// from returns a FROM item with a relation's columns and, if asked and it has them, its hidden order columns.
func (s *statement) from(r *relation.Relation, ordered bool) string {
	ordered = ordered && len(r.Order) > 0
	if stored, is := s.Stored[r]; is && (stored.Ordered || !ordered) {
		return stored.From
	}
	key := demand{r, ordered}
	if s.items[key] == "" {
		s.items[key] = s.item(r, ordered)
	}
	return s.items[key]
}

func (s *statement) list(columns schema.Columns) string {
	return join(columns, ", ", func(c schema.Column) string { return s.QuoteIdentifier(c.Name) })
}

func (s *statement) refuse(node string, err error) {
	if s.err == nil && err != nil {
		s.err = &Refusal{Node: node, Err: err}
	}
}

// expr prints a formula, with its fields taken from the named FROM item if there is one.
func (s *statement) expr(node string, e formula.Expr, alias string) string {
	if alias != "" {
		alias += "."
	}
	sql, err := e.SQL(s.Flavor, func(name string) string { return alias + s.QuoteIdentifier(name) })
	s.refuse(node, err)
	return sql
}

// sortable prints a value in a form that can be compared and sorted. Databricks does neither with maps.
func (s *statement) sortable(value string, t schema.Type) string {
	if t.Kind == schema.Other && s.Flavor == sqltext.Databricks {
		return "to_json(named_struct('v', " + value + "), map('timestampFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS', 'timestampNTZFormat', 'yyyy-MM-dd HH:mm:ss.SSSSSS'))"
	}
	return value
}

func (s *statement) asText(value string) string { return s.Cast(value, schema.Of(schema.String)) }

func hidden(name string, index int) string {
	return fmt.Sprintf("%s%s_%d", relation.Reserved, name, index+1)
}

func join[T any](items []T, separator string, format func(T) string) string {
	return joinAt(items, separator, func(_ int, item T) string { return format(item) })
}

func joinAt[T any](items []T, separator string, format func(int, T) string) string {
	printed := make([]string, len(items))
	for i, item := range items {
		printed[i] = format(i, item)
	}
	return strings.Join(printed, separator)
}
