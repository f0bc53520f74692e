package storage

import (
	"slices"
	"syscall"
)

// networkKinds are statfs's numbers for NFS, SMB, CIFS, SMB2, AFS, kAFS, Ceph, Coda and 9P.
var networkKinds = []uint32{0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x5346414f, 0x6b414653, 0x00c36400, 0x73757245, 0x01021997}

func onNetwork(dir string) bool {
	var volume syscall.Statfs_t
	return syscall.Statfs(dir, &volume) == nil && slices.Contains(networkKinds, uint32(volume.Type))
}
