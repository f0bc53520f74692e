package form

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/enum"
	"mescla/engine/files"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

func columnHeadings() fyne.CanvasObject {
	return container.NewGridWithColumns(3, widgets.Heading(i18n.Text("Column"), 1), widgets.Heading(i18n.Text("Type"), 1), widgets.Heading(i18n.Text("Format"), 1))
}

// columnNames are the file's, also while it cannot be read.
func (d *inputDialog) columnNames() []string {
	if len(d.found.Columns) == 0 {
		return d.found.Names
	}
	names := make([]string, len(d.found.Columns))
	for i, column := range d.found.Columns {
		names[i] = column.Name
	}
	return names
}

// A columnRow shows how one column is read, and lets the user fix that.
type columnRow struct {
	widget.BaseWidget
	name         *widgets.Text
	kind, format *widgets.Select
}

func (r *columnRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewGridWithColumns(3, r.name, style.Outlined(r.kind), style.Outlined(r.format)))
}

func (d *inputDialog) columnList() *widget.List {
	list := widget.NewList(func() int { return len(d.columnNames()) }, func() fyne.CanvasObject {
		row := &columnRow{name: widgets.NewText("").Cutting(), kind: widgets.NewSelect("", nil), format: widgets.NewSelect("", nil)}
		row.ExtendBaseWidget(row)
		return row
	}, func(at widget.ListItemID, row fyne.CanvasObject) { d.showColumn(at, row.(*columnRow)) })
	list.HideSeparators, list.OnSelected = true, list.Unselect
	return list
}

const otherType = "Another…"

func (d *inputDialog) showColumn(at int, row *columnRow) {
	fixed := d.input.Column(d.columnNames()[at])
	var found files.Override
	if at < len(d.found.Columns) {
		found = d.found.Columns[at]
	}
	row.name.Set(fixed.Name, "")

	types := slices.Concat([]string{i18n.Text("Detect type")}, typeNames, []string{i18n.Text(otherType)})
	if found.Type != "" && !slices.Contains(types, found.Type) {
		types = slices.Insert(types, 1, found.Type)
	}
	row.kind.Offer(types, cmp.Or(fixed.Type, asFound(found.Type, types[0])))
	row.kind.Chosen = func(index int) {
		switch fixed.Type = types[index]; {
		case index == 0:
			fixed.Type = ""
		case fixed.Type == i18n.Text(otherType):
			d.askType(fixed, found.Type)
			return
		}
		d.fix(fixed)
	}

	formats := i18n.Texts(enum.Labels(fixed.Format))
	shown := formats[fixed.Format]
	if fixed.Format == files.Detect && found.Format != files.Detect {
		shown = asFound(formats[found.Format], shown)
	}
	row.format.Offer(formats, shown)
	row.format.Chosen = func(index int) {
		fixed.Format = files.Format(index)
		d.fix(fixed)
	}
	widgets.Enable(row.format, files.KindOf(d.input.Path) != files.Parquet)
}

func asFound(found, otherwise string) string {
	if found == "" {
		return otherwise
	}
	return i18n.Format("Found: %s", found)
}

// fix also forgets how the column was read, which the user's choice replaces.
func (d *inputDialog) fix(column files.Override) {
	d.change(func(o *files.Options) {
		o.Fix(column)
		if at := slices.IndexFunc(o.Remembered, func(was files.Override) bool { return strings.EqualFold(was.Name, column.Name) }); at >= 0 {
			o.Remembered[at] = column
		}
	})
}

func (d *inputDialog) askType(column files.Override, found string) {
	d.columns.Refresh()
	widgets.Ask(d.Window(), i18n.Format("The type of %s", widgets.OneLine(column.Name)), i18n.Text("Type, such as decimal(12,4)"), found, i18n.Text("Set"), func(text string) error {
		parsed, err := schema.ParseType(text)
		if column.Type = parsed.String(); err == nil {
			d.fix(column)
		}
		return err
	})
}
