package engine

import (
	"errors"
	"maps"
	"slices"

	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// maxMissingColumns bounds how many missing fields of one node are looked past.
const maxMissingColumns = 16

// getMissingColumn returns the field whose absence is an error's cause, or nothing.
func getMissingColumn(err error) string {
	var missing interface{ MissingField() string }
	if errors.As(err, &missing) {
		return missing.MissingField()
	}
	return ""
}

// reportMissingColumns finds the nodes behind a problem that miss a field too. It builds each node that misses one as if the
// field were there, and passes on the fields that this gives. The relations that it makes are never printed.
func (c *compiler) reportMissingColumns(nodes []*flow.Node) {
	guess := *c
	guess.compiled = newCompiled(c.flow)
	guess.outputs = maps.Clone(c.outputs)
	for _, guess.node = range nodes {
		if c.outputs[guess.node.Name] != nil || len(guess.node.Wires) == 0 {
			continue
		}
		err := guess.build()
		if getMissingColumn(err) == "" {
			continue
		}
		if len(c.among(c.problems, []*flow.Node{guess.node})) == 0 {
			c.problems = append(c.problems, &Problem{Node: guess.node.Name, Err: err})
		}
		guess.buildPast(err)
	}
}

func (c *compiler) buildPast(err error) {
	known := maps.Clone(c.outputs)
	var placeholderColumns schema.Columns
	for name := getMissingColumn(err); name != "" && placeholderColumns.Index(name) < 0 && len(placeholderColumns) < maxMissingColumns; name = getMissingColumn(c.build()) {
		// Most tools and functions take a number, or turn one into text.
		placeholderColumns = append(placeholderColumns, schema.Column{Name: name, Type: schema.Of(schema.Int)})
		for _, wire := range c.node.Wires {
			c.outputs[wire.From.Node] = withColumns(known[wire.From.Node], placeholderColumns, placeholderColumns)
		}
	}
	if built := c.outputs[c.node.Name]; built != nil {
		known[c.node.Name] = withColumns(built, placeholderColumns, nil)
	}
	c.outputs = known
}

// withColumns returns copies of relations that have lost some columns and gained others.
func withColumns(outputs []*relation.Relation, lost, gained schema.Columns) []*relation.Relation {
	copies := make([]*relation.Relation, len(outputs))
	for i, r := range outputs {
		copies[i] = r.Derive(r.Node, r.Op)
		copies[i].Columns = append(slices.DeleteFunc(slices.Clone(r.Columns), func(column schema.Column) bool { return lost.Index(column.Name) >= 0 }), gained...)
	}
	return copies
}
