package tool

import (
	"reflect"
	"strings"

	"mescla/engine/parameter"
	"mescla/engine/schema"
)

// Text is one text among a tool's settings, however deep in lists it lies.
type Text struct {
	Key  string // with those of the settings around it: formulas.expression
	Edit Editor
	// Idle says that the setting has no effect now.
	Idle  bool
	Value *string
}

// Texts lists a tool's texts.
func Texts(t Tool) []Text { return appendTexts(nil, reflect.ValueOf(t).Elem(), Text{}) }

func appendTexts(texts []Text, value reflect.Value, text Text) []Text {
	switch typed := value.Addr().Interface().(type) {
	case *schema.Value:
		text.Value = &typed.Text
		return append(texts, text)
	case *string:
		text.Value = typed
		return append(texts, text)
	}
	switch value.Kind() {
	case reflect.Slice:
		for i := range value.Len() {
			texts = appendTexts(texts, value.Index(i), text)
		}
	case reflect.Struct:
		conditional, isConditional := value.Addr().Interface().(ConditionalSettings)
		for _, field := range Fields(value) {
			key := strings.TrimPrefix(text.Key+"."+field.Key, ".")
			texts = appendTexts(texts, field.Value, Text{Key: key, Edit: field.Edit, Idle: text.Idle || isConditional && conditional.Hides(field.Key)})
		}
	}
	return texts
}

// NamesColumn reports whether the setting is a column's name, which cannot hold a reference.
func (e Editor) NamesColumn() bool {
	return e.MakesColumn() || e == InputColumn || e == OutputColumn || e == Headings
}

// MakesColumn reports whether the setting is a name that the user gives to a column.
func (e Editor) MakesColumn() bool { return e == NewColumn || e == ColumnName }

// IsCode reports whether the setting's references are replaced only as it is parsed:
// a formula's by Env.Scope, and a query's by Env.Query.
func (e Editor) IsCode() bool { return e == FormulaText || e == Condition || e == SQLText }

// Resolve replaces the references in a setting that is neither code nor a column's name.
func (e Editor) Resolve(text string, values parameter.Values) (string, error) {
	if e == TableName {
		return values.Table(text)
	}
	return values.Text(text)
}
