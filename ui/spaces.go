package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/ui/i18n"
	"mescla/ui/results"
	manager "mescla/ui/spaces"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// spaces is what the designer keeps for the open transform.
type spaces struct {
	counting widgets.Task
	// counted is the latest count, which shows while it is of the same inputs and filters.
	counted struct {
		of    string
		share engine.Share
	}
	// kind is the one that the palette is filled for.
	kind          flow.Transform
	refillPalette func()
	plainHint     string
}

func (d *Designer) spacesHost() manager.Host {
	return manager.Host{Window: d.window, Workspace: d.workspace}
}

func (d *Designer) showSpaces() {
	chosen := ""
	for _, item := range d.Flow().Objects() {
		chosen = cmp.Or(chosen, item.Space)
	}
	d.spacesHost().Show(chosen, d.trackSpaces())
}

// trackSpaces returns a function that calls spacesChanged in every tab, if the spaces have changed since this call.
func (s *mainWindow) trackSpaces() func() {
	before, beforeErr := s.workspace.Spaces()
	return func() {
		if after, err := s.workspace.Spaces(); beforeErr != nil || err != nil || !reflect.DeepEqual(before, after) {
			for _, d := range s.designers {
				d.spacesChanged()
			}
		}
	}
}

// spacesChanged takes the rows away at once, since they may have been read through another filter.
func (d *Designer) spacesChanged() {
	if d.Flow().Transform == flow.Plain {
		return
	}
	d.results.Data.Say("")
	d.results.Changes.ClearPlan(i18n.Text("The spaces have changed. Plan again to see what a run would change."))
	d.results.Changes.ReloadRun()
	d.inspector.show()
	if d == d.front { // any other tab is checked when it comes to the front
		d.check(0)
	}
}

// followKind fits the palette and the empty canvas to the open flow's kind.
func (d *Designer) followKind() {
	if kind := d.Flow().Transform; kind != d.spaces.kind {
		d.spaces.kind = kind
		d.spaces.refillPalette()
		d.spaces.plainHint = cmp.Or(d.spaces.plainHint, d.canvas.EmptyHint)
		if d.canvas.EmptyHint = d.spaces.plainHint; kind != flow.Plain {
			d.canvas.EmptyHint = i18n.Text("Drag a tool here from the left. A transform starts with Data Object Input.")
		}
		d.canvas.Refresh()
	}
}

// A scope is the members of one space that a DLO transform's selected node is previewed through.
type scope struct {
	space  *dataspace.Space
	inputs []flow.ObjectUse
	// filtered are the inputs that have a filter, and uncopied those of them that no Filter node repeats.
	filtered, uncopied []flow.ObjectUse
	costs              bool
}

// scopeOf reports false if there is no preview, whose own error then says why.
func (d *Designer) scopeOf(f *flow.Flow, node *flow.Node) (s scope, previewed bool) {
	upstream, _ := f.Upstream(node)
	catalog, err := d.Engine().Spaces()
	if s.inputs = f.ObjectInputs(upstream); err != nil || len(s.inputs) == 0 {
		return s, false
	} else if s.space, err = catalog.Space(s.inputs[0].Space); err != nil {
		return s, false
	}
	for _, input := range s.inputs {
		member := s.space.Member(input.Object)
		if member == nil || !strings.EqualFold(input.Space, s.space.Name) {
			return s, false
		} else if member.Filtered() {
			if s.filtered = append(s.filtered, input); !f.FiltersAfter(f.Node(input.Node), member.Filter) {
				s.uncopied = append(s.uncopied, input)
			}
		}
		s.costs = s.costs || d.Engine().InWarehouse(catalog, input.Item)
	}
	return s, true
}

// showScope says above the data which space it is seen through.
func (d *Designer) showScope() {
	d.followKind()
	d.spaces.counting.Stop()
	f := d.Flow()
	node := f.Node(d.focus.Node)
	if node != nil && f.Transform == flow.DMOTransform {
		d.setScope(widgets.Caption(i18n.Format("space %s: the preview and a run see the same rows", f.Space)).Cutting())
	} else if node == nil || f.Transform != flow.DLOTransform {
		d.setScope(nil)
	} else if s, previewed := d.scopeOf(f, node); previewed {
		d.showShare(s, len(node.Wires) > 0)
	} else {
		d.setScope(nil)
	}
}

