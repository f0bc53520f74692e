package tool

import (
	"errors"
	"fmt"
	"reflect"

	"mescla/engine/enum"
	"mescla/engine/relation"
)

// InapplicableSettingError says that a write has a setting which it would ignore. Normalize removes it.
type InapplicableSettingError struct{ error }

func rejectInapplicable(key, mode string) error {
	return InapplicableSettingError{fmt.Errorf("%s has no effect in the mode %s. Change the mode, or remove the setting.", key, mode)}
}

func isSet(field Field) bool {
	return !field.Value.IsZero() && (field.Value.Kind() != reflect.Slice || field.Value.Len() > 0)
}

// findHiddenSettings returns the settings that are set although the tool hides them.
func findHiddenSettings(t interface {
	Tool
	ConditionalSettings
}) (hidden []Field) {
	for _, field := range FieldsOf(t) {
		if field.Edit != MergeDialog && t.Hides(field.Key) && isSet(field) {
			hidden = append(hidden, field)
		}
	}
	return hidden
}

func clearSettings(fields []Field) {
	for _, field := range fields {
		field.Value.SetZero()
	}
}

// findInapplicable returns the settings that the mode ignores.
func (t *Write) findInapplicable() []Field {
	ignored := findHiddenSettings(t)
	for _, field := range Fields(reflect.ValueOf(&t.Merge).Elem()) {
		applies := t.Mode == relation.MergeTables
		if field.Key == "mapping" || field.Key == "fields" {
			applies = t.keepsTable()
		}
		if field.Key = "merge." + field.Key; !applies && isSet(field) {
			ignored = append(ignored, field)
		}
	}
	return ignored
}

func (t *Write) checkApplicable() error {
	m, mode := &t.Merge, enum.Of(t.Mode).Name
	switch ignored := t.findInapplicable(); {
	case len(ignored) > 0 && t.Mode == relation.MergeTables && ignored[0].Key != "drop_definition":
		return InapplicableSettingError{fmt.Errorf("%s has no effect in a merge, unless missing_from_source is delete. Set that, or remove the setting.", ignored[0].Key)}
	case len(ignored) > 0:
		return rejectInapplicable(ignored[0].Key, mode)
	case m.DeleteWhen != "" && m.Matched == relation.DeleteMatched && m.Unmatched == relation.IgnoreUnmatched:
		return errors.New("merge.delete_when has no effect, since matched: delete removes every match. Set matched to keep or update, or remove the condition.")
	}
	return nil
}

// Normalize implements Normalizer.
func (t *Write) Normalize() { clearSettings(t.findInapplicable()) }
