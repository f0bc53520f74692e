package canvas

import "math"

// Point is a place in the scene.
type Point struct{ X, Y float32 }

// Snapped returns the nearest point of the grid.
func (p Point) Snapped() Point {
	return Point{round(p.X/GridStep) * GridStep, round(p.Y/GridStep) * GridStep}
}

func (p Point) add(q Point) Point        { return Point{p.X + q.X, p.Y + q.Y} }
func (p Point) sub(q Point) Point        { return Point{p.X - q.X, p.Y - q.Y} }
func (p Point) times(k float32) Point    { return Point{p.X * k, p.Y * k} }
func (p Point) dot(q Point) float32      { return p.X*q.X + p.Y*q.Y }
func (p Point) distance(q Point) float32 { return sqrt(p.sub(q).dot(p.sub(q))) }

func (p Point) distanceToSegment(a, b Point) float32 {
	along := b.sub(a)
	if along == (Point{}) {
		return p.distance(a)
	}
	t := clamp(p.sub(a).dot(along)/along.dot(along), 0, 1)
	return p.distance(a.add(along.times(t)))
}

func round(v float32) float32            { return float32(math.Floor(float64(v) + 0.5)) }
func sqrt(v float32) float32             { return float32(math.Sqrt(float64(v))) }
func clamp(v, low, high float32) float32 { return max(low, min(v, high)) }

type rect struct{ min, max Point }

func rectAt(corner Point, width, height float32) rect {
	return rect{corner, corner.add(Point{width, height})}
}

func boxRect(corner Point) rect { return rectAt(corner, BoxWidth, BoxHeight) }

func square(center Point, radius float32) rect { return rect{center, center}.grow(radius) }

// span returns the smallest rectangle that holds the points.
func span(first Point, rest ...Point) rect {
	r := rect{first, first}
	for _, p := range rest {
		r = r.union(rect{p, p})
	}
	return r
}

func (r rect) width() float32      { return r.max.X - r.min.X }
func (r rect) height() float32     { return r.max.Y - r.min.Y }
func (r rect) center() Point       { return r.min.add(r.max).times(0.5) }
func (r rect) grow(d float32) rect { return rect{r.min.sub(Point{d, d}), r.max.add(Point{d, d})} }

func (r rect) union(s rect) rect {
	return rect{
		Point{min(r.min.X, s.min.X), min(r.min.Y, s.min.Y)},
		Point{max(r.max.X, s.max.X), max(r.max.Y, s.max.Y)},
	}
}

// nearest returns the point of r that is closest to p.
func (r rect) nearest(p Point) Point {
	return Point{clamp(p.X, r.min.X, r.max.X), clamp(p.Y, r.min.Y, r.max.Y)}
}

func (r rect) contains(p Point) bool { return r.touches(rect{p, p}) }

func (r rect) touches(s rect) bool {
	return r.min.X <= s.max.X && s.min.X <= r.max.X && r.min.Y <= s.max.Y && s.min.Y <= r.max.Y
}

// curve is a cubic Bézier curve: its start, two control points and its end.
type curve [4]Point

// wireCurve leaves from and reaches to heading right. A wire that runs
// backwards swings out far enough to clear its ports.
func wireCurve(from, to Point) curve {
	forward := to.X - from.X
	rise := max(to.Y-from.Y, from.Y-to.Y)
	reach := max(forward/2, min(rise/2, 40))
	if forward < 0 {
		reach += 8 * sqrt(-forward)
	}
	return curve{from, from.add(Point{X: reach}), to.sub(Point{X: reach}), to}
}

func (c curve) at(t float32) Point {
	u := 1 - t
	return c[0].times(u * u * u).add(c[1].times(3 * u * u * t)).add(c[2].times(3 * u * t * t)).add(c[3].times(t * t * t))
}

func (c curve) bounds() rect { return span(c[0], c[1], c[2], c[3]) }

// length is an upper bound of the curve's length.
func (c curve) length() float32 {
	return c[0].distance(c[1]) + c[1].distance(c[2]) + c[2].distance(c[3])
}

func (c curve) distance(p Point) float32 {
	const segments = 48
	nearest, previous := p.distance(c[0]), c[0]
	for i := 1; i <= segments; i++ {
		next := c.at(float32(i) / segments)
		nearest = min(nearest, p.distanceToSegment(previous, next))
		previous = next
	}
	return nearest
}

// arc returns a quadratic curve that is close to the part of c from t0 to t1.
func (c curve) arc(t0, t1 float32) (start, control, end Point) {
	start, end = c.at(t0), c.at(t1)
	return start, c.at((t0 + t1) / 2).times(2).sub(start.add(end).times(0.5)), end
}
