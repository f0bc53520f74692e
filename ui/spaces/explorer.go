package spaces

import (
	"context"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/dataspace"
	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// How many rows show at first, and at most.
const (
	firstRows = 500
	maxRows   = 50_000
)

// A reader sends the first rows of a result to a sink.
type reader func(ctx context.Context, limit int, sink schema.Sink) error

// A viewer shows rows that are read through the chosen space.
type viewer struct {
	*manager
	view    *results.View
	reading widgets.Task
}

// say takes the rows away, and stops those that are on their way.
func (v *viewer) say(message string, actions ...results.Action) {
	if v.reading.Stop(); v.space == nil {
		message = i18n.Text(chooseFirst)
	}
	v.view.Grid.SetRows(schema.Rows{})
	v.view.Say(message, actions...)
}

func (v *viewer) load(read reader, limit int) {
	v.say("")
	v.view.Wait()
	v.reading.Start(0, func(ctx context.Context) func() {
		var rows schema.Rows
		err := read(ctx, limit+1, &rows)
		return func() {
			caption, actions := i18n.Count(int64(len(rows.Values)), "row"), []results.Action{{Label: i18n.Text("Refresh"), Do: func() { v.load(read, limit) }}}
			if len(rows.Values) > limit {
				rows.Values, caption = rows.Values[:limit], i18n.Format("The first %s", i18n.Count(int64(limit), "row"))
				if limit < maxRows {
					actions = append(actions, results.Action{Label: i18n.Text("More rows"), Do: func() { v.load(read, limit*10) }})
				}
			}
			if err != nil {
				v.view.Fail(err)
			} else {
				v.view.ShowRows(rows, i18n.Format("%s in the space %s.", caption, v.space.Name), actions...)
			}
		}
	})
}

// objectNames lists the chosen space's members and then its DMOs.
func (m *manager) objectNames() []string {
	if m.space == nil {
		return nil
	}
	return append(m.space.MemberNames(), m.space.ModelNames()...)
}

// beside puts a list of the space's objects to the left of a tab's content.
func beside(objects *widget.List, content fyne.CanvasObject) fyne.CanvasObject {
	side := widgets.Border(widgets.Pad(6, 8, widgets.Caption(i18n.Text("Objects"))), nil, nil, widget.NewSeparator(), objects)
	return widgets.Border(nil, nil, widgets.AtLeast(180, 0, side), nil, widgets.Pad(6, 6, content))
}

type explorer struct {
	viewer
	object  fyne.CanvasObject
	objects *widget.List
}

func newExplorer(m *manager) *explorer {
	e := &explorer{viewer: viewer{manager: m, view: results.NewView()}}
	e.objects = nameList(m.objectNames, e.open)
	e.object = beside(e.objects, e.view.Object)
	return e
}

func (e *explorer) clear() {
	e.objects.UnselectAll()
	e.objects.Refresh()
	if e.say(i18n.Text("Choose an object to see its rows.")); e.objectNames() == nil {
		e.say(i18n.Text("This space has no object yet. Add one under Members."))
	}
}

func (e *explorer) open(object string) {
	item, engine := dataspace.Item{Space: e.space.Name, Object: object}, e.Workspace.Engine
	load := func() {
		e.load(func(ctx context.Context, limit int, sink schema.Sink) error {
			return engine.ReadObject(ctx, item, limit, sink)
		}, firstRows)
	}
	if engine.InWarehouse(e.catalog, item) {
		e.say(i18n.Text("This data comes from a warehouse, where each query costs money."), results.Action{Label: i18n.Text("Load the rows"), Do: load})
	} else {
		load()
	}
}

type queryEditor struct {
	viewer
	object  fyne.CanvasObject
	objects *widget.List
	text    *widgets.TextArea
	run     *widget.Button
}

func newQueryEditor(m *manager) *queryEditor {
	q := &queryEditor{viewer: viewer{manager: m, view: results.NewView()}, text: widgets.NewTextArea("", i18n.Text("SELECT … FROM an object of the space"), nil)}
	q.text.TextStyle.Monospace = true
	q.text.SetMinRowsVisible(5)
	q.text.OnSubmitted = func(string) { q.submit() }
	q.run = widgets.Primary(i18n.Text("Run the query"), q.submit)
	q.run.Icon = theme.MediaPlayIcon()
	q.objects = nameList(m.objectNames, q.insert)
	help := widgets.Caption(i18n.Text("Joins, WHERE, GROUP BY, HAVING, ORDER BY and LIMIT. Shift+Enter runs the query.")).Cutting()
	q.object = beside(q.objects, widgets.Above(widgets.Column(6, q.text, widgets.Trailing(help, q.run)), widgets.Pad(4, 0, q.view.Object)))
	return q
}

func (q *queryEditor) clear() {
	q.objects.Refresh()
	widgets.Enable(q.run, q.space != nil)
	q.say("")
}

// insert types an object's name or, into an empty editor, a query of it.
func (q *queryEditor) insert(object string) {
	q.objects.UnselectAll()
	text := formula.QuoteField(object)
	if strings.TrimSpace(q.text.Text) == "" {
		text = "SELECT * FROM " + text
	}
	widgets.Complete(q.text, &q.text.Entry, 0, text)
}

func (q *queryEditor) submit() {
	if name, text := q.spaceName(), q.text.Text; name != "" {
		q.load(func(ctx context.Context, limit int, sink schema.Sink) error {
			return q.Workspace.Engine.QuerySpace(ctx, name, text, limit, sink)
		}, firstRows)
	}
}
