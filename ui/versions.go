package ui

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// A versionPanel is the dialog that lists the open flow's versions, and compares two.
type versionPanel struct {
	*Designer
	modal       *widgets.Modal
	list        *widget.List
	against     *widgets.Select
	differences comparison
	note        *widgets.Note
	link        *widget.Button
	linked      *widgets.Text

	makeDefault, remove *widget.Button
	// versions are the newest first. picked is compared with base.
	versions     []storage.Version
	picked, base int
}

func (d *Designer) versionName(number int) string {
	if number == d.stored.Default {
		return i18n.Format("Version %d · default", number)
	}
	return i18n.Format("Version %d", number)
}

func (d *Designer) showVersions() {
	p := &versionPanel{Designer: d, note: widgets.NewNote(), differences: newComparison(), linked: widgets.Caption("").Cutting(), picked: d.stored.Loaded, base: d.stored.Default}
	p.list = widget.NewList(func() int { return len(p.versions) }, func() fyne.CanvasObject {
		return widgets.Pad(5, 8, widgets.Column(0, widgets.Heading("", 1).Cutting(), widgets.Caption("").Cutting(), widgets.Caption("").Cutting()))
	}, p.fill)
	p.list.OnSelected = func(at widget.ListItemID) { p.pick(p.versions[at].Number) }
	p.against = widgets.NewSelect("", func(index int) {
		p.base = p.versions[index].Number
		p.pick(p.picked)
	})
	p.makeDefault, p.remove = widgets.NewFlatButton(i18n.Text("Make default"), nil, func() { p.after(p.setDefault()) }), widgets.NewFlatButton(i18n.Text("Delete…"), nil, p.askToDelete)
	p.link = widgets.NewFlatButton("", nil, p.toggleLink)
	actions := widgets.Row(6, widgets.Primary(i18n.Text("Open"), p.openPicked), widgets.Button(i18n.Text("New from this…"), p.askForNew), style.Outlined(p.makeDefault), style.Outlined(p.remove))
	top := widgets.Column(8, actions, widgets.Row(8, widgets.Caption(i18n.Text("What differs from")), widgets.AtLeast(200, 0, style.Outlined(p.against))))
	right := widgets.Pad(0, 8, widgets.Above(top, p.differences.object))
	below := widgets.Column(0, p.note, widgets.Border(nil, nil, style.Outlined(p.link), nil, p.linked))
	p.modal = &widgets.Modal{Title: i18n.Text("Versions"), TitleAccessory: widgets.Caption(d.stored.Name), Body: widgets.Border(nil, below, widgets.AtLeast(260, 0, p.list), nil, right)}
	p.modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Close"), p.modal.Close)}
	p.modal.Show(d.window, 1000, 580)
	p.after(d.document.Save())
}

func (p *versionPanel) fill(at widget.ListItemID, object fyne.CanvasObject) {
	v, lines := p.versions[at], object.(*fyne.Container).Objects[0].(*fyne.Container).Objects
	title := p.versionName(v.Number)
	if v.Number == p.stored.Loaded {
		title = i18n.Format("%s · open", title)
	}
	lines[0].(*widgets.Text).Set(title, "")
	lines[1].(*widgets.Text).Set(v.Author+" · "+v.Created.Local().Format("2006-01-02 15:04"), style.ColorMuted)
	lines[2].(*widgets.Text).Set(v.Note, style.ColorMuted)
}

// after shows how an action ended, and the versions as they are now.
func (p *versionPanel) after(err error) {
	p.note.Fail(cmp.Or(err, p.reloadEntry()))
	p.versions = slices.Clone(p.stored.Versions)
	slices.Reverse(p.versions)
	p.link.SetText(i18n.Text("Link to a flow file…"))
	p.linked.Set(i18n.Text("A linked file follows the default version, for git or a shared folder."), style.ColorMuted)
	if path := p.stored.Link.Path; path != "" {
		p.link.SetText(i18n.Text("Unlink"))
		p.linked.Set(i18n.Format("The default version is kept in step with %s", path), style.ColorMuted)
	}
	p.base = p.versions[p.position(p.base)].Number
	p.list.UnselectAll()
	p.list.Refresh()
	p.list.Select(p.position(p.picked))
	p.modal.Body.Refresh()
}

