package ui

import (
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const paletteWidth = 185

// matching returns the tools whose title or help holds a text. Those that a kind of flow rejects come last, and only in a search.
func matching(text string, kind flow.Transform) []tool.Tool {
	var found, refused []tool.Tool
	text = strings.ToLower(strings.TrimSpace(text))
	for _, t := range tool.All() {
		switch {
		case !strings.Contains(strings.ToLower(t.Spec().Title+" "+t.Spec().Help+"\n"+i18n.Text(t.Spec().Title)+" "+i18n.Text(t.Spec().Help)), text):
		case kind.Admits(t) == nil:
			found = append(found, t)
		case text != "":
			refused = append(refused, t)
		}
	}
	return append(found, refused...)
}

func newPalette(d *Designer) fyne.CanvasObject {
	list := widgets.Column(0)
	fill := func(text string) {
		list.Objects = nil
		var group tool.Group
		for _, t := range matching(text, d.spaces.kind) {
			if t.Spec().Group != group {
				group = t.Spec().Group
				heading := widgets.Heading(i18n.Upper(i18n.Text(string(group))), 0.82)
				heading.Color = style.ColorMuted
				list.Objects = append(list.Objects, widgets.AtLeast(0, 8, widgets.NewText("")), widgets.Pad(2, 8, heading))
			}
			list.Objects = append(list.Objects, newPaletteItem(d, t))
		}
		list.Refresh()
	}
	fill("")
	search := widgets.Entry("", i18n.Text("Search tools   Ctrl+K"), fill)
	d.spaces.refillPalette = func() { fill(search.Text) }
	search.OnSubmitted = func(text string) {
		if found := matching(text, d.spaces.kind); len(found) > 0 {
			search.SetText("")
			d.addNext(found[0])
		}
	}
	content := widgets.Above(widgets.Pad(2, 2, search), container.NewVScroll(list))
	return widgets.AtLeast(paletteWidth, 0, widgets.Pad(8, 6, content))
}

// A paletteItem is a tool that is dragged onto the canvas, or clicked to add it after the selected node.
type paletteItem struct {
	widget.BaseWidget
	designer *Designer
	tool     tool.Tool
	hover    fyne.CanvasObject
	drop     *canvas.Drop // while the pointer is over the canvas
}

func newPaletteItem(d *Designer, t tool.Tool) *paletteItem {
	item := &paletteItem{designer: d, tool: t, hover: style.Surface(theme.ColorNameHover, 6)}
	item.hover.Hide()
	item.ExtendBaseWidget(item)
	return item
}

func (p *paletteItem) CreateRenderer() fyne.WidgetRenderer {
	spec := p.tool.Spec()
	return widget.NewSimpleRenderer(container.NewStack(p.hover, widgets.Pad(4, 8, widgets.Row(9, style.ToolBadge(spec.ID, groupColors[spec.Group], 22), widgets.NewText(i18n.Text(spec.Title))))))
}

func (p *paletteItem) Tapped(*fyne.PointEvent)        { p.designer.addNext(p.tool) }
func (p *paletteItem) Cursor() desktop.Cursor         { return desktop.PointerCursor }
func (p *paletteItem) MouseIn(*desktop.MouseEvent)    { p.hover.Show(); p.Refresh() }
func (p *paletteItem) MouseMoved(*desktop.MouseEvent) {}
func (p *paletteItem) MouseOut()                      { p.hover.Hide(); p.Refresh() }

func (p *paletteItem) Dragged(event *fyne.DragEvent) {
	c, box := p.designer.canvas, toolBox(p.tool)
	drop, inside := c.DropAt(box, event.AbsolutePosition)
	if p.drop = nil; !inside {
		c.HideDropPreview()
		return
	}
	drop = p.designer.wirable(p.tool.Spec().ID, drop)
	p.drop = &drop
	c.ShowDropPreview(box, drop)
}

func (p *paletteItem) DragEnd() {
	p.MouseOut()
	p.designer.canvas.HideDropPreview()
	if drop := p.drop; drop != nil {
		p.drop = nil
		p.designer.add(p.tool.Spec().ID, *drop)
	}
}
