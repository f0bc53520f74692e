package style

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// ToolBadge returns a tool's glyph on a rounded tile of the given colour. It
// stays size by size, centred in any larger room.
func ToolBadge(id string, fill fyne.ThemeColorName, size float32) fyne.CanvasObject {
	glyph := canvas.NewImageFromResource(ToolIcon(id))
	glyph.SetMinSize(fyne.NewSquareSize(size * 2 / 3))
	tile := container.NewStack(Surface(fill, size/4), container.NewCenter(glyph))
	return container.NewCenter(container.New(layout.NewGridWrapLayout(fyne.NewSquareSize(size)), tile))
}

// Surface returns a rectangle of a theme colour, to stack behind other objects.
func Surface(fill fyne.ThemeColorName, radius float32) fyne.CanvasObject {
	return newSurface(fill, "", radius)
}

// Outlined draws a thin rounded border on a button or a select, to which Fyne
// gives none. A button of widget.LowImportance then looks like an input.
func Outlined(object fyne.CanvasObject) fyne.CanvasObject {
	return container.NewStack(object, newSurface("", ColorBorder, cornerRadius))
}

// surface is a rectangle that looks its colours up again when the theme changes.
type surface struct {
	widget.BaseWidget
	fill, stroke fyne.ThemeColorName
	radius       float32
}

func newSurface(fill, stroke fyne.ThemeColorName, radius float32) *surface {
	s := &surface{fill: fill, stroke: stroke, radius: radius}
	s.ExtendBaseWidget(s)
	return s
}

func (s *surface) CreateRenderer() fyne.WidgetRenderer {
	shape := &canvas.Rectangle{CornerRadius: s.radius}
	if s.stroke != "" {
		shape.StrokeWidth = 1
	}
	r := &surfaceRenderer{widget.NewSimpleRenderer(shape), s, shape}
	r.Refresh()
	return r
}

func (s *surface) color(name fyne.ThemeColorName) color.Color {
	if name == "" {
		return color.Transparent
	}
	return theme.ColorForWidget(name, s)
}

type surfaceRenderer struct {
	fyne.WidgetRenderer
	surface *surface
	shape   *canvas.Rectangle
}

func (r *surfaceRenderer) Refresh() {
	r.shape.FillColor = r.surface.color(r.surface.fill)
	r.shape.StrokeColor = r.surface.color(r.surface.stroke)
	r.shape.Refresh()
}
