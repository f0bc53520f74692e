package ui

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine/flow"
	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

// commentMark begins a comment's ID on the canvas. No node's name can.
const commentMark = "#"

var usualComment = flow.Point{X: 220, Y: 80}

func commentID(at int) string { return commentMark + strconv.Itoa(at) }

func commentOf(id string) (at int, is bool) {
	number, is := strings.CutPrefix(id, commentMark)
	at, _ = strconv.Atoi(number)
	return at, is
}

// A commentEntry takes several lines. Enter saves, and Shift+Enter starts a line.
type commentEntry struct {
	widgets.TextArea
	save func()
}

// TypedKey implements fyne.Focusable.
func (e *commentEntry) TypedKey(event *fyne.KeyEvent) {
	if (event.Name == fyne.KeyReturn || event.Name == fyne.KeyEnter) && !canvas.ShiftHeld() {
		e.save()
	} else {
		e.TextArea.TypedKey(event)
	}
}

func (d *Designer) askForComment(text string, save func(string)) {
	entry := &commentEntry{}
	entry.Extend(entry, text, "")
	m := &widgets.Modal{Title: i18n.Text("Comment"), Body: entry, Left: []fyne.CanvasObject{widgets.Caption(i18n.Text("Shift+Enter starts a new line."))}}
	m.HasEdits = func() bool { return entry.Text != text }
	entry.save = func() {
		m.Close()
		save(strings.TrimSpace(entry.Text))
	}
	m.Right = []fyne.CanvasObject{widgets.Button(i18n.Text("Cancel"), m.Close), widgets.Primary(i18n.Text("Save"), entry.save)}
	m.Show(d.window, 520, 300)
	d.window.Canvas().Focus(entry)
}

func (d *Designer) addComment(at canvas.Point) {
	d.askForComment("", func(text string) {
		if text != "" && d.arrange(func(f *flow.Flow) {
			f.Comments = append(f.Comments, flow.Comment{Text: text, At: f.FreeSpot(pointOf(at.Snapped()))})
		}) {
			d.choose(flow.Part{Comments: []int{len(d.Flow().Comments) - 1}})
		}
	})
}

func (d *Designer) editComment(at int) {
	comment := d.Flow().Comments[at]
	d.askForComment(comment.Text, func(text string) {
		d.arrange(func(f *flow.Flow) {
			if at := slices.Index(f.Comments, comment); at >= 0 { // the flow may have been loaded again
				f.Comments[at].Text = text
			}
		})
	})
}

func (d *Designer) resizeComment(id string, size canvas.Point) {
	at, _ := commentOf(id)
	d.arrange(func(f *flow.Flow) { f.Comments[at].Size = pointOf(size) })
}

// selectedContainer is the one that holds all the selected nodes, or nil.
func (d *Designer) selectedContainer() *flow.Container {
	nodes := d.selected().Nodes
	if len(nodes) == 0 {
		return nil
	}
	container := d.Flow().ContainerOf(nodes[0])
	if container == nil || slices.ContainsFunc(nodes, func(name string) bool { return !slices.Contains(container.Nodes, name) }) {
		return nil
	}
	return container
}

func (d *Designer) contain() {
	nodes := d.selected().Nodes
	d.edit("", func(f *flow.Flow) error { return f.Contain(i18n.Text("Container"), nodes) })
}

func (d *Designer) releaseSelection() {
	nodes := d.selected().Nodes
	d.edit("", func(f *flow.Flow) error {
		for _, name := range nodes {
			f.Release(name)
		}
		return nil
	})
}

func (d *Designer) fold(container int) {
	d.arrange(func(f *flow.Flow) { f.Containers[container].Folded = !f.Containers[container].Folded })
}

func (d *Designer) foldSelected() {
	members := d.selectedContainer().Nodes
	d.choose(flow.Part{Nodes: members})
	d.fold(slices.IndexFunc(d.Flow().Containers, func(c flow.Container) bool { return c.Nodes[0] == members[0] }))
}

func (d *Designer) toggleDisabled() {
	member := d.selectedContainer().Nodes[0]
	d.edit("", func(f *flow.Flow) error {
		container := f.ContainerOf(member)
		container.Disabled = !container.Disabled
		return nil
	})
}

func (d *Designer) renameContainer() {
	container := d.selectedContainer()
	widgets.Ask(d.window, i18n.Text("Rename the container"), i18n.Text("Title"), container.Title, i18n.Text("Rename"), func(title string) error {
		if d.Flow().ContainerOf(container.Nodes[0]) == nil {
			return errors.New("The container is no longer in the flow.")
		}
		d.arrange(func(f *flow.Flow) { f.ContainerOf(container.Nodes[0]).Title = strings.TrimSpace(title) })
		return nil
	})
}

// join puts a node that is in no container into the one around a position.
// A disabled one is not joined, since a mere move must not stop a node from running.
func (d *Designer) join(f *flow.Flow, node string, at canvas.Point) {
	if group, inside := d.canvas.GroupAt(at); inside && !f.Containers[group].Disabled {
		f.Containers[group].Nodes = append(f.Containers[group].Nodes, node)
	}
}
