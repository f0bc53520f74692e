package ui

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/mattn/go-runewidth"

	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const (
	flashTime = 6 * time.Second
	// maxFlashMessages is how many passing messages the banner shows. It counts the others.
	maxFlashMessages = 4
)

// A toolbar is a flow's buttons in the window's top row, and the banner above the canvas.
type toolbar struct {
	designer *Designer
	object   fyne.CanvasObject
	banner   *fyne.Container

	undo, redo, values                     *widgets.IconButton
	plan, run, cancel, parameters, version *widget.Button
	saved, step                            *widgets.Text
	progress                               *widget.ProgressBar
	idle, busy, production                 *fyne.Container
	productionNames                        *widgets.Text

	passing                            *fyne.Container
	unsaved, locked, linked            *widgets.Note
	rescue, restore, takeOver, compare fyne.CanvasObject

	// messages are those that are passing, oldest first, until fading ends.
	messages []string
	fading   widgets.Task
	shown    toolbarFace
}

func newToolbar(d *Designer) *toolbar {
	t := &toolbar{
		designer: d, saved: widgets.Caption(""), step: widgets.Caption("").Cutting(),
		undo: widgets.NewIconButton(theme.ContentUndoIcon(), i18n.Text("Undo"), d.undo), redo: widgets.NewIconButton(theme.ContentRedoIcon(), i18n.Text("Redo"), d.redo),
		plan: widgets.NewFlatButton(i18n.Text("Plan"), nil, d.plan), run: widgets.Primary(i18n.Text("Run"), d.run), cancel: widgets.NewFlatButton(i18n.Text("Cancel"), theme.MediaStopIcon(), d.cancel),
		progress: &widget.ProgressBar{TextFormatter: func() string { return "" }}, productionNames: widgets.Heading("", 1),
		passing: widgets.Column(0), unsaved: widgets.NewNote(), locked: widgets.NewNote(), linked: widgets.NewNote(),
		parameters: widgets.NewFlatButton("", nil, d.showParameters), version: widgets.NewFlatButton("", theme.MenuDropDownIcon(), d.showVersions),
	}
	t.values = widgets.NewIconButton(theme.MenuDropDownIcon(), i18n.Text("Run with other values"), func() { d.showRunMenu(t.values) })
	t.version.IconPlacement, t.values.IconPlacement = widget.ButtonIconTrailingText, widget.ButtonIconTrailingText
	t.run.Icon, t.step.Align, t.productionNames.Color = theme.MediaPlayIcon(), fyne.TextAlignTrailing, theme.ColorNameForegroundOnError
	t.production = container.NewStack(style.Surface(theme.ColorNameError, 6), widgets.Pad(0, 10, t.productionNames))
	t.idle = widgets.Row(6, widgets.Button(i18n.Text("Test locally"), d.tryOut), widgets.AtLeast(56, 0, style.Outlined(t.plan)), t.production, widgets.AtLeast(92, 0, t.run), style.Outlined(t.values))
	t.busy = widgets.Row(8, widgets.AtLeast(200, 0, t.step), widgets.AtLeast(120, 0, t.progress), style.Outlined(t.cancel))
	t.saved.Align = fyne.TextAlignTrailing
	t.object = widgets.Pad(4, 8, widgets.Row(6, widgets.AtLeast(52, 0, t.saved), widgets.Row(0, t.undo, t.redo), style.Outlined(t.parameters), style.Outlined(t.version), t.idle, t.busy))

	t.restore = widgets.Button(i18n.Text("Restore the backup…"), func() {
		if _, failure := d.document.State(); restorable(failure) != nil {
			d.offerRestore(restorable(failure))
		}
	})
	t.rescue = container.NewCenter(widgets.Row(6, t.restore, widgets.Button(i18n.Text("Save as a version"), d.saveAsVersion), widgets.Button(i18n.Text("Save as a copy"), d.saveAsCopy), widgets.Button(i18n.Text("Export…"), func() { d.export(d.Flow()) })))
	t.takeOver = container.NewCenter(widgets.Row(6, widgets.Button(i18n.Text("Make a copy"), d.saveAsCopy), widgets.Button(i18n.Text("Take over…"), d.askToTakeOver)))
	t.compare = container.NewCenter(widgets.Button(i18n.Text("Compare…"), d.showOutsideChange))
	notices := widgets.Column(0, widgets.Trailing(t.unsaved, t.rescue), widgets.Trailing(t.locked, t.takeOver), widgets.Trailing(t.linked, t.compare), t.passing)
	t.banner = widgets.Column(0, widgets.Panel(0, widgets.Pad(2, 8, notices)))
	return t
}

