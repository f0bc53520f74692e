package formulas

import (
	"errors"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// Editor edits one formula.
type Editor struct {
	Object *fyne.Container
	// Columns returns the fields that the formula can read.
	columns func() schema.Columns
	values  func() parameter.Values

	entry       *entry
	offered     []suggestion
	suggestions *fyne.Container
	resolution  references.Resolution
	signature   *widgets.Note
	statusText  *widgets.Note
}

// New returns an editor that reports each change of its text.
func New(text, hint string, columns func() schema.Columns, values func() parameter.Values, changed func(string)) *Editor {
	e := &Editor{columns: columns, entry: newEntry(text, hint), suggestions: widgets.Column(0), signature: widgets.NewNote(), statusText: widgets.NewNote()}
	e.values, e.resolution = values, references.NewResolution()
	e.Refresh()
	e.Object = widgets.Column(0, e.entry, e.suggestions, e.resolution.Text, e.signature, e.statusText)
	e.entry.OnChanged = func(text string) {
		e.entry.fault = formula.Error{}
		e.assist()
		changed(text)
	}
	e.entry.completes = func() bool { return len(e.offered) > 0 }
	e.entry.complete = func() { e.accept(e.offered[0]) }
	return e
}

func (e *Editor) assist() {
	_, e.offered = e.suggest()
	e.suggestions.Objects = nil
	e.Refresh()
	for i, offer := range e.offered {
		help := offer.help
		if i == 0 {
			help = i18n.Format("Tab · %s", help)
		}
		e.suggestions.Add(widgets.Suggestion(offer.text, help, func() { e.accept(offer) }))
	}
	e.signature.Fail(nil)
	if function, inside := enclosing(widgets.BeforeCursor(&e.entry.Entry)); inside {
		e.signature.Say(function.Signature+": "+i18n.Text(function.Help), widget.MediumImportance)
	}
	e.Object.Refresh()
}

func (e *Editor) accept(offer suggestion) {
	word, _ := e.suggest()
	widgets.Complete(e.entry, &e.entry.Entry, utf8.RuneCountInString(word), offer.text)
}

// suggest returns the unfinished reference or name before the cursor, and what could take its place.
func (e *Editor) suggest() (word string, suggestions []suggestion) {
	before := widgets.BeforeCursor(&e.entry.Entry)
	word, offers := references.Offers(before, e.values())
	if word == "" {
		word = wordBefore(before)
		return word, suggest(word, e.columns())
	}
	for _, offer := range offers {
		suggestions = append(suggestions, suggestion{offer.Text, offer.Value})
	}
	return word, suggestions
}

// SetText replaces the formula, as if the user had.
func (e *Editor) SetText(text string) { e.entry.SetText(text) }

// Refresh follows a change of the parameters' values.
func (e *Editor) Refresh() { e.resolution.Follow(e.entry.Text, tool.FormulaText, e.values()) }

// Judge shows the formula's result, or why it has none. An error with a span underlines that.
func (e *Editor) Judge(result string, err error) {
	e.entry.fault = formula.Error{}
	if fault, placed := errors.AsType[*formula.Error](err); placed {
		e.entry.fault, err = *fault, errors.New(fault.Message)
	}
	if e.statusText.Fail(err); err == nil {
		e.statusText.Say(result, widget.SuccessImportance)
	}
	e.Object.Refresh()
}

// Builder returns menus that add a comparison to the formula.
func (e *Editor) Builder() (object fyne.CanvasObject, refresh func()) {
	var column schema.Column
	chosen, value := comparisons[0], widgets.Entry("", i18n.Text("Value"), func(string) {})
	add := widgets.NewFlatButton(i18n.Text("Add"), nil, func() {
		e.entry.SetText(conjoin(e.entry.Text, chosen.condition(column, value.Text)))
		value.SetText("")
	})
	add.Disable()
	var field *widgets.Select
	field = widgets.NewSelect(i18n.Text("Field"), func(index int) {
		column, _ = e.columns().Find(field.Options[index])
		add.Enable()
	})
	labels := make([]string, len(comparisons))
	for i, c := range comparisons {
		labels[i] = i18n.Text(c.label)
	}
	test := widgets.NewSelect("", func(index int) {
		chosen = comparisons[index]
		widgets.Enable(value, chosen.takesValue())
	})
	test.Offer(labels, i18n.Text(chosen.label))
	helper := references.New(e.values)
	helper.Attach(value, value, "")
	menus := widgets.Column(4, style.Outlined(field), style.Outlined(test), widgets.Trailing(value, style.Outlined(add)), helper.Object)
	return widgets.Panel(6, widgets.Pad(6, 6, menus)), func() { field.Offer(e.columns().Names(), field.Selected) }
}
