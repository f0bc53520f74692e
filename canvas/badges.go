package canvas

import (
	_ "embed" // the glyphs

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

var (
	//go:embed badges/problem.svg
	problemGlyph []byte
	//go:embed badges/warning.svg
	warningGlyph []byte
	//go:embed badges/running.svg
	runningGlyph []byte
	//go:embed badges/done.svg
	doneGlyph []byte
	//go:embed badges/disabled.svg
	disabledGlyph []byte
)

// badge marks a state by a colour and a glyph.
type badge struct {
	color fyne.ThemeColorName
	glyph fyne.Resource
}

var badges = map[State]badge{
	StateProblem:  {theme.ColorNameError, fyne.NewStaticResource("badges/problem.svg", problemGlyph)},
	StateWarning:  {theme.ColorNameWarning, fyne.NewStaticResource("badges/warning.svg", warningGlyph)},
	StateRunning:  {theme.ColorNamePrimary, fyne.NewStaticResource("badges/running.svg", runningGlyph)},
	StateDone:     {theme.ColorNameSuccess, fyne.NewStaticResource("badges/done.svg", doneGlyph)},
	StateDisabled: {theme.ColorNamePlaceHolder, fyne.NewStaticResource("badges/disabled.svg", disabledGlyph)},
}

func (r *renderer) drawBadge(box *Box) {
	mark, ok := badges[box.State]
	if !ok {
		return
	}
	at := r.board.view.project(box.At.add(Point{X: BoxWidth - 22}))
	radius := round(max(6, 9*r.board.view.Zoom))
	r.pen.circle(at, radius, paint{fill: r.colors.named(mark.color)})
	r.pen.icon(mark.glyph, square(at, radius-1))
}
