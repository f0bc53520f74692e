package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
)

// managedDirs are the workspace's directories whose files Mescla replaces and deletes.
var managedDirs = []string{"scratch", "cache", "schemas", "backups"}

// An inputPath is a path or a wildcard that a node reads.
type inputPath struct{ node, path string }

// checkOutputPaths rejects each Output Data that would replace something other than an earlier output.
// It runs after every node is built, since an input may come later than the output.
func (c *compiler) checkOutputPaths(nodes []*flow.Node) {
	if !slices.ContainsFunc(c.effects, relation.Is[*relation.Export]) {
		return
	}
	inputs, listErr := c.listInputPaths(nodes)
	c.effects = slices.DeleteFunc(c.effects, func(effect *relation.Relation) bool {
		export, is := effect.Op.(*relation.Export)
		if !is {
			return false
		}
		err := listErr
		if err == nil {
			err = c.checkDestination(export.Destination, inputs)
		}
		if err != nil {
			delete(c.outputs, effect.Node)
			c.problems = append(c.problems, &Problem{Node: effect.Node, Err: err})
		}
		return err != nil
	})
}

func (c *compiler) listInputPaths(nodes []*flow.Node) ([]inputPath, error) {
	var inputs []inputPath
	for _, node := range nodes {
		if input, is := node.Tool.(*tool.Input); is && input.Path != "" && !c.disabled[node.Name] {
			if path, err := c.flow.Values().Text(input.Path); err == nil { // otherwise the node has a problem of its own
				inputs = append(inputs, inputPath{node.Name, c.Path(path)})
			}
		}
		if c.outputs[node.Name] == nil {
			continue
		}
		rows := skipPassThrough(c.outputs[node.Name][0])
		if query, is := rows.Op.(*relation.Query); is && rows.Node == node.Name && !rows.Location.Remote() {
			paths, err := c.session.desktop.ListQueriedPaths(c.ctx, query.SQL)
			if err != nil {
				return nil, err
			}
			for _, path := range paths {
				inputs = append(inputs, inputPath{node.Name, path})
			}
		}
	}
	return inputs, nil
}

func (c *compiler) checkDestination(destination files.Destination, inputs []inputPath) error {
	name := filepath.Base(destination.Path)
	for _, input := range inputs {
		if files.IsSameFile(input.path, destination.Path) {
			return fmt.Errorf("%s is an input of %s, and writing it would replace the rows that the flow reads. Choose another path.", name, input.node)
		} else if destination.MatchesWildcard(input.path) {
			return fmt.Errorf("%s matches %s, which %s reads, so the next run would read this output. Choose another path, or narrow the wildcard.", name, input.path, input.node)
		}
	}
	connections, err := c.session.Connections()
	if err != nil {
		return err
	}
	for _, connection := range connections {
		if path, isFile := connection.File(); isFile && files.IsSameFile(path, destination.Path) {
			return fmt.Errorf("%s is the database of the connection %s. Choose another path.", name, connection.Name)
		}
	}
	for _, dir := range managedDirs {
		if dir = filepath.Join(c.session.config.Workspace, dir); destination.IsInside(dir) {
			return fmt.Errorf("%s is in %s, a directory that Mescla manages. Choose another path.", name, dir)
		}
	}
	return destination.CheckReplaceable(c.ctx)
}
