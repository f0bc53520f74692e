package schema

import (
	"cmp"
	"fmt"
	"strings"

	"mescla/engine/lazy"
)

// TableName is catalog.schema.table. An empty part stands for the connection's default.
type TableName struct {
	Catalog, Schema, Table string
}

// Table is what a warehouse knows about a name. The schema cache stores it as JSON.
type Table struct {
	Name TableName // with the connection's defaults filled in
	SQL  string    // the name as a statement writes it
	// SchemaSQL names the table's schema, if a write may create that.
	SchemaSQL string
	Exists    bool
	IsView    bool
	Columns   Columns
	// Kind describes the table to a person: "a table", "a Delta table", "a view".
	Kind string
	// MergeObstacle is why the table cannot be a merge's target, or empty if it can.
	MergeUnsupportedReason string `json:"MergeObstacle"`
	// NonTransactional says that the table has no transactions.
	NonTransactional bool `json:"Fragile"`
	// Indexed says that keys or indexes tie down the table's rows.
	Indexed bool
	// Constrained says that a local table may have NOT NULL or CHECK constraints.
	Constrained bool
	// StoredRows is about how many rows a local table has, with the deleted ones whose space has not been reclaimed.
	StoredRows int64
	// Compressible says that a new table of this name could choose how each column is compressed.
	Compressible bool
	// Definition is complete only for the target of a write.
	Definition Definition
}

const namePart = "(`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[^.`\"]+)"

var (
	dottedName = lazy.Regexp(`^(?:(?:` + namePart + `\.)?` + namePart + `\.)?` + namePart + `$`)
	plainName  = lazy.Regexp(`^[\pL\pN_]+$`)
)

// ParseTableName reads table, schema.table or catalog.schema.table.
// A part that holds a dot stands in backticks or double quotes.
func ParseTableName(text string) (TableName, error) {
	parts := dottedName().FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || strings.ContainsRune(text, 0) {
		return TableName{}, fmt.Errorf("%q is not a table name. Write table, schema.table or catalog.schema.table", text)
	}
	return TableName{Catalog: unquote(parts[1]), Schema: unquote(parts[2]), Table: unquote(parts[3])}, nil
}

func unquote(part string) string {
	if part == "" || part[0] != '`' && part[0] != '"' {
		return strings.TrimSpace(part)
	}
	quote := part[:1]
	return strings.ReplaceAll(part[1:len(part)-1], quote+quote, quote)
}

// Within fills in the parts that the name leaves out.
func (n TableName) Within(catalog, schema string) TableName {
	return TableName{Catalog: cmp.Or(n.Catalog, catalog), Schema: cmp.Or(n.Schema, schema), Table: n.Table}
}

// Parts returns the parts that are set, outermost first.
func (n TableName) Parts() []string {
	parts := []string{n.Catalog, n.Schema, n.Table}
	for len(parts) > 1 && parts[0] == "" {
		parts = parts[1:]
	}
	return parts
}

// String formats the name so that ParseTableName reads it back.
func (n TableName) String() string {
	parts := n.Parts()
	for i, part := range parts {
		if !plainName().MatchString(part) {
			parts[i] = "`" + strings.ReplaceAll(part, "`", "``") + "`"
		}
	}
	return strings.Join(parts, ".")
}
