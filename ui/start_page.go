package ui

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"mescla/engine/flow"
	"mescla/storage"
	"mescla/ui/document"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

// A startPage is the start page. Its Designer has no stored flow, and serves the dialogs that need none.
type startPage struct {
	*Designer
	list       *widget.List
	search     *widgets.Search
	trash      *widget.Check
	note       *widgets.Note
	empty      *widgets.Text
	installing widgets.Task

	shown        []storage.Entry
	chosen       storage.Entry
	live, binned *fyne.Container
	actions      []*widget.Button // that need a chosen flow
}

func newLibrary(s *mainWindow) *startPage {
	l := &startPage{Designer: newDesigner(s), note: widgets.NewNote(), empty: widgets.Caption("")}
	l.document = document.New(s.workspace, storage.Entry{}, newFlow(""), func() {})
	l.document.Guard = func(*flow.Flow) error { return errors.New("open a flow first.") }
	l.search = widgets.NewSearch(i18n.Text("Search flows"), l.reload, l.step, l.submit)
	l.trash = widget.NewCheck(i18n.Text("Trash"), func(bool) { l.reload() })
	l.list = widget.NewList(func() int { return len(l.shown) }, l.newRow, func(at widget.ListItemID, row fyne.CanvasObject) { row.(*flowRow).fill(at) })
	l.list.OnSelected = func(at widget.ListItemID) { l.choose(l.shown[at]) }
	l.object = l.page()
	return l
}

func (l *startPage) position() int {
	return slices.IndexFunc(l.shown, func(entry storage.Entry) bool { return entry.ID == l.chosen.ID })
}

func (l *startPage) step(by int) { l.list.Select(max(0, min(l.position()+by, len(l.shown)-1))) }

func (l *startPage) submit() {
	if l.chosen.ID != 0 {
		l.after(l.openChosen())
	}
}

func (l *startPage) tell(message string, importance widget.Importance) {
	l.note.Say(message, importance)
	l.object.Refresh()
}

func (l *startPage) button(label string, do func() error) fyne.CanvasObject {
	button := widgets.NewFlatButton(label, nil, func() { l.after(do()) })
	l.actions = append(l.actions, button)
	return style.Outlined(button)
}

// after shows how an action ended.
func (l *startPage) after(err error) {
	if l.reload(); restorable(err) != nil {
		l.offerRestore(restorable(err))
	} else if err != nil {
		l.tell(widgets.Sentence(err), widget.DangerImportance)
	}
}

// reload lists the flows that were in front last, and then the others, the latest change first.
func (l *startPage) reload() {
	entries, err := l.workspace.Flows()
	l.shown = slices.DeleteFunc(entries, func(entry storage.Entry) bool {
		return entry.Trashed != l.trash.Checked || !widgets.Finds(l.search.Text, entry.Name)
	})
	rank := func(entry storage.Entry) uint { return uint(slices.Index(l.desk.Recent, entry.ID)) } // the greatest for -1
	slices.SortStableFunc(l.shown, func(a, b storage.Entry) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), b.Modified.Compare(a.Modified))
	})
	widgets.Show(l.live, !l.trash.Checked)
	widgets.Show(l.binned, l.trash.Checked)
	l.empty.Text, l.empty.Hidden = l.emptyText(), len(l.shown) > 0 || err != nil
	at := max(0, l.position())
	l.list.UnselectAll()
	l.choose(storage.Entry{})
	l.tell(widgets.Sentence(err), widget.DangerImportance)
	widgets.SelectRow(l.list, at)
}

func (l *startPage) emptyText() string {
	switch {
	case l.search.Text != "":
		return i18n.Text("No flow has that in its name.")
	case l.trash.Checked:
		return i18n.Text("The trash is empty.")
	}
	return i18n.Text("There are no flows yet. Make a new one, or open a sample.")
}

func (l *startPage) choose(entry storage.Entry) {
	l.chosen = entry
	for _, button := range l.actions {
		widgets.Enable(button, entry.ID != 0)
	}
}

// load returns the chosen flow with all of its edits.
func (l *startPage) load() (*flow.Flow, error) {
	if tab := l.tabOf(l.chosen.ID); tab != nil {
		return tab.Flow(), nil
	}
	f, _, err := l.workspace.Load(l.chosen.ID)
	return f, err
}

func (l *startPage) openChosen() error { return l.open(l.chosen.ID) }

func (l *startPage) importFile() {
	widgets.ChooseFile(l.window, l.Flow().Dir, func(path string) { l.importPath(path, l.after) })
}

// changing changes the chosen flow's entry, and then its tab, if it has one.
func (l *startPage) changing(change func() error, follow func(*Designer) error) error {
	tab := l.tabOf(l.chosen.ID)
	if tab == nil {
		return change()
	}
	if err := tab.leave(); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	return follow(tab)
}

func (l *startPage) rename() error {
	widgets.Ask(l.window, i18n.Format("Rename %s", l.chosen.Name), i18n.Text("Name"), l.chosen.Name, i18n.Text("Rename"), func(name string) error {
		defer l.reload()
		return l.changing(func() error {
			renamed, err := l.workspace.Rename(l.chosen.ID, strings.TrimSpace(name))
			if err != nil {
				return err
			}
			return l.workspace.RenameTransform(l.chosen.Name, renamed.Name)
		}, func(tab *Designer) error { return tab.load(tab.stored.Loaded) })
	})
	return nil
}

func (l *startPage) duplicate() error {
	f, err := l.load()
	if err == nil {
		l.chosen, err = l.workspace.Add(f, storage.Renumber)
	}
	return err
}

func (l *startPage) exportChosen() error {
	f, err := l.load()
	if err == nil {
		l.export(f)
	}
	return err
}

func (l *startPage) discard() error {
	return l.changing(func() error { return l.workspace.Trash(l.chosen.ID) }, func(tab *Designer) error {
		l.closeTab(tab)
		return nil
	})
}

func (l *startPage) restore() error {
	_, err := l.workspace.Restore(l.chosen.ID)
	return err
}

func (l *startPage) purge() error {
	widgets.Confirm(l.window, i18n.Format("Delete %s for good?", l.chosen.Name), i18n.Text("The flow, its versions and its run history cannot be brought back. Its tables and files stay."), i18n.Text("Delete"),
		func() { l.after(l.workspace.Purge(l.chosen.ID)) })
	return nil
}
