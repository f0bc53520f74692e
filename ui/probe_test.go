package ui

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"mescla/canvas"
	"mescla/ui/widgets"
)

// The window tests start this binary again as the designer, with a probe that says what is on the screen.
// The probe only looks, or panics when asked to. Every action comes from the X server's mouse and keyboard.
const (
	probeVariable = "MESCLA_TEST_PROBE"
	panicRequest  = "a test asks for a panic"
)

func TestMain(m *testing.M) {
	if os.Getenv(probeVariable) == "" {
		os.Exit(m.Run())
	}
	if err := run(context.Background(), "", func(d *Designer) { go answerProbes(d) }); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// A mark is a text, an icon, a box or a port that shows, and the position of its middle in the window.
type mark struct {
	Text string
	X, Y float32
}

func answerProbes(d *Designer) {
	for questions := bufio.NewScanner(os.Stdin); questions.Scan(); {
		var marks []mark
		fyne.DoAndWait(func() {
			if questions.Text() == panicRequest {
				panic(panicRequest)
			} else if start, found := backgroundPanics[questions.Text()]; found {
				start(d.front)
			}
			marks = onScreen(d.front)
		})
		_ = json.NewEncoder(os.Stdout).Encode(marks)
	}
}

func onScreen(d *Designer) []mark {
	root := d.window.Canvas().Overlays().Top()
	if root == nil {
		root = d.window.Content()
	}
	var marks []mark
	var walk func(object fyne.CanvasObject, origin, clipFrom, clipTo fyne.Position)
	walk = func(object fyne.CanvasObject, origin, clipFrom, clipTo fyne.Position) {
		if object == nil || !object.Visible() {
			return
		}
		at, size := origin.Add(object.Position()), object.Size()
		note := func(text string, offset fyne.Position) {
			if p := at.Add(offset); text != "" && p.X >= clipFrom.X && p.Y >= clipFrom.Y && p.X <= clipTo.X && p.Y <= clipTo.Y {
				marks = append(marks, mark{text, p.X, p.Y})
			}
		}
		middle := fyne.NewPos(size.Width/2, size.Height/2)
		var children []fyne.CanvasObject
		switch o := object.(type) {
		case *canvas.Canvas:
			markCanvas(d, note)
			return
		case *fynecanvas.Text:
			if o.Alignment == fyne.TextAlignLeading {
				middle.X = min(middle.X, o.MinSize().Width/2)
			}
			title, _, _ := strings.Cut(o.Text, keysGap)
			note(title, middle)
		case *widget.Label:
			note(o.Text, middle)
			return
		case *widget.Button:
			if o.Text == "" {
				note("icon "+o.Icon.Name(), middle)
			}
		case *widgets.IconButton:
			if o.Text == "" {
				note("icon "+o.Icon.Name(), middle)
			}
			note("button "+o.Tip, middle)
		case *container.Split:
			if !o.Horizontal {
				note("divider", fyne.NewPos(middle.X, o.Leading.Size().Height+2))
			}
		case *container.Scroll:
			end := at.Add(size)
			clipFrom = fyne.NewPos(max(clipFrom.X, at.X), max(clipFrom.Y, at.Y))
			clipTo = fyne.NewPos(min(clipTo.X, end.X), min(clipTo.Y, end.Y))
		case *fyne.Container:
			children = o.Objects
		}
		if w, is := object.(fyne.Widget); is {
			children = test.WidgetRenderer(w).Objects()
		}
		first := len(marks)
		for _, child := range children {
			walk(child, at, clipFrom, clipTo)
		}
		if control, is := object.(fyne.Focusable); is && control == d.window.Canvas().Focused() && first < len(marks) {
			note("focused "+marks[first].Text, middle)
		}
	}
	corner := fyne.Position{}.Add(d.window.Canvas().Size())
	walk(menuBarOf(d.window), fyne.Position{}, fyne.Position{}, corner)
	for i := range marks {
		marks[i].Text = "menu " + marks[i].Text
	}
	walk(root, fyne.Position{}, fyne.Position{}, corner)
	return marks
}

// menuBarOf reads a field that Fyne keeps to itself.
func menuBarOf(window fyne.Window) fyne.CanvasObject {
	field := reflect.ValueOf(window.Canvas()).Elem().FieldByName("menu")
	return *(*fyne.CanvasObject)(field.Addr().UnsafePointer())
}
