package diskcache

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestCacheIsBoundedPrivateAndKeepsItemsInUse(t *testing.T) {
	d := New(t.TempDir(), t.TempDir())
	d.Budget = 25
	add := func(key string, age time.Duration) *Item {
		item, err := d.Add(key, func(dir string) error { return os.WriteFile(filepath.Join(dir, "rows"), make([]byte, 10), 0o600) })
		if err != nil || os.Chtimes(item.Dir, time.Time{}, time.Now().Add(-age)) != nil {
			t.Fatal(err)
		}
		return item
	}
	has := func(key string) bool {
		item := d.Find(key, func(string) bool { return true })
		defer item.Release()
		return item != nil
	}
	add("oldest", 3*time.Hour).Release()
	add("again", 2*time.Hour).Release()
	add("again", 2*time.Hour).Release()
	if d.Size() > 20 {
		t.Errorf("an item and its successor are both kept: %d bytes", d.Size())
	}
	add("oldest", 3*time.Hour).Release()
	reading := add("read", time.Hour)
	if has("oldest") || !has("read") || d.Size() != 20 {
		t.Errorf("the depot holds %d bytes", d.Size())
	}
	if d.Clear(); has("again") || !has("read") {
		t.Error("clearing took the wrong items")
	}
	reading.Release()
	if d.Clear(); d.Size() != 0 {
		t.Error("something is left")
	}
	if info, _ := os.Stat(d.dir); info.Mode().Perm() != 0o700 {
		t.Errorf("the folder is %v", info.Mode())
	}
}
