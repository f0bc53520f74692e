package harvest

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Found is a phrase and where it stands.
type Found struct {
	Phrase
	Position token.Position
}

// Tree lists the phrases under some directories, but for those of tests and of the directories to skip.
func Tree(root fs.FS, dirs, skip []string) (all []Found, err error) {
	positions := token.NewFileSet()
	visit := func(name string, _ fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains(skip, name):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(positions, name, source, parser.SkipObjectResolution)
		for _, phrase := range In(file) {
			all = append(all, Found{phrase, positions.Position(phrase.Expr.Pos())})
		}
		return err
	}
	for _, dir := range dirs {
		if err := fs.WalkDir(root, dir, visit); err != nil {
			return nil, err
		}
	}
	return all, nil
}
