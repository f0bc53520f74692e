package flow

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// Absolute resolves a path of the flow's. It may begin with ~/ for the user's home.
func (f *Flow) Absolute(path string) string {
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(f.Dir, path)
}

// Relative shortens an absolute path that lies in the flow's directory.
func (f *Flow) Relative(path string) string {
	if inside, err := filepath.Rel(f.Dir, path); err == nil && filepath.IsLocal(inside) {
		return filepath.ToSlash(inside)
	}
	return path
}

// paths returns the settings that name a file.
func (f *Flow) paths() []tool.Text {
	var paths []tool.Text
	for _, text := range f.texts() {
		if (text.Edit == tool.OpenPath || text.Edit == tool.SavePath) && *text.Value != "" {
			paths = append(paths, text)
		}
	}
	return paths
}

func isRelative(path string) bool { return !filepath.IsAbs(path) && !strings.HasPrefix(path, "~/") }

// MoveTo gives the flow another directory, and rewrites its relative paths so that, with its own values, they name the same files.
func (f *Flow) MoveTo(dir string) {
	from, to := Flow{Dir: parameter.Escape(f.Dir)}, Flow{Dir: parameter.Escape(dir)}
	paths := f.paths()
	for _, table := range f.tables() {
		if table.Path != "" {
			paths = append(paths, tool.Text{Value: &table.Path})
		}
	}
	for _, path := range paths {
		if dir != f.Dir && isRelative(f.current(*path.Value)) {
			*path.Value = to.Relative(from.Absolute(*path.Value))
		}
	}
	f.Dir = dir
}

// MissingDirs returns the directories that the flow reads from, or writes to by an absolute path, and that this computer lacks.
func (f *Flow) MissingDirs() []string {
	var missing []string
	for _, path := range f.paths() {
		resolved, err := f.Values().Text(*path.Value)
		if err != nil || path.Edit == tool.SavePath && isRelative(resolved) {
			continue
		}
		dir := filepath.Dir(f.Absolute(resolved))
		if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) && !slices.Contains(missing, dir) {
			missing = append(missing, dir)
		}
	}
	return missing
}

// ReplaceDir looks in another directory for the files that lie in one. Where a parameter is the directory, its value changes.
// It reports whether there was such a file.
func (f *Flow) ReplaceDir(from, to string) (replaced bool) {
	for _, path := range f.paths() {
		if filepath.Dir(f.Absolute(f.current(*path.Value))) != from {
			continue
		}
		dir, name := filepath.Split(*path.Value)
		replaced = true
		if p := f.holder(strings.TrimRight(dir, `/\`)); p != nil {
			p.Value = f.Relative(to)
		} else if p := f.holder(*path.Value); p != nil {
			p.Value = f.Relative(filepath.Join(to, filepath.Base(p.Value)))
		} else {
			*path.Value = filepath.Join(parameter.Escape(f.Relative(to)), name)
		}
	}
	return replaced
}

// WriteFile writes a flow file whose paths name the same files as the flow's. It replaces a file whole or not at all.
func WriteFile(path string, f *Flow) error {
	moved := f.Clone()
	moved.Given, moved.Computed = nil, nil
	moved.MoveTo(filepath.Dir(path))
	return replaceFile(path, Encode(moved))
}

// AddTestTo adds a test to a flow file, and keeps the file's comments and its order of keys.
func AddTestTo(path string, test Test) error {
	data, err := readBounded(path)
	if err != nil {
		return err
	}
	var file yaml.Node
	if err := yaml.Unmarshal(data, &file); err != nil {
		return err
	}
	root := file.Content[0]
	if lookUp(root, "tests") == nil {
		root.Content = append(root.Content, plain("tests"), &yaml.Node{})
	}
	tests := lookUp(root, "tests")
	*tests = yaml.Node{Kind: yaml.SequenceNode, Content: append(tests.Content, encodeValue(reflect.ValueOf(test)))}
	return replaceFile(path, printed(&file))
}

func replaceFile(path string, content []byte) error {
	draft := filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".draft")
	if err := os.WriteFile(draft, content, 0o666); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return nil
}
