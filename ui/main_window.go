package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

const (
	keptRecent = 50
	// canvasHeight is the share of the height that the canvas has at first.
	canvasHeight = 0.54
)

// A mainWindow is the window: the menu bar, the start page, and a tab with a Designer for each open flow.
type mainWindow struct {
	window    fyne.Window
	workspace *storage.Workspace
	desk      storage.WindowState

	designers []*Designer
	// front is the one that shows. For the start page it is library's, which has no stored flow.
	front   *Designer
	library *startPage

	strip              *tabStrip
	menuBar            menuBar
	panicBanner        *panicBanner
	top, buttons, body *fyne.Container
}

func newShell(window fyne.Window, workspace *storage.Workspace) *mainWindow {
	s := &mainWindow{window: window, workspace: workspace, buttons: container.NewStack(), body: container.NewStack()}
	s.strip, s.panicBanner = newTabStrip(s), s.newPanicBanner()
	s.top = widgets.Column(0, widgets.Trailing(s.strip.object, s.buttons), widget.NewSeparator(), s.panicBanner.object)
	window.SetContent(container.NewStack(container.New(frame{}, s.top, s.body), widgets.Tips))
	window.SetCloseIntercept(s.quit)
	window.Canvas().SetOnTypedKey(s.takeStrayKey)
	window.Canvas().AddShortcut(&fyne.ShortcutRedo{}, func(fyne.Shortcut) { s.front.executeCommand(command{do: s.front.redo}) })
	return s
}

// frame puts one object above another, with no gap. Whatever they hold, it never makes the window grow.
type frame struct{}

func (frame) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	top := objects[0].MinSize().Height
	objects[0].Resize(fyne.NewSize(size.Width, top))
	objects[1].Move(fyne.NewPos(0, top))
	objects[1].Resize(size.SubtractWidthHeight(0, top))
}

func (frame) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSize(1000, 560) }

// restoreDesk opens the tabs that were open last. The first window of a workspace opens any flow, or else the sample.
func (s *mainWindow) restoreDesk(ctx context.Context) error {
	desk, found, err := s.workspace.Desk()
	if s.desk = desk; err == nil && !found {
		desk.Front, err = s.firstFlow(ctx)
		desk.Tabs = []storage.Tab{{ID: desk.Front}}
	}
	if err != nil {
		return err
	}
	for _, tab := range desk.Tabs {
		if _, err = s.addTab(tab.ID, tab.Version); err != nil {
			_, err = s.addTab(tab.ID, 0) // a flow that has gone gets no tab
		}
		if _, damaged := errors.AsType[*storage.CorruptionError](err); damaged {
			return err
		}
	}
	if d := s.tabOf(desk.Front); d != nil {
		s.bringToFront(d)
	} else {
		s.showFlows()
	}
	return nil
}

func (s *mainWindow) firstFlow(ctx context.Context) (uint64, error) {
	entries, err := s.workspace.Flows()
	if at := slices.IndexFunc(entries, func(entry storage.Entry) bool { return !entry.Trashed }); at >= 0 {
		return entries[at].ID, err
	} else if err != nil || len(entries) > 0 {
		return 0, err
	}
	sample, err := s.workspace.InstallSample(ctx)
	return sample.ID, err
}

// rememberDesk leaves it to the saving of flows to report a store that cannot be written.
func (s *mainWindow) rememberDesk() {
	s.notePanes()
	s.desk.Front, s.desk.Tabs = s.front.stored.ID, nil
	for _, d := range s.designers {
		tab := storage.Tab{ID: d.stored.ID}
		if !d.stored.IsDefault() {
			tab.Version = d.stored.Loaded
		}
		s.desk.Tabs = append(s.desk.Tabs, tab)
	}
	_ = s.workspace.SetDesk(s.desk)
}

func (s *mainWindow) notePanes() {
	if s.front != nil && s.front.hasFlow() {
		s.desk.CanvasHeight, s.desk.CanvasWidth = s.front.rows.Offset, s.front.columns.Offset
	}
}

func (s *mainWindow) tabOf(id uint64) *Designer {
	if at := slices.IndexFunc(s.designers, func(d *Designer) bool { return d.stored.ID == id }); at >= 0 {
		return s.designers[at]
	}
	return nil
}

func (s *mainWindow) addTab(id uint64, version int) (*Designer, error) {
	f, entry, err := s.workspace.LoadVersion(id, version)
	if err != nil {
		return nil, err
	} else if entry.Trashed {
		return nil, fmt.Errorf("%s is in the trash. Restore it first.", entry.Name)
	}
	d := newDesigner(s)
	s.designers = append(s.designers, d)
	d.begin(f, entry)
	return d, nil
}

func (s *mainWindow) open(id uint64) error { return s.openVersion(id, 0) }

// openVersion brings a version of a flow to the front. 0 is the one that is open, or else the default.
func (s *mainWindow) openVersion(id uint64, version int) (err error) {
	d := s.tabOf(id)
	if d == nil {
		d, err = s.addTab(id, version)
	} else if version != 0 {
		err = d.load(version)
	}
	if err == nil {
		s.bringToFront(d)
	}
	return err
}

