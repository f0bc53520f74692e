package dialect

import (
	"slices"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// outcome is a query for the table as the write would leave it. Values that the table computes are NULL.
func (w *write) outcome() string {
	if w.TargetRows == nil {
		return "SELECT " + w.assigned() + " FROM " + w.typed()
	}
	newRows := "SELECT " + join(w.Target.Columns, ", ", w.insertedValue) + "\nFROM "
	if w.Mode == relation.MergeTables {
		return w.retainedRowsSQL() + "\nUNION ALL\n" + newRows + w.source() + " AS source" +
			where(w.inserts(), "NOT EXISTS (SELECT 1 FROM "+w.before()+" AS target WHERE "+w.match()+")")
	}
	kept := "SELECT " + w.list(w.Target.Columns) + " FROM " + w.before() + " AS target"
	if w.Mode == relation.ReplaceRows {
		kept += where("NOT " + w.inScope())
	}
	return kept + "\nUNION ALL\n" + newRows + w.typed() + " AS source"
}

func (w *write) insertedValue(column schema.Column) string {
	if at := assigning(w.Assignments, column); at >= 0 {
		return w.incoming(w.Assignments[at])
	}
	if column.Default == "" || column.Generated || column.OpaqueDefault {
		return w.null(column.Type)
	}
	return w.Cast(column.Default, column.Type)
}

func assigning(assignments []relation.Assignment, column schema.Column) int {
	return slices.IndexFunc(assignments, func(pair relation.Assignment) bool { return pair.Target.Name == column.Name })
}

// retainedRowsSQL are the target's rows that a merge does not delete, with their updates.
func (w *write) retainedRowsSQL() string {
	unmatched := "source." + copies + " IS NULL"
	updates := w.updates()
	items := join(w.Target.Columns, ",\n  ", func(column schema.Column) string {
		value := w.target(column)
		if at := assigning(updates, column); at >= 0 {
			value = "CASE WHEN " + unmatched + " THEN " + value + " ELSE " + w.incoming(updates[at]) + " END"
		} else if column.Generated {
			value = "CASE WHEN " + unmatched + " OR NOT " + w.differs() + " THEN " + value + " END"
		}
		return value + " AS " + w.QuoteIdentifier(column.Name)
	})
	stays := "TRUE"
	if w.Merge.Missing == relation.DeleteMissing {
		stays = "NOT " + w.inScope()
	}
	return "SELECT\n  " + items + "\nFROM " + w.before() + " AS target LEFT JOIN " + w.source() + " AS source ON " + w.match() +
		"\nWHERE CASE WHEN " + unmatched + " THEN " + stays + " ELSE NOT " + w.deletesMatch() + " END"
}