func (d *Designer) setScope(strip fyne.CanvasObject) {
	if strip == nil && len(d.results.Scope.Objects) == 0 {
		return
	}
	if d.results.Scope.Objects = nil; strip != nil {
		d.results.Scope.Add(widgets.Pad(4, 10, strip))
	}
	d.results.Object.Items[results.DataTab].Content.Refresh()
}

// showShare says how many of its inputs' rows a preview has. It counts a warehouse's only when asked.
func (d *Designer) showShare(s scope, downstream bool) {
	text, offers := widgets.Heading(i18n.Format("space %s: only its rows show; a run processes all rows", s.space.Name), 0.95).Cutting(), widgets.Row(6)
	of := fmt.Sprint(s.inputs, s.space.Members, s.space.TimeZone)
	var counter *widget.Button
	say := func(share engine.Share) {
		counts := i18n.Message(share.String())
		if downstream {
			counts = i18n.Format("%s of %s", schema.Thousands(share.Seen), schema.Count(share.All, "input row"))
		}
		text.Set(i18n.Format("space %s: %s; a run processes all %s", s.space.Name, counts, i18n.Thousands(share.All)), text.Color)
	}
	count := func() {
		counter.Disable()
		d.spaces.counting.Start(0, func(ctx context.Context) func() {
			share, err := s.count(ctx, d.Engine())
			return func() {
				if counter.Enable(); err == nil {
					d.spaces.counted.of, d.spaces.counted.share = of, share
					say(share)
				} else if s.costs { // else the preview has the same error
					d.showStatus(widgets.Sentence(err))
				}
			}
		})
	}
	counter = widgets.NewFlatButton(i18n.Text("Count the rows"), nil, count)
	if len(s.filtered) > 0 {
		text.Color = theme.ColorNameWarning
	}
	if len(s.uncopied) > 0 {
		offers.Add(widgets.Button(i18n.Text("Copy this filter into a Filter node"), func() { d.copyFilters(s) }))
	}
	offers.Add(widgets.Button(i18n.Text("Add the output to a space"), func() { d.addOutputToSpace(s) }))
	if d.spaces.counted.of == of {
		say(d.spaces.counted.share)
	}
	if s.costs {
		offers.Add(style.Outlined(counter))
	} else {
		count()
	}
	d.setScope(widgets.Column(2, text, offers))
}

func (s scope) count(ctx context.Context, e *engine.Engine) (sum engine.Share, err error) {
	for _, input := range s.inputs {
		share, err := e.CountMember(ctx, s.space.Name, *s.space.Member(input.Object))
		if err != nil {
			return sum, err
		}
		sum.Seen, sum.All = sum.Seen+share.Seen, sum.All+share.All
	}
	return sum, nil
}

// copyFilters makes a run keep the rows that the preview shows.
func (d *Designer) copyFilters(s scope) {
	var added *flow.Node
	if !d.edit("", func(f *flow.Flow) (err error) {
		for _, input := range s.uncopied {
			node := f.Node(input.Node)
			if node == nil {
				return errOutdated
			} else if added, err = f.FilterAfter(node, s.space.Member(input.Object).Filter); err != nil {
				return err
			}
		}
		return nil
	}) {
		return
	}
	d.reveal(added.Name)
	if own, theirs := cmp.Or(d.Flow().TimeZone, "UTC"), cmp.Or(s.space.TimeZone, "UTC"); own != theirs {
		d.showStatus(i18n.Format("The Filter reads dates and times in the flow's time zone, %s, and the space reads them in %s.", own, theirs))
	}
}

// addOutputToSpace proposes the first output that the space lacks, with the first input's filter.
func (d *Designer) addOutputToSpace(s scope) {
	catalog, err := d.Engine().Spaces()
	outputs := slices.DeleteFunc(d.Flow().ObjectOutputs(), func(output flow.ObjectUse) bool { return err != nil || catalog.Has(output.Item) != nil })
	if len(outputs) == 0 {
		widgets.ShowError(d.window, i18n.Text("There is no output yet"), cmp.Or(err, errors.New("end the transform in Data Object Output, and run it. The first run creates the DLO, which is in no space until you add it.")))
		return
	}
	output := outputs[max(0, slices.IndexFunc(outputs, func(output flow.ObjectUse) bool { return s.space.Member(output.Object) == nil }))]
	proposed := ""
	if len(s.filtered) > 0 {
		proposed = s.space.Member(s.filtered[0].Object).Filter
	}
	d.spacesHost().EditMember(dataspace.Item{Space: s.space.Name, Object: output.Object}, proposed, d.trackSpaces())
}
