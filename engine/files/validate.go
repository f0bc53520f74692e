package files

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/sync/errgroup"

	"mescla/engine/recovery"
	"mescla/engine/schema"
)

// ValidateCanonical returns a Source with the same rows that is faster to read to its end. It passes once over the bytes of plain
// CSV files. If every number and date in them is written as DuckDB prints it, DuckDB's own conversions, which round
// without a word, are exact, and the query need not check them. Otherwise it returns the source as it is.
func ValidateCanonical(ctx context.Context, source Source) Source {
	t, is := source.(*table)
	if !is || t.settled || t.proven || !t.raw() || t.pass(ctx, nil) != nil {
		return source
	}
	return t.asProven()
}

// raw reports whether the rows are the files' own bytes.
func (t *table) raw() bool {
	return !slices.ContainsFunc(t.parts, func(p *sourceFile) bool { return p.tidied != nil || gzipped(p.path) })
}

func (t *table) asProven() *table {
	proven := *t
	proven.proven, proven.found = true, sync.OnceValue(proven.gather)
	return &proven
}

// plainTypes has, for each of a part's own columns, its type if it is plain, and else Void.
func (t *table) plainTypes(part int) []schema.Type {
	types := make([]schema.Type, len(t.columnIndexes[part]))
	for own, at := range t.columnIndexes[part] {
		if c := t.columns[at]; c.plain {
			types[own] = c.readings[0].as
		}
	}
	return types
}

// pass checks that every row is plain. If it is given a way to, it also writes the rows of each share.
func (t *table) pass(ctx context.Context, writer func(part, share int) (*parquetWriter, error)) error {
	group, ctx := errgroup.WithContext(ctx)
	// A share gives up its processor before it waits for the disk.
	processors := make(chan struct{}, runtime.GOMAXPROCS(0))
	for i, p := range t.parts {
		types := t.plainTypes(i)
		for share := range provenShares {
			processors <- struct{}{}
			group.Go(func() (err error) {
				check := &rowCheck{separator: p.layout.separator, types: types}
				if writer != nil {
					check.fields = make([]span, len(types))
					check.into, err = writer(i, share)
				}
				if err == nil {
					err = recovery.Wrap(func() error { return check.share(ctx, p, int64(share)) })()
				}
				if <-processors; check.into != nil {
					err = errors.Join(err, recovery.Wrap(check.into.close)())
				}
				return err
			})
		}
	}
	return group.Wait()
}

var errUnproven = errors.New("the file is not plain")

const (
	provenShares = 8         // of a file, which are checked side by side
	provenBuffer = 256 << 10 // a longer row is not proven
)

// share checks the rows that begin in one share of a file. It takes every line end at a share's edge for a row's end.
// If that is wrong, the share before it ends inside quotes, and fails.
func (c *rowCheck) share(ctx context.Context, p *sourceFile, share int64) error {
	file, err := os.Open(p.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	buffer := make([]byte, provenBuffer+1+bufferPadding)
	from, to := lineAfter(file, info.Size()*share/provenShares, buffer), lineAfter(file, info.Size()*(share+1)/provenShares, buffer)
	if share == 0 && p.layout.header == 0 {
		from = afterMark(file)
	} else if share == 0 && slices.ContainsFunc(p.layout.names, func(name string) bool { return strings.Contains(name, "\n") }) {
		return errUnproven
	}
	for from >= 0 && from < to && ctx.Err() == nil {
		n, err := file.ReadAt(buffer[:min(provenBuffer, to-from)], from)
		if err != nil {
			return err
		}
		if from+int64(n) == info.Size() && buffer[n-1] != '\n' {
			buffer[n], n = '\n', n+1
		}
		taken := c.rows(buffer, bytes.LastIndexByte(buffer[:n], '\n')+1)
		if from += int64(taken); taken == 0 {
			return errUnproven
		}
		if c.into != nil && !utf8.Valid(buffer[:taken]) {
			return errUnproven
		} else if c.into != nil {
			if err := c.into.took(taken, max(0, to-from)); err != nil {
				return err
			}
		}
	}
	if from < 0 || to < 0 {
		return errUnproven
	}
	return ctx.Err()
}

// afterMark returns the length of a file's byte-order mark, or 0.
func afterMark(file *os.File) int64 {
	const mark = "\ufeff"
	start := make([]byte, len(mark))
	if _, _ = file.ReadAt(start, 0); string(start) == mark { // reading the rows reports a failure
		return int64(len(mark))
	}
	return 0
}

// lineAfter returns where the first line that begins after an offset does, or the file's size, or -1.
func lineAfter(file *os.File, offset int64, buffer []byte) int64 {
	n, err := file.ReadAt(buffer, offset)
	line, _, ended := bytes.Cut(buffer[:n], []byte{'\n'})
	switch {
	case bytes.IndexByte(bytes.TrimSuffix(line, []byte{'\r'}), '\r') >= 0: // a row may end there
		return -1
	case ended:
		return offset + int64(len(line)) + 1
	case errors.Is(err, io.EOF):
		return offset + int64(n)
	}
	return -1
}
