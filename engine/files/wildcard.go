package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// MaxFiles is the most files that one wildcard may match.
const MaxFiles = 10_000

// Match returns the files that a path names, in the order of their names. Unless a file has that very name,
// * stands for any letters and ? for one. It returns at least one file, or an error.
func Match(path string) ([]string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil && strings.ContainsAny(path, "*?"):
		return expand(path)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no file %s. Check the path, or choose the file again.", path)
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file. Choose a file, or end the path in a wildcard such as *.csv.", path)
	}
	return []string{path}, nil
}

func expand(wildcard string) ([]string, error) {
	paths, err := filepath.Glob(globOf(wildcard))
	if err != nil {
		return nil, err
	}
	paths = slices.DeleteFunc(paths, func(path string) bool {
		info, err := os.Stat(path) // a file that cannot be looked at fails when it is read
		return err == nil && !info.Mode().IsRegular() || isSkipped(wildcard, path)
	})
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s. Check the path.", wildcard)
	} else if len(paths) > MaxFiles {
		return nil, fmt.Errorf("%s matches more than the limit of %d files. Narrow it.", wildcard, MaxFiles)
	}
	if at := slices.IndexFunc(paths, func(path string) bool { return KindOf(path) != KindOf(paths[0]) }); at >= 0 {
		return nil, fmt.Errorf("%s and %s are of different formats. End the wildcard in one extension.", filepath.Base(paths[0]), filepath.Base(paths[at]))
	}
	return paths, nil
}

// isSkipped reports whether a wildcard passes over a file that it matches: a hidden one, or Excel's lock file.
func isSkipped(wildcard, path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, "~$") || name[0] == '.' && filepath.Base(wildcard)[0] != '.'
}

// MatchesWildcard reports whether Match would list the destination once it is written, under any of its names.
func (d Destination) MatchesWildcard(wildcard string) bool {
	if _, err := os.Stat(wildcard); err == nil || !strings.ContainsAny(wildcard, "*?") {
		return false
	}
	return matchesGlob(globOf(wildcard), d.Path, func(path string) bool { return isSkipped(wildcard, path) })
}

// matchesGlob compares a resolved path with the glob's existing matches, and then by name, since it may not exist yet.
func matchesGlob(glob, path string, skip func(path string) bool) bool {
	matches, _ := filepath.Glob(glob) // globOf makes no malformed pattern
	if slices.ContainsFunc(matches, func(match string) bool { return !skip(match) && IsSameFile(match, path) }) {
		return true
	}
	nameMatches, _ := filepath.Match(filepath.Base(glob), filepath.Base(path))
	return nameMatches && !skip(path) && filepath.Dir(glob) != glob &&
		matchesGlob(filepath.Dir(glob), filepath.Dir(path), func(string) bool { return false })
}

// globOf keeps only * and ? special, and lets the file's name have either case: *.csv must not pass over JULY.CSV.
func globOf(wildcard string) string {
	var glob strings.Builder
	name := len(wildcard) - len(filepath.Base(wildcard))
	for at, r := range wildcard {
		switch {
		case r == '[':
			glob.WriteString("[[]")
		case r == '\\' && filepath.Separator != '\\':
			glob.WriteString(`\\`)
		case at >= name && unicode.IsLetter(r):
			glob.WriteString("[" + string([]rune{r, unicode.ToLower(r), unicode.ToUpper(r)}) + "]")
		default:
			glob.WriteRune(r)
		}
	}
	return glob.String()
}

// nameIn is what a file is called among those of a path: its name, with the directories from the first that has a wildcard.
func nameIn(wildcard, path string) string {
	root := filepath.Dir(wildcard)
	for wildcard != path && strings.ContainsAny(root, "*?") {
		root = filepath.Dir(root)
	}
	name, _ := filepath.Rel(root, path)
	return filepath.ToSlash(name)
}

// runsOf cuts a list where an item is not like the one before it.
func runsOf[T any](items []T, alike func(a, b T) bool) [][]T {
	var runs [][]T
	start := 0
	for i := range items {
		if i+1 == len(items) || !alike(items[i], items[i+1]) {
			runs, start = append(runs, items[start:i+1]), i+1
		}
	}
	return runs
}

// A columnUnion matches the columns of several files by name.
type columnUnion struct {
	names []string
	index map[string]int
}

// addColumns adds the names that are new, and returns the index of each.
func (r *columnUnion) addColumns(names []string) []int {
	if r.index == nil {
		r.index = map[string]int{}
	}
	columnIndexes := make([]int, len(names))
	for i, name := range names {
		at, known := r.index[strings.ToLower(name)]
		if !known {
			at, r.names = len(r.names), append(r.names, name)
			r.index[strings.ToLower(name)] = at
		}
		columnIndexes[i] = at
	}
	return columnIndexes
}

// lacking returns a note for each file that is the first to lack a column.
func (r *columnUnion) lacking(paths []string, columnIndexes [][]int, options Options) (notes []error) {
	allow := offerUnless(options.AllowMissingColumns, Fix{"Write NULL for a missing column", func(o *Options) { o.AllowMissingColumns = true }})
	unreported := slices.Clone(r.names)
	for i, own := range columnIndexes {
		if len(own) == len(r.names) || len(own) == 0 {
			continue
		}
		missing := slices.Clone(unreported)
		for _, at := range own {
			missing[at] = ""
		}
		if missing = slices.DeleteFunc(missing, func(name string) bool { return name == "" }); len(missing) == 0 {
			continue
		}
		for _, name := range missing {
			unreported[r.index[strings.ToLower(name)]] = ""
		}
		note := ask(allow, "%s lacks %s, which other files have. Its rows get NULL there.", filepath.Base(paths[i]), listed(missing))
		notes = append(notes, note.withRisk(MissingColumns, missing...))
	}
	return notes
}

func checkNameField(field string, names []string) error {
	if field != "" && indexOf(names, field) >= 0 {
		return fmt.Errorf("there is a column %q already. Give file_name_field another name.", field)
	}
	return nil
}
