//go:build unix

package fingerprint

import (
	"golang.org/x/sys/unix"
)

// identify asks again, since each system's syscall.Stat_t has its own name for the time of change.
func identify(path string) identity {
	var stat unix.Stat_t
	if unix.Stat(path, &stat) != nil {
		return identity{}
	}
	return identity{device: uint64(stat.Dev), number: stat.Ino, changed: stat.Ctim.Nano()} //nolint:unconvert // Dev is narrower on macOS
}
