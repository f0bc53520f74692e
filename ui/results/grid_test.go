package results

import (
	"fmt"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"mescla/engine/schema"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

func shownGrid(t testing.TB, rows schema.Rows) *Grid {
	test.NewTempApp(t).Settings().SetTheme(style.Theme())
	g := NewGrid()
	test.NewTempWindow(t, g.Table).Resize(fyne.NewSize(800, 300))
	g.SetRows(rows)
	return g
}

func press(g *Grid, keys ...fyne.KeyName) {
	for _, key := range keys {
		g.KeyDown(&fyne.KeyEvent{Name: key})
		g.TypedKey(&fyne.KeyEvent{Name: key})
	}
}

func drawn(g *Grid) (texts []string) {
	for _, object := range test.WidgetRenderer(g.scroll.Content.(fyne.Widget)).Objects() {
		if text, is := object.(*widgets.Text); is {
			texts = append(texts, text.Text)
		}
	}
	return texts
}

func TestARangeIsCopiedAsCellsOfText(t *testing.T) {
	rows := schema.TextRows([]string{"n", "=a", "b"}, [][]string{{"-1", "=1+1", ""}, {"2", "two\tlines\n", ""}, {"3", " @x", `"q"`}})
	rows.Columns[0].Type, rows.Values[1][2] = schema.Of(schema.Int), schema.Null
	g := shownGrid(t, rows)
	copies := func(want string) {
		t.Helper()
		if g.TypedShortcut(&fyne.ShortcutCopy{}); fyne.CurrentApp().Clipboard().Content() != want {
			t.Errorf("copied %q, not %q", fyne.CurrentApp().Clipboard().Content(), want)
		}
	}
	press(g, fyne.KeyDown, fyne.KeyEnd, desktop.KeyShiftLeft, fyne.KeyUp, fyne.KeyLeft)
	copies("'=1+1\t\"\"\n\"two\tlines\n\"\t")
	g.TypedShortcut(&fyne.ShortcutSelectAll{})
	all := "n\t'=a\tb\n-1\t'=1+1\t\"\"\n2\t\"two\tlines\n\"\t\n3\t' @x\t\"\"\"q\"\"\""
	copies(all)
	g.SetRows(schema.Rows{})
	press(g, fyne.KeyDown, fyne.KeyReturn)
	g.TypedShortcut(&fyne.ShortcutSelectAll{})
	copies(all)
}

func wideRows() schema.Rows {
	names, rows := make([]string, 1000), make([][]string, 500)
	for column := range names {
		names[column] = fmt.Sprint("field ", column)
		for row := range rows {
			rows[row] = append(rows[row], fmt.Sprint(row, ":", column))
		}
	}
	return schema.TextRows(names, rows)
}

func TestOnlyTheCellsInViewAreDrawn(t *testing.T) {
	g := shownGrid(t, wideRows())
	g.moveTo(cell{row: 499}, false)
	press(g, fyne.KeyEnd)
	if texts := drawn(g); len(texts) > 150 || !slices.Contains(texts, "499:999") || !slices.Contains(texts, "field 999") {
		t.Errorf("at the last cell, %d texts are drawn: %.200q", len(texts), texts)
	}
}

func BenchmarkAThousandColumns(b *testing.B) {
	rows := wideRows()
	g := shownGrid(b, rows)
	for b.Loop() {
		g.SetRows(rows)
	}
}
