package canvas

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	shapes "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

// shown returns a 900 by 500 canvas whose corner is at (100,50) in its window.
func shown(t testing.TB, scene Scene) (*Canvas, *user) {
	test.NewTempApp(t)
	c, u := New(), &user{}
	c.Events, c.FitLabel = u.recorder(), "Fit"
	test.NewTempWindow(t, container.NewWithoutLayout(c)).SetPadded(false)
	c.Move(fyne.NewPos(100, 50))
	c.Resize(fyne.NewSize(900, 500))
	c.SetScene(scene)
	return c, u
}

func mouse(at fyne.Position, button desktop.MouseButton) *desktop.MouseEvent {
	return &desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: at}, Button: button}
}

func texts(c *Canvas) (list []string) {
	for _, object := range test.WidgetRenderer(c).Objects() {
		if text, ok := object.(*shapes.Text); ok {
			list = append(list, text.Text)
		}
	}
	return list
}

func largeScene(boxes int) (scene Scene) {
	for i := range boxes {
		id, at := fmt.Sprint("n", i), Point{float32(i % 25 * 220), float32(i / 25 * 100)}
		scene.Boxes = append(scene.Boxes, Box{ID: id, Title: id, At: at, Inputs: ports("in"), Outputs: ports("out")})
		if i%25 > 0 {
			scene.Wires = append(scene.Wires, Wire{From: PortRef{fmt.Sprint("n", i-1), "out"}, To: PortRef{id, "in"}})
		}
	}
	return scene
}

func TestOnlyVisibleThingsBecomeObjects(t *testing.T) {
	c, _ := shown(t, largeScene(150))
	objects := func() []fyne.CanvasObject { return test.WidgetRenderer(c).Objects() }
	before := slices.Clone(objects())
	c.SetScene(largeScene(500))
	expect(t, slices.Equal(objects(), before), true)
	c.Fit()
	if n := len(objects()); n > 20 {
		t.Errorf("the overview of 500 boxes has %d objects", n)
	}
}

func TestHintAndTooltip(t *testing.T) {
	c, _ := shown(t, Scene{})
	c.EmptyHint = "Drag a tool here"
	c.Refresh()
	expect(t, texts(c), []string{"Drag a tool here", "–", "100%", "+", "Fit"})

	c.SetScene(Scene{Boxes: []Box{{ID: "a", Title: "orders", Hint: "no such file"}}})
	at, _ := c.BoxPosition("a")
	c.MouseIn(mouse(at, 0))
	expect(t, texts(c), []string{"orders", "–", "100%", "+", "Fit", "no such file"})
	c.MouseOut()
	expect(t, slices.Contains(texts(c), "no such file"), false)
}

func TestPositions(t *testing.T) {
	c, _ := shown(t, sampleScene())
	c.SetView(View{Point{10, 10}, 2})
	at, ok := c.InputPosition(PortRef{"b", "in"})
	expect(t, at, fyne.NewPos(460, 76))
	expect(t, ok, true)
	_, ok = c.OutputPosition(PortRef{"b", "in"})
	expect(t, ok, false)
	p, inside := c.PointAt(fyne.NewPos(560, 126))
	expect(t, p, Point{240, 48})
	expect(t, inside, true)
	expect(t, c.AbsolutePosition(p), fyne.NewPos(560, 126))
	_, inside = c.PointAt(fyne.NewPos(99, 126))
	expect(t, inside, false)
	expect(t, c.Center(), Point{235, 135})
}

func TestFitBeforeTheFirstLayout(t *testing.T) {
	test.NewTempApp(t)
	c := New()
	c.SetScene(sampleScene())
	c.Fit()
	c.Resize(fyne.NewSize(200, 100))
	c.Resize(fyne.NewSize(900, 500))
	expect(t, c.View().Zoom, 1)
	expect(t, c.Center().X, 325)
}

