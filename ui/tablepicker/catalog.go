// Package tablepicker is the dialog in which a person picks a table of a warehouse.
package tablepicker

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// A level lists catalogs, schemas or tables. It is loaded when something is chosen in the level before it.
type level struct {
	names, shown []string
	list         *widget.List
	search       *widgets.Search
}

type browser struct {
	window     fyne.Window
	engine     *engine.Engine
	connection string
	levels     [3]level
	path       []string
	loading    widgets.Task
	note       *widgets.Note
	choose     *widget.Button
}

// Browse shows a connection's catalogs, schemas and tables, and reports the table that is picked.
func Browse(window fyne.Window, e *engine.Engine, connection string, picked func(table string)) {
	b := &browser{window: window, engine: e, connection: connection, note: widgets.NewNote()}
	columns := container.NewGridWithColumns(len(b.levels))
	for depth, title := range []string{i18n.Text("Catalog"), i18n.Text("Schema"), i18n.Text("Table")} {
		columns.Add(b.column(depth, title))
	}
	modal := &widgets.Modal{Title: i18n.Text("Choose a table"), TitleAccessory: widgets.Caption(connection), Body: widgets.Border(nil, b.note, nil, nil, columns), OnClose: b.loading.Stop}
	b.choose = widgets.Primary(i18n.Text("Choose"), func() {
		modal.Close()
		picked(schema.TableName{Catalog: b.path[0], Schema: b.path[1], Table: b.path[2]}.String())
	})
	modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), modal.Close), b.choose}
	modal.Show(window, 760, 500)
	window.Canvas().Focus(b.levels[0].search)
	b.open(nil)
}

func (b *browser) column(depth int, title string) fyne.CanvasObject {
	l := &b.levels[depth]
	l.list = widget.NewList(func() int { return len(l.shown) },
		func() fyne.CanvasObject { return widgets.Pad(5, 8, widgets.NewText("").Cutting()) },
		func(row widget.ListItemID, object fyne.CanvasObject) {
			object.(*fyne.Container).Objects[0].(*widgets.Text).Set(l.shown[row], "")
		})
	l.list.OnSelected = func(row widget.ListItemID) { b.open(append(b.path[:depth:depth], l.shown[row])) }
	l.search = widgets.NewSearch(i18n.Text("Search"), l.filter, func(by int) { l.list.Select(max(0, min(b.position(depth)+by, len(l.shown)-1))) }, func() { b.submit(depth) })
	l.search.ActionItem = widget.NewIcon(theme.SearchIcon())
	return widgets.Above(widgets.Labelled(title, l.search), l.list)
}

// position is the row of a level's choice, or -1.
func (b *browser) position(depth int) int {
	if depth >= len(b.path) {
		return -1
	}
	return slices.Index(b.levels[depth].shown, b.path[depth])
}

// submit takes a level's choice, or else its first row, and goes on to the next level or ends.
func (b *browser) submit(depth int) {
	if len(b.levels[depth].shown) == 0 {
		return
	}
	if b.levels[depth].list.Select(max(0, b.position(depth))); depth+1 < len(b.levels) {
		b.window.Canvas().Focus(b.levels[depth+1].search)
	} else {
		b.choose.OnTapped()
	}
}

func (l *level) filter() {
	l.shown = slices.DeleteFunc(slices.Clone(l.names), func(name string) bool { return !widgets.Finds(l.search.Text, name) })
	l.list.UnselectAll()
	l.list.Refresh()
}

func (b *browser) open(path []string) {
	b.path = path
	if widgets.Enable(b.choose, len(path) == len(b.levels)); len(path) == len(b.levels) {
		return
	}
	for depth := len(path); depth < len(b.levels); depth++ {
		b.levels[depth].names = nil
		b.levels[depth].filter()
	}
	b.note.Say(i18n.Text("Loading…"), widget.MediumImportance)
	b.loading.Start(0, func(ctx context.Context) func() {
		names, err := b.engine.List(ctx, b.connection, path...)
		return func() {
			l := &b.levels[len(path)]
			l.names = names
			l.filter()
			if b.note.Fail(err); err == nil && len(names) == 0 {
				b.note.Say(i18n.Format("%s is empty.", strings.Join(path, ".")), widget.MediumImportance)
			} else if len(names) == 1 && len(path) < len(b.levels)-1 {
				b.submit(len(path))
			}
		}
	})
}
