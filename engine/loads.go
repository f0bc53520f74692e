package engine

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"mescla/engine/files"
	"mescla/engine/fingerprint"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
	"mescla/engine/warehouse/schemacache"
)

// LoadedFile is a file whose rows a write puts in a table. Its digest is that of its bytes.
type LoadedFile struct{ Path, Digest string }

// loadedFiles leaves out a merge, which can be repeated, and a file that cannot be read now.
func (s *session) loadedFiles(ctx context.Context, w *relation.Write) (loaded []LoadedFile) {
	if w.Mode == relation.MergeTables || s.testRun != nil {
		return nil
	}
	for _, path := range pathsOf(filesBehind(w.Source)) {
		if digest, err := digestOf(ctx, path); err == nil {
			loaded = append(loaded, LoadedFile{Path: path, Digest: digest})
		}
	}
	return loaded
}

// filesBehind returns the files that a relation is made from, other than through a write.
func filesBehind(rows *relation.Relation) (sources []files.Source) {
	rows.WalkUntil(relation.Is[*relation.Write], func(r *relation.Relation) {
		if file, is := r.Op.(*relation.File); is {
			sources = append(sources, file.Source)
		}
	})
	return sources
}

func pathsOf(sources []files.Source) (paths []string) {
	for _, source := range sources {
		paths = append(paths, source.Paths()...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

type fileVersion struct {
	path string
	fingerprint.Stamp
}

// digests hold those of the files last hashed, since the designer asks for them before a run and the run records them.
var digests = struct {
	sync.Mutex
	of map[fileVersion]string
}{of: map[fileVersion]string{}}

func digestOf(ctx context.Context, path string) (string, error) {
	version := fileVersion{path, fingerprint.Of(path)}
	lasting := version.Conclusive()
	digests.Lock()
	digest, known := digests.of[version]
	digests.Unlock()
	if known {
		return digest, nil
	}
	digest, err := hash(ctx, path)
	if err == nil && lasting && fingerprint.Of(path) == version.Stamp {
		digests.Lock()
		defer digests.Unlock()
		if len(digests.of) >= files.MaxFiles {
			clear(digests.of)
		}
		digests.of[version] = digest
	}
	return digest, err
}

func hash(ctx context.Context, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	sum := xxh3.New()
	_, err = io.Copy(sum, file)
	return fmt.Sprintf("%x", sum.Sum128().Bytes()), err
}

// Appends returns an outcome, with no counts, for each write of a flow that would append a file's rows to a table.
func (e *Engine) Appends(ctx context.Context, f *flow.Flow) (appends []WriteResult, err error) {
	if !slices.ContainsFunc(f.Nodes, func(node *flow.Node) bool {
		write, is := node.Tool.(*tool.Write)
		return is && write.Mode == relation.Append
	}) {
		return nil, nil
	}
	err = e.withSession(func(s *session) error {
		s.trust, s.announced = schemacache.Fresh, true
		c, err := s.compileWhole(ctx, f)
		if err != nil {
			return err
		}
		for _, effect := range c.effects {
			if w, is := effect.Op.(*relation.Write); is && w.Mode == relation.Append {
				outcome := newWriteResult(effect, w)
				outcome.Files = s.loadedFiles(ctx, w)
				appends = append(appends, outcome)
			}
		}
		return ctx.Err()
	})
	return appends, err
}
