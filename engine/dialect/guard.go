package dialect

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Guards is one query that looks for every reason to reject a write. It gives one row of text,
// with a column for each reason, which is NULL if all is well. Its SQL is empty if there is no such reason.
// Further columns may count what the write would do.
type Guards struct {
	SQL      string
	counted  []Action
	refusals []refusal
}

// A refusal words what a guard has found, and can print a query for the source rows behind it.
type refusal struct {
	word func(found string) error
	rows func(limit int) string
	// hides says that the later guards may be misled by these rows.
	hides bool
}

// Violation is a reason to reject a write.
type Violation struct {
	Err error
	// Rows prints a query for the first source rows behind it, or nothing if there are none.
	Rows func(limit int) string
}

// Columns are those of the query.
func (g Guards) Columns() schema.Columns {
	columns := make(schema.Columns, len(g.refusals)+len(g.counted))
	for i := range columns {
		columns[i] = schema.Column{Name: hidden("guard", i), Type: schema.Of(schema.String)}
	}
	return columns
}

// FindViolations returns the rejections in the query's row.
func (g Guards) FindViolations(row []schema.Value) (violations []Violation) {
	misled := false
	for i, found := range row[:len(g.refusals)] {
		if refusal := g.refusals[i]; !found.Null && (refusal.hides || !misled) {
			violations, misled = append(violations, Violation{Err: refusal.word(found.Text), Rows: refusal.rows}), refusal.hides
		}
	}
	return violations
}

// Totals returns the counts in the query's row, if it has any.
func (g Guards) Totals(row []schema.Value) map[Action]string {
	totals := map[Action]string{}
	for i, action := range g.counted {
		totals[action] = row[len(g.refusals)+i].Text
	}
	return totals
}

// guards gathers aggregates by the FROM clause that they read.
type guards struct {
	*write
	Guards
	scans []string
	items []string
	// newWrite begins another statement about the write, as its relations are stored now.
	newWrite func() *write
}

// violatingRowsSQL selects the source's columns from a FROM clause over the typed source.
func (g *guards) violatingRowsSQL(from func(*write) string) func(int) string {
	return func(limit int) string {
		w := g.newWrite()
		items := joinAt(w.SourceColumns(), ", ", func(i int, column schema.Column) string {
			return hidden("raw", i) + " AS " + w.QuoteIdentifier(column.Name)
		})
		query, _ := w.finish("SELECT " + items + "\nFROM " + from(w) + "\nLIMIT " + strconv.Itoa(limit)) // the guards have printed the same parts
		return query
	}
}

func (g *guards) latestWhere(condition string) func(int) string {
	return g.violatingRowsSQL(func(w *write) string { return w.latest() + " AS source" + where(condition) })
}

func (g *guards) add(aggregate string, refusal refusal) {
	g.items = append(g.items, aggregate+" AS "+hidden("guard", len(g.refusals)))
	g.refusals = append(g.refusals, refusal)
}

func (g *guards) scan(from func() string) {
	if len(g.items) > 0 {
		g.scans = append(g.scans, "(\n"+g.indent("SELECT\n  "+strings.Join(g.items, ",\n  ")+"\nFROM "+from())+"\n) AS "+hidden("scan", len(g.scans)))
		g.items = nil
	}
}

// Guards prints the checks of a write and, if asked, its counts.
func (p *Printer) Guards(r *relation.Relation, w *relation.Write, counted bool) (Guards, error) {
	g := &guards{write: p.statement(r.Location).write(r.Node, w)}
	frozen := &Printer{Zone: p.Zone, Stored: maps.Clone(p.Stored)}
	g.newWrite = func() *write {
		again := frozen.statement(r.Location).write(r.Node, w)
		again.whole = true
		return again
	}
	g.emptySource()
	g.addLossyCastChecks()
	g.scan(g.raw)
	g.nullKeys()
	g.outOfScope()
	g.scan(func() string { return g.latest() + " AS source" })
	g.ambiguousRanks()
	g.repeatedKeys()
	g.rowConstraints()
	g.uniqueKeys()
	if counted {
		g.totals()
	}
	if len(g.scans) == 0 {
		return Guards{}, nil
	}
	var err error
	g.SQL, err = g.finish("SELECT * FROM " + strings.Join(g.scans, " CROSS JOIN "))
	return g.Guards, err
}

func (g *guards) totals() {
	g.counted = actions
	for _, action := range g.counted {
		g.items = append(g.items, aliased(g.asText("coalesce(sum(CASE WHEN action = "+action.sql()+" THEN total END), 0)"), string(action)))
	}
	g.scan(func() string { return g.define(g.node+" counted", g.count()) })
}

