package ui

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/alteryx"
	"mescla/engine/flow"
	"mescla/ui/connections"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// askForFile asks for the path of a flow's file, and stays open while accept rejects it.
func (d *Designer) askForFile(title string, f *flow.Flow, verb string, accept func(path string) error) {
	browse := func(entry *widget.Entry) fyne.CanvasObject {
		return widgets.Button(i18n.Text("Folder…"), func() {
			dir, name := filepath.Split(entry.Text)
			widgets.ChooseDir(d.window, dir, func(dir string) { entry.SetText(filepath.Join(dir, name)) })
		})
	}
	widgets.Ask(d.window, title, i18n.Text("Flow file"), filepath.Join(f.Dir, f.Name+flow.Suffix), verb, func(path string) error { return accept(f.Absolute(path)) }, browse)
}

func (d *Designer) export(f *flow.Flow) {
	confirmed := ""
	d.askForFile(i18n.Format("Export %s", f.Name), f, i18n.Text("Export"), func(path string) error {
		if _, err := os.Stat(path); err == nil && path != confirmed {
			confirmed = path
			return errors.New("that file exists. Press Export again to replace it.")
		}
		return flow.WriteFile(path, f)
	})
}

// showOutsideChange compares the linked file with the default version, and stores it as a version either way.
func (d *Designer) showOutsideChange() {
	theirs, view := d.outside, newComparison()
	if own, _, err := d.workspace.Load(d.stored.ID); err != nil {
		view.say(widgets.Sentence(err))
	} else {
		view.show(own, theirs, i18n.Text("The default version"), i18n.Text("The file"))
	}
	help := widgets.NewNote()
	help.Say(i18n.Text("Either way the file's flow is kept, as a new version. The file then follows the default version again."), widget.MediumImportance)
	m := &widgets.Modal{Title: i18n.Text("The linked file has changed"), TitleAccessory: widgets.Caption(filepath.Base(d.stored.Link.Path)), Body: widgets.Border(nil, help, nil, nil, view.object)}
	taking := func(asDefault bool) func() {
		return func() {
			if err := d.takeOutsideChange(theirs, asDefault); err != nil {
				help.Fail(err)
			} else {
				m.Close()
			}
		}
	}
	m.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Later"), m.Close), widgets.Button(i18n.Text("Keep my default"), taking(false)), widgets.Primary(i18n.Text("Make the file the default"), taking(true))}
	m.Show(d.window, 860, 480)
}

func (d *Designer) takeOutsideChange(theirs *flow.Flow, asDefault bool) error {
	if err := d.leave(); err != nil {
		return err
	}
	added, err := d.workspace.TakeOutsideChange(d.stored.ID, theirs, asDefault)
	if err != nil || asDefault {
		return d.openAdded(added, err)
	}
	return d.reloadEntry()
}

// importPath imports a flow file or an Alteryx workflow, by its name.
func (d *Designer) importPath(path string, after func(error)) {
	if alteryx.IsWorkflow(path) {
		d.importWorkflow(path)
		return
	}
	f, err := flow.ReadFile(path)
	if after(err); err == nil {
		d.askForMissing(f, func() { after(d.storeImported(f, path)) })
	}
}

// storeImported stores a flow, as a further version if its name exists, and opens it.
func (d *Designer) storeImported(f *flow.Flow, path string) error {
	if err := d.saveAll(); err != nil {
		return err
	}
	return d.openAdded(d.workspace.Import(f, i18n.Format("Imported from %s", filepath.Base(path))))
}

// askForMissing asks what to use for each connection and directory that a flow names and this computer lacks. Then it calls done.
func (d *Designer) askForMissing(f *flow.Flow, done func()) {
	fields := widgets.Column(10)
	var answers []func()
	var inputs []*string
	for _, name := range d.workspace.MissingConnections(f) {
		menu := d.connectionMenu()
		add := widgets.Button(i18n.Text("Add a connection…"), func() { connections.Show(d.window, d.workspace, func() { d.offerConnections(menu) }) })
		fields.Add(widgets.Labelled(i18n.Format("In place of the connection %s", name), widgets.Trailing(style.Outlined(menu), add)))
		inputs = append(inputs, &menu.Selected)
		answers = append(answers, func() {
			if menu.Selected != "" {
				f.ReplaceConnection(name, menu.Selected)
			}
		})
	}
	for _, dir := range f.MissingDirs() {
		entry := widgets.Entry("", i18n.Text("Leave it as it is"), nil)
		fields.Add(widgets.Labelled(i18n.Format("In place of the folder %s", dir), widgets.Trailing(entry, widgets.Button(i18n.Text("Browse…"), func() { widgets.ChooseDir(d.window, f.Dir, entry.SetText) }))))
		inputs = append(inputs, &entry.Text)
		answers = append(answers, func() {
			if entry.Text != "" {
				f.ReplaceDir(dir, f.Absolute(entry.Text))
			}
		})
	}
	if len(answers) == 0 {
		done()
		return
	}
	m := &widgets.Modal{Title: i18n.Format("%s needs what is not here", f.Name), Body: container.NewVScroll(fields)}
	m.HasEdits = func() bool { return slices.ContainsFunc(inputs, func(text *string) bool { return *text != "" }) }
	m.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), m.Close), widgets.Primary(i18n.Text("Import"), func() {
		m.Close()
		for _, answer := range answers {
			answer()
		}
		done()
	})}
	m.Show(d.window, 680, 400)
}

func (d *Designer) connectionMenu() *widgets.Select {
	menu := widgets.NewSelect(i18n.Text("Keep its name"), func(int) {})
	d.offerConnections(menu)
	return menu
}

func (d *Designer) offerConnections(menu *widgets.Select) {
	menu.Offer(d.connectionNames(), menu.Selected)
}
