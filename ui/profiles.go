package ui

import (
	"context"
	"time"

	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/widgets"
)

// profileDelay spares a query for each field that the selection only passes.
const profileDelay = 150 * time.Millisecond

func (d *Designer) askForProfile(field string) {
	d.previews.profiled = field
	d.showProfile(true)
}

// followField moves an open profile to the selected field.
func (d *Designer) followField(field string) {
	if profiled := d.previews.profiled; profiled != "" && profiled != field {
		d.previews.profiled = field
		d.showProfile(false)
	}
}

func (d *Designer) closeProfile() {
	d.previews.profiled = ""
	d.showProfile(false)
}

// showProfile waits for the page, and goes on to the wires' counts.
func (d *Designer) showProfile(asked bool) {
	p, panel := &d.previews, d.results.Data.Profile
	if p.page != nil && p.page.Columns.Index(p.profiled) < 0 || p.profiled == "" {
		p.profiled = ""
		panel.Close()
	}
	if !d.ready() || p.loading || p.page == nil {
		return
	}
	d.previewing.Stop()
	switch profile, known := p.outputs.Profiled(d.focus, p.profiled); {
	case p.profiled == "":
	case known && p.page.Remote:
		panel.Show(profile, i18n.Format("Fetched %s.", when(profile.At)))
	case known:
		panel.Show(profile, "")
	case p.page.Remote && !asked: // even automatic refresh is not for a query that reads every row
		d.offerProfile(i18n.Text(costly), i18n.Text("Load the profile"))
	case asked:
		d.loadProfile(0)
		return
	default:
		d.loadProfile(profileDelay)
		return
	}
	d.countWires()
}

func (d *Designer) offerProfile(message, label string) {
	field := d.previews.profiled
	d.results.Data.Profile.Say(field, message, results.Action{Label: label, Do: func() { d.askForProfile(field) }})
}

func (d *Designer) loadProfile(delay time.Duration) {
	outputs, ref, field := d.previews.outputs, d.focus, d.previews.profiled
	d.results.Data.Profile.Say(field, i18n.Text("Reading every row…"))
	d.previewing.Start(delay, func(ctx context.Context) func() {
		profile, err := outputs.Profile(ctx, ref, field)
		return func() {
			switch _, known := outputs.Profiled(ref, field); {
			case err != nil:
				d.offerProfile(widgets.Sentence(err), i18n.Text("Try again"))
				d.countWires()
			case known:
				d.afterReading()
			default: // the data has changed meanwhile, and the next check is due
				d.results.Data.Profile.Show(profile, "")
			}
		}
	})
}
