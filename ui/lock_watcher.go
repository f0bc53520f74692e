package ui

import (
	"context"
	"time"

	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// watchDelay is how often the designer looks at the open flow's lock, versions, linked file and runs.
const watchDelay = 1500 * time.Millisecond

// watch keeps the designer's lease, and notices what others do to the open flow.
func (d *Designer) watch(delay time.Duration) {
	id := d.stored.ID
	d.watching.Start(delay, func(context.Context) func() {
		stored, err := d.workspace.Watch(id)
		outside, unlinked := d.workspace.ReadExternalChange(id)
		return func() {
			if d.watch(watchDelay); err == nil { // saving reports a store that cannot be used
				d.notice(stored, outside, unlinked)
				d.refreshVisibleRuns()
			}
		}
	})
}

func (d *Designer) notice(stored storage.Entry, outside *flow.Flow, unlinked error) {
	wasLocked := d.readOnly()
	stored.Loaded = d.document.Entry().Loaded
	d.stored, d.outside, d.unlinked = stored, outside, unlinked
	saved, _ := d.document.State()
	switch version := stored.Version(); {
	case saved && d.window.Canvas().Overlays().Top() == nil && (version.Number == 0 || version.Revision > d.document.Entry().Version().Revision):
		if d.reload(version.Number) == nil {
			d.showStatus(i18n.Text("The flow was changed elsewhere, and has been loaded again."))
		}
	case d.readOnly() != wasLocked:
		d.inspector.show()
	}
	d.inspector.updateEntryLocks()
	d.toolbar.refresh()
}

func (d *Designer) readOnly() bool { return d.workspace.Editable(d.stored) != nil }

// afterSave follows each attempt to save.
func (d *Designer) afterSave() {
	if version := d.document.Rescued(); version != 0 && d.reload(d.stored.Loaded) == nil {
		d.showStatus(i18n.Format("Another user has the lock, so your unsaved edits are now version %d.", version))
	}
	d.toolbar.refresh()
}

func (d *Designer) askToTakeOver() {
	question := i18n.Format("It is locked by %s. They will no longer be able to edit it, and their unsaved edits will become a version of their own.", d.stored.Lock)
	widgets.Confirm(d.window, i18n.Format("Take over %s?", d.stored.Name), question, i18n.Text("Take over"), func() {
		if _, err := d.workspace.TakeOver(d.stored.ID, false); err != nil {
			widgets.ShowError(d.window, i18n.Text("The lock cannot be taken"), err)
		}
		d.watch(0)
	})
}