// A toolbarFace is all that the buttons and the banner show. Refreshing them draws each icon again, so it waits for a change.
type toolbarFace struct {
	version, parameters, set, production  string
	locked, linked, unsaved, passing      string
	undo, redo, running, outside, restore bool
}

func (t *toolbar) face(failure error) toolbarFace {
	d := t.designer
	face := toolbarFace{
		version: d.versionName(d.stored.Loaded), parameters: parametersLabel(len(d.Flow().Parameters)), set: widgets.OneLine(d.valueSelection.String()),
		linked: widgets.Sentence(d.unlinked), passing: strings.Join(t.messages, "\n"),
		undo: d.document.CanUndo(), redo: d.document.CanRedo(), running: d.running != nil, outside: d.outside != nil, restore: restorable(failure) != nil,
	}
	if d.report != nil {
		face.production = strings.Join(d.report.Production(), ", ")
	}
	if d.readOnly() {
		face.locked = i18n.Format("Read-only: locked by %s. You can still run it.", d.stored.Lock)
	}
	if d.outside != nil {
		face.linked = i18n.Format("%s has changed outside Mescla. It is neither used nor overwritten until you choose.", filepath.Base(d.stored.Link.Path))
	}
	if failure != nil {
		face.unsaved = i18n.Format("Your edits are not saved, and nothing was overwritten. %s", widgets.Sentence(failure))
	}
	return face
}

func parametersLabel(count int) string {
	if count == 0 {
		return i18n.Text("Parameters")
	}
	return i18n.Format("Parameters (%d)", count)
}

// refresh draws nothing if nothing has changed.
func (t *toolbar) refresh() {
	d := t.designer
	saved, failure := d.document.State()
	switch {
	case failure != nil:
		t.saved.Set(i18n.Text("Not saved"), theme.ColorNameError)
	case saved:
		t.saved.Set(i18n.Text("Saved"), style.ColorMuted)
	default:
		t.saved.Set(i18n.Text("Saving…"), style.ColorMuted)
	}
	if face := t.face(failure); face != t.shown {
		t.shown = face
		t.showButtons(face)
		t.showBanner(face)
	}
	if d.follow(); d == d.front && t.object.MinSize().Width != d.buttons.Size().Width {
		d.top.Refresh()
		d.strip.reveal()
	}
}

func (t *toolbar) showButtons(face toolbarFace) {
	t.version.Text, t.parameters.Text, t.values.Text = face.version, face.parameters, runewidth.Truncate(face.set, 10, "…")
	t.productionNames.Text = i18n.Format("PRODUCTION: %s", runewidth.Truncate(face.production, 16, "…"))
	widgets.Enable(t.undo, face.undo)
	widgets.Enable(t.redo, face.redo)
	widgets.Show(t.idle, !face.running)
	widgets.Show(t.busy, face.running)
	widgets.Show(t.production, face.production != "")
	t.object.Refresh()
}

func (t *toolbar) showBanner(face toolbarFace) {
	t.unsaved.Say(face.unsaved, widget.DangerImportance)
	t.locked.Say(face.locked, widget.WarningImportance)
	t.linked.Say(face.linked, widget.WarningImportance)
	t.showMessages()
	widgets.Show(t.rescue, face.unsaved != "")
	widgets.Show(t.restore, face.restore)
	widgets.Show(t.takeOver, face.locked != "")
	widgets.Show(t.compare, face.outside)
	widgets.Show(t.banner, face.unsaved+face.locked+face.linked+face.passing != "")
	t.banner.Refresh()
}

func (t *toolbar) showMessages() {
	hiddenCount := max(0, len(t.messages)-maxFlashMessages)
	lines := slices.Clone(t.messages[hiddenCount:])
	if hiddenCount > 0 {
		lines = slices.Insert(lines, 0, i18n.Format("Earlier messages in the Log tab: %d", hiddenCount))
	}
	t.passing.Objects = nil
	for _, line := range lines {
		note := widgets.NewNote()
		note.Say(line, widget.WarningImportance)
		note.Resize(fyne.NewSize(t.banner.Size().Width, 0)) // so that it knows how it wraps
		t.passing.Objects = append(t.passing.Objects, note)
	}
}

// flash adds a message to those above the canvas. They all go flashTime after the last.
func (t *toolbar) flash(message string) {
	if !slices.Contains(t.messages, message) {
		t.messages = append(t.messages, message)
	}
	t.refresh()
	t.fading.Start(flashTime, func(context.Context) func() {
		return func() {
			t.messages = nil
			t.refresh()
		}
	})
}
