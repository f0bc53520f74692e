package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/engine/warehouse/schemacache"
)

// testRowLimit is how many rows of each action a local test shows.
const testRowLimit = 200

// ownConnection is the scratch database that holds what is no warehouse's: the rows of output files, and expected rows.
const ownConnection = "(local test)"

// TestResult is the result of a local test run.
type TestResult struct {
	// Name is that of the saved test, if it was one.
	Name     string
	StandIns []Fixture
	// Outcomes are what the writes did to the scratch copies.
	Outcomes   []WriteResult
	Mismatches []Mismatch
	Took       time.Duration
	// Err is why the run stopped, or the test failed.
	Err error
}

// A testRun runs a flow in a session whose every connection is a scratch database, and whose files go to a scratch directory.
type testRun struct {
	*session
	TestResult
	flow  *flow.Flow
	given flow.Tables
	// snapshots says that they may stand in. A saved test uses none, so that it is the same on every computer.
	snapshots bool
	dir       string
	// used maps each given key that has stood in to its connection.
	used   map[string]string
	tables []*tableCopy
	// inInternalFlow says that the flow being compiled is one of the local test's own, which sees the scratch databases as they are.
	inInternalFlow bool
	// usesSampledTypes says that the files' types are taken as a run takes them, and misled that a guess was wrong.
	usesSampledTypes, inferenceFailed bool
	made                              int
}

// RunWithFixtures runs a flow on the embedded engine, with its stand-ins and the user's snapshots in place of tables.
// It asks no warehouse, and changes no table and no file but its own scratch copies.
func (e *Engine) RunWithFixtures(ctx context.Context, f *flow.Flow, progress func(Progress)) TestResult {
	return e.runWithSampledTypes(ctx, f, nil, func(t *testRun, c *compiled) error { return t.run(ctx, c, progress) })
}

// Test is RunWithFixtures for a saved test, whose expected tables it then compares. Values that the flow is given win over the test's.
// A test that expects no table or file that the flow writes fails.
func (e *Engine) Test(ctx context.Context, f *flow.Flow, test flow.Test, progress func(Progress)) TestResult {
	return e.runWithSampledTypes(ctx, f, &test, func(t *testRun, c *compiled) error {
		if err := t.run(ctx, c, progress); err != nil {
			return err
		}
		if err := t.compare(ctx, test.Expect); err != nil {
			return err
		}
		return t.checkExpectsResult(c, test.Expect)
	})
}

// StandIns is RunWithFixtures, but stops before the run.
func (e *Engine) StandIns(ctx context.Context, f *flow.Flow) TestResult {
	return e.runWithSampledTypes(ctx, f, nil, func(*testRun, *compiled) error { return nil })
}

// runWithSampledTypes spares a local test the survey of its files. What a wrong guess has filled cannot be taken back, so then it begins again.
func (e *Engine) runWithSampledTypes(ctx context.Context, f *flow.Flow, test *flow.Test, operation func(*testRun, *compiled) error) TestResult {
	first := &testRun{usesSampledTypes: true}
	if e.trying(ctx, first, f, test, operation); !first.inferenceFailed {
		return first.TestResult
	}
	second := &testRun{}
	e.trying(ctx, second, f, test, operation)
	second.Took += first.Took
	return second.TestResult
}

// trying prepares a new local test and does an operation on it. The result is in the local test.
func (e *Engine) trying(ctx context.Context, t *testRun, f *flow.Flow, test *flow.Test, operation func(*testRun, *compiled) error) {
	began := time.Now()
	t.given, t.snapshots, t.used = f.StandIns, test == nil, map[string]string{}
	t.Err = e.withSession(func(s *session) (err error) {
		t.session, s.testRun, s.trust, s.shownRows = s, t, schemacache.Fresh, testRowLimit
		if test != nil {
			if f, err = t.adopt(f, *test); err != nil {
				return err
			}
		}
		if t.dir, err = os.MkdirTemp(e.scratch.Path, "test"); err != nil {
			return err
		}
		t.flow = s.computed(ctx, f).Clone()
		c, err := t.prepare(ctx)
		if err != nil {
			return err
		}
		return operation(t, c)
	})
	if t.dir != "" {
		_ = os.RemoveAll(t.dir) // else it goes with the scratch directory
	}
	t.Took = time.Since(began)
}

// execute runs a compiled flow, or a chain of the local test's own.
func (t *testRun) execute(ctx context.Context, c *compiled, progress func(Progress)) ([]WriteResult, error) {
	t.optimizeFileScans(ctx, c, progress)
	p := t.runProgram(c)
	err := p.execute(ctx, progress)
	t.inferenceFailed = t.inferenceFailed || err != nil && (files.IsSchemaMismatch(err) || files.IsUnparsedColumn(err))
	return p.outcomes, err
}

func (t *testRun) adopt(f *flow.Flow, test flow.Test) (*flow.Flow, error) {
	t.Name, t.given = test.Name, test.Given
	if moment, err := time.Parse(time.RFC3339Nano, test.Now); err == nil { // the flow file's reader has rejected any other
		t.now = moment
	}
	values := parameter.Given{}
	maps.Copy(values, test.Parameters)
	maps.Copy(values, f.Given)
	return f.With("", values)
}

// prepare compiles the flow, which fills the scratch databases with the stand-ins.
func (t *testRun) prepare(ctx context.Context) (*compiled, error) {
	t.replaceInputs()
	c, err := t.compileSettled(ctx, t.flow)
	if c == nil {
		return nil, err
	}
	t.discoverRemainingFixtures(ctx, c)
	t.StandIns = t.listing(c)
	var lacking []*Problem
	for _, standIn := range t.StandIns {
		if standIn.Source == "" {
			lacking = append(lacking, &Problem{Node: standIn.Node, Err: standIn.lack()})
		}
	}
	others := slices.DeleteFunc(slices.Clone(c.problems), func(problem *Problem) bool {
		return slices.ContainsFunc(lacking, func(other *Problem) bool { return other.Node == problem.Node })
	})
	if len(others) > 0 { // which may hide the nodes that would use a key
		return nil, joined(slices.Concat(lacking, others))
	}
	return c, errors.Join(joined(lacking), t.unused(len(lacking) > 0))
}

