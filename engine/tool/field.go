package tool

import "reflect"

// Field is one setting, as its struct tags declare it.
type Field struct {
	Key   string // in the flow file
	Label string // in the form
	Hint  string // shown while the setting is empty
	Add   string // the label of the button that adds to a list
	Edit  Editor
	Port  string // the input whose columns an editor offers; empty is the first
	// Value can be set. It is a string, bool, int, enum.Setting, schema.Value, or a struct or slice of these.
	Value reflect.Value
}

// Editor names the control for a setting whose Go type does not say enough.
type Editor string

// The editors.
const (
	OpenPath    Editor = "open"
	SavePath    Editor = "save"
	Connection  Editor = "connection"
	TableName   Editor = "table"
	SQLText     Editor = "sql"
	FormulaText Editor = "formula"
	// Condition is a formula that a form can also build from menus.
	Condition    Editor = "condition"
	TypeName     Editor = "type"
	InputColumn  Editor = "column"
	OutputColumn Editor = "output_column"
	NewColumn    Editor = "new_column" // a name, which may be that of an input column
	ColumnName   Editor = "name"       // of a column that the tool adds
	CellGrid     Editor = "grid"
	Headings     Editor = "headings"
	MergeDialog  Editor = "merge"
)

// Fields lists the settings of an addressable struct, those of embedded structs among them.
func Fields(settings reflect.Value) []Field {
	var fields []Field
	for _, declared := range reflect.VisibleFields(settings.Type()) {
		if tag := declared.Tag; tag.Get("key") != "" {
			fields = append(fields, Field{
				Key: tag.Get("key"), Label: tag.Get("label"), Hint: tag.Get("hint"), Add: tag.Get("add"),
				Edit: Editor(tag.Get("edit")), Port: tag.Get("port"), Value: settings.FieldByIndex(declared.Index),
			})
		}
	}
	return fields
}

// FieldsOf lists a tool's settings.
func FieldsOf(t Tool) []Field { return Fields(reflect.ValueOf(t).Elem()) }

// ConditionalSettings is a tool with settings that matter only beside certain others.
type ConditionalSettings interface {
	// Hides reports whether the setting has no effect now.
	Hides(key string) bool
}

// Clone returns a copy of a tool's settings that shares nothing with them.
func Clone[T Tool](t T) T {
	clone := reflect.New(reflect.TypeOf(t).Elem())
	clone.Elem().Set(reflect.ValueOf(t).Elem())
	unshare(clone.Elem())
	return clone.Interface().(T)
}

func unshare(value reflect.Value) {
	switch {
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			unshare(value.Field(i))
		}
	case value.Kind() == reflect.Slice && !value.IsNil():
		value.Set(reflect.AppendSlice(reflect.MakeSlice(value.Type(), 0, value.Len()), value))
		for i := range value.Len() {
			unshare(value.Index(i))
		}
	}
}

// Normalizer is a tool that rejects some settings beside others. A form calls Normalize after each change.
type Normalizer interface {
	// Normalize clears the settings that no longer apply.
	Normalize()
}
