package ui

import (
	"fmt"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mescla/engine/flow"
)

const threeNodes = `
- {name: orders, tool: text_input, at: [0, 0], columns: [{name: n, type: int}], rows: [[1], [2], [3]]}
- {name: large, tool: filter, at: [220, 0], input: orders, condition: n > 1}
- {name: doubled, tool: formula, at: [560, 0], input: large, formulas: [{column: m, expression: n * 2}]}
`

// press types chords one after another, and lets the designer catch up after each.
func (s *windowHarness) press(chords ...string) {
	for _, chord := range chords {
		s.keys(chord)
		s.marks()
	}
}

// take answers the open picker.
func (s *windowHarness) take(text string) {
	s.t.Helper()
	s.waitForTextAbsent("canvas")
	s.xdotool("type", "--", text)
	s.waitForText(text + "*")
	s.press("Return")
}

func (s *windowHarness) command(title string) {
	s.t.Helper()
	s.press("ctrl+k")
	s.take(title)
}

func (s *windowHarness) fromMenu(at mark, item string) {
	s.t.Helper()
	s.point(at)
	s.xdotool("click", "3")
	s.waitForText(item)
	s.shoot("canvas-menu-" + strings.Fields(item)[0])
	s.click(item)
}

// storedFlow waits until the stored example is as expected.
func (s *windowHarness) storedFlow(what string, holds func(*flow.Flow) bool) {
	s.t.Helper()
	s.await(what, func([]mark) bool {
		f, err := flow.Decode([]byte(s.stored("example")))
		s.must(err)
		return holds(f)
	})
}

func (m mark) plus(x, y float32) mark { return mark{X: m.X + x, Y: m.Y + y} }

func TestWiringWithTheMouse(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(threeNodes)
	s.drag(s.waitForText("Sort"), s.waitForText("wire large doubled"))
	s.waitForText("wire large sort")
	s.storedFlow("room for the sort", func(f *flow.Flow) bool {
		return f.Node("sort") != nil && f.Node("sort").At.X >= 440 && f.Node("doubled").At.X == f.Node("sort").At.X+flow.ColumnWidth
	})
	s.waitForText("wire sort doubled")
	s.press("ctrl+0")
	s.fromMenu(s.waitForText("box sort"), "Delete and connect around")
	s.waitForText("wire large doubled")

	s.drag(s.waitForText("out large.false"), s.waitForText("out large.false").plus(30, 100))
	s.waitForText("Search for the tool to add")
	s.waitForTextAbsent("Input Data")
	s.shoot("canvas-next")
	s.take("Union")
	s.waitForText("wire large union")

	s.drag(s.waitForText("in doubled.input"), s.waitForText("in union.inputs"))
	s.waitForTextAbsent("wire large doubled")
	s.storedFlow("both outputs in the union", func(f *flow.Flow) bool { return f.Node("union") != nil && len(f.Node("union").Wires) == 2 })
	s.drag(s.waitForText("box doubled"), s.waitForText("box orders").plus(0, 100))
	s.drag(s.waitForText("Sort"), s.waitForText("out doubled.output").plus(130, 0))
	s.waitForText("wire doubled sort")
}

func TestBuildingWithTheKeyboard(t *testing.T) {
	s := newWindowHarness(t)
	s.opening("  []")
	s.shoot("canvas-empty")
	s.command("Text Input")
	s.waitForText("selected text_input")
	s.command("Filter")
	s.waitForText("wire text_input filter")
	s.press("F2")
	s.xdotool("type", "kept")
	s.waitForText("box kept")
	s.press("Escape")
	s.command("Union")
	s.waitForText("wire kept union")
	s.press("alt+Left")
	s.waitForText("selected kept")
	s.press("ctrl+j", "ctrl+l")
	s.waitForText("Wire kept.false to…")
	s.take("union")
	s.press("ctrl+shift+l")
	s.take("kept.true")
	s.command("Sort")
	s.waitForText("wire sort union")
	s.storedFlow("the sort in the first wire's turn", func(f *flow.Flow) bool {
		return f.Node("union") != nil && slices.Equal(f.Node("union").Sources("inputs"), []flow.Ref{{Node: "sort"}, {Node: "kept", Output: "false"}})
	})
	s.press("ctrl+f")
	s.take("text_input")
	s.waitForText("selected text_input")
	s.press("ctrl+shift+l")
	s.take("text_input")
	s.press("Delete")
	s.waitForTextAbsent("wire text_input kept")
	s.press("ctrl+k")
	s.shoot("canvas-search")
	s.press("Escape")
	s.waitForText("canvas")
}

func TestCopyingAndPasting(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(threeNodes)
	s.click("box large")
	s.press("ctrl+d")
	s.waitForText("wire orders large_2")
	s.press("ctrl+x")
	s.waitForTextAbsent("box large_2")
	s.drag(s.waitForText("box orders").plus(-40, -60), s.waitForText("box large"))
	s.waitForText("selected large")
	s.press("ctrl+c", "ctrl+v")
	s.waitForText("wire orders_2 large_2")

	s.newFlow("other")
	s.fromMenu(s.onCanvas(100, 100), "Paste")
	s.click("box large")
	s.waitForText("2 rows*")

	s.click("Search tools*")
	s.write("plain words")
	s.press("ctrl+a", "ctrl+x", "Escape", "ctrl+v")
	s.waitForText("The clipboard does not hold nodes*")
}

