package widgets

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/ui/i18n"
	"mescla/ui/style"
)

// NewFlatButton returns a button with no fill.
func NewFlatButton(label string, icon fyne.Resource, tapped func()) *widget.Button {
	return &widget.Button{Text: label, Icon: icon, OnTapped: tapped, Importance: widget.LowImportance}
}

// Button returns an outlined button.
func Button(label string, tapped func()) fyne.CanvasObject {
	return style.Outlined(NewFlatButton(label, nil, tapped))
}

// Primary returns the button of a screen's main action.
func Primary(label string, tapped func()) *widget.Button {
	return &widget.Button{Text: label, OnTapped: tapped, Importance: widget.HighImportance}
}

// Adder returns the button that adds to a list.
func Adder(label string, tapped func()) fyne.CanvasObject {
	return container.NewHBox(NewFlatButton(label, theme.NewPrimaryThemedResource(theme.ContentAddIcon()), tapped))
}

// Remover returns the button that removes a list's row.
func Remover(tapped func()) *IconButton {
	return NewIconButton(theme.CancelIcon(), i18n.Text("Remove"), tapped)
}

// Entry returns a one-line entry that starts with a text, and reports each change by the user.
func Entry(text, hint string, changed func(string)) *widget.Entry {
	entry := widget.NewEntry()
	entry.Text, entry.PlaceHolder, entry.OnChanged = text, hint, changed
	return entry
}

// Select is a drop-down menu whose options can be greyed out, and which can show a value that it does not offer.
type Select struct {
	widget.Select
	// Greyed, if set, reports whether an option cannot be chosen.
	Greyed func(index int) bool
	// Chosen is called when the user picks an option.
	Chosen func(index int)
}

// NewSelect returns a menu with no options.
func NewSelect(hint string, chosen func(index int)) *Select {
	s := &Select{Select: widget.Select{PlaceHolder: hint}, Chosen: chosen}
	s.ExtendBaseWidget(s)
	return s
}

// Offer sets the options and what shows as chosen.
func (s *Select) Offer(options []string, selected string) {
	s.Options, s.Selected = options, selected
	s.Refresh()
}

func (s *Select) choose(index int) {
	if index >= 0 && (s.Greyed == nil || !s.Greyed(index)) {
		s.Offer(s.Options, s.Options[index])
		s.Chosen(index)
	}
}

// maxMenu is the most options that a Select shows as a menu. More are searched.
const maxMenu = 20

// pick opens a search of the options, in which a text has been typed.
func (s *Select) pick(typed string) {
	p := &Picker{Hint: i18n.Text("Type to search"), Typed: typed}
	for i, option := range s.Options {
		if option == s.Selected {
			p.Current = len(p.Offers)
		}
		if s.Greyed == nil || !s.Greyed(i) {
			p.Offers = append(p.Offers, Offer{Title: option, Do: func() { s.choose(i) }})
		}
	}
	driver := fyne.CurrentApp().Driver()
	p.Show(driver.CanvasForObject(s), driver.AbsolutePositionForObject(s).AddXY(0, s.Size().Height), max(s.Size().Width, 280))
}

// TypedRune starts a search of the options.
func (s *Select) TypedRune(r rune) {
	if r != ' ' && !s.Disabled() && len(s.Options) > 0 {
		s.pick(string(r))
	}
}

// Tapped opens the menu.
func (s *Select) Tapped(*fyne.PointEvent) {
	if s.Disabled() || len(s.Options) == 0 {
		return
	} else if len(s.Options) > maxMenu {
		s.pick("")
		return
	}
	items := make([]*fyne.MenuItem, len(s.Options))
	for i, option := range s.Options {
		items[i] = &fyne.MenuItem{Label: option, Disabled: s.Greyed != nil && s.Greyed(i), Action: func() { s.choose(i) }}
	}
	menu := widget.NewPopUpMenu(fyne.NewMenu("", items...), fyne.CurrentApp().Driver().CanvasForObject(s))
	menu.ShowAtRelativePosition(fyne.NewPos(0, s.Size().Height), s)
	menu.Resize(fyne.NewSize(max(s.Size().Width, menu.MinSize().Width), menu.Size().Height))
}

// TypedKey opens the menu as a tap does.
func (s *Select) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeySpace || event.Name == fyne.KeyUp || event.Name == fyne.KeyDown {
		s.Tapped(nil)
	}
}

// Pad puts room around an object.
func Pad(vertical, horizontal float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(vertical, vertical, horizontal, horizontal), object)
}

// Column stacks objects with a gap.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedVBoxLayout(gap), objects...)
}

// Row lines up objects with a gap.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedHBoxLayout(gap), objects...)
}

// Trailing gives an object the room that those after it leave.
func Trailing(object fyne.CanvasObject, after ...fyne.CanvasObject) *fyne.Container {
	return Border(nil, nil, nil, Row(6, after...), object)
}

// Border gives the middle the room that the edges leave. An edge may be nil.
// Tab goes through them in reading order, where Fyne's own container starts in the middle.
func Border(top, bottom, left, right, middle fyne.CanvasObject) *fyne.Container {
	objects := slices.DeleteFunc([]fyne.CanvasObject{top, left, middle, right, bottom}, func(object fyne.CanvasObject) bool { return object == nil })
	return container.New(layout.NewBorderLayout(top, bottom, left, right), objects...)
}

// Above gives an object the room under a top row.
func Above(top, object fyne.CanvasObject) *fyne.Container { return Border(top, nil, nil, nil, object) }

// Labelled puts a caption above controls.
func Labelled(label string, objects ...fyne.CanvasObject) *fyne.Container {
	return Column(3, append([]fyne.CanvasObject{Caption(label).Cutting()}, objects...)...)
}

// Panel puts an object on the panels' colour.
func Panel(radius float32, object fyne.CanvasObject) *fyne.Container {
	return container.NewStack(style.Surface(style.ColorPanel, radius), object)
}

// AtLeast gives an object a minimum size.
func AtLeast(width, height float32, object fyne.CanvasObject) *fyne.Container {
	return container.New(floor{width, height}, object)
}

type floor fyne.Size

func (floor) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }
func (f floor) MinSize(objects []fyne.CanvasObject) fyne.Size {
	return objects[0].MinSize().Max(fyne.Size(f))
}

// Show shows or hides an object.
func Show(object fyne.CanvasObject, visible bool) {
	if visible && !object.Visible() {
		object.Show()
	} else if !visible && object.Visible() {
		object.Hide()
	}
}

// SelectRow selects a row of a list. One that has no size yet would scroll past the row.
func SelectRow(list *widget.List, row int) {
	if list.Select(row); row == 0 {
		list.ScrollToTop()
	}
}

// Enable enables or disables a control.
func Enable(control fyne.Disableable, enabled bool) {
	if enabled {
		control.Enable()
	} else {
		control.Disable()
	}
}

// DisableAll disables the controls in a container, however deep.
func DisableAll(object fyne.CanvasObject) {
	switch typed := object.(type) {
	case fyne.Disableable:
		typed.Disable()
	case *fyne.Container:
		for _, child := range typed.Objects {
			DisableAll(child)
		}
	}
}
