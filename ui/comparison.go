package ui

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/mattn/go-runewidth"

	"mescla/engine/flow"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// How much of a comparison is laid out.
const (
	shownDifferences = 100
	maxSetting       = 2000
)

// A comparison shows what differs between two flows, side by side.
type comparison struct {
	object *container.Scroll
	cards  *fyne.Container
}

func newComparison() comparison {
	cards := widgets.Column(6)
	return comparison{container.NewVScroll(widgets.Pad(6, 0, cards)), cards}
}

func (c comparison) say(message string) {
	c.cards.Objects = []fyne.CanvasObject{&widget.Label{Text: message, Wrapping: fyne.TextWrapWord}}
	c.object.Refresh()
}

func (c comparison) show(before, after *flow.Flow, beforeName, afterName string) {
	differences := flow.Compare(before, after)
	if len(differences) == 0 {
		c.say(i18n.Text("Their nodes, settings and parameters are the same."))
		return
	}
	c.cards.Objects = []fyne.CanvasObject{widgets.Pad(0, 8, container.NewGridWithColumns(2, widgets.Caption(beforeName), widgets.Caption(afterName)))}
	side := func(text string, importance widget.Importance) fyne.CanvasObject {
		return &widget.Label{Text: runewidth.Truncate(cmp.Or(text, "–"), maxSetting, "…"), Importance: importance, Wrapping: fyne.TextWrapWord}
	}
	for _, d := range differences[:min(len(differences), shownDifferences)] {
		sides := container.NewGridWithColumns(2, side(d.Before, widget.DangerImportance), side(d.After, widget.SuccessImportance))
		c.cards.Objects = append(c.cards.Objects, widgets.Panel(6, widgets.Column(0, widgets.Pad(4, 8, widgets.Heading(i18n.Message(d.Subject)+" · "+i18n.Text(d.What()), 1).Cutting()), sides)))
	}
	if more := len(differences) - shownDifferences; more > 0 {
		c.cards.Add(widgets.Caption(i18n.Format("And %d more. mescla versions compare lists them all.", more)))
	}
	c.object.Refresh()
}
