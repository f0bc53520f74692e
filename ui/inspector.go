package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/form"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// An inspector is the panel on the right: the selected node's form, or else the flow's own settings.
type inspector struct {
	designer *Designer
	object   *container.Scroll
	body     *fyne.Container

	form    *form.Form // nil while the flow's settings show
	problem *widgets.Note
	fixes   *fyne.Container
	zone    *references.Helper

	entryLocks *widgets.EntryLocks
	lockNotice fyne.CanvasObject
}

func newInspector(d *Designer) *inspector {
	i := &inspector{designer: d, body: widgets.Column(10), problem: widgets.NewNote(), fixes: widgets.Column(4), entryLocks: &widgets.EntryLocks{}}
	i.lockNotice = i.newLockNotice()
	i.object = container.NewVScroll(widgets.Pad(12, 14, widgets.Column(10, i.lockNotice, i.body)))
	return i
}

// show makes the panel again.
func (i *inspector) show() {
	d := i.designer
	if widgets.HoldsFocus(d.window.Canvas(), i.object) {
		d.window.Canvas().Focus(d.canvas)
	}
	i.entryLocks = &widgets.EntryLocks{}
	if node := d.Flow().Node(d.focus.Node); node != nil {
		i.form = form.New(d, node)
		i.body.Objects = []fyne.CanvasObject{toolHeading(node.Tool.Spec()), i.nodeName(node), i.form.Object, i.problem, i.fixes}
	} else {
		i.form, i.body.Objects = nil, i.flowSettings()
	}
	i.object.ScrollToTop()
	i.refresh()
}

// refresh shows what a new check found.
func (i *inspector) refresh() {
	i.fixes.Objects = nil
	if i.problem.Fail(nil); i.form != nil {
		i.form.Update()
		if problem := i.designer.problem(i.form.Node); problem != nil {
			i.problem.Fail(problem.Err)
			i.offerFixes(problem.Err)
		} else {
			i.problem.Say(widgets.Sentence(i.designer.warning(i.form.Node)), widget.WarningImportance)
		}
	} else if i.zone != nil {
		i.zone.Refresh()
	}
	i.updateEntryLocks()
	if i.designer.readOnly() {
		widgets.DisableAll(i.body)
	}
	i.object.Refresh()
}

// focusSettings gives the keyboard to the first of the tool's own settings, or else to the node's name.
func (i *inspector) focusSettings() {
	if c := i.designer.window.Canvas(); i.form == nil || !widgets.FocusFirst(c, i.form.Object) {
		widgets.FocusIn(c, i.object)
	}
}

// focusOn gives the keyboard to the field that a problem is about.
func (i *inspector) focusOn(problem error) {
	c := i.designer.window.Canvas()
	if i.form != nil && (widgets.FocusIn(c, i.form.FindControlForError(problem)) || widgets.FocusIn(c, i.form.Object)) {
		widgets.ScrollToFocused(c, i.object)
	}
}

func toolHeading(spec tool.Spec) fyne.CanvasObject {
	titles := widgets.Column(1, widgets.Heading(i18n.Text(spec.Title), 1.12).Cutting(), widgets.Help(i18n.Text(spec.Help)))
	return widgets.Border(nil, nil, style.ToolBadge(spec.ID, groupColors[spec.Group], 32), nil, widgets.Pad(0, 6, titles))
}

// checked is a setting that is stored only while its whole text is valid.
func (i *inspector) checked(label, text, hint string, set func(*flow.Flow, string) error, stored func(string)) (*fyne.Container, *widgets.ValidatedEntry) {
	d, problem, topic := i.designer, widgets.NewNote(), label+"@"+i.designer.focus.Node
	entry := widgets.NewValidatedEntry(text, hint, func(text string) error {
		text = strings.TrimSpace(text)
		err := d.document.Edit(topic, func(f *flow.Flow) error { return set(f, text) })
		if err == nil {
			stored(text)
		}
		return err
	}, func(err error) {
		problem.Fail(err)
		i.object.Refresh()
	})
	return widgets.Labelled(label, entry, problem), entry
}

func (i *inspector) nodeName(node *flow.Node) fyne.CanvasObject {
	d := i.designer
	labelled, _ := i.checked(i18n.Text("Name"), node.Name, "", func(f *flow.Flow, name string) error { return f.Rename(f.Node(i.form.Node), name) }, func(name string) {
		i.form.Node, d.focus.Node = name, name
		d.changed()
		d.canvas.SetSelection(canvas.Selection{Boxes: []string{name}})
	})
	return labelled
}

func (i *inspector) flowSettings() []fyne.CanvasObject {
	d := i.designer
	f := d.Flow()
	subtitle, advice := i18n.Text("The flow's settings"), i18n.Text("Select a node to set it up and see its data.")
	if f.Transform != flow.Plain {
		subtitle, advice = kindOf(f), i18n.Text(kindHelp[f.Transform])
	}
	zone, entry := i.checked(i18n.Text("Time zone"), f.TimeZone, "UTC", func(f *flow.Flow, name string) error {
		f.TimeZone = name
		return flow.CheckZoneSetting(name)
	}, func(string) { d.changed() })
	i.zone = references.New(d.Values)
	i.zone.Attach(entry, &entry.Entry, "")
	zone.Add(i.zone.Object)
	dir := widgets.Button(i18n.Text("Change…"), func() {
		widgets.ChooseDir(d.window, d.Flow().Dir, func(path string) {
			d.edit("", func(f *flow.Flow) error {
				f.Dir = path
				return nil
			})
			i.show()
		})
	})
	return []fyne.CanvasObject{
		widgets.Column(1, widgets.Heading(f.Name, 1.12).Cutting(), widgets.Caption(subtitle).Cutting()), zone,
		widgets.Labelled(i18n.Text("Relative paths start at"), widgets.Trailing(widgets.NewText(f.Dir).Cutting(), dir)), widgets.Help(advice),
	}
}

// offerFixes adds a button for each way out of a problem that has a few.
func (i *inspector) offerFixes(problem error) {
	for _, fix := range fixesFor(problem) {
		i.fixes.Add(widgets.Button(fix.label, func() {
			i.designer.edit("", func(f *flow.Flow) error { return fix.apply(f, f.Node(i.form.Node)) })
			i.show()
		}))
	}
}
