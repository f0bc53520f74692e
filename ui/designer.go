package ui

import (
	"errors"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/canvas"
	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/tool"
	"mescla/storage"
	"mescla/ui/document"
	"mescla/ui/form"
	"mescla/ui/i18n"
	"mescla/ui/merge"
	"mescla/ui/parameters"
	"mescla/ui/results"
	"mescla/ui/style"
	"mescla/ui/testpanel"
	"mescla/ui/widgets"
)

// Designer is one tab of the window, with one flow open. It implements form.Host.
type Designer struct {
	*mainWindow
	document *document.Document
	// stored is the open flow's entry as it was last seen, which may be newer than the document's.
	stored storage.Entry
	// outside is the linked file's flow while that holds an outside change, and unlinked why the file is not kept in step.
	outside  *flow.Flow
	unlinked error
	// editsDefault says that the user has declined a draft of the open version.
	editsDefault bool
	// isAskingForDraft says that the draft question is open, or about to open.
	isAskingForDraft bool
	// valueSelection gives the parameters' values to previews, plans and runs alike.
	valueSelection parameters.Selection
	// columnTasks are the pending readings of this tab's Input Data nodes.
	columnTasks form.ColumnTasks

	// object is all below the top row. rows splits the canvas from the results, and columns both from the form.
	object, sidebar fyne.CanvasObject
	rows, columns   *container.Split
	// awake says that the tab has been in front, and failedUnseen that a run has failed while it was not.
	awake, failedUnseen bool

	canvas    *canvas.Canvas
	toolbar   *toolbar
	inspector *inspector
	results   *results.Pane
	tests     *testpanel.Tab
	previews  previews
	spaces    spaces

	connections []string
	// report is the latest check, which may be a moment behind the flow. It is nil before the first.
	report *engine.Report
	// focus is the selected node, and the output of it whose data shows. Its Node is empty if there is none.
	focus   flow.Ref
	running *running
	// wrote holds the nodes that wrote in the last run, until the next edit.
	wrote map[string]bool

	checking, previewing, reading, listing, openingRun, watching, offering widgets.Task
}

func newDesigner(s *mainWindow) *Designer {
	d := &Designer{mainWindow: s, canvas: canvas.New()}
	d.tests = testpanel.New(d)
	d.results = results.New(d.tests.Object)
	d.toolbar, d.inspector = newToolbar(d), newInspector(d)
	d.bindCanvas()
	d.bindRuns()
	d.bindPanicHandlers()
	d.results.OnProblem = d.revealProblem

	d.rows = container.NewVSplit(container.NewStack(d.canvas, d.toolbar.banner), widgets.AtLeast(0, 150, d.results.Object))
	d.columns = container.NewHSplit(d.rows, widgets.AtLeast(300, 0, d.inspector.object))
	shared := widgets.Pad(2, 4, widgets.Row(0, widgets.NewFlatButton(i18n.Text("Connections"), nil, d.showConnections), widgets.NewFlatButton(i18n.Text("Spaces"), nil, d.showSpaces)))
	tools := widgets.Border(nil, widgets.Column(2, widget.NewSeparator(), shared), nil, nil, newPalette(d))
	d.sidebar = container.NewStack(style.Ground(style.ColorPanel), widgets.Border(nil, nil, nil, widget.NewSeparator(), tools))
	d.object = container.New(beside{}, d.sidebar, d.columns)
	return d
}

// beside gives its second object the room to the right of the first, with no gap.
type beside struct{}

func (beside) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	left := objects[0].MinSize().Width
	objects[0].Resize(fyne.NewSize(left, size.Height))
	objects[1].Move(fyne.NewPos(left, 0))
	objects[1].Resize(size.SubtractWidthHeight(left, 0))
}

func (beside) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

// hasFlow is false for the start page's designer.
func (d *Designer) hasFlow() bool { return d.stored.ID != 0 }

// Window implements form.Host.
func (d *Designer) Window() fyne.Window { return d.window }

// Engine implements form.Host.
func (d *Designer) Engine() *engine.Engine { return d.workspace.Engine }

// Flow implements form.Host. It has the selected values; check and run report a selection that cannot be used.
func (d *Designer) Flow() *flow.Flow {
	if f, err := d.chosen(); err == nil {
		return f
	}
	return d.document.Flow()
}

// Connections implements form.Host.
func (d *Designer) Connections() []string { return d.connections }

// Wire implements form.Host.
func (d *Designer) Wire(ref flow.Ref) (engine.OutputInfo, bool) {
	if d.report == nil {
		return engine.OutputInfo{}, false
	}
	return d.report.Wire(ref)
}

// Shows implements form.Host.
func (d *Designer) Shows(f *form.Form) bool { return d.inspector.form == f }

