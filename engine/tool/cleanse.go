package tool

import (
	"fmt"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
)

// Cleanse tidies text and missing values. Its steps run in the order of its settings.
type Cleanse struct {
	Columns           []string   `key:"columns" label:"Fields (none: all)" edit:"column"`
	RemoveLetters     bool       `key:"remove_letters" label:"Remove letters"`
	RemoveDigits      bool       `key:"remove_digits" label:"Remove digits"`
	RemovePunctuation bool       `key:"remove_punctuation" label:"Remove punctuation and symbols"`
	Spaces            Spaces     `key:"spaces" label:"White space"`
	Case              LetterCase `key:"case" label:"Case"`
	Nulls             Nulls      `key:"nulls" label:"Missing values"`
	DropEmptyRows     bool       `key:"drop_empty_rows" label:"Drop rows where all these are NULL"`
}

// Spaces is what Cleanse does with spaces, tabs and line breaks.
type Spaces int

// Options implements enum.Setting.
func (Spaces) Options() []enum.Option {
	return []enum.Option{
		{Name: "trim", Label: "Trim both ends"}, {Name: "collapse", Label: "Trim, and make each run one space"},
		{Name: "remove", Label: "Remove all"}, {Name: "keep", Label: "Leave as it is"},
	}
}

// LetterCase is the case that Cleanse gives to text.
type LetterCase int

// Options implements enum.Setting.
func (LetterCase) Options() []enum.Option {
	return []enum.Option{{Name: "keep", Label: "Leave as it is"}, {Name: "upper", Label: "UPPER"}, {Name: "lower", Label: "lower"}, {Name: "title", Label: "Title Case"}}
}

// Nulls is what Cleanse does with missing values.
type Nulls int

const (
	fillNulls Nulls = iota + 1
	emptyToNull
)

// Options implements enum.Setting.
func (Nulls) Options() []enum.Option {
	return []enum.Option{
		{Name: "keep", Label: "Leave as they are"}, {Name: "fill", Label: "NULL becomes empty text, or 0"}, {Name: "from_empty", Label: "Empty text becomes NULL"},
	}
}

// Spec implements Tool.
func (*Cleanse) Spec() Spec {
	return transform("cleanse", "Cleanse", "Tidies spaces, case and NULLs", Prepare)
}

// Summary implements Tool.
func (t *Cleanse) Summary() string {
	if len(t.Columns) == 0 {
		return "all fields"
	}
	return summary("", t.Columns, itself)
}

// Build implements Tool.
func (t *Cleanse) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	names := t.Columns
	if len(names) == 0 {
		names = b.rows.Columns.Names()
	}
	var stripped, changes []item // apart, since a change of case reads its text several times
	for _, name := range names {
		column := b.column(name)
		field := formula.QuoteField(column.Name)
		if column.Type == textType {
			stripped = append(stripped, item{name: name, value: b.formula("%s", t.strip(field))})
			changes = append(changes, item{name: name, value: b.formula("%s", t.finish(field))})
		} else if column.Type.IsNumeric() && t.Nulls == fillNulls {
			changes = append(changes, item{name: name, value: b.formula("coalesce(%s, CAST(0 AS %s))", field, column.Type)})
		}
	}
	// Filling would hide the NULLs that the rows are dropped for, and emptying makes more.
	if t.DropEmptyRows && t.Nulls == fillNulls {
		b = b.where(b.anyOf("IS NOT NULL", names))
	}
	if b = b.set(stripped...).set(changes...); t.DropEmptyRows && t.Nulls != fillNulls {
		b = b.where(b.anyOf("IS NOT NULL", names))
	}
	return b.done()
}

const whiteSpace = " \t\n\r\u00a0\u202f"

func (t *Cleanse) strip(text string) string {
	replace := func(pattern, with string) {
		text = fmt.Sprintf("regexp_replace(%s, %s, %s)", text, formula.QuoteText(pattern), formula.QuoteText(with))
	}
	removed := ""
	for i, remove := range []bool{t.RemoveLetters, t.RemoveDigits, t.RemovePunctuation} {
		if remove {
			removed += []string{`\p{L}\p{M}`, `\p{Nd}`, `\p{P}\p{S}`}[i]
		}
	}
	if removed != "" {
		replace("["+removed+"]+", "")
	}
	switch enum.Of(t.Spaces).Name {
	case "remove":
		replace("["+whiteSpace+"]+", "")
	case "collapse":
		replace("["+whiteSpace+"]+", " ")
		fallthrough
	case "trim":
		text = "btrim(" + text + ", " + formula.QuoteText(whiteSpace) + ")"
	}
	return text
}

func (t *Cleanse) finish(text string) string {
	text = fmt.Sprintf([]string{"%s", "upper(%s)", "lower(%s)", "initcap(%s)"}[t.Case], text)
	return fmt.Sprintf([]string{"%s", "coalesce(%s, '')", "nullif(%s, '')"}[t.Nulls], text)
}
