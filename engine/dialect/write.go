package dialect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// The hidden columns of a write's source.
const (
	deletes  = relation.Reserved + "deletes"  // the row meets delete_when
	sequence = relation.Reserved + "sequence" // its keep_last_by
	standing = relation.Reserved + "standing" // among the rows with its key
	copies   = relation.Reserved + "copies"   // how many rows it stands for; never NULL
)

// A write prints the parts that a write's guards, script and outcome share.
type write struct {
	*statement
	*relation.Write
	node  string
	parts map[string]string
	// whole says that the typed source carries every column of the raw one too, each under a hidden name.
	whole bool
	// numbered says that it carries its origin.
	numbered bool
}

func (s *statement) write(node string, w *relation.Write) *write {
	if w.Target.NonTransactional {
		s.refuse(node, fmt.Errorf("%s is %s, which a failed write could leave half changed. Write to a Delta table.", w.Target.Name, w.Target.Kind))
	}
	return &write{statement: s, Write: w, node: node, parts: map[string]string{}}
}

func (w *write) part(name string, query func() string) string {
	if w.parts[name] == "" {
		w.parts[name] = w.define(w.node+" "+name, query())
	}
	return w.parts[name]
}

func (w *write) raw() string { return w.from(w.Source, false) }

// converted is a source's value with the type and the collation of its target.
func (w *write) converted(pair relation.Assignment) string {
	conversion, _ := w.Convert(w.QuoteIdentifier(pair.Source.Name), pair.Source.Type, pair.Target.Type)
	if pair.OriginalText != "" {
		conversion.SQL = w.QuoteIdentifier(pair.OriginalText)
	}
	collation := pair.Target.Collation
	if w.Flavor == sqltext.DuckDB && pair.Target.Type.Kind == schema.String && slices.Contains(w.Merge.Keys, pair) {
		collation = cmp.Or(collation, `"binary"`) // or else the source's would hold
	}
	if collation == "" {
		return conversion.SQL
	}
	return "(" + conversion.SQL + ") COLLATE " + collation
}

// key is the column of the typed source that holds a merge field.
func (w *write) key(index int) string {
	pair := w.Merge.Keys[index]
	for _, assignment := range w.Assignments {
		if assignment == pair {
			return w.QuoteIdentifier(pair.Target.Name)
		}
	}
	return hidden("key", index)
}

func (w *write) keys(separator string, format func(key string) string) string {
	return joinAt(w.Merge.Keys, separator, func(i int, _ relation.Assignment) string { return format(w.key(i)) })
}

func (w *write) keyList() string { return w.keys(", ", func(key string) string { return key }) }

func (w *write) deleteCondition() string {
	return "coalesce(" + w.expr(w.node, *w.Merge.DeleteWhen, "") + ", FALSE)"
}

// typed is the source under the target's names and types.
func (w *write) typed() string {
	return w.part("typed", func() string {
		var items []string
		for _, pair := range w.Assignments {
			items = append(items, aliased(w.converted(pair), w.QuoteIdentifier(pair.Target.Name)))
		}
		for i, pair := range w.Merge.Keys {
			if w.key(i) == hidden("key", i) {
				items = append(items, aliased(w.converted(pair), w.key(i)))
			}
		}
		if w.Merge.DeleteWhen != nil {
			items = append(items, aliased(w.deleteCondition(), deletes))
		}
		if w.Merge.KeepLastBy != "" {
			items = append(items, aliased(w.QuoteIdentifier(w.Merge.KeepLastBy), sequence))
		}
		if w.numbered {
			items = append(items, aliased(w.Stored[w.Source].RowNumber, origin))
		}
		for i, column := range w.SourceColumns() {
			if w.whole {
				items = append(items, aliased(w.QuoteIdentifier(column.Name), hidden("raw", i)))
			}
		}
		return "SELECT " + strings.Join(items, ", ") + "\nFROM " + w.raw()
	})
}

func aliased(value, name string) string {
	if value == name {
		return name
	}
	return value + " AS " + name
}

// keyless is true for a row whose key matches nothing and is shared with no other.
func (w *write) keyless() string {
	if w.Merge.NullKeys == relation.MatchNullKeys {
		return "FALSE"
	}
	return "(" + w.keys(" OR ", func(key string) string { return key + " IS NULL" }) + ")"
}

// latest leaves out the rows that keep_last_by supersedes. Rows that tie all stay.
func (w *write) latest() string {
	if w.Merge.KeepLastBy == "" {
		return w.typed()
	}
	return w.part("latest", func() string {
		rank := "rank() OVER (PARTITION BY " + w.keyList() + " ORDER BY " + sequence + " DESC NULLS LAST)"
		return "SELECT * FROM (SELECT *, " + rank + " AS " + standing + " FROM " + w.typed() + ") AS ranked\nWHERE " + standing + " = 1 OR " + w.keyless()
	})
}

