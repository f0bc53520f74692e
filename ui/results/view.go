package results

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// Action is a button that a view offers.
type Action struct {
	Label string
	Do    func()
}

// View shows either rows above a caption, or a message.
type View struct {
	Object *fyne.Container
	Grid   *Grid
	// Profile stands beside the rows while it is open.
	Profile *Profile
	// Switches stand before the buttons, whatever shows.
	Switches *fyne.Container

	caption, note *widgets.Text
	message       *widget.Label
	said          fyne.CanvasObject
	pager         *pager
	buttons       *fyne.Container
	strip         *fyne.Container
}

// NewView returns a view that shows nothing.
func NewView() *View {
	v := &View{
		Grid: NewGrid(), Switches: widgets.Row(6),
		caption: widgets.Caption("").Cutting(), note: widgets.Caption("").Cutting(), pager: newPager(), buttons: widgets.Row(6),
	}
	v.message = &widget.Label{Wrapping: fyne.TextWrapWord, Selectable: true}
	v.Profile = newProfile(func() { v.Object.Refresh() })
	v.said = container.NewVScroll(v.message)
	v.strip = widgets.Pad(2, 10, widgets.Column(0, v.note, widgets.Trailing(v.caption, v.pager.object, v.Switches, v.buttons)))
	v.Object = widgets.Border(nil, v.strip, nil, v.Profile.object, container.NewStack(v.Grid.Table, v.said))
	v.Say("")
	return v
}

// ShowRows shows rows.
func (v *View) ShowRows(rows schema.Rows, caption string, actions ...Action) {
	v.Grid.SetRows(rows)
	v.pager.clear()
	v.show(true, caption, "", actions)
}

// ShowPage shows a page of a result, and calls turn for another. If the page shows already, it stays as it is scrolled.
func (v *View) ShowPage(page engine.Page, note string, turn func(number int64), actions ...Action) {
	if shown := v.pager.page; shown.Version != page.Version || shown.PageRequest != page.PageRequest || !shown.At.Equal(page.At) {
		v.Grid.setPage(page.Rows, page.Offset()+1, page.Sort)
	}
	v.pager.show(page, turn)
	v.show(true, spanOf(page), note, actions)
}

// Say shows a message.
func (v *View) Say(message string, actions ...Action) {
	v.tell(message, widget.MediumImportance, actions)
}

// Fail shows an error.
func (v *View) Fail(err error, actions ...Action) {
	v.tell(widgets.Sentence(err), widget.DangerImportance, actions)
}

// Wait says that what shows is about to be replaced. Any actions take the place of those that are offered.
func (v *View) Wait(actions ...Action) {
	if v.caption.Set(i18n.Text("Loading…"), style.ColorMuted); len(actions) > 0 {
		v.offer(actions)
	} else if v.strip.Visible() {
		return
	}
	v.strip.Show()
	v.Object.Refresh()
}

func (v *View) offer(actions []Action) {
	v.buttons.Objects = nil
	for _, action := range actions {
		v.buttons.Objects = append(v.buttons.Objects, widgets.Button(action.Label, action.Do))
	}
}

func (v *View) tell(message string, importance widget.Importance, actions []Action) {
	v.message.Text, v.message.Importance = message, importance
	v.message.Refresh()
	v.pager.clear()
	v.Profile.object.Hide()
	v.show(false, "", "", actions)
}

func (v *View) show(rows bool, caption, note string, actions []Action) {
	widgets.Show(v.Grid.Table, rows)
	widgets.Show(v.said, !rows)
	v.caption.Set(caption, style.ColorMuted)
	v.note.Set(note, style.ColorMuted)
	widgets.Show(v.note, note != "")
	v.offer(actions)
	widgets.Show(v.strip, caption != "" || len(actions) > 0)
	v.Object.Refresh()
}
