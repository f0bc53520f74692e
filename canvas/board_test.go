package canvas

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/google/go-cmp/cmp"
)

func ports(names ...string) (list []Port) {
	for _, name := range names {
		list = append(list, Port{Name: name, Label: name})
	}
	return list
}

// sampleScene has a.out (190,48) wired to b.in (240,48). c.out is at (190,168),
// j.left and j.right at (460,159.5) and (460,176.5), and x.in at (460,308).
func sampleScene() Scene {
	return Scene{
		Boxes: []Box{
			{ID: "a", Title: "a", At: Point{20, 20}, Outputs: ports("out")},
			{ID: "b", Title: "b", At: Point{240, 20}, Inputs: ports("in"), Outputs: ports("out")},
			{ID: "c", Title: "c", At: Point{20, 140}, Outputs: ports("out")},
			{ID: "j", Title: "j", At: Point{460, 140}, Inputs: ports("left", "right"), Outputs: ports("out")},
			{ID: "x", Title: "x", At: Point{460, 280}, Inputs: ports("in")},
		},
		Wires: []Wire{{From: PortRef{"a", "out"}, To: PortRef{"b", "in"}}},
	}
}

// user drives a board and records its events. Box x rejects every wire.
type user struct {
	*board
	log    []string
	now    time.Time
	button button
	extend bool
}

func (u *user) note(format string, args ...any) { u.log = append(u.log, fmt.Sprintf(format, args...)) }

func (u *user) recorder() Events {
	return Events{
		OnSelect:      func(s Selection) { u.note("select {%v %v}", s.Placed(), s.Wires) },
		OnPortSelect:  func(p PortRef) { u.note("port %v", p) },
		OnMove:        func(m []Move) { u.note("move %v", m) },
		OnConnect:     func(from, to PortRef) { u.note("connect %v %v", from, to) },
		OnRefused:     func(err error) { u.note("refused %v", err) },
		OnReplug:      func(w Link, to PortRef) { u.note("replug %v %v", w, to) },
		OnDisconnect:  func(w Link) { u.note("disconnect %v", w) },
		OnWireToEmpty: func(from PortRef, at Point) { u.note("empty %v %v", from, at) },
		OnDelete:      func(s Selection) { u.note("delete {%v %v}", s.Placed(), s.Wires) },
		OnOpen:        func(box string) { u.note("open %s", box) },
		OnFold:        func(group int) { u.note("fold %d", group) },
		OnResize:      func(id string, size Point) { u.note("resize %s %v", id, size) },
		OnContextMenu: func(t Target, _ fyne.Position) { u.note("menu %q %v", t.Box, t.Wire) },
		CanConnect: func(_, to PortRef) error {
			if to.Box == "x" {
				return errors.New("wrong kind")
			}
			return nil
		},
	}
}

func newUser() *user {
	u := &user{now: time.Unix(1000, 0)}
	u.board = newBoard(new(u.recorder()))
	u.size = fyne.NewSize(900, 500)
	u.setScene(sampleScene())
	return u
}

func (u *user) hold(x, y float32) {
	u.now = u.now.Add(100 * time.Millisecond)
	u.press(press{at: fyne.NewPos(x, y), button: u.button, extend: u.extend, time: u.now})
}

func (u *user) to(x, y float32)    { u.move(fyne.NewPos(x, y)) }
func (u *user) letGo()             { u.release(u.pointer) }
func (u *user) click(x, y float32) { u.hold(x, y); u.letGo() }

func (u *user) drag(x0, y0, x1, y1 float32) {
	u.hold(x0, y0)
	u.to(x0+5, y0+5)
	u.to(x1, y1)
	u.letGo()
}

func (u *user) wire(from, to PortRef) {
	scene := u.Scene
	scene.Wires = append(slices.Clone(scene.Wires), Wire{From: from, To: to})
	u.setScene(scene)
}

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(rect{})); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

type story struct {
	name string
	act  func(u *user)
	want []string
}

func play(t *testing.T, stories []story) {
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			u := newUser()
			s.act(u)
			expect(t, u.log, s.want)
			expect(t, u.Boxes, sampleScene().Boxes)
		})
	}
}

const (
	selectA  = "select {[a] []}"
	selectAB = "select {[a b] []}"
	wireAB   = "{{a out} {b in}}"
)

