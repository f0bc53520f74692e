package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/sqltext"
)

// Step is one thing that an operation does.
type Step struct {
	Node       string
	Title      string // what it is doing, for a person
	Connection string // where; empty is the embedded engine
	Statements []string
	// Writes says that the step changes a target.
	Writes bool
	// Notes say how a run may differ from the Statements that a check found.
	Notes []string

	run func(ctx context.Context) error
}

// A program is the steps of one operation. Making one touches nothing.
type program struct {
	session  *session
	compiled *compiled
	purpose  purpose
	printer  *dialect.Printer
	steps    []Step
	// removals show what the session does when it ends, however it ends.
	removals []Step
	// estimatedCounts are filled in by the guards of remote writes.
	estimatedCounts map[*relation.Relation]*Counts
	// advance reports how far the running step has come.
	advance func(title string, part float64)
	// wrote says that a write may have been committed, so the program must not run again.
	wrote bool
	// outcomes are filled in as the steps run.
	outcomes []WriteResult
	// rows is how many rows the running step has handled, if it knows.
	rows   *int64
	tables int
	err    error
}

type purpose uint8

const (
	running purpose = iota
	planning
	previewing
)

func (s *session) program(c *compiled, purpose purpose) *program {
	return &program{
		session: s, compiled: c, purpose: purpose, estimatedCounts: map[*relation.Relation]*Counts{},
		printer: &dialect.Printer{Zone: c.flow.TimeZone, Stored: map[*relation.Relation]dialect.Stored{}},
	}
}

func (p *program) add(r *relation.Relation, step Step) { p.addAt(r, r.Location, step) }

func (p *program) addAt(r *relation.Relation, location relation.Location, step Step) {
	step.Node, step.Connection = r.Node, location.Connection
	p.steps = append(p.steps, step)
}

func (p *program) listing() []Step { return slices.Concat(p.steps, p.removals) }

// must passes on printed SQL, and keeps the first rejection to print any.
func (p *program) must(sql string, err error) string {
	p.fail(err)
	return sql
}

func (p *program) fail(err error) {
	if refusal, is := errors.AsType[*dialect.Refusal](err); is {
		err = &Problem{Node: refusal.Node, Err: refusal.Err}
	}
	if p.err == nil {
		p.err = err
	}
}

func (p *program) execute(ctx context.Context, progress func(Progress)) error {
	if p.err != nil {
		return p.err
	}
	for i, step := range p.steps {
		p.advance = func(title string, part float64) {
			progress(Progress{Node: step.Node, Title: title, Done: i, Of: len(p.steps), Part: part})
		}
		p.advance(step.Title, 0)
		if err := p.recorded(ctx, step); err != nil {
			return &Problem{Node: step.Node, Err: cmp.Or(p.checkFiles(), err)}
		}
	}
	return nil
}

// checkFiles is for the moment before a run's write takes effect. After the first, only a file that is read later still matters.
func (p *program) checkFiles() error {
	if p.purpose != running || (p.wrote || len(p.outcomes) > 0) && len(p.compiled.filesReadAfterWrite()) == 0 {
		return nil
	}
	return p.session.checkUnchanged()
}

func (p *program) isStored(r *relation.Relation) bool {
	_, stored := p.printer.Stored[r]
	return stored
}

// needsMaterialization reports whether a relation needs a step of its own, since no one statement can make it and read it.
func needsMaterialization(r *relation.Relation) bool {
	switch op := r.Op.(type) {
	case *relation.Materialize:
		return true
	case *relation.Transfer:
		// A user's query names tables as its own database does, so it runs apart from any other's.
		return isCrossEngine(r) || op.Input.Location.InDB() && relation.Contains[*relation.Query](op.Input)
	}
	return false
}

// stage adds the steps after which one statement can read a relation.
func (p *program) stage(r *relation.Relation) {
	p.pending(r, func(r *relation.Relation) {
		if isCrossEngine(r) {
			p.addTransferSteps(r)
		} else if needsMaterialization(r) {
			input := r.Op.Inputs()[0]
			if p.store(r, input, len(r.Order) > 0); p.isStored(input) {
				p.printer.Stored[r] = p.printer.Stored[input]
			}
		}
	})
}

// pending visits, inputs first, a relation and what it reads, as far as those are not stored.
func (p *program) pending(r *relation.Relation, visit func(*relation.Relation)) {
	r.WalkUntil(p.isStored, visit)
}

// store computes a relation into a table that lasts as long as the session, as a step of the owner's.
func (p *program) store(owner, r *relation.Relation, ordered bool) {
	stored, is := p.printer.Stored[r]
	if frozen := stored.RowNumber != "" || is && r.Location.Remote() && !relation.Is[*relation.Write](r); frozen && (stored.Ordered || !ordered) {
		return
	}
	if r.Location.Remote() {
		p.freeze(owner, r, ordered)
		return
	}
	var statement string
	if stored, is = dialect.FrozenFile(fileOf(r)); is && !ordered {
		statement = "SELECT count(*) FROM " + stored.From
	} else {
		p.tables++
		stored = dialect.Stored{From: sqltext.DuckDB.QuoteQualifiedName("temp", owner.Node+" source "+strconv.Itoa(p.tables)), Ordered: ordered, RowNumber: "rowid"}
		statement = "CREATE OR REPLACE TEMP TABLE " + stored.From + " AS\n" + p.must(p.printer.Contents(r, ordered))
	}
	stored.Rows = new(int64)
	p.add(owner, Step{Title: "Reading the source", Statements: []string{statement}, run: func(ctx context.Context) error {
		p.rows = stored.Rows
		return p.session.countInto(ctx, r.Location, statement, p.rows)
	}})
	p.printer.Stored[r] = stored
}

// Script prints steps as SQL, each under a comment that says what it does and where.
func Script(steps []Step) string {
	var script strings.Builder
	printed := map[string]bool{}
	for _, step := range steps {
		for _, note := range step.Notes {
			if !printed[note] {
				printed[note] = true
				script.WriteString("-- " + strings.Join(strings.Fields(note), " ") + "\n\n")
			}
		}
		heading := step.Node + ": " + step.Title + ", in " + cmp.Or(step.Connection, "the embedded engine")
		if len(step.Statements) > 0 {
			script.WriteString("-- " + strings.Join(strings.Fields(heading), " ") + "\n" + strings.Join(step.Statements, ";\n") + ";\n\n")
		}
	}
	return script.String()
}
