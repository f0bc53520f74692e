package canvas

import (
	"image"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/software"
)

// A picture has two pixels to a scene unit, or as many as these limits leave.
const (
	pictureDensity = 2
	picturePixels  = 32 << 20
	pictureSide    = 16_000
	minDensity     = 0.25
)

// Picture draws the whole scene, without the selection and the controls. It reports false for a scene that is empty,
// or too widely spread to be read.
func (c *Canvas) Picture() (image.Image, bool) {
	if c.board.empty() {
		return nil, false
	}
	all := c.board.bounds().grow(regionMargin)
	density := min(pictureDensity, sqrt(picturePixels/all.width()/all.height()), pictureSide/max(all.width(), all.height()))
	if density < minDensity {
		return nil, false
	}
	whole := New()
	whole.board.diagram, whole.board.view, whole.board.size = c.board.diagram, View{all.min, 1}, fyne.NewSize(all.width(), all.height())
	r := newRenderer(whole)
	r.pen.unshaded = true
	r.begin()
	r.pen.rect(whole.board.frame(), paint{fill: r.colors.paper})
	r.drawScene()

	sheet := software.NewCanvas()
	sheet.SetPadded(false)
	sheet.SetScale(density)
	sheet.SetContent(container.NewWithoutLayout(r.pen.objects...))
	sheet.Resize(whole.board.size)
	return sheet.Capture(), true
}
