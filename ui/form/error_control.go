package form

import (
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"mescla/engine/formula"
	"mescla/engine/tool"
)

// A setting is a field and the control that edits it.
type setting struct {
	tool.Field
	control fyne.CanvasObject
}

func (s setting) texts() []string {
	if s.Value.Kind() == reflect.String {
		return []string{s.Value.String()}
	}
	texts, _ := s.Value.Interface().([]string)
	return texts
}

// FindControlForError returns the control that a problem is most likely about, or the whole form.
// A problem names no setting, so this goes by the values and the labels that its text holds.
func (f *Form) FindControlForError(problem error) fyne.CanvasObject {
	message := problem.Error()
	if _, inFormula := errors.AsType[*formula.Error](problem); inFormula {
		return f.formulaNamedIn(message)
	}
	names := func(word string) bool {
		return word != "" && regexp.MustCompile(`(?i)(^|[^\pL\pN_])`+regexp.QuoteMeta(strings.ToValidUTF8(word, ""))+`($|[^\pL\pN_])`).MatchString(message)
	}
	for _, suspect := range []func(setting) bool{
		func(s setting) bool {
			return slices.ContainsFunc(s.texts(), func(text string) bool { return text != "" && strings.Contains(message, strconv.Quote(text)) })
		},
		func(s setting) bool { return s.Value.IsZero() && (names(s.Label) || names(s.Key)) },
		func(s setting) bool { return slices.ContainsFunc(s.texts(), names) },
		func(s setting) bool { return names(s.Label) || names(s.Key) },
		func(s setting) bool { return s.Value.Kind() == reflect.String && s.Value.IsZero() },
	} {
		if at := slices.IndexFunc(f.controls, func(s setting) bool { return !f.hides(s) && suspect(s) }); at >= 0 {
			return f.controls[at].control
		}
	}
	return f.Object
}

// formulaNamedIn returns the formula that follows the field which a message is "of", or else the first.
func (f *Form) formulaNamedIn(message string) fyne.CanvasObject {
	from := slices.IndexFunc(f.controls, func(s setting) bool {
		return slices.ContainsFunc(s.texts(), func(text string) bool { return strings.Contains(message, " of "+text+":") })
	})
	for _, s := range f.controls[max(0, from):] {
		if (s.Edit == tool.FormulaText || s.Edit == tool.Condition) && !f.hides(s) {
			return s.control
		}
	}
	return f.Object
}

func (f *Form) hides(s setting) bool {
	conditional, can := f.settings.(tool.ConditionalSettings)
	return !s.control.Visible() || can && conditional.Hides(s.Key)
}
