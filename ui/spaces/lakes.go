package spaces

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/tablepicker"
	"mescla/ui/widgets"
)

func (m *manager) showLakes() {
	var rows []fyne.CanvasObject
	for _, object := range m.catalog.LakeObjects {
		location := i18n.Format("%s in %s", object.Table, object.Connection)
		if object.MadeBy != "" {
			location = i18n.Message(object.String())
		}
		rows = append(rows, card(object.Name, location, m.removing(dataspace.Item{Object: object.Name})))
	}
	fill(m.lakes, i18n.Text("A DLO is a table as it was ingested. Its rows show only through a space that has it as a member."),
		append(rows, widgets.Adder(i18n.Text("Add a DLO…"), func() { m.addLake(func(string) { m.reload() }) }))...)
}

// addLake asks for a table, and reports the name of the DLO that it has become.
func (h Host) addLake(added func(name string)) {
	connections, _ := h.Workspace.Engine.Connections() // the built-in one is there whatever fails
	var names []string
	for _, connection := range connections {
		names = append(names, connection.Name)
	}
	connection, name := widgets.NewSelect("", func(int) {}), widgets.Entry("", "", nil)
	connection.Offer(names, engine.Local)
	suggested := ""
	table := widgets.Entry("", "catalog.schema.table", func(text string) {
		if parsed, err := schema.ParseTableName(text); err == nil && name.Text == suggested {
			suggested = parsed.Table
			name.SetText(suggested)
		}
	})
	browse := widgets.Button(i18n.Text("Browse…"), func() { tablepicker.Browse(h.Window, h.Workspace.Engine, connection.Selected, table.SetText) })
	fields := widgets.Column(10, widgets.Labelled(i18n.Text("Connection"), style.Outlined(connection)), widgets.Labelled(i18n.Text("Table"), widgets.Trailing(table, browse)), widgets.Labelled(i18n.Text("Name of the DLO"), name))
	h.edit(i18n.Text("New DLO"), fields, 560, 380, func() bool { return table.Text != "" || name.Text != "" }, func() saver {
		object := dataspace.LakeObject{Name: strings.TrimSpace(name.Text), Location: dataspace.Location{Connection: connection.Selected, Table: strings.TrimSpace(table.Text)}}
		return func(ctx context.Context) error { return h.Workspace.AddLakeObject(ctx, object) }
	}, func() { added(strings.TrimSpace(name.Text)) })
	h.Window.Canvas().Focus(table)
}

// A saver stores what a dialog held when Save was pressed. It runs in the background, since it may ask a warehouse for a table's fields.
type saver func(context.Context) error

// edit shows a dialog that stays open until saving succeeds. Its tasks stop when it closes.
func (h Host) edit(title string, body fyne.CanvasObject, width, height float32, hasEdits func() bool, draft func() saver, saved func(), tasks ...*widgets.Task) {
	note, saving := widgets.NewNote(), &widgets.Task{}
	modal := &widgets.Modal{Title: title, Body: above(body, note), HasEdits: hasEdits, OnClose: func() {
		for _, task := range append(tasks, saving) {
			task.Stop()
		}
	}}
	var button *widget.Button
	button = widgets.Primary(i18n.Text("Save"), func() {
		save := draft()
		button.Disable()
		saving.Start(0, func(ctx context.Context) func() {
			err := save(ctx)
			return func() {
				button.Enable()
				note.Fail(err)
				if modal.Body.Refresh(); err == nil {
					modal.Close()
					saved()
				}
			}
		})
	})
	modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), modal.Close), button}
	modal.Show(h.Window, width, height)
}

func above(body, foot fyne.CanvasObject) fyne.CanvasObject {
	return widgets.Border(nil, foot, nil, nil, body)
}

// columnsOf returns a DLO's fields.
func (h Host) columnsOf(ctx context.Context, catalog *dataspace.Catalog, object string) (schema.Columns, error) {
	lake, err := catalog.Lake(object)
	if err != nil {
		return nil, err
	}
	table, err := h.Workspace.Engine.Describe(ctx, lake.Connection, lake.Table)
	return table.Columns, err
}