func example(condition, value string) string {
	return "min(CASE WHEN " + condition + " THEN " + value + " END)"
}

func (g *guards) emptySource() {
	if g.RefuseEmpty {
		g.add("CASE WHEN count(*) = 0 THEN 'empty' END", refusal{rows: func(int) string { return "" }, word: func(string) error {
			return fmt.Errorf("the source is empty, so this write would remove the rows of %s. If that is meant, set allow_empty.", g.Target.Name)
		}})
	}
}

func (g *guards) addLossyCastChecks() {
	for i, pair := range slices.Concat(g.Merge.Keys, g.Assignments) {
		raw := g.QuoteIdentifier(pair.Source.Name)
		conversion, _ := g.Convert(raw, pair.Source.Type, pair.Target.Type)
		isKey := i < len(g.Merge.Keys)
		if !conversion.MayReject || pair.OriginalText != "" || !isKey && slices.Contains(g.Merge.Keys, pair) {
			continue
		}
		isLossy := raw + " IS NOT NULL AND " + conversion.SQL + " IS NULL"
		if g.Merge.DeleteWhen != nil && !isKey {
			isLossy += " AND NOT " + g.deleteCondition()
		}
		rows := func(limit int) string {
			w := g.newWrite()
			query, _ := w.finish("SELECT " + w.list(w.SourceColumns()) + "\nFROM " + w.raw() + where(isLossy) + "\nLIMIT " + strconv.Itoa(limit))
			return query
		}
		g.add(example(isLossy, g.asText(raw)), refusal{rows: rows, hides: true, word: func(found string) error {
			if g.DependsOnZone(pair.Source.Type, pair.Target.Type) {
				return fmt.Errorf("the field %q holds %q, which %s.%s (%s) cannot hold exactly in the time zone %s. A clock time that the zone skips or repeats is no single instant. Convert the field with a formula.",
					pair.Source.Name, found, g.Target.Name.Table, pair.Target.Name, pair.Target.Type, g.Converter.Zone)
			}
			return fmt.Errorf("the field %q holds %q, which %s.%s (%s) cannot hold exactly. Round or mend the value, or widen the table's field.",
				pair.Source.Name, found, g.Target.Name.Table, pair.Target.Name, pair.Target.Type)
		}})
	}
}

func (g *guards) nullKeys() {
	if g.Merge.NullKeys != relation.RefuseNullKeys || g.Merge.Unmatched != relation.InsertUnmatched {
		return
	}
	for i, pair := range g.Merge.Keys {
		keyless := and(g.key(i)+" IS NULL", g.inserts())
		g.add(example(keyless, "'null'"), refusal{rows: g.latestWhere(keyless), word: func(string) error {
			return fmt.Errorf("the merge field %q is NULL in a source row. NULL matches nothing, so every run would insert that row again. Filter it out, or set null_keys.", pair.Source.Name)
		}})
	}
}

func (g *guards) outOfScope() {
	if g.Scope == nil {
		return
	}
	column := func(field string) string {
		pair, _ := g.AssignmentFor(field)
		if at := slices.Index(g.Merge.Keys, pair); at >= 0 {
			return g.key(at)
		}
		return g.QuoteIdentifier(field)
	}
	inside, err := g.Scope.SQL(g.Flavor, column)
	g.refuse(g.node, err)
	fields, outside := g.Scope.Fields(), "NOT coalesce("+inside+", FALSE)"
	g.add(example(outside, g.describe(fields, func(i int) string { return column(fields[i]) })), refusal{rows: g.latestWhere(outside), word: func(found string) error {
		return fmt.Errorf("a source row is outside the scope (%s). Filter the source, or widen the scope.", found)
	}})
}

// describe prints text such as "id = 7, region = EU".
func (g *guards) describe(names []string, value func(index int) string) string {
	return "concat_ws(', '" + joinAt(names, "", func(i int, name string) string {
		return ", " + g.QuoteLiteral(name+" = ") + " || coalesce(" + g.asText(value(i)) + ", 'NULL')"
	}) + ", NULL)"
}

// anyDeletes is true for a key if any of its source rows meets delete_when.
const anyDeletes = relation.Reserved + "any_deletes"

