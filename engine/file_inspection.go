package engine

import (
	"cmp"
	"context"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// FileInspection is what Input Data makes of its file with some settings.
type FileInspection struct {
	files.RawSample
	files.InferenceReport
	// Sample is the first rows as the flow would get them.
	Sample      schema.Rows
	Provisional bool
	// Err is why the file cannot be read so. It may be a *files.Question. The Glance is there all the same.
	Err error
}

// InspectFile reads the first rows of an Input Data node's file, with a flow's directory, zone and values.
func (e *Engine) InspectFile(ctx context.Context, f *flow.Flow, node flow.Node, limit int) (x FileInspection) {
	x.Err = e.withSession(func(s *session) error {
		s.nonInteractive = true
		return s.retryOnSchemaMismatch(ctx, func() error {
			c, source, err := s.compileInput(ctx, f, &node)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			if settings, unresolved := (&compiler{compiled: c, session: s, node: &node}).settings(); unresolved == nil {
				input := settings.(*tool.Input)
				x.RawSample = files.ReadRawSample(ctx, c.flow.Absolute(input.Path), input.Options)
			}
			if x.InferenceReport = files.GetInferenceReport(source); err != nil {
				return err
			}
			x.Provisional = source.Provisional()
			return s.previewProgram(c, c.outputs[node.Name][0], limit, &x.Sample).execute(ctx, func(Progress) {})
		})
	})
	x.Err = unwrapNodeError(x.Err)
	return x
}

// ColumnsToRemember reads the whole of an Input Data node's file, and returns its columns as they are read.
func (e *Engine) ColumnsToRemember(ctx context.Context, f *flow.Flow, node flow.Node) (columns []files.Override, err error) {
	err = e.withSession(func(s *session) error {
		s.nonInteractive = true
		_, source, err := s.compileInput(ctx, f, &node)
		if s.finalizeSchemas(ctx, func(files.Source) bool { return true }) {
			_, source, err = s.compileInput(ctx, f, &node)
		}
		columns = files.GetInferenceReport(source).Columns
		return cmp.Or(ctx.Err(), err)
	})
	return columns, unwrapNodeError(err)
}

// compileInput builds one Input Data node, as if the flow had no other and no container, which might disable it.
func (s *session) compileInput(ctx context.Context, f *flow.Flow, node *flow.Node) (*compiled, files.Source, error) {
	alone := *f
	alone.Nodes, alone.Containers = []*flow.Node{node}, nil
	c, err := s.compile(ctx, &alone, alone.Nodes)
	if err = cmp.Or(err, joined(c.among(c.problems, alone.Nodes))); err != nil {
		return c, nil, err
	}
	return c, c.outputs[node.Name][0].Op.(*relation.File).Source, nil
}
