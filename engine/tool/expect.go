package tool

import (
	"slices"
	"strconv"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Expect passes its rows on, and stops a run before anything is written unless they meet its rules.
type Expect struct {
	NotNull   []string `key:"not_null" label:"Never NULL" edit:"column"`
	Unique    []string `key:"unique" label:"Unique together" edit:"column"`
	Condition string   `key:"condition" label:"True of every row" edit:"condition" hint:"amount >= 0"`
	MinRows   string   `key:"min_rows" label:"At least this many rows"`
	MaxRows   string   `key:"max_rows" label:"At most this many rows"`
}

// Spec implements Tool.
func (*Expect) Spec() Spec {
	return transform("expect", "Expect", "Stops the run if a rule is broken", Check)
}

// Summary implements Tool.
func (t *Expect) Summary() string {
	var rules []string
	for i, set := range []bool{len(t.NotNull) > 0, len(t.Unique) > 0, t.Condition != "", t.MinRows+t.MaxRows != ""} {
		if set {
			rules = append(rules, []string{"not NULL", "unique", t.Condition, "row count"}[i])
		}
	}
	return summary("", rules, itself)
}

// Build implements Tool.
func (t *Expect) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	if b.rows.Location.Remote() { // where others may change the tables between the check and the write
		b = b.freeze()
	}
	op := &relation.Expect{Input: b.rows}
	rule := func(text string, breaches builder) {
		op.Rules = append(op.Rules, relation.Rule{Violations: breaches.rows, Text: text})
	}
	if len(t.NotNull) > 0 {
		op.Rules = append(op.Rules, neverNull(b, t.NotNull))
	}
	counted := func(groups []string) builder {
		return b.aggregate(groups, []relation.Call{{Function: relation.CountRows}}, schema.Column{Name: "number of rows", Type: countType})
	}
	if len(t.Unique) > 0 {
		groups := counted(t.Unique)
		rule(strings.Join(t.Unique, ", ")+" is unique", groups.where(groups.formula("[number of rows] > 1")))
	}
	if strings.TrimSpace(t.Condition) != "" {
		_, rest := b.divide(b.checked(formula.CompileCondition(t.Condition, b.scope())))
		rule(t.Condition, rest)
	}
	for i, bound := range []string{t.MinRows, t.MaxRows} {
		if limit, err := strconv.ParseUint(strings.TrimSpace(bound), 10, 63); err == nil {
			total := counted(nil)
			rule("there are at "+[]string{"least ", "most "}[i]+schema.Count(int64(limit), "row"), total.where(total.formula("[number of rows] %c %d", "<>"[i], limit)))
		} else if bound != "" {
			b.failf("%q is not a number of rows.", bound)
		}
	}
	if len(op.Rules) == 0 {
		b.failf("set at least one rule.")
	}
	return b.then(op, b.rows.Columns, b.rows.Order).done()
}

// neverNull is one rule for all the fields, so that the rows are read once.
func neverNull(b builder, names []string) relation.Rule {
	text := func(fields string) string { return fields + " is never NULL" }
	return relation.Rule{Violations: b.where(b.anyOf("IS NULL", names)).rows, Text: text(listed(names)), Part: func(row []schema.Value) string {
		return text(names[slices.IndexFunc(names, func(name string) bool { return row[b.rows.Columns.Index(name)].Null })])
	}}
}
