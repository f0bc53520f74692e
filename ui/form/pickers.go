package form

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/parameter"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/style"
	"mescla/ui/tablepicker"
	"mescla/ui/widgets"
)

func (f *Form) path(field tool.Field, entry *widget.Entry) fyne.CanvasObject {
	return widgets.Trailing(entry, widgets.Button(i18n.Text("Browse…"), func() {
		current := f.host.Flow()
		dir, name := current.Dir, "result.csv"
		if entry.Text != "" {
			dir, name = filepath.Split(current.Absolute(f.resolved(entry.Text)))
		}
		chosen := func(path string) { entry.SetText(parameter.Escape(current.Relative(path))) }
		if field.Edit == tool.OpenPath {
			widgets.ChooseFile(f.host.Window(), dir, chosen)
		} else {
			widgets.ChooseDir(f.host.Window(), dir, func(path string) { chosen(filepath.Join(path, name)) })
		}
	}))
}

// resolved is what a text comes to now, or nothing if one of its values has an error.
func (f *Form) resolved(text string) string {
	resolved, _ := f.host.Values().Text(text)
	return resolved
}

// connectionMenu offers the connections, and then the parameters.
func (f *Form) connectionMenu(field tool.Field) fyne.CanvasObject {
	resolution := references.NewResolution()
	f.follow(func() { resolution.Follow(field.Value.String(), field.Edit, f.host.Values()) })
	return widgets.Column(3, f.menu(field, i18n.Text("Choose a connection"), func() []string {
		options := slices.Clone(f.host.Connections())
		for _, name := range f.host.Values().Names() {
			options = append(options, parameter.Mark+name)
		}
		return options
	}), resolution.Text)
}

// connection is the one that the node names, or else the one that its input lives in.
func (f *Form) connection() string {
	for _, field := range tool.FieldsOf(f.settings) {
		if field.Edit == tool.Connection {
			return f.resolved(field.Value.String())
		}
	}
	wire, _ := f.input("")
	return wire.Location.Connection
}

func (f *Form) table(entry *widget.Entry) fyne.CanvasObject {
	browse := widgets.NewFlatButton(i18n.Text("Browse…"), nil, func() { tablepicker.Browse(f.host.Window(), f.host.Engine(), f.connection(), entry.SetText) })
	f.follow(func() { widgets.Enable(browse, f.connection() != "") })
	return widgets.Trailing(entry, style.Outlined(browse))
}
