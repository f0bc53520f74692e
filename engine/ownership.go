package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/dataspace"
	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/warehouse/schemacache"
)

// An outputObject is the output of a Data Object Output node.
//
// The statement that creates its table also marks that, and only a table with the mark is ever written again. So the
// catalogue can follow the write: if the process dies between the two, the next run finds its mark and registers the object.
type outputObject struct {
	dataspace.Output
	node       string
	table      string // as a statement writes it
	registered bool
}

func (c *compiler) WriteObject(object string, write func(schema.Table) (*relation.Relation, error)) (*relation.Relation, error) {
	source := c.Input("input")
	made, err := c.outputNamed(object, source.Location)
	if err != nil {
		return nil, err
	} else if c.session.previewing { // the table's other rows are in no space
		return source, nil
	}
	name, err := schema.ParseTableName(made.Table)
	if err != nil {
		return nil, err
	}
	table, err := c.Table(source.Location, name)
	if err == nil && table.Exists && c.session.testRun == nil { // a local test's table is a stand-in
		err = c.checkOwn(source.Location, table, made)
	}
	if err != nil {
		return nil, err
	} else if earlier := c.EarlierWrite(source.Location, table); earlier != nil {
		return nil, fmt.Errorf("%s writes %s too. Give each output its own name.", earlier.Node, object)
	}
	written, err := write(table)
	if err != nil {
		return nil, err
	}
	if checked := written.Op.(*relation.Write).Source; checked != source && relation.Is[*relation.Expect](checked) {
		c.expectations = append(c.expectations, checked)
	}
	made.table = table.SQL
	c.made = append(c.made, made)
	return written, nil
}

func (c *compiler) outputNamed(object string, location relation.Location) (made outputObject, err error) {
	catalog, err := c.spaces()
	if err != nil {
		return made, err
	}
	transform := cmp.Or(c.flow.Name, "untitled")
	made.Output, err = catalog.OutputOf(transform, dataspace.Item{Space: c.flow.Space, Object: object}, location.Connection)
	if made.node, made.registered = c.node.Name, made.Mark != ""; err != nil || made.registered || c.session.previewing || c.session.testRun != nil {
		return made, err
	}
	workspace, err := c.session.config.Objects.Identity()
	digest := sha256.Sum256([]byte(strings.ToLower(fmt.Sprintf("%q", []string{workspace, transform, made.Space, object}))))
	made.Mark = fmt.Sprintf("mescla-%x", digest[:8])
	return made, err
}

// checkOwn rejects a table that lacks an output's mark. A check does not ask a remote warehouse for that.
func (c *compiler) checkOwn(location relation.Location, table schema.Table, made outputObject) error {
	foreign := fmt.Errorf("the table %s exists in %s, and this transform did not create it. Give the output another name, or drop the table.", table.Name, location.Connection)
	switch {
	case table.IsView:
		return foreign
	case location.Remote() && c.session.trust != schemacache.Fresh:
		if !made.registered {
			c.warn(fmt.Errorf("the table %s exists in %s. A run will refuse it unless this transform created it.", table.Name, location.Connection))
		}
		return nil
	}
	var rows schema.Rows
	err := c.session.ask(c.ctx, location, dialect.MarkQuery(location.Flavor, table), &rows)
	if err == nil && !slices.ContainsFunc(rows.Values, func(row []schema.Value) bool { return row[len(row)-1].Text == made.Mark }) {
		return foreign
	}
	return err
}

// ask runs a statement of Mescla's own that only reads, and may be no SELECT.
func (s *session) ask(ctx context.Context, location relation.Location, statement string, sink schema.Sink) error {
	if !location.Remote() {
		return s.at(location).Select(ctx, statement, nil, sink)
	}
	connected, err := s.remote(location).Session(ctx)
	if err != nil {
		return err
	}
	return connected.Query(ctx, statement, sink)
}

// mark makes a script mark the table that it creates, if that is an output object's.
func (p *program) mark(r *relation.Relation, w *relation.Write, script dialect.Script) {
	if made := p.compiled.madeBy(r.Node); made != nil && w.TargetRows == nil && !dialect.Mark(script.Change, r.Location.Flavor, w.Target, made.Mark) {
		p.fail(&Problem{Node: r.Node, Err: errors.New("its table cannot be marked as the transform's own.")})
	}
}

func (c *compiled) madeBy(node string) *outputObject {
	if at := slices.IndexFunc(c.made, func(made outputObject) bool { return made.node == node }); at >= 0 {
		return &c.made[at]
	}
	return nil
}

// register enters in the catalogue the new objects whose tables a run has written.
func (s *session) register(c *compiled, outcomes []WriteResult) error {
	var failure error
	for _, outcome := range outcomes {
		made := c.madeBy(outcome.Node)
		if made == nil || made.registered {
			continue
		}
		if err := s.config.Objects.EditSpaces(func(catalog *dataspace.Catalog) error { return catalog.Register(made.Output) }); err != nil {
			failure = cmp.Or[error](failure, &Problem{Node: made.node, Err: fmt.Errorf("%s has been written, but is not in the catalogue until the next run: %w", outcome.Target, err)})
		}
	}
	return failure
}
