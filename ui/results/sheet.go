package results

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/relation"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const (
	headerHeight = 28
	rowHeight    = 26
	textInset    = 8
	arrowSize    = 14
	// tintAlpha softens a colour enough for text to be read on it.
	tintAlpha = 0x26
)

// A sheet is as large as all of a grid's cells, and draws those that are in view. The header and the rows' numbers stay there.
type sheet struct {
	widget.BaseWidget
	grid *Grid
}

func newSheet(g *Grid) *sheet {
	s := &sheet{grid: g}
	s.ExtendBaseWidget(s)
	return s
}

func (s *sheet) CreateRenderer() fyne.WidgetRenderer {
	return &sheetRenderer{sheet: s, arrow: widget.NewIcon(nil)}
}

// A sheetRenderer uses the same objects again in each drawing.
type sheetRenderer struct {
	sheet   *sheet
	objects []fyne.CanvasObject
	texts   []*widgets.Text
	boxes   []*canvas.Rectangle
	arrow   *widget.Icon

	usedTexts, usedBoxes int
}

func (r *sheetRenderer) Destroy()                     {}
func (r *sheetRenderer) Objects() []fyne.CanvasObject { return r.objects }
func (r *sheetRenderer) Layout(fyne.Size)             { r.Refresh() }

func (r *sheetRenderer) MinSize() fyne.Size {
	g := r.sheet.grid
	return fyne.NewSize(g.edges[len(g.edges)-1]+2*edgeReach, headerHeight+float32(len(g.rows.Values))*rowHeight)
}

func (r *sheetRenderer) Refresh() {
	r.objects, r.usedTexts, r.usedBoxes = r.objects[:0], 0, 0
	if g := r.sheet.grid; len(g.rows.Columns) > 0 {
		corner, size := g.scroll.Offset, g.Size()
		first, last := g.cellAt(fyne.NewPos(g.edges[0]+1, headerHeight)), g.cellAt(fyne.NewPos(size.Width, size.Height))
		first, last = cell{max(0, first.row), max(0, first.column)}, cell{min(last.row, len(g.rows.Values)-1), min(last.column, len(g.rows.Columns)-1)}
		r.drawSelection(first, last)
		for row := first.row; row <= last.row; row++ {
			r.drawRow(row, first.column, last.column)
		}
		r.box(corner.X, corner.Y, size.Width, headerHeight, r.color(style.ColorPanel))
		for column := first.column; column <= last.column; column++ {
			r.drawHeader(column, corner.Y)
		}
		r.box(corner.X, corner.Y, g.edges[0], headerHeight, r.color(style.ColorPanel))
	}
	canvas.Refresh(r.sheet)
}

func top(row int) float32 { return headerHeight + float32(row)*rowHeight }

// drawSelection leaves out what is beyond the cells in view.
func (r *sheetRenderer) drawSelection(from, to cell) {
	g := r.sheet.grid
	first, last := g.selection.corners()
	first, last = cell{max(first.row, from.row), max(first.column, from.column)}, cell{min(last.row, to.row), min(last.column, to.column)}
	if g.selection.made && first.row <= last.row && first.column <= last.column {
		left := g.edges[first.column]
		r.box(left, top(first.row), g.edges[last.column+1]-left, top(last.row+1)-top(first.row), r.color(theme.ColorNameSelection))
	}
}

func (r *sheetRenderer) drawRow(row, from, to int) {
	g, y := r.sheet.grid, top(row)
	for column := from; column <= to; column++ {
		x, width, value := g.edges[column], g.edges[column+1]-g.edges[column], g.rows.Values[row][column]
		if g.Mark != nil {
			if mark := g.Mark(row, column); mark != "" {
				tint := color.NRGBAModel.Convert(r.color(mark)).(color.NRGBA)
				tint.A = tintAlpha
				r.box(x+2, y+2, width-4, rowHeight-5, tint).CornerRadius = 4
			}
		}
		text := line{text: value.Text}
		if value.Null {
			text = line{text: "null", color: style.ColorMuted, style: fyne.TextStyle{Italic: true}}
		}
		if g.rows.Columns[column].Type.IsNumeric() {
			text.align = fyne.TextAlignTrailing
		}
		r.text(x+textInset, y, width-2*textInset, rowHeight, text)
	}
	left := g.scroll.Offset.X
	if g.first > 0 {
		r.box(left, y, g.edges[0], rowHeight, r.color(style.ColorPanel))
		r.text(left, y, g.edges[0]-textInset, rowHeight, line{text: i18n.Thousands(g.first + int64(row)), color: style.ColorMuted, align: fyne.TextAlignTrailing, small: true})
	}
	r.box(left, y+rowHeight-1, g.Size().Width, 1, r.color(theme.ColorNameSeparator))
}

func (r *sheetRenderer) drawHeader(at int, y float32) {
	g := r.sheet.grid
	column, x, end := g.rows.Columns[at], g.edges[at]+textInset, g.edges[at+1]-textInset
	r.box(g.edges[at+1]-1, y+6, 1, headerHeight-12, r.color(style.ColorBorder))
	if column.Name == g.sorted.Column {
		end -= arrowSize
		r.arrow.SetResource(theme.NewPrimaryThemedResource(theme.MoveUpIcon()))
		if g.sorted.Direction == relation.Descending {
			r.arrow.SetResource(theme.NewPrimaryThemedResource(theme.MoveDownIcon()))
		}
		r.position(r.arrow, end+2, y+(headerHeight-arrowSize)/2, arrowSize, arrowSize)
	}
	name := line{text: widgets.OneLine(column.Name), style: fyne.TextStyle{Bold: true}}
	r.text(x, y, end-x, headerHeight, name)
	x += fyne.MeasureText(name.text, theme.TextSize(), name.style).Width + 5
	r.text(x, y, end-x, headerHeight, line{text: g.typeOf(column), color: style.ColorMuted, small: true})
}

func (r *sheetRenderer) color(name fyne.ThemeColorName) color.Color {
	return theme.ColorForWidget(name, r.sheet)
}

func (r *sheetRenderer) position(object fyne.CanvasObject, x, y, width, height float32) {
	object.Move(fyne.NewPos(x, y))
	object.Resize(fyne.NewSize(width, height))
	r.objects = append(r.objects, object)
}

func (r *sheetRenderer) box(x, y, width, height float32, fill color.Color) *canvas.Rectangle {
	if r.usedBoxes == len(r.boxes) {
		r.boxes = append(r.boxes, &canvas.Rectangle{})
	}
	box := r.boxes[r.usedBoxes]
	box.FillColor, box.CornerRadius = fill, 0
	r.usedBoxes++
	r.position(box, x, y, width, height)
	return box
}

// A line is a text and how it is set.
type line struct {
	text  string
	color fyne.ThemeColorName
	style fyne.TextStyle
	align fyne.TextAlign
	small bool
}

func (r *sheetRenderer) text(x, y, width, height float32, l line) {
	if l.text == "" || width <= 0 {
		return
	}
	if r.usedTexts == len(r.texts) {
		r.texts = append(r.texts, widgets.NewText("").Cutting())
	}
	text := r.texts[r.usedTexts]
	if text.Text, text.Color, text.Style, text.Align, text.Scale = l.text, l.color, l.style, l.align, 1; l.small {
		text.Scale = 0.92
	}
	r.usedTexts++
	r.position(text, x, y, width, height)
	text.Refresh()
}
