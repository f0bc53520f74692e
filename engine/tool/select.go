package tool

import (
	"cmp"
	"slices"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Select keeps, drops, renames, retypes and reorders fields.
type Select struct {
	Mode    SelectMode    `key:"mode" label:"The ticked fields are"`
	Columns []string      `key:"columns" label:"Fields" edit:"column"`
	Changes []FieldChange `key:"changes" label:"Rename, retype or move" add:"Change a field"`
	Reorder bool          `key:"reorder" label:"Put these first, in this order"`
}

// FieldChange gives a field another name or type, or only a position in the order.
type FieldChange struct {
	Column string `key:"column" edit:"column"`
	Rename string `key:"rename" edit:"name" hint:"New name"`
	Type   string `key:"type" edit:"type" hint:"New type"`
}

// SelectMode says what happens to the listed fields, and so to those that nobody has seen yet.
type SelectMode int

// The modes.
const (
	DropListed SelectMode = iota
	KeepListed
)

// Options implements enum.Setting.
func (SelectMode) Options() []enum.Option {
	return []enum.Option{{Name: "drop", Label: "Dropped; unknown fields pass"}, {Name: "keep", Label: "Kept; unknown fields are dropped"}}
}

// Spec implements Tool.
func (*Select) Spec() Spec {
	return transform("select", "Select", "Keeps, renames and retypes fields", Prepare)
}

// Summary implements Tool.
func (t *Select) Summary() string {
	if len(t.Columns) == 0 {
		return summary("change ", t.Changes, func(change FieldChange) string { return change.Column })
	}
	return summary(enum.Of(t.Mode).Name+" ", t.Columns, itself)
}

// Hides implements ConditionalSettings.
func (t *Select) Hides(key string) bool { return key == "reorder" && len(t.Changes) == 0 }

// Build implements Tool.
func (t *Select) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	var listed schema.Columns
	for _, name := range t.Columns {
		if listed.Index(name) < 0 {
			listed = append(listed, b.column(name))
		}
	}
	kept := listed
	if t.Mode == DropListed {
		kept = without(b.rows.Columns, t.Columns)
	}
	items := passing(kept)
	var changed []int
	for _, change := range t.Changes {
		column := b.column(change.Column)
		at := kept.Index(column.Name)
		if at < 0 || slices.Contains(changed, at) {
			b.failf("the field %q is dropped, or is changed twice. Remove the change.", change.Column)
			break
		}
		items[at].name, changed = cmp.Or(change.Rename, column.Name), append(changed, at)
		if change.Type != "" {
			to, err := schema.ParseType(change.Type)
			b.fail(err)
			items[at] = item{name: items[at].name, value: b.cast(formula.Field(column), to), varied: column.PreferZstd, typeIsConfirmed: true}
		}
	}
	if t.Reorder {
		items = toFront(items, changed)
	}
	return b.project(items).done()
}

func toFront(items []item, positions []int) []item {
	var moved []item
	for _, at := range positions {
		moved = append(moved, items[at])
	}
	for at, item := range items {
		if !slices.Contains(positions, at) {
			moved = append(moved, item)
		}
	}
	return moved
}
