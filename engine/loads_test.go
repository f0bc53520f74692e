package engine_test

import (
	"os"
	"testing"
	"time"

	"mescla/engine/fingerprint"
)

func TestARememberedDigestIsNeverStale(t *testing.T) {
	s := newLocalHarness(t).withGoods(t)
	f := s.fileFlow(t, "7,nut\n", "mode: append")
	digest := func() string {
		for !fingerprint.Of(s.path("in.csv")).Settled() {
			time.Sleep(5 * time.Millisecond)
		}
		appends, err := s.Appends(t.Context(), f)
		must(t, err)
		return appends[0].Files[0].Digest
	}
	asked := digest()
	assertLinesEqual(t, "the recorded digest", []string{s.run(t, f)[0].Files[0].Digest}, asked)

	before, err := os.Stat(s.path("in.csv"))
	must(t, err)
	s.fileFlow(t, "8,nut\n", "mode: append")
	must(t, os.Chtimes(s.path("in.csv"), before.ModTime(), before.ModTime()))
	if digest() == asked {
		t.Error("other bytes of the same size and time have the same digest")
	}
}
