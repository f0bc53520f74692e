package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// TextToColumns splits a text at a separator, into new fields or into rows.
type TextToColumns struct {
	Column    string    `key:"column" label:"Field to split" edit:"column"`
	Separator string    `key:"separator" label:"Separator (\\t is a tab, \\n a line break)" hint:","`
	Into      SplitInto `key:"into" label:"Split into"`
	Count     int       `key:"count" label:"Number of fields; the last gets the rest" hint:"2"`
}

// SplitInto is where the pieces of a text go.
type SplitInto int

// The destinations.
const (
	IntoColumns SplitInto = iota
	IntoRows
)

const maxPieces = 100

// Options implements enum.Setting.
func (SplitInto) Options() []enum.Option {
	return []enum.Option{{Name: "columns", Label: "Fields"}, {Name: "rows", Label: "Rows"}}
}

// Spec implements Tool.
func (*TextToColumns) Spec() Spec {
	return transform("text_to_columns", "Text to Columns", "Splits text into fields or rows", Parse)
}

// Summary implements Tool.
func (t *TextToColumns) Summary() string { return cmp.Or(t.Column, "not set up") }

// Hides implements ConditionalSettings.
func (t *TextToColumns) Hides(key string) bool { return key == "count" && t.Into == IntoRows }

// Build implements Tool.
func (t *TextToColumns) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	column, text := b.column(t.Column), b.textOf(t.Column)
	separator := strings.NewReplacer(`\t`, "\t", `\n`, "\n").Replace(cmp.Or(t.Separator, ","))
	if t.Into == IntoRows {
		columns, piece := b.rows.Columns, schema.Column{Name: computed, Type: textType}
		items := passing(columns)
		b = b.then(&relation.Split{Unary: b.unary(), Text: b.formula("%s", text), Separator: separator},
			slices.Concat(columns, schema.Columns{piece}), append(b.rows.FullOrder(), relation.Ascending))
		items[max(0, columns.Index(column.Name))] = item{name: column.Name, value: formula.Field(piece)}
		return b.project(items).done()
	}
	count := cmp.Or(t.Count, 2)
	if count < 2 || count > maxPieces {
		return nil, fmt.Errorf("set the number of fields to between 2 and %d.", maxPieces)
	}
	// Each step takes a piece off the rest, which is NULL once there is no separator left.
	quoted, items := formula.QuoteText(separator), passing(b.rows.Columns)
	for n := 1; n < count; n++ {
		piece := item{name: computed + strconv.Itoa(n), value: b.formula("split_part(%s, %s, 1)", text, quoted)}
		b = b.set(piece, item{name: computed, value: b.formula("CASE WHEN contains(%[1]s, %[2]s) THEN right(%[1]s, length(%[1]s) - instr(%[1]s, %[2]s) - %[3]d) END",
			text, quoted, utf8.RuneCountInString(separator)-1)})
		items, text = append(items, item{name: column.Name + "_" + strconv.Itoa(n), value: b.formula("%s", piece.name)}), computed
	}
	return b.project(append(items, item{name: column.Name + "_" + strconv.Itoa(count), value: b.formula("%s", computed)})).done()
}
