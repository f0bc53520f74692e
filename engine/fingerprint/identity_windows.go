package fingerprint

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// basicInfo is FILE_BASIC_INFO.
type basicInfo struct {
	created, accessed, written, changed int64
	attributes, _                       uint32
}

func identify(path string) (id identity) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return id
	}
	// Asking for attributes alone neither fails on another program's lock nor stands in its way.
	const anyone = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	handle, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, anyone, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return id
	}
	defer windows.CloseHandle(handle) //nolint:errcheck // nothing was written
	var file windows.ByHandleFileInformation
	if windows.GetFileInformationByHandle(handle, &file) == nil {
		id.device, id.number = uint64(file.VolumeSerialNumber), uint64(file.FileIndexHigh)<<32|uint64(file.FileIndexLow)
	}
	var basic basicInfo
	err = windows.GetFileInformationByHandleEx(handle, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&basic)), uint32(unsafe.Sizeof(basic)))
	if err == nil && basic.changed != 0 { // FAT keeps no such time
		id.changed = (&windows.Filetime{LowDateTime: uint32(basic.changed), HighDateTime: uint32(basic.changed >> 32)}).Nanoseconds()
	}
	return id
}
