package canvas

import (
	"image/color"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
)

// pool hands out the same objects, in the same order, in each frame.
type pool[T any] struct {
	objects []*T
	used    int
}

func (p *pool[T]) next() *T {
	if p.used == len(p.objects) {
		p.objects = append(p.objects, new(T))
	}
	p.used++
	return p.objects[p.used-1]
}

// painter turns drawing calls, in widget units, into a frame's list of Fyne objects.
type painter struct {
	// unshaded draws for Fyne's software painter, which runs no shaders.
	unshaded bool
	clip     rect
	objects  []fyne.CanvasObject
	rects    pool[shapes.Shader]
	texts    pool[shapes.Text]
	arcs     pool[shapes.BezierCurve]
	lines    pool[shapes.Line]
	// An image keeps its texture while it keeps its resource, so each icon has a pool.
	icons map[string]*pool[shapes.Image]
}

// paint is how a rectangle is filled and outlined.
type paint struct {
	fill, stroke  color.NRGBA
	width, radius float32
}

// font is how a line of text is set.
type font struct {
	size  float32
	bold  bool
	color color.Color
}

func (f font) measure(s string) fyne.Size {
	return fyne.MeasureText(s, f.size, fyne.TextStyle{Bold: f.bold})
}

func (f font) width(s string) float32 { return f.measure(s).Width }

func (p *painter) begin(clip rect) {
	p.clip, p.objects = clip, p.objects[:0]
	p.rects.used, p.texts.used, p.arcs.used, p.lines.used = 0, 0, 0, 0
	for _, images := range p.icons {
		images.used = 0
	}
}

// position adds an object at whole units, which keeps its size steady while it moves.
func (p *painter) position(object fyne.CanvasObject, area rect) {
	object.Move(fyne.NewPos(round(area.min.X), round(area.min.Y)))
	object.Resize(fyne.NewSize(round(area.width()), round(area.height())))
	p.objects = append(p.objects, object)
}

func (p *painter) rect(area rect, with paint) {
	if !area.touches(p.clip) {
		return
	}
	if p.unshaded {
		p.position(&shapes.Rectangle{FillColor: with.fill, StrokeColor: with.stroke, StrokeWidth: with.width, CornerRadius: with.radius}, area)
		return
	}
	// The shader's arithmetic is not exact for corners that are far off screen.
	near := p.clip.grow(BoxWidth)
	area = rect{near.nearest(area.min), near.nearest(area.max)}
	if with.width == 0 {
		with.stroke = with.fill
	}
	r := p.rects.next()
	set := roundedShader.load(r, area.width(), with.fill, with.stroke)
	set["radius"], set["outline"] = with.radius, with.width
	p.position(r, area)
}

func (p *painter) circle(center Point, radius float32, with paint) {
	with.radius = radius
	p.rect(square(Point{round(center.X), round(center.Y)}, round(radius)), with)
}

// text draws a line whose left edge has its middle at left.
func (p *painter) text(s string, left Point, f font) {
	size := f.measure(s)
	area := rectAt(left.sub(Point{Y: size.Height / 2}), size.Width, size.Height)
	if s == "" || !area.touches(p.clip) {
		return
	}
	t := p.texts.next()
	t.Text, t.TextSize, t.TextStyle.Bold, t.Color = s, f.size, f.bold, f.color
	p.position(t, area)
}

func (p *painter) centeredText(s string, center Point, f font) {
	p.text(s, center.sub(Point{X: f.width(s) / 2}), f)
}

func (p *painter) icon(resource fyne.Resource, area rect) {
	if resource == nil || !area.touches(p.clip) {
		return
	}
	images := p.icons[resource.Name()]
	if images == nil {
		images = &pool[shapes.Image]{}
		p.icons[resource.Name()] = images
	}
	image := images.next()
	image.Resource = resource
	p.position(image, area)
}

// shortWire is the length below which an arc for each bend is exact enough.
const shortWire = 80

// curve draws a wire as a few quadratic arcs. Fyne's cubic curve searches 64
// segments for each pixel of its bounding box, too slow without a graphics card.
func (p *painter) curve(c curve, stroke color.NRGBA, width float32) {
	if round(c[0].Y) == round(c[3].Y) && c[0].X <= c[3].X {
		thickness := max(1, round(width))
		p.rect(rectAt(Point{c[0].X, round(c[0].Y) - thickness/2}, c[3].X-c[0].X, thickness), paint{fill: stroke})
		return
	}
	pieces := 2 * round(clamp(c.length()/130, 2, 16))
	if c.length() < shortWire {
		pieces = 2
	}
	for i := float32(0); i < pieces; i++ {
		start, control, end := c.arc(i/pieces, (i+1)/pieces)
		p.arc(start, control, end, stroke, width)
	}
}

func (p *painter) arc(start, control, end Point, stroke color.NRGBA, width float32) {
	area := span(start, control, end).grow(width + 1)
	if !area.touches(p.clip) {
		return
	}
	flat := control.distanceToSegment(start, end) <= 1.5
	if flat && width <= thickWire*detailZoom { // a Line is quicker to paint, and rougher
		line := p.lines.next()
		line.Position1, line.Position2, line.StrokeColor, line.StrokeWidth = fyne.Position(start), fyne.Position(end), stroke, width
		p.objects = append(p.objects, line)
		return
	}
	area.min = Point{round(area.min.X), round(area.min.Y)}
	a := p.arcs.next()
	a.StartPoint, a.EndPoint = fyne.Position(start.sub(area.min)), fyne.Position(end.sub(area.min))
	if a.ControlPoints = a.ControlPoints[:0]; !flat { // Fyne's quadratic shader divides by the bend
		a.ControlPoints = append(a.ControlPoints, fyne.Position(control.sub(area.min)))
	}
	a.StrokeColor, a.StrokeWidth = stroke, width
	p.position(a, area)
}
