package tool

import (
	"errors"
	"path/filepath"
	"strings"

	"mescla/engine/files"
	"mescla/engine/relation"
)

// Output writes a file.
type Output struct {
	Path     string `key:"path" label:"File" edit:"save" hint:"result.csv or result.xlsx"`
	ForExcel bool   `key:"for_excel" label:"CSV for Excel"`
}

// Spec implements Tool.
func (*Output) Spec() Spec {
	return Spec{ID: "output", Title: "Output Data", Help: "Writes CSV, Excel, JSON or Parquet", Group: InOut, Inputs: input(DesktopRows)}
}

// Summary implements Tool.
func (t *Output) Summary() string { return fileName(t.Path) }

// Hides implements ConditionalSettings.
func (t *Output) Hides(key string) bool {
	return key == "for_excel" && !t.ForExcel && !strings.EqualFold(filepath.Ext(t.Path), ".csv")
}

// Build implements Tool.
func (t *Output) Build(env Env) ([]*relation.Relation, error) {
	if t.Path == "" {
		return nil, errors.New("name the file to write.")
	}
	destination, err := files.NewDestination(env.Path(t.Path))
	if t.ForExcel {
		destination = destination.ForExcel()
	}
	rows := env.Input("input")
	return one(rows.Derive(env.Node(), &relation.Export{Unary: relation.Unary{Input: rows}, Destination: destination}), err)
}
