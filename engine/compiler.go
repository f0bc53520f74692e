package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"mescla/engine/dataspace"
	"mescla/engine/dialect"
	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// compiled is a flow's nodes as relations. A node downstream of a problem has no relations, and a problem only if it misses a field.
type compiled struct {
	// flow has its values computed, and its time zone's references replaced.
	flow     *flow.Flow
	outputs  map[string][]*relation.Relation
	problems []*Problem
	warnings []*Problem
	// hazards are those of each node that has any.
	hazards map[string][]tool.Hazard
	// effects are the relations that change a table or a file, in the order in which they do.
	effects []*relation.Relation
	// expectations are the relations of Expect nodes.
	expectations []*relation.Relation
	// made are the data objects that the flow writes.
	made []outputObject
	// late is nil until filesReadAfterWrite has been asked.
	late map[string]bool
	// expansion counts what the nodes' references have come to.
	expansion parameter.Expansion
}

func newCompiled(f *flow.Flow) *compiled {
	return &compiled{flow: f, outputs: map[string][]*relation.Relation{}, hazards: map[string][]tool.Hazard{}}
}

func joined(problems []*Problem) error {
	failures := make([]error, len(problems))
	for i, problem := range problems {
		failures[i] = problem
	}
	return errors.Join(failures...)
}

func (c *compiled) among(problems []*Problem, nodes []*flow.Node) []*Problem {
	return slices.DeleteFunc(slices.Clone(problems), func(problem *Problem) bool { return !slices.Contains(nodes, c.flow.Node(problem.Node)) })
}

func (c *compiled) output(ref flow.Ref) *relation.Relation {
	node, at, err := c.flow.Resolve(ref)
	if err != nil || c.outputs[node.Name] == nil {
		return nil
	}
	return c.outputs[node.Name][at]
}

// A compiler builds one node after another. It implements tool.Env.
type compiler struct {
	*compiled
	ctx      context.Context
	session  *session
	node     *flow.Node
	zoneErr  error
	disabled map[string]bool
	wires    *flow.Index
	// catalog is nil until a node needs it.
	catalog *dataspace.Catalog
}

// compile builds sorted nodes. It fails only if it is cancelled.
func (s *session) compile(ctx context.Context, f *flow.Flow, nodes []*flow.Node) (*compiled, error) {
	resolved := *s.computed(ctx, f)
	c := &compiler{compiled: newCompiled(&resolved), ctx: ctx, session: s, disabled: f.Disabled(), wires: f.Index()}
	resolved.TimeZone, c.zoneErr = zoneOf(f.TimeZone, resolved.Values())
	c.checkValues()
	for _, c.node = range nodes {
		if ctx.Err() != nil {
			break
		}
		if err := c.build(); err != nil {
			c.problems = append(c.problems, &Problem{Node: c.node.Name, Err: err})
		}
	}
	c.checkInputsUnwritten(nodes)
	c.checkOutputPaths(nodes)
	if slices.ContainsFunc(c.problems, func(problem *Problem) bool { return getMissingColumn(problem) != "" }) {
		c.reportMissingColumns(nodes)
	}
	s.announce(c.compiled)
	return c.compiled, ctx.Err()
}

func (c *compiler) build() error {
	if c.disabled[c.node.Name] && c.session.previewing {
		return fmt.Errorf("it is in the disabled container %q. Enable that to see its data.", c.flow.ContainerOf(c.node.Name).Title)
	} else if c.disabled[c.node.Name] {
		return nil
	}
	settings, err := c.settings()
	if err := cmp.Or(err, c.flow.CheckSpace(), c.flow.Transform.Admits(c.node.Tool)); err != nil {
		return err
	}
	if ready, err := c.checkInputs(); !ready {
		return err
	}
	if err := cmp.Or(c.zoneErr, c.checkLocations()); err != nil {
		return err
	}
	outputs, err := settings.Build(c)
	if err != nil {
		return err
	}
	for _, r := range outputs {
		if err := checkNames(r.Columns); err != nil {
			return err
		}
	}
	if first := outputs[0]; first.Node == c.node.Name { // and not its input, passed on
		if err := c.checkHazards(first); err != nil {
			return err
		}
		if err := c.noteEffect(first); err != nil {
			return err
		}
	}
	// A user's own SQL may be random, so all who read it must read one result.
	if first := outputs[0]; relation.Is[*relation.Query](first) && c.wires.Branches(c.node) {
		outputs[0] = first.Materialized()
	}
	for i, r := range outputs {
		outputs[i] = limitStatementSize(r)
	}
	c.outputs[c.node.Name] = outputs
	return nil
}

