package form

import (
	"reflect"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/theme"

	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// list edits a slice of structs, as a card for each.
func (f *Form) list(field tool.Field, path string) fyne.CanvasObject {
	items := field.Value
	cards := widgets.Column(6)
	first := min(f.pages[path], max(0, items.Len()-1)/cardsOnPage) * cardsOnPage
	if items.Len() > cardsOnPage {
		cards.Add(f.pager(path, first, items.Len()))
	}
	for i := first; i < min(items.Len(), first+cardsOnPage); i++ {
		cards.Add(f.card(items, i, path+"."+strconv.Itoa(i)))
	}
	cards.Add(widgets.Adder(i18n.Text(field.Add), func() {
		items.Set(reflect.Append(items, reflect.Zero(items.Type().Elem())))
		f.pages[path] = (items.Len() - 1) / cardsOnPage
		f.rebuilt()
		if f.host.Shows(f) {
			widgets.FocusFirst(f.host.Window().Canvas(), f.lastCards[path])
		}
	}))
	f.lastCards[path] = cards.Objects[max(0, len(cards.Objects)-2)]
	return cards
}

// cardsOnPage bounds the controls of a list that has a card for each of hundreds of fields.
const cardsOnPage = 20

func (f *Form) pager(path string, first, count int) fyne.CanvasObject {
	menu := widgets.NewSelect("", func(page int) {
		f.pages[path] = page
		f.rebuilt()
	})
	var pages []string
	for from := 0; from < count; from += cardsOnPage {
		pages = append(pages, i18n.Format("%d to %d of %d", from+1, min(count, from+cardsOnPage), count))
	}
	menu.Offer(pages, pages[first/cardsOnPage])
	return style.Outlined(menu)
}

func (f *Form) card(items reflect.Value, at int, path string) fyne.CanvasObject {
	controls := widgets.Column(4)
	for _, field := range tool.Fields(items.Index(at)) {
		control := f.control(field, path+"."+field.Key)
		f.hideWith(items.Index(at).Addr(), field, control)
		controls.Add(control)
	}
	remove := widgets.Remover(func() {
		items.Set(reflect.AppendSlice(items.Slice(0, at), items.Slice(at+1, items.Len())))
		f.rebuilt()
	})
	buttons := container.New(layout.NewCustomPaddedVBoxLayout(0), remove)
	if at > 0 && len(controls.Objects) > 1 {
		buttons.Add(widgets.NewIconButton(theme.MoveUpIcon(), i18n.Text("Move up"), func() {
			reflect.Swapper(items.Interface())(at-1, at)
			f.rebuilt()
		}))
	}
	return widgets.Panel(6, widgets.Pad(6, 6, widgets.Trailing(controls, buttons)))
}
