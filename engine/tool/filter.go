package tool

import (
	"cmp"
	"errors"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/relation"
)

// Filter sends each row to one of two outputs. A row whose condition is NULL leaves by false.
type Filter struct {
	Condition string `key:"condition" label:"Condition" edit:"condition" hint:"amount > 100 AND region = 'EU'"`
}

// Spec implements Tool.
func (*Filter) Spec() Spec {
	return transform("filter", "Filter", "Splits rows by a condition", Prepare, "true", "false")
}

// Summary implements Tool.
func (t *Filter) Summary() string { return cmp.Or(t.Condition, "no condition yet") }

// Build implements Tool.
func (t *Filter) Build(env Env) ([]*relation.Relation, error) {
	if strings.TrimSpace(t.Condition) == "" {
		return nil, errors.New("write a condition, or build one from the menus.")
	}
	b := from(env, "input")
	met, rest := b.divide(b.checked(formula.CompileCondition(t.Condition, b.scope())))
	return met.done(rest)
}
