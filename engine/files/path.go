package files

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// maxLinks bounds a chain of symbolic links, and so ends a cycle.
const maxLinks = 40

// resolvePath follows every symbolic link in a path, also where the file or its directories do not exist yet.
func resolvePath(path string) (string, error) {
	linkCount := 0
	resolved := followLinks(path, &linkCount)
	if linkCount > maxLinks {
		return "", fmt.Errorf("%s cannot be resolved: its symbolic links form a cycle. Choose another path.", path)
	}
	return resolved, nil
}

// followLinks never cleans an unresolved path, since ".." after a link is the parent of the link's target.
func followLinks(path string, linkCount *int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir, name := filepath.Split(strings.TrimRight(filepath.FromSlash(path), string(filepath.Separator)))
	if name == "" || *linkCount > maxLinks {
		return path
	}
	dir = followLinks(dir, linkCount)
	target, err := os.Readlink(filepath.Join(dir, name))
	if err != nil {
		return filepath.Join(dir, name)
	}
	if !filepath.IsAbs(target) {
		target = dir + string(filepath.Separator) + target
	}
	*linkCount++
	return followLinks(target, linkCount)
}

// IsSameFile reports whether two paths name one file or directory, through any links. It need not exist yet.
func IsSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	if errA == nil || errB == nil {
		return errA == nil && errB == nil && os.SameFile(infoA, infoB)
	}
	a, errA = resolvePath(a)
	b, errB = resolvePath(b)
	if errA != nil || errB != nil || filepath.Dir(a) == a {
		return false
	}
	nameA, nameB := filepath.Base(a), filepath.Base(b)
	ignoresCase := runtime.GOOS == "windows" || runtime.GOOS == "darwin"
	return (nameA == nameB || ignoresCase && strings.EqualFold(nameA, nameB)) && IsSameFile(filepath.Dir(a), filepath.Dir(b))
}

// IsInside reports whether the destination lies in a directory, at any depth.
func (d Destination) IsInside(dir string) bool {
	for path := d.Path; filepath.Dir(path) != path; path = filepath.Dir(path) {
		if IsSameFile(filepath.Dir(path), dir) {
			return true
		}
	}
	return false
}
