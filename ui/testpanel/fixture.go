package testpanel

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/form"
	"mescla/ui/formulas"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// Request is what the dialog that makes a stand-in works on.
type Request struct {
	Window fyne.Window
	Flow   *flow.Flow
	Values func() parameter.Values
	For    engine.Fixture
	// Give, Pull and Remove carry out the user's choice.
	Give   func(flow.Table)
	Pull   func(engine.SnapshotOptions)
	Remove func()
}

type dialog struct {
	Request
	modal *widgets.Modal
}

// Ask offers the three kinds of stand-in.
func Ask(request Request) {
	d := dialog{request, &widgets.Modal{Title: i18n.Format("A stand-in for %s", widgets.OneLine(request.For.Key))}}
	body := widgets.Column(12,
		option(i18n.Text("A file"), i18n.Text("CSV, Excel, Parquet or JSON. A field that it lacks is NULL."), widgets.Button(i18n.Text("Choose a file…"), d.chooseFile)),
		option(i18n.Text("Typed rows"), i18n.Text("They are kept in the flow."), widgets.Button(i18n.Text("Type rows…"), d.typeRows)))
	if d.For.Connection != "" {
		body.Add(d.snapshot())
	}
	if d.For.Source != "" {
		d.modal.Left = []fyne.CanvasObject{widgets.Button(i18n.Text("Remove the stand-in"), d.closing(d.Remove))}
	}
	d.modal.Body, d.modal.Right = container.NewVScroll(body), []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), d.modal.Close)}
	d.modal.Show(d.Window, 640, 480)
}

func option(title, help string, button fyne.CanvasObject) fyne.CanvasObject {
	return widgets.Trailing(widgets.Column(1, widgets.Heading(title, 1), widgets.Caption(help).Cutting()), container.NewCenter(widgets.AtLeast(140, 0, button)))
}

func (d dialog) closing(then func()) func() {
	return func() {
		d.modal.Close()
		then()
	}
}

func (d dialog) chooseFile() {
	widgets.ChooseFile(d.Window, d.Flow.Dir, func(path string) {
		d.modal.Close()
		d.Give(flow.Table{Key: d.For.Key, Path: parameter.Escape(d.Flow.Relative(path))})
	})
}

func (d dialog) typeRows() {
	rows := &tool.TextInput{}
	if at := d.Flow.StandIns.Index(d.For.Key); at >= 0 && d.Flow.StandIns[at].Path == "" {
		rows.Columns, rows.Rows = d.Flow.StandIns[at].Columns, d.Flow.StandIns[at].Rows
	}
	if len(rows.Columns) == 0 && len(d.For.Columns) > 0 {
		for _, column := range slices.DeleteFunc(slices.Clone(d.For.Columns), func(c schema.Column) bool { return c.Type.Kind == schema.Other }) {
			rows.Columns = append(rows.Columns, tool.TypedColumn{Name: column.Name, Type: column.Type.String()})
		}
		rows.Rows = [][]schema.Value{nil}
	}
	form.TypeRows(d.Window, d.Values, rows, func(typed *tool.TextInput) {
		d.modal.Close()
		blank := func(row []schema.Value) bool {
			return !slices.ContainsFunc(row, func(v schema.Value) bool { return !v.Null })
		}
		d.Give(flow.Table{Key: d.For.Key, Columns: typed.Columns, Rows: slices.DeleteFunc(typed.Rows, blank)})
	})
}

func (d dialog) snapshot() fyne.CanvasObject {
	var pull engine.SnapshotOptions
	problem, first := widgets.NewNote(), widgets.Entry("", i18n.Text("All"), nil)
	matching := &widget.Check{Text: i18n.Format("Only the rows that the source of %s would match", d.For.Merge), OnChanged: func(on bool) { pull.Matching = on }}
	widgets.Show(matching, d.For.Merge != "")
	where := formulas.New("", i18n.Text("Every row"), func() schema.Columns { return d.For.Columns }, d.Values, func(text string) { pull.Where = text })
	d.modal.HasEdits = func() bool { return pull.Where != "" || pull.Matching || first.Text != "" }
	start := widgets.Button(i18n.Text("Pull a snapshot"), func() {
		var err error
		if text := strings.TrimSpace(first.Text); text != "" {
			if pull.First, err = strconv.Atoi(text); err != nil || pull.First < 1 {
				problem.Fail(errors.New("write a whole number of rows, or leave that empty for all."))
				return
			}
		} else {
			pull.First = 0
		}
		d.modal.Close()
		d.Pull(pull)
	})
	return widgets.Column(6, option(i18n.Text("A snapshot"), i18n.Format("Read from %s now, and kept in your workspace, not in the flow.", d.For.Connection), start),
		matching, widgets.Labelled(i18n.Text("Only rows where"), where.Object), widgets.Labelled(i18n.Text("Only the first N rows"), first), problem)
}
