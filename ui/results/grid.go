package results

import (
	"slices"
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// How a column's width follows from its first rows.
const (
	measuredRows    = 50
	characterWidth  = 7.6
	cellPadding     = 26
	narrowestColumn = 30
	widestColumn    = 420
)

// maxShown is how many bytes of a cell its dialog lays out. Fyne wraps all of a label at once.
const maxShown = 50_000

// Grid shows rows under their fields' names and types. It copies its own selection.
type Grid struct {
	*Table
	// Plain leaves out the types, and lets columns be as wide as their text.
	Plain bool
	// Mark, if set, names the colour that tints a cell, or none.
	Mark func(row, column int) fyne.ThemeColorName
	// OnSort reports a click on a header, OnProfile a request for a field's profile, and OnField the field
	// that the selection has come to. Each may be nil.
	OnSort, OnProfile, OnField func(field string)

	rows      schema.Rows
	selection selection
	// first is the number of the first row, or 0 if rows have no numbers.
	first  int64
	sorted relation.SortKey
	// edges has each column's left edge, and then the last one's right. resized has the widths that the user chose.
	edges   []float32
	resized map[string]float32
}

// NewGrid returns an empty grid.
func NewGrid() *Grid {
	g := &Grid{edges: []float32{0}, resized: map[string]float32{}}
	g.Table = newTable(g)
	return g
}

// SetRows replaces the rows.
func (g *Grid) SetRows(rows schema.Rows) { g.setPage(rows, 0, relation.SortKey{}) }

// SetTexts shows rows of plain text.
func (g *Grid) SetTexts(headings []string, rows [][]string) {
	g.Plain = true
	g.SetRows(schema.TextRows(headings, rows))
}

// setPage stays at the same columns if the first is still the first.
func (g *Grid) setPage(rows schema.Rows, first int64, sorted relation.SortKey) {
	if len(rows.Columns) == 0 || len(g.rows.Columns) == 0 || rows.Columns[0].Name != g.rows.Columns[0].Name {
		g.scroll.Offset.X = 0
	}
	g.rows, g.first, g.sorted, g.selection, g.held, g.scroll.Offset.Y = rows, first, sorted, selection{}, grip{}, 0
	g.edges = append(g.edges[:0], 0)
	if first > 0 {
		g.edges[0] = float32(len(i18n.Thousands(first+int64(len(rows.Values)))))*characterWidth + 2*textInset
	}
	for i := range rows.Columns {
		g.edges = append(g.edges, g.edges[i]+g.width(i))
	}
	g.Refresh()
}

func (g *Grid) width(at int) float32 {
	column := g.rows.Columns[at]
	if width, chosen := g.resized[column.Name]; chosen {
		return width
	}
	widest := 0
	for _, row := range g.rows.Values[:min(len(g.rows.Values), measuredRows)] {
		widest = max(widest, utf8.RuneCountInString(widgets.OneLine(row[at].Text)))
	}
	width := float32(widest) * characterWidth
	if !g.Plain {
		width = min(width, widestColumn)
	}
	heading := float32(utf8.RuneCountInString(widgets.OneLine(column.Name))+len(widgets.OneLine(g.typeOf(column)))) * characterWidth
	if column.Name == g.sorted.Column {
		heading += arrowSize
	}
	return max(width, heading, narrowestColumn) + cellPadding
}

func (g *Grid) resize(column int, width float32) {
	width = max(width, narrowestColumn)
	g.resized[g.rows.Columns[column].Name] = width
	growth := width - (g.edges[column+1] - g.edges[column])
	for i := column + 1; i < len(g.edges); i++ {
		g.edges[i] += growth
	}
	g.Refresh()
}

// columnAt is -1 before the first column, and the number of columns after the last.
func (g *Grid) columnAt(x float32) int {
	after, _ := slices.BinarySearch(g.edges, x)
	return after - 1
}

func (g *Grid) typeOf(column schema.Column) string {
	if g.Plain {
		return ""
	}
	return column.Type.String()
}

// Field names the field of the cell where the selection has got to, which is the first if nothing is selected.
func (g *Grid) Field() string {
	if len(g.rows.Columns) == 0 {
		return ""
	}
	return g.rows.Columns[g.selection.cursor.column].Name
}

// moveTo selects the nearest cell, or extends the selection to it.
func (g *Grid) moveTo(to cell, extend bool) {
	if len(g.rows.Values) == 0 || len(g.rows.Columns) == 0 {
		return
	}
	to = cell{max(0, min(to.row, len(g.rows.Values)-1)), max(0, min(to.column, len(g.rows.Columns)-1))}
	if !extend || !g.selection.made {
		g.selection = selection{anchor: to, made: true}
	}
	g.selection.cursor = to
	g.Refresh()
	if g.OnField != nil {
		g.OnField(g.Field())
	}
}

func (g *Grid) selectAll() {
	last := cell{len(g.rows.Values) - 1, len(g.rows.Columns) - 1}
	if last.row >= 0 && last.column >= 0 {
		g.selection = selection{anchor: last, made: true, headed: true}
		g.Refresh()
	}
}

func (g *Grid) copy(headed bool) {
	if chosen := g.selection; chosen.made {
		chosen.headed = chosen.headed || headed
		fyne.CurrentApp().Clipboard().SetContent(chosen.text(g.rows))
	}
}

// offer shows what can be done with the selection, and with a field.
func (g *Grid) offer(field string, at fyne.Position) {
	items := []*fyne.MenuItem{
		{Label: i18n.Text("Copy"), Disabled: !g.selection.made, Action: func() { g.copy(false) }},
		{Label: i18n.Text("Copy with the fields' names"), Disabled: !g.selection.made, Action: func() { g.copy(true) }},
		{Label: i18n.Text("Show the cell in full"), Disabled: !g.selection.made, Action: g.showCell},
	}
	if g.OnProfile != nil && field != "" {
		items = append(items, fyne.NewMenuItem(i18n.Format("Profile %s", widgets.OneLine(field)), func() { g.OnProfile(field) }))
	}
	widget.ShowPopUpMenuAtPosition(fyne.NewMenu("", items...), g.canvas(), at)
}

func (g *Grid) showCell() {
	windows := fyne.CurrentApp().Driver().AllWindows()
	own := slices.IndexFunc(windows, func(window fyne.Window) bool { return window.Canvas() == g.canvas() })
	if !g.selection.made || own < 0 {
		return
	}
	value := g.rows.Values[g.selection.cursor.row][g.selection.cursor.column]
	text, about := value.Text, i18n.Count(int64(utf8.RuneCountInString(value.Text)), "character")
	if value.Null {
		about = "NULL"
	} else if len(text) > maxShown {
		text = strings.ToValidUTF8(text[:maxShown], "")
		about += i18n.Format(". The first %s show, and Copy takes all.", i18n.Thousands(int64(utf8.RuneCountInString(text))))
	}
	m := &widgets.Modal{Title: widgets.OneLine(g.Field()), Body: widgets.Paragraph(text), Left: []fyne.CanvasObject{widgets.Caption(about)}}
	m.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Copy"), func() { fyne.CurrentApp().Clipboard().SetContent(value.Text) }), widgets.Primary(i18n.Text("Close"), m.Close)}
	m.Show(windows[own], 720, 420)
}
