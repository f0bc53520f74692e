package ui

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/mattn/go-runewidth"

	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const (
	maxTabName   = 22
	topRowHeight = 40
)

// A tabStrip is the start page's tab, and then one for each open flow.
type tabStrip struct {
	shell  *mainWindow
	object fyne.CanvasObject
	home   *fyne.Container
	row    *fyne.Container
	scroll *container.Scroll
	shown  []tabFace
}

// A tabFace is all that a tab shows.
type tabFace struct {
	designer                *Designer
	name                    string
	front, running, trouble bool
}

func newTabStrip(s *mainWindow) *tabStrip {
	t := &tabStrip{shell: s, home: container.NewStack(), row: widgets.Row(0)}
	t.scroll = container.NewHScroll(t.row)
	t.object = widgets.AtLeast(0, topRowHeight, widgets.Border(nil, nil, t.home, nil, t.scroll))
	return t
}

func (t *tabStrip) refresh() {
	s := t.shell
	faces := []tabFace{{name: i18n.Text("Flows"), front: !s.front.hasFlow()}}
	for _, d := range s.designers {
		_, failure := d.document.State()
		faces = append(faces, tabFace{d, d.stored.Name, d == s.front, d.running != nil, failure != nil || d.failedUnseen})
	}
	if slices.Equal(faces, t.shown) {
		return
	}
	t.shown, t.row.Objects = faces, nil
	t.home.Objects = []fyne.CanvasObject{newTab(faces[0], theme.HomeIcon(), s.showFlows, nil)}
	for _, face := range faces[1:] {
		var icon fyne.Resource
		if face.running {
			icon = theme.NewPrimaryThemedResource(theme.MediaPlayIcon())
		} else if face.trouble {
			icon = theme.NewErrorThemedResource(theme.ErrorIcon())
		}
		t.row.Objects = append(t.row.Objects, newTab(face, icon, func() { s.bringToFront(face.designer) }, func() { s.askToClose(face.designer) }))
	}
	t.row.Objects = append(t.row.Objects, container.NewCenter(widgets.NewIconButton(theme.ContentAddIcon(), i18n.Text("New flow"), func() { s.front.askForNewFlow() })))
	t.object.Refresh()
}

// reveal scrolls to the tab in front.
func (t *tabStrip) reveal() {
	if at := slices.Index(t.shell.designers, t.shell.front); at >= 0 {
		tab := t.row.Objects[at]
		least := tab.Position().X + tab.Size().Width + topRowHeight - t.scroll.Size().Width
		t.scroll.ScrollToOffset(fyne.NewPos(min(max(t.scroll.Offset.X, least), tab.Position().X), 0))
	}
}

func newTab(face tabFace, icon fyne.Resource, chosen, closed func()) fyne.CanvasObject {
	name := widgets.Heading(runewidth.Truncate(face.name, maxTabName, "…"), 1)
	line, underline := widgets.Row(4), widgets.AtLeast(0, 3, style.Surface(theme.ColorNamePrimary, 1))
	if !face.front {
		name.Color, underline = style.ColorMuted, widgets.AtLeast(0, 3, widgets.Row(0))
	}
	if icon != nil {
		line.Add(widget.NewIcon(icon))
	}
	line.Add(name)
	whole := widgets.Row(0, widgets.Pad(0, 12, line))
	if closed != nil {
		whole.Add(widgets.Pad(0, -4, container.NewCenter(widgets.NewIconButton(theme.WindowCloseIcon(), i18n.Text("Close the tab"), closed))))
		whole.Add(widgets.AtLeast(8, 0, widgets.Row(0)))
	}
	return widgets.Row(0, widgets.NewTappable(container.NewStack(whole, widgets.Border(nil, underline, nil, nil, nil)), chosen), widgets.Pad(10, 0, widget.NewSeparator()))
}
