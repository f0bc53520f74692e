package storage

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"go.etcd.io/bbolt"
)

const (
	backupInterval = 5 * time.Minute
	keptBackups    = 5
	backupName     = "mescla-20060102T150405Z.db"
)

// CorruptionError is the error of a store whose file cannot be read, or is missing although it has backups.
type CorruptionError struct {
	// Backup is when the latest intact backup was made. It is zero if there is none.
	Backup time.Time

	store     *Store
	cause     string
	isMissing bool
}

func (s *Store) damaged(cause string) *CorruptionError {
	_, err := os.Stat(s.path)
	damaged := &CorruptionError{store: s, cause: cause, isMissing: errors.Is(err, fs.ErrNotExist)}
	for _, backup := range s.backups() {
		if candidate := (&Store{path: s.backupPath(backup)}); candidate.describeAbsence() == "" && candidate.Verify() == nil {
			damaged.Backup = backup
			break
		}
	}
	return damaged
}

func (d *CorruptionError) Error() string {
	path, backupDir, backupTime := d.store.path, d.store.getBackupDir(), d.Backup.Local().Format(time.DateTime)
	switch {
	case d.isMissing && d.Backup.IsZero():
		return fmt.Sprintf("%s is missing, and none of its backups is intact. Move %s away to start afresh.", path, backupDir)
	case d.isMissing:
		return fmt.Sprintf("%s is missing. Run mescla restore to go back to the backup of %s, or move %s away to start afresh.", path, backupTime, backupDir)
	case d.Backup.IsZero():
		return fmt.Sprintf("%s is damaged (%s), and has been left as it is. There is no intact backup of it. Move it and %s away to start afresh.", path, d.cause, backupDir)
	}
	return fmt.Sprintf("%s is damaged (%s), and has been left as it is. Run mescla restore to go back to the backup of %s.", path, d.cause, backupTime)
}

// Restore puts the latest intact backup in the place of the damaged file, and returns the path under which that is kept.
// The path is empty if the file was missing.
func (d *CorruptionError) Restore() (kept string, err error) {
	s := d.store
	if d.Backup.IsZero() {
		return "", d
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	backup, err := os.Open(s.backupPath(d.Backup))
	if err != nil {
		return "", err
	}
	defer backup.Close()
	draft, err := os.OpenFile(s.path+".restoring", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, s.getFileMode())
	if err != nil {
		return "", err
	}
	defer os.Remove(draft.Name())
	_, err = io.Copy(draft, backup)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return "", err
	}
	// A second name, so that at no moment is there no store.
	kept = s.path + time.Now().UTC().Format(".damaged-20060102T150405.000Z")
	if err := os.Link(s.path, kept); errors.Is(err, fs.ErrNotExist) {
		kept = ""
	} else if err != nil {
		return "", err
	}
	// The backup may hold an earlier record of a killed run, which its lock file would pass off as the last.
	_ = os.RemoveAll(s.getRunLockDir())
	s.broken, s.reportedCorruption = nil, false
	return kept, os.Rename(draft.Name(), s.path)
}

func (s *Store) getBackupDir() string { return filepath.Join(filepath.Dir(s.path), backupDirName) }

func (s *Store) backupPath(at time.Time) string {
	return filepath.Join(s.getBackupDir(), at.UTC().Format(backupName))
}

// backups returns when each was made, the latest first.
func (s *Store) backups() (times []time.Time) {
	entries, _ := os.ReadDir(s.getBackupDir())
	for _, entry := range slices.Backward(entries) {
		if at, err := time.Parse(backupName, entry.Name()); err == nil {
			times = append(times, at)
		}
	}
	return times
}

// backUp copies the store if a backup is due. A corrupt store is reported once and never copied, so that it cannot
// displace the intact backups. After any other failure the next change tries again. The caller holds the file's lock.
func (s *Store) backUp(db *bbolt.DB) {
	backups, now := s.backups(), time.Now()
	if s.reportedCorruption || len(backups) > 0 && now.Sub(backups[0]).Abs() < backupInterval {
		return
	}
	if db.View(recoverPanic(func(tx *bbolt.Tx) error { return verifyRecords(tx, func(record) error { return nil }) })) != nil {
		s.reportedCorruption = true
		s.notify("Warning: " + s.damaged(errGarbled.Error()).Error())
		return
	}
	err := s.writeBackup(s.backupPath(now), func(tempPath string) error {
		copied, err := bbolt.Open(tempPath, s.getFileMode(), &bbolt.Options{NoSync: true, NoGrowSync: true})
		if err != nil {
			return err
		}
		defer copied.Close()
		return cmp.Or(bbolt.Compact(copied, db, 16<<20), copied.Close())
	})
	for _, old := range backups[min(len(backups), keptBackups-1):] {
		if err == nil {
			err = os.Remove(s.backupPath(old))
		}
	}
}

// writeBackup has write create a temporary file, which it syncs and renames to path.
func (s *Store) writeBackup(path string, write func(tempPath string) error) error {
	tempPath := filepath.Join(s.getBackupDir(), "draft")
	if err := errors.Join(os.MkdirAll(s.getBackupDir(), s.accessMask), os.RemoveAll(tempPath)); err != nil {
		return err
	}
	defer os.Remove(tempPath)
	if err := write(tempPath); err != nil {
		return err
	}
	file, err := os.OpenFile(tempPath, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(tempPath, path)
}
