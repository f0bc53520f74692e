package parameters

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// OwnValues names the choice of no set.
const OwnValues = "The flow's own values"

// A questionnaire asks for the values of a plan or a run.
type questionnaire struct {
	Request
	set string
	// setValues is what the entries held when they were filled from set.
	setValues parameter.Given
	sets      *widgets.Select
	entries   map[string]*widget.Entry
	remove    *widget.Button
	problem   *widgets.Note
	// production says where the values would write, since the toolbar knows only of the chosen set.
	production *widgets.Note
	checking   widgets.Task
	modal      *widgets.Modal
}

// AskForValues opens Run with…, starting from the current selection. plan and run are given the new one.
func AskForValues(request Request, current Selection, plan, run func(Selection)) {
	q := &questionnaire{Request: request, entries: map[string]*widget.Entry{}, problem: widgets.NewNote(), production: widgets.NewNote()}
	q.sets = widgets.NewSelect("", func(index int) { q.startFrom(append([]string{""}, q.Flow().SetNames()...)[index]) })
	q.remove = widgets.NewFlatButton(i18n.Text("Delete the set"), nil, q.removeSet)
	fields := widgets.Column(10, widgets.Labelled(i18n.Text("Start from"), style.Outlined(q.sets)))
	for _, p := range q.asked() {
		q.entries[p.Name] = widgets.Entry("", p.Value, func(string) { q.check() })
		fields.Add(widgets.Labelled(strings.TrimSuffix(p.Name+" · "+p.Description, " · "), q.entries[p.Name]))
	}
	if len(q.entries) == 0 {
		fields.Add(widget.NewLabel(i18n.Text("This flow has no parameters.")))
	}
	keep := widgets.NewFlatButton(i18n.Text("Save as a set…"), nil, q.saveSet)
	widgets.Enable(keep, q.Obstacle == nil && len(q.entries) > 0)
	q.modal = &widgets.Modal{Title: i18n.Text("Run with…"), TitleAccessory: widgets.Caption(i18n.Text("The tab keeps these values until you choose others")), Body: widgets.Border(nil, widgets.Column(0, q.production, q.problem), nil, nil, container.NewVScroll(fields))}
	q.modal.Left = []fyne.CanvasObject{style.Outlined(keep), style.Outlined(q.remove)}
	q.modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), q.modal.Close), widgets.Button(i18n.Text("Plan"), q.starting(plan)), widgets.Primary(i18n.Text("Run"), q.starting(run))}
	q.modal.OnClose = q.checking.Stop
	q.startFrom(current.Set)
	for name, text := range current.Given {
		if entry := q.entries[name]; entry != nil {
			entry.SetText(text)
		}
	}
	initial := q.given()
	q.modal.HasEdits = func() bool { return !maps.Equal(q.given(), initial) && !maps.Equal(q.given(), q.setValues) }
	q.check()
	q.modal.Show(q.Window, 640, 480)
}

// asked lists the parameters, and then the names that are only referred to. A Value is what an empty entry stands for.
func (q *questionnaire) asked() []parameter.Parameter {
	f := q.Flow()
	asked := slices.Clone(f.Parameters)
	for i, p := range asked {
		if asked[i].Value = ""; p.Type == parameter.Expression {
			asked[i].Value = i18n.Format("Computed: %s", widgets.OneLine(p.Value))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.References())) {
		if f.Parameter(name) == nil {
			asked = append(asked, parameter.Parameter{Name: name, Value: i18n.Text("Not defined, so not replaced")})
		}
	}
	return asked
}

func (q *questionnaire) startFrom(set string) {
	f, err := q.Flow().With(set, nil)
	if q.set = set; err != nil {
		f = q.Flow()
	}
	for name, entry := range q.entries {
		value, _ := f.Values().Find(name)
		entry.SetText(value.Text)
	}
	q.setValues = q.given()
	q.sets.Offer(append([]string{i18n.Text(OwnValues)}, f.SetNames()...), cmp.Or(set, i18n.Text(OwnValues)))
	widgets.Enable(q.remove, set != "" && q.Obstacle == nil)
	q.fail(err)
}

func (q *questionnaire) check() {
	f, err := q.Flow().With("", q.given())
	q.checking.Start(typingDelay, func(ctx context.Context) func() {
		var report *engine.Report
		if err == nil {
			report, err = q.Engine.Check(ctx, f)
		}
		return func() {
			if q.production.Fail(err); err == nil && len(report.Production()) > 0 {
				q.production.Say(i18n.Format("With these values the run writes to PRODUCTION: %s", strings.Join(report.Production(), ", ")), widget.DangerImportance)
			}
			q.modal.Body.Refresh()
		}
	})
}

func (q *questionnaire) fail(err error) {
	q.problem.Fail(err)
	q.modal.Body.Refresh()
}

// given holds every static value, so that a set keeps its meaning when the flow's own values change.
func (q *questionnaire) given() parameter.Given {
	given := parameter.Given{}
	for name, entry := range q.entries {
		if p := q.Flow().Parameter(name); entry.Text != "" || p != nil && p.Type == parameter.Static {
			given[name] = entry.Text
		}
	}
	return given
}

// getSelection returns the set if the entries still hold its values, and else the values that differ from the flow's own.
func (q *questionnaire) getSelection() Selection {
	f, given := q.Flow(), q.given()
	if maps.Equal(given, q.setValues) {
		return Selection{Set: q.set}
	}
	maps.DeleteFunc(given, func(name, text string) bool {
		own, _ := f.Values().Find(name)
		p := f.Parameter(name)
		return p != nil && p.Type == parameter.Static && own.Text == text
	})
	return Selection{Given: given}
}

func (q *questionnaire) starting(start func(Selection)) func() {
	return func() {
		selection := q.getSelection()
		_, err := selection.Apply(q.Flow())
		if q.fail(err); err == nil {
			q.modal.Close()
			start(selection)
		}
	}
}

func (q *questionnaire) saveSet() {
	confirmed := q.set
	widgets.Ask(q.Window, i18n.Text("Save these values as a set"), i18n.Text("Name, such as dev or prod"), q.set, i18n.Text("Save"), func(name string) error {
		if name = strings.TrimSpace(name); name != confirmed && slices.Contains(q.Flow().SetNames(), name) {
			confirmed = name
			return errReplaces
		}
		err := q.Edit(func(f *flow.Flow) error {
			if at := slices.Index(f.SetNames(), name); at >= 0 {
				f.Sets[at].Values = nil
			}
			return f.SaveSet(name, q.given())
		})
		if err == nil && slices.Contains(q.Flow().SetNames(), name) {
			q.startFrom(name)
		}
		return err
	})
}

var errReplaces = errors.New("a set has that name. Press Save again to replace it.")

func (q *questionnaire) removeSet() {
	err := q.Edit(func(f *flow.Flow) error {
		f.Sets = slices.DeleteFunc(f.Sets, func(set parameter.Set) bool { return set.Name == q.set })
		return nil
	})
	q.startFrom("")
	q.fail(err)
}
