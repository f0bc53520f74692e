package diskcache

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Budget is how many bytes of items a disk cache keeps.
const Budget = 4 << 30

const (
	lockName = "lock"
	// maxItems bounds their number, however small they are.
	maxItems = 256
)

// Cache is one user's items.
type Cache struct {
	dir string
	// Drafts is a directory on the same disk that is emptied if the process dies.
	Drafts string
	Budget int64
}

// New returns the disk cache that the user has under a directory. It touches nothing.
func New(root, drafts string) *Cache {
	return &Cache{dir: filepath.Join(root, strconv.Itoa(os.Getuid())), Drafts: drafts, Budget: Budget}
}

// Item is a directory that stays as it is until Release.
type Item struct {
	Dir     string
	release func() error
}

// Release lets the item be removed. It accepts nil.
func (i *Item) Release() {
	if i != nil {
		_ = i.release()
	}
}

func prefix(key string) string { return fmt.Sprintf("%.16x-", sha256.Sum256([]byte(key))) }

func (d *Cache) dirs() []string {
	entries, _ := os.ReadDir(d.dir)
	dirs := make([]string, len(entries))
	for i, entry := range entries {
		dirs[i] = filepath.Join(d.dir, entry.Name())
	}
	return dirs
}

// Find returns an item under a key that suits, or nil.
func (d *Cache) Find(key string, suits func(dir string) bool) *Item {
	for _, dir := range d.dirs() {
		if !strings.HasPrefix(filepath.Base(dir), prefix(key)) {
			continue
		}
		item := hold(dir)
		if item != nil && suits(dir) {
			_ = os.Chtimes(dir, time.Time{}, time.Now()) // which only decides what goes first
			return item
		}
		item.Release()
	}
	return nil
}

func hold(dir string) *Item {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
	if held, _ := lock.TryRLock(); !held {
		return nil
	}
	item := &Item{Dir: dir, release: lock.Close}
	if _, err := os.Stat(lock.Path()); err != nil { // it was removed just before the lock was had
		item.Release()
		return nil
	}
	return item
}

// Draft makes an item that no one else can find, and that Release removes.
func (d *Cache) Draft(fill func(dir string) error) (*Item, error) {
	dir, err := os.MkdirTemp(d.Drafts, "item")
	if err != nil {
		return nil, err
	}
	draft := &Item{Dir: dir, release: func() error { return os.RemoveAll(dir) }}
	if err := fill(dir); err != nil {
		draft.Release()
		return nil, err
	}
	return draft, nil
}

// Add makes an item, which takes the place of the others under its key.
func (d *Cache) Add(key string, fill func(dir string) error) (*Item, error) {
	draft, err := d.Draft(fill)
	if err != nil {
		return nil, err
	}
	defer draft.Release()
	dir := filepath.Join(d.dir, prefix(key)+rand.Text()[:8])
	err = errors.Join(os.WriteFile(filepath.Join(draft.Dir, lockName), nil, 0o600), os.MkdirAll(filepath.Dir(d.dir), 0o777), os.MkdirAll(d.dir, 0o700))
	if err == nil {
		err = os.Rename(draft.Dir, dir)
	}
	item := hold(dir)
	if item == nil {
		return nil, errors.Join(err, errors.New("the item was removed as it was added"))
	}
	d.trim(d.Budget, prefix(key))
	return item, nil
}

// Trim removes the items that have gone unused for longest, until the rest are within the budget.
func (d *Cache) Trim() { d.trim(d.Budget, "") }

// Clear removes every item that nobody is reading.
func (d *Cache) Clear() { d.trim(-1, "") }

// Size returns how many bytes the items hold.
func (d *Cache) Size() int64 { return sizeOf(d.dir) }

func (d *Cache) trim(budget int64, superseded string) {
	dirs, used := d.dirs(), map[string]time.Time{}
	for _, dir := range dirs {
		if info, err := os.Stat(dir); err == nil {
			used[dir] = info.ModTime()
		}
	}
	slices.SortFunc(dirs, func(a, b string) int { return used[b].Compare(used[a]) })
	for _, dir := range dirs {
		size := max(sizeOf(dir), d.Budget/maxItems)
		unwanted := size > budget || superseded != "" && strings.HasPrefix(filepath.Base(dir), superseded)
		if !unwanted || !remove(dir) {
			budget -= size
		}
	}
}

// remove takes the lock's file first, since an item without one is never read.
func remove(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
	held, err := lock.TryLock()
	if held {
		_ = os.Remove(lock.Path())
		_ = lock.Close()
	}
	return (held || errors.Is(err, fs.ErrNotExist)) && os.RemoveAll(dir) == nil
}

func sizeOf(dir string) (size int64) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
		return nil
	})
	return size
}
