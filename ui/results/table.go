package results

import (
	"math"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

// edgeReach is how near to a header's edge the pointer must be to drag it.
const edgeReach = 5

// Table is the widget of a Grid: it scrolls, and takes the mouse and the keys.
// Fyne's own table selects one cell only, and redraws itself for each width that is set.
type Table struct {
	widget.BaseWidget
	grid   *Grid
	scroll *container.Scroll

	held          grip
	onEdge, shift bool
	lastPress     time.Time
}

// A grip is what a press of the mouse has taken hold of.
type grip struct {
	part   part
	column int
}

type part uint8

const (
	noPart part = iota
	cellsPart
	numbersPart
	headerPart
	edgePart // the right one of a header
)

func newTable(g *Grid) *Table {
	t := &Table{grid: g}
	t.ExtendBaseWidget(t)
	cells := newSheet(g)
	t.scroll = container.NewScroll(cells)
	t.scroll.OnScrolled = func(fyne.Position) { cells.Refresh() }
	return t
}

// CreateRenderer implements fyne.Widget.
func (t *Table) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(t.scroll) }

// Resize implements fyne.Widget. The sheet keeps its size, and yet more or less of it shows.
func (t *Table) Resize(size fyne.Size) {
	if size != t.Size() {
		t.BaseWidget.Resize(size)
		t.scroll.Content.Refresh()
	}
}

func (t *Table) canvas() fyne.Canvas { return fyne.CurrentApp().Driver().CanvasForObject(t) }

// cellAt may be outside the rows.
func (t *Table) cellAt(at fyne.Position) cell {
	at = at.Add(t.scroll.Offset)
	return cell{int(math.Floor(float64((at.Y - headerHeight) / rowHeight))), t.grid.columnAt(at.X)}
}

func (t *Table) gripAt(at fyne.Position) grip {
	g, x, under := t.grid, at.X+t.scroll.Offset.X, t.cellAt(at)
	inHeader, before := at.Y < headerHeight, g.columnAt(x-edgeReach)
	switch {
	case !inHeader && under.row >= len(g.rows.Values), inHeader && at.X <= g.edges[0]:
		return grip{}
	case at.X <= g.edges[0]:
		return grip{part: numbersPart}
	case inHeader && before >= 0 && before != g.columnAt(x+edgeReach):
		return grip{edgePart, before}
	case under.column >= len(g.rows.Columns):
		return grip{}
	case inHeader:
		return grip{headerPart, under.column}
	}
	return grip{cellsPart, under.column}
}

// reveal scrolls no further than it takes to show the cell where the selection has got to.
func (t *Table) reveal() {
	if !t.grid.selection.made {
		return
	}
	c := t.grid.selection.cursor
	edges, size, top, at := t.grid.edges, t.Size(), float32(c.row)*rowHeight, t.scroll.Offset
	left, right := edges[c.column]-edges[0], edges[c.column+1]-size.Width // either is the greater, as the column fits or not
	at.X = max(min(at.X, max(left, right)), min(left, right))
	t.scroll.Offset = fyne.NewPos(at.X, min(max(at.Y, top+rowHeight+headerHeight-size.Height), top))
	t.Refresh()
}

// MouseDown implements desktop.Mouseable.
func (t *Table) MouseDown(event *desktop.MouseEvent) {
	g, under, primary := t.grid, t.cellAt(event.Position), event.Button == desktop.MouseButtonPrimary
	t.canvas().Focus(t)
	t.held, t.shift = t.gripAt(event.Position), event.Modifier&fyne.KeyModifierShift != 0
	again := time.Since(t.lastPress) < fyne.CurrentApp().Driver().DoubleTapDelay() && g.selection == selection{anchor: under, cursor: under, made: true}
	switch t.lastPress = time.Now(); {
	case !primary:
		if t.held.part == cellsPart && !g.selection.holds(under) {
			g.moveTo(under, false)
		}
		t.held = grip{}
	case t.held.part == cellsPart && again:
		t.held = grip{}
		g.showCell()
	case t.held.part == cellsPart:
		g.moveTo(under, t.shift)
	case t.held.part == numbersPart:
		t.selectRows(under.row, t.shift)
	}
}

func (t *Table) selectRows(to int, extend bool) {
	g := t.grid
	g.moveTo(cell{row: to}, extend)
	g.selection.anchor.column = len(g.rows.Columns) - 1
	t.Refresh()
}

