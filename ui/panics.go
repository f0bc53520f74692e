package ui

import (
	"errors"
	"fmt"
	"os"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/document"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// A panicBanner shows the latest recovered panic, across the window, until it is dismissed.
// It is not a dialog, which would take the keys of a user who is typing.
type panicBanner struct {
	object  *fyne.Container
	message *widgets.Note
}

func (s *mainWindow) newPanicBanner() *panicBanner {
	b := &panicBanner{message: widgets.NewNote()}
	dismiss := widgets.Button(i18n.Text("Dismiss"), func() { s.showPanicMessage("") })
	b.object = widgets.Panel(0, widgets.Pad(2, 8, widgets.Trailing(b.message, container.NewCenter(dismiss))))
	b.object.Hide()
	return b
}

func (s *mainWindow) showPanicMessage(message string) {
	s.panicBanner.message.Say(message, widget.DangerImportance)
	widgets.Show(s.panicBanner.object, message != "")
	s.window.Content().Refresh()
}

// reportPanic logs and shows a recovered panic. It ignores a repeat of the one that shows.
func (s *mainWindow) reportPanic(recovered widgets.Panic) {
	path := crashLog(s.workspace.Dir)
	message := i18n.Format("Internal error: %s. The operation was stopped, and the details are in %s.", widgets.OneLine(recovered.Cause), path)
	if message == s.panicBanner.message.Text {
		return
	}
	if size, err := appendPanic(path, recovered); err != nil {
		fmt.Fprintf(os.Stderr, "panic: %s\n%s\nIt cannot be logged: %v\n", recovered.Cause, recovered.Stack, err)
	} else {
		s.desk.CrashLog = size // so that the next start reports no crash
		s.rememberDesk()
	}
	s.showPanicMessage(message)
	if s.window.Canvas().Overlays().Top() != nil { // which may cover the banner
		widgets.ShowError(s.window, i18n.Text("Internal error"), errors.New(message))
	}
}

// appendPanic adds a panic to the log at path, and returns the log's new size.
func appendPanic(path string, recovered widgets.Panic) (size int64, err error) {
	log, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	if _, err := fmt.Fprintf(log, "panic: %s [recovered %s]\n\n%s\n", recovered.Cause, time.Now().Format(time.RFC3339), recovered.Stack); err != nil {
		return 0, err
	}
	info, err := log.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// A recoveringSaver turns a panic in a save, which runs on a timer's goroutine, into a failed save.
type recoveringSaver struct{ saver document.Saver }

func (r recoveringSaver) SaveLeased(loaded storage.Entry, f *flow.Flow) (saved storage.Entry, err error) {
	if panicErr := widgets.CatchPanic(func() { saved, err = r.saver.SaveLeased(loaded, f) }); panicErr != nil {
		return loaded, panicErr
	}
	return saved, err
}

func (r recoveringSaver) SaveAsRecoveryVersion(loaded storage.Entry, f *flow.Flow) (saved storage.Entry, err error) {
	if panicErr := widgets.CatchPanic(func() { saved, err = r.saver.SaveAsRecoveryVersion(loaded, f) }); panicErr != nil {
		return loaded, panicErr
	}
	return saved, err
}

// bindPanicHandlers makes each task that has a visible or a repeating state leave that state after a panic.
func (d *Designer) bindPanicHandlers() {
	d.checking.OnPanic = func(err error) {
		d.previews.awaitsCheck, d.previews.page = false, nil
		d.previews.watching.Stop()
		d.dropOutputs()
		d.results.Data.Fail(err)
	}
	d.previewing.OnPanic = func(err error) {
		d.previews.loading, d.previews.page = false, nil
		d.results.Data.Fail(err)
	}
	d.reading.OnPanic = func(err error) { d.results.Table.Fail(err) }
	d.watching.OnPanic = func(error) { d.watch(watchDelay) } // it renews the lease
}
