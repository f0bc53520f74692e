package connections

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/warehouse/databricks"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

type dialog struct {
	window    fyne.Window
	workspace *storage.Workspace
	onChange  func()

	connections []engine.Connection
	form        *form
	opened      draft // as it was before any edit

	modal              *widgets.Modal
	list               *widget.List
	page, status       *fyne.Container
	test, remove, save *widget.Button
	// A change to the store has a task of its own, so that nothing cancels the report of it.
	reading, changing widgets.Task
	testing, busy     bool
}

// Show opens the dialog. It calls onChange, on Fyne's goroutine, after a connection has been saved or removed.
// A rename changes the stored flows that use the connection, so an open flow should be loaded again.
func Show(window fyne.Window, workspace *storage.Workspace, onChange func()) {
	d := &dialog{window: window, workspace: workspace, onChange: onChange, form: &form{}, page: container.NewStack(), status: container.NewStack()}
	d.test, d.remove = widgets.NewFlatButton(i18n.Text("Test"), nil, d.toggleTest), widgets.NewFlatButton(i18n.Text("Remove…"), nil, d.askToRemove)
	d.save = widgets.Primary(i18n.Text("Save"), d.store)
	right := container.NewVScroll(widgets.Pad(0, 2, widgets.Column(12, d.page, d.status)))
	d.modal = &widgets.Modal{
		Title: i18n.Text("Manage In-DB Connections"), Body: widgets.Border(nil, nil, widgets.Row(14, d.sidebar(), widget.NewSeparator(), widgets.Row(0)), nil, right),
		Left:  []fyne.CanvasObject{style.Outlined(d.remove)},
		Right: []fyne.CanvasObject{style.Outlined(d.test), widgets.Button(i18n.Text("Close"), d.close), d.save},
	}
	d.modal.OnEscape = d.close
	d.modal.HasEdits = func() bool { return d.form.draft != d.opened }
	d.update()
	d.modal.Show(window, 940, 580)
	d.change(engine.Local, false, func() (string, error) { return "", nil })
}

func (d *dialog) sidebar() fyne.CanvasObject {
	d.list = widget.NewList(func() int { return len(d.connections) }, func() fyne.CanvasObject {
		return widgets.Pad(5, 8, widgets.Column(0, widgets.NewText("").Cutting(), widgets.Caption("").Cutting()))
	}, func(id widget.ListItemID, item fyne.CanvasObject) {
		connection, lines := d.connections[id], item.(*fyne.Container).Objects[0].(*fyne.Container).Objects
		lines[0].(*widgets.Text).Set(connection.Name, "")
		if connection.Production {
			lines[1].(*widgets.Text).Set(i18n.Format("Production · %s", connection.Kind()), theme.ColorNameError)
		} else {
			lines[1].(*widgets.Text).Set(i18n.Message(connection.Kind()), style.ColorMuted)
		}
	})
	d.list.HideSeparators = true
	d.list.OnSelected = func(id widget.ListItemID) {
		if chosen := d.connections[id]; chosen.Name != d.opened.savedAs {
			d.highlight()
			d.leave(func() { d.open(draftOf(chosen)) })
		}
	}
	adder := func(label string, isFile bool) fyne.CanvasObject {
		return widgets.Adder(label, func() { d.leave(func() { d.open(newDraft(isFile)) }) })
	}
	return widgets.AtLeast(210, 0, widgets.Border(nil, widgets.Column(0, adder(i18n.Text("Databricks warehouse"), false), adder(i18n.Text("DuckDB file"), true)), nil, nil, d.list))
}

func (d *dialog) find(name string) int {
	return slices.IndexFunc(d.connections, func(c engine.Connection) bool { return c.Name == name })
}

// highlight selects the connection that the form shows.
func (d *dialog) highlight() {
	if at := d.find(d.opened.savedAs); at >= 0 {
		d.list.Select(at)
	} else {
		d.list.UnselectAll()
	}
}

func (d *dialog) open(edited draft) {
	d.opened, d.form = edited, &form{window: d.window, draft: edited, changed: d.clear}
	fill(d.page, d.form.build())
	d.highlight()
	d.clear()
	if edited.savedAs == "" {
		d.window.Canvas().Focus(d.form.name)
	}
}

func fill(holder *fyne.Container, objects ...fyne.CanvasObject) {
	holder.Objects = objects
	holder.Refresh()
}

// clear stops a test, and takes away findings that no longer hold.
func (d *dialog) clear() {
	d.reading.Stop()
	d.testing = false
	fill(d.status)
	d.update()
}