func TestSelecting(t *testing.T) {
	play(t, []story{
		{"on the press", func(u *user) { u.hold(90, 40) }, []string{selectA}},
		{"empty space clears", func(u *user) { u.click(90, 40); u.click(800, 40) }, []string{selectA, "select {[] []}"}},
		{"shift toggles", func(u *user) { u.extend = true; u.click(90, 40); u.click(300, 40); u.click(90, 40) },
			[]string{selectA, selectAB, "select {[b] []}"}},
		{"a click narrows", func(u *user) { u.drag(5, 5, 300, 60); u.click(90, 40) }, []string{selectAB, selectA}},
		{"a band extends", func(u *user) { u.click(90, 160); u.extend = true; u.drag(5, 5, 300, 60) },
			[]string{"select {[c] []}", "select {[a b c] []}"}},
		{"a wire from 10 px", func(u *user) { u.click(215, 57) }, []string{"select {[] [" + wireAB + "]}"}},
		{"no wire from 11 px", func(u *user) { u.click(215, 59) }, nil},
		{"an output", func(u *user) { u.click(192, 50) }, []string{selectA, "port {a out}"}},
		{"all, then escape", func(u *user) { u.selectAll(); u.escape() }, []string{"select {[a b c j x] []}", "select {[] []}"}},
		{"double click", func(u *user) { u.click(90, 40); u.click(91, 40) }, []string{selectA, "open a"}},
		{"slow clicks", func(u *user) { u.click(90, 40); u.now = u.now.Add(time.Second); u.click(90, 40) }, []string{selectA}},
		{"menu on a box", func(u *user) { u.button = menuButton; u.click(90, 40) }, []string{selectA, `menu "a" <nil>`}},
		{"menu keeps a group", func(u *user) { u.drag(5, 5, 300, 60); u.button = menuButton; u.click(90, 40) },
			[]string{selectAB, `menu "a" <nil>`}},
		{"no menu after a pan", func(u *user) { u.button = menuButton; u.drag(90, 40, 200, 200) }, nil},
	})
}

func TestMoving(t *testing.T) {
	play(t, []story{
		{"once, on the grid", func(u *user) { u.drag(90, 40, 123, 87) }, []string{selectA, "move [{a {50 70}}]"}},
		{"the whole selection", func(u *user) { u.drag(5, 5, 300, 60); u.drag(90, 40, 90, 70) },
			[]string{selectAB, "move [{a {20 50}} {b {240 50}}]"}},
		{"when zoomed", func(u *user) { u.view.Zoom = 0.5; u.drag(45, 20, 95, 20) }, []string{selectA, "move [{a {120 20}}]"}},
		{"back to the start", func(u *user) { u.drag(90, 40, 91, 41) }, []string{selectA}},
		{"escape", func(u *user) { u.hold(90, 40); u.to(300, 300); u.escape(); u.letGo() }, []string{selectA}},
		{"through a new scene", func(u *user) { u.hold(90, 40); u.to(190, 40); u.setScene(sampleScene()); u.letGo() },
			[]string{selectA, "move [{a {120 20}}]"}},
		{"nudge", func(u *user) { u.click(90, 40); u.nudge(arrows[fyne.KeyUp]) }, []string{selectA, "move [{a {20 10}}]"}},
	})
}

