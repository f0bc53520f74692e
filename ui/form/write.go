package form

import (
	"cmp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// mergeObstacle is why Merge Tables is not offered, or empty.
func (f *Form) mergeObstacle() string {
	wire, known := f.input("")
	if !known || !wire.Location.InDB() {
		return i18n.Text("Merge Tables needs a working Connect In-DB or Data Stream In wired to this tool.")
	}
	return wire.MergeObstacle
}

// writeMode greys out Merge Tables, with the reason, unless the input's connection supports it.
func (f *Form) writeMode(menu *widgets.Select) fyne.CanvasObject {
	reason := widgets.NewNote()
	menu.Greyed = func(index int) bool { return relation.Mode(index) == relation.MergeTables && f.mergeObstacle() != "" }
	choose := menu.Chosen
	menu.Chosen = func(index int) {
		choose(index)
		if write := f.settings.(*tool.Write); write.Mode == relation.MergeTables && len(write.Merge.Keys) == 0 {
			f.host.Configure(f.Node)
		}
	}
	f.follow(func() { reason.Say(f.mergeObstacle(), widget.MediumImportance) })
	return widgets.Column(0, style.Outlined(menu), reason)
}

func (f *Form) mergeSummary() fyne.CanvasObject {
	write, lines := f.settings.(*tool.Write), widgets.Column(8)
	open := widgets.NewFlatButton("", nil, func() { f.host.Configure(f.Node) })
	line := func(label, value string) {
		text := widgets.NewText(value).Cutting()
		text.Align = fyne.TextAlignTrailing
		lines.Add(widgets.Border(nil, nil, widgets.Caption(label), nil, text))
	}
	f.follow(func() {
		_, known := f.input("")
		widgets.Enable(open, known)
		lines.RemoveAll()
		m, mapping := write.Merge, map[tool.Mapping]string{tool.ByName: i18n.Text("by name"), tool.Custom: i18n.Text("custom mapping")}[write.Merge.Mapping]
		if write.Mode != relation.MergeTables {
			open.SetText(i18n.Text("Map fields…"))
			line(i18n.Text("Fields"), mapping)
			return
		}
		open.SetText(i18n.Text("Configure merge…"))
		var keys []string
		for _, pair := range m.Keys {
			keys = append(keys, pair.Source+" = "+pair.Target)
		}
		matched := i18n.Text(enum.Of(m.Matched).Label)
		if m.Matched == relation.UpdateMatched {
			matched += ", " + mapping
		}
		line(i18n.Text("Match on"), cmp.Or(strings.Join(keys, ", "), i18n.Text("not chosen")))
		line(i18n.Text("When matched"), matched)
		line(i18n.Text("New rows"), i18n.Text(enum.Of(m.Unmatched).Label))
		line(i18n.Text("Rows not in the source"), i18n.Text(enum.Of(m.Missing).Label))
		if m.KeepLastBy != "" {
			line(i18n.Text("Repeated keys"), i18n.Format("Keep the greatest %s", m.KeepLastBy))
		}
		if m.DeleteWhen != "" {
			line(i18n.Text("Deletes when"), m.DeleteWhen)
		}
	})
	return widgets.Column(10, widgets.Panel(6, widgets.Pad(10, 12, lines)), style.Outlined(open))
}
