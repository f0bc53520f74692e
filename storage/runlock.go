package storage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A runLock is a file that a run holds locked from its first record to its last. The system frees it if the process dies.
// The file is left only then, so it also shows that the run's latest record is complete.
type runLock struct {
	name string
	file *flock.Flock
}

func (s *Store) getRunLockDir() string { return filepath.Join(filepath.Dir(s.path), runLockDirName) }

func (s *Store) acquireRunLock() (*runLock, error) {
	if err := os.MkdirAll(s.getRunLockDir(), s.accessMask); err != nil {
		return nil, err
	}
	name := rand.Text()
	lock := &runLock{name: name, file: flock.New(filepath.Join(s.getRunLockDir(), name), flock.SetPermissions(s.getFileMode()))}
	if err := lock.file.Lock(); err != nil {
		return nil, err
	}
	return lock, nil
}

// release accepts nil.
func (l *runLock) release() {
	if l != nil {
		_ = os.Remove(l.file.Path()) // before the unlock, so that no reader takes the run for killed
		_ = l.file.Close()
		_ = os.Remove(l.file.Path()) // Windows removes only a closed file
	}
}

// resolveState completes a record that is not final: it sets Running, or else Error to how the run ended.
// Call it in the transaction that read the record, so that the run cannot finish in between.
func (s *Store) resolveState(run *Run) {
	if run.Lock == "" {
		return
	}
	lock := flock.New(filepath.Join(s.getRunLockDir(), run.Lock), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	switch isFree, err := lock.TryRLock(); {
	case err == nil && !isFree:
		run.Running = true
	case errors.Is(err, fs.ErrNotExist):
		run.Error = "the end of the run was not recorded. It may have made more writes than it reports."
	case err != nil:
		run.Error = fmt.Sprintf("the state of the run cannot be read: %v", err)
	case run.WritingNode != "":
		run.Error = fmt.Sprintf("the process ended during the write of %s, which may have been committed. Check its target before you run the flow again.", run.WritingNode)
	default:
		run.Error = "the process ended before the run finished. Only the writes that it reports were made."
	}
}
