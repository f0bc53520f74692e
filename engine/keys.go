package engine

import (
	"slices"
	"strings"

	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
)

func merges(node *flow.Node) bool {
	write, is := node.Tool.(*tool.Write)
	return is && write.Mode == relation.MergeTables
}

func (c *compiler) MergeFields() []string {
	if !slices.ContainsFunc(c.flow.Nodes, merges) {
		return nil
	}
	readers, seen := map[string][]*flow.Node{}, map[*flow.Node]bool{}
	for _, node := range c.flow.Nodes {
		for _, wire := range node.Wires {
			readers[wire.From.Node] = append(readers[wire.From.Node], node)
		}
	}
	var fields, mended []string
	var renames []tool.FieldChange
	for reached, at := []*flow.Node{c.node}, 0; at < len(reached); at++ {
		for _, node := range readers[reached[at].Name] {
			if seen[node] {
				continue
			}
			seen[node] = true
			switch settings := node.Tool.(type) {
			case *tool.Write:
				for _, key := range settings.Merge.Keys {
					if merges(node) {
						fields = append(fields, key.Source)
					}
				}
				continue
			case *tool.Cleanse:
				if mended = append(mended, settings.Columns...); len(settings.Columns) == 0 { // all of them
					continue
				}
			case *tool.Select:
				renames = append(renames, settings.Changes...)
			case *tool.Formula:
				for _, formula := range settings.Formulas {
					mended = append(mended, formula.Column)
				}
			}
			reached = append(reached, node)
		}
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return containsName(mended, field) })
	for _, change := range slices.Backward(renames) {
		if containsName(fields, change.Rename) && change.Type == "" && !containsName(mended, change.Column) {
			fields = append(fields, change.Column)
		}
	}
	return fields
}

func containsName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(name, other) })
}
