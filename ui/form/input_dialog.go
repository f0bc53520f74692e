package form

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/enum"
	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const sampleRows = 100

// An inputDialog edits a draft of Input Data's settings beside what they make of the file. It is the draft's Host.
type inputDialog struct {
	Host
	draft *Form
	input *tool.Input // the draft's settings
	found engine.FileInspection
	task  widgets.Task

	modal    *widgets.Modal
	body     *fyne.Container
	status   *widgets.Text
	messages *fyne.Container
	columns  *widget.List
	raw      *widget.Check
	grid     *results.Grid
}

func showInputDialog(owner *Form) {
	node := owner.inputNode()
	d := &inputDialog{Host: owner.host, input: node.Tool.(*tool.Input), status: widgets.Caption("").Cutting(), messages: widgets.Column(4), grid: results.NewGrid()}
	d.draft = &Form{Object: widgets.Column(8), Node: node.Name, host: d, settings: d.input, node: flow.Node{Numbers: node.Numbers}}
	d.status.Align = fyne.TextAlignTrailing
	d.columns, d.raw = d.columnList(), widget.NewCheck(i18n.Text("Show the file's own text"), func(bool) { d.showSample() })

	sample := widgets.Above(widgets.Trailing(widgets.Heading(i18n.Text("Sample"), 1), d.raw), style.Outlined(d.grid))
	split := container.NewVSplit(widgets.Above(columnHeadings(), d.columns), sample)
	split.Offset = 0.45
	settings := container.NewVScroll(widgets.Pad(0, 8, d.draft.Object))
	d.body = widgets.Border(nil, nil, widgets.AtLeast(280, 0, settings), nil, widgets.Pad(0, 8, widgets.Above(d.messages, split)))

	d.modal = &widgets.Modal{Title: i18n.Format("Read %s", widgets.OneLine(d.input.Summary())), TitleAccessory: widgets.AtLeast(620, 0, d.status), Body: d.body, OnClose: d.task.Stop}
	forget := widgets.Button(i18n.Text("Detect the columns anew"), func() { d.change(func(o *files.Options) { o.Remembered = nil }) })
	d.modal.Left = []fyne.CanvasObject{forget}
	d.modal.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), d.modal.Close), widgets.Primary(i18n.Text("Save"), func() { d.save(owner) })}
	initial := d.draft.inputNode()
	d.modal.HasEdits = func() bool { return !reflect.DeepEqual(d.draft.inputNode(), initial) }
	d.build()
	d.modal.Show(d.Window(), 1180, 690)
	d.examine()
}

func (d *inputDialog) save(owner *Form) {
	d.modal.Close()
	*owner.settings.(*tool.Input), owner.node.Numbers = *tool.Clone(d.input), d.draft.node.Numbers
	owner.changed(PathTopic)
	Remember(owner.host, owner.Node)
	owner.Refresh()
}

func (d *inputDialog) SetTool(string, string, tool.Tool, ...flow.Number) { d.examine() }
func (d *inputDialog) Relayout()                                         { d.body.Refresh() }

// change applies what no control of the settings has made, and so makes those again.
func (d *inputDialog) change(apply func(*files.Options)) {
	apply(&d.input.Options)
	d.build()
	d.columns.Refresh()
	d.examine()
}

func (d *inputDialog) build() {
	f := d.draft
	f.refreshers, f.Object.Objects = nil, nil
	for _, field := range tool.FieldsOf(d.input) {
		if field.Label == "" || field.Key == "path" {
			continue
		}
		control := d.control(field)
		if field.Value.Kind() != reflect.Bool {
			found := widgets.Caption("")
			f.follow(func() { found.Set(d.detected(field), style.ColorInOut) })
			control = widgets.Column(3, widgets.Trailing(widgets.Caption(i18n.Text(field.Label)).Cutting(), found), control)
		}
		f.hideWith(reflect.ValueOf(d.input), field, control)
		f.Object.Add(control)
	}
	f.Refresh()
}

