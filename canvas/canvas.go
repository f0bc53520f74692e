package canvas

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Canvas is the widget. Make one with [New].
type Canvas struct {
	widget.BaseWidget
	Events

	// EmptyHint shows in the middle of a scene that has no boxes or notes.
	EmptyHint string
	// FitLabel is the text of the zoom bar's last button.
	FitLabel string

	board       *board
	dropPreview *dropPreview
	fitPending  bool
	spaceHeld   bool
	wheel       float32 // scrolling that has not yet added up to a zoom step
}

// dropPreview is a box that is being dragged in from outside.
type dropPreview struct {
	box  Box
	drop Drop
}

// New returns an empty canvas at 100%.
func New() *Canvas {
	c := &Canvas{}
	c.board = newBoard(&c.Events)
	c.ExtendBaseWidget(c)
	return c
}

// CreateRenderer implements fyne.Widget.
func (c *Canvas) CreateRenderer() fyne.WidgetRenderer {
	r := newRenderer(c)
	r.draw()
	return r
}

// Resize implements fyne.CanvasObject.
func (c *Canvas) Resize(size fyne.Size) {
	c.board.size = size
	if c.fitPending {
		c.board.fit()
	}
	c.BaseWidget.Resize(size)
}

// SetScene replaces what is drawn, during a drag too. The view stays, and so
// does the selection of what still exists. The caller must not change the
// scene's ports or regions afterwards.
func (c *Canvas) SetScene(scene Scene) {
	c.fitPending = c.fitPending && len(c.board.Boxes) == len(scene.Boxes)
	c.board.setScene(scene)
	c.Refresh()
}

// Selection returns the selected boxes and wires.
func (c *Canvas) Selection() Selection { return c.board.selection(c.board.selected) }

// SetSelection selects those of the given things that the scene has. It does not call OnSelect.
func (c *Canvas) SetSelection(s Selection) {
	c.board.setSelection(s)
	c.Refresh()
}

// SelectAll selects every box and note, as Ctrl+A does, and calls OnSelect.
func (c *Canvas) SelectAll() {
	c.board.selectAll()
	c.Refresh()
}

// Step selects the nearest box in a direction, such as {1, 0}, brings it into view and calls OnSelect.
func (c *Canvas) Step(direction Point) {
	c.board.step(direction)
	c.look(c.board.view)
}

// GroupAt returns the position of the open group that would hold a box with a corner, if there is one.
func (c *Canvas) GroupAt(corner Point) (int, bool) {
	group := c.board.groupAt(boxRect(corner).center(), c.board.groupRect)
	return group, group >= 0 && !c.board.Groups[group].Folded
}

// GroupPosition returns the button that folds or opens a group of the scene, in the widget.
func (c *Canvas) GroupPosition(group int) fyne.Position {
	handle := c.board.handle(c.board.Groups[group])
	return c.board.view.toWidget(Point{handle.min.X + foldButton/2, handle.center().Y})
}

// View returns the pan and zoom, for a later SetView.
func (c *Canvas) View() View { return c.board.view }

// SetView pans and zooms. The zoom is rounded up to a step, and 0 means 100%.
func (c *Canvas) SetView(v View) {
	if v.Zoom <= 0 {
		v.Zoom = 1
	}
	c.look(v.stepped(0, fyne.Position{}))
}

func (c *Canvas) look(v View) {
	c.fitPending = false
	c.board.look(v)
	c.Refresh()
}

// Fit shows the whole scene, at 100% at most. It may be called before the
// canvas has a size: the fit is redone on each resize until the user or the
// caller changes the view, or boxes come or go.
func (c *Canvas) Fit() {
	c.fitPending = true
	c.board.fit()
	c.Refresh()
}

// ZoomIn zooms in one step about the centre.
func (c *Canvas) ZoomIn() { c.look(c.board.view.stepped(1, c.board.middle())) }

// ZoomOut zooms out one step about the centre.
func (c *Canvas) ZoomOut() { c.look(c.board.view.stepped(-1, c.board.middle())) }

// Reveal brings a box into view, unless it is there already.
func (c *Canvas) Reveal(box string) {
	c.board.reveal(box)
	c.look(c.board.view)
}

// Center returns the scene point at the centre of the view.
func (c *Canvas) Center() Point { return c.board.view.toScene(c.board.middle()) }

func (c *Canvas) corner() fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(c)
}

// PointAt converts a position in the window to a scene point, and reports
// whether it is inside the canvas.
func (c *Canvas) PointAt(absolute fyne.Position) (p Point, inside bool) {
	at := absolute.Subtract(c.corner())
	return c.board.view.toScene(at), c.board.frame().contains(Point(at))
}

// AbsolutePosition converts a scene point to a position in the window.
func (c *Canvas) AbsolutePosition(p Point) fyne.Position {
	return c.board.view.toWidget(p).Add(c.corner())
}

// DropAt says where a box that is dragged in would land with the pointer at a
// position in the window, and whether that is inside the canvas. A box without
// inputs gets no Output, and one without inputs or outputs gets no Wire.
func (c *Canvas) DropAt(box Box, absolute fyne.Position) (drop Drop, inside bool) {
	at := absolute.Subtract(c.corner())
	return c.board.dropAt(box, at), c.board.frame().contains(Point(at))
}

// ShowDropPreview draws a box at a drop, with the wires that it would get. Clear the
// drop's Wire or Output first if that connection would be rejected.
func (c *Canvas) ShowDropPreview(box Box, drop Drop) {
	box.At = drop.At
	c.dropPreview = &dropPreview{box, drop}
	c.Refresh()
}

// HideDropPreview removes what ShowDropPreview drew.
func (c *Canvas) HideDropPreview() {
	if c.dropPreview != nil {
		c.dropPreview = nil
		c.Refresh()
	}
}

// BoxPosition returns the centre of a box in the widget, if it shows.
func (c *Canvas) BoxPosition(id string) (fyne.Position, bool) {
	box := c.board.byID[id]
	if box == nil || c.board.folds[id] != nil {
		return fyne.Position{}, false
	}
	return c.board.view.toWidget(boxRect(box.At).center()), true
}

// InputPosition returns the centre of an input in the widget, if the scene has it.
func (c *Canvas) InputPosition(port PortRef) (fyne.Position, bool) {
	return c.socketPosition(socket{port, inputSide})
}

// OutputPosition returns the centre of an output in the widget, if the scene has it.
func (c *Canvas) OutputPosition(port PortRef) (fyne.Position, bool) {
	return c.socketPosition(socket{port, outputSide})
}

// WirePosition returns the middle of a wire in the widget, if the scene has it.
func (c *Canvas) WirePosition(wire Link) (fyne.Position, bool) {
	if !c.board.links[wire] {
		return fyne.Position{}, false
	}
	return c.board.view.toWidget(c.board.curve(wire).at(0.5)), true
}

func (c *Canvas) socketPosition(s socket) (fyne.Position, bool) {
	if !c.board.has(s) {
		return fyne.Position{}, false
	}
	return c.board.view.toWidget(c.board.point(s)), true
}
