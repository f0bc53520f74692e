package form

import (
	"slices"

	"fyne.io/fyne/v2/widget"

	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// buildInput shows the path, and leaves the other settings to a dialog that has room for a sample.
func (f *Form) buildInput(input *tool.Input) {
	field := tool.FieldsOf(input)[0]
	setUp := widgets.NewFlatButton(i18n.Text("Layout and columns…"), nil, func() { showInputDialog(f) })
	remember := widgets.Button(i18n.Text("Remember the columns"), func() {
		Remember(f.host, f.Node)
		f.Refresh()
	})
	memory := widgets.NewNote()
	f.Object.Objects = append(f.Object.Objects, widgets.Labelled(i18n.Text(field.Label), f.control(field, field.Key)), style.Outlined(setUp), memory, remember)
	path := input.Path
	f.follow(func() {
		if input.Path != path {
			path = input.Path
			Remember(f.host, f.Node)
		}
		f.resumeRemembering(input)
		_, readable := f.host.Wire(flow.Ref{Node: f.Node})
		widgets.Enable(setUp, input.Path != "")
		widgets.Show(remember, readable && len(input.Remembered) == 0 && f.host.ColumnTasks().byNode[f.Node] == nil)
		memory.Say(memoryOf(input), widget.MediumImportance)
	})
}

func memoryOf(input *tool.Input) string {
	if len(input.Remembered) == 0 {
		return ""
	}
	return i18n.Format("Remembers %s. A later file is read in the same way, and a change is reported.", i18n.Count(int64(len(input.Remembered)), "column"))
}

// inputNode is the node as the form's settings have it.
func (f *Form) inputNode() flow.Node {
	return flow.Node{Name: f.Node, Tool: tool.Clone(f.settings), Numbers: slices.Clone(f.node.Numbers)}
}