func TestKeys(t *testing.T) {
	c, u := shown(t, sampleScene())
	c.TypedKey(&fyne.KeyEvent{Name: fyne.KeyDelete})
	c.SetSelection(Selection{Boxes: []string{"a", "gone"}})
	for _, key := range []fyne.KeyName{fyne.KeyRight, fyne.KeyReturn, fyne.KeyBackspace} {
		c.TypedKey(&fyne.KeyEvent{Name: key})
	}
	c.TypedShortcut(&fyne.ShortcutSelectAll{})
	expect(t, u.log, []string{"move [{a {30 20}}]", "open a", "delete {[a] []}", "select {[a b c j x] []}"})
}

func TestSpaceAndWheel(t *testing.T) {
	c, _ := shown(t, sampleScene())
	c.KeyDown(&fyne.KeyEvent{Name: fyne.KeySpace})
	c.MouseDown(mouse(fyne.NewPos(90, 40), desktop.MouseButtonPrimary))
	c.MouseUp(mouse(fyne.NewPos(100, 60), desktop.MouseButtonPrimary))
	expect(t, c.View(), View{Point{-10, -20}, 1})
	notch := &fyne.ScrollEvent{Scrolled: fyne.NewDelta(0, 25)}
	c.scroll(notch, 0)
	c.scroll(notch, fyne.KeyModifierShift)
	c.scroll(notch, fyne.KeyModifierControl)
	expect(t, c.View(), View{Point{-60, -70}, 1.25})
}

// Scenes change under gestures, and within callbacks, as they do during a run or an undo.
func TestRandomInputLeavesTheSceneAsGiven(t *testing.T) {
	r, given := rand.New(rand.NewPCG(5, 6)), sampleScene()
	c, u := shown(t, given)
	replace := func() {
		given = sampleScene()
		given.Regions = []Region{{"region", []string{"b", "j"}}}
		given.Boxes = slices.DeleteFunc(given.Boxes, func(Box) bool { return r.IntN(4) == 0 })
		c.SetScene(given)
	}
	c.OnSelect = func(Selection) { replace() }
	spots := []fyne.Position{{X: 90, Y: 40}, {X: 190, Y: 48}, {X: 240, Y: 48}, {X: 215, Y: 48}, {X: 460, Y: 160}, {X: 460, Y: 308}, {X: 300, Y: 300}, {X: 830, Y: 450}, {X: 25, Y: 470}}
	spot := func() *desktop.MouseEvent { return mouse(spots[r.IntN(len(spots))], desktop.MouseButtonPrimary) }
	actions := []func(){
		func() { c.MouseDown(spot()) },
		func() { c.MouseMoved(spot()) },
		func() { c.MouseUp(spot()) },
		func() { c.SetView(View{Zoom: []float32{1, 1, 1, 0.35}[r.IntN(4)]}) },
		func() { c.SetSelection(Selection{Boxes: []string{"a", "j"}}) },
		func() { c.ShowDropPreview(given.Boxes[0], Drop{Wire: new(given.Wires[0].Link())}) },
		replace,
	}
	for step := range 4000 {
		if len(given.Boxes) == 0 {
			c.MouseMoved(spot())
			replace()
			continue
		}
		actions[r.IntN(len(actions))]()
		samePosition := func(a, b Box) bool { return a.At == b.At }
		if c.board.gesture == nil && !slices.EqualFunc(c.board.Boxes, given.Boxes, samePosition) {
			t.Fatalf("step %d: boxes are at %v, not %v", step, c.board.Boxes, given.Boxes)
		}
	}
	if len(u.log) < 20 {
		t.Errorf("the walk finished only %d gestures", len(u.log))
	}
}

// BenchmarkDrag measures the canvas's share of a frame, without the painting.
func BenchmarkDrag(b *testing.B) {
	c, _ := shown(b, largeScene(500))
	c.SelectAll()
	c.MouseDown(mouse(fyne.NewPos(90, 30), desktop.MouseButtonPrimary))
	for i := 0; b.Loop(); i++ {
		c.MouseMoved(mouse(fyne.NewPos(float32(i%400), 200), desktop.MouseButtonPrimary))
	}
}
