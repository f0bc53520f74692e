package spaces

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// Host is where the dialogs show, and what they change.
type Host struct {
	Window    fyne.Window
	Workspace *storage.Workspace
}

type manager struct {
	Host
	catalog *dataspace.Catalog
	// space is the chosen one, or nil.
	space *dataspace.Space

	list                   *widget.List
	note                   *widgets.Note
	remover                *widget.Button
	lakes, members, models *fyne.Container
	counting               []*widgets.Task
	explorer               *explorer
	editor                 *queryEditor
}

// Show opens the manager at a space, or with none chosen.
func (h Host) Show(chosen string, closed func()) {
	m := &manager{Host: h, catalog: dataspace.New(), note: widgets.NewNote(), lakes: widgets.Column(6), members: widgets.Column(6), models: widgets.Column(6)}
	m.explorer, m.editor = newExplorer(m), newQueryEditor(m)
	m.list = nameList(func() []string { return m.catalog.SpaceNames() }, m.choose)
	m.remover = widgets.NewFlatButton(i18n.Text("Remove the space…"), nil, func() { m.remove(dataspace.Item{Space: m.space.Name}) })
	scrolling := func(title string, rows *fyne.Container) *container.TabItem {
		return container.NewTabItem(title, container.NewVScroll(widgets.Pad(8, 4, rows)))
	}
	tabs := container.NewAppTabs(scrolling(i18n.Text("Members"), m.members), scrolling(i18n.Text("DMOs"), m.models),
		container.NewTabItem(i18n.Text("Data Explorer"), m.explorer.object), container.NewTabItem(i18n.Text("Query Editor"), m.editor.object), scrolling(i18n.Text("All DLOs"), m.lakes))
	side := widgets.Border(widgets.Pad(4, 8, widgets.Caption(i18n.Text("Spaces"))), widgets.Column(2, widgets.Adder(i18n.Text("New space…"), m.addSpace), container.NewHBox(m.remover)), nil, nil, m.list)
	modal := &widgets.Modal{
		Title: i18n.Text("Data spaces"), TitleAccessory: widgets.Caption(i18n.Text("Spaces scope what Mescla shows. They are no substitute for the warehouse's permissions.")),
		Body:     widgets.Border(nil, m.note, widgets.AtLeast(190, 0, widgets.Panel(6, widgets.Pad(4, 4, side))), nil, widgets.Pad(0, 10, tabs)),
		HasEdits: func() bool { return strings.TrimSpace(m.editor.text.Text) != "" },
		OnClose: func() {
			m.choose("")
			closed()
		},
	}
	modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Close"), modal.RequestClose)}
	modal.Show(h.Window, 1160, 660)
	m.reloadAt(chosen)
}

func nameList(names func() []string, chosen func(name string)) *widget.List {
	list := widget.NewList(func() int { return len(names()) },
		func() fyne.CanvasObject { return widgets.Pad(5, 8, widgets.NewText("").Cutting()) },
		func(row widget.ListItemID, object fyne.CanvasObject) {
			object.(*fyne.Container).Objects[0].(*widgets.Text).Set(names()[row], "")
		})
	list.HideSeparators, list.OnSelected = true, func(row widget.ListItemID) { chosen(names()[row]) }
	return list
}

func (m *manager) spaceName() string {
	if m.space == nil {
		return ""
	}
	return m.space.Name
}

func (m *manager) reload() { m.reloadAt(m.spaceName()) }

func (m *manager) reloadAt(name string) {
	catalog, err := m.Workspace.Spaces()
	if m.note.Fail(err); err == nil {
		m.catalog = catalog
	}
	m.list.UnselectAll()
	m.list.Refresh()
	if at := slices.IndexFunc(m.catalog.Spaces, func(s dataspace.Space) bool { return strings.EqualFold(s.Name, name) }); at >= 0 {
		m.list.Select(at)
	} else {
		m.choose("")
	}
}

// choose shows a space, and takes away every row that was read before.
func (m *manager) choose(name string) {
	m.space, _ = m.catalog.Space(name) // nil for none
	widgets.Enable(m.remover, m.space != nil && !strings.EqualFold(name, dataspace.Default))
	m.showLakes()
	m.showMembers()
	m.showModels()
	m.explorer.clear()
	m.editor.clear()
}

const chooseFirst = "Choose a space on the left."

// fill replaces a tab's rows. Its first says what the tab holds.
func fill(tab *fyne.Container, help string, rows ...fyne.CanvasObject) {
	tab.Objects = append([]fyne.CanvasObject{widgets.Pad(2, 4, widgets.Caption(help).Cutting())}, rows...)
	tab.Refresh()
}

// card is one row of a tab.
func card(title, detail string, after ...fyne.CanvasObject) fyne.CanvasObject {
	texts := widgets.Column(1, widgets.Heading(title, 1).Cutting(), widgets.Caption(strings.Join(strings.Fields(detail), " ")).Cutting())
	return widgets.Panel(6, widgets.Pad(6, 10, widgets.Trailing(texts, after...)))
}

func (m *manager) removing(item dataspace.Item) fyne.CanvasObject {
	return widgets.Remover(func() { m.remove(item) })
}

// remove asks first, and lists what uses the item.
func (m *manager) remove(item dataspace.Item) {
	uses, err := m.Workspace.UsesOf(item)
	if err != nil {
		m.note.Fail(err)
		return
	}
	question := i18n.Text("Nothing uses it.")
	if len(uses) > 0 {
		question = i18n.Format("That affects %s.", strings.Join(uses, "; "))
	}
	widgets.Confirm(m.Window, i18n.Format("Remove %s?", i18n.Message(item.String())), i18n.Format("%s No table is dropped.", question), i18n.Text("Remove"), func() {
		err := m.Workspace.RemoveFromSpaces(item, len(uses) > 0)
		if _, changed := errors.AsType[*storage.InUse](err); changed {
			m.remove(item)
		} else if m.reload(); err != nil {
			m.note.Fail(err)
		}
	})
}

func (m *manager) addSpace() {
	widgets.Ask(m.Window, i18n.Text("New space"), i18n.Text("Name"), "", i18n.Text("Create"), func(name string) error {
		added := dataspace.Space{Name: strings.TrimSpace(name), TimeZone: flow.SystemZone()}
		err := m.Workspace.EditSpaces(func(catalog *dataspace.Catalog) error {
			catalog.Spaces = append(catalog.Spaces, added)
			return nil
		})
		if err == nil {
			m.reloadAt(added.Name)
		}
		return err
	})
}
