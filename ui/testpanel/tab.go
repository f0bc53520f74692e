package testpanel

import (
	"path/filepath"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// Host is what the tab's buttons ask of the designer.
type Host interface {
	RunTests()
	ShowTest(engine.TestResult)
	RemoveTest(name string)
	MakeStandIn(engine.Fixture)
}

// Tab lists what stands in for each table, and how each saved test has fared.
type Tab struct {
	Object fyne.CanvasObject
	// StandIns are those of the last local test run.
	StandIns []engine.Fixture
	// Results are by the tests' names. They hold until the flow is edited.
	Results map[string]engine.TestResult

	host Host
	rows *fyne.Container
}

// New returns an empty tab.
func New(host Host) *Tab {
	t := &Tab{host: host, rows: widgets.Column(4)}
	t.Object = container.NewVScroll(widgets.Pad(8, 12, t.rows))
	return t
}

func row(icon fyne.Resource, name, state string, buttons ...fyne.CanvasObject) fyne.CanvasObject {
	texts := widgets.Border(nil, nil, widgets.AtLeast(220, 0, widgets.NewText(name).Cutting()), nil, widgets.Caption(state).Cutting())
	return widgets.Border(nil, nil, widget.NewIcon(icon), widgets.Row(4, buttons...), texts)
}

// Show draws the tab again.
func (t *Tab) Show(tests []flow.Test) {
	t.rows.Objects = []fyne.CanvasObject{widgets.Heading(i18n.Text("Stand-ins"), 1)}
	if len(t.StandIns) == 0 {
		t.rows.Objects = append(t.rows.Objects, widgets.Caption(i18n.Text("Test locally runs the flow on this computer, with stand-ins for its tables. They are listed here.")).Cutting())
	}
	for _, standIn := range t.StandIns {
		state, verb := standIn.Source, i18n.Text("Change…")
		if isFile := filepath.Ext(state) != ""; !isFile {
			state = i18n.Message(state)
		}
		if state == "" {
			state, verb = i18n.Text("has no stand-in"), i18n.Text("Make one…")
		}
		t.rows.Objects = append(t.rows.Objects, row(results.GetStatusIcon(standIn.Source != ""), standIn.Key, state, widgets.Button(verb, func() { t.host.MakeStandIn(standIn) })))
	}
	t.rows.Objects = append(t.rows.Objects, widget.NewSeparator())
	if len(tests) == 0 {
		t.rows.Objects = append(t.rows.Objects, widgets.Heading(i18n.Text("Saved tests"), 1), widgets.Caption(i18n.Text("After Test locally, Save as test keeps its tables and its result.")).Cutting())
	} else {
		t.rows.Objects = append(t.rows.Objects, widgets.Trailing(widgets.Heading(i18n.Text("Saved tests"), 1), widgets.Button(i18n.Text("Run the tests"), t.host.RunTests)))
	}
	for _, test := range tests {
		remove := widgets.Remover(func() { t.host.RemoveTest(test.Name) })
		switch result, ran := t.Results[test.Name]; {
		case !ran:
			t.rows.Objects = append(t.rows.Objects, row(theme.QuestionIcon(), test.Name, i18n.Text("not run since the last edit"), remove))
		case result.Err == nil:
			t.rows.Objects = append(t.rows.Objects, row(results.GetStatusIcon(true), test.Name, i18n.Text("passed"), widgets.Button(i18n.Text("Show rows"), func() { t.host.ShowTest(result) }), remove))
		default:
			t.rows.Objects = append(t.rows.Objects, row(results.GetStatusIcon(false), test.Name, i18n.Format("failed: %s", result.Err.Error()), widgets.Button(i18n.Text("Show why"), func() { t.host.ShowTest(result) }), remove))
		}
	}
	t.Object.Refresh()
}
