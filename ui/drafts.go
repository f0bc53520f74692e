package ui

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"

	"mescla/engine/flow"
	"mescla/ui/document"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// errHeld says that an edit waits for the user to say which version it goes into.
var errHeld = errors.New("choose which version the edit goes into.")

// needsDraftQuestion reports whether the user has yet to choose between a draft and a default version that has written to production.
func (d *Designer) needsDraftQuestion() bool {
	return d.stored.IsDefault() && d.stored.Version().Production && !d.editsDefault && !d.readOnly()
}

// guard lets the document become the next flow, or says why not.
// It holds only whole edits, since the inspector locks its entries until the question is answered.
func (d *Designer) guard(next *flow.Flow) error {
	if err := d.workspace.Editable(d.stored); err != nil {
		return err
	}
	if !d.needsDraftQuestion() || len(flow.Compare(d.document.Flow(), next)) == 0 {
		return nil
	}
	if !d.isAskingForDraft { // else a background edit would replace the user's
		d.isAskingForDraft = true
		// Later, so that a dialog which made the edit has closed: closing one closes all above it.
		d.offering.Start(0, func(context.Context) func() { return func() { d.offerDraft(next) } })
	}
	return errHeld
}

// offerDraft asks which version a held edit goes into.
func (d *Designer) offerDraft(edited *flow.Flow) {
	d.askForDraft(edited, d.inspector.show, func(isDraft bool) {
		if !isDraft {
			d.applyHistoryStep(func(open *document.Document) error {
				return open.Edit("", func(f *flow.Flow) error {
					*f = *edited.Clone()
					return nil
				})
			})
		}
	})
}

// askForDraft calls onClose, which may be nil, when the dialog closes.
// Unless the user cancels, it then opens draft as a new version or unlocks the default version, and calls onAnswer.
func (d *Designer) askForDraft(draft *flow.Flow, onClose func(), onAnswer func(isDraft bool)) {
	number := d.stored.Version().Number
	question := i18n.Format("Version %d is the default, and has written to production. An edit to it changes its next run. "+
		"A draft is a new version, which runs only when you choose it.", number)
	d.isAskingForDraft = true
	m := &widgets.Modal{Title: i18n.Text("Make a draft?"), Body: widgets.Paragraph(question), OnClose: func() {
		d.isAskingForDraft = false
		if onClose != nil {
			onClose()
		}
	}}
	m.Right = []fyne.CanvasObject{
		widgets.Button(i18n.Text("Cancel"), m.Close),
		widgets.Button(i18n.Format("Edit version %d", number), func() {
			d.editsDefault = true
			m.Close()
			onAnswer(false)
		}),
		widgets.Primary(i18n.Text("Make a draft"), func() {
			m.Close()
			if err := d.openAdded(d.workspace.AddVersion(d.stored.ID, draft, i18n.Format("Draft of version %d", number))); err != nil {
				widgets.ShowError(d.window, i18n.Text("The draft cannot be opened"), err)
			} else {
				onAnswer(true)
			}
		}),
	}
	m.Show(d.window, 560, 220)
}

// updateEntryLocks keeps every key out of the inspector's entries while the draft question is due.
func (i *inspector) updateEntryLocks() {
	isLocked := i.designer.needsDraftQuestion()
	if isLocked {
		i.entryLocks.Lock(i.body, func(entry widgets.Focusable) {
			i.unlockEntries(func() { widgets.FocusIn(i.designer.window.Canvas(), entry) })
		})
	} else {
		i.entryLocks.Unlock()
	}
	if isLocked != i.lockNotice.Visible() {
		widgets.Show(i.lockNotice, isLocked)
		i.object.Refresh()
	}
}

// unlockEntries asks the draft question if that is due, and calls onUnlocked unless the user cancels.
func (i *inspector) unlockEntries(onUnlocked func()) {
	d := i.designer
	if !d.needsDraftQuestion() {
		onUnlocked()
		return
	}
	form, zone, controls, locks, offset := i.form, i.zone, i.body.Objects, i.entryLocks, i.object.Offset
	d.askForDraft(d.document.Flow(), nil, func(bool) {
		// A draft starts equal to the default version, so the controls stay valid, and the user's position in them is kept.
		i.form, i.zone, i.body.Objects, i.entryLocks = form, zone, controls, locks
		i.refresh()
		i.object.ScrollToOffset(offset)
		onUnlocked()
	})
}

func (i *inspector) newLockNotice() fyne.CanvasObject {
	edit := widgets.Button(i18n.Text("Edit…"), func() { i.unlockEntries(i.focusSettings) })
	notice := widgets.Panel(6, widgets.Pad(6, 10, widgets.Trailing(widgets.Help(i18n.Text("This version has written to production.")), edit)))
	notice.Hide()
	return notice
}
