package results

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// Tab is one of the pane's tabs.
type Tab int

// The tabs.
const (
	DataTab Tab = iota
	FieldsTab
	ChangesTab
	SQLTab
	ProblemsTab
	TestsTab
	LogTab
	RunsTab
)

const (
	logLines      = 500
	shownProblems = 100
)

// Pane is the results pane.
type Pane struct {
	Object *container.AppTabs
	// Data shows the selected output, and Table a target after a run.
	Data, Table *View
	// Scope stands above Data.
	Scope   *fyne.Container
	SQL     *widgets.Code
	Changes *Changes
	Runs    *Runs
	// OnProblem reports a click on a problem.
	OnProblem func(node string)

	fields   *View
	log      *Grid
	lines    [][]string
	problems *fyne.Container
	listed   []listedProblem
}

// New returns an empty pane, with a tab for tests that others fill.
func New(tests fyne.CanvasObject) *Pane {
	p := &Pane{
		Data: NewView(), Changes: NewChanges(), SQL: widgets.NewCode(), fields: NewView(), Runs: newRuns(), log: NewGrid(),
		Scope: widgets.Column(0), problems: widgets.Column(0),
	}
	p.Table, p.fields.Grid.Plain = p.Changes.View, true
	p.Object = container.NewAppTabs(
		container.NewTabItem(i18n.Text("Data"), widgets.Above(p.Scope, p.Data.Object)),
		container.NewTabItem(i18n.Text("Fields"), p.fields.Object),
		container.NewTabItem(i18n.Text("Changes"), p.Changes.Object),
		container.NewTabItem("SQL", p.SQL.Object),
		container.NewTabItem(i18n.Text("Problems"), container.NewVScroll(p.problems)),
		container.NewTabItem(i18n.Text("Tests"), tests),
		container.NewTabItem(i18n.Text("Log"), p.log.Table),
		container.NewTabItem(i18n.Text("Runs"), p.Runs.Object),
	)
	return p
}

// Select brings a tab to the front.
func (p *Pane) Select(tab Tab) { p.Object.SelectIndex(int(tab)) }

// IsSelected reports whether a tab is in front.
func (p *Pane) IsSelected(tab Tab) bool { return p.Object.SelectedIndex() == int(tab) }

// ShowFields lists what a wire carries.
func (p *Pane) ShowFields(wire engine.OutputInfo, known bool) {
	if !known {
		p.fields.Say(i18n.Text("Select a node that has no problem to see its fields."))
		return
	}
	rows := make([][]string, len(wire.Columns))
	for i, column := range wire.Columns {
		rows[i] = []string{column.Name, column.Type.String(), ""}
		if column.Inferred {
			rows[i][2] = i18n.Text("detected from the file")
		}
	}
	caption := i18n.Count(int64(len(rows)), "field")
	if wire.Provisional {
		caption += ". " + i18n.Text(Provisional)
	}
	p.fields.ShowRows(schema.TextRows([]string{i18n.Text("Field"), i18n.Text("Type"), i18n.Text("Note")}, rows), caption)
}

// Provisional is said of types that rest on a sample.
const Provisional = "The types are provisional: a run checks them against the whole file."

// A listedProblem is a row of the Problems tab.
type listedProblem struct {
	node, text string
	warning    bool
}

// ShowProblems lists problems and then warnings, and counts them on the tab.
func (p *Pane) ShowProblems(failures, warnings []*engine.Problem) {
	problems, title := slices.Concat(failures, warnings), i18n.Text("Problems")
	if len(problems) > 0 {
		title = i18n.Format("Problems (%d)", len(problems))
	}
	p.retitle(ProblemsTab, title)
	listed := make([]listedProblem, min(len(problems), shownProblems))
	for i := range listed {
		listed[i] = listedProblem{problems[i].Node, widgets.Sentence(problems[i].Err), i >= len(failures)}
	}
	if p.listed != nil && slices.Equal(listed, p.listed) {
		return
	}
	p.listed, p.problems.Objects = listed, nil
	for _, problem := range listed {
		p.problems.Objects = append(p.problems.Objects, p.problemRow(problem))
	}
	if len(listed) == 0 {
		p.problems.Add(widget.NewLabel(i18n.Text("The flow has no problems.")))
	}
	p.Object.Items[ProblemsTab].Content.Refresh()
}

func (p *Pane) problemRow(problem listedProblem) fyne.CanvasObject {
	node := widgets.NewFlatButton(problem.node, theme.NewErrorThemedResource(theme.ErrorIcon()), func() { p.OnProblem(problem.node) })
	if problem.warning {
		node.Icon = theme.NewWarningThemedResource(theme.WarningIcon())
	}
	text := &widget.Label{Text: problem.text, Wrapping: fyne.TextWrapWord}
	return widgets.NewTappable(widgets.Border(nil, nil, container.NewVBox(node), nil, text), node.OnTapped)
}

// CountFailures says on the tab how many tests have failed.
func (p *Pane) CountFailures(failed int) {
	text := i18n.Text("Tests")
	if failed > 0 {
		text = i18n.Format("Tests (%d failed)", failed)
	}
	p.retitle(TestsTab, text)
}

func (p *Pane) retitle(tab Tab, title string) {
	if item := p.Object.Items[tab]; item.Text != title {
		item.Text = title
		p.Object.Refresh()
	}
}

// Log adds a line at the top of the log.
func (p *Pane) Log(message string) {
	p.lines = slices.Insert(p.lines[:min(len(p.lines), logLines)], 0, []string{time.Now().Format(time.TimeOnly), message})
	p.log.SetTexts([]string{i18n.Text("Time"), i18n.Text("Event")}, p.lines)
}
