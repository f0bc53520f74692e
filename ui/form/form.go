// Package form makes a node's settings form from the tags of its tool's struct.
package form

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/enum"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/references"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// Host is what a form needs of the designer.
type Host interface {
	Window() fyne.Window
	Engine() *engine.Engine
	Flow() *flow.Flow
	// Wire returns what an output carries, as of the last check.
	Wire(flow.Ref) (engine.OutputInfo, bool)
	// Values returns what the parameters come to, as of the last check.
	Values() parameter.Values
	// Connections returns the connections' names.
	Connections() []string
	// SetTool stores a node's settings. Changes in a row with one topic are one step to undo.
	SetTool(node, topic string, settings tool.Tool, numbers ...flow.Number)
	// Configure opens a node's merge dialog.
	Configure(node string)
	// Shows reports whether a form is still on the screen.
	Shows(*Form) bool
	// Relayout follows a change of the form's height.
	Relayout()
	// ColumnTasks returns the state that Remember keeps for the open flow.
	ColumnTasks() *ColumnTasks
}

// Form edits a copy of one node's settings, and hands the host a copy after each change.
type Form struct {
	Object *fyne.Container
	// Node is the node's name. Set it when the node is renamed.
	Node string

	host     Host
	settings tool.Tool
	// node holds only the references in place of whole numbers.
	node flow.Node
	// refreshers bring the widgets into line with the settings and the latest check.
	refreshers []func()
	controls   []setting
	// pages holds the page that each list shows, and lastCards the last card on it, by path.
	pages     map[string]int
	lastCards map[string]fyne.CanvasObject
}

// New returns the form of a node.
func New(host Host, node *flow.Node) *Form {
	f := &Form{Object: widgets.Column(10), Node: node.Name, host: host, settings: tool.Clone(node.Tool)}
	f.pages, f.lastCards = map[string]int{}, map[string]fyne.CanvasObject{}
	f.node.Numbers = slices.Clone(node.Numbers)
	f.build()
	return f
}

func (f *Form) build() {
	f.refreshers, f.controls, f.Object.Objects = nil, nil, nil
	switch settings := f.settings.(type) {
	case *tool.Input:
		f.buildInput(settings)
	case *tool.ObjectInput:
		f.buildObjectInput(settings)
	default:
		f.buildFields()
	}
	f.Update()
}

func (f *Form) buildFields() {
	for _, field := range tool.FieldsOf(f.settings) {
		if field.Label == "" && field.Edit == "" {
			continue
		}
		control := f.control(field, field.Key)
		if field.Label != "" && field.Value.Kind() != reflect.Bool {
			control = widgets.Labelled(i18n.Text(field.Label), control)
		}
		f.hideWith(reflect.ValueOf(f.settings), field, control)
		f.Object.Objects = append(f.Object.Objects, control)
	}
}

// hideWith shows a field's control only while the struct that owns the field does not hide it.
func (f *Form) hideWith(owner reflect.Value, field tool.Field, control fyne.CanvasObject) {
	if conditional, isConditional := owner.Interface().(tool.ConditionalSettings); isConditional {
		f.follow(func() { widgets.Show(control, !conditional.Hides(field.Key)) })
	}
}

// Update brings the controls into line with the settings and the latest check. Refresh what holds the form afterwards.
func (f *Form) Update() {
	for _, refresh := range f.refreshers {
		refresh()
	}
}

// Refresh shows what a new check found.
func (f *Form) Refresh() {
	f.Update()
	f.host.Relayout()
}

func (f *Form) follow(refresh func()) { f.refreshers = append(f.refreshers, refresh) }

// changed hands over the settings. A topic joins a run of changes into one step.
func (f *Form) changed(topic string) {
	if normalizer, normalizes := f.settings.(tool.Normalizer); normalizes {
		normalizer.Normalize()
	}
	f.host.SetTool(f.Node, topic, tool.Clone(f.settings), slices.Clone(f.node.Numbers)...)
	f.Refresh()
}

// rebuilt is changed, after a change that adds or removes controls.
func (f *Form) rebuilt() {
	c := f.host.Window().Canvas()
	hadKeyboard := widgets.HoldsFocus(c, f.Object)
	f.build()
	if f.changed(""); hadKeyboard && f.host.Shows(f) {
		widgets.FocusIn(c, f.Object)
	}
}

// input returns what the wire at a port carries. An empty port is the first.
func (f *Form) input(port string) (engine.OutputInfo, bool) {
	node := f.host.Flow().Node(f.Node)
	if inputs := f.settings.Spec().Inputs; port == "" && len(inputs) > 0 {
		port = inputs[0].Name
	}
	if node == nil || len(node.Sources(port)) == 0 {
		return engine.OutputInfo{}, false
	}
	return f.host.Wire(node.Sources(port)[0])
}

// columns are those that a field's editor offers.
func (f *Form) columns(field tool.Field) schema.Columns {
	if _, isFormula := f.settings.(*tool.Formula); isFormula {
		return f.readable()
	} else if field.Edit == tool.OutputColumn {
		wire, _ := f.host.Wire(flow.Ref{Node: f.Node})
		return wire.Columns
	}
	wire, _ := f.input(field.Port)
	return wire.Columns
}

// TypeNames are the types that a menu suggests.
func TypeNames() []string { return slices.Clone(typeNames) }

var typeNames = []string{"string", "int", "bigint", "decimal(18,2)", "double", "boolean", "date", "timestamp", "timestamp_ntz", "binary"}

// control makes the editor of one setting. path tells it from every other in the form.
func (f *Form) control(field tool.Field, path string) fyne.CanvasObject {
	control := f.editor(field, path)
	f.controls = append(f.controls, setting{field, control})
	return control
}

