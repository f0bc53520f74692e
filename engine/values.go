package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/flow"
	"mescla/engine/formula"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Compute returns the flow with what its parameters come to now. Every operation on the result uses those values,
// and their moment as now(). A value that cannot be computed has its own error. Compute fails only if it is cancelled.
func (e *Engine) Compute(ctx context.Context, f *flow.Flow) (computed *flow.Flow, err error) {
	err = e.withSession(func(s *session) error {
		computed = s.computed(ctx, f)
		return ctx.Err()
	})
	return computed, err
}

// computed computes a flow's values once for the session.
func (s *session) computed(ctx context.Context, f *flow.Flow) *flow.Flow {
	if f.Computed != nil {
		return f
	}
	if s.values == nil {
		s.values = s.evaluate(ctx, f)
	}
	computed := *f
	computed.Computed = s.values
	return &computed
}

// An evaluator computes each parameter after those that it refers to.
type evaluator struct {
	ctx        context.Context
	session    *session
	parameters []parameter.Parameter
	values     parameter.Values
	names      parameter.Names
	zone       string
	// path holds the names whose values are being computed.
	path []string
	done map[string]bool
	// expansion counts the values that are used, and those that are computed.
	expansion parameter.Expansion
}

func (s *session) evaluate(ctx context.Context, f *flow.Flow) *parameter.Values {
	v := &evaluator{ctx: ctx, session: s, parameters: f.Effective(), values: f.Values(), done: map[string]bool{}}
	v.values.At, v.names = s.now, v.values.Names()
	// An expression that the time zone needs is computed in UTC.
	if v.need(f.TimeZone) == nil {
		v.zone, _ = zoneOf(f.TimeZone, v.values)
	}
	for at := range v.parameters {
		v.compute(at)
	}
	return &v.values
}

func zoneOf(setting string, values parameter.Values) (string, error) {
	zone, err := values.Text(setting)
	if err != nil {
		return "", fmt.Errorf("the flow's time zone: %w", err)
	} else if err := flow.CheckZone(zone); err != nil {
		return "", fmt.Errorf("the flow's time zone is %s, and %w.", setting, err)
	}
	return zone, nil
}

// need computes the values that a text refers to, and returns the error of the first that has one.
func (v *evaluator) need(text string) error {
	for _, r := range v.names.In(text) {
		if start := slices.Index(v.path, r.Name); start >= 0 {
			return fmt.Errorf("parameters use one another in a cycle: %s → %s. Break it.", strings.Join(v.path[start:], " → "), r.Name)
		} else if at := slices.Index(v.names, r.Name); at >= 0 {
			v.compute(at)
			if err := cmp.Or(v.values.List[at].Err, v.expansion.Add(v.values.List[at])); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *evaluator) compute(at int) {
	p, value := v.parameters[at], &v.values.List[at]
	if p.Type != parameter.Expression || v.done[p.Name] {
		return
	}
	v.path = append(v.path, p.Name)
	if value.Err = cmp.Or(v.need(p.Value), v.expansion.Add(*value)); value.Err == nil {
		if err := v.fill(value, p.Value); err != nil {
			// Not wrapped: a formula.Error's span means nothing in the formula that uses the value.
			value.Err = errors.New("the parameter " + p.Name + " cannot be computed: " + err.Error())
		} else if err := v.expansion.Add(*value); err != nil {
			*value = parameter.Value{Name: p.Name, Err: err}
		}
	}
	v.path, v.done[p.Name] = v.path[:len(v.path)-1], true
}

func (v *evaluator) fill(value *parameter.Value, expression string) error {
	scope := formula.Scope{Zone: v.zone, Now: v.values.At, Parameters: &v.values}
	result, err := formula.Compile(expression, scope)
	if err != nil {
		return err
	}
	if value.Exact, err = v.scalar(result); err != nil {
		return err
	}
	if value.Type, value.Text = result.Type(), value.Exact; value.Type.Kind != schema.Timestamp {
		return nil
	}
	if result, err = formula.Cast(formula.Literal(schema.Text(value.Exact), value.Type), schema.Of(schema.String), scope); err == nil {
		value.Text, err = v.scalar(result)
	}
	return err
}

func (v *evaluator) scalar(e formula.Expr) (string, error) {
	sql, err := e.SQL(sqltext.DuckDB, nil)
	if err != nil {
		return "", err
	}
	var rows schema.Rows
	if err := v.session.desktop.Select(v.ctx, "SELECT "+sql, schema.Columns{{Name: "value", Type: e.Type()}}, &rows); err != nil {
		return "", err
	} else if rows.Values[0][0].Null {
		return "", errors.New("it comes to NULL. Give it a value, with coalesce for one.")
	}
	return rows.Values[0][0].Text, nil
}
