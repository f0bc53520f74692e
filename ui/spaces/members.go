package spaces

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"mescla/engine/dataspace"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/formulas"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const typingDelay = 200 * time.Millisecond

func (m *manager) showMembers() {
	for _, task := range m.counting {
		task.Stop()
	}
	if m.counting = nil; m.space == nil {
		fill(m.members, i18n.Text(chooseFirst))
		return
	}
	var rows []fyne.CanvasObject
	for _, member := range m.space.Members {
		item := dataspace.Item{Space: m.space.Name, Object: member.Object}
		rows = append(rows, card(member.Object, cmp.Or(strings.TrimSpace(member.Filter), i18n.Text("Every row")), m.share(item, member),
			widgets.Button(i18n.Text("Filter…"), func() { m.EditMember(item, "", m.reload) }), m.removing(item)))
	}
	add := widgets.Adder(i18n.Text("Add a member…"), func() { m.EditMember(dataspace.Item{Space: m.space.Name}, "", m.reload) })
	zone := widgets.NewFlatButton(i18n.Format("Filters are read in %s…", cmp.Or(m.space.TimeZone, "UTC")), nil, m.askForZone)
	fill(m.members, i18n.Format("The DLOs that %s sees, each through its filter.", m.space.Name), append(rows, widgets.Trailing(add, zone))...)
}

// share shows how many rows a member's filter keeps.
func (m *manager) share(item dataspace.Item, member dataspace.Member) fyne.CanvasObject {
	holder, task := container.NewStack(), &widgets.Task{}
	show := func(object fyne.CanvasObject) {
		holder.Objects = []fyne.CanvasObject{object}
		m.members.Refresh()
	}
	count := func() {
		show(widgets.Caption(i18n.Text("Counting…")))
		task.Start(0, func(ctx context.Context) func() {
			share, err := m.Workspace.Engine.CountMember(ctx, item.Space, member)
			return func() {
				if show(widgets.NewText(i18n.Message(share.String()))); err != nil {
					show(widgets.NewFlatButton(i18n.Text("Does not work…"), theme.NewErrorThemedResource(theme.ErrorIcon()), func() { widgets.ShowError(m.Window, i18n.Format("No row of %s shows", item.Object), err) }))
				}
			}
		})
	}
	if m.counting = append(m.counting, task); m.Workspace.Engine.InWarehouse(m.catalog, item) {
		show(widgets.Button(i18n.Text("Count the rows"), count))
	} else {
		count()
	}
	return holder
}

func (m *manager) askForZone() {
	widgets.Ask(m.Window, i18n.Format("The time zone of %s", m.space.Name), i18n.Text("Time zone"), m.space.TimeZone, i18n.Text("Save"), func(zone string) error {
		defer m.reload()
		return m.Workspace.EditSpaces(func(catalog *dataspace.Catalog) error {
			s, err := catalog.Space(m.space.Name)
			if err == nil {
				s.TimeZone = strings.TrimSpace(zone)
			}
			return err
		})
	})
}

// A memberDialog puts a DLO in a space, or changes its filter there.
type memberDialog struct {
	Host
	catalog *dataspace.Catalog
	item    dataspace.Item
	filter  string
	// loadedFilter is the last filter that the dialog itself put in the editor.
	loadedFilter string
	columns      schema.Columns

	spaces, objects *widgets.Select
	editor          *formulas.Editor
	offerFields     func()
	counter         fyne.CanvasObject
	body            *container.Scroll
	judging         widgets.Task
}

