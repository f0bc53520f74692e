package ui

import (
	"errors"
	"fmt"
	"os"

	"fyne.io/fyne/v2"

	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/connections"
	"mescla/ui/document"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

func newFlow(name string) *flow.Flow {
	home, _ := os.UserHomeDir()
	return &flow.Flow{Name: name, TimeZone: flow.SystemZone(), Dir: home}
}

// leave saves the open flow, and fails if it must stay open.
func (d *Designer) leave() error {
	if d.running != nil {
		return errors.New("the open flow is running. Wait for it, or cancel it.")
	}
	if err := d.document.Save(); err != nil {
		return fmt.Errorf("the open flow has edits that cannot be saved: %w. Save it as a copy first.", err)
	}
	return nil
}

// load shows a version of the open flow, or its default for 0.
func (d *Designer) load(version int) error {
	if err := d.leave(); err != nil {
		return err
	}
	f, entry, err := d.workspace.LoadVersion(d.stored.ID, version)
	if err == nil {
		d.begin(f, entry)
	}
	return err
}

func (d *Designer) begin(f *flow.Flow, entry storage.Entry) {
	d.reading.Stop()
	d.results.Changes.Say(i18n.Text("Plan shows what a run would change, and Test locally tries the flow on stand-ins. Neither writes anything."))
	d.tests.StandIns = nil
	d.show(f, entry)
	d.listRuns()
}

// activateTab follows the tab's coming to the front. Only then is a restored flow checked, which may ask a warehouse.
func (d *Designer) activateTab() {
	if !d.hasFlow() {
		d.window.Canvas().Focus(d.library.search)
		return
	}
	d.failedUnseen = false
	if d.window.Canvas().Focus(d.canvas); !d.awake {
		d.awake = true
		d.canvas.Fit()
	}
	if d.follow(); d.running == nil {
		d.recheck(0) // another tab may have changed a table, a connection or a space
	}
}

// end stops all that a closed tab does.
func (d *Designer) end() {
	d.document.Discard()
	for _, task := range []*widgets.Task{&d.checking, &d.previewing, &d.reading, &d.listing, &d.openingRun, &d.watching, &d.offering, &d.previews.watching, &d.spaces.counting} {
		task.Stop()
	}
	d.columnTasks.Stop()
	d.awake = false
	d.release()
}

// reload shows a version of the open flow as it is stored, and gives up the edits that are not saved.
func (d *Designer) reload(version int) error {
	f, entry, err := d.workspace.LoadVersion(d.stored.ID, version)
	if err == nil {
		d.document.Discard()
		d.show(f, entry)
	}
	return err
}

func (d *Designer) show(f *flow.Flow, entry storage.Entry) {
	if d.document != nil && len(flow.Compare(d.document.Flow(), f)) > 0 {
		d.tests.Results = nil
		d.outdatePlan()
	}
	d.columnTasks.Stop()
	d.document = document.New(recoveringSaver{d.workspace}, entry, f, func() { fyne.Do(d.afterSave) })
	d.document.Guard = d.guard
	d.editsDefault = d.editsDefault && entry.History() == d.stored.History()
	d.stored, d.outside, d.unlinked, d.report, d.wrote = entry, nil, nil, nil, nil
	if _, _, err := f.Resolve(d.focus); err != nil {
		d.focus = flow.Ref{}
	}
	d.redraw()
	d.inspector.show()
	d.showFocus()
	d.showTests()
	if d.awake {
		d.check(0)
	}
	d.watch(0)
}

// release ends the lease on the open flow. One that cannot be ended runs out.
func (d *Designer) release() {
	if d.stored.ID != 0 {
		_ = d.workspace.Release(d.stored.ID)
	}
}

// saveAsCopy keeps the flow under another name, as when it is locked or its edits cannot be saved.
func (d *Designer) saveAsCopy() { d.switchToSavedCopy(d.workspace.Add(d.Flow(), storage.Renumber)) }

func (d *Designer) saveAsVersion() {
	d.switchToSavedCopy(d.workspace.SaveAsRecoveryVersion(d.document.Entry(), d.Flow()))
}

// switchToSavedCopy opens the flow or the version that the edits have been stored as.
func (d *Designer) switchToSavedCopy(entry storage.Entry, err error) {
	if err == nil {
		d.document.Discard()
	}
	switch err := d.openAdded(entry, err); {
	case err != nil:
		widgets.ShowError(d.window, i18n.Text("The copy cannot be saved"), err)
	case entry.ID == d.stored.ID:
	case d.running == nil:
		d.closeTab(d)
	default:
		_ = d.reload(d.stored.Loaded) // the tab stays for its run, without the edits that went into the copy
	}
}

// showConnections saves first, since renaming a connection rewrites the stored flows.
func (d *Designer) showConnections() {
	_ = d.saveAll() // the banner reports a failure
	connections.Show(d.window, d.workspace, func() {
		for _, tab := range d.designers {
			tab.results.Changes.Outdate(i18n.Text("A connection has been edited since these changes were found."))
			opened := tab.document.Entry()
			_, stored, err := d.workspace.LoadVersion(opened.ID, opened.Loaded)
			if reloaded := err == nil && stored.Version() != opened.Version() && tab.load(opened.Loaded) == nil; !reloaded && tab == d {
				d.check(0)
			}
		}
	})
}

// refreshSchemas forgets what is remembered of the warehouses' tables, and looks again.
func (d *Designer) refreshSchemas() {
	for _, connection := range d.connections {
		if err := d.Engine().Refresh(connection); err != nil {
			d.showStatus(widgets.Sentence(err))
		}
	}
	d.showStatus(i18n.Text("Reading the tables' fields again."))
	d.check(0)
}

func (d *Designer) clearCache() {
	before := d.Engine().CacheSize()
	d.Engine().ClearCache()
	d.showStatus(i18n.Format("%s MB have been freed.", i18n.Thousands((before-d.Engine().CacheSize())>>20)))
}
