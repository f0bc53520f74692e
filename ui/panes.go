package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"mescla/ui/widgets"
)

// panes are the parts that the keyboard moves between.
func (d *Designer) panes() []fyne.CanvasObject {
	return []fyne.CanvasObject{d.sidebar, d.canvas, d.inspector.object, d.results.Object}
}

func (d *Designer) goTo(pane fyne.CanvasObject) { widgets.FocusIn(d.window.Canvas(), pane) }

// nextPane passes over a pane that has no control.
func (d *Designer) nextPane() {
	panes := d.panes()
	at := slices.IndexFunc(panes, func(pane fyne.CanvasObject) bool { return widgets.HoldsFocus(d.window.Canvas(), pane) })
	for _, pane := range slices.Concat(panes[at+1:], panes) {
		if widgets.FocusIn(d.window.Canvas(), pane) {
			return
		}
	}
}

func (d *Designer) nextResultsTab() {
	tabs, inside := d.results.Object, widgets.HoldsFocus(d.window.Canvas(), d.results.Object)
	if widgets.NextTab(tabs); inside && !widgets.FocusIn(d.window.Canvas(), tabs) {
		d.goTo(d.canvas)
	}
}

func (d *Designer) hasProblems() bool { return d.report != nil && len(d.report.Problems) > 0 }

func (d *Designer) nextProblem() {
	problems := d.report.Problems
	d.revealProblem(problems[(slices.Index(problems, d.problem(d.focus.Node))+1)%len(problems)].Node)
}

// takeStrayKey gives the canvas a key that no control has taken, as after a click on a menu.
func (s *mainWindow) takeStrayKey(event *fyne.KeyEvent) {
	if c, d := s.window.Canvas(), s.front; d != nil && d.hasFlow() && c.Focused() == nil && c.Overlays().Top() == nil {
		if c.Focus(d.canvas); c.Focused() != nil { // an open menu bar keeps the keyboard
			d.canvas.TypedKey(event)
		}
	}
}

// takeKey handles Escape and the function keys, which Fyne's menus do not, and reports whether it did.
func (s *mainWindow) takeKey(key fyne.KeyName) bool {
	d := s.front
	if key == fyne.KeyEscape {
		elsewhere := d.hasFlow() && s.window.Canvas().Focused() == nil || slices.ContainsFunc(append(d.panes(), s.top), func(pane fyne.CanvasObject) bool {
			return pane != fyne.CanvasObject(d.canvas) && widgets.HoldsFocus(s.window.Canvas(), pane)
		})
		if elsewhere {
			d.goTo(d.canvas)
		}
		return elsewhere
	}
	for _, c := range d.commands() {
		if keys, has := c.shortcut.(fyne.KeyboardShortcut); has && keys.Mod() == 0 && keys.Key() == key {
			d.executeCommand(c)
			return true
		}
	}
	return false
}