// repeats is a FROM clause for the keys that source rows share and would update or insert with, or empty if none can.
// It reports whether those depend on the target's rows.
func (w *write) repeats() (from string, readsTarget bool) {
	merge := w.Merge
	tie := merge.KeepLastBy != ""
	// Rows that only keep their match may repeat, unless one of them would delete it.
	keeps := !tie && merge.Matched == relation.KeepMatched && merge.DeleteWhen != nil
	onMatch := tie || keeps || merge.Matched == relation.UpdateMatched
	onNew := tie || merge.Unmatched == relation.InsertUnmatched
	if w.Mode != relation.MergeTables || !onMatch && !onNew {
		return "", false
	}
	items, repeated := w.keyList(), "count(*) > 1"
	if merge.DeleteWhen != nil && !tie {
		items, repeated = items+", bool_or("+deletes+") AS "+anyDeletes, repeated+" AND NOT bool_and("+deletes+")"
	}
	from = "(SELECT " + items + " FROM " + w.latest() + " WHERE NOT " + w.keyless() + " GROUP BY " + w.keyList() + " HAVING " + repeated + ") AS source"
	joined := func(kind, condition string) (string, bool) {
		return from + "\n" + kind + " JOIN " + w.before() + " AS target ON " + and(w.match(), condition), true
	}
	switch {
	case keeps && onNew:
		return joined("ANTI", "NOT source."+anyDeletes)
	case keeps:
		return joined("SEMI", "source."+anyDeletes)
	case !onNew:
		return joined("SEMI", "TRUE")
	case !onMatch:
		return joined("ANTI", "TRUE")
	}
	return from, false
}

// guardedSource is the source of a MERGE. On Databricks others may change the target after the guards have passed,
// and the statement is sent again after a conflict, so it repeats the one guard that reads the target.
func (w *write) guardedSource() string {
	query := "SELECT * FROM " + w.source()
	if w.Flavor != sqltext.Databricks {
		return query
	}
	if from, readsTarget := w.repeats(); readsTarget {
		refusal := w.QuoteLiteral("Another write has changed the table, and now more than one source row with the same key would be written. Remove the repeats, or set keep_last_by.")
		// Delta cannot read a table in a subquery expression here, so this is a join.
		query = "SELECT " + w.source() + ".* FROM " + w.source() + "\nCROSS JOIN (SELECT count(*) AS " + hidden("guard", 0) + " FROM " + from + ") AS repeated" +
			where("CASE WHEN "+hidden("guard", 0)+" > 0 THEN raise_error("+refusal+") ELSE TRUE END")
	}
	return query
}

func (g *guards) repeatedKeys() {
	merge := g.Merge
	from, _ := g.repeats()
	if from == "" {
		return
	}
	names := make([]string, len(merge.Keys))
	for i, pair := range merge.Keys {
		names[i] = pair.Source.Name
	}
	rows := g.violatingRowsSQL(func(w *write) string {
		repeats, _ := w.repeats()
		repeated := w.define(w.node+" repeated", "SELECT "+w.keys(", ", func(key string) string { return "source." + key })+" FROM "+repeats)
		return w.latest() + " AS source SEMI JOIN " + repeated + " AS repeated ON " +
			w.keys(" AND ", func(key string) string { return "source." + key + " IS NOT DISTINCT FROM repeated." + key }) +
			"\nORDER BY " + w.keys(", ", func(key string) string { return "source." + key })
	})
	g.add("min("+g.describe(names, g.key)+")", refusal{rows: rows, word: func(found string) error {
		if merge.KeepLastBy != "" {
			return fmt.Errorf("source rows with the key %s tie on %q, so none of them is the last. Make its values distinct.", found, merge.KeepLastBy)
		}
		return fmt.Errorf("more than one source row has the key %s. Remove the repeats, add a merge field, or say which row wins with keep_last_by.", found)
	}})
	g.scan(func() string { return from })
}

// ambiguousRanks rejects the keys for which keep_last_by would order inferred text by digits that are not aligned, as in 9 and 10.
func (g *guards) ambiguousRanks() {
	column, _ := g.Source.Columns.Find(g.Merge.KeepLastBy)
	if !column.Inferred || column.Type.Kind != schema.String {
		return
	}
	shape := "translate(" + sequence + ", '012345678', '999999999')"
	g.add("min(pair)", refusal{rows: func(int) string { return "" }, word: func(found string) error {
		return fmt.Errorf("keep_last_by: column %q was read as text, so the order of %s for one key may not be the intended one. Correct its values, or set its type in Input Data.", column.Name, found)
	}})
	g.scan(func() string {
		return "(SELECT min(" + sequence + ") || ', ' || max(" + sequence + ") AS pair FROM " + g.typed() + " WHERE NOT " + g.keyless() + " GROUP BY " + g.keyList() +
			"\nHAVING min(" + shape + ") <> max(" + shape + ") AND bool_or(" + shape + " LIKE '%9%')) AS ranks"
	})
}
