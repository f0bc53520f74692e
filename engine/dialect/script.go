package dialect

import (
	"cmp"
	"slices"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Action is what a write does with a row.
type Action string

// The actions.
const (
	Update    Action = "updated"
	Insert    Action = "inserted"
	Delete    Action = "deleted"
	Unchanged Action = "unchanged"
	Ignore    Action = "ignored"
)

var actions = []Action{Update, Insert, Delete, Unchanged, Ignore}

func (a Action) sql() string { return "'" + string(a) + "'" }

// CountColumns are those of a counting query: an Action, and how many rows meet it.
func CountColumns() schema.Columns {
	return schema.Columns{{Name: "action", Type: schema.Of(schema.String)}, {Name: "total", Type: schema.Of(schema.BigInt)}}
}

// Script applies a write whose guards have passed. Its parts run in this order, and DuckDB runs them in one transaction.
// For Databricks, there is only Change, which is one atomic statement or none.
type Script struct {
	Prepare     []string
	CountBefore string
	Change      []string
	CountAfter  string
	// Rewrite, if there is one, takes the place of all those.
	Rewrite *DeleteInsertPlan
}

// Script prints the statements that apply a write.
func (p *Printer) Script(r *relation.Relation, w *relation.Write) (Script, error) {
	var failure error
	statement := func(body func(*write) string) string {
		one := p.statement(r.Location).write(r.Node, w)
		sql, err := one.finish(body(one))
		failure = cmp.Or(failure, err)
		return sql
	}
	top := p.statement(r.Location).write(r.Node, w)
	var script Script
	switch {
	case w.Mode != relation.MergeTables:
		script = top.load(statement(func(w *write) string { return "SELECT " + w.assigned() + " FROM " + w.typed() }))
	case top.rewritesRows():
		script.Rewrite = top.rewrite(statement)
	default:
		script.Change = top.merge(statement((*write).guardedSource))
	}
	if !r.Location.Remote() && script.Rewrite == nil && script.CountAfter == "" {
		script.CountBefore = statement((*write).count)
	}
	return script, cmp.Or(failure, top.err)
}

// Count prints a query for what a write would do.
func (p *Printer) Count(r *relation.Relation, w *relation.Write) (string, error) {
	one := p.statement(r.Location).write(r.Node, w)
	return one.finish(one.count())
}

func counted(action Action, from string) string {
	return "SELECT " + action.sql() + " AS action, count(*) AS total FROM " + from
}

func (w *write) count() string {
	if w.Mode == relation.MergeTables {
		return tally(w.define(w.node+" changed", w.changes(nil, nil)))
	}
	query := counted(Insert, w.raw())
	if from := w.removed(); from != "" {
		query += "\nUNION ALL " + counted(Delete, from)
	}
	return query
}

// removed is a FROM clause for the rows that a write which is no merge removes, or empty if it removes none.
func (w *write) removed() string {
	switch {
	case w.Mode == relation.ReplaceRows:
		return w.before() + " AS target" + where(w.inScope())
	case w.Mode == relation.Overwrite && w.PreviousWrite != nil:
		return w.from(w.PreviousWrite, false) + " AS target"
	case w.Mode == relation.Overwrite && w.Target.Exists:
		return w.Target.SQL + " AS target"
	}
	return ""
}

// load applies every mode but merge.
func (w *write) load(rows string) Script {
	table := w.Target.SQL
	insert := "INSERT INTO " + table + " (" + w.assigned() + ")\n" + rows
	switch {
	case w.TargetRows == nil:
		return w.create(rows)
	case w.Mode == relation.Append:
		return Script{Change: []string{insert}}
	case w.Flavor == sqltext.DuckDB:
		return Script{Change: []string{"DELETE FROM " + table + " AS target" + where(w.inScope()), insert}}
	case w.Scope == nil:
		return Script{Change: []string{"INSERT OVERWRITE " + strings.TrimPrefix(insert, "INSERT INTO ")}}
	}
	// Unlike REPLACE WHERE, this takes a list of columns and any condition.
	return Script{Change: []string{w.mergeInto(rows, "FALSE", w.insertClause("TRUE"), w.missingClause())}}
}

func (w *write) create(rows string) Script {
	verb := "CREATE TABLE "
	if w.Mode == relation.Overwrite {
		verb = "CREATE OR REPLACE TABLE "
	}
	script := Script{Change: []string{verb + w.Target.SQL + TableOptions(w.Flavor, w.Target.Columns) + " AS\n" + rows}}
	if w.Target.Compressible && slices.ContainsFunc(w.Target.Columns, isVariedText) {
		script.Change = []string{verb + w.Target.SQL + " (" + join(w.Target.Columns, ", ", Definition) + ")", "INSERT INTO " + w.Target.SQL + "\n" + rows}
	}
	if w.Target.SchemaSQL != "" {
		script.Prepare = []string{"CREATE SCHEMA IF NOT EXISTS " + w.Target.SchemaSQL}
	}
	if !w.Target.Exists && w.Flavor == sqltext.DuckDB {
		script.CountAfter = counted(Insert, w.Target.SQL)
	}
	return script
}

func isVariedText(column schema.Column) bool {
	return column.PreferZstd && column.Type.Kind == schema.String
}

// Definition prints a column of a new DuckDB table. It gives varied text to Zstandard, which DuckDB writes and scans
// in about half the time of its usual dictionary.
func Definition(column schema.Column) string {
	definition := sqltext.DuckDB.QuoteIdentifier(column.Name) + " " + sqltext.DuckDB.Type(column.Type)
	if isVariedText(column) {
		definition += " USING COMPRESSION zstd"
	}
	return definition
}

// TableOptions is what follows the name of a new table with these columns.
func TableOptions(flavor sqltext.Flavor, columns schema.Columns) string {
	switch {
	case flavor != sqltext.Databricks:
		return ""
	case slices.ContainsFunc(columns, needsMapping):
		return " USING DELTA TBLPROPERTIES ('delta.columnMapping.mode' = 'name')"
	}
	return " USING DELTA"
}

// needsMapping reports whether Parquet cannot hold the column's name, or perhaps that of a field inside it.
func needsMapping(column schema.Column) bool {
	return strings.ContainsAny(column.Name, " ,;{}()\n\t=") || strings.Contains(column.Type.Native, "`")
}
