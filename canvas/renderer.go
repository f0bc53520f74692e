package canvas

import (
	"math"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
)

// renderer redraws the visible part of the board on each refresh, and does nothing in between.
type renderer struct {
	widget *Canvas
	board  *board
	pen    painter
	colors colors

	grid     shapes.Shader
	overview sketch
	minimap  sketch
	mapped   minimapContent
	cuts     map[cutText]string
	wraps    map[Note][]string
}

// cutText is the key under which a shortened text is remembered.
type cutText struct {
	text       string
	size, room float32
	bold       bool
}

// maxCuts bounds the memory of shortened texts.
const maxCuts = 4096

func newRenderer(c *Canvas) *renderer {
	r := &renderer{widget: c, board: c.board, cuts: map[cutText]string{}, wraps: map[Note][]string{}}
	r.pen.icons = map[string]*pool[shapes.Image]{}
	r.overview.object.ScaleMode, r.minimap.object.ScaleMode = shapes.ImageScalePixels, shapes.ImageScaleFastest
	return r
}

func (r *renderer) Destroy()                     {}
func (r *renderer) MinSize() fyne.Size           { return fyne.NewSize(200, 100) }
func (r *renderer) Objects() []fyne.CanvasObject { return r.pen.objects }

// Layout is also called whenever a pooled text changes, which needs no redrawing.
func (r *renderer) Layout(fyne.Size) {
	if r.pen.clip != r.board.frame() {
		r.Refresh()
	}
}

func (r *renderer) Refresh() {
	r.draw()
	shapes.Refresh(r.widget)
}

func (r *renderer) begin() {
	r.pen.begin(r.board.frame())
	r.colors = newColors(r.widget.Theme(), fyne.CurrentApp().Settings().ThemeVariant())
}

func (r *renderer) draw() {
	r.begin()
	if r.board.size.Width < 1 || r.board.size.Height < 1 {
		return
	}
	r.drawGrid()
	r.drawScene()
	r.drawDropPreview()
	r.drawEmptyHint()
	r.drawBand()
	r.drawZoomBar()
	r.drawMinimap()
	r.drawTooltip()
}

func (r *renderer) drawScene() {
	r.drawNotes()
	r.drawGroups(false)
	r.drawRegions()
	if r.board.view.detailed() {
		r.drawWires()
		r.drawLooseWires()
		r.drawBoxes()
	} else {
		r.drawOverview()
		r.drawLooseWires()
	}
	r.drawGroups(true)
}

// cut shortens a text to room, both in widget units.
func (r *renderer) cut(text string, room float32, f font) string {
	key := cutText{text, f.size, round(room), f.bold}
	short, known := r.cuts[key]
	if !known {
		if len(r.cuts) >= maxCuts {
			clear(r.cuts)
		}
		short = cut(text, key.room, f.width)
		r.cuts[key] = short
	}
	return short
}

func (r *renderer) drawGrid() {
	v := r.board.view
	pitch := 2 * GridStep * v.Zoom
	for pitch < 15 {
		pitch *= 2
	}
	shift := func(origin float32) float32 {
		return float32(math.Mod(float64(round(origin*v.Zoom)), float64(pitch)))
	}
	set := gridShader.load(&r.grid, r.board.size.Width, r.colors.paper, r.colors.dot)
	set["pitch"], set["shiftX"], set["shiftY"] = pitch, shift(v.Origin.X), shift(v.Origin.Y)
	r.pen.position(&r.grid, r.board.frame())
}

func (r *renderer) drawRegions() {
	v, c := r.board.view, r.colors
	title := font{11 * v.Zoom, true, c.primary}
	for _, region := range r.board.Regions {
		for i, part := range r.board.shading(region) {
			area := v.projectRect(part)
			r.pen.rect(area, paint{faded(c.primary, 0x0e), mix(c.paper, c.primary, 0.28), 1, 12 * v.Zoom})
			if i == 0 && v.detailed() && area.touches(r.pen.clip) {
				text := r.cut(region.Title, area.width()-28*v.Zoom, title)
				r.pen.text(text, area.min.add(Point{14, 17}.times(v.Zoom)), title)
			}
		}
	}
}
