package merge

import (
	"context"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/results"
	"mescla/ui/style"
	"mescla/ui/tablepicker"
	"mescla/ui/widgets"
)

const typingDelay = 150 * time.Millisecond

// Request is what the dialog works on.
type Request struct {
	Window fyne.Window
	Engine *engine.Engine
	Flow   *flow.Flow
	Node   string
	// Values returns what the parameters come to.
	Values func() parameter.Values
	// Source is what the node's input carries.
	Source engine.OutputInfo
	// Save stores the node's settings.
	Save func(*tool.Write)
}

type dialog struct {
	Request
	*draft
	modal      *widgets.Modal
	savedTable string
	// refreshers bring the widgets into line with the draft.
	refreshers []func()

	table                       *widget.Entry
	found, problem              *widgets.Note
	create                      fyne.CanvasObject
	sql                         *widgets.Code
	counts, pairs               *fyne.Container
	preview, save               *widget.Button
	describing, checking, plans widgets.Task
}

// Show opens the dialog.
func Show(request Request) {
	write := request.Flow.Node(request.Node).Tool.(*tool.Write)
	d := &dialog{Request: request, draft: newDraft(write, request.Source.Columns), problem: widgets.NewNote(), sql: widgets.NewCode(), counts: container.NewStack()}
	d.modal = &widgets.Modal{Title: i18n.Text("Merge Tables"), TitleAccessory: widgets.Caption(d.connection()), OnClose: d.stop}
	middle := d.mappingPanel()
	if d.merging() {
		middle = container.NewGridWithColumns(2, widgets.Border(nil, nil, nil, widget.NewSeparator(), d.matchingPanel()), widgets.Pad(0, 8, middle))
	} else {
		d.modal.Title = i18n.Text("Field mapping")
	}
	below := widgets.Column(2, d.problem, widgets.Panel(6, widgets.AtLeast(0, 112, d.sql.Object)))
	d.modal.Body = widgets.Border(d.targetPanel(), below, nil, nil, middle)
	d.preview = widgets.NewFlatButton(i18n.Text("Preview changes"), nil, d.plan)
	d.save = widgets.Primary(i18n.Text("Save"), func() {
		d.Save(d.settings())
		d.modal.Close()
	})
	d.modal.Left = []fyne.CanvasObject{style.Outlined(d.preview), d.counts}
	d.modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), d.modal.Close), d.save}
	d.modal.HasEdits = d.trackEdits()
	d.modal.Show(d.Window, 960, 720)
	if d.changed(); d.Table == "" {
		d.Window.Canvas().Focus(d.table)
	} else {
		d.describe()
	}
}

func (d *dialog) connection() string { return d.Source.Location.Connection }

func (d *dialog) stop() {
	d.describing.Stop()
	d.checking.Stop()
	d.plans.Stop()
}

func (d *dialog) targetPanel() fyne.CanvasObject {
	d.found = widgets.NewNote()
	d.table = widgets.Entry(d.Table, "catalog.schema.table", func(name string) {
		// The menus must never hold the fields of one table under the name of another.
		d.describing.Stop()
		d.Table, d.target = strings.TrimSpace(name), schema.Table{}
		d.found.Say(i18n.Text("Press Apply to load the table's fields."), widget.MediumImportance)
		d.create.Hide()
		d.changed()
	})
	d.table.OnSubmitted = func(string) { d.apply() }
	helper := references.New(d.Values)
	helper.Attach(d.table, d.table, tool.TableName)
	browse := widgets.Button(i18n.Text("Browse…"), func() {
		tablepicker.Browse(d.Window, d.Engine, d.connection(), func(table string) {
			d.table.SetText(table)
			d.apply()
		})
	})
	d.create = container.NewCenter(widgets.Button(i18n.Text("Create the target from the source"), d.createTarget))
	d.create.Hide()
	return widgets.Labelled(i18n.Text("Target table"), widgets.Trailing(d.table, browse, widgets.Button(i18n.Text("Apply"), d.apply)), helper.Object, widgets.AtLeast(0, 30, widgets.Trailing(d.found, d.create)))
}

// apply saves the table's name, and nothing else of the draft.
func (d *dialog) apply() {
	named := tool.Clone(d.Flow.Node(d.Node).Tool.(*tool.Write))
	named.Table = d.Table
	d.Save(named)
	d.savedTable = d.Table
	d.describe()
}

func (d *dialog) describe() { d.describeAfter(func(context.Context) error { return nil }) }

