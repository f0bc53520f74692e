package ui

import (
	"context"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// page lays out the start page: the flows on the left, and the samples on the right.
func (l *startPage) page() fyne.CanvasObject {
	l.live = widgets.Row(6, l.button(i18n.Text("Open"), l.openChosen), l.button(i18n.Text("Rename…"), l.rename), l.button(i18n.Text("Duplicate"), l.duplicate),
		l.button(i18n.Text("Export…"), l.exportChosen), l.button(i18n.Text("Move to trash"), l.discard))
	l.binned = widgets.Row(6, l.button(i18n.Text("Restore"), l.restore), l.button(i18n.Text("Delete for good…"), l.purge))
	heading := widgets.Trailing(widgets.Heading(i18n.Text("Recent flows"), 1.4), widgets.Primary(i18n.Text("New flow…"), l.askForNewFlow), widgets.Button(i18n.Text("Import…"), l.importFile))
	top := widgets.Column(10, heading, widgets.Trailing(l.search, l.trash), container.NewStack(l.live, l.binned), l.note)
	flows := widgets.Above(top, style.Outlined(widgets.Pad(4, 4, container.NewStack(l.list, container.NewCenter(l.empty)))))

	samples := widgets.Column(10, widgets.Heading(i18n.Text("Samples"), 1.4), widgets.Help(i18n.Text("Their data is made up, and stays on this computer.")))
	for _, sample := range storage.Samples() {
		samples.Add(l.sampleCard(sample))
	}
	samples.Add(widgets.Row(6, widgets.Button(i18n.Text("Connections"), l.showConnections), widgets.Button(i18n.Text("Spaces"), l.showSpaces), widgets.Button(i18n.Text("Shortcuts"), l.showShortcuts)))
	return widgets.Trailing(widgets.Pad(20, 28, flows), widgets.Panel(0, widgets.AtLeast(380, 0, container.NewVScroll(widgets.Pad(22, 24, samples)))))
}

func (l *startPage) sampleCard(sample storage.Sample) fyne.CanvasObject {
	button := widgets.NewFlatButton(i18n.Text(sample.Title), theme.NewPrimaryThemedResource(theme.MediaPlayIcon()), func() { l.install(sample) })
	button.Alignment = widget.ButtonAlignLeading
	card := widgets.Pad(6, 6, widgets.Column(0, button, widgets.Pad(4, 8, widgets.Help(i18n.Text(sample.Help)))))
	return style.Outlined(container.NewStack(style.Surface(theme.ColorNameBackground, 6), card))
}

// install works in the background, since it waits while a run in another tab has the database.
func (l *startPage) install(sample storage.Sample) {
	l.tell(i18n.Text("Preparing the sample…"), widget.MediumImportance)
	l.installing.Start(0, func(ctx context.Context) func() {
		entry, err := sample.Install(l.workspace, ctx)
		return func() {
			if l.front == l.Designer { // or else the user has gone on to something else
				err = l.openAdded(entry, err)
			}
			l.after(err)
		}
	})
}

// A flowRow is one line of the list. A click chooses its flow, and a double click opens it.
type flowRow struct {
	widget.BaseWidget
	library           *startPage
	at                int
	name, state, time *widgets.Text
	tapped            time.Time
}

func (l *startPage) newRow() fyne.CanvasObject {
	row := &flowRow{library: l, name: widgets.NewText("").Cutting(), state: widgets.Caption(""), time: widgets.Caption("")}
	row.ExtendBaseWidget(row)
	return row
}

func (row *flowRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(widgets.Pad(7, 10, widgets.Trailing(row.name, widgets.Pad(0, 16, row.state), row.time)))
}

func (row *flowRow) fill(at int) {
	entry := row.library.shown[at]
	row.at, row.name.Text, row.state.Text, row.time.Text = at, entry.Name, "", entry.Modified.Local().Format("2006-01-02 15:04")
	if row.library.tabOf(entry.ID) != nil {
		row.state.Text = i18n.Text("In a tab")
	}
	row.Refresh()
}

// Tapped counts clicks itself, since a widget that takes double clicks gets single ones late.
func (row *flowRow) Tapped(*fyne.PointEvent) {
	l, twice := row.library, time.Since(row.tapped) < fyne.CurrentApp().Driver().DoubleTapDelay()
	row.tapped = time.Now()
	if l.list.Select(row.at); twice {
		l.submit()
	}
}
