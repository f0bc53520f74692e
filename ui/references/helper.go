// Package references helps with the references to parameters in an entry: it completes them, and shows what the text comes to.
package references

import (
	"strings"
	"unicode/utf8"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/parameter"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const maxOffers = 6

// Offer is a reference that could replace an unfinished one.
type Offer struct{ Text, Value string }

// Offers returns the unfinished reference that a text ends in, and what could take its place.
func Offers(text string, values parameter.Values) (unfinished string, offers []Offer) {
	unfinished, names := values.Names().Completions(text)
	for _, name := range names[:min(len(names), maxOffers)] {
		value, _ := values.Find(name)
		offer := Offer{parameter.Mark + name, value.Text}
		if strings.Contains(unfinished, "{") {
			offer.Text = parameter.Exact(name)
		}
		offers = append(offers, offer)
	}
	return unfinished, offers
}

// Resolution is the line that shows what a text comes to.
type Resolution struct{ *widgets.Text }

// NewResolution returns a line that takes no room until it has something to show.
func NewResolution() Resolution {
	r := Resolution{widgets.Caption("").Cutting()}
	r.Hide()
	return r
}

// Follow shows what a setting's text comes to, if it holds a reference.
func (r Resolution) Follow(text string, edit tool.Editor, values parameter.Values) {
	resolved, err := edit.Resolve(text, values)
	line, color := "= "+resolved, style.ColorMuted
	for _, reference := range values.Names().In(text) {
		if !reference.Known {
			line, color = i18n.Format("There is no parameter %s", reference.Name), theme.ColorNameWarning
		}
	}
	if err != nil {
		line, color = widgets.Sentence(err), theme.ColorNameError
	}
	r.Set(line, color)
	widgets.Show(r.Text, resolved != text || color != style.ColorMuted)
}

// Helper lies under one entry, or serves many and follows the one that was last typed in.
type Helper struct {
	Object *fyne.Container
	// Offers is the part of Object that completes.
	Offers *fyne.Container

	values     func() parameter.Values
	resolution Resolution
	entry      *widget.Entry
	edit       tool.Editor
}

// New returns a helper with no entry.
func New(values func() parameter.Values) *Helper {
	h := &Helper{values: values, Offers: widgets.Column(0), resolution: NewResolution()}
	h.Offers.Hide()
	h.Object = widgets.Column(0, h.Offers, h.resolution.Text)
	return h
}

// Attach serves an entry whose callbacks are set. Enter takes the first offer.
// control is the entry, or the widget that extends it.
func (h *Helper) Attach(control widgets.Focusable, entry *widget.Entry, edit tool.Editor) {
	changed, submitted := entry.OnChanged, entry.OnSubmitted
	if h.entry == nil {
		h.entry, h.edit = entry, edit
		h.Refresh()
	}
	entry.OnChanged = func(text string) {
		h.entry, h.edit = entry, edit
		h.offer(control)
		h.Refresh()
		changed(text)
	}
	entry.OnSubmitted = func(text string) {
		if _, offers := Offers(widgets.BeforeCursor(entry), h.values()); len(offers) > 0 && h.Offers.Visible() {
			h.accept(control, offers[0])
		} else if submitted != nil {
			submitted(text)
		} else {
			widgets.ConfirmDialogOf(control)
		}
	}
}

func (h *Helper) offer(control widgets.Focusable) {
	_, offers := Offers(widgets.BeforeCursor(h.entry), h.values())
	h.Offers.Objects = nil
	for i, offer := range offers {
		if i == 0 && !h.entry.MultiLine {
			offer.Value = i18n.Format("Enter · %s", offer.Value)
		}
		h.Offers.Add(widgets.Suggestion(offer.Text, offer.Value, func() { h.accept(control, offer) }))
	}
	widgets.Show(h.Offers, len(offers) > 0)
}

func (h *Helper) accept(control widgets.Focusable, offer Offer) {
	unfinished, _ := Offers(widgets.BeforeCursor(h.entry), h.values())
	widgets.Complete(control, h.entry, utf8.RuneCountInString(unfinished), offer.Text)
	h.Offers.Hide()
	h.Refresh()
}

// Refresh follows a change of the values.
func (h *Helper) Refresh() {
	if h.entry != nil {
		h.resolution.Follow(h.entry.Text, h.edit, h.values())
	}
	if h.Offers.Visible() && h.resolution.Color == theme.ColorNameWarning { // the name is only unfinished
		h.resolution.Hide()
	}
	widgets.Show(h.Object, h.Offers.Visible() || h.resolution.Visible())
	h.Object.Refresh()
}