// position is that of a version in the list, or the first if it has gone.
func (p *versionPanel) position(number int) int {
	return max(0, slices.IndexFunc(p.versions, func(v storage.Version) bool { return v.Number == number }))
}

func (p *versionPanel) pick(number int) {
	p.picked = number
	widgets.Enable(p.makeDefault, number != p.stored.Default)
	widgets.Enable(p.remove, number != p.stored.Default)
	names := make([]string, len(p.versions))
	for i, v := range p.versions {
		names[i] = p.versionName(v.Number)
	}
	p.against.Offer(names, p.versionName(p.base))
	before, _, err := p.workspace.LoadVersion(p.stored.ID, p.base)
	after, _, other := p.workspace.LoadVersion(p.stored.ID, number)
	switch err := cmp.Or(err, other); {
	case err != nil:
		p.differences.say(widgets.Sentence(err))
	case number == p.base:
		p.differences.say(i18n.Text("Choose another version, in the list or in the menu, to compare the two."))
	default:
		p.differences.show(before, after, p.versionName(p.base), p.versionName(number))
	}
}

func (p *versionPanel) openPicked() {
	if err := p.openVersion(p.stored.ID, p.picked); err != nil {
		p.after(err)
	} else {
		p.modal.Close()
	}
}

func (p *versionPanel) askForNew() {
	widgets.Ask(p.window, i18n.Format("New version from version %d", p.picked), i18n.Text("Note"), "", i18n.Text("Create"), func(note string) error {
		f, _, err := p.workspace.LoadVersion(p.stored.ID, p.picked)
		if err != nil {
			return err
		}
		added, err := p.workspace.AddVersion(p.stored.ID, f, strings.TrimSpace(note))
		if err == nil {
			p.picked = added.Loaded
			p.after(nil)
		}
		return err
	})
}

// setDefault loads the open version again, since undoing an edit of its parameters may no longer be allowed.
func (p *versionPanel) setDefault() error {
	if err := p.document.Save(); err != nil {
		return err
	} else if _, err := p.workspace.SetDefault(p.stored.ID, p.picked); err != nil {
		return err
	}
	return p.reload(p.stored.Loaded)
}

func (p *versionPanel) askToDelete() {
	widgets.Confirm(p.window, i18n.Format("Delete version %d?", p.picked), i18n.Text("It cannot be brought back, unless it has run and is restored from the run history."), i18n.Text("Delete"), func() {
		_, err := p.workspace.DeleteVersion(p.stored.ID, p.picked)
		if err == nil && p.picked == p.stored.Loaded {
			err = p.reload(0)
		}
		p.after(err)
	})
}

func (p *versionPanel) toggleLink() {
	if p.stored.Link.Path != "" {
		_, err := p.workspace.Link(p.stored.ID, "")
		p.after(err)
		return
	}
	p.askForFile(i18n.Format("Link %s", p.stored.Name), p.Flow(), i18n.Text("Link"), func(path string) error {
		_, err := p.workspace.Link(p.stored.ID, path)
		p.after(nil)
		return err
	})
}

// reloadEntry reads the open flow's entry at once.
func (d *Designer) reloadEntry() error {
	stored, err := d.workspace.Watch(d.stored.ID)
	if err == nil {
		stored.Loaded = d.stored.Loaded
		d.stored = stored
		d.inspector.updateEntryLocks()
		d.toolbar.refresh()
		d.watch(0)
	}
	return err
}

func (d *Designer) askToRestore(run uint64) {
	widgets.Confirm(d.window, i18n.Text("Restore a run as a version"), i18n.Format("The flow as it was in run %d becomes a new version, with that run's values as a set. No table changes.", run), i18n.Text("Restore"), func() {
		err := d.leave()
		if err == nil {
			err = d.openAdded(d.workspace.RestoreRun(d.stored.ID, run))
		}
		if err != nil {
			widgets.ShowError(d.window, i18n.Text("The run cannot be restored"), err)
		}
	})
}
