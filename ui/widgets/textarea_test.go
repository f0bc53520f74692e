package widgets

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"
)

// TestTextAreaEditsAtTheCursorOffset compares random edits in a narrow TextArea with the same edits of a slice.
func TestTextAreaEditsAtTheCursorOffset(t *testing.T) {
	test.NewTempApp(t)
	var reported string
	area := NewTextArea("", "", func(text string) { reported = text })
	test.NewTempWindow(t, area).Resize(fyne.NewSize(80, 400))
	press := func(key fyne.KeyName) { area.TypedKey(&fyne.KeyEvent{Name: key}) }
	moves := []fyne.KeyName{fyne.KeyHome, fyne.KeyEnd, fyne.KeyUp, fyne.KeyDown, fyne.KeyLeft, fyne.KeyRight}
	alphabet, random := []rune("abç  "), rand.New(rand.NewPCG(1, 6))
	var expected []rune
	offset := 0
	for step := range 3000 {
		switch action := random.IntN(20); {
		case len(expected) > 40:
			area.TypedShortcut(&fyne.ShortcutSelectAll{})
			press(fyne.KeyDelete)
			expected, offset = nil, 0
		case action < 9:
			typed := alphabet[random.IntN(len(alphabet))]
			area.TypedRune(typed)
			expected, offset = slices.Insert(expected, offset, typed), offset+1
		case action == 9:
			press(fyne.KeyReturn)
			expected, offset = slices.Insert(expected, offset, '\n'), offset+1
		case action == 10 && offset > 0:
			press(fyne.KeyBackspace)
			expected, offset = slices.Delete(expected, offset-1, offset), offset-1
		case action < 14 && offset < len(expected):
			press(fyne.KeyDelete)
			expected = slices.Delete(expected, offset, offset+1)
		case action == 14:
			area.TypedShortcut(&desktop.CustomShortcut{KeyName: fyne.KeyBackspace, Modifier: fyne.KeyModifierShortcutDefault})
			deletedCount := len(expected) - len([]rune(area.Text))
			expected, offset = slices.Delete(expected, offset-deletedCount, offset), offset-deletedCount
		case action == 15:
			pasted := strings.Repeat("d ", random.IntN(5)) + "e"
			clipboard := test.NewClipboard()
			clipboard.SetContent(pasted)
			area.TypedShortcut(&fyne.ShortcutPaste{Clipboard: clipboard})
			expected, offset = slices.Insert(expected, offset, []rune(pasted)...), offset+len(pasted)
		default:
			press(moves[random.IntN(len(moves))])
			offset = area.CursorTextOffset()
		}
		if area.Text != string(expected) || reported != area.Text || area.CursorTextOffset() != offset {
			t.Fatalf("step %d: text %q, reported %q, offset %d; expected %q, offset %d", step, area.Text, reported, area.CursorTextOffset(), string(expected), offset)
		}
	}
}