func TestWiring(t *testing.T) {
	left, right := []string{"connect {c out} {j left}"}, []string{"connect {c out} {j right}"}
	play(t, []story{
		{"snaps from 20 px", func(u *user) { u.drag(190, 168, 441, 177) }, right},
		{"not from 21 px", func(u *user) { u.drag(190, 168, 439, 177) }, []string{"empty {c out} {439 177}"}},
		{"backwards", func(u *user) { u.drag(460, 159, 195, 170) }, left},
		{"on a body", func(u *user) { u.drag(190, 168, 560, 170) }, left},
		{"on a body's free port", func(u *user) { u.wire(PortRef{"b", "out"}, PortRef{"j", "left"}); u.drag(190, 168, 560, 170) }, right},
		{"a second wire", func(u *user) { u.drag(190, 168, 240, 48) }, []string{"connect {c out} {b in}"}},
		{"the same wire", func(u *user) { u.drag(190, 48, 240, 48) }, nil},
		{"refused", func(u *user) { u.drag(190, 168, 460, 308) }, []string{"refused wrong kind"}},
		{"on a box with no input", func(u *user) { u.drag(190, 168, 90, 40) }, nil},
		{"re-plug", func(u *user) { u.drag(240, 48, 460, 159) }, []string{"replug " + wireAB + " {j left}"}},
		{"a refused re-plug keeps the wire", func(u *user) { u.drag(240, 48, 460, 308) }, []string{"refused wrong kind"}},
		{"disconnect", func(u *user) { u.drag(240, 48, 300, 300) }, []string{"disconnect " + wireAB}},
		{"put back", func(u *user) { u.drag(240, 48, 320, 48) }, nil},
		{"outside the widget", func(u *user) { u.drag(240, 48, 950, 300) }, nil},
		{"escape", func(u *user) { u.hold(240, 48); u.to(300, 300); u.escape(); u.letGo() }, nil},
		{"lifts the selected wire", func(u *user) {
			u.wire(PortRef{"c", "out"}, PortRef{"b", "in"})
			u.setSelection(Selection{Wires: []Link{u.Wires[0].Link()}})
			u.drag(240, 48, 300, 300)
		}, []string{"disconnect " + wireAB}},
	})
}

func TestRefusedPortDoesNotSnap(t *testing.T) {
	u := newUser()
	u.hold(190, 168)
	u.to(450, 300)
	text, _ := u.tooltip()
	expect(t, text, "wrong kind")
	expect(t, u.draggedWire().curve(u.board)[3], Point{450, 300})
	u.to(450, 180)
	expect(t, u.draggedWire().curve(u.board)[3], Point{460, 176.5})
}

func TestDropAt(t *testing.T) {
	u, box := newUser(), Box{Inputs: ports("in"), Outputs: ports("out")}
	expect(t, u.dropAt(box, fyne.NewPos(215, 50)), Drop{At: Point{130, 20}, Wire: new(u.Wires[0].Link())})
	expect(t, u.dropAt(box, fyne.NewPos(325, 168)), Drop{At: Point{240, 140}, Output: &PortRef{"c", "out"}})
	expect(t, u.dropAt(box, fyne.NewPos(305, 388)), Drop{At: Point{220, 360}})
	expect(t, u.dropAt(Box{}, fyne.NewPos(215, 50)), Drop{At: Point{130, 20}})
}

func TestViewControls(t *testing.T) {
	u := newUser()
	u.button = panButton
	u.drag(90, 40, 120, 90)
	expect(t, u.view, View{Point{-30, -50}, 1})

	u.button = primaryButton
	for button, zoom := range []float32{zoomOutButton: 0.9, actualSizeButton: 1, zoomInButton: 1.25, fitButton: 1} {
		at := u.zoomButtonRect(button).center()
		u.click(at.X, at.Y)
		expect(t, u.view.Zoom, zoom)
	}

	x := boxRect(u.byID["x"].At).center()
	at := u.minimapView().project(x).add(u.minimapRect().min)
	u.click(at.X, at.Y)
	expect(t, u.view.toScene(u.middle()).distance(x) < 0.1, true)
	expect(t, u.log, nil)
}

func TestReveal(t *testing.T) {
	u := newUser()
	u.reveal("b")
	expect(t, u.view, View{Zoom: 1})
	u.view = View{Point{5000, 5000}, 0.1}
	u.reveal("b")
	expect(t, u.view, View{Point{325 - 450, 48 - 250}, 1})
	u.view = View{Point{-600, -100}, 1} // b's right edge, at 410, is 110 beyond the window's
	u.reveal("b")
	expect(t, u.view, View{Point{-490 + 2*controlMargin, -100}, 1})
}

func TestRegionNeverShadesAnOutsider(t *testing.T) {
	d := newDiagram(sampleScene())
	expect(t, d.shading(Region{Boxes: []string{"a", "b", "gone"}}), []rect{{Point{2, -18}, Point{428, 94}}})
	parts := d.shading(Region{Boxes: []string{"a", "j"}})
	expect(t, len(parts), 2)
	for _, part := range parts {
		expect(t, part.touches(boxRect(d.byID["b"].At)), false)
	}
}
