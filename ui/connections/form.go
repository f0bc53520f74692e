package connections

import (
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/warehouse/databricks"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// A form edits a draft.
type form struct {
	window  fyne.Window
	draft   draft
	changed func()

	name *widget.Entry
	// fields is the part that a pasted URL or another way to sign in changes.
	fields *fyne.Container
}

func (f *form) build() fyne.CanvasObject {
	if f.draft.builtIn() {
		about := &widget.Label{Wrapping: fyne.TextWrapWord, Text: i18n.Text("Every workspace has this connection. It is a DuckDB file that stands in for " +
			"a Unity Catalog, so that a flow can be built and rehearsed on this computer.")}
		return widgets.Column(8, widgets.Heading(f.draft.name, 1.1), widgets.Caption(f.draft.path).Cutting(), widgets.Pad(0, -theme.InnerPadding(), about))
	}
	f.name = f.entry(&f.draft.name, "sales_warehouse")
	production := &widget.Check{Text: i18n.Text("Production: a flow that would write here says so"), Checked: f.draft.production, OnChanged: func(on bool) {
		f.draft.production = on
		f.changed()
	}}
	top := pair(widgets.Labelled(i18n.Text("Name"), f.name), widgets.Labelled(" ", production))
	if f.draft.isFile {
		return widgets.Column(10, top, f.file())
	}
	f.fields = widgets.Column(10)
	f.refill()
	return widgets.Column(10, top, f.paster(), f.fields)
}

func pair(left, right fyne.CanvasObject) fyne.CanvasObject {
	return container.NewGridWithColumns(2, left, right)
}

func (f *form) entry(value *string, hint string) *widget.Entry {
	return widgets.Entry(*value, hint, func(text string) {
		*value = text
		f.changed()
	})
}

func (f *form) field(label string, value *string, hint string) fyne.CanvasObject {
	return widgets.Labelled(label, f.entry(value, hint))
}

func (f *form) file() fyne.CanvasObject {
	path := f.entry(&f.draft.path, "archive.duckdb")
	browse := widgets.Button(i18n.Text("Browse…"), func() { widgets.ChooseFile(f.window, filepath.Dir(path.Text), path.SetText) })
	return widgets.Labelled(i18n.Text("DuckDB file"), widgets.Trailing(path, browse))
}

// paster is the entry that takes a URL. It does not go on showing a secret that was pasted into it.
func (f *form) paster() fyne.CanvasObject {
	entry, note := widgets.Entry("", i18n.Text("jdbc:databricks://… or https://…/sql/warehouses/…"), nil), widgets.NewNote()
	length := 0
	entry.OnChanged = func(text string) {
		pasted := len(text) > length+4
		length = len(text)
		heldSecret, err := f.draft.paste(text)
		switch {
		case pasted && heldSecret:
			entry.SetText("")
			note.Say(i18n.Text("The URL's secret has been moved to its own field."), widget.SuccessImportance)
		case pasted:
			note.Fail(err)
		default:
			note.Fail(nil)
		}
		if err == nil {
			f.refill()
			f.changed()
		}
	}
	entry.OnSubmitted = func(text string) {
		_, err := f.draft.paste(text)
		note.Fail(err)
	}
	return widgets.Labelled(i18n.Text("Paste the warehouse's JDBC URL or its page's address, to fill in the fields"), entry, note)
}

func (f *form) refill() {
	a := &f.draft.address
	f.fields.Objects = []fyne.CanvasObject{
		pair(f.field(i18n.Text("Server hostname"), &a.Host, "dbc-1234.cloud.databricks.com"), f.field(i18n.Text("HTTP path"), &a.Path, "/sql/1.0/warehouses/1a2b3c")),
		pair(
			pair(f.field(i18n.Text("Catalog"), &a.Catalog, i18n.Text("The default")), f.field(i18n.Text("Schema"), &a.Schema, i18n.Text("The default"))),
			f.field(i18n.Text("Staging Volume, for fast loading"), &a.Volume, "catalog.schema.volume"),
		),
		f.signIn(),
	}
	f.fields.Refresh()
}

func (f *form) signIn() fyne.CanvasObject {
	a := &f.draft.address
	menu := widgets.NewSelect("", func(index int) {
		if a.Auth != signIns[index].auth {
			a.Auth, a.ClientID, f.draft.secret = signIns[index].auth, "", ""
			f.refill()
			f.changed()
		}
	})
	labels := make([]string, len(signIns))
	for i, way := range signIns {
		labels[i] = i18n.Text(way.label)
	}
	chosen := signIns[slices.IndexFunc(signIns, func(way signIn) bool { return way.auth == a.Auth })]
	menu.Offer(labels, i18n.Text(chosen.label))
	return widgets.Column(3, pair(widgets.Labelled(i18n.Text("Sign in with"), style.Outlined(menu)), f.credentials()), widgets.Caption(i18n.Text(chosen.help)).Cutting())
}

func (f *form) credentials() fyne.CanvasObject {
	a := &f.draft.address
	switch {
	case a.Auth == databricks.AuthServicePrincipal:
		return pair(f.field(i18n.Text("Client ID"), &a.ClientID, ""), f.secret(i18n.Text("Client secret")))
	case a.Auth == databricks.AuthProfile:
		return f.field(i18n.Text("Profile"), &a.Profile, "DEFAULT")
	case a.Auth.TakesSecret():
		return f.secret(i18n.Text("Token"))
	}
	return widgets.Row(0)
}

func (f *form) secret(label string) fyne.CanvasObject {
	entry := f.entry((*string)(&f.draft.secret), "")
	if entry.Password = true; f.draft.keepsSecret() {
		entry.PlaceHolder = i18n.Text("Unchanged")
	}
	return widgets.Labelled(label, entry)
}