func (f *Form) editor(field tool.Field, path string) fyne.CanvasObject {
	if setting, is := field.Value.Interface().(enum.Setting); is {
		return f.choice(field, setting)
	}
	switch kind := field.Value.Kind(); {
	case field.Edit == tool.MergeDialog:
		return f.mergeSummary()
	case field.Edit == tool.CellGrid:
		return f.cells()
	case field.Edit == tool.Headings:
		return f.headings(path)
	case field.Edit == tool.FormulaText || field.Edit == tool.Condition:
		return f.formula(field, path)
	case kind == reflect.Slice && field.Edit != "":
		return f.checklist(field)
	case kind == reflect.Slice:
		return f.list(field, path)
	case kind == reflect.Bool:
		return &widget.Check{Text: i18n.Text(field.Label), Checked: field.Value.Bool(), OnChanged: func(on bool) {
			field.Value.SetBool(on)
			f.changed("")
		}}
	case kind == reflect.Int:
		return f.number(field, path)
	}
	return f.text(field, path)
}

func (f *Form) text(field tool.Field, path string) fyne.CanvasObject {
	entry := widgets.Entry(field.Value.String(), hintOf(field), func(text string) {
		field.Value.SetString(text)
		f.changed(path)
	})
	switch field.Edit {
	case tool.OpenPath, tool.SavePath:
		return f.helped(field, f.path(field, entry), entry, entry)
	case tool.TableName:
		return f.helped(field, f.table(entry), entry, entry)
	case tool.Connection:
		return f.connectionMenu(field)
	case tool.InputColumn, tool.OutputColumn:
		return f.menu(field, cmp.Or(i18n.Text(field.Hint), i18n.Text("Choose a field")), func() []string { return f.columns(field).Names() })
	case tool.TypeName:
		typed := suggesting(entry, typeNames)
		return f.helped(field, typed, typed, &typed.Entry)
	case tool.ColumnName:
		return entry
	case tool.NewColumn:
		named := suggesting(entry, nil)
		f.follow(func() { named.SetOptions(f.columns(field).Names()) })
		return named
	case tool.SQLText:
		area := widgets.NewTextArea(entry.Text, entry.PlaceHolder, entry.OnChanged)
		area.TextStyle.Monospace = true
		area.SetMinRowsVisible(8)
		return f.helped(field, area, area, &area.Entry)
	}
	return f.helped(field, entry, entry, entry)
}

// helped puts the completion of references, and the resolved text, under a row that holds an entry.
func (f *Form) helped(field tool.Field, row fyne.CanvasObject, control widgets.Focusable, entry *widget.Entry) fyne.CanvasObject {
	helper := references.New(f.host.Values)
	helper.Attach(control, entry, field.Edit)
	f.follow(helper.Refresh)
	return widgets.Column(3, row, helper.Object)
}

// suggesting makes an entry like the given one that also offers a menu.
func suggesting(like *widget.Entry, options []string) *widget.SelectEntry {
	entry := widget.NewSelectEntry(options)
	entry.Text, entry.PlaceHolder, entry.OnChanged = like.Text, like.PlaceHolder, like.OnChanged
	return entry
}

// number takes a reference too, unless the setting is inside a list.
func (f *Form) number(field tool.Field, path string) fyne.CanvasObject {
	problem, own := widgets.NewNote(), path == field.Key
	initial := f.node.Number(path)
	if initial == "" && !field.Value.IsZero() {
		initial = strconv.FormatInt(field.Value.Int(), 10)
	}
	entry := widgets.NewValidatedEntry(initial, i18n.Text(field.Hint), func(text string) error {
		number, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
		reference := ""
		if own && strings.Contains(text, parameter.Mark) {
			reference = text
		} else if err != nil && strings.TrimSpace(text) != "" {
			return err
		}
		field.Value.SetInt(number)
		f.node.SetNumber(path, reference)
		f.changed(path)
		return nil
	}, func(err error) {
		message := ""
		if err != nil {
			message = i18n.Text("This is not a whole number, and has not been saved.")
		}
		problem.Say(message, widget.DangerImportance)
		f.host.Relayout()
	})
	if !own {
		return widgets.Column(0, entry, problem)
	}
	return f.helped(field, widgets.Column(0, entry, problem), entry, &entry.Entry)
}

// menu edits a text that is one of a changing list. A text that has left the list is kept.
func (f *Form) menu(field tool.Field, hint string, options func() []string) fyne.CanvasObject {
	var menu *widgets.Select
	menu = widgets.NewSelect(hint, func(index int) {
		field.Value.SetString(menu.Options[index])
		f.changed("")
	})
	f.follow(func() { menu.Offer(options(), field.Value.String()) })
	return style.Outlined(menu)
}

func (f *Form) choice(field tool.Field, setting enum.Setting) fyne.CanvasObject {
	labels := i18n.Texts(enum.Labels(setting))
	menu := widgets.NewSelect("", func(index int) {
		field.Value.SetInt(int64(index))
		f.changed("")
	})
	menu.Offer(labels, labels[field.Value.Int()])
	if _, isWrite := f.settings.(*tool.Write); isWrite && field.Key == "mode" {
		return f.writeMode(menu)
	}
	return style.Outlined(menu)
}

// hintOf leaves alone a hint that is the name which a column gets by default.
func hintOf(field tool.Field) string {
	if field.Edit == tool.ColumnName && field.Hint == strings.ToLower(field.Hint) {
		return field.Hint
	}
	return i18n.Text(field.Hint)
}