func (d *dialog) createTarget() {
	source, table := d.Flow.Node(d.Node).Sources("input")[0], d.Table
	d.describeAfter(func(ctx context.Context) error { return d.Engine.CreateTarget(ctx, d.Flow, source, table) })
}

func (d *dialog) describeAfter(first func(context.Context) error) {
	name, unresolved := d.Values().Table(d.Table)
	d.found.Say(i18n.Format("Looking at %s…", name), widget.MediumImportance)
	d.create.Hide()
	d.describing.Start(0, func(ctx context.Context) func() {
		var table schema.Table
		err := unresolved
		if err == nil {
			err = first(ctx)
		}
		if err == nil {
			table, err = d.Engine.Describe(ctx, d.connection(), name)
		}
		return func() {
			d.target = table
			widgets.Show(d.create, err == nil && !table.Exists)
			d.sayFound(err)
			d.changed()
			if d.merging() && d.usable() && d.Merge.Keys[0].Source == "" {
				widgets.FocusFirst(d.Window.Canvas(), d.pairs)
			}
		}
	})
}

func (d *dialog) sayFound(err error) {
	switch table := d.target; {
	case err != nil:
		d.found.Fail(err)
	case !table.Exists:
		d.found.Say(i18n.Format("There is no table %s.", table.Name), widget.DangerImportance)
	case !d.usable():
		d.found.Say(i18n.Format("%s cannot be the target: %s", table.Name, table.MergeUnsupportedReason), widget.DangerImportance)
	default:
		d.found.Say(i18n.Format("%s is %s with %s", table.Name, table.Kind, i18n.Count(int64(len(table.Columns)), "field")), widget.SuccessImportance)
	}
}

// drafted is the node and what it reads, with the draft's settings.
func (d *dialog) drafted() *flow.Flow {
	f := d.Flow.Clone()
	node := f.Node(d.Node)
	node.Tool = d.settings()
	f.Nodes, _ = f.Upstream(node)
	return f
}

// changed follows every change of the draft.
func (d *dialog) changed() {
	for _, refresh := range d.refreshers {
		refresh()
	}
	d.plans.Stop()
	d.counts.RemoveAll()
	d.preview.Disable()
	unfinished := d.unfinished()
	widgets.Enable(d.save, unfinished == nil)
	d.problem.Say(widgets.Sentence(unfinished), widget.WarningImportance)
	if unfinished != nil || !d.usable() {
		d.checking.Stop()
		d.sql.SetText(i18n.Text("-- The SQL shows here once the settings are complete."))
	} else {
		d.check()
	}
	d.modal.Body.Refresh()
}

func (d *dialog) check() {
	f := d.drafted()
	d.checking.Start(typingDelay, func(ctx context.Context) func() {
		report, err := d.Engine.Check(ctx, f)
		var steps []engine.Step
		if err == nil {
			if problem := report.Problem(d.Node); problem != nil {
				err = problem.Err
			}
			steps = slices.DeleteFunc(report.Steps, func(step engine.Step) bool { return step.Node != d.Node || !step.Writes })
		}
		return func() {
			d.problem.Fail(err)
			widgets.Enable(d.preview, err == nil)
			d.sql.SetText(engine.Script(steps))
			d.modal.Body.Refresh()
		}
	})
}

// plan shows the changes in a dialog over this one, and leaves their counts beside the button.
func (d *dialog) plan() {
	f := d.drafted()
	d.counts.Objects = []fyne.CanvasObject{widgets.Caption(i18n.Text("Counting…"))}
	d.counts.Refresh()
	d.plans.Start(0, func(ctx context.Context) func() {
		outcomes, err := d.Engine.PlanRows(ctx, f, results.ShownChanges, func(engine.Progress) {})
		outcomes = slices.DeleteFunc(outcomes, func(outcome engine.WriteResult) bool { return outcome.Node != d.Node })
		return func() {
			if d.counts.RemoveAll(); len(outcomes) > 0 {
				d.counts.Add(results.Counts(outcomes[0]))
			}
			d.problem.Fail(err)
			d.modal.Body.Refresh()
			changes := results.NewChanges()
			changes.Show(results.Result{Outcomes: outcomes, Err: err, Note: i18n.Text("Nothing has been written.")})
			over := &widgets.Modal{Title: i18n.Text("Changes"), Body: changes.Object}
			over.Right = []fyne.CanvasObject{widgets.Primary(i18n.Text("Back"), over.Close)}
			over.Show(d.Window, 900, 520)
		}
	})
}
