package form

import (
	"context"
	"reflect"
	"slices"
	"time"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/widgets"
)

// PathTopic is the topic of the edits that choose a node's file. Remembering its columns joins them as one step to undo.
const PathTopic = "path"

// readingDelay is how long after an edit a file is read.
const readingDelay = 150 * time.Millisecond

// A remembering waits until an Input Data's file can be read, and then stores its columns in the node.
type remembering struct {
	task  widgets.Task
	tried *tool.Input
	form  *Form // the node's latest, if it has had one
}

// ColumnTasks holds the rememberings of one open flow. They outlast a form, which is made again after each answer to a question.
// Only the user's own choice of a file begins one: looking at a node never changes the flow.
type ColumnTasks struct{ byNode map[string]*remembering }

// Stop cancels them all.
func (c *ColumnTasks) Stop() {
	for _, r := range c.byNode {
		r.task.Stop()
	}
	clear(c.byNode)
}

// Remember has an Input Data node remember its file's columns, unless it remembers some already.
func Remember(host Host, name string) {
	tasks := host.ColumnTasks()
	if tasks.byNode == nil {
		tasks.byNode = map[string]*remembering{}
	}
	rememberings := tasks.byNode
	if rememberings[name] == nil {
		rememberings[name] = &remembering{}
	}
	r, f := rememberings[name], host.Flow()
	input := inputNamed(f, name)
	if input == nil || len(input.Remembered) > 0 {
		r.task.Stop()
		delete(rememberings, name)
		return
	}
	r.tried = input
	r.task.Start(readingDelay, func(ctx context.Context) func() {
		columns, err := host.Engine().ColumnsToRemember(ctx, f, *f.Node(name))
		return func() {
			if err != nil { // the check shows it
				return
			}
			delete(rememberings, name)
			if now := host.Flow(); reflect.DeepEqual(inputNamed(now, name), input) {
				r.store(host, now.Node(name), columns)
			}
		}
	})
}

func inputNamed(f *flow.Flow, name string) *tool.Input {
	if node := f.Node(name); node != nil {
		input, _ := node.Tool.(*tool.Input)
		return input
	}
	return nil
}

func (r *remembering) store(host Host, node *flow.Node, columns []files.Override) {
	settings := tool.Clone(node.Tool.(*tool.Input))
	settings.Remembered = columns
	if r.form != nil && r.form.Node == node.Name {
		r.form.settings.(*tool.Input).Remembered = slices.Clone(columns)
	}
	host.SetTool(node.Name, PathTopic, settings, node.Numbers...)
}

// resumeRemembering tries again after the settings have changed, as by an answer.
func (f *Form) resumeRemembering(input *tool.Input) {
	rememberings := f.host.ColumnTasks().byNode
	r := rememberings[f.Node]
	if r == nil {
		return
	}
	if r.form = f; r.tried.Path != input.Path {
		delete(rememberings, f.Node) // an undo
		r.task.Stop()
	} else if !reflect.DeepEqual(r.tried, inputNamed(f.host.Flow(), f.Node)) {
		Remember(f.host, f.Node)
	}
}
