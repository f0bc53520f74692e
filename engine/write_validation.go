package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// How many reasons to reject a write are given, and how many rows behind each.
const (
	maxReasons  = 5
	RefusedRows = 200
)

// ValidationError says why a write was not made.
type ValidationError struct{ Reasons []Reason }

// Reason is one cause of a rejection, with the first source rows behind it. A preview finds no rows.
type Reason struct {
	Err  error
	Rows schema.Rows
}

func (r *ValidationError) Error() string {
	texts := make([]string, len(r.Reasons))
	for i, reason := range r.Reasons {
		texts[i] = reason.Err.Error()
	}
	return strings.Join(texts, " Also, ")
}

// Reasons returns those of a rejection that is the cause of an error.
func Reasons(err error) []Reason {
	if refused, is := errors.AsType[*ValidationError](err); is {
		return refused.Reasons
	}
	return nil
}

// guard adds the step that may reject a write. Given a forecast, the same statement fills that in.
func (p *program) guard(r *relation.Relation, w *relation.Write, forecast *Counts) {
	limited := w.Merge.Limited() && p.purpose == running // a plan shows its changes first
	if limited && forecast == nil {
		forecast = &Counts{}
	}
	guards, err := p.printer.Guards(r, w, forecast != nil)
	if p.fail(err); guards.SQL == "" {
		return
	}
	p.add(r, Step{Title: "Checking the source", Statements: []string{guards.SQL}, run: func(ctx context.Context) error {
		rows, err := p.session.rows(ctx, r.Location, guards.SQL, guards.Columns())
		if err != nil {
			return err
		}
		for action, total := range guards.Totals(rows[0]) {
			err = errors.Join(err, forecast.set(action, total))
		}
		if breaches := guards.FindViolations(rows[0]); len(breaches) > 0 {
			return p.refuse(ctx, r, w, breaches[:min(len(breaches), maxReasons)])
		}
		return err
	}})
	if limited {
		p.limit(r, w, forecast)
	}
}

func (p *program) refuse(ctx context.Context, r *relation.Relation, w *relation.Write, breaches []dialect.Violation) error {
	refused := &ValidationError{}
	for _, breach := range breaches {
		reason := Reason{Err: breach.Err}
		if query := breach.Rows(RefusedRows); query != "" && p.purpose != previewing {
			reason.Rows, _ = p.shown(ctx, r.Location, query, w.SourceColumns()) // the rejection stands without them
		}
		refused.Reasons = append(refused.Reasons, reason)
	}
	return refused
}

// limit adds the step that compares counts, which an earlier step has found, with a merge's limits.
func (p *program) limit(r *relation.Relation, w *relation.Write, counts *Counts) {
	var size []string
	if w.Merge.MaxUpdated.Relative() || w.Merge.MaxDeleted.Relative() {
		size = []string{"SELECT count(*) FROM (\n" + p.must(p.printer.Contents(w.TargetRows, false)) + "\n) AS target"}
	}
	p.add(r, Step{Title: "Checking the limits", Statements: size, run: func(ctx context.Context) error {
		var all int64
		if size != nil && counts.Updated+counts.Deleted > 0 {
			if err := p.session.countInto(ctx, r.Location, size[0], &all); err != nil {
				return err
			}
		}
		check := func(bound *relation.Bound, rows int64, action RowAction) error {
			if bound.Allows(rows, all) {
				return nil
			}
			of := ""
			if bound.Relative() {
				of = " of " + schema.Thousands(all)
			}
			return fmt.Errorf("%s%s in %s would be %s, and the limit is %s. Check the source, or raise max_%s.", schema.Count(rows, "row"), of, w.Target.Name, action, bound.Text, action)
		}
		return errors.Join(check(w.Merge.MaxDeleted, counts.Deleted, Deleted), check(w.Merge.MaxUpdated, counts.Updated, Updated))
	}})
}