// openAdded opens the version that a call of the store has added.
func (s *mainWindow) openAdded(entry storage.Entry, err error) error {
	if err != nil {
		return err
	}
	return s.openVersion(entry.ID, entry.Loaded)
}

// create stores a new flow and opens it.
func (s *mainWindow) create(f *flow.Flow, clash storage.NameConflictPolicy) error {
	return s.openAdded(s.workspace.Add(f, clash))
}

func (s *mainWindow) showFlows() {
	if s.library == nil {
		s.library = newLibrary(s)
	}
	s.library.chosen = storage.Entry{}
	s.library.search.SetText("")
	s.library.reload()
	s.bringToFront(s.library.Designer)
}

func (s *mainWindow) bringToFront(d *Designer) {
	if d != s.front {
		s.notePanes()
		s.front = d
		d.rows.Offset, d.columns.Offset = cmp.Or(s.desk.CanvasHeight, canvasHeight), cmp.Or(s.desk.CanvasWidth, 1)
		s.buttons.Objects, s.body.Objects = []fyne.CanvasObject{d.toolbar.object}, []fyne.CanvasObject{d.object}
		widgets.Show(s.buttons, d.hasFlow())
		d.bindDrops()
		s.follow()
		s.window.Content().Refresh()
		s.strip.reveal()
		d.activateTab()
	}
	if id := d.stored.ID; d.hasFlow() {
		others := slices.DeleteFunc(s.desk.Recent, func(other uint64) bool { return other == id })
		s.desk.Recent = slices.Insert(others[:min(len(others), keptRecent)], 0, id)
	}
	s.rememberDesk()
}

// follow brings the title, the tabs and the menus into line with the designers.
func (s *mainWindow) follow() {
	if s.front == nil {
		return
	}
	title := "Mescla"
	if s.front.hasFlow() {
		title = s.front.stored.Name + " – Mescla"
	}
	if title != s.window.Title() {
		s.window.SetTitle(title)
	}
	s.strip.refresh()
	s.menuBar.refresh(s.front)
}

// turn goes to a tab further right or left. The start page is the first.
func (s *mainWindow) turn(by int) {
	count := len(s.designers) + 1
	if at := (slices.Index(s.designers, s.front) + 1 + by + count) % count; at == 0 {
		s.showFlows()
	} else {
		s.bringToFront(s.designers[at-1])
	}
}

// askToClose closes a tab, unless that would end a run or lose edits unasked.
func (s *mainWindow) askToClose(d *Designer) {
	if d.running != nil {
		widgets.ShowError(s.window, i18n.Text("The tab cannot be closed"), d.leave())
	} else if err := d.document.Save(); err != nil {
		widgets.Confirm(s.window, i18n.Text("Close and lose your edits?"), widgets.Sentence(fmt.Errorf("they cannot be saved: %w", err)), i18n.Text("Close"), func() { s.closeTab(d) })
	} else {
		s.closeTab(d)
	}
}

// closeTab gives up the edits that are not saved.
func (s *mainWindow) closeTab(d *Designer) {
	at := slices.Index(s.designers, d)
	s.designers = slices.Delete(s.designers, at, at+1)
	d.end()
	switch {
	case d != s.front:
		s.follow()
		s.rememberDesk()
	case len(s.designers) == 0:
		s.showFlows()
	default:
		s.bringToFront(s.designers[min(at, len(s.designers)-1)])
	}
}

func (s *mainWindow) isRunning() bool {
	return slices.ContainsFunc(s.designers, func(d *Designer) bool { return d.running != nil })
}

func (s *mainWindow) saveAll() (err error) {
	for _, d := range s.designers {
		if failure := d.document.Save(); failure != nil {
			err = errors.Join(err, fmt.Errorf("the edits to %s cannot be saved: %w", d.stored.Name, failure))
		}
	}
	return err
}

func (s *mainWindow) quit() {
	if widgets.HasDialogEdits(s.window.Canvas()) {
		widgets.ConfirmDiscard(s.window.Canvas(), s.quitUnlessRunning)
	} else {
		s.quitUnlessRunning()
	}
}

func (s *mainWindow) quitUnlessRunning() {
	if s.isRunning() {
		widgets.Confirm(s.window, i18n.Text("Quit during a run?"), i18n.Text("The run will be cancelled. Each write is either made whole or not at all."), i18n.Text("Quit"), s.quitSaved)
	} else {
		s.quitSaved()
	}
}

func (s *mainWindow) quitSaved() {
	if err := s.saveAll(); err != nil {
		widgets.Confirm(s.window, i18n.Text("Quit and lose your edits?"), widgets.Sentence(err), i18n.Text("Quit"), func() {
			for _, d := range s.designers {
				d.document.Discard()
			}
			s.window.Close()
		})
	} else {
		s.window.Close()
	}
}

// finish follows the closing of the window.
func (s *mainWindow) finish() error {
	err := s.saveAll()
	s.rememberDesk()
	for _, d := range s.designers {
		d.running.stopAndWait()
	}
	widgets.Finish()
	for _, d := range s.designers {
		d.release()
	}
	return err
}
