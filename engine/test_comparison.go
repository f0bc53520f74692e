package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Mismatch is how a table differs from what a test expects.
type Mismatch struct {
	Key                 string
	Missing, Unexpected int64
	// Rows are the first of each kind.
	Rows Changes
}

func (m Mismatch) Error() string {
	return fmt.Sprintf("%s is not as expected: %s missing, %s unexpected.", m.Key, schema.Count(m.Missing, "row"), schema.Thousands(m.Unexpected))
}

func (t *testRun) compare(ctx context.Context, expected flow.Tables) (failures error) {
	for _, table := range expected {
		copied, err := t.expected(table.Key)
		var mismatch Mismatch
		if err == nil {
			mismatch, err = t.difference(ctx, copied, table)
		}
		if err != nil {
			failures = errors.Join(failures, fmt.Errorf("the rows expected of %s: %w", table.Key, err))
		} else if mismatch.Missing+mismatch.Unexpected > 0 {
			t.Mismatches, failures = append(t.Mismatches, mismatch), errors.Join(failures, mismatch)
		}
	}
	return cmp.Or(ctx.Err(), failures)
}

// checkExpectsResult fails unless one of the expected tables is written by the flow. Any other equals what the test gave.
func (t *testRun) checkExpectsResult(c *compiled, expected flow.Tables) error {
	for _, table := range expected {
		if copied, err := t.expected(table.Key); err == nil && t.isWritten(c, copied) {
			return nil
		}
	}
	return errors.New("the test expects nothing of what the flow writes. Add a written table or an output file under expect, or save the test again.")
}

// isWritten reports whether a scratch table holds an output file's rows, or is the target of a write.
func (t *testRun) isWritten(c *compiled, copied *tableCopy) bool {
	return copied.path != "" || copied.Table != "" && slices.ContainsFunc(c.effects, func(effect *relation.Relation) bool {
		return slices.Contains(copied.askers, t.flow.Node(effect.Node))
	})
}

// expected returns the table or the output file that a key names.
func (t *testRun) expected(key string) (*tableCopy, error) {
	path, _ := t.flow.Values().Text(key)
	named := slices.DeleteFunc(slices.Clone(t.tables), func(copied *tableCopy) bool {
		return !t.isKey(key, copied) && (copied.path == "" || path != filepath.Base(copied.path) && t.flow.Absolute(path) != copied.path)
	})
	switch len(named) {
	case 0:
		return nil, errors.New("the flow has no such table or output file. Spell it as the flow does.")
	case 1:
		return named[0], nil
	}
	return nil, errors.New("that could be more than one table or file. Put its connection first, as in local:orders, or name the node that writes it.")
}

// difference compares a scratch table with rows, in any order, by the fields that those have.
func (t *testRun) difference(ctx context.Context, copied *tableCopy, rows flow.Table) (Mismatch, error) {
	mismatch, name := Mismatch{Key: rows.Key}, schema.TableName{Table: t.freshName()}
	db := t.getConnection(relation.Location{Connection: copied.Connection})
	got, err := db.Describe(ctx, copied.name)
	if err == nil && !got.Exists {
		err = errors.New("the run left no such table.")
	}
	if err != nil {
		return mismatch, err
	}
	present, err := t.columnsIn(ctx, rows)
	if err == nil {
		err = t.load(ctx, db, name, rows, got.Columns)
	}
	if err != nil {
		return mismatch, err
	}
	want, err := db.Describe(ctx, name)
	columns := slices.DeleteFunc(got.Columns, func(column schema.Column) bool { return len(present) > 0 && present.Index(column.Name) < 0 })
	mismatch.Rows.Columns = columns
	lacking := func(from, less schema.Table) string {
		return "FROM (SELECT " + listOf(columns) + " FROM " + from.SQL + " EXCEPT ALL SELECT " + listOf(columns) + " FROM " + less.SQL + ")"
	}
	var surplus int64 // which gives the second count without a second comparison
	err = cmp.Or(err, t.countInto(ctx, db.getLocation(), "SELECT count(*) "+lacking(want, got), &mismatch.Missing),
		t.countInto(ctx, db.getLocation(), "SELECT (SELECT count(*) FROM "+got.SQL+") - (SELECT count(*) FROM "+want.SQL+")", &surplus))
	mismatch.Unexpected = mismatch.Missing + surplus
	list := func(action RowAction, count int64, query string) {
		var first schema.Rows
		if err == nil && count > 0 {
			err = db.Select(ctx, "SELECT * "+query+" ORDER BY ALL LIMIT "+strconv.Itoa(testRowLimit), columns, inZone(t.flow.TimeZone, &first))
		}
		mismatch.Rows.Rows = append(mismatch.Rows.Rows, allOf(action, first).Rows...)
	}
	list(Missing, mismatch.Missing, lacking(want, got))
	list(Unexpected, mismatch.Unexpected, lacking(got, want))
	return mismatch, err
}

func listOf(columns schema.Columns) string {
	names := columns.Names()
	for i, name := range names {
		names[i] = sqltext.DuckDB.QuoteIdentifier(name)
	}
	return strings.Join(names, ", ")
}
