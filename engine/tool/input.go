package tool

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"mescla/engine/files"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Input reads a file, or all that a wildcard matches.
type Input struct {
	Path string `key:"path" label:"File" edit:"open" hint:"orders.xlsx or in/*.csv"`
	files.Options
}

// FileEnv is what an Env may also lend to Input Data.
type FileEnv interface {
	// MergeFields are the fields on which the node's rows are merged, and that no tool on the way sets.
	MergeFields() []string
}

// Spec implements Tool. The second output is there only while bad rows are sent to it.
func (t *Input) Spec() Spec {
	spec := Spec{ID: "input", Title: "Input Data", Help: "Reads CSV, Excel, JSON or Parquet", Group: InOut, Outputs: output(DesktopRows)}
	if t.BadRows {
		spec.Outputs = append(spec.Outputs, Port{Name: "bad_rows", Carries: DesktopRows})
	}
	return spec
}

// Summary implements Tool.
func (t *Input) Summary() string { return fileName(t.Path) }

// settingKinds lists the formats to which a setting applies, unless that is all.
var settingKinds = map[string][]files.Kind{
	"sheet": {files.Workbook}, "range": {files.Workbook}, "ignore_below": {files.Workbook},
	"merged_cells": {files.Workbook}, "empty_errors": {files.Workbook},
	"rows_at": {files.JSON}, "separator": {files.Delimited}, "encoding": {files.Delimited, files.JSON},
	"header_row": {files.Delimited, files.Workbook}, "no_header": {files.Delimited, files.Workbook},
	"first_row": {files.Delimited, files.Workbook}, "last_row": {files.Delimited, files.Workbook},
	"bad_rows": {files.Delimited, files.Workbook, files.JSON},
}

// Hides implements ConditionalSettings.
func (t *Input) Hides(key string) bool {
	switch kinds, particular := settingKinds[key]; {
	case key == "path" || key == "bad_rows" && t.BadRows:
		return false
	case t.Path == "", key == "header_row" && t.NoHeader, key == "ignore_below" && t.Range == "", key == "ignore_bad_rows" && !t.BadRows,
		key == "allow_missing_columns" && !strings.ContainsAny(t.Path, "*?$"):
		return true
	default: // a parameter may stand for the extension
		return particular && files.IsData(t.Path) && !slices.Contains(kinds, files.KindOf(t.Path))
	}
}

// Build implements Tool.
func (t *Input) Build(env Env) ([]*relation.Relation, error) {
	if t.Path == "" {
		return nil, errors.New("choose the file to read.")
	}
	options := t.Options
	if lender, lends := env.(FileEnv); lends {
		options.Keys = lender.MergeFields()
	}
	source, err := env.File(env.Path(t.Path), options)
	if err != nil {
		return nil, err
	}
	rows := func(source files.Source) *relation.Relation {
		return &relation.Relation{Node: env.Node(), Columns: slices.Clone(source.Columns()), Order: relation.AsRead(), Op: &relation.File{Source: source}}
	}
	good := rows(source)
	for _, note := range files.GetInferenceReport(source).Notes {
		t.reportNote(env, note, good.Columns)
	}
	if !t.BadRows {
		return one(good, nil)
	}
	bad := files.BadRows(source)
	if bad == nil {
		return nil, errors.New("a Parquet file has no bad rows to set aside. Turn off bad_rows.")
	}
	return []*relation.Relation{good, rows(bad)}, nil
}

// reportNote warns of a note, and records what it means for a write: as a hazard, or on the columns.
func (t *Input) reportNote(env Env, note error, columns schema.Columns) {
	env.Warn(note)
	question, classified := errors.AsType[*files.Question](note)
	if !classified {
		return
	}
	switch risk := question.Risk; {
	case risk == files.UnreadRows:
		env.AddHazard(Hazard{Kind: UnreliableRows, Err: note})
	case risk == files.RejectedRows && !t.IgnoreBadRows:
		env.AddHazard(Hazard{Kind: RejectedRows, Err: fmt.Errorf("%w The source lacks those. Correct them, or set ignore_bad_rows.", note)})
	case risk == files.MissingColumns && !t.AllowMissingColumns:
		env.AddHazard(Hazard{Kind: ColumnMissingFromFile, Columns: question.Columns, Err: fmt.Errorf("%w Correct the file, or set allow_missing_columns.", note)})
	case risk == files.MixedText:
		columns[columns.Index(question.Columns[0])].Irregularity = schema.MixedText
	case risk == files.PaddedText:
		columns[columns.Index(question.Columns[0])].Irregularity = schema.PaddedText
	}
}

func fileName(path string) string {
	if path == "" {
		return "no file yet"
	}
	return filepath.Base(path)
}
