package fingerprint

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"
)

// How long a file system's clock may stand still: a tick of the system's, or two seconds on FAT.
const (
	fineTick   = 20 * time.Millisecond
	coarseTick = 2 * time.Second
)

// Stamp identifies one version of a file. Stamps compare with ==, and print in full with %v.
type Stamp struct {
	size, modified int64
	mode           fs.FileMode
	identity
}

// identity is what a program that writes a file does not choose. Times are in Unix nanoseconds.
type identity struct {
	device, number uint64
	changed        int64
}

// Of returns the stamp of the file that a path leads to. It is the zero Stamp if there is none.
func Of(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	return Stamp{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode(), identity: identify(path)}
}

// Settled reports whether any later change must give another stamp.
// That is not so while the file system's clock may still show the time of the last change.
func (s Stamp) Settled() bool {
	last, tick := s.changed, fineTick
	if last == 0 {
		last = s.modified
	}
	if coarse(last) {
		tick = coarseTick
	}
	return time.Since(time.Unix(0, last)).Abs() > tick
}

func coarse(nanoseconds int64) bool { return nanoseconds%int64(10*time.Millisecond) == 0 }

// Conclusive reports whether the stamp has settled, and would also show a change that keeps the time of modification.
// FAT and exFAT keep no time of change, or give that of modification for it.
func (s Stamp) Conclusive() bool {
	return s.Settled() && s.changed != 0 && (s.changed != s.modified || !coarse(s.changed))
}

// Version is the stamps of some files, with their paths.
type Version struct {
	// Text differs if any stamp or path does.
	Text string
	Size int64
	// Settled and Conclusive hold if they do for every stamp.
	Settled, Conclusive bool
}

// VersionOf stamps some files.
func VersionOf(paths []string) Version {
	var text strings.Builder
	v := Version{Settled: true, Conclusive: true}
	for _, path := range paths {
		s := Of(path)
		fmt.Fprintf(&text, "%q%v ", path, s)
		v.Size, v.Settled, v.Conclusive = v.Size+s.size, v.Settled && s.Settled(), v.Conclusive && s.Conclusive()
	}
	v.Text = text.String()
	return v
}
