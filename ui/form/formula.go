package form

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/formulas"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

const (
	typingDelay = 120 * time.Millisecond
	maxHeadings = 500
)

// buildProbeFlow returns a flow in which tools, one after another, read the node's input. It is nil if nothing is wired.
func (f *Form) buildProbeFlow(tools ...tool.Tool) (*flow.Flow, flow.Ref) {
	probe := f.host.Flow().Clone()
	node := probe.Node(f.Node)
	if node == nil || len(node.Wires) == 0 {
		return nil, flow.Ref{}
	}
	last := node.Wires[0].From
	probe.Nodes, _ = probe.Upstream(probe.Node(last.Node))
	for _, t := range tools {
		next := probe.Add(t, flow.Point{})
		next.Wires, last = []flow.Wire{{From: last, Port: t.Spec().Inputs[0].Name}}, next.Output(0)
	}
	return probe, last
}

// leadingTo returns a Formula tool that ends with the formula in a field of the form.
func (f *Form) leadingTo(field tool.Field) *tool.Formula {
	last := tool.FieldFormula{Column: "result of the formula", Expression: field.Value.String()}
	var earlier []tool.FieldFormula
	if settings, is := f.settings.(*tool.Formula); is {
		own := field.Value.Addr().Interface().(*string)
		for i := 0; i < len(settings.Formulas) && own != &settings.Formulas[i].Expression; i++ {
			earlier = append(earlier, settings.Formulas[i])
		}
		for i, shared := range settings.Each {
			if own == &settings.Each[i].Expression && len(shared.Columns) > 0 {
				last.Expression = shared.For(shared.Columns[0])
			}
		}
	}
	return &tool.Formula{Formulas: append(earlier, last)}
}

func (f *Form) formula(field tool.Field, path string) fyne.CanvasObject {
	var judging widgets.Task
	var judged *flow.Flow
	editor := formulas.New(field.Value.String(), i18n.Text(field.Hint), f.readable, f.host.Values, func(text string) {
		field.Value.SetString(text)
		f.changed(path)
	})
	f.follow(editor.Refresh)
	f.follow(func() {
		probe, result := f.buildProbeFlow(&tool.Sample{N: 1}, f.leadingTo(field))
		_, isWrite := f.settings.(*tool.Write) // whose scope reads the target
		if _, known := f.input(""); !known || isWrite || strings.TrimSpace(field.Value.String()) == "" {
			judging.Stop()
			judged = nil
			editor.Judge("", nil)
		} else if !reflect.DeepEqual(probe, judged) {
			judged = probe
			judging.Start(typingDelay, func(ctx context.Context) func() {
				statusText, err := judge(ctx, f.host.Engine(), probe, result)
				return func() {
					editor.Judge(statusText, err)
					f.host.Relayout()
				}
			})
		}
	})
	if field.Edit != tool.Condition {
		return editor.Object
	}
	builder, refresh := editor.Builder()
	f.follow(refresh)
	return widgets.Column(6, editor.Object, builder)
}

// readable are the input's fields, and those that the node's formulas add.
func (f *Form) readable() schema.Columns {
	wire, _ := f.input("")
	result, _ := f.host.Wire(flow.Ref{Node: f.Node})
	columns := slices.Clone(wire.Columns)
	if settings, is := f.settings.(*tool.Formula); is {
		for _, made := range settings.Formulas {
			if made.Column != "" && columns.Index(made.Column) < 0 {
				column, known := result.Columns.Find(made.Column)
				if !known {
					column = schema.Column{Name: made.Column, Type: schema.Type{Kind: schema.Other, Native: "new"}}
				}
				columns = append(columns, column)
			}
		}
	}
	return columns
}

// judge gives a local test's last field in its first row. It sends no query to a warehouse, where that costs money.
func judge(ctx context.Context, e *engine.Engine, probe *flow.Flow, result flow.Ref) (string, error) {
	report, err := e.Check(ctx, probe)
	if err != nil {
		return "", err
	} else if problem := report.Problem(result.Node); problem != nil {
		return "", problem.Err
	}
	wire, known := report.Wire(result)
	if !known {
		return "", nil
	}
	last := len(wire.Columns) - 1
	if wire.ReadsRemote {
		return i18n.Format("Gives %s", wire.Columns[last].Type.String()), nil
	}
	var rows schema.Rows
	_, err = e.Preview(ctx, probe, result, 1, &rows)
	if problem, is := errors.AsType[*engine.Problem](err); is {
		return "", problem.Err
	} else if err != nil || len(rows.Values) == 0 {
		return "", err
	}
	value := rows.Values[0][last]
	if value.Null {
		value.Text = "NULL"
	}
	return i18n.Format("First row: %s  (%s)", widgets.OneLine(value.Text), rows.Columns[last].Type.String()), nil
}

// headings edits the values that Cross Tab turns into fields.
func (f *Form) headings(path string) fyne.CanvasObject {
	settings, note := f.settings.(*tool.CrossTab), widgets.NewNote()
	entry := widgets.Entry(headingsText(settings.Headings), "", func(text string) {
		settings.Headings = nil
		for line := range strings.SplitSeq(text, "\n") {
			if line != "" {
				settings.Headings = append(settings.Headings, tool.HeadingNamed(line))
			}
		}
		f.changed(path)
	})
	entry.MultiLine = true
	var fetching widgets.Task
	return widgets.Column(4, entry, widgets.Button(i18n.Text("Fetch them from the data"), func() {
		probe, result := f.buildProbeFlow(&tool.Summarize{GroupBy: []string{settings.Header}})
		if probe == nil {
			return
		}
		note.Say(i18n.Text("Fetching…"), widget.MediumImportance)
		fetching.Start(0, func(ctx context.Context) func() {
			var rows schema.Rows
			_, err := f.host.Engine().Preview(ctx, probe, result, maxHeadings+1, &rows)
			if len(rows.Values) > maxHeadings {
				err = errors.New("the field has over " + i18n.Count(maxHeadings, "value") + ", too many to become fields.")
			}
			return func() {
				if note.Fail(err); err == nil && f.host.Shows(f) {
					entry.SetText(headingsText(slices.Concat(rows.Values...)))
				}
				f.host.Relayout()
			}
		})
	}), note)
}

func headingsText(headings []schema.Value) string {
	lines := make([]string, len(headings))
	for i, heading := range headings {
		lines[i] = tool.HeadingName(heading)
	}
	return strings.Join(lines, "\n")
}
