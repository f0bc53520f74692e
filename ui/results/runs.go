package results

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/parameter"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// Runs lists a flow's past runs beside the details of one.
type Runs struct {
	Object fyne.CanvasObject
	// OnOpen asks for a run with its steps, which ShowRun then shows.
	OnOpen    func(number uint64)
	OnSQL     func(storage.Run)
	OnUndo    func(storage.Run, engine.WriteResult)
	OnRestore func(number uint64)

	runs []storage.Run
	// selectedNumber is the number of the run whose details show.
	selectedNumber uint64
	list           *widget.List
	split          *container.Split
	empty          *View
	details        *fyne.Container
}

func newRuns() *Runs {
	r := &Runs{empty: NewView(), details: widgets.Column(4)}
	r.list = widget.NewList(func() int { return len(r.runs) }, func() fyne.CanvasObject {
		return widgets.Border(nil, nil, widget.NewIcon(nil), nil, widgets.NewText("").Cutting())
	}, func(at int, row fyne.CanvasObject) {
		run, parts := r.runs[at], row.(*fyne.Container).Objects
		parts[1].(*widgets.Text).Set(fmt.Sprintf("%d · %s · %s", run.Number, run.Started.Local().Format("2006-01-02 15:04"), run.User), "")
		parts[0].(*widget.Icon).SetResource(getRunIcon(run))
	})
	r.list.OnSelected = func(at int) {
		r.selectedNumber = r.runs[at].Number
		r.OnOpen(r.selectedNumber)
	}
	r.split = container.NewHSplit(widgets.Pad(4, 6, r.list), container.NewVScroll(widgets.Pad(6, 10, r.details)))
	r.split.Offset = 0.3
	r.Object = container.NewStack(r.split, r.empty.Object)
	return r
}

// GetStatusIcon is the icon of something that has passed or failed.
func GetStatusIcon(passed bool) fyne.Resource {
	if passed {
		return theme.NewSuccessThemedResource(theme.ConfirmIcon())
	}
	return theme.NewErrorThemedResource(theme.ErrorIcon())
}

func getRunIcon(run storage.Run) fyne.Resource {
	if run.Error == "" && len(run.Warnings) > 0 {
		return theme.NewWarningThemedResource(theme.WarningIcon())
	}
	return GetStatusIcon(run.Error == "")
}

// Show lists runs, and opens the newest, unless the user has selected an older one. An unchanged list is not drawn again.
func (r *Runs) Show(runs []storage.Run, err error) {
	if len(runs) > 0 && reflect.DeepEqual(runs, r.runs) {
		return
	}
	row := 0
	if len(r.runs) > 0 && r.selectedNumber != r.runs[0].Number {
		row = max(0, slices.IndexFunc(runs, func(run storage.Run) bool { return run.Number == r.selectedNumber }))
	}
	if r.empty.Say(i18n.Text("This flow has not run yet.")); err != nil {
		r.empty.Fail(err)
	}
	r.runs = runs
	r.details.RemoveAll()
	r.list.UnselectAll()
	r.list.Refresh()
	widgets.SelectRow(r.list, row)
	widgets.Show(r.split, len(runs) > 0)
	widgets.Show(r.empty.Object, len(runs) == 0)
}

// ShowRun shows what a run wrote, and its steps.
func (r *Runs) ShowRun(run storage.Run, err error) {
	line := func(text string, importance widget.Importance) *widgets.Note {
		note := widgets.NewNote()
		note.Say(text, importance)
		return note
	}
	if r.details.RemoveAll(); err != nil {
		r.details.Add(line(widgets.Sentence(err), widget.DangerImportance))
		return
	}
	title := i18n.Format("Run %d of version %d, by %s, took %s", run.Number, run.Version, run.User, run.Took.Round(time.Millisecond))
	r.details.Add(widgets.Trailing(widgets.Heading(title, 1).Cutting(), widgets.Button("SQL…", func() { r.OnSQL(run) }), widgets.Button(i18n.Text("Restore as a version…"), func() { r.OnRestore(run.Number) })))
	r.details.Add(line(parameter.Values{List: run.Values}.String(), widget.MediumImportance))
	for _, write := range run.Outcomes {
		var undo []fyne.CanvasObject
		if run.Undoable(write) == nil {
			undo = append(undo, container.NewCenter(widgets.Button(i18n.Text("Undo this write…"), func() { r.OnUndo(run, write) })))
		}
		r.details.Add(widgets.Trailing(line(i18n.Message(run.Describe(write)), widget.MediumImportance), undo...))
	}
	if run.Error != "" {
		r.details.Add(line(i18n.Format("Failed: %s %s", run.Error, engine.Committed(run.Outcomes)), widget.DangerImportance))
	}
	for _, warning := range run.Warnings {
		r.details.Add(line(i18n.Format("Warning: %s", warning), widget.WarningImportance))
	}
	steps := run.StepRows().Values
	for _, step := range steps[:min(len(steps), shownSteps)] {
		figures := slices.DeleteFunc([]string{step[3].Text, step[4].Text}, func(text string) bool { return text == "" })
		if len(figures) > 1 && figures[1] != "failed" {
			figures[1] = i18n.Format("rows: %s", figures[1])
		} else if len(figures) > 1 {
			figures[1] = i18n.Text("failed")
		}
		r.details.Add(widgets.Pad(0, 6, widgets.Trailing(widgets.Caption(i18n.Format("%s: %s, in %s", step[0].Text, step[1].Text, step[2].Text)).Cutting(), widgets.Caption(strings.Join(figures, " · ")))))
	}
	r.split.Refresh()
}

// shownSteps bounds the steps that are drawn. The command line lists all.
const shownSteps = 200
