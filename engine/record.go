package engine

import (
	"context"
	"time"
)

// Record is a step that has run.
type Record struct {
	Node       string        `json:"node"`
	Title      string        `json:"title"`
	Connection string        `json:"connection,omitempty"`
	Statements []string      `json:"statements,omitempty"`
	Took       time.Duration `json:"nanoseconds"`
	// Rows is how many rows the step read, carried or changed, if it knows.
	Rows   *int64 `json:"rows,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}

type recorderKey struct{}

// Recording returns a context under which an operation reports each step as it ends.
func Recording(ctx context.Context, record func(Record)) context.Context {
	return context.WithValue(ctx, recorderKey{}, record)
}

// RunObserver is told what a run's history needs beyond its steps. Run calls it synchronously.
type RunObserver interface {
	// OnWarning receives each warning, without the "Warning: " prefix that Config.Notify gets.
	OnWarning(message string)
	// BeforeWrite is called before a node's step that may commit a change to a table or a file.
	BeforeWrite(node string)
	// AfterWrite is called once that step has committed, with all the run's writes so far.
	AfterWrite(committed []WriteResult)
}

type observerKey struct{}

// WithRunObserver returns a context under which Run reports to observer.
func WithRunObserver(ctx context.Context, observer RunObserver) context.Context {
	return context.WithValue(ctx, observerKey{}, observer)
}

func getRunObserver(ctx context.Context) RunObserver {
	observer, _ := ctx.Value(observerKey{}).(RunObserver)
	return observer
}

// reportWarning shows a warning to the user and, in a run, passes it to the observer.
func (s *session) reportWarning(message string) {
	s.config.Notify("Warning: " + message)
	if s.observer != nil {
		s.observer.OnWarning(message)
	}
}

func (p *program) counted(rows int64) { p.rows = &rows }

func (p *program) recorded(ctx context.Context, step Step) error {
	observer := p.session.observer
	isObservedWrite := step.Writes && observer != nil
	if isObservedWrite {
		observer.BeforeWrite(step.Node)
	}
	began := time.Now()
	p.rows = nil
	err := step.run(ctx)
	if record, is := ctx.Value(recorderKey{}).(func(Record)); is {
		ended := Record{Node: step.Node, Title: step.Title, Connection: step.Connection, Statements: step.Statements, Took: time.Since(began), Failed: err != nil}
		if err == nil {
			ended.Rows = p.rows
		}
		record(ended)
	}
	if isObservedWrite && err == nil {
		observer.AfterWrite(p.outcomes)
	}
	return err
}
