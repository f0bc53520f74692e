package fingerprint

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestAFileOfTheSameSizeAndTimeHasAnotherStamp(t *testing.T) {
	path, then := filepath.Join(t.TempDir(), "a.csv"), time.Unix(1e9, 0)
	write := func(path, text string) error {
		return errors.Join(os.WriteFile(path, []byte(text), 0o600), os.Chtimes(path, then, then))
	}
	if Of(path) != (Stamp{}) {
		t.Error("a missing file has a stamp")
	}
	for _, change := range []struct {
		name string
		do   func() error
	}{
		{"created", func() error { return write(path, "one") }},
		{"written in place", func() error { return write(path, "two") }},
		{"replaced", func() error { return errors.Join(write(path+".new", "six"), os.Rename(path+".new", path)) }},
	} {
		before := Of(path)
		for !before.Settled() {
			time.Sleep(fineTick)
		}
		if _, _ = os.ReadFile(path); Of(path) != before {
			t.Errorf("reading changed the stamp before the file was %s", change.name)
		}
		if err := change.do(); err != nil {
			t.Fatal(err)
		}
		if Of(path) == before {
			t.Errorf("the file was %s, and has the same stamp", change.name)
		}
	}
}

func TestAWholeSecondSettlesSlowly(t *testing.T) {
	now := time.Now().Add(time.Second) // the test may be held up
	if (Stamp{modified: now.Truncate(time.Second).UnixNano()}).Settled() {
		t.Error("a time in whole seconds has settled at once")
	}
}

func TestAStampWithNoTimeOfChangeIsNotConclusive(t *testing.T) {
	const even, odd = 1e18, 1e18 + 1234
	for times, want := range map[[2]int64]bool{{even, 0}: false, {even, even}: false, {even, odd}: true, {odd, odd}: true} {
		if s := (Stamp{modified: times[0], identity: identity{changed: times[1]}}); !s.Settled() || s.Conclusive() != want {
			t.Errorf("modified and changed at %v: want settled, and conclusive %t", times, want)
		}
	}
}
