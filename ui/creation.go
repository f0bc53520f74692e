package ui

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/dataspace"
	"mescla/engine/enum"
	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

var kindHelp = map[flow.Transform]string{
	flow.Plain:        "Reads and writes files and tables. No space applies.",
	flow.DLOTransform: "Reads DLOs and writes a new one. A preview shows one space's rows, and a run processes all rows.",
	flow.DMOTransform: "Reads the DMOs of one space and writes a new one there. The space's filters apply to the preview and to the run.",
}

// askForNewFlow asks for a flow's name and kind, and for a DMO transform's space.
func (d *Designer) askForNewFlow() {
	catalog, err := d.workspace.Spaces()
	if err != nil { // a plain flow needs none
		catalog = dataspace.New()
	}
	kind, labels := flow.Plain, i18n.Texts(enum.Labels(flow.Plain))
	name, help, problem := widgets.Entry("untitled", "", nil), widgets.NewNote(), widgets.NewNote()
	spaces := widgets.NewSelect(i18n.Text("Choose a space"), func(int) {})
	spaces.Offer(catalog.SpaceNames(), "")
	spaceRow, kinds := widgets.Labelled(i18n.Text("Space, which cannot be changed later"), style.Outlined(spaces)), &widget.RadioGroup{Options: labels, Horizontal: true, Required: true}
	m := &widgets.Modal{Title: i18n.Text("New flow"), Body: widgets.Column(8, widgets.Labelled(i18n.Text("Name"), name), widgets.Column(0, kinds, help), spaceRow, problem)}
	kinds.OnChanged = func(label string) {
		kind = flow.Transform(slices.Index(labels, label))
		help.Say(i18n.Text(kindHelp[kind]), widget.MediumImportance)
		widgets.Show(spaceRow, kind == flow.DMOTransform)
		m.Body.Refresh()
	}
	name.OnSubmitted = func(text string) {
		if err := d.createOfKind(strings.TrimSpace(text), kind, spaces.Selected); err != nil {
			problem.Fail(err)
			m.Body.Refresh()
		} else {
			m.Close()
		}
	}
	m.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), m.Close), widgets.Primary(i18n.Text("Create"), func() { name.OnSubmitted(name.Text) })}
	m.Show(d.window, 560, 380)
	kinds.SetSelected(labels[kind])
	d.window.Canvas().Focus(name)
	name.TypedShortcut(&fyne.ShortcutSelectAll{})
}

func (d *Designer) createOfKind(name string, kind flow.Transform, in string) error {
	f := newFlow(name)
	if f.Transform = kind; kind == flow.DMOTransform {
		if f.Space = in; in == "" {
			return errors.New("choose the transform's space.")
		}
	}
	return d.create(f, storage.Refuse)
}

// kindOf names a flow's kind to a person.
func kindOf(f *flow.Flow) string {
	if f.Space != "" {
		return i18n.Format("%s in the space %s", i18n.Text(enum.Of(f.Transform).Label), f.Space)
	}
	return i18n.Text(enum.Of(f.Transform).Label)
}