func (d *dialog) update() {
	d.test.SetText(map[bool]string{false: i18n.Text("Test"), true: i18n.Text("Stop")}[d.testing])
	widgets.Enable(d.test, !d.busy)
	widgets.Enable(d.save, !d.busy && d.form.draft != d.opened)
	widgets.Enable(d.remove, !d.busy && d.opened.savedAs != "" && !d.opened.builtIn())
}

func (d *dialog) say(text string, importance widget.Importance) {
	note := widgets.NewNote()
	note.Say(text, importance)
	fill(d.status, note)
}

func (d *dialog) fail(err error) { d.say(widgets.Sentence(err), widget.DangerImportance) }

// close does not wait for a change that is under way, as a locked keyring may hold that up. onChange still follows it.
func (d *dialog) close() {
	if d.busy {
		d.modal.Close()
	} else {
		d.leave(d.modal.Close)
	}
}

// leave goes on, unless that would lose edits that the person wants to keep.
func (d *dialog) leave(next func()) {
	discard := func() {
		d.clear()
		d.deleteTestSecret()
		next()
	}
	switch {
	case d.busy:
	case d.form.draft == d.opened:
		discard()
	default:
		widgets.Confirm(d.window, i18n.Text("Discard the changes?"), i18n.Text("The changes to this connection have not been saved."), i18n.Text("Discard"), discard)
	}
}

// deleteTestSecret signs out of a new connection that was tested in the browser and never saved.
func (d *dialog) deleteTestSecret() {
	connection, _, err := d.form.draft.connection()
	if signIn, _ := d.workspace.Engine.Databricks(connection); err == nil && d.opened.savedAs == "" && signIn.Address.Auth == databricks.AuthBrowser {
		go func() { _ = widgets.CatchPanic(func() { _ = signIn.ForgetSecret() }) }() // with no keyring, nothing was kept
	}
}

func (d *dialog) toggleTest() {
	stopping := d.testing
	if d.clear(); stopping {
		return
	}
	connection, secret, err := d.form.draft.connection()
	if d.opened.builtIn() {
		connection, err = d.connections[d.find(engine.Local)], nil
	}
	if err != nil {
		d.fail(err)
		return
	}
	d.testing = true
	d.update()
	d.say(i18n.Text("Testing… A warehouse that is stopped may take some minutes to start."), widget.MediumImportance)
	d.reading.Start(0, func(ctx context.Context) func() {
		checks := d.workspace.Engine.TestConnection(ctx, connection, secret)
		return func() {
			d.clear()
			fill(d.status, findings(checks))
		}
	})
}

// change does something to the store, lists the connections again, and opens the named one.
func (d *dialog) change(name string, announce bool, do func() (news string, err error)) {
	d.busy = true
	d.clear()
	d.changing.Start(0, func(context.Context) func() {
		news, err := do()
		connections, unread := d.workspace.Engine.Connections()
		return func() {
			d.busy, d.connections = false, connections
			d.list.Refresh()
			if at := d.find(name); err == nil && at >= 0 {
				d.open(draftOf(connections[at]))
				d.say(news, widget.SuccessImportance)
			}
			if d.update(); cmp.Or(err, unread) != nil {
				d.fail(cmp.Or(err, unread))
			}
			if announce && err == nil {
				d.onChange()
			}
		}
	})
}

func (d *dialog) store() {
	connection, secret, err := d.form.draft.connection()
	if err != nil {
		d.fail(err)
		return
	}
	savedAs := d.opened.savedAs
	d.change(connection.Name, true, func() (string, error) {
		if savedAs == "" {
			return i18n.Text("Saved."), d.workspace.AddConnection(connection, secret)
		}
		flows, err := d.workspace.EditConnection(savedAs, connection, secret)
		if len(flows) > 0 {
			return i18n.Format("Saved, and renamed in these flows: %s. Flow files outside the workspace keep the old name.", strings.Join(flows, ", ")), err
		}
		return i18n.Text("Saved."), err
	})
}

func (d *dialog) askToRemove() {
	name := d.opened.savedAs
	d.clear()
	d.reading.Start(0, func(context.Context) func() {
		flows, err := d.workspace.FlowsUsing(name)
		if err != nil {
			return func() { d.fail(err) }
		}
		users := i18n.Text("No flow in the workspace uses it.")
		if len(flows) > 0 {
			users = i18n.Format("These flows use it, and cannot run until it is added again: %s.", strings.Join(flows, ", "))
		}
		return func() {
			widgets.Confirm(d.window, i18n.Format("Remove %s?", name), i18n.Format("%s Its secret is forgotten, and its tables stay as they are.", users), i18n.Text("Remove"), func() {
				d.change(engine.Local, true, func() (string, error) {
					return i18n.Format("%s has been removed.", name), d.workspace.RemoveConnection(name)
				})
			})
		}
	})
}
