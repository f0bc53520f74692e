package storage

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

const (
	storeFileName  = "mescla.db"
	backupDirName  = "backups"
	runLockDirName = "running"
)

// getAccessMask returns the permission bits that a workspace's files may have. The group has access only to a directory
// that it can write to, which is how several users share a workspace. Other users never have.
func getAccessMask(directory fs.FileInfo) fs.FileMode {
	if mode := directory.Mode(); mode&0o020 != 0 && mode&fs.ModeSticky == 0 {
		return 0o770
	}
	return 0o700
}

// holdsData reports whether an entry of a workspace holds data and has no private subdirectory for it.
func holdsData(name string) bool {
	return strings.HasPrefix(name, storeFileName) || strings.HasPrefix(name, "local.duckdb") || name == backupDirName || name == runLockDirName
}

func isForeign(entry fs.DirEntry) bool {
	return !holdsData(entry.Name()) && !slices.Contains([]string{"cache", "crash.log", "samples", "schemas", "scratch", "snapshots"}, entry.Name())
}

// restrictAccess clears the permission bits outside mask from a workspace's data, and from its directory unless that is
// also used for something else. Windows has inherited access lists, which it leaves as they are.
func restrictAccess(directory string, mask fs.FileMode) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	entries, err := os.ReadDir(directory)
	for _, entry := range entries {
		if holdsData(entry.Name()) {
			err = errors.Join(err, restrictMode(filepath.Join(directory, entry.Name()), mask))
		}
	}
	backups, _ := os.ReadDir(filepath.Join(directory, backupDirName))
	for _, backup := range backups {
		if strings.HasSuffix(backup.Name(), ".db") {
			_ = restrictMode(filepath.Join(directory, backupDirName, backup.Name()), mask) // its directory protects it too
		}
	}
	if info, statErr := os.Stat(directory); statErr == nil && info.Mode()&fs.ModeSticky == 0 && !slices.ContainsFunc(entries, isForeign) && restrictMode(directory, mask) == nil {
		return nil
	}
	return err
}

func restrictMode(path string, mask fs.FileMode) error {
	info, err := os.Stat(path)
	if err == nil && info.Mode().Perm()&^mask != 0 {
		err = os.Chmod(path, info.Mode()&^(fs.ModePerm&^mask))
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
