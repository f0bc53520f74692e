package widgets

import (
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/ui/i18n"
	"mescla/ui/style"
)

// Text is one line with no padding, cut to fit if Cut is set. It costs far less than a widget.Label.
type Text struct {
	widget.BaseWidget
	Text  string
	Color fyne.ThemeColorName // the foreground if empty
	Style fyne.TextStyle
	Align fyne.TextAlign
	Scale float32 // of the theme's text size; 0 is 1
	Cut   bool
}

// NewText returns plain text.
func NewText(text string) *Text {
	t := &Text{Text: text}
	t.ExtendBaseWidget(t)
	return t
}

// Caption returns small muted text, as above a control.
func Caption(text string) *Text {
	t := NewText(text)
	t.Color, t.Scale = style.ColorMuted, 0.92
	return t
}

// Heading returns bold text of a relative size.
func Heading(text string, scale float32) *Text {
	t := NewText(text)
	t.Style.Bold, t.Scale = true, scale
	return t
}

// Cutting makes the text give way to a narrow room.
func (t *Text) Cutting() *Text {
	t.Cut = true
	return t
}

// Set changes the text and its colour.
func (t *Text) Set(text string, color fyne.ThemeColorName) {
	if t.Text != text || t.Color != color {
		t.Text, t.Color = text, color
		t.Refresh()
	}
}

// CreateRenderer implements fyne.Widget.
func (t *Text) CreateRenderer() fyne.WidgetRenderer {
	r := &textRenderer{owner: t, line: &canvas.Text{}}
	r.Refresh()
	return r
}

type textRenderer struct {
	owner *Text
	line  *canvas.Text
}

func (r *textRenderer) Destroy()                     {}
func (r *textRenderer) Objects() []fyne.CanvasObject { return []fyne.CanvasObject{r.line} }

func (r *textRenderer) measure(text string) fyne.Size {
	return fyne.MeasureText(text, r.line.TextSize, r.line.TextStyle)
}

func (r *textRenderer) MinSize() fyne.Size {
	if r.owner.Cut || r.owner.Text == "" {
		return r.measure("…")
	}
	return r.measure(r.owner.Text)
}

func (r *textRenderer) Layout(size fyne.Size) {
	text := r.owner.Text
	if r.owner.Cut {
		text = r.fit(OneLine(text), size.Width)
	}
	r.line.Text = text
	r.line.Resize(size)
}

func (r *textRenderer) fit(text string, width float32) string {
	for runes, shown := []rune(text), text; len(runes) > 0; shown = string(runes) + "…" {
		needed := r.measure(shown).Width
		if needed <= width {
			return shown
		}
		runes = runes[:max(0, min(len(runes)-1, int(float32(len(runes))*width/needed)))]
	}
	return ""
}

func (r *textRenderer) Refresh() {
	t := r.owner
	color, scale := t.Color, t.Scale
	if color == "" {
		color = theme.ColorNameForeground
	}
	if scale == 0 {
		scale = 1
	}
	r.line.Color, r.line.TextSize = theme.ColorForWidget(color, t), theme.SizeForWidget(theme.SizeNameText, t)*scale
	r.line.TextStyle, r.line.Alignment = t.Style, t.Align
	r.Layout(t.Size())
	r.line.Refresh()
}

// maxLine bounds the text that is laid out, since each text on screen is a texture.
const maxLine = 300

// OneLine shortens text, and shows its line breaks and other controls as marks.
func OneLine(text string) string {
	if len(text) > maxLine {
		text = strings.ToValidUTF8(text[:maxLine], "") + "…"
	}
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '¶'
		case unicode.IsControl(r):
			return '·'
		}
		return r
	}, text)
}

// Note is wrapped text that takes no room while it is empty.
type Note struct{ widget.Label }

// NewNote returns an empty note.
func NewNote() *Note {
	n := &Note{widget.Label{Wrapping: fyne.TextWrapWord, SizeName: theme.SizeNameCaptionText}}
	n.ExtendBaseWidget(n)
	n.Hide()
	return n
}

// Say shows a text, or hides the note.
func (n *Note) Say(text string, importance widget.Importance) {
	n.Text, n.Importance, n.Hidden = text, importance, text == ""
	n.Refresh()
}

// Fail shows an error, or hides the note.
func (n *Note) Fail(err error) { n.Say(Sentence(err), widget.DangerImportance) }

// Sentence words an error for the screen. It is empty for nil.
func Sentence(err error) string {
	if err == nil {
		return ""
	}
	return i18n.Sentence(err.Error())
}

// Help returns small muted text that wraps, with no padding.
func Help(text string) fyne.CanvasObject {
	label := widget.NewRichText(&widget.TextSegment{Text: text, Style: widget.RichTextStyle{ColorName: style.ColorMuted, SizeName: theme.SizeNameCaptionText}})
	label.Wrapping = fyne.TextWrapWord
	return Pad(-theme.InnerPadding(), -theme.InnerPadding(), label)
}
