package formulas

import (
	"image/color"
	"sort"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"

	"mescla/engine/formula"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

var tints = map[formula.TokenKind]fyne.ThemeColorName{
	formula.TokenField: style.ColorInDB, formula.TokenFunction: style.ColorPrepare, formula.TokenKeyword: style.ColorPrepare,
	formula.TokenText: style.ColorParse, formula.TokenNumber: style.ColorCombine, formula.TokenParameter: style.ColorReshape,
}

const (
	tintAlpha = 48
	minRows   = 2
	maxTinted = 4000 // bytes
)

// An entry tints its tokens and underlines a fault. Fyne's entry has one text colour, so the tints are laid over it.
// It grows with its text and never scrolls, which keeps them in place.
type entry struct {
	widgets.TextArea
	fault     formula.Error
	completes func() bool
	complete  func()
}

func newEntry(text, hint string) *entry {
	e := &entry{}
	e.TextStyle.Monospace = true
	e.Extend(e, text, hint)
	e.SetMinRowsVisible(minRows)
	return e
}

// AcceptsTab lets Tab move on, unless there is a suggestion to take.
func (e *entry) AcceptsTab() bool { return e.completes() }

func (e *entry) TypedKey(event *fyne.KeyEvent) {
	if event.Name == fyne.KeyTab && e.completes() {
		e.complete()
	} else {
		e.TextArea.TypedKey(event)
	}
}

func (e *entry) CreateRenderer() fyne.WidgetRenderer {
	return &tinter{WidgetRenderer: e.Entry.CreateRenderer(), entry: e}
}

type tinter struct {
	fyne.WidgetRenderer
	entry *entry
	marks []fyne.CanvasObject
}

func (t *tinter) Objects() []fyne.CanvasObject {
	own := t.WidgetRenderer.Objects()
	return append(own[:len(own):len(own)], t.marks...)
}

func (t *tinter) measure(text string) fyne.Size {
	return fyne.MeasureText(text, theme.TextSize(), t.entry.TextStyle)
}

func (t *tinter) MinSize() fyne.Size {
	size := t.WidgetRenderer.MinSize()
	return size.AddWidthHeight(0, float32(max(0, len(t.rows())-minRows))*t.measure("M").Height)
}

func (t *tinter) Layout(size fyne.Size) {
	t.WidgetRenderer.Layout(size)
	t.mark()
}

func (t *tinter) Refresh() {
	t.WidgetRenderer.Refresh()
	t.mark()
}

// A span is a range of the text's bytes.
type span struct{ from, to int }

// rows breaks the text as the entry does.
func (t *tinter) rows() []span {
	width := t.entry.Size().Width - 2*theme.InnerPadding()
	if width <= 0 || len(t.entry.Text) > maxTinted {
		return nil
	}
	var rows []span
	at := 0
	for line := range strings.SplitSeq(t.entry.Text, "\n") {
		for runes, first := []rune(line), true; first || len(runes) > 0; first = false {
			fits := sort.Search(len(runes), func(n int) bool { return n > 0 && t.measure(string(runes[:n+1])).Width > width })
			end := at + len(string(runes[:fits]))
			rows, runes, at = append(rows, span{at, end}), runes[fits:], end
		}
		at++
	}
	return rows
}

func (t *tinter) mark() {
	t.marks = nil
	text, rows, height := t.entry.Text, t.rows(), t.measure("M").Height
	cover := func(part span, fill color.Color, from float32) {
		for number, row := range rows {
			if start, end := max(part.from, row.from), min(part.to, row.to); start < end {
				mark := canvas.NewRectangle(fill)
				mark.Move(fyne.NewPos(t.measure(text[row.from:start]).Width, float32(number)*height+from).AddXY(theme.InnerPadding(), theme.InnerPadding()))
				mark.Resize(fyne.NewSize(t.measure(text[start:end]).Width, height-from))
				t.marks = append(t.marks, mark)
			}
		}
	}
	for _, token := range formula.Tokens(text[:min(len(text), maxTinted)]) {
		if name, tinted := tints[token.Kind]; tinted {
			fill := color.NRGBAModel.Convert(theme.Color(name)).(color.NRGBA)
			fill.A = tintAlpha
			cover(span{token.Offset, token.Offset + token.Length}, fill, 0)
		}
	}
	cover(span{t.entry.fault.Offset, t.entry.fault.Offset + t.entry.fault.Length}, theme.Color(theme.ColorNameError), height-2)
}
