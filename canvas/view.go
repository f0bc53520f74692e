package canvas

import (
	"slices"

	"fyne.io/fyne/v2"
)

// zoomSteps are few because Fyne keeps a texture for each text at each size.
var zoomSteps = []float32{0.02, 0.05, 0.1, 0.15, 0.25, 0.35, 0.5, 0.65, 0.8, 0.9, 1, 1.25, 1.5, 2}

// detailZoom is the least zoom at which boxes have text and ports.
const detailZoom = 0.5

// View is the part of the scene that shows.
type View struct {
	Origin Point   // the scene point at the widget's top left corner
	Zoom   float32 // 1 is 100%
}

func (v View) toScene(p fyne.Position) Point { return Point(p).times(1 / v.Zoom).add(v.Origin) }

func (v View) toWidget(p Point) fyne.Position { return fyne.Position(v.project(p)) }

// project is toWidget for drawing, which goes on to use Point's arithmetic.
func (v View) project(p Point) Point { return p.sub(v.Origin).times(v.Zoom) }

func (v View) projectRect(r rect) rect { return rect{v.project(r.min), v.project(r.max)} }

func (v View) projectCurve(c curve) curve {
	return curve{v.project(c[0]), v.project(c[1]), v.project(c[2]), v.project(c[3])}
}

func (v View) detailed() bool { return v.Zoom >= detailZoom }

// pinned returns the view, at the same zoom, that shows p at a widget position.
func (v View) pinned(p Point, at fyne.Position) View {
	return View{p.sub(Point(at).times(1 / v.Zoom)), v.Zoom}
}

// stepped zooms in, or out for negative steps, about a widget position.
func (v View) stepped(steps int, about fyne.Position) View {
	i, _ := slices.BinarySearch(zoomSteps, v.Zoom)
	zoom := zoomSteps[max(0, min(i+steps, len(zoomSteps)-1))]
	return View{Zoom: zoom}.pinned(v.toScene(about), about)
}

// fitted centres content in room at the largest step, up to 100%, that shows it all.
func fitted(content, room rect) View {
	most := min(1, room.width()/content.width(), room.height()/content.height())
	v := View{Zoom: zoomSteps[0]}
	for _, step := range zoomSteps {
		if step <= most {
			v.Zoom = step
		}
	}
	return v.pinned(content.center(), fyne.Position(room.center()))
}
