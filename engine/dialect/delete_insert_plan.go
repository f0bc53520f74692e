package dialect

import (
	"slices"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// origin is the hidden column that says which row of the stored source a row is.
const origin = relation.Reserved + "origin"

// rewritesRows reports whether the merge can run as DELETE and INSERT, which DuckDB does several times as fast as MERGE.
// A foreign key would reject the DELETE, a column named rowid hides the real one, and a collated key would get the source's text.
func (w *write) rewritesRows() bool {
	return w.Stored[w.Source].RowNumber != "" && !w.Target.Indexed && slices.Concat(w.Source.Columns, w.Target.Columns).Index("rowid") < 0 &&
		!slices.ContainsFunc(w.Merge.Keys, func(pair relation.Assignment) bool { return pair.Target.Collation != "" })
}

// stored are the target's columns that an updated row is written again with.
func (w *write) stored() schema.Columns {
	return slices.DeleteFunc(slices.Clone(w.Target.Columns), func(column schema.Column) bool { return column.Generated })
}

// kept are those of an updated row that come from the target.
func (w *write) kept() schema.Columns {
	if len(w.updates()) == 0 {
		return nil
	}
	return slices.DeleteFunc(w.stored(), func(column schema.Column) bool { return assigning(w.Assignments, column) >= 0 })
}

// filled are those that come from the source.
func (w *write) filled() schema.Columns {
	return slices.DeleteFunc(w.stored(), func(column schema.Column) bool { return assigning(w.Assignments, column) < 0 })
}

// DeleteInsertPlan is a local merge as INSERT and DELETE. Its parts run in this order. Those before Inserts only fill temporary tables.
type DeleteInsertPlan struct {
	// Match is the one pass over the target. It keeps only an action and the two rows' numbers: carrying the source's values
	// through that join would take longer than joining them to its result.
	Match string
	// Recheck compares the wide columns of the rows that Match took to be unchanged.
	Recheck []string
	// Count is a query for what the row actions add up to.
	Count   string
	Bitmaps []string
	// Each of the Inserts, and Removal, gives the number of its rows.
	Inserts []string
	Removal string
}

// A printing prints a statement that reads a write's source.
type printing func(body func(*write) string) string

func createTemporary(table, query string) string {
	return "CREATE OR REPLACE TEMP TABLE " + table + " AS\n" + query
}

func (w *write) rewrite(statement printing) *DeleteInsertPlan {
	actionsTable := w.QuoteQualifiedName("temp", w.node+" verdicts")
	numbered := func(body func(*write) string) string {
		return statement(func(w *write) string { w.numbered = true; return body(w) })
	}
	r := &DeleteInsertPlan{Match: createTemporary(actionsTable, numbered((*write).rowActionsSQL)), Count: tally(actionsTable)}
	if _, wide := w.byWidth(); len(wide) > 0 {
		seeming := w.QuoteQualifiedName("temp", w.node+" seeming")
		r.Recheck = []string{
			createTemporary(seeming, numbered(func(w *write) string { return w.recheckCandidatesSQL(actionsTable) })),
			statement(func(w *write) string { return w.reclassifyChangedSQL(actionsTable, seeming) }),
		}
	}
	w.addInserts(r, actionsTable, numbered)
	w.addRemoval(r, actionsTable)
	return r
}

// actionSQL prints an action. In the table of row actions it is an enum, which DuckDB stores and counts faster than text.
func (w *write) actionSQL(a Action) string {
	if !w.numbered {
		return a.sql()
	}
	return "CAST(" + a.sql() + " AS ENUM(" + join(actions, ", ", Action.sql) + "))"
}

// addInserts writes the updated and the new rows.
func (w *write) addInserts(r *DeleteInsertPlan, actionsTable string, statement printing) {
	insert := func(columns schema.Columns, rows func(*write) string) {
		r.Inserts = append(r.Inserts, "INSERT INTO "+w.Target.SQL+" ("+w.list(columns)+")\n"+
			statement(func(w *write) string { return "SELECT " + w.written(columns) + "\nFROM " + rows(w) }))
	}
	var sifted []Action // whose rows have no values but the source's
	if w.inserts() != "FALSE" {
		sifted = append(sifted, Insert)
	}
	if len(w.kept()) > 0 {
		insert(w.stored(), func(w *write) string { return w.joinRowActions(actionsTable, Update) })
	} else if len(w.updates()) > 0 {
		sifted = append(sifted, Update)
	}
	if len(sifted) == 0 {
		return
	}
	bitmapTable := w.QuoteQualifiedName("temp", w.node+" coming")
	r.Bitmaps = append(r.Bitmaps, createTemporary(bitmapTable, rowBitmapSQL(actionsTable, origin, sifted...)))
	insert(w.filled(), func(w *write) string {
		return w.typed() + " AS source, " + bitmapTable + " AS sieve" + where(passes("source."+origin), "NOT sieve.repeats")
	})
	if slices.Contains(sifted, Update) { // a source row is written once for each row that it matches
		insert(w.filled(), func(w *write) string {
			return w.joinRowActions(actionsTable, sifted...) + " AND verdict." + origin + " >> 6 IN (SELECT word FROM " + bitmapTable + " WHERE repeats)"
		})
	}
}

// longTable is the number of stored rows above which a removal saves memory rather than time.
const longTable = 1 << 24

// addRemoval deletes the rows that go or have been written again. From then on DuckDB holds 8 bytes for each of the table's rows,
// which it cannot spill, and does not allow for when it sizes a join. So it comes last.
func (w *write) addRemoval(r *DeleteInsertPlan, actionsTable string) {
	going := actionsTable + " AS verdict" + where("target.rowid = verdict."+targetRow, hasActionSQL(Update, Delete))
	if w.Target.StoredRows > longTable {
		bitmapTable := w.QuoteQualifiedName("temp", w.node+" going")
		r.Bitmaps = append(r.Bitmaps, createTemporary(bitmapTable, rowBitmapSQL(actionsTable, targetRow, Update, Delete)))
		going = bitmapTable + " AS sieve" + where(passes("target.rowid"))
	}
	r.Removal = "DELETE FROM " + w.Target.SQL + " AS target USING " + going
}

// hasActionSQL is true for a row of the FROM item named verdict that has one of the actions.
func hasActionSQL(actions ...Action) string {
	return "verdict." + action + " IN (" + join(actions, ", ", Action.sql) + ")"
}

// rowActionsSQL are the changes, with what an updated row keeps.
func (w *write) rowActionsSQL() string {
	narrow, _ := w.byWidth()
	values := append(formatEach(w.kept(), w.target), "source."+origin)
	return w.changesIn(marked(w.Target.SQL, "rowid"), narrow, values, slices.Repeat([]string{"NULL"}, len(values)))
}

// byWidth parts the updates into those that are compared first, and those of text and the like, which are dear to read
// and are compared only where the first are all equal.
func (w *write) byWidth() (narrow, wide []relation.Assignment) {
	for _, pair := range w.updates() {
		if kind := pair.Target.Type.Kind; kind == schema.String || kind == schema.Binary || kind == schema.Other {
			wide = append(wide, pair)
		} else {
			narrow = append(narrow, pair)
		}
	}
	if len(narrow) == 0 {
		return wide, nil
	}
	return narrow, wide
}

// joinRowActions is a FROM clause for the source rows that have one of the actions.
func (w *write) joinRowActions(actionsTable string, actions ...Action) string {
	return w.typed() + " AS source\nJOIN " + actionsTable + " AS verdict ON verdict." + origin + " = source." + origin + "\nWHERE " + hasActionSQL(actions...)
}

// recheckCandidatesSQL gives the actions of rows that are equal but for their wide columns, with the source's values for those.
func (w *write) recheckCandidatesSQL(actionsTable string) string {
	_, wide := w.byWidth()
	return "SELECT verdict.*, " + join(wide, ", ", w.incoming) + "\nFROM " + w.joinRowActions(actionsTable, Unchanged)
}

// reclassifyChangedSQL adds two actions for each of those that differs: an update, and one that takes it off the count of
// unchanged rows. Unlike an UPDATE of the row actions, added rows can spill to disk.
func (w *write) reclassifyChangedSQL(actionsTable, seeming string) string {
	_, wide := w.byWidth()
	const side = relation.Reserved + "side"
	return "INSERT INTO " + actionsTable + "\nSELECT " + side + ", CASE WHEN " + side + " = " + Update.sql() + " THEN " + targetRow + " END, -1, " +
		strings.Join(append(formatEach(w.kept(), func(column schema.Column) string { return w.QuoteIdentifier(column.Name) }), origin), ", ") +
		"\nFROM (SELECT source.*, unnest([" + Update.sql() + ", " + Unchanged.sql() + "]) AS " + side + " FROM " + seeming + " AS source\nJOIN " +
		w.Target.SQL + " AS target ON target.rowid = source." + targetRow + "\nWHERE " + w.differIn(wide) + ")"
}

// written gives some of the target's columns, from the FROM items named source and verdict.
func (w *write) written(columns schema.Columns) string {
	return join(columns, ", ", func(column schema.Column) string {
		if at := assigning(w.Assignments, column); at >= 0 {
			return w.incoming(w.Assignments[at])
		}
		return "verdict." + w.QuoteIdentifier(column.Name)
	})
}
