package merge

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/formulas"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

func section(title string, objects ...fyne.CanvasObject) *fyne.Container {
	return widgets.Column(3, append([]fyne.CanvasObject{widgets.Heading(title, 1)}, objects...)...)
}

// radio offers a setting's options side by side.
func radio[S enum.Integer](d *dialog, current S, set func(S)) *widget.RadioGroup {
	labels := i18n.Texts(enum.Labels(current))
	group := &widget.RadioGroup{Options: labels, Selected: labels[current], Horizontal: true, Required: true}
	group.OnChanged = func(label string) {
		set(S(slices.Index(labels, label)))
		d.changed()
	}
	return group
}

func (d *dialog) matchingPanel() fyne.CanvasObject {
	m := &d.Merge
	unmatched := radio(d, m.Unmatched, func(action relation.Unmatched) { m.Unmatched, d.decided = action, true })
	if !d.decided {
		unmatched.Selected = ""
	}
	scope := widgets.Labelled(i18n.Text("Only target rows where"), formulas.New(d.Scope, i18n.Text("Every row"), func() schema.Columns { return d.target.Columns }, d.Values, func(text string) {
		d.Scope = text
		d.changed()
	}).Object, &widget.Check{Text: i18n.Text("Even if the source is empty"), Checked: d.AllowEmpty, OnChanged: func(allow bool) {
		d.AllowEmpty = allow
		d.changed()
	}})
	d.refreshers = append(d.refreshers, func() { widgets.Show(scope, m.Missing == relation.DeleteMissing) })
	return container.NewVScroll(container.New(layout.NewCustomPaddedLayout(0, 0, 0, 14), widgets.Column(10,
		section(i18n.Text("Merge fields"), d.keyPairs()),
		section(i18n.Text("When a row matches"), radio(d, m.Matched, func(action relation.Matched) { m.Matched = action })),
		section(i18n.Text("Source rows with no match"), unmatched),
		section(i18n.Text("Target rows with no match"), radio(d, m.Missing, func(action relation.Missing) { m.Missing = action }), scope),
		d.limits(),
		d.exceptions(),
	)))
}

// A pairRow shows one pair of merge fields.
type pairRow struct {
	object         fyne.CanvasObject
	source, target *widgets.Select
	remove         *widgets.IconButton
}

// keyPairs keeps its rows through a change, so that the keyboard stays where it is.
func (d *dialog) keyPairs() fyne.CanvasObject {
	var rows []*pairRow
	d.pairs = widgets.Column(4)
	d.refreshers = append(d.refreshers, func() {
		d.pairs.Objects = nil
		for at, pair := range d.Merge.Keys {
			if at == len(rows) {
				rows = append(rows, d.newPairRow(at))
			}
			row := rows[at]
			offer(row.source, d.source.Names(), pair.Source)
			offer(row.target, d.target.Columns.Names(), pair.Target)
			widgets.Enable(row.remove, len(d.Merge.Keys) > 1)
			d.pairs.Objects = append(d.pairs.Objects, row.object)
		}
	})
	return widgets.Column(2, d.pairs, widgets.Adder(i18n.Text("Add a pair"), func() {
		d.Merge.Keys = append(d.Merge.Keys, tool.KeyPair{})
		d.changed()
		widgets.FocusFirst(d.Window.Canvas(), rows[len(d.Merge.Keys)-1].object)
	}))
}

func (d *dialog) newPairRow(at int) *pairRow {
	row := &pairRow{
		source: d.selector(i18n.Text("Source field"), func(name string) { d.setKeySource(at, name) }),
		target: d.selector(i18n.Text("Target field"), func(name string) { d.Merge.Keys[at].Target = name }),
		remove: widgets.Remover(func() {
			d.Merge.Keys = slices.Delete(d.Merge.Keys, at, at+1)
			d.changed()
			widgets.FocusFirst(d.Window.Canvas(), d.pairs)
		}),
	}
	row.object = widgets.Trailing(container.NewGridWithColumns(2, widgets.Trailing(style.Outlined(row.source), widgets.NewText(" = ")), style.Outlined(row.target)), row.remove)
	return row
}

func (d *dialog) selector(hint string, set func(string)) (menu *widgets.Select) {
	menu = widgets.NewSelect(hint, func(index int) {
		set(menu.Options[index])
		d.changed()
	})
	return menu
}

func offer(menu *widgets.Select, options []string, selected string) {
	menu.Offer(options, selected)
	widgets.Enable(menu, len(options) > 0)
}

func (d *dialog) menu(options []string, selected string, set func(string)) fyne.CanvasObject {
	menu := d.selector("", set)
	offer(menu, options, selected)
	return style.Outlined(menu)
}

func (d *dialog) limits() fyne.CanvasObject {
	limit := func(label string, setting *string) fyne.CanvasObject {
		return widgets.Labelled(label, widgets.Entry(*setting, i18n.Text("No limit; or 5000, or 10%"), func(text string) {
			*setting = strings.TrimSpace(text)
			d.changed()
		}))
	}
	return section(i18n.Text("Stop if more rows than this would be"), container.NewGridWithColumns(2, limit(i18n.Text("Updated"), &d.Merge.MaxUpdated), limit(i18n.Text("Deleted"), &d.Merge.MaxDeleted)))
}

func (d *dialog) exceptions() fyne.CanvasObject {
	m := &d.Merge
	rule := func(field string) string {
		if field == "" {
			return i18n.Text("Stop the flow")
		}
		return i18n.Format("Keep the greatest %s", field)
	}
	fields := append([]string{""}, d.source.Names()...)
	var rules []string
	for _, field := range fields {
		rules = append(rules, rule(field))
	}
	nulls := i18n.Texts(enum.Labels(m.NullKeys))
	return section(i18n.Text("Duplicates, empty keys and delete flags"), widgets.Column(8,
		widgets.Labelled(i18n.Text("When source rows share a key"), d.menu(rules, rule(m.KeepLastBy), func(label string) {
			m.KeepLastBy = fields[slices.Index(rules, label)]
		})),
		widgets.Labelled(i18n.Text("When a merge field is NULL"), d.menu(nulls, nulls[m.NullKeys], func(label string) {
			m.NullKeys = relation.NullKeys(slices.Index(nulls, label))
		})),
		widgets.Labelled(i18n.Text("A source row deletes its match when"), formulas.New(m.DeleteWhen, "op = 'D'", func() schema.Columns { return d.source }, d.Values, func(text string) {
			m.DeleteWhen = text
			d.changed()
		}).Object),
	))
}
