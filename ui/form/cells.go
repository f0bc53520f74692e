package form

import (
	"encoding/csv"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/widgets"
)

// cellsOnPage bounds how many entries exist at once.
const cellsOnPage = 200

// cells is the button that opens Text Input's table.
func (f *Form) cells() fyne.CanvasObject {
	settings, size := f.settings.(*tool.TextInput), widgets.NewText("")
	f.follow(func() {
		size.Set(i18n.Count(int64(len(settings.Columns)), "field")+", "+i18n.Count(int64(len(settings.Rows)), "row"), "")
	})
	return widgets.Column(6, size, widgets.Button(i18n.Text("Edit the table…"), func() {
		editCells(f.host.Window(), tool.Clone(settings), references.New(f.host.Values), func(edited *tool.TextInput) {
			*settings = *edited
			f.changed("")
		})
	}))
}

// A sheet is a typed-in table while it is edited. Every row has a cell for each column.
type sheet struct{ *tool.TextInput }

func (s sheet) pad() {
	for i, row := range s.Rows {
		for len(s.Columns) < len(row) {
			s.Columns = append(s.Columns, tool.TypedColumn{})
		}
		s.Rows[i] = slices.Clone(row)
	}
	for i := range s.Columns {
		if s.Columns[i].Name == "" {
			s.Columns[i].Name = "field_" + strconv.Itoa(i+1)
		}
	}
	for i, row := range s.Rows {
		s.Rows[i] = append(row, slices.Repeat([]schema.Value{schema.Null}, len(s.Columns)-len(row))...)
	}
}

func (s sheet) removeColumn(at int) {
	s.Columns = slices.Delete(s.Columns, at, at+1)
	for i, row := range s.Rows {
		s.Rows[i] = slices.Delete(row, at, at+1)
	}
}

func cell(text string) schema.Value { return schema.Value{Text: text, Null: text == ""} }

// paste replaces the table with cells copied from a spreadsheet, whose first row is the header.
func (s sheet) paste(text string) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord = '\t', -1
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 {
		return errors.New("the clipboard does not hold a table. Copy cells, with their header, from a spreadsheet.")
	}
	s.Columns, s.Rows = nil, nil
	for _, name := range rows[0] {
		s.Columns = append(s.Columns, tool.TypedColumn{Name: strings.TrimSpace(name)})
	}
	for _, row := range rows[1:] {
		values := make([]schema.Value, len(row))
		for i, text := range row {
			values[i] = cell(text)
		}
		s.Rows = append(s.Rows, values)
	}
	return nil
}

type sheetDialog struct {
	sheet
	first   int // row of the page
	grid    *fyne.Container
	caption *widgets.Text
	helper  *references.Helper
}

func editCells(window fyne.Window, table *tool.TextInput, helper *references.Helper, save func(*tool.TextInput)) {
	if len(table.Columns) == 0 {
		table.Columns, table.Rows = make([]tool.TypedColumn, 2), make([][]schema.Value, 1)
	}
	d := &sheetDialog{sheet: sheet{table}, grid: widgets.Column(4), caption: widgets.Caption(""), helper: helper}
	modal := &widgets.Modal{Title: i18n.Text("Text Input"), TitleAccessory: d.caption, Body: widgets.Border(nil, helper.Object, nil, nil, container.NewScroll(d.grid))}
	modal.Left = []fyne.CanvasObject{
		widgets.Button(i18n.Text("Add a row"), d.then(func() { d.Rows, d.first = append(d.Rows, nil), len(d.Rows)/d.page()*d.page() })),
		widgets.Button(i18n.Text("Add a field"), d.then(func() { d.Columns = append(d.Columns, tool.TypedColumn{}) })),
		widgets.Button(i18n.Text("Paste a table"), d.then(func() {
			if err := d.paste(fyne.CurrentApp().Clipboard().Content()); err != nil {
				widgets.ShowError(window, i18n.Text("Nothing was pasted"), err)
			}
		})),
		widgets.Button(i18n.Text("Earlier rows"), d.then(func() { d.first -= d.page() })),
		widgets.Button(i18n.Text("Later rows"), d.then(func() { d.first += d.page() })),
	}
	modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), modal.Close), widgets.Primary(i18n.Text("Save"), func() {
		modal.Close()
		save(table)
	})}
	d.then(func() {})()
	initial := tool.Clone(table)
	modal.HasEdits = func() bool { return !reflect.DeepEqual(tool.Clone(table), initial) }
	modal.Show(window, 900, 560)
}

func (d *sheetDialog) page() int { return max(1, cellsOnPage/max(4, len(d.Columns))) }

// then returns a function that makes a change and draws the table again.
func (d *sheetDialog) then(change func()) func() {
	return func() {
		change()
		d.pad()
		d.first = max(0, min(d.first, (len(d.Rows)-1)/d.page()*d.page()))
		last := min(len(d.Rows), d.first+d.page())
		d.caption.Text = i18n.Format("Rows %d to %d of %d. An empty cell is NULL.", min(d.first+1, last), last, len(d.Rows))
		d.caption.Refresh()
		d.grid.Objects = []fyne.CanvasObject{d.header()}
		for at := d.first; at < last; at++ {
			d.grid.Objects = append(d.grid.Objects, d.row(at))
		}
		d.grid.Refresh()
	}
}

const cellWidth = 170

func (d *sheetDialog) header() fyne.CanvasObject {
	row := widgets.Row(4)
	for i := range d.Columns {
		column := &d.Columns[i]
		name := widgets.Entry(column.Name, i18n.Text("Name"), func(text string) { column.Name = text })
		kind := suggesting(widgets.Entry(column.Type, "string", func(text string) { column.Type = text }), typeNames)
		row.Add(widgets.AtLeast(cellWidth, 0, widgets.Panel(6, widgets.Pad(4, 4, widgets.Column(4, widgets.Trailing(name, widgets.Remover(d.then(func() { d.removeColumn(i) }))), kind)))))
	}
	return row
}

func (d *sheetDialog) row(at int) fyne.CanvasObject {
	row, values := widgets.Row(4), d.Rows[at]
	for i, value := range values {
		entry := widgets.Entry(value.Text, "null", func(text string) { values[i] = cell(text) })
		d.helper.Attach(entry, entry, tool.CellGrid)
		row.Add(widgets.AtLeast(cellWidth, 0, entry))
	}
	row.Add(widgets.Remover(d.then(func() { d.Rows = slices.Delete(d.Rows, at, at+1) })))
	return row
}
