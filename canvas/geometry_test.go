package canvas

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"fyne.io/fyne/v2"
)

func randomPoint(r *rand.Rand) Point { return Point{r.Float32()*2000 - 1000, r.Float32()*2000 - 1000} }

func TestZoomKeepsThePointUnderThePointer(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		v, at := View{randomPoint(r), zoomSteps[r.IntN(len(zoomSteps))]}, fyne.Position(randomPoint(r))
		after := v.stepped(r.IntN(5)-2, at).project(v.toScene(at))
		if after.distance(Point(at)) > 0.01 {
			t.Fatalf("%v: %v moved to %v", v, at, after)
		}
	}
}

func TestFitShowsEverything(t *testing.T) {
	r, room := rand.New(rand.NewPCG(3, 4)), rectAt(Point{}, 800, 400)
	for range 500 {
		content := span(randomPoint(r), randomPoint(r).times(5))
		v := fitted(content, room)
		if shown := v.projectRect(content).grow(-0.01); !room.contains(shown.min) || !room.contains(shown.max) || v.Zoom > 1 {
			t.Fatalf("%v shows %v as %v", v, content, shown)
		}
	}
}

func TestControlOffsetIsHalfTheForwardDistance(t *testing.T) {
	expect(t, wireCurve(Point{}, Point{200, 50}), curve{{}, {100, 0}, {100, 50}, {200, 50}})
}

func runeCount(s string) float32 { return float32(utf8.RuneCountInString(s)) }

func TestCut(t *testing.T) {
	for text, want := range map[string]string{
		"orders":                   "orders",
		"a\n\tb":                   "a b",
		"ação ação":                "ação…",
		strings.Repeat("é", 1<<20): "ééééé…",
	} {
		expect(t, cut(text, 6, runeCount), want)
	}
}

func TestWrap(t *testing.T) {
	expect(t, wrap("one two three\n\nunbreakable", 7, 9, runeCount), []string{"one two", "three", "unbreak", "able"})
	expect(t, wrap("one two three four", 7, 2, runeCount), []string{"one two", "three…"})
}
