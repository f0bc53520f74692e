package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"mescla/engine"
	"mescla/engine/schema"
)

// shownRows is how many rows of each kind a plan and a test print.
const shownRows = 10

// printOutcomes prints each write's counts and, under them, the first rows that it changes or ignores.
func printOutcomes(outcomes []engine.WriteResult, each int) (err error) {
	for _, outcome := range outcomes {
		fmt.Println(outcome)
		changes := outcome.Changes.Only(engine.Updated, engine.Inserted, engine.Deleted, engine.Ignored)
		err = errors.Join(err, printIndented(os.Stdout, changes.First(each).Arranged().Table()))
	}
	return err
}

// printRefused prints the source rows behind a rejection, to standard error.
func printRefused(failure error, most int) (err error) {
	for _, reason := range engine.Reasons(failure) {
		if rows := reason.Rows; len(rows.Values) > 0 && most > 0 {
			showStatus("")
			warn("Source rows behind the refusal:")
			rows.Values = rows.Values[:min(len(rows.Values), most)]
			err = errors.Join(err, printIndented(os.Stderr, rows))
		}
	}
	return err
}

func printIndented(out io.Writer, rows schema.Rows) error {
	if len(rows.Values) == 0 {
		return nil
	}
	var table strings.Builder
	err := printAll(&tablePrinter{Writer: bufio.NewWriter(&table)}, rows)
	for line := range strings.Lines(table.String()) {
		fmt.Fprint(out, "    "+line)
	}
	return err
}

type jsonWrite struct {
	engine.WriteResult
	Rows []jsonChange `json:"rows,omitempty"`
}

// A jsonChange has each value as text, under its field's name. Old has only those that an update changes.
type jsonChange struct {
	Change engine.RowAction   `json:"change"`
	Row    map[string]*string `json:"row"`
	Old    map[string]*string `json:"old,omitempty"`
}

func jsonChanges(changes engine.Changes) (rows []jsonChange) {
	text := func(value schema.Value) *string {
		if value.Null {
			return nil
		}
		return &value.Text
	}
	for _, change := range changes.Rows {
		row := jsonChange{Change: change.Action, Row: map[string]*string{}, Old: map[string]*string{}}
		for i, column := range changes.Columns {
			if row.Row[column.Name] = text(change.Row[i]); change.Changed(i) {
				row.Old[column.Name] = text(change.Old[i])
			}
		}
		rows = append(rows, row)
	}
	return rows
}