// checkInputs reports whether every input carries rows that the tool can take.
func (c *compiler) checkInputs() (bool, error) {
	spec := c.node.Tool.Spec()
	ready := true
	for _, port := range spec.Inputs {
		sources := c.node.Sources(port.Name)
		if len(sources) == 0 {
			return false, fmt.Errorf("nothing is wired to its %s. Drag a wire from another tool's output.", port.Name)
		}
		for _, source := range sources {
			if c.disabled[source.Node] {
				return false, fmt.Errorf("it reads %s, which is in the disabled container %q. Enable that, or remove the wire.", source.Node, c.flow.ContainerOf(source.Node).Title)
			}
			if err := port.Refuses(spec, c.wires.PortLocation(source)); err != nil {
				return false, err
			}
			ready = ready && c.output(source) != nil
		}
	}
	return ready, nil
}

func checkNames(columns schema.Columns) error {
	if len(columns) > schema.MaxColumns {
		return fmt.Errorf("its rows would have more than the limit of %s. Drop some before it, with Select.", schema.Count(schema.MaxColumns, "field"))
	}
	seen := make(map[string]bool, len(columns))
	for _, column := range columns {
		name := strings.ToLower(column.Name)
		switch {
		case strings.TrimSpace(name) == "":
			return errors.New("a field has no name. Give it one.")
		case strings.ContainsRune(name, 0), strings.HasPrefix(name, relation.Reserved):
			return fmt.Errorf("%q cannot name a field. Rename it.", column.Name)
		case seen[name]:
			return fmt.Errorf("two fields are named %q. Rename one.", column.Name)
		}
		seen[name] = true
	}
	return nil
}

func (c *compiler) Node() string { return c.node.Name }

func (c *compiler) Input(port string) *relation.Relation { return c.output(c.node.Sources(port)[0]) }

func (c *compiler) Tables(port string) []relation.Named {
	var tables []relation.Named
	for _, source := range c.node.Sources(port) {
		tables = append(tables, relation.Named{Name: strings.ReplaceAll(source.String(), ".", "_"), Rows: c.output(source)})
	}
	return tables
}

func (c *compiler) Scope(columns schema.Columns) formula.Scope {
	scope := formula.Scope{Columns: columns, Zone: c.flow.TimeZone, Now: c.flow.Computed.At, Parameters: c.flow.Computed}
	scope.OnTextComparison = func(column schema.Column, byOrder bool) { tool.CheckTextComparison(c, column, byOrder) }
	if c.session.warnOnParameterMismatch {
		scope.Tolerate = c.warn
	}
	return scope
}

func (c *compiler) Path(path string) string { return c.flow.Absolute(path) }

func (c *compiler) File(path string, options files.Options) (files.Source, error) {
	return c.session.file(c.ctx, path, options)
}

func (c *compiler) Connect(connection string) (relation.Location, error) {
	w, err := c.session.open(c.ctx, connection)
	if err != nil {
		return relation.Location{}, err
	}
	return w.getLocation(), nil
}

func (c *compiler) Table(location relation.Location, name schema.TableName) (schema.Table, error) {
	w, err := c.session.openFor(c.ctx, c.node, location)
	if err != nil {
		return schema.Table{}, err
	}
	return w.Describe(c.ctx, name)
}

func (c *compiler) Definition(location relation.Location, table schema.Table, withComments bool) (schema.Definition, error) {
	w, err := c.session.openFor(c.ctx, c.node, location)
	if err != nil {
		return schema.Definition{}, err
	}
	return w.ReadDefinition(c.ctx, table, withComments)
}

func (c *compiler) Query(location relation.Location, sql string, tables []relation.Named) (string, schema.Columns, error) {
	sql, err := c.flow.Values().SQL(sql, location.Flavor)
	if err != nil {
		return "", nil, err
	}
	with := dialect.StandIns(location.Flavor, tables)
	if !location.InDB() {
		return c.session.desktop.Subquery(c.ctx, with, sql)
	}
	w, err := c.session.openFor(c.ctx, c.node, location)
	if err := cmp.Or(err, checkNamed(sql, tables)); err != nil {
		return "", nil, err
	}
	return w.Subquery(c.ctx, with, sql)
}

// checkNamed rejects an input that a query in a database never names. After a node is renamed or rewired,
// the old name in the query would else be taken for a table's.
func checkNamed(sql string, tables []relation.Named) error {
	words := func(text string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' }), " ") + " "
	}
	query := words(sql)
	if !strings.Contains(query, " from ") && !strings.Contains(query, " table ") {
		return nil
	}
	for i, table := range tables {
		if !strings.Contains(query, words(table.Name)) && (i > 0 || !strings.Contains(query, words("input"))) {
			return fmt.Errorf("the query does not read its input %s. Use that name in it, or remove the wire.", table.Name)
		}
	}
	return nil
}

func (c *compiler) EarlierWrite(location relation.Location, table schema.Table) *relation.Relation {
	for _, effect := range slices.Backward(c.effects) {
		// Two connections to one file share its alias, and so a table's SQL.
		write, is := effect.Op.(*relation.Write)
		if is && strings.EqualFold(write.Target.SQL, table.SQL) && (effect.Location == location || !location.Remote()) {
			return effect
		}
	}
	return nil
}

var _ tool.Env = (*compiler)(nil)