func (d *inputDialog) control(field tool.Field) fyne.CanvasObject {
	if field.Key == "sheet" {
		entry := suggesting(widgets.Entry(d.input.Sheet, i18n.Text("The first"), func(sheet string) {
			d.input.Sheet = sheet
			d.draft.changed("")
		}), nil)
		d.draft.follow(func() { entry.SetOptions(d.found.Sheets) })
		return d.draft.helped(field, entry, entry, &entry.Entry)
	}
	control := d.draft.control(field, field.Key)
	if field.Key == "bad_rows" && d.badRowsAreWired() { // the wire would be left with no output
		widgets.DisableAll(control)
	}
	return control
}

func (d *inputDialog) badRowsAreWired() bool {
	return slices.ContainsFunc(d.Flow().Nodes, func(node *flow.Node) bool {
		return slices.ContainsFunc(node.Wires, func(wire flow.Wire) bool { return wire.From == flow.Ref{Node: d.draft.Node, Output: "bad_rows"} })
	})
}

// detected words what was found for a setting that the user has left open.
func (d *inputDialog) detected(field tool.Field) string {
	switch {
	case !field.Value.IsZero():
	case field.Key == "separator" && d.found.Separator != 0:
		return i18n.Format("Found: %s", strings.ToLower(i18n.Text(enum.Of(d.found.Separator).Label)))
	case field.Key == "header_row" && d.found.HeaderRow != 0:
		return i18n.Format("Found: %s", strconv.Itoa(d.found.HeaderRow))
	case field.Key == "sheet" && d.found.Sheet != "":
		return i18n.Format("Found: %s", widgets.OneLine(d.found.Sheet))
	}
	return ""
}

func (d *inputDialog) examine() {
	d.status.Set(i18n.Text("Reading…"), style.ColorMuted)
	f, node := d.Flow(), d.draft.inputNode()
	d.task.Start(readingDelay, func(ctx context.Context) func() {
		found := d.Engine().InspectFile(ctx, f, node, sampleRows)
		return func() {
			d.found = found
			d.status.Set(d.summary(), style.ColorMuted)
			d.showMessages()
			d.showSample()
			d.columns.Refresh()
			d.draft.Refresh()
		}
	})
}

func (d *inputDialog) summary() string {
	summary := i18n.Count(int64(d.found.Files), "file") + ", " + i18n.Count(int64(len(d.columnNames())), "column")
	if d.found.Provisional {
		summary += i18n.Text(". The types rest on the first rows, and every value is checked in a run.")
	}
	return summary
}

// showMessages shows the rejection or else the first note, with its answers.
func (d *inputDialog) showMessages() {
	d.messages.Objects = nil
	message, importance := d.found.Err, widget.DangerImportance
	if message == nil && len(d.found.Notes) == 0 {
		return
	} else if message == nil {
		message, importance = d.found.Notes[0], widget.WarningImportance
	}
	note, answers := widgets.NewNote(), widgets.Row(6)
	note.Say(widgets.Sentence(message), importance)
	if question, is := errors.AsType[*files.Question](message); is {
		for _, answer := range question.Fixes {
			answers.Add(widgets.Button(widgets.OneLine(i18n.Message(answer.Label)), func() { d.change(answer.Apply) }))
		}
	}
	if more := len(d.found.Notes) - 1; more > 0 && d.found.Err == nil {
		answers.Add(widgets.Caption(i18n.Format("and %s", i18n.Count(int64(more), "more note"))))
	}
	note.Resize(fyne.NewSize(d.messages.Size().Width, 0)) // so that it knows how it wraps
	d.messages.Objects = []fyne.CanvasObject{note, container.NewHScroll(answers), widget.NewSeparator()}
}

// showSample shows the file's own text if it is asked for, or while the file cannot be read.
func (d *inputDialog) showSample() {
	rows, raw := d.found.Sample, d.found.Err != nil || d.raw.Checked && len(d.found.Rows.Columns) > 0
	if d.grid.Plain = raw; raw {
		rows = d.found.Rows
	}
	widgets.Show(d.raw, d.found.Err == nil && len(d.found.Rows.Columns) > 0)
	d.grid.SetRows(rows)
}
