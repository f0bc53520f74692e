package ui

import (
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// copySelection puts the selection on the clipboard as the text of a flow file.
func (d *Designer) copySelection() {
	fyne.CurrentApp().Clipboard().SetContent(string(flow.Encode(d.document.Flow().Excerpt(d.selected()))))
}

func (d *Designer) cutSelection() {
	d.copySelection()
	d.remove(d.canvas.Selection())
}

// pasteAt adds the flow file that is on the clipboard.
func (d *Designer) pasteAt(at canvas.Point) {
	other, err := flow.Decode([]byte(fyne.CurrentApp().Clipboard().Content()))
	if err != nil {
		d.showStatus(i18n.Format("The clipboard does not hold nodes, or the text of a flow file: %s.", widgets.OneLine(err.Error())))
		return
	}
	var pasted flow.Pasted
	if d.edit("", func(f *flow.Flow) (err error) {
		if pasted, err = f.Paste(other, pointOf(at.Snapped())); err == nil && len(pasted.Added) > 0 && !d.stored.IsDefault() {
			return errors.New("These nodes need new parameters, which only the default version can get. Add the parameters there first.")
		}
		return err
	}) {
		d.showPasted(pasted)
	}
}

func (d *Designer) duplicate() {
	var pasted flow.Pasted
	if part := d.selected(); d.edit("", func(f *flow.Flow) (err error) {
		pasted, err = f.Duplicate(part)
		return err
	}) {
		d.showPasted(pasted)
	}
}

// showPasted selects what is new, and says where it may not mean what its original does.
func (d *Designer) showPasted(pasted flow.Pasted) {
	d.choose(pasted.Part)
	var notes []string
	for _, name := range pasted.Nodes {
		node := d.Flow().Node(name)
		renamed := slices.ContainsFunc(node.Wires, func(wire flow.Wire) bool { return slices.Contains(pasted.Renamed, wire.From.Node) })
		if _, isQuery := node.Tool.(*tool.SQL); isQuery && renamed {
			notes = append(notes, i18n.Format("The inputs of %s have new names. Use them in its query.", name))
		}
	}
	if len(pasted.Kept) > 0 {
		notes = append(notes, i18n.Format("These parameters keep this flow's values, which differ: %s.", strings.Join(pasted.Kept, ", ")))
	}
	if len(pasted.Added) > 0 {
		notes = append(notes, i18n.Format("These parameters were added: %s.", strings.Join(pasted.Added, ", ")))
	}
	if pasted.OtherZone != "" {
		notes = append(notes, i18n.Format("The nodes now use this flow's time zone, and not %s.", pasted.OtherZone))
	}
	if len(notes) > 0 {
		d.showStatus(strings.Join(notes, " "))
	}
}