// compileSettled reads the files to their ends first, unless the local test is guessing.
func (t *testRun) compileSettled(ctx context.Context, f *flow.Flow) (*compiled, error) {
	c, err := t.compileWhole(ctx, f)
	for c != nil && !t.usesSampledTypes && slices.ContainsFunc(f.Nodes, func(node *flow.Node) bool { return slices.ContainsFunc(c.filesOf(node), files.Source.Provisional) }) {
		t.finalizeSchemas(ctx, func(files.Source) bool { return true })
		c, err = t.compileWhole(ctx, f)
	}
	return c, err
}

// filesOf returns the files that a node itself reads.
func (c *compiled) filesOf(node *flow.Node) []files.Source {
	if outputs := c.outputs[node.Name]; outputs != nil && len(node.Wires) == 0 {
		return filesBehind(outputs[0])
	}
	return nil
}

// unused rejects a key that nothing asked for, which in a test is a slip. The flow's own stand-ins may be for other values.
func (t *testRun) unused(lacking bool) (err error) {
	for _, table := range t.given {
		if _, used := t.used[table.Key]; !used && (lacking || !t.snapshots) {
			err = errors.Join(err, fmt.Errorf("rows are given for %s, and the flow reads no such table or node. Spell it as the flow does, or remove it.", table.Key))
		}
	}
	return err
}

// replaceInputs gives Input Data and Text Input the files and rows that stand in for theirs.
func (t *testRun) replaceInputs() {
	for _, table := range t.given {
		node := t.flow.KeyedNode(table.Key)
		if node == nil {
			continue
		}
		input, readsFile := node.Tool.(*tool.Input)
		if _, typed := node.Tool.(*tool.TextInput); !readsFile && !typed {
			continue
		}
		if readsFile && table.Path != "" && len(table.Columns) == 0 {
			input.Path = table.Path
		} else {
			node.Tool, node.Numbers = readerOf(table), nil
			if reader, is := node.Tool.(*tool.Input); is && readsFile {
				reader.BadRows, reader.IgnoreBadRows, reader.AllowMissingColumns = input.BadRows, input.IgnoreBadRows, input.AllowMissingColumns
			}
		}
		t.used[table.Key] = ""
		t.StandIns = append(t.StandIns, Fixture{Node: node.Name, Key: table.Key, Source: sourceOf(table)})
	}
}

func (t *testRun) run(ctx context.Context, c *compiled, progress func(Progress)) error {
	paths := map[string]string{}
	for _, effect := range slices.Clone(c.effects) {
		if export, is := effect.Op.(*relation.Export); is {
			paths[effect.Node] = export.Destination.Path
			if err := t.redirectExport(ctx, c, effect, export); err != nil {
				return err
			}
		}
	}
	outcomes, err := t.execute(ctx, c, progress)
	for _, outcome := range outcomes {
		if outcome.Connection == "" {
			at := slices.IndexFunc(outcomes, func(kept WriteResult) bool { return kept.Connection == ownConnection && kept.Node == outcome.Node })
			outcome.Target, outcome.Changes = paths[outcome.Node], outcomes[at].Changes
		}
		if outcome.Connection != ownConnection {
			t.Outcomes = append(t.Outcomes, outcome)
		}
	}
	return err
}

// redirectExport sends a file to the scratch directory, and keeps its rows in a table too.
func (t *testRun) redirectExport(ctx context.Context, c *compiled, r *relation.Relation, export *relation.Export) error {
	to, kept := &export.Destination, &tableCopy{Fixture: Fixture{Node: r.Node, Key: t.flow.NodeKey(r.Node), Connection: ownConnection}}
	kept.path, to.Path = to.Path, filepath.Join(t.dir, t.freshName(), filepath.Base(to.Path))
	to.Draft = filepath.Join(filepath.Dir(to.Path), filepath.Base(to.Draft))
	own, err := t.open(ctx, ownConnection)
	if err != nil {
		return err
	}
	kept.name = schema.TableName{Table: t.freshName()}
	target, err := own.Describe(ctx, kept.name)
	moved := export.Input.Derive(r.Node, &relation.Transfer{Unary: export.Unary})
	moved.Location = own.getLocation()
	write := &relation.Write{Source: moved, Target: target}
	write.Target.Columns, write.Assignments = tool.NewColumns(r.Columns)
	c.effects = append(c.effects, &relation.Relation{Node: r.Node, Location: moved.Location, Columns: write.Target.Columns, Op: write})
	t.tables = append(t.tables, kept)
	return err
}

func (t *testRun) freshName() string {
	t.made++
	return "mescla test " + strconv.Itoa(t.made)
}

// openScratch gives a connection, which need not exist, an empty database.
func (t *testRun) openScratch(ctx context.Context, name string) (openConnection, error) {
	actual, _ := t.Connection(name)
	if name == "" {
		return openConnection{}, errors.New("choose a connection.")
	}
	err := t.attach(ctx, []Connection{{
		ID: actual.ID, Name: cmp.Or(actual.Name, name), URL: DuckDBScheme + filepath.Join(t.dir, t.freshName()+".duckdb"),
	}}, map[string]bool{cmp.Or(actual.Name, name): true})
	return t.getConnection(relation.Location{Connection: name}), err
}
