package ui

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

func crashLog(dir string) string { return filepath.Join(dir, "crash.log") }

func logCrashes(dir string) {
	log, err := os.OpenFile(crashLog(dir), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err == nil {
		err = errors.Join(debug.SetCrashOutput(log, debug.CrashOptions{}), log.Close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "A crash would not be logged:", err)
	}
}

// mentionCrash tells of each crash once.
func (s *mainWindow) mentionCrash() {
	path := crashLog(s.workspace.Dir)
	if log, err := os.Stat(path); err == nil && log.Size() != s.desk.CrashLog {
		if log.Size() > s.desk.CrashLog {
			s.front.showStatus(i18n.Format("Mescla crashed last time. Your saved edits are kept, and the details are in %s.", path))
		}
		s.desk.CrashLog = log.Size()
		s.rememberDesk()
	}
}

// restorable returns the damage that an error tells of, if a backup can mend it.
func restorable(err error) *storage.CorruptionError {
	if damaged, is := errors.AsType[*storage.CorruptionError](err); is && !damaged.Backup.IsZero() {
		return damaged
	}
	return nil
}

func (s *mainWindow) offerRestore(damaged *storage.CorruptionError) {
	note := widgets.NewNote()
	m := &widgets.Modal{Title: i18n.Text("The workspace is damaged"), Body: widgets.Above(note, widgets.Paragraph(i18n.Format(
		"Its flows, connections and run history cannot be read. The latest backup is of %s. Restoring it loses what was changed since, "+
			"except in the flows that are open. The damaged file is kept, and no table changes.", damaged.Backup.Local().Format(time.DateTime))))}
	m.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Not now"), m.Close), widgets.Primary(i18n.Text("Restore the backup"), func() {
		if err := s.restoreBackup(damaged); err != nil {
			note.Fail(err)
			m.Body.Refresh()
		} else {
			m.Close()
		}
	})}
	m.Show(s.window, 560, 260)
}

func (s *mainWindow) restoreBackup(damaged *storage.CorruptionError) error {
	if s.isRunning() {
		return errors.New("a flow is running. Wait for it, or cancel it.")
	}
	kept, err := damaged.Restore()
	if err != nil {
		return err
	}
	if len(s.designers) == 0 {
		err = s.restoreDesk(context.Background())
	} else {
		err = s.reopenTabs()
	}
	if kept == "" {
		s.front.showStatus(i18n.Text("The backup has been restored."))
	} else {
		s.front.showStatus(i18n.Format("The backup has been restored. The damaged file is %s.", kept))
	}
	return err
}

// reopenTabs stores a copy of each open flow that the backup does not hold as it is.
func (s *mainWindow) reopenTabs() error {
	var entries []storage.Entry
	for _, d := range s.designers {
		open := d.document.Flow()
		stored, entry, err := s.workspace.LoadVersion(d.stored.ID, d.stored.Loaded)
		if err != nil || entry.Trashed || !bytes.Equal(flow.Encode(stored), flow.Encode(open)) {
			if entry, err = s.workspace.Add(open, storage.Renumber); err != nil {
				return err
			}
		}
		entries = append(entries, entry)
	}
	for _, d := range slices.Clone(s.designers) {
		s.closeTab(d)
	}
	var err error
	for _, entry := range entries {
		err = errors.Join(err, s.openAdded(entry, nil))
	}
	return err
}
