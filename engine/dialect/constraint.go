package dialect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// isNewRow is the hidden column of writtenRows that tells an inserted row from an updated one.
const isNewRow = relation.Reserved + "is_new"

// writtenRows is a FROM item for the rows that the write inserts or updates, as the target would hold them.
// It has the target's name, which a CHECK may use.
func (w *write) writtenRows() string {
	return w.part("written", func() string {
		value, isNew, from := w.insertedValue, "TRUE", ""
		if w.Mode == relation.MergeTables {
			value, isNew = w.mergedValue(), "target."+targetRow+" IS NULL"
			from = w.source() + " AS source\nLEFT JOIN " + marked(w.before(), "1") + " ON " + w.match() +
				"\nWHERE CASE WHEN " + isNew + " THEN " + w.inserts() + " ELSE NOT " + w.deletesMatch() + " AND " + w.differs() + " END"
		} else {
			from = w.typed() + " AS source"
		}
		items := formatEach(w.Target.Columns, func(column schema.Column) string { return value(column) + " AS " + w.QuoteIdentifier(column.Name) })
		for i := range w.SourceColumns() {
			if w.whole {
				items = append(items, hidden("raw", i))
			}
		}
		return selecting(append(items, isNew+" AS "+isNewRow)) + "\nFROM " + from
	}) + " AS " + w.QuoteIdentifier(w.Target.Name.Table)
}

// findUnknownColumns returns the target's columns whose values only the write itself computes.
func (w *write) findUnknownColumns() schema.Columns {
	return slices.DeleteFunc(slices.Clone(w.Target.Columns), func(column schema.Column) bool {
		return !column.Generated && !column.Identity && !column.OpaqueDefault || assigning(w.Assignments, column) >= 0
	})
}

// rowConstraints checks the written rows against the target's NOT NULL, length and CHECK constraints.
func (g *guards) rowConstraints() {
	if len(g.Assignments) == 0 {
		return
	}
	definition, table, unknown := g.Target.Definition, g.Target.Name, g.findUnknownColumns()
	isUnknown := func(name string) bool { return unknown.Index(name) >= 0 }
	var violations []string
	check := func(violation, value string, word func(found string) error) {
		violations = append(violations, "("+violation+")")
		g.add(example(violation, value), refusal{word: word, rows: g.violatingRowsSQL(func(w *write) string { return w.writtenRows() + where(violation) })})
	}
	for _, name := range slices.DeleteFunc(slices.Clone(definition.NotNull), isUnknown) {
		violation := g.QuoteIdentifier(name) + " IS NULL"
		if column, _ := g.Target.Columns.Find(name); assigning(g.Assignments, column) < 0 { // an update leaves it as it is
			violation += " AND " + isNewRow
		}
		check(violation, "'null'", func(string) error {
			return fmt.Errorf("column %q of %s is NOT NULL, and a row would get NULL there. Give it a value, or filter the row out.", name, table)
		})
	}
	for _, limit := range definition.MaxLengths {
		column := g.QuoteIdentifier(limit.Column)
		check("length("+column+") > "+strconv.Itoa(limit.Characters), column, func(found string) error {
			return fmt.Errorf("column %q of %s has a maximum length of %d, and a row would get %.200q. Shorten the value, or widen the column.", limit.Column, table, limit.Characters, found)
		})
	}
	for _, constraint := range definition.Checks {
		if slices.ContainsFunc(constraint.Columns, isUnknown) {
			continue
		}
		values := g.describe(constraint.Columns, func(i int) string { return g.QuoteIdentifier(constraint.Columns[i]) })
		check("NOT coalesce(("+constraint.SQL+"), "+strconv.FormatBool(!constraint.RejectsNull)+")", values, func(found string) error {
			return fmt.Errorf("a row (%s) violates CHECK %s of %s. Correct the row, or filter it out.", found, constraint.Text, table)
		})
	}
	// The filter reaches the source, so that the target is not read if no row is in question.
	g.scan(func() string { return g.writtenRows() + where(strings.Join(violations, " OR ")) })
}

// isMergeKey reports whether the merge matches on exactly these columns and fills them from the same source columns.
// Then the other guards keep them unique.
func (w *write) isMergeKey(columns []string) bool {
	return len(columns) == len(w.Merge.Keys) && !slices.ContainsFunc(columns, func(name string) bool {
		return !slices.ContainsFunc(w.Merge.Keys, func(pair relation.Assignment) bool {
			return pair.Target.Name == name && slices.Contains(w.Assignments, pair)
		})
	})
}

// uniqueKeys checks that no written row shares a unique key with another row of the resulting table.
func (g *guards) uniqueKeys() {
	for _, key := range g.Target.Definition.UniqueKeys {
		if len(g.Assignments) == 0 || g.isMergeKey(key) {
			continue
		}
		rows := g.violatingRowsSQL(func(w *write) string {
			return w.writtenRows() + " SEMI JOIN " + w.duplicateKeys(key) + " USING (" + strings.Join(w.quoted(key), ", ") + ")"
		})
		g.add("min("+g.describe(key, func(i int) string { return g.QuoteIdentifier(key[i]) })+")", refusal{rows: rows, word: func(found string) error {
			return fmt.Errorf("%s has a unique key, and more than one row would have %s. Remove the duplicate, or merge on that key.", g.Target.Name, found)
		}})
		g.scan(func() string { return g.duplicateKeys(key) })
	}
}

// duplicateKeys is a FROM item for the values of a key that a written row would share with another. NULL is shared with none.
func (w *write) duplicateKeys(key []string) string {
	list := strings.Join(w.quoted(key), ", ")
	return "(SELECT " + list + " FROM " + w.part("result", w.outcome) + " AS " + hidden("result", 0) + " SEMI JOIN " + w.writtenRows() + " USING (" + list + ")" +
		"\nGROUP BY " + list + " HAVING count(*) > 1) AS " + hidden("duplicates", 0)
}
