package ui

import (
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

const (
	// automaticPreference remembers that rows from a warehouse load unasked, and automaticDelay is how long after the last edit they do.
	automaticPreference = "previews.automatic"
	automaticDelay      = 700 * time.Millisecond
	// freshMoment is how old a check's now() may be for a newly selected output.
	freshMoment = time.Minute
	// sortedThroughEdits is the most rows whose sort outlasts an edit. Sorting reads them all, which would hold up the first.
	sortedThroughEdits = 100_000

	costly = "This data comes from a warehouse, where each query costs money."
)

// previews is the state of the Data tab. Designer.previewing does one thing at a time: the page, the profile, and then the wires' counts.
type previews struct {
	// outputs are those of the latest check, or nil. awaitsCheck says that a newer one is under way.
	outputs                 *engine.Outputs
	awaitsCheck, usesRemote bool
	watching                widgets.Task
	// ahead is the head start of a check that is being shown, until it is taken up.
	ahead *fetch

	// window is what is requested of ref's rows, as of version. page is what shows, or nil.
	ref     flow.Ref
	version engine.CacheKey
	window  engine.PageRequest
	page    *engine.Page
	// asked says that the user wants the rows even if they cost a query, and loading that a page is on its way.
	asked, loading bool
	// small says that the last page was of a result of no more than sortedThroughEdits rows.
	small bool
	// profiled names the field whose profile is open, if one is.
	profiled  string
	automatic *widget.Check
}

func (d *Designer) bindPreviews() {
	engine.ExpectPreviews()
	p, view, preferences := &d.previews, d.results.Data, fyne.CurrentApp().Preferences()
	p.automatic = &widget.Check{Text: i18n.Text("Refresh automatically"), Checked: preferences.Bool(automaticPreference), OnChanged: func(on bool) {
		if preferences.SetBool(automaticPreference, on); p.page == nil || !on {
			d.showFocus()
		}
	}}
	view.Switches.Add(p.automatic)
	view.Grid.OnSort, view.Grid.OnProfile = d.sortBy, d.askForProfile
	view.Grid.OnField, view.Profile.OnClose = d.followField, d.closeProfile
}

func (d *Designer) showAutomatic(visible bool) {
	if d.previews.automatic == nil {
		d.bindPreviews()
	}
	widgets.Show(d.results.Data.Switches, visible)
}

func (d *Designer) stopPreview() {
	d.previewing.Stop()
	d.previews.loading = false
}

// preview shows the selected output, at the same page and sort if its rows are still the same.
func (d *Designer) preview() {
	p := &d.previews
	version, traits := p.outputs.Version(d.focus)
	switch {
	case p.ref != d.focus:
		p.ref, p.window, p.page, p.profiled, p.asked = d.focus, engine.PageRequest{}, nil, "", false
		if !traits.Remote && (traits.IsVolatile() || time.Since(p.outputs.At()) > freshMoment) {
			d.recheck(0)
			d.results.Data.Wait()
			return
		}
	case p.version != version:
		wire, _ := d.Wire(d.focus)
		if !p.small && !p.asked || wire.Columns.Index(p.window.Sort.Column) < 0 {
			p.window.Sort = relation.SortKey{}
		}
		p.window.Number, p.page = 0, nil
	}
	p.version = version
	d.showAutomatic(traits.Remote)
	asked := p.asked
	p.asked = false
	switch fetched, isFetched := p.outputs.Fetched(d.focus, p.window); {
	case isFetched:
		d.showPage(fetched)
	case p.page != nil && p.page.PageRequest == p.window:
		d.showPage(*p.page)
	case asked || !traits.Remote:
		d.loadPage(0)
	case p.automatic.Checked:
		d.loadPage(automaticDelay)
	default:
		p.window, p.page = engine.PageRequest{}, nil
		d.results.Data.Say(i18n.Text(costly), results.Action{Label: i18n.Text("Load the rows"), Do: func() { d.turnTo(engine.PageRequest{}) }})
		d.countWires()
	}
}

// ready reports whether the user's wishes about the rows can be met now. What shows may be about to be replaced.
func (d *Designer) ready() bool {
	return d.previews.outputs != nil && !d.previews.awaitsCheck && d.running == nil && d.previews.ref == d.focus
}

func (d *Designer) turnTo(window engine.PageRequest) {
	if d.ready() {
		d.stopPreview()
		d.previews.window, d.previews.asked = window, true
		d.preview()
	}
}

// sortBy goes from ascending to descending, and from there to the rows' own order.
func (d *Designer) sortBy(field string) {
	sort := relation.SortKey{Column: field}
	switch d.previews.window.Sort {
	case sort:
		sort.Direction = relation.Descending
	case relation.SortKey{Column: field, Direction: relation.Descending}:
		sort = relation.SortKey{}
	}
	d.turnTo(engine.PageRequest{Sort: sort})
}

func (d *Designer) refreshRows() {
	if d.ready() {
		d.previews.outputs.Forget(d.focus)
		d.previews.asked = true
		d.recheck(0)
		d.results.Data.Wait()
	}
}

// showPage goes on to the profile and the counts.
func (d *Designer) showPage(page engine.Page) {
	d.previews.page, d.previews.version, d.previews.window = &page, page.Version, page.PageRequest
	d.drawPage()
	d.showProfile(false)
}

func (d *Designer) drawPage() {
	p := &d.previews
	if total, known := p.outputs.Counted(d.focus); known && p.page.Total < 0 {
		p.page.Total = total
	}
	p.small = p.page.Total >= 0 && p.page.Total <= sortedThroughEdits
	actions := []results.Action{{Label: i18n.Text("Profile"), Do: func() { d.askForProfile(d.results.Data.Grid.Field()) }}, {Label: i18n.Text("Refresh"), Do: d.refreshRows}}
	if p.page.Total < 0 && !p.outputs.Countable(d.focus) {
		actions = slices.Insert(actions, 0, results.Action{Label: i18n.Text("Count"), Do: d.askForCount})
	}
	turn := func(number int64) { d.turnTo(engine.PageRequest{Number: number, Sort: p.window.Sort}) }
	d.results.Data.ShowPage(*p.page, d.noteOn(*p.page), turn, actions...)
}

// noteOn says what could be mistaken about a page's rows.
func (d *Designer) noteOn(page engine.Page) string {
	f := d.Flow()
	upstream, _ := f.Upstream(f.Node(d.focus.Node))
	written := slices.ContainsFunc(upstream, func(node *flow.Node) bool {
		write, is := node.Tool.(*tool.Write)
		return is && !write.Hides("table")
	})
	var notes []string
	note := func(holds bool, text string) {
		if holds {
			notes = append(notes, text)
		}
	}
	wire, _ := d.Wire(d.focus)
	note(page.Remote, i18n.Format("Fetched %s.", when(page.At)))
	note(page.Opaque && !page.Remote, i18n.Format("Read %s.", when(page.At)))
	note(page.Timed && !page.Remote, i18n.Format("now() is %s.", d.previews.outputs.At().Format(time.TimeOnly)))
	note(page.Random && page.Remote, i18n.Text("Random values differ in each query and run."))
	note(page.Random && !page.Remote, i18n.Text("A run draws other random values."))
	note(page.Rearranged && page.Remote, i18n.Text("The rows have no order, so all pages are now in that of their fields."))
	note(page.Rearranged && !page.Remote, i18n.Text("The rows were read again, and page 1 has changed."))
	note(written, i18n.Text("As the next run would leave them; this preview writes nothing."))
	note(page.Provisional && wire.Provisional, i18n.Text(results.Provisional))
	return strings.Join(notes, " ")
}

func when(at time.Time) string {
	if at.Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		return at.Format(i18n.Text("at 15:04:05"))
	}
	return at.Format(i18n.Text("on 2 January at 15:04"))
}