// MouseUp implements desktop.Mouseable.
func (t *Table) MouseUp(event *desktop.MouseEvent) {
	held, g := t.held, t.grid
	if t.held = (grip{}); held.part == headerPart && t.gripAt(event.Position) == held && g.OnSort != nil {
		g.OnSort(g.rows.Columns[held.column].Name)
	}
}

// Dragged implements fyne.Draggable.
func (t *Table) Dragged(event *fyne.DragEvent) {
	switch g := t.grid; t.held.part {
	case edgePart:
		g.resize(t.held.column, event.Position.X+t.scroll.Offset.X-g.edges[t.held.column])
	case cellsPart:
		g.moveTo(t.cellAt(event.Position), true)
	case numbersPart:
		t.selectRows(t.cellAt(event.Position).row, true)
	}
	at, size := event.Position, t.Size()
	if selecting := t.held.part == cellsPart || t.held.part == numbersPart; selecting && (at.X < 0 || at.Y < headerHeight || at.X > size.Width || at.Y > size.Height) {
		t.reveal()
	}
}

// DragEnd implements fyne.Draggable.
func (t *Table) DragEnd() {}

// TappedSecondary implements fyne.SecondaryTappable.
func (t *Table) TappedSecondary(event *fyne.PointEvent) {
	field := ""
	if under := t.gripAt(event.Position); under.part != noPart && under.part != numbersPart {
		field = t.grid.rows.Columns[under.column].Name
	}
	t.grid.offer(field, event.AbsolutePosition)
}

// MouseIn implements desktop.Hoverable.
func (t *Table) MouseIn(event *desktop.MouseEvent) { t.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (t *Table) MouseMoved(event *desktop.MouseEvent) {
	t.onEdge = t.gripAt(event.Position).part == edgePart
}

// MouseOut implements desktop.Hoverable.
func (t *Table) MouseOut() {}

// Cursor implements desktop.Cursorable.
func (t *Table) Cursor() desktop.Cursor {
	if t.onEdge || t.held.part == edgePart {
		return desktop.HResizeCursor
	}
	return desktop.DefaultCursor
}

// FocusGained implements fyne.Focusable.
func (t *Table) FocusGained() {}

// FocusLost implements fyne.Focusable.
func (t *Table) FocusLost() { t.shift = false }

// TypedRune implements fyne.Focusable.
func (t *Table) TypedRune(rune) {}

// KeyDown implements desktop.Keyable.
func (t *Table) KeyDown(event *fyne.KeyEvent) { t.shift = t.shift || isShift(event) }

// KeyUp implements desktop.Keyable.
func (t *Table) KeyUp(event *fyne.KeyEvent) { t.shift = t.shift && !isShift(event) }

func isShift(event *fyne.KeyEvent) bool {
	return event.Name == desktop.KeyShiftLeft || event.Name == desktop.KeyShiftRight
}

// TypedKey implements fyne.Focusable.
func (t *Table) TypedKey(event *fyne.KeyEvent) {
	g, screenful := t.grid, max(1, int((t.Size().Height-headerHeight)/rowHeight))
	steps := map[fyne.KeyName]cell{
		fyne.KeyUp: {row: -1}, fyne.KeyDown: {row: 1}, fyne.KeyPageUp: {row: -screenful}, fyne.KeyPageDown: {row: screenful},
		fyne.KeyLeft: {column: -1}, fyne.KeyRight: {column: 1}, fyne.KeyHome: {column: -len(g.edges)}, fyne.KeyEnd: {column: len(g.edges)},
	}
	if step, moves := steps[event.Name]; moves {
		g.moveTo(cell{g.selection.cursor.row + step.row, g.selection.cursor.column + step.column}, t.shift)
		t.reveal()
	} else if event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter {
		g.showCell()
	}
}

// TypedShortcut implements fyne.Shortcutable. It hands the window's own shortcuts on.
func (t *Table) TypedShortcut(shortcut fyne.Shortcut) {
	switch shortcut.(type) {
	case *fyne.ShortcutCopy:
		t.grid.copy(false)
	case *fyne.ShortcutSelectAll:
		t.grid.selectAll()
	default:
		if window, takes := t.canvas().(fyne.Shortcutable); takes {
			window.TypedShortcut(shortcut)
		}
	}
}
