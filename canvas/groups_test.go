package canvas

import (
	"image/color"
	"testing"
)

// annotatedScene has a frame around c from (-4,68) to (214,220), a note behind j and x, and a note alone.
func annotatedScene() Scene {
	scene := sampleScene()
	scene.Groups = []Group{{Title: "g", Boxes: []string{"c", "gone"}}, {Boxes: []string{"gone"}}}
	scene.Notes = []Note{{ID: "back", At: Point{420, 100}, Size: Point{300, 280}}, {ID: "lone", At: Point{20, 300}, Size: Point{200, 80}}}
	return scene
}

func TestGroupsAndNotes(t *testing.T) {
	annotated := func(act func(*user)) func(*user) {
		return func(u *user) { u.setScene(annotatedScene()); act(u); expect(t, u.Notes, annotatedScene().Notes) }
	}
	play(t, []story{
		{"by the title", annotated(func(u *user) { u.drag(100, 90, 130, 90) }), []string{"select {[c] []}", "move [{c {50 140}}]"}},
		{"the button", annotated(func(u *user) { u.click(8, 90) }), []string{"select {[c] []}", "fold 0"}},
		{"a note", annotated(func(u *user) { u.drag(100, 360, 100, 380) }), []string{"select {[lone] []}", "move [{lone {20 320}}]"}},
		{"its corner", annotated(func(u *user) { u.drag(215, 375, 0, 400) }), []string{"resize lone {80 100}"}},
		{"a band on a backdrop", annotated(func(u *user) { u.drag(700, 240, 600, 300) }), []string{"select {[x] []}"}},
		{"a backdrop's top", annotated(func(u *user) { u.click(600, 110) }), []string{"select {[back] []}"}},
	})
}

func TestFold(t *testing.T) {
	u, scene := newUser(), sampleScene()
	scene.Groups, scene.Boxes[3].State = []Group{{Boxes: []string{"j", "b"}, Folded: true}}, StateProblem
	scene.Wires = append(scene.Wires, Wire{From: PortRef{"b", "out"}, To: PortRef{"j", "left"}}, Wire{From: PortRef{"j", "out"}, To: PortRef{"x", "in"}})
	u.setScene(scene)
	expect(t, len(u.Wires), 2)
	expect(t, u.curve(u.Wires[1].Link())[0], Point{410, 48})
	expect(t, u.folds["b"].state, StateProblem)
	u.click(540, 170)
	u.click(90, 40)
	u.step(Point{X: 1})
	expect(t, u.log, []string{selectA, "select {[b j] []}"})
}

func TestPictureHoldsWhatIsOutOfView(t *testing.T) {
	c, _ := shown(t, Scene{Boxes: []Box{{ID: "a"}, {ID: "b", At: Point{2000, 0}}}})
	picture, _ := c.Picture()
	tile := Point{2000 + tileLeft + tileSize/2, BoxHeight / 2}.sub(c.board.bounds().grow(regionMargin).min).times(pictureDensity)
	expect(t, color.NRGBAModel.Convert(picture.At(int(tile.X), int(tile.Y))), color.Color(newColors(c.Theme(), 0).primary))

	c.SetScene(Scene{Boxes: []Box{{ID: "a"}, {ID: "b", At: Point{1e6, 1e6}}}})
	_, fits := c.Picture()
	expect(t, fits, false)
}