// EditMember opens the dialog of a member. Either part of the item may be empty, and a new member starts with the proposed filter.
func (h Host) EditMember(item dataspace.Item, proposed string, saved func()) {
	catalog, err := h.Workspace.Spaces()
	if err != nil {
		widgets.ShowError(h.Window, i18n.Text("The spaces cannot be read"), err)
		return
	}
	d := &memberDialog{Host: h, catalog: catalog, item: item, filter: proposed, loadedFilter: proposed}
	d.spaces = widgets.NewSelect(i18n.Text("Choose a space"), func(int) { d.choose(d.spaces.Selected, d.item.Object) })
	d.objects = widgets.NewSelect(i18n.Text("Choose a DLO"), func(int) { d.choose(d.item.Space, d.objects.Selected) })
	d.editor = formulas.New(proposed, i18n.Text("Every row"), func() schema.Columns { return d.columns }, func() parameter.Values { return parameter.Values{} }, func(text string) {
		d.filter = text
		d.judge(typingDelay, false)
	})
	var builder fyne.CanvasObject
	builder, d.offerFields = d.editor.Builder()
	d.counter = container.NewHBox(widgets.Button(i18n.Text("Count the rows"), func() { d.judge(0, true) }))
	menus := container.NewGridWithColumns(2, widgets.Labelled(i18n.Text("Space"), style.Outlined(d.spaces)),
		widgets.Labelled("DLO", widgets.Trailing(style.Outlined(d.objects), widgets.Button(i18n.Text("New DLO…"), func() { h.addLake(d.adopt) }))))
	d.body = container.NewVScroll(widgets.Column(10, menus, widgets.Labelled(i18n.Text("The rows that the space sees"), d.editor.Object), d.counter, builder))
	h.edit(i18n.Text("Member of a space"), d.body, 680, 520, func() bool { return d.filter != d.loadedFilter }, d.draft, saved, &d.judging)
	d.choose(item.Space, item.Object)
}

func (d *memberDialog) adopt(object string) {
	if catalog, err := d.Workspace.Spaces(); err == nil {
		d.catalog = catalog
	}
	d.choose(d.item.Space, object)
}

// choose shows the saved filter, if there is one, so that saving cannot drop it unseen.
func (d *memberDialog) choose(name, object string) {
	d.item, d.columns = dataspace.Item{Space: name, Object: object}, nil
	d.spaces.Offer(d.catalog.SpaceNames(), name)
	d.objects.Offer(d.catalog.LakeNames(), object)
	if s, err := d.catalog.Space(name); err == nil && s.Member(object) != nil {
		d.loadedFilter = s.Member(object).Filter
		d.editor.SetText(d.loadedFilter)
	}
	d.offerFields()
	d.judge(0, false)
}

// judge counts the filter's rows, or only checks it if counting costs money and has not been asked for.
func (d *memberDialog) judge(delay time.Duration, asked bool) {
	e, catalog, item, member := d.Workspace.Engine, d.catalog, d.item, dataspace.Member{Object: d.item.Object, Filter: d.filter}
	costs := e.InWarehouse(d.catalog, item)
	widgets.Show(d.counter, costs)
	d.editor.Judge("", nil)
	if d.body.Refresh(); item.Object == "" {
		return
	}
	d.judging.Start(delay, func(ctx context.Context) func() {
		columns, _ := d.columnsOf(ctx, catalog, item.Object) // the status text has the same failure
		statusText, err := "", error(nil)
		if costs && !asked {
			err = e.CheckMember(ctx, item.Space, member)
		} else {
			share, failure := e.CountMember(ctx, item.Space, member)
			statusText, err = i18n.Message(share.String()), failure
		}
		if broken, is := errors.AsType[*tool.FilterError](err); is {
			err = broken.Fault
		}
		return func() {
			d.columns = columns
			d.offerFields()
			d.editor.Judge(statusText, err)
			d.body.Refresh()
		}
	})
}

func (d *memberDialog) draft() saver {
	item, filter := d.item, strings.TrimSpace(d.filter)
	return func(ctx context.Context) error {
		if item.Object == "" {
			return errors.New("choose a DLO, or make one with New DLO.")
		}
		return d.Workspace.SetMember(ctx, item.Space, dataspace.Member{Object: item.Object, Filter: filter})
	}
}
