package engine

import (
	"context"
	"slices"

	"mescla/engine/dialect"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/warehouse/schemacache"
)

// Preview sends the first rows of an output to a sink, or all of them if limit is 0. It changes no target:
// at a write, it gives the table as a run would leave it. Only problems upstream of the output stop it.
// It is never cached; see Outputs for that.
func (e *Engine) Preview(ctx context.Context, f *flow.Flow, ref flow.Ref, limit int, sink schema.Sink) (wire OutputInfo, err error) {
	err = e.withPreviewRequest(ctx, f, ref, func(l *previewRequest) error {
		wire = l.wire
		wire.Provisional = wire.Provisional && limit > 0
		l.optimizeFileScans(ctx)
		return l.previewProgram(l.compiled, l.owner, limit, sink).execute(ctx, func(Progress) {})
	})
	return wire, err
}

// A previewRequest is one operation on the rows of an output.
type previewRequest struct {
	*session
	compiled  *compiled
	owner     *relation.Relation
	wire      OutputInfo
	cacheKeys cacheKeys
	// printer is set by prepare.
	printer *dialect.Printer
}

// withPreviewRequest calls operation again if it has failed on a wrong guess about a file.
func (e *Engine) withPreviewRequest(ctx context.Context, f *flow.Flow, ref flow.Ref, operation func(*previewRequest) error) error {
	node, _, err := f.Resolve(ref)
	if err != nil {
		return err
	}
	upstream, err := f.Upstream(node)
	if err != nil {
		return err
	}
	return e.withSession(func(s *session) error {
		return s.retryOnSchemaMismatch(ctx, func() error {
			c, err := s.compileToShow(ctx, f, upstream)
			if err != nil {
				return err
			}
			rows := c.output(ref)
			if rows == nil {
				return joined(c.among(c.problems, upstream))
			}
			l := &previewRequest{session: s, compiled: c, owner: rows, wire: describeOutput(rows)}
			l.wire.Warnings = c.among(c.warnings, upstream)
			return operation(l)
		})
	})
}

// compileToShow asks a remote warehouse only about the requested nodes.
// A merge downstream has its key columns checked as a file is read, so the whole flow is compiled, as for a run.
func (s *session) compileToShow(ctx context.Context, f *flow.Flow, requested []*flow.Node) (*compiled, error) {
	nodes, err := f.Sorted()
	if err != nil {
		return nil, err
	}
	s.trust, s.nonInteractive, s.previewing, s.offlineNodes = schemacache.Recent, true, true, map[string]bool{}
	for _, node := range nodes {
		s.offlineNodes[node.Name] = !slices.Contains(requested, node)
	}
	return s.compile(ctx, f, nodes)
}

// prepare runs, once, the steps that come before a query for the rows.
func (l *previewRequest) prepare(ctx context.Context) error {
	if l.printer != nil {
		return nil
	}
	p := l.preparation(l.compiled, l.owner)
	l.printer = p.printer
	return p.execute(ctx, func(Progress) {})
}

// print returns a statement that reads the rows, once it can run.
func (l *previewRequest) print(ctx context.Context, statement func(*dialect.Printer) (string, error)) (string, error) {
	if err := l.prepare(ctx); err != nil {
		return "", err
	}
	sql, err := statement(l.printer)
	return sql, unprintable(err)
}

// unprintable makes a printer's rejection the problem of its node.
func unprintable(err error) error {
	var p program
	p.fail(err)
	return p.err
}

// read runs a query, and gives its time stamps in the flow's zone.
func (l *previewRequest) read(ctx context.Context, location relation.Location, query string, columns schema.Columns) ([][]schema.Value, error) {
	var rows schema.Rows
	err := l.at(location).Select(ctx, query, columns, inZone(l.compiled.flow.TimeZone, &rows))
	return rows.Values, l.wrapNodeError(err)
}

func (l *previewRequest) wrapNodeError(err error) error {
	if err == nil {
		return nil
	}
	return &Problem{Node: skipPassThrough(l.owner).Node, Err: err}
}

// preparation has the steps after which one query gives an output's true rows.
func (s *session) preparation(c *compiled, owner *relation.Relation) *program {
	p := s.program(c, previewing)
	p.prepareSimulatedWrites(skipPassThrough(owner), map[*relation.Relation]bool{})
	if op, is := owner.Op.(*relation.Expect); is {
		p.expect(owner, op)
	}
	return p
}

func (s *session) previewProgram(c *compiled, owner *relation.Relation, limit int, sink schema.Sink) *program {
	p, rows := s.preparation(c, owner), skipPassThrough(owner)
	query := p.must(p.printer.Select(rows, limit))
	p.add(rows, Step{Title: "Reading the rows", Statements: []string{query}, run: func(ctx context.Context) error {
		return s.at(rows.Location).Select(ctx, query, owner.Columns, inZone(c.flow.TimeZone, sink))
	}})
	return p
}

// skipPassThrough returns the relation that has the same rows where they come from: carrying, freezing or saving does not change them.
func skipPassThrough(rows *relation.Relation) *relation.Relation {
	for relation.Is[*relation.Transfer](rows) || relation.Is[*relation.Materialize](rows) || relation.Is[*relation.Export](rows) {
		rows = rows.Op.Inputs()[0]
	}
	return rows
}