// Relayout implements form.Host.
func (d *Designer) Relayout() {
	d.inspector.updateEntryLocks() // the form may have new entries
	d.inspector.object.Refresh()
}

// ColumnTasks implements form.Host.
func (d *Designer) ColumnTasks() *form.ColumnTasks { return &d.columnTasks }

// SetTool implements form.Host.
func (d *Designer) SetTool(node, topic string, settings tool.Tool, numbers ...flow.Number) {
	if topic != "" {
		topic = node + "." + topic
	}
	d.edit(topic, func(f *flow.Flow) error {
		f.Node(node).Tool, f.Node(node).Numbers = settings, numbers
		return nil
	})
}

// Configure implements form.Host.
func (d *Designer) Configure(name string) {
	node := d.Flow().Node(name)
	write, isWrite := node.Tool.(*tool.Write)
	if !isWrite || write.Hides("merge") || len(node.Wires) == 0 {
		return
	}
	if source, known := d.Wire(node.Wires[0].From); known {
		merge.Show(merge.Request{Window: d.window, Engine: d.Engine(), Flow: d.Flow(), Values: d.Values, Node: name, Source: source, Save: func(write *tool.Write) {
			d.SetTool(name, "", write)
			d.inspector.show()
			d.check(0) // the dialog may have created the table
		}})
	}
}

// edit applies a change that may alter what the flow means, and reports whether it was accepted.
func (d *Designer) edit(topic string, change func(*flow.Flow) error) bool {
	if err := d.document.Edit(topic, change); err != nil {
		d.refused(err)
		return false
	}
	d.changed()
	return true
}

// refused says why an edit was not made, and takes it out of the form, which has its own copy.
func (d *Designer) refused(err error) {
	if !errors.Is(err, errHeld) {
		d.showStatus(widgets.Sentence(err))
	}
	if d.readOnly() {
		d.inspector.show()
	}
}

func (d *Designer) changed() {
	d.wrote, d.tests.Results = nil, nil
	d.outdatePlan()
	d.showTests()
	d.check(typingDelay) // first, so that it works while the canvas is drawn
	d.redraw()
}

func (d *Designer) outdatePlan() {
	d.results.Changes.Outdate(i18n.Text("The flow has been edited since these changes were found."))
}

func (d *Designer) redraw() {
	d.canvas.SetScene(d.scene())
	d.toolbar.refresh()
}

// applyHistoryStep undoes or redoes.
func (d *Designer) applyHistoryStep(step func(*document.Document) error) {
	if err := step(d.document); err != nil {
		d.refused(err)
		return
	}
	if _, _, err := d.Flow().Resolve(d.focus); err != nil {
		d.focus = flow.Ref{}
	}
	d.changed()
	d.inspector.show()
}

func (d *Designer) warning(node string) error {
	if d.report == nil {
		return nil
	}
	return d.report.Warning(node)
}

// problem also has a placeholder's own, which a check does not reach while a node before it fails.
func (d *Designer) problem(name string) *engine.Problem {
	if d.report == nil {
		return nil
	}
	problem, f := d.report.Problem(name), d.document.Flow()
	if node := f.Node(name); problem == nil && node != nil {
		if placeholder, is := node.Tool.(*tool.Placeholder); is && !f.Disabled()[name] {
			_, err := placeholder.Build(nil)
			return &engine.Problem{Node: name, Err: err}
		}
	}
	return problem
}

// setFocus shows a node's form and an output's data.
func (d *Designer) setFocus(ref flow.Ref) {
	defer d.follow() // the selection may have changed all the same
	if ref == d.focus {
		return
	}
	otherNode := ref.Node != d.focus.Node
	if d.focus = ref; otherNode {
		d.inspector.show()
	}
	d.results.Data.Say("") // one output's rows must not show under another's name
	d.redraw()
	d.showFocus()
}

// reveal selects a node and brings it into view.
func (d *Designer) reveal(node string) {
	if d.Flow().Node(node) != nil {
		d.setFocus(flow.Ref{Node: node})
		d.canvas.SetSelection(canvas.Selection{Boxes: []string{node}})
		d.canvas.Reveal(node)
	}
}

// revealProblem goes to a node and the field at fault or, for $$name, to the parameters.
func (d *Designer) revealProblem(owner string) {
	if strings.HasPrefix(owner, parameter.Mark) {
		d.showParameters()
	} else if d.reveal(owner); d.problem(owner) != nil {
		d.inspector.focusOn(d.problem(owner).Err)
	} else if warning := d.warning(owner); warning != nil {
		d.inspector.focusOn(warning)
	}
}

// showStatus shows a passing message, and logs it.
func (d *Designer) showStatus(message string) {
	if !d.hasFlow() {
		d.library.tell(message, widget.WarningImportance)
		return
	}
	d.toolbar.flash(message)
	d.results.Log(message)
}
