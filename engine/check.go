package engine

import (
	"context"
	"errors"
	"slices"

	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// Report is what is known of a flow without running it.
type Report struct {
	Problems []*Problem
	// Warnings do not stop a check. They tell of unknown references, and of values that a run would reject.
	Warnings []*Problem
	// Values are what the parameters come to now.
	Values parameter.Values
	// Steps are what a run would do, leaving out the nodes that have problems.
	Steps []Step

	compiled *compiled
	session  *session // closed; only for printing
	// obstacles hold each connection's Wire.MergeObstacle.
	obstacles map[string]string
}

// OutputInfo is what an output carries.
type OutputInfo struct {
	Columns  schema.Columns
	Location relation.Location
	// Provisional says that the types rest on a sample of a file.
	Provisional bool
	// Warnings are those of the nodes that the rows pass through. Only Preview finds them.
	Warnings []*Problem
	// ReadsRemote says that finding the rows takes a query in a remote warehouse.
	ReadsRemote bool
	// MergeObstacle is why Merge Tables is not offered on the wire's connection, or empty if it is. Only Check finds it.
	MergeObstacle string
}

// Check finds a flow's problems, its fields and its SQL. It fails only if it is cancelled.
// It asks a remote warehouse only for what it has never learned, or not since Refresh.
func (e *Engine) Check(ctx context.Context, f *flow.Flow) (*Report, error) {
	nodes, err := f.Sorted()
	if err != nil {
		return nil, err
	}
	report := &Report{}
	return report, e.withSession(func(s *session) error {
		s.nonInteractive, s.warnOnParameterMismatch = true, true
		c, err := s.compile(ctx, f, nodes)
		if err != nil {
			return err
		}
		run := s.runProgram(c)
		*report = Report{Problems: c.problems, Warnings: c.warnings, Values: c.flow.Values(), Steps: c.addScanNotes(run.listing()), compiled: c, session: s, obstacles: s.mergeObstacles(ctx)}
		report.note(run.err)
		wires := f.Index()
		for _, node := range nodes {
			if outputs := c.outputs[node.Name]; outputs != nil && wires.Readers(node.Name) == 0 {
				report.note(s.previewProgram(c, outputs[0], 0, nil).err)
			}
		}
		return ctx.Err()
	})
}

func (s *session) mergeObstacles(ctx context.Context) map[string]string {
	obstacles := map[string]string{}
	for _, w := range s.warehouses {
		if location := w.getLocation(); location.Remote() {
			obstacles[location.Connection] = s.remote(location).MergeObstacle(ctx)
		}
	}
	return obstacles
}

// Production returns the names of the production connections that a run would write to.
// A write with a problem counts too, since a run reads the schemas afresh and may find none.
func (r *Report) Production() []string {
	var names []string
	written := r.compiled.written()
	for _, w := range r.session.warehouses {
		if w.connection.Production && (written[w.connection.Name] || r.compiled.mightWrite(w.connection.Name)) {
			names = append(names, w.connection.Name)
		}
	}
	slices.Sort(names)
	return names
}

// mightWrite reports whether a node that did not compile is of a kind that writes, and gets rows from a connection.
func (c *compiled) mightWrite(connection string) bool {
	return slices.ContainsFunc(c.flow.Nodes, func(node *flow.Node) bool {
		switch node.Tool.(type) {
		case *tool.ObjectOutput:
			return c.outputs[node.Name] == nil
		case *tool.Write, *tool.StreamIn:
			upstream, _ := c.flow.Upstream(node)
			return c.outputs[node.Name] == nil && (&flow.Flow{Nodes: upstream, Computed: c.flow.Computed}).Uses(connection)
		}
		return false
	})
}

func (r *Report) note(err error) {
	if problem, is := errors.AsType[*Problem](err); is && r.Problem(problem.Node) == nil {
		r.Problems = append(r.Problems, problem)
	}
}

// Err joins the problems, and is nil if there is none.
func (r *Report) Err() error { return joined(r.Problems) }

// Problem returns a node's problem, or nil.
func (r *Report) Problem(node string) *Problem {
	if at := slices.IndexFunc(r.Problems, func(p *Problem) bool { return p.Node == node }); at >= 0 {
		return r.Problems[at]
	}
	return nil
}

// Warning joins a node's warnings, and is nil if it has none.
func (r *Report) Warning(node string) (joined error) {
	for _, warning := range r.Warnings {
		if warning.Node == node {
			joined = errors.Join(joined, warning.Err)
		}
	}
	return joined
}

// Wire returns what an output carries, unless a problem hides that. For a node with no output, it is what the node takes.
func (r *Report) Wire(ref flow.Ref) (OutputInfo, bool) {
	rows := r.compiled.output(ref)
	if rows == nil {
		return OutputInfo{}, false
	}
	wire := describeOutput(rows)
	wire.MergeObstacle = r.obstacles[rows.Location.Connection]
	return wire, true
}

// Location is the Place of Wire, without its walk upstream. It is zero if a problem hides it.
func (r *Report) Location(ref flow.Ref) relation.Location {
	if rows := r.compiled.output(ref); rows != nil {
		return rows.Location
	}
	return relation.Location{}
}

func describeOutput(rows *relation.Relation) OutputInfo {
	wire := OutputInfo{Columns: rows.Columns, Location: rows.Location}
	rows.Walk(func(r *relation.Relation) {
		file, is := r.Op.(*relation.File)
		wire.Provisional = wire.Provisional || is && file.Source.Provisional()
	})
	skipPassThrough(rows).Walk(func(r *relation.Relation) { wire.ReadsRemote = wire.ReadsRemote || r.Location.Remote() })
	return wire
}

// StepsOf returns a node's own steps in a run or, if it has none, those that compute an output of it.
func (r *Report) StepsOf(ref flow.Ref) []Step {
	steps := slices.DeleteFunc(slices.Clone(r.Steps), func(step Step) bool { return step.Node != ref.Node })
	if rows := r.compiled.output(ref); len(steps) == 0 && rows != nil {
		return r.compiled.addScanNotes(r.session.previewProgram(r.compiled, rows, 0, nil).listing())
	}
	return steps
}
