package form

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// checklistRows is how many fields show before the list scrolls and can be searched.
const checklistRows = 6

// A checklist edits a list of fields. They are kept in the order in which they were ticked.
type checklist struct {
	*Form
	field  tool.Field
	ticked *[]string
	shown  schema.Columns // one that has gone from the input has no type
	search *widgets.Search
}

func (f *Form) checklist(field tool.Field) fyne.CanvasObject {
	c := &checklist{Form: f, field: field, ticked: field.Value.Addr().Interface().(*[]string)}
	c.search = widgets.NewSearch(i18n.Text("Search"), f.Refresh, func(int) {}, c.toggleFound)
	list := widget.NewList(func() int { return len(c.shown) },
		func() fyne.CanvasObject {
			return widgets.Border(nil, nil, nil, widgets.Pad(0, 8, widgets.Caption("")), &widget.Check{})
		}, c.fill)
	list.HideSeparators, list.OnSelected = true, func(at widget.ListItemID) {
		list.Unselect(at)
		c.toggle(c.shown[at])
	}
	bulk := widgets.Trailing(c.search, widgets.NewFlatButton(i18n.Text("All"), nil, func() { c.tick(true, c.shown...) }), widgets.NewFlatButton(i18n.Text("None"), nil, func() { c.tick(false, c.shown...) }))
	frame := container.NewStack()
	f.follow(func() {
		all := c.all()
		widgets.Show(bulk, len(all) > checklistRows)
		c.shown = slices.DeleteFunc(all, func(column schema.Column) bool {
			return !widgets.Finds(c.search.Text, column.Name)
		})
		height := float32(max(1, min(len(all), checklistRows))) * (list.MinSize().Height + theme.Padding())
		frame.Objects = []fyne.CanvasObject{widgets.AtLeast(0, height, list)}
	})
	return widgets.Column(2, bulk, widgets.Panel(6, frame))
}

// all puts the ticked fields that have gone before those that the input has.
func (c *checklist) all() schema.Columns {
	columns := c.columns(c.field)
	var gone schema.Columns
	for _, name := range *c.ticked {
		if columns.Index(name) < 0 {
			gone = append(gone, schema.Column{Name: name})
		}
	}
	return append(gone, columns...)
}

func (c *checklist) position(name string) int {
	return slices.IndexFunc(*c.ticked, func(ticked string) bool { return strings.EqualFold(ticked, name) })
}

func (c *checklist) tick(on bool, columns ...schema.Column) {
	for _, column := range columns {
		if at := c.position(column.Name); on && at < 0 {
			*c.ticked = append(*c.ticked, column.Name)
		} else if !on && at >= 0 {
			*c.ticked = slices.Delete(*c.ticked, at, at+1)
		}
	}
	c.changed("")
}

func (c *checklist) toggle(column schema.Column) { c.tick(c.position(column.Name) < 0, column) }

// toggleFound takes the field that was typed in full, or else the first that was found, and is ready for the next search.
func (c *checklist) toggleFound() {
	if c.search.Text != "" && len(c.shown) > 0 {
		c.toggle(c.shown[max(0, c.shown.Index(strings.TrimSpace(c.search.Text)))])
		c.search.TypedShortcut(&fyne.ShortcutSelectAll{})
	}
}

func (c *checklist) fill(at widget.ListItemID, object fyne.CanvasObject) {
	row, column := object.(*fyne.Container), c.shown[at]
	check, kind := row.Objects[0].(*widget.Check), row.Objects[1].(*fyne.Container).Objects[0].(*widgets.Text)
	check.Text, check.Checked = widgets.OneLine(column.Name), c.position(column.Name) >= 0
	check.OnChanged = func(on bool) { c.tick(on, column) }
	kind.Text, kind.Color = widgets.OneLine(column.Type.String()), theme.ColorNamePlaceHolder
	if column.Type.Kind == schema.Void {
		kind.Text, kind.Color = i18n.Text("not in the input"), theme.ColorNameError
	}
	row.Refresh()
}
