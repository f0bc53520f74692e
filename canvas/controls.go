package canvas

import "fyne.io/fyne/v2"

const (
	controlMargin = 12
	zoomBarHeight = 30
	zoomBarWidth  = 152
	minimapWidth  = 132
	minimapHeight = 72
)

// The zoom bar's buttons, from the left.
const (
	zoomOutButton = iota
	actualSizeButton
	zoomInButton
	fitButton
)

var zoomButtonEdges = [...]float32{0, 30, 74, 100, zoomBarWidth}

func (b *board) zoomBarRect() rect {
	return rectAt(Point{controlMargin, b.size.Height - controlMargin - zoomBarHeight}, zoomBarWidth, zoomBarHeight)
}

func (b *board) zoomButtonRect(i int) rect {
	left, right := zoomButtonEdges[i], zoomButtonEdges[i+1]
	return rectAt(b.zoomBarRect().min.add(Point{X: left}), right-left, zoomBarHeight)
}

func (b *board) minimapRect() rect {
	corner := b.frame().grow(-controlMargin).max
	return rect{corner.sub(Point{minimapWidth, minimapHeight}), corner}
}

func (b *board) hasMinimap() bool {
	return !b.empty() && b.size.Width >= 3*minimapWidth && b.size.Height >= 2*minimapHeight
}

// minimapView shows the whole scene in the minimap, whose corner is its origin.
func (b *board) minimapView() View {
	all := b.bounds().grow(regionMargin)
	zoom := min(minimapWidth/all.width(), minimapHeight/all.height(), 0.12)
	return View{Zoom: zoom}.pinned(all.center(), fyne.NewPos(minimapWidth/2, minimapHeight/2))
}

func (b *board) onMinimap(at fyne.Position) bool {
	return b.hasMinimap() && b.minimapRect().contains(Point(at))
}

func (b *board) onControls(at fyne.Position) bool {
	return b.onMinimap(at) || b.zoomBarRect().contains(Point(at))
}

// zoomClick is a press on the zoom bar.
type zoomClick struct{ inert }

func (zoomClick) click(b *board) {
	on := func(i int) bool { return b.zoomButtonRect(i).contains(Point(b.down.at)) }
	switch {
	case on(zoomOutButton):
		b.look(b.view.stepped(-1, b.middle()))
	case on(actualSizeButton):
		b.look(View{Zoom: 1}.pinned(b.view.toScene(b.middle()), b.middle()))
	case on(zoomInButton):
		b.look(b.view.stepped(1, b.middle()))
	default:
		b.fit()
	}
}

// minimapGesture centres the view on the point of the minimap that is under the pointer.
type minimapGesture struct{ inert }

func startSteering(b *board) gesture {
	minimapGesture{}.drag(b)
	return minimapGesture{}
}

func (minimapGesture) resume(b *board) bool { return !b.empty() }

func (minimapGesture) drag(b *board) {
	area := b.minimapRect()
	inMap := fyne.Position(area.nearest(Point(b.pointer)).sub(area.min))
	b.view = b.view.pinned(b.minimapView().toScene(inMap), b.middle())
}
