package engine

import (
	"fmt"
	"path/filepath"

	"mescla/engine/files"
	"mescla/engine/relation"
)

// addScanNotes gives each step a note for every upstream file that a run may scan with other SQL than the step shows.
// A run chooses the scan only after a pass over the whole file, which a check does not make.
func (c *compiled) addScanNotes(steps []Step) []Step {
	notesByNode := map[string][]string{}
	for i, step := range steps {
		notes, isKnown := notesByNode[step.Node]
		if outputs := c.outputs[step.Node]; !isKnown && outputs != nil {
			outputs[0].Walk(func(r *relation.Relation) {
				if file, is := r.Op.(*relation.File); is {
					if note := describeScan(r.Node, file.Source); note != "" {
						notes = append(notes, note)
					}
				}
			})
			notesByNode[step.Node] = notes
		}
		steps[i].Notes = notes
	}
	return steps
}

func describeScan(node string, source files.Source) string {
	switch name := filepath.Base(source.Paths()[0]); {
	case files.MayOptimizeScan(source):
		return fmt.Sprintf("%s: a run first checks the bytes of %s. It may then replace this read_csv with one that has typed columns, "+
			"or with read_parquet of a Parquet copy, which needs no temporary table. mescla runs FLOW RUN --sql prints what a run sent.", node, name)
	case source.Provisional():
		return fmt.Sprintf("%s: the types of %s come from its first rows. A run changes this SQL if a later value does not fit.", node, name)
	}
	return ""
}