func TestArrangingAndLooking(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(threeNodes)
	assertPositions := func(want ...flow.Point) {
		t.Helper()
		s.storedFlow(fmt.Sprint("the nodes at ", want), func(f *flow.Flow) bool {
			return slices.EqualFunc(f.Nodes, want, func(node *flow.Node, at flow.Point) bool { return node.At == at })
		})
	}
	s.click("box large")
	s.press("shift+Down", "Right")
	assertPositions(flow.Point{}, flow.Point{X: 230, Y: 50}, flow.Point{X: 560})
	s.press("ctrl+a")
	s.fromMenu(s.waitForText("box large"), "Align in a row")
	s.command("Distribute horizontally")
	assertPositions(flow.Point{}, flow.Point{X: 280}, flow.Point{X: 560})
	s.press("Escape")
	s.command("Tidy")
	assertPositions(flow.Point{}, flow.Point{X: 220}, flow.Point{X: 440})

	before := s.waitForText("box large")
	s.point(before)
	s.xdotool("keydown", "ctrl")
	s.marks()
	s.xdotool("click", "4")
	s.await("a zoom about the pointer", func([]mark) bool {
		return s.waitForText("box doubled").X-before.X > 230 && max(s.waitForText("box large").X-before.X, before.X-s.waitForText("box large").X) < 2
	})
	s.xdotool("keyup", "ctrl")
	s.press("ctrl+0")
	s.await("the fit", func([]mark) bool { return s.waitForText("box large") == before })

	s.point(before)
	s.xdotool("mousedown", "2")
	s.point(before.plus(-20, 0))
	s.point(before.plus(-100, 0))
	s.xdotool("mouseup", "2")
	s.await("the pan", func([]mark) bool { return s.waitForText("box large").X < before.X-90 })
	s.click("minimap")
	s.await("the middle again", func([]mark) bool { return s.waitForText("box large").X > before.X-15 })
}

func TestCommentsAndContainers(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(threeNodes)
	s.fromMenu(s.waitForText("box orders").plus(-60, 70), "Add a comment…")
	s.waitForText("Shift+Enter*")
	s.write("Ask finance")
	s.press("Return")
	s.click("comment Ask finance")
	s.press("Return")
	s.waitForText("Shift+Enter*")
	s.press("Escape")
	s.drag(s.waitForText("comment Ask finance"), s.waitForText("comment Ask finance").plus(0, -20))
	s.drag(s.waitForText("grip Ask finance"), s.waitForText("grip Ask finance").plus(-50, -20))
	s.storedFlow("a smaller comment", func(f *flow.Flow) bool {
		return len(f.Comments) == 1 && f.Comments[0].Size.X < 200 && f.Comments[0].Size.X > 0
	})

	s.drag(s.waitForText("box large").plus(0, -60), s.waitForText("box doubled"))
	s.press("ctrl+g")
	s.drag(s.waitForText("box orders"), s.waitForText("wire large doubled").plus(0, -20))
	s.storedFlow("orders in the container", func(f *flow.Flow) bool { return f.ContainerOf("orders") != nil })
	s.press("ctrl+z")
	s.fromMenu(s.waitForText("container Container").plus(60, 0), "Disable or enable the container")
	s.click("disabled doubled")
	s.waitForText("This node is disabled*")
	s.shoot("canvas-container")
	s.click("container Container")
	s.waitForTextAbsent("box large")
	s.shoot("canvas-folded")
	s.click("container Container")
	s.command("Disable or enable")
	s.click("box doubled")
	s.waitForText("2 rows*")

	s.command("Export the canvas")
	s.click("Export")
	s.waitForText("The picture is*")
	file, err := os.Open(filepath.Join(s.home, "example.png"))
	s.must(err)
	defer file.Close()
	if size, err := png.DecodeConfig(file); err != nil || size.Width < 2*730 {
		t.Errorf("the picture is %d wide: %v", size.Width, err)
	}
	if dir := os.Getenv("MESCLA_SCREENSHOTS"); dir != "" {
		content, _ := os.ReadFile(file.Name())
		s.must(os.WriteFile(filepath.Join(dir, "canvas-export.png"), content, 0o600))
	}
	s.command("Export the canvas")
	s.click("Export")
	s.waitForText("That file exists already*")
}

// TestRandomWalk presses keys that edit, undo and redo. Undoing all must give the first flow, and redoing all the last.
func TestRandomWalk(t *testing.T) {
	s := newWindowHarness(t)
	s.opening(threeNodes + "comments: [{text: note, at: [0, 100]}]")
	first := s.stored("example")
	s.clickAt(s.onCanvas(20, 20))
	const steps = 45
	chords := []string{
		"alt+Left", "alt+Right", "alt+Down", "alt+Up", "Escape alt+Right", "ctrl+a", "Down", "shift+Right", "ctrl+d", "ctrl+c ctrl+v", "ctrl+x ctrl+v",
		"Escape alt+Left Delete", "ctrl+Delete", "ctrl+g", "ctrl+shift+g", "ctrl+j", "ctrl+z", "ctrl+z", "ctrl+shift+z",
	}
	searches := []string{"Filter", "Union", "Join", "Tidy"}
	random := rand.New(rand.NewPCG(9, 1))
	for range steps {
		if at := random.IntN(len(chords) + len(searches)); at < len(chords) {
			s.press(strings.Fields(chords[at])...)
		} else {
			s.command("Text Input")
			s.command(searches[at-len(chords)])
		}
	}
	s.command("Text Input")
	s.press("F2")
	s.write("last")
	s.press("Escape")
	s.storedFlow("the last edit", func(f *flow.Flow) bool { return f.Node("last") != nil })
	last := s.stored("example")
	for _, way := range []struct{ chord, want string }{{"ctrl+z", first}, {"ctrl+shift+z", last}} {
		s.xdotool("key", "--repeat", fmt.Sprint(2*steps+2), way.chord)
		s.await(way.want, func([]mark) bool { return s.stored("example") == way.want })
	}
}
