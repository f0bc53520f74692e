package engine

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"mescla/engine/files"
	"mescla/engine/fingerprint"
	"mescla/engine/tool"
	"mescla/engine/warehouse/schemacache"
)

// rememberedFiles bounds how many files the engine remembers.
const rememberedFiles = 256

// An openedFile is what reading a file's start came to, or else the layout cache for all ways to read it.
// The engine remembers it, so that an edit does not read the file again. A run takes only the layout cache, and types its rows again.
type openedFile struct {
	source      files.Source
	err         error
	layoutCache *files.LayoutCache
	// version is that of the files when they were read.
	version fingerprint.Version
}

// versionOf tells apart the files that a path names, and their versions.
func versionOf(path string) (fingerprint.Version, error) {
	paths, err := files.Match(path)
	version := fingerprint.VersionOf(paths)
	version.Text = fmt.Sprintf("%q %s", path, version.Text)
	return version, err
}

func (s *session) file(ctx context.Context, path string, options files.Options) (files.Source, error) {
	version, err := versionOf(path)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprintf("%s %#v", version.Text, options)
	s.versions[path] = version.Text
	file, known := s.recall(key)
	if !known {
		shelved, known := s.recall(version.Text)
		if !known {
			shelved = openedFile{layoutCache: new(files.LayoutCache), version: version}
			s.keep(ctx, version.Text, shelved)
		}
		file.version = shelved.version
		file.source, file.err = shelved.layoutCache.Open(ctx, s.desktop, path, options)
	}
	s.keep(ctx, key, file)
	return file.source, file.err
}

// checkUnchanged rejects to go on if a file is not as it was when the flow was compiled, since its rows may be of neither version.
func (s *session) checkUnchanged() error {
	for _, path := range slices.Sorted(maps.Keys(s.versions)) {
		if now, _ := versionOf(path); now.Text != s.versions[path] {
			return fmt.Errorf("%s has changed or gone while the flow was reading it. Run the flow again once the file is complete.", filepath.Base(path))
		}
	}
	return nil
}

func (s *session) recall(key string) (openedFile, bool) {
	file, known := s.files[key]
	if known {
		return file, true
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if file, known = s.sources[key]; s.trust == schemacache.Fresh && (file.layoutCache == nil || !file.version.Conclusive) {
		return openedFile{}, false
	}
	return file, known
}

func (s *session) keep(ctx context.Context, key string, file openedFile) {
	if ctx.Err() != nil {
		return
	}
	if s.files[key] = file; !file.version.Settled {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.sources) >= rememberedFiles {
		clear(s.sources)
	}
	s.sources[key] = file
}

// finalizeSchemas reads to the end each of the session's files that is provisional and accepted, and reports whether there was one.
// What it finds, a rejection included, shows when the flow is compiled again.
func (s *session) finalizeSchemas(ctx context.Context, accepts func(files.Source) bool) bool {
	settled := false
	for key, file := range s.files {
		if guess := file.source; guess != nil && guess.Provisional() && accepts(guess) {
			file.source, file.err = guess.FinalizeSchema(ctx, s.desktop)
			s.keep(ctx, key, file)
			s.announceLate(guess, file.source)
			settled = true
		}
	}
	return settled && ctx.Err() == nil
}

// announceLate tells of the notes that only a whole file gave, since a session announces its warnings once.
func (s *session) announceLate(guess, settled files.Source) {
	known := files.GetInferenceReport(guess).Notes
	for _, note := range files.GetInferenceReport(settled).Notes {
		if !s.nonInteractive && !slices.ContainsFunc(known, func(other error) bool { return other.Error() == note.Error() }) {
			s.reportWarning(note.Error())
		}
	}
}

var _ tool.FileEnv = (*compiler)(nil)

// retryOnSchemaMismatch repeats an attempt that failed on a wrong guess about a file, once the guess is corrected.
func (s *session) retryOnSchemaMismatch(ctx context.Context, attempt func() error) error {
	for {
		switch err := attempt(); {
		case err != nil && files.IsUnparsedColumn(err) && !s.disableColumnPruning:
			s.disableColumnPruning = true
		case err == nil || !files.IsSchemaMismatch(err):
			return err
		case !s.finalizeSchemas(ctx, func(files.Source) bool { return true }):
			return cmp.Or(ctx.Err(), err)
		}
		s.cleanUp()
	}
}
