package dialect

import (
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/codec"
)

// Transfer is the SQL at the two ends of a relation.Transfer between DuckDB and Databricks. Values travel packed, under plain names.
type Transfer struct {
	// ExportSQL is a query for the rows where they are. DuckDB numbers ordered rows, and Databricks sorts them.
	ExportSQL string
	// Columns describe the travelling rows as text. If they are ordered, the last is the row's number.
	Columns schema.Columns

	to      sqltext.Flavor
	arrival []string
}

// Transfer prints a relation.Transfer between the engines.
func (p *Printer) Transfer(move *relation.Relation, ordered bool) (Transfer, error) {
	input := move.Op.Inputs()[0]
	s, t := p.statement(input.Location), Transfer{to: move.Location.Flavor}
	var items []string
	for i, column := range input.Columns {
		name := hidden("field", i)
		items = append(items, aliased(codec.Pack(s.Flavor, s.QuoteIdentifier(column.Name), column.Type), name))
		t.add(name, codec.Unpack(t.to, name, move.Columns[i].Type), t.to.QuoteIdentifier(column.Name))
	}
	sorting := ""
	sort := ordered && !s.keepsOrder(input)
	if sort {
		sorting = "ORDER BY " + s.orderBy(input)
	}
	if ordered {
		t.add(hidden("number", 0), t.to.Cast(hidden("number", 0), schema.Of(schema.BigInt)), OrderColumn(0))
	}
	if ordered && s.Flavor == sqltext.DuckDB {
		items, sorting = append(items, aliased("row_number() OVER ("+sorting+")", hidden("number", 0))), ""
	}
	var err error
	t.ExportSQL, err = s.finish(strings.TrimSpace("SELECT " + strings.Join(items, ", ") + "\nFROM " + s.from(input, sort) + "\n" + sorting))
	return t, err
}

func (t *Transfer) add(travelling, value, name string) {
	t.Columns = append(t.Columns, schema.Column{Name: travelling, Type: schema.Of(schema.String)})
	t.arrival = append(t.arrival, aliased(value, name))
}

// ImportSQL is a FROM item for the relation.Transfer's rows, given one for those that have travelled.
func (t Transfer) ImportSQL(from string) string {
	return "(SELECT " + strings.Join(t.arrival, ", ") + " FROM " + from + ")"
}

// Definition lists the columns of a table that takes the travelling rows as text.
func (t Transfer) Definition() string {
	return " (" + join(t.Columns, ", ", func(c schema.Column) string { return c.Name + " " + t.to.Type(c.Type) }) + ")"
}

// Frozen prints the statement that keeps a relation's rows in a Delta table.
func (p *Printer) Frozen(table string, r *relation.Relation, ordered bool) (string, error) {
	s := p.statement(r.Location)
	items := join(r.Columns, ", ", func(column schema.Column) string {
		if column.Type.Kind == schema.Void { // Delta has no such type
			return aliased(s.asText("NULL"), s.QuoteIdentifier(column.Name))
		}
		return s.QuoteIdentifier(column.Name)
	})
	query, err := s.finish("SELECT " + items + s.carry(r, ordered) + "\nFROM " + s.from(r, ordered))
	return "CREATE TABLE " + table + TableOptions(s.Flavor, r.Columns) + " AS\n" + query, err
}
