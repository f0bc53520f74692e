package results

import (
	"errors"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// A pager turns the pages of a result that has more than one.
type pager struct {
	object *fyne.Container
	page   engine.Page
	turn   func(number int64)

	first, previous, next, last *widgets.IconButton
	number                      *widget.Entry
	pages                       *widgets.Text
}

func newPager() *pager {
	p := &pager{number: widgets.Entry("", i18n.Text("page"), nil), pages: widgets.Caption("")}
	p.first = widgets.NewIconButton(theme.MediaSkipPreviousIcon(), i18n.Text("First page"), func() { p.turn(0) })
	p.previous = widgets.NewIconButton(theme.NavigateBackIcon(), i18n.Text("Previous page"), func() { p.turn(p.page.Number - 1) })
	p.next = widgets.NewIconButton(theme.NavigateNextIcon(), i18n.Text("Next page"), func() { p.turn(p.page.Number + 1) })
	p.last = widgets.NewIconButton(theme.MediaSkipNextIcon(), i18n.Text("Last page"), func() { p.turn(engine.LastPage) })
	p.number.OnSubmitted = p.jump
	p.object = widgets.Row(2, p.first, p.previous, widgets.AtLeast(62, 0, p.number), widgets.Pad(0, 3, p.pages), p.next, p.last)
	return p
}

// jump takes any number for the nearest page.
func (p *pager) jump(text string) {
	number, err := strconv.ParseInt(i18n.Ungrouped(strings.TrimSpace(text)), 10, 64)
	if p.number.SetText(i18n.Thousands(p.page.Number + 1)); err == nil || errors.Is(err, strconv.ErrRange) {
		p.turn(max(1, number) - 1)
	}
}

func (p *pager) clear() {
	p.page = engine.Page{}
	p.object.Hide()
}

func (p *pager) show(page engine.Page, turn func(int64)) {
	if page.Number != p.page.Number || !p.object.Visible() { // a count may arrive while a number is typed
		p.number.SetText(i18n.Thousands(page.Number + 1))
	}
	p.page, p.turn, p.pages.Text = page, turn, ""
	if page.Total >= 0 {
		p.pages.Text = i18n.Format("of %s", i18n.Thousands(engine.PagesOf(page.Total)))
	}
	widgets.Enable(p.first, page.Number > 0)
	widgets.Enable(p.previous, page.Number > 0)
	widgets.Enable(p.next, page.More)
	widgets.Enable(p.last, page.More)
	widgets.Show(p.object, page.More || page.Number > 0)
}

// spanOf says which rows a page has.
func spanOf(page engine.Page) string {
	count := int64(len(page.Values))
	if page.Number == 0 && !page.More {
		return i18n.Count(count, "row") + "."
	}
	span := i18n.Format("Rows %s–%s", i18n.Thousands(page.Offset()+1), i18n.Thousands(page.Offset()+count))
	if page.Total < 0 {
		return span + "."
	}
	return i18n.Format("%s of %s.", span, i18n.Thousands(page.Total))
}