// source has at most one row for each target row, once the guards have passed.
func (w *write) source() string {
	return w.part("source", func() string {
		if w.Merge.KeepLastBy != "" || w.Merge.Matched == relation.UpdateMatched && w.Merge.DeleteWhen == nil {
			return "SELECT *, 1 AS " + copies + " FROM " + w.latest()
		}
		group := "OVER (PARTITION BY " + w.keyList()
		return "SELECT * FROM (\n  SELECT *, row_number() " + group + " ORDER BY " + w.key(0) + ") AS " + standing +
			",\n    CASE WHEN " + w.keyless() + " THEN 1 ELSE count(*) " + group + ") END AS " + copies +
			"\n  FROM " + w.latest() + ") AS ranked\nWHERE " + standing + " = 1 OR " + w.keyless()
	})
}

func (w *write) target(column schema.Column) string {
	return "target." + w.QuoteIdentifier(column.Name)
}

func (w *write) equals() string {
	if w.Merge.NullKeys == relation.MatchNullKeys {
		return " IS NOT DISTINCT FROM "
	}
	return " = "
}

// match joins the FROM items named source and target.
func (w *write) match() string {
	return joinAt(w.Merge.Keys, " AND ", func(i int, pair relation.Assignment) string {
		return w.target(pair.Target) + w.equals() + "source." + w.key(i)
	})
}

// updates are the assignments that a match can change.
func (w *write) updates() []relation.Assignment {
	var updates []relation.Assignment
	isKey := map[relation.Assignment]bool{}
	for _, pair := range w.Merge.Keys {
		isKey[pair] = true
	}
	for _, pair := range w.Assignments {
		if w.Merge.Matched == relation.UpdateMatched && !isKey[pair] && !pair.Target.Identity {
			updates = append(updates, pair)
		}
	}
	return updates
}

func (w *write) incoming(pair relation.Assignment) string {
	return "source." + w.QuoteIdentifier(pair.Target.Name)
}

// differs is true for a matched row that an update would change.
func (w *write) differs() string { return w.differIn(w.updates()) }

func (w *write) differIn(updates []relation.Assignment) string {
	if len(updates) == 0 {
		return "FALSE"
	}
	return "(" + join(updates, "\n    OR ", func(pair relation.Assignment) string {
		return w.exact(w.target(pair.Target), pair.Target.Type) + " IS DISTINCT FROM " + w.exact(w.incoming(pair), pair.Target.Type)
	}) + ")"
}

// exact prints a value so that it equals only itself. Under a collation, text may equal a different one,
// and to DuckDB a month equals 30 days.
func (w *write) exact(value string, t schema.Type) string {
	switch {
	case w.Flavor == sqltext.DuckDB && strings.Contains(t.Native, "INTERVAL"):
		return w.asText(value)
	case t.Kind != schema.String:
		return w.sortable(value, t)
	case w.Flavor == sqltext.DuckDB:
		return "encode(" + value + ")"
	}
	return "CAST(" + value + " AS BINARY)"
}

// deletesMatch is true for a source row that deletes its match.
func (w *write) deletesMatch() string {
	switch {
	case w.Merge.Matched == relation.DeleteMatched:
		return "TRUE"
	case w.Merge.DeleteWhen != nil:
		return "source." + deletes
	}
	return "FALSE"
}

// inserts is true for a source row that is inserted if it has no match.
func (w *write) inserts() string {
	switch {
	case w.Merge.Unmatched == relation.IgnoreUnmatched:
		return "FALSE"
	case w.Merge.DeleteWhen != nil:
		return "NOT source." + deletes
	}
	return "TRUE"
}

// inScope is true for a row of the FROM item named target that may go because the source lacks it.
func (w *write) inScope() string {
	if w.Scope == nil {
		return "TRUE"
	}
	return "coalesce(" + w.expr(w.node, *w.Scope, "target") + ", FALSE)"
}

func (w *write) before() string { return w.from(w.TargetRows, false) }

func (w *write) assigned() string {
	return join(w.Assignments, ", ", func(pair relation.Assignment) string { return w.QuoteIdentifier(pair.Target.Name) })
}

// and joins conditions, and leaves out those that are plainly true.
func and(conditions ...string) string {
	var kept []string
	for _, condition := range conditions {
		if condition != "TRUE" {
			kept = append(kept, condition)
		}
	}
	if len(kept) == 0 {
		return "TRUE"
	}
	return strings.Join(kept, " AND ")
}

func where(conditions ...string) string {
	if condition := and(conditions...); condition != "TRUE" {
		return "\nWHERE " + condition
	}
	return ""
}
