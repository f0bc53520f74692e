package tool

import (
	"cmp"

	"mescla/engine/enum"
	"mescla/engine/formula"
	"mescla/engine/relation"
)

// RegEx tests, changes or takes apart a text with a regular expression, in Java's syntax.
type RegEx struct {
	Column      string       `key:"column" label:"Field" edit:"column"`
	Pattern     string       `key:"pattern" label:"Pattern" hint:"([A-Z]+)-(\\d+)"`
	IgnoreCase  bool         `key:"ignore_case" label:"Ignore case"`
	Mode        RegExMode    `key:"mode" label:"Do"`
	Replacement string       `key:"replacement" label:"Replace with ($1 is the first group)"`
	As          string       `key:"as" edit:"name" label:"Result field" hint:"FIELD_matched, or the field itself"`
	Groups      []NamedGroup `key:"groups" label:"A new field for each group, in order" add:"Add a field"`
}

// NamedGroup is the field that a group of the pattern fills.
type NamedGroup struct {
	Name string `key:"name" edit:"name" hint:"Name"`
}

// RegExMode is what RegEx does.
type RegExMode int

// The modes.
const (
	MatchText RegExMode = iota
	ReplaceText
	ParseText
)

// Options implements enum.Setting.
func (RegExMode) Options() []enum.Option {
	return []enum.Option{
		{Name: "match", Label: "Say whether it is found"}, {Name: "replace", Label: "Replace every match"}, {Name: "parse", Label: "Parse the first match into fields"},
	}
}

// Spec implements Tool.
func (*RegEx) Spec() Spec {
	return transform("regex", "RegEx", "Matches, replaces or parses text", Parse)
}

// Summary implements Tool.
func (t *RegEx) Summary() string { return enum.Of(t.Mode).Name + " " + t.Column }

// Hides implements ConditionalSettings.
func (t *RegEx) Hides(key string) bool {
	return key == "replacement" && t.Mode != ReplaceText || key == "groups" && t.Mode != ParseText || key == "as" && t.Mode == ParseText
}

// Build implements Tool.
func (t *RegEx) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	text, pattern := b.textOf(t.Column), t.Pattern
	if pattern == "" {
		b.failf("write a pattern.")
	} else if t.IgnoreCase {
		pattern = "(?iu)" + pattern
	}
	pattern = formula.QuoteText(pattern)
	switch t.Mode {
	case MatchText:
		return b.set(item{name: cmp.Or(t.As, t.Column+"_matched"), value: b.formula("%s RLIKE %s", text, pattern)}).done()
	case ReplaceText:
		return b.set(item{name: cmp.Or(t.As, t.Column), value: b.formula("regexp_replace(%s, %s, %s)", text, pattern, formula.QuoteText(t.Replacement))}).done()
	}
	if len(t.Groups) == 0 {
		b.failf("add a field for each group of the pattern.")
	}
	items := passing(b.rows.Columns)
	for i, group := range t.Groups {
		items = append(items, item{name: group.Name, value: b.formula("CASE WHEN %[1]s RLIKE %[2]s THEN regexp_extract(%[1]s, %[2]s, %[3]d) END", text, pattern, i+1)})
	}
	return b.project(items).done()
}
