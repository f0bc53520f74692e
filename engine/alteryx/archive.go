package alteryx

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/files"
)

// The limits of a package.
const (
	maxEntries  = 10_000
	maxUnpacked = 2 << 30
)

// An archive is a .yxzp: a zip of a workflow and its files.
type archive struct{ *zip.ReadCloser }

func entryName(entry *zip.File) string { return strings.ReplaceAll(entry.Name, `\`, "/") }

func openArchive(file string) (archive, error) {
	reader, err := zip.OpenReader(file)
	if _, unopened := errors.AsType[*fs.PathError](err); unopened {
		return archive{}, err
	} else if reader == nil {
		return archive{}, fmt.Errorf("it is damaged, or is no package (%w). Export it again from Alteryx", err)
	}
	a := archive{reader}
	if err := a.check(); err != nil {
		return archive{}, errors.Join(err, a.Close())
	}
	return a, nil
}

// check can rely on the stated sizes, since package zip reads no more than them.
func (a archive) check() error {
	var size uint64
	for _, entry := range a.File {
		if name := entryName(entry); !filepath.IsLocal(name) || strings.Contains(name, ":") {
			return fmt.Errorf("its entry %q would lie outside its folder. Export it again from Alteryx", entry.Name)
		}
		size += min(entry.UncompressedSize64, maxUnpacked+1)
	}
	if len(a.File) > maxEntries || size > maxUnpacked {
		return fmt.Errorf("it holds more than the limit of %d files or %d GiB. Unzip it yourself, and convert its workflow", maxEntries, maxUnpacked>>30)
	}
	return nil
}

// workflow returns the only workflow, or else the one that is named as the package is, and the directory that it is in.
func (a archive) workflow(ctx context.Context, name string) (*workflow, string, error) {
	found := slices.DeleteFunc(slices.Clone(a.File), func(entry *zip.File) bool { return !hasExtension(entry.Name, ".yxmd", ".yxwz") })
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(entry *zip.File) bool { return !strings.EqualFold(stem(entryName(entry)), name) })
	}
	if len(found) != 1 {
		return nil, "", errors.New("it holds no workflow, or several. Unzip it, and convert each .yxmd file")
	}
	source, err := found[0].Open()
	if err != nil {
		return nil, "", err
	}
	defer source.Close()
	w, err := readWorkflow(ctx, source)
	return w, path.Dir(entryName(found[0])), err
}

// unpack writes the data files, and nothing else, into a new directory that is named like base. With none it makes no directory.
func (a archive) unpack(base string) (dir string, err error) {
	data := slices.DeleteFunc(slices.Clone(a.File), func(entry *zip.File) bool { return !entry.Mode().IsRegular() || !files.IsData(entry.Name) })
	if len(data) == 0 {
		return "", nil
	}
	if dir, err = newDir(base); err != nil {
		return "", err
	}
	for _, entry := range data {
		if err := extract(entry, filepath.Join(dir, entryName(entry))); err != nil {
			return "", errors.Join(fmt.Errorf("its entry %q cannot be unpacked: %w", entry.Name, err), os.RemoveAll(dir))
		}
	}
	return dir, nil
}

func newDir(base string) (string, error) {
	dir, err := base, os.MkdirAll(filepath.Dir(base), 0o755)
	for n := 2; err == nil; n++ {
		if err = os.Mkdir(dir, 0o755); !errors.Is(err, fs.ErrExist) {
			break
		}
		dir, err = base+"_"+strconv.Itoa(n), nil
	}
	return dir, err
}

func extract(entry *zip.File, to string) error {
	source, err := entry.Open()
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, source)
	return errors.Join(err, file.Close())
}
