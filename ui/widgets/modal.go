package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mescla/ui/i18n"
)

// Modal is a dialog with a title, a body and a row of buttons. Escape closes it, and Enter presses its Primary button.
// A dangerous button is not one of those: it must have the keyboard.
type Modal struct {
	Title          string
	TitleAccessory fyne.CanvasObject // to the right of the title; may be nil
	Body           fyne.CanvasObject
	// Left and Right are the buttons at each end of the last row.
	Left, Right []fyne.CanvasObject
	// OnClose, if set, is called once the dialog has closed.
	OnClose func()
	// HasEdits, if set, reports whether closing the dialog would lose input. Escape and quitting then ask first.
	HasEdits func() bool
	// OnEscape, if set, is called in place of RequestClose, for a dialog that asks its own question.
	OnEscape func()

	popUp *widget.PopUp
}

// Show opens the dialog at a size, or as much of that as the window has.
func (m *Modal) Show(window fyne.Window, width, height float32) {
	m.showOn(window.Canvas(), fyne.NewSize(width, height))
}

func (m *Modal) showOn(c fyne.Canvas, size fyne.Size) {
	dialog := &openDialog{close: m.RequestClose, hasEdits: m.HasEdits, tips: container.NewWithoutLayout()}
	if m.OnEscape != nil {
		dialog.close = m.OnEscape
	}
	top := Row(8, Heading(m.Title, 1.3), layout.NewSpacer())
	if m.TitleAccessory != nil {
		top.Add(m.TitleAccessory)
	}
	buttons := Row(8, append(m.Left, layout.NewSpacer())...)
	for _, button := range m.Right {
		buttons.Add(AtLeast(84, 0, button))
		if plain, is := button.(*widget.Button); is && plain.Importance == widget.HighImportance {
			dialog.primary = plain
		}
	}
	dialog.content = Border(top, buttons, nil, nil, Pad(8, 0, m.Body))
	m.popUp = widget.NewModalPopUp(container.NewStack(Pad(12, 18, dialog.content), dialog.tips), c)
	m.popUp.Resize(size.Min(c.Size().SubtractWidthHeight(16, 16)))
	m.popUp.Show()
	opened(c, dialog)
}

// Close closes the dialog.
func (m *Modal) Close() {
	m.popUp.Hide()
	if m.OnClose != nil {
		m.OnClose()
	}
}

// RequestClose closes the dialog, after a confirmation if it has edits.
func (m *Modal) RequestClose() {
	if m.HasEdits != nil && m.HasEdits() {
		ConfirmDiscard(m.popUp.Canvas, m.Close)
	} else {
		m.Close()
	}
}

// HasDialogEdits reports whether any open dialog has edits.
func HasDialogEdits(c fyne.Canvas) bool {
	return slices.ContainsFunc(c.Overlays().List(), func(overlay fyne.CanvasObject) bool {
		dialog := dialogs[overlay]
		return dialog != nil && dialog.hasEdits != nil && dialog.hasEdits()
	})
}

// ConfirmDiscard asks before a dialog's edits are lost.
func ConfirmDiscard(c fyne.Canvas, discard func()) {
	confirmOn(c, i18n.Text("Discard the changes?"), i18n.Text("What you entered in this dialog has not been saved."), i18n.Text("Discard"), discard)
}

// Paragraph is the body of a dialog that only says something.
func Paragraph(text string) fyne.CanvasObject {
	return container.NewVScroll(&widget.Label{Text: text, Wrapping: fyne.TextWrapWord, Selectable: true})
}

// ShowError shows an error.
func ShowError(window fyne.Window, title string, err error) {
	m := &Modal{Title: title, Body: Paragraph(Sentence(err))}
	m.Right = []fyne.CanvasObject{Primary(i18n.Text("OK"), m.Close)}
	m.Show(window, 520, 220)
}

// Confirm asks before something that cannot be undone.
func Confirm(window fyne.Window, title, question, verb string, confirmed func()) {
	confirmOn(window.Canvas(), title, question, verb, confirmed)
}

func confirmOn(c fyne.Canvas, title, question, verb string, confirmed func()) {
	m := &Modal{Title: title, Body: Paragraph(question)}
	yes := &widget.Button{Text: verb, Importance: widget.DangerImportance, OnTapped: func() {
		m.Close()
		confirmed()
	}}
	m.Right = []fyne.CanvasObject{Button(i18n.Text("Cancel"), m.Close), yes}
	m.showOn(c, fyne.NewSize(520, 220))
}

// Ask asks for a line of text, and stays open while accept rejects it. Each of the helpers is given the entry.
func Ask(window fyne.Window, title, label, text, verb string, accept func(string) error, helpers ...func(*widget.Entry) fyne.CanvasObject) {
	entry, problem := Entry(text, "", nil), NewNote()
	line := Trailing(entry)
	for _, helper := range helpers {
		line = Trailing(line, helper(entry))
	}
	m := &Modal{Title: title, Body: Labelled(label, line, problem)}
	entry.OnSubmitted = func(text string) {
		if err := accept(text); err != nil {
			problem.Fail(err)
		} else {
			m.Close()
		}
	}
	m.Right = []fyne.CanvasObject{Button(i18n.Text("Cancel"), m.Close), Primary(verb, func() { entry.OnSubmitted(entry.Text) })}
	m.Show(window, 520, 220)
	window.Canvas().Focus(entry)
	entry.TypedShortcut(&fyne.ShortcutSelectAll{})
}
