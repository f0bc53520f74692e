package widgets

import (
	"cmp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/ui/i18n"
	"mescla/ui/style"
)

// Offer is a row of a Picker.
type Offer struct {
	Title, Detail string
	Do            func()
}

// rank is lower for a better match of a text in lower case, and negative for none.
func (o Offer) rank(text string) int {
	title := strings.ToLower(o.Title)
	hasAll := func(within string) bool {
		return !slices.ContainsFunc(strings.Fields(text), func(word string) bool { return !strings.Contains(within, word) })
	}
	return slices.Index([]bool{title == text, strings.HasPrefix(title, text), hasAll(title), hasAll(title + " " + strings.ToLower(o.Detail))}, true)
}

func bestOffers(offers []Offer, text string) []Offer {
	text = strings.ToLower(strings.TrimSpace(text))
	found := slices.DeleteFunc(slices.Clone(offers), func(o Offer) bool { return o.rank(text) < 0 })
	slices.SortStableFunc(found, func(a, b Offer) int { return cmp.Compare(a.rank(text), b.rank(text)) })
	return found
}

// Picker is a search box over a list of offers. The arrow keys choose one, and Enter or a click takes it.
type Picker struct {
	Hint string
	// Typed is the text that the search starts with.
	Typed  string
	Offers []Offer
	// Current is the offer that Enter takes. It is the best match once something is typed.
	Current int

	popUp *widget.PopUp
	list  *widget.List
	shown []Offer
}

const pickerHeight = 320

// Show opens the picker as near to a position as the window allows.
func (p *Picker) Show(c fyne.Canvas, at fyne.Position, width float32) {
	none := container.NewCenter(Caption(i18n.Text("Nothing matches.")))
	p.shown, none.Hidden = p.Offers, len(p.Offers) > 0
	p.list = widget.NewList(func() int { return len(p.shown) }, newOfferRow, func(row widget.ListItemID, object fyne.CanvasObject) {
		object.(*offerRow).show(p.shown[row], row == p.Current)
	})
	p.list.HideSeparators, p.list.OnSelected = true, p.take
	var search *Search
	search = NewSearch(p.Hint, func() {
		p.shown = bestOffers(p.Offers, search.Text)
		Show(none, len(p.shown) == 0)
		p.turnTo(0)
	}, func(by int) { p.turnTo(p.Current + by) }, func() { p.take(p.Current) })

	size := fyne.NewSize(width, pickerHeight)
	room := c.Size().Subtract(size)
	p.popUp = widget.NewPopUp(style.Outlined(Pad(6, 6, Above(search, container.NewStack(p.list, none)))), c)
	p.popUp.Resize(size)
	p.popUp.ShowAtPosition(fyne.NewPos(max(0, min(at.X, room.Width-8)), max(0, min(at.Y, room.Height-8))))
	opened(c, &openDialog{close: p.popUp.Hide})
	p.turnTo(p.Current)
	c.Focus(search)
	for _, r := range p.Typed {
		search.TypedRune(r)
	}
}

func (p *Picker) turnTo(row int) {
	p.Current = max(0, min(row, len(p.shown)-1))
	p.list.Refresh()
	p.list.ScrollTo(p.Current)
}

func (p *Picker) take(row int) {
	if row < len(p.shown) {
		p.popUp.Hide()
		p.shown[row].Do()
	}
}

type offerRow struct {
	widget.BaseWidget
	mark          fyne.CanvasObject
	title, detail *Text
}

func newOfferRow() fyne.CanvasObject {
	row := &offerRow{mark: style.Surface(theme.ColorNameSelection, 6), title: NewText("").Cutting(), detail: Caption("").Cutting()}
	row.detail.Align = fyne.TextAlignTrailing
	row.ExtendBaseWidget(row)
	return row
}

// CreateRenderer gives the title the whole row while the detail is hidden.
func (row *offerRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewStack(row.mark, Pad(5, 8, container.NewGridWithRows(1, row.title, row.detail))))
}

func (row *offerRow) show(offer Offer, current bool) {
	row.title.Text, row.detail.Text = offer.Title, offer.Detail
	Show(row.mark, current)
	Show(row.detail, offer.Detail != "")
	row.Refresh()
}
