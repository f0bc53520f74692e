package results

import (
	"cmp"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/engine"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const (
	profileWidth    = 290
	histogramHeight = 46
)

// Profile is the panel that describes one field.
type Profile struct {
	// OnClose reports a click on the panel's cross.
	OnClose func()

	object, body *fyne.Container
	title        *widgets.Text
	// relayout fits the rows beside the panel.
	relayout func()
}

func newProfile(relayout func()) *Profile {
	p := &Profile{relayout: relayout, body: widgets.Column(2), title: widgets.Heading("", 1).Cutting()}
	heading := widgets.Trailing(widgets.Pad(0, 10, p.title), widgets.Remover(func() { p.OnClose() }))
	content := widgets.Above(heading, container.NewVScroll(widgets.Pad(0, 10, p.body)))
	p.object = widgets.AtLeast(profileWidth, 0, widgets.Panel(0, content))
	return p
}

// Close hides the panel.
func (p *Profile) Close() {
	if p.object.Visible() {
		p.object.Hide()
		p.relayout()
	}
}

// Say shows a message in place of a field's profile.
func (p *Profile) Say(field, message string, actions ...Action) {
	objects := []fyne.CanvasObject{&widget.Label{Text: message, Wrapping: fyne.TextWrapWord}}
	for _, action := range actions {
		objects = append(objects, container.NewCenter(widgets.Button(action.Label, action.Do)))
	}
	p.open(field, objects)
}

// Show shows a profile: a histogram if the field has one and many values, and else its commonest values.
func (p *Profile) Show(profile engine.Profile, note string) {
	nulls := i18n.Thousands(profile.Nulls)
	if profile.Nulls > 0 {
		nulls += " (" + percent(profile.Nulls, profile.Rows) + ")"
	}
	objects := []fyne.CanvasObject{fact(i18n.Text("Nulls"), nulls), fact(i18n.Text("Distinct"), i18n.Thousands(profile.Distinct))}
	if !profile.Least.Null {
		objects = append(objects, fact(i18n.Text("Least"), visible(profile.Least.Text)), fact(i18n.Text("Greatest"), visible(profile.Greatest.Text)))
	}
	if len(profile.Bins) > 0 && profile.Distinct > engine.TopValues {
		objects = append(objects, widgets.Pad(4, 0, histogram(profile.Bins)))
	} else {
		for _, value := range profile.Top {
			objects = append(objects, frequency(value, profile.Rows))
		}
	}
	if note != "" {
		objects = append(objects, widgets.Caption(note).Cutting())
	}
	p.open(profile.Column.Name, objects)
}

func (p *Profile) open(field string, objects []fyne.CanvasObject) {
	p.title.Text, p.body.Objects = i18n.Format("Profile of %s", field), objects
	p.object.Show()
	p.relayout()
}

// percent rounds no part to nothing, and none to the whole.
func percent(part, whole int64) string {
	switch share := 100 * float64(part) / float64(whole); {
	case share < 0.1:
		return "<0.1%"
	case share > 99.9 && part < whole:
		return ">99.9%"
	default:
		return fmt.Sprintf("%.3g%%", float64(int(share*10+0.5))/10)
	}
}

func visible(text string) string { return cmp.Or(text, `""`) }

func fact(name, value string) fyne.CanvasObject {
	text := widgets.NewText(value).Cutting()
	text.Align = fyne.TextAlignTrailing
	return widgets.Border(nil, nil, widgets.Caption(name), nil, text)
}

func frequency(value engine.Bin, rows int64) fyne.CanvasObject {
	bar := container.New(bars{across: true, shares: []float32{float32(value.Rows) / float32(rows)}}, style.Surface(theme.ColorNameSelection, 3))
	count := widgets.Caption(i18n.Thousands(value.Rows) + " (" + percent(value.Rows, rows) + ")")
	return container.NewStack(bar, widgets.Pad(0, 4, widgets.Trailing(widgets.NewText(visible(value.Least)).Cutting(), count)))
}

// histogram has a further bar at either end only for values that are not finite.
func histogram(bins []engine.Bin) fyne.CanvasObject {
	first, last := min(0, bins[0].Index), max(engine.ProfileBins-1, bins[len(bins)-1].Index)
	tallest := slices.MaxFunc(bins, func(a, b engine.Bin) int { return cmp.Compare(a.Rows, b.Rows) }).Rows
	shares := make([]float32, last-first+1)
	for _, bin := range bins {
		shares[bin.Index-first] = float32(bin.Rows) / float32(tallest)
	}
	chart := container.New(bars{shares: shares})
	for binIndex := first; binIndex <= last; binIndex++ {
		color := theme.ColorNamePrimary
		if binIndex < 0 || binIndex == engine.ProfileBins {
			color = theme.ColorNameWarning
		}
		chart.Objects = append(chart.Objects, style.Surface(color, 1))
	}
	return widgets.Column(2, widgets.AtLeast(0, histogramHeight, chart), widgets.Caption(i18n.Format("The tallest bar is %s.", i18n.Count(tallest, "row"))).Cutting())
}

// bars gives each object its share of the height, or of the width if across is set. A bar of any rows stays visible.
type bars struct {
	shares []float32
	across bool
}

func (bars) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (b bars) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	width := size.Width / float32(len(objects))
	for i, object := range objects {
		widgets.Show(object, b.shares[i] > 0)
		if b.across {
			object.Resize(fyne.NewSize(max(2, size.Width*b.shares[i]), size.Height))
			continue
		}
		height := max(2, size.Height*b.shares[i])
		object.Move(fyne.NewPos(float32(i)*width, size.Height-height))
		object.Resize(fyne.NewSize(width-1, height))
	}
}
