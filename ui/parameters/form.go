package parameters

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/enum"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const typingDelay = 150 * time.Millisecond

// Request is what the forms work on.
type Request struct {
	Window fyne.Window
	Engine *engine.Engine
	// Flow returns the flow with no set chosen.
	Flow func() *flow.Flow
	// Obstacle is why the parameters and sets cannot be edited, or nil.
	Obstacle error
	// Edit applies a change to the flow.
	Edit func(func(*flow.Flow) error) error
}

type form struct {
	Request
	rows      draft
	modal     *widgets.Modal
	list      *fyne.Container
	scroll    *container.Scroll
	problem   *widgets.Note
	computing widgets.Task
	// drafted is the flow with the latest valid draft and its values, and users are its references.
	drafted *flow.Flow
	users   map[string][]string
	// refreshers bring the rows into line with drafted.
	refreshers []func()
}

// Show opens the form. Nothing changes until Save.
func Show(request Request) {
	f := &form{Request: request, rows: newDraft(request.Flow()), drafted: request.Flow(), list: widgets.Column(6), problem: widgets.NewNote()}
	f.scroll = container.NewVScroll(f.list)
	heading := line(widgets.Caption(i18n.Text("Name")), widgets.Caption(i18n.Text("Type")), widgets.Caption(i18n.Text("Value")), widgets.Caption(i18n.Text("Description (optional)")), widgets.AtLeast(32, 0, widgets.Row(0)))
	f.modal = &widgets.Modal{Title: i18n.Text("Parameters"), TitleAccessory: widgets.Caption(i18n.Text("Write $$name in any field to use one")), OnClose: f.computing.Stop}
	f.modal.HasEdits = func() bool { return f.rows.differsFrom(f.Flow()) }
	f.modal.Body = widgets.Border(widgets.Pad(2, 6, heading), f.problem, nil, nil, f.scroll)
	add, save := widgets.NewFlatButton(i18n.Text("Add Parameter"), theme.ContentAddIcon(), f.add), widgets.Primary(i18n.Text("Save"), f.save)
	widgets.Enable(add, f.Obstacle == nil)
	widgets.Enable(save, f.Obstacle == nil)
	f.modal.Left, f.modal.Right = []fyne.CanvasObject{style.Outlined(add)}, []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), f.modal.Close), save}
	f.build()
	f.modal.Show(f.Window, 940, 540)
}

func line(name, kind, value, description, end fyne.CanvasObject) fyne.CanvasObject {
	start := widgets.Row(6, widgets.AtLeast(170, 0, name), widgets.AtLeast(130, 0, kind))
	return widgets.Border(nil, nil, start, end, container.NewGridWithColumns(2, value, description))
}

// build makes the rows again, and returns the last one's first entry.
func (f *form) build() (last *widget.Entry) {
	f.list.Objects, f.refreshers = nil, nil
	for _, r := range f.rows {
		last = widgets.Entry(r.Name, i18n.Text("name"), f.setting(&r.Name))
		f.list.Add(f.card(r, last))
	}
	if len(f.rows) == 0 {
		f.list.Add(widget.NewLabel(i18n.Text("This flow has no parameters. A parameter is a named value, defined once and used in any node.")))
	}
	if f.Obstacle != nil {
		widgets.DisableAll(f.list)
	}
	f.changed()
	return last
}

func (f *form) setting(text *string) func(string) {
	return func(typed string) {
		*text = typed
		f.changed()
	}
}

func (f *form) card(r *row, name *widget.Entry) fyne.CanvasObject {
	labels := i18n.Texts(enum.Labels(r.Type))
	kind := widgets.NewSelect("", func(index int) {
		r.Type = parameter.Type(index)
		f.changed()
	})
	kind.Offer(labels, labels[r.Type])
	value := widgets.Entry(r.Value, i18n.Text("value"), f.setting(&r.Value))
	helper := references.New(func() parameter.Values {
		if r.Type != parameter.Expression {
			return parameter.Values{}
		}
		return f.drafted.Values()
	})
	helper.Attach(value, value, tool.FormulaText)
	users := f.usersInFlow(r)
	follow := &widget.Check{Text: widgets.OneLine(i18n.Format("Rewrite the references to $$%s in %s", r.was, users)), Checked: !r.leaves, OnChanged: func(on bool) {
		r.leaves = !on
		f.changed()
	}}
	now, used := widgets.Caption("").Cutting(), widgets.Caption("").Cutting()
	used.Align = fyne.TextAlignTrailing
	f.refreshers = append(f.refreshers, func() {
		widgets.Show(follow, r.renamed() && users != "")
		f.describe(r, now, used)
	})
	remove := widgets.NewIconButton(theme.DeleteIcon(), i18n.Text("Remove the parameter"), func() { f.askToRemove(r) })
	controls := line(name, style.Outlined(kind), value, widgets.Entry(r.Description, i18n.Text("what it is for"), f.setting(&r.Description)), remove)
	return widgets.Panel(6, widgets.Pad(6, 6, widgets.Column(3, controls, helper.Offers, container.NewGridWithColumns(2, now, used), follow)))
}

func (f *form) usersInFlow(r *row) string { return strings.Join(f.Flow().References()[r.was], ", ") }

func (f *form) describe(r *row, now, used *widgets.Text) {
	switch value, known := f.drafted.Values().Find(r.name()); {
	case !known || f.drafted.Computed == nil:
		now.Set("", style.ColorMuted)
	case value.Err != nil:
		now.Set(widgets.Sentence(value.Err), theme.ColorNameError)
	default:
		now.Set(i18n.Format("Now: %s", value.Text), style.ColorMuted)
	}
	if users := f.users[r.name()]; len(users) > 0 {
		used.Set(i18n.Format("Used by %s", strings.Join(users, ", ")), style.ColorMuted)
	} else {
		used.Set(i18n.Text("Not used"), style.ColorMuted)
	}
}

func (f *form) refresh() {
	for _, refresh := range f.refreshers {
		refresh()
	}
	f.modal.Body.Refresh()
}

func (f *form) changed() {
	drafted := f.Flow().Clone()
	invalid := f.rows.applyTo(drafted)
	f.problem.Say(widgets.Sentence(f.Obstacle), widget.WarningImportance)
	f.refresh()
	f.computing.Start(typingDelay, func(ctx context.Context) func() {
		if invalid != nil {
			return func() { f.fail(invalid) }
		}
		computed, _ := f.Engine.Compute(ctx, drafted) // it fails only if the task is cancelled
		return func() {
			f.drafted, f.users = computed, drafted.References()
			f.refresh()
		}
	})
}

func (f *form) fail(err error) {
	f.problem.Fail(err)
	f.modal.Body.Refresh()
}

func (f *form) add() {
	f.rows = append(f.rows, &row{})
	name := f.build()
	f.scroll.ScrollToBottom()
	f.Window.Canvas().Focus(name)
}

func (f *form) askToRemove(r *row) {
	remove := func() {
		f.rows = slices.DeleteFunc(f.rows, func(other *row) bool { return other == r })
		f.build()
	}
	if users := f.usersInFlow(r); users != "" {
		widgets.Confirm(f.Window, i18n.Format("Delete %s?", r.was), i18n.Format("These refer to it, and their references will no longer be replaced: %s.", users), i18n.Text("Delete"), remove)
	} else {
		remove()
	}
}

func (f *form) save() {
	if err := f.Edit(f.rows.applyTo); err != nil {
		f.fail(err)
	} else {
		f.modal.Close()
	}
}
