package storage

import "syscall"

// mountedLocally is MNT_LOCAL.
const mountedLocally = 0x1000

func onNetwork(dir string) bool {
	var volume syscall.Statfs_t
	return syscall.Statfs(dir, &volume) == nil && volume.Flags&mountedLocally == 0
}
