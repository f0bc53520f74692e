package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/exactcast"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Join pairs the rows of two inputs whose keys are equal.
type Join struct {
	Keys       []JoinKey `key:"keys" label:"Match the left field with the right one" add:"Add a pair"`
	Kind       JoinKind  `key:"kind" label:"The joined output has"`
	MatchNulls bool      `key:"match_nulls" label:"NULL matches NULL"`
	Sorted     bool      `key:"sorted" label:"Sort both inputs by the keys first"`
	Prefix     string    `key:"prefix" label:"Keep both keys; prefix repeats with" edit:"name" hint:"No: one key, and right_"`
}

// JoinKey is a pair of fields to match.
type JoinKey struct {
	Left  string `key:"left" edit:"column" port:"left" hint:"Left field"`
	Right string `key:"right" edit:"column" port:"right" hint:"Right field"`
}

// JoinKind is which rows the joined output has. Its values are those of relation.JoinKind.
type JoinKind int

// Options implements enum.Setting.
func (JoinKind) Options() []enum.Option {
	return []enum.Option{
		{Name: "inner", Label: "Matched rows only"}, {Name: "left", Label: "Every left row"},
		{Name: "right", Label: "Every right row"}, {Name: "full", Label: "Every row of both"},
	}
}

// Spec implements Tool.
func (*Join) Spec() Spec {
	spec := transform("join", "Join", "Pairs rows that share a key", Combine, "joined", "left_only", "right_only")
	spec.Inputs = ports("left", "right")
	return spec
}

// Summary implements Tool.
func (t *Join) Summary() string {
	return summary("on ", t.Keys, func(key JoinKey) string { return key.Left })
}

// Build implements Tool.
func (t *Join) Build(env Env) ([]*relation.Relation, error) {
	left := from(env, "left")
	right := left.at(env.Input("right"))
	if len(t.Keys) == 0 {
		left.failf("add a pair of fields to match.")
	}
	var keys, swapped [][2]formula.Expr
	var leftOrder, rightOrder []SortField
	for _, key := range t.Keys {
		l, r := left.joinKey(right, key)
		keys, swapped = append(keys, [2]formula.Expr{l, r}), append(swapped, [2]formula.Expr{r, l})
		leftOrder, rightOrder = append(leftOrder, SortField{Column: key.Left}), append(rightOrder, SortField{Column: key.Right})
	}
	if t.Sorted { // a join keeps the order of its inputs
		left, right = left.sorted(leftOrder), right.sorted(rightOrder)
	}
	only := func(own, other builder, keys [][2]formula.Expr) builder {
		return own.then(&relation.Join{Left: own.rows, Right: other.rows, Kind: relation.LeftOnly, Keys: keys, NullsMatch: t.MatchNulls}, own.rows.Columns, own.rows.Order)
	}
	joined := left.join(right, relation.JoinKind(t.Kind), keys, cmp.Or(t.Prefix, "right_"))
	if *joined.err == nil {
		joined.rows.Op.(*relation.Join).NullsMatch = t.MatchNulls
	}
	if t.Prefix == "" {
		joined = t.shareKeys(joined, left.rows.Columns, right.rows.Columns)
	}
	return joined.done(only(left, right, keys), only(right, left, swapped))
}

// joinKey returns a pair's fields in the type that they are compared in.
func (b builder) joinKey(right builder, key JoinKey) (formula.Expr, formula.Expr) {
	l, leftErr := find(b.rows.Columns, key.Left, "the left input")
	r, rightErr := find(right.rows.Columns, key.Right, "the right input")
	b.fail(cmp.Or(leftErr, rightErr))
	CheckTextComparison(b.env, l, false)
	CheckTextComparison(b.env, r, false)
	common, exists := exactcast.ComparisonType(l.Type, r.Type)
	if !exists || common.Kind == schema.Other {
		b.fail(fmt.Errorf("%q is %s and %q is %s, and those cannot be matched. Give them one type first, with Select.", l.Name, l.Type, r.Name, r.Type))
	}
	return b.convertExactly(l, common), b.convertExactly(r, common)
}

// maxPrefixes bounds a name, which doubles each time that rows are joined to themselves.
const maxPrefixes = 256

// join gives a prefix to each right column whose name is taken.
func (b builder) join(right builder, kind relation.JoinKind, keys [][2]formula.Expr, prefix string) builder {
	columns := slices.Clone(b.rows.Columns)
	taken, rights := nameSet(columns.Names()), nameSet(right.rows.Columns.Names())
	for _, column := range right.rows.Columns {
		for own := column.Name; taken[strings.ToLower(column.Name)] || column.Name != own && rights[strings.ToLower(column.Name)]; {
			if column.Name = prefix + column.Name; len(column.Name) > len(own)+maxPrefixes*len(prefix) {
				b.failf("too many fields are named like %q. Rename or drop some before it, with Select.", own)
				return b
			}
		}
		columns, taken[strings.ToLower(column.Name)] = append(columns, column), true
	}
	var order []relation.Direction
	if len(b.rows.Order)+len(right.rows.Order) > 0 {
		order = append(b.rows.FullOrder(), right.rows.FullOrder()...)
	}
	return b.then(&relation.Join{Left: b.rows, Right: right.rows, Kind: kind, Keys: keys}, columns, order)
}

// shareKeys makes one field of a pair that has one name and one type.
func (t *Join) shareKeys(b builder, left, right schema.Columns) builder {
	if *b.err != nil {
		return b
	}
	items := passing(b.rows.Columns)
	var twins []string
	for _, key := range t.Keys {
		at, twinAt := left.Index(key.Left), len(left)+right.Index(key.Right)
		own, twin := b.rows.Columns[at], b.rows.Columns[twinAt]
		if !strings.EqualFold(key.Left, key.Right) || own.Type != twin.Type && (!own.Type.IsInteger() || !twin.Type.IsInteger()) {
			continue
		}
		if twins = append(twins, twin.Name); relation.JoinKind(t.Kind) >= relation.RightOuter {
			items[at].value = b.formula("coalesce(%s, %s)", formula.QuoteField(own.Name), formula.QuoteField(twin.Name))
		}
	}
	if len(twins) == 0 {
		return b
	}
	return b.project(slices.DeleteFunc(items, func(item item) bool { return slices.Contains(twins, item.name) }))
}
