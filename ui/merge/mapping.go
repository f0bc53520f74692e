package merge

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// A mappingRow is one target field. The list makes only as many as show, and reuses them.
type mappingRow struct {
	widget.BaseWidget
	name, kind *widgets.Text
	flag       *widget.Icon
	menu       *widgets.Select
}

func newMappingRow() fyne.CanvasObject {
	row := &mappingRow{
		name: widgets.NewText("").Cutting(), kind: widgets.Caption(""), menu: widgets.NewSelect("", nil),
		flag: widget.NewIcon(theme.NewErrorThemedResource(theme.ErrorIcon())),
	}
	row.ExtendBaseWidget(row)
	return row
}

func (row *mappingRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewGridWithColumns(2, widgets.Trailing(row.name, row.flag, row.kind, widgets.NewText("")), style.Outlined(row.menu)))
}

// fewFields is how many fields need no search.
const fewFields = 12

func (d *dialog) lacksSource(column schema.Column) bool {
	entry := d.mapped(column)
	return entry == i18n.Text(none) || entry != i18n.Text(keep) && d.source.Index(entry) < 0
}

func (d *dialog) fill(row *mappingRow, column schema.Column) {
	options, entry := append([]string{i18n.Text(none), i18n.Text(keep)}, d.source.Names()...), d.mapped(column)
	faulty := d.lacksSource(column)
	row.name.Text, row.name.Color, row.kind.Text = column.Name, "", widgets.OneLine(column.Type.String())
	if widgets.Show(row.flag, faulty); faulty {
		row.name.Color = theme.ColorNameError
	}
	row.menu.Offer(options, entry)
	row.menu.Chosen = func(index int) {
		d.setField(column.Name, options[index])
		d.changed()
	}
	widgets.Enable(row.menu, d.Merge.Mapping == tool.Custom)
	row.Refresh()
}

func (d *dialog) mappingPanel() fyne.CanvasObject {
	var shown schema.Columns
	list := widget.NewList(func() int { return len(shown) }, newMappingRow,
		func(at widget.ListItemID, object fyne.CanvasObject) {
			d.fill(object.(*mappingRow), shown[at])
		})
	list.HideSeparators, list.OnSelected = true, list.Unselect
	search, unmapped := widgets.Entry("", i18n.Text("Search fields"), nil), widget.NewCheck(i18n.Text("Unmapped only"), nil)
	filter := func() {
		shown = slices.DeleteFunc(slices.Clone(d.target.Columns), func(column schema.Column) bool {
			return !widgets.Finds(search.Text, column.Name) || unmapped.Checked && !d.lacksSource(column)
		})
		list.Refresh()
	}
	search.OnChanged, search.OnSubmitted, unmapped.OnChanged = func(string) { filter() }, func(string) {}, func(bool) { filter() }
	filters := widgets.Trailing(search, unmapped)
	mode := radio(d, d.Merge.Mapping, d.setMapping)
	headings := container.NewGridWithColumns(2, widgets.Caption(i18n.Text("Target")), widgets.Caption(i18n.Text("Source")))
	unused := widgets.Caption(i18n.Text("This merge sets no field, so it needs no mapping."))
	d.refreshers = append(d.refreshers, func() {
		widgets.Enable(mode, d.usable())
		for _, object := range []fyne.CanvasObject{mode, headings, list} {
			widgets.Show(object, d.maps())
		}
		widgets.Show(unused, !d.maps())
		widgets.Show(filters, d.maps() && len(d.target.Columns) > fewFields)
		filter()
	})
	return widgets.Above(section(i18n.Text("Field mapping"), mode, unused, filters, headings), list)
}
