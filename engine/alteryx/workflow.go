package alteryx

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"strconv"
	"strings"

	"mescla/engine/flow"
	"mescla/engine/lazy"
)

// maxTools leaves room for the nodes that one tool becomes.
const maxTools = flow.MaxNodes / 2

// A workflow is an Alteryx document, with each tool after those that it reads.
type workflow struct {
	tools      []*original
	comments   []flow.Comment
	properties *element
}

// An original is one of Alteryx's tools.
type original struct {
	id string
	// kind is the last part of its plugin's name, or its macro's file.
	kind     string
	node     *element
	at       flow.Point
	group    *group
	in, out  []*link
	disabled bool
}

// A link is a wire from an anchor of one tool to an anchor of another.
type link struct {
	name          string
	from, to      *original
	output, input string
}

// A group is a container, with what it takes from those around it.
type group struct {
	title            string
	folded, disabled bool
	// controls are the control containers that it is, or is in.
	controls []*original
}

var toolID = lazy.Regexp(`^\d{1,12}$`)

func readWorkflow(ctx context.Context, source io.Reader) (*workflow, error) {
	top, err := parseXML(ctx, source)
	if err != nil {
		return nil, err
	}
	root := top.at("AlteryxDocument")
	if root.at("Nodes") == nil {
		return nil, errors.New("it is no Alteryx workflow, or is an encrypted one. Choose a .yxmd file that Alteryx can edit")
	}
	w := &workflow{properties: root.at("Properties")}
	w.gather(root.all("Nodes/Node"), nil)
	if len(w.tools)+len(w.comments) > maxTools {
		return nil, fmt.Errorf("it has more than the limit of %d tools. Split it", maxTools)
	}
	if err := w.connect(root.all("Connections/Connection")); err != nil {
		return nil, fmt.Errorf("it is damaged: %w. Save it again from Alteryx", err)
	}
	return w, nil
}

func (w *workflow) gather(nodes []*element, within *group) {
	for _, node := range nodes {
		position := node.at("GuiSettings/Position")
		t := &original{id: node.attribute("ToolID"), kind: kindOf(node), node: node, at: point(position, "x", "y"), group: within, disabled: within != nil && within.disabled}
		switch t.kind {
		case "TextBox":
			if text := strings.TrimSpace(t.settings().text("Text")); text != "" {
				w.comments = append(w.comments, flow.Comment{Text: withoutSecrets(text), At: t.at, Size: point(position, "width", "height")})
			}
		case "ToolContainer", "ControlContainer", "CtrlContainer":
			w.tools = append(w.tools, t)
			w.gather(node.all("ChildNodes/Node"), t.contents())
		default:
			w.tools = append(w.tools, t)
		}
	}
}

func (t *original) contents() *group {
	settings := t.settings()
	isOn := func(path string) bool { return strings.EqualFold(settings.text(path), "true") }
	inner := &group{title: cmp.Or(withoutSecrets(settings.text("Caption")), "Container "+t.id), folded: isOn("Folded"), disabled: t.disabled || isOn("Disabled"), controls: []*original{t}}
	if outer := t.group; outer != nil {
		inner.title, inner.folded, inner.controls = outer.title+" / "+inner.title, inner.folded || outer.folded, append(inner.controls, outer.controls...)
	}
	return inner
}

// kindOf gives a plugin that is not Alteryx's own its whole name, so that it is taken for none that is.
func kindOf(node *element) string {
	plugin := node.at("GuiSettings").attribute("Plugin")
	if macro := node.at("EngineSettings").attribute("Macro"); macro != "" {
		return macro
	} else if strings.HasPrefix(plugin, "Alteryx") || strings.HasPrefix(plugin, "LockInGui.") {
		return strings.TrimPrefix(path.Ext(plugin), ".")
	}
	return cmp.Or(plugin, "unnamed")
}

func point(position *element, x, y string) flow.Point {
	read := func(name string) int {
		n, _ := strconv.ParseFloat(position.attribute(name), 64)
		if math.IsNaN(n) {
			return 0
		}
		return int(max(-1e6, min(n, 1e6)))
	}
	return flow.Point{X: read(x), Y: read(y)}
}

func (t *original) settings() *element { return t.node.at("Properties/Configuration") }

func (w *workflow) connect(connections []*element) error {
	byID := map[string]*original{}
	for _, t := range w.tools {
		if !toolID().MatchString(t.id) || byID[t.id] != nil {
			return fmt.Errorf("the tool number %.20q is no number, or is used twice", t.id)
		}
		byID[t.id] = t
	}
	if len(connections) > 4*maxTools {
		return fmt.Errorf("it has more than the limit of %d wires", 4*maxTools)
	}
	for _, connection := range connections {
		origin, destination := connection.at("Origin"), connection.at("Destination")
		l := &link{connection.attribute("name"), byID[origin.attribute("ToolID")], byID[destination.attribute("ToolID")], origin.attribute("Connection"), destination.attribute("Connection")}
		if l.from == nil || l.to == nil {
			return errors.New("a wire ends at no tool")
		}
		l.from.out, l.to.in = append(l.from.out, l), append(l.to.in, l)
	}
	return w.sort()
}

func (w *workflow) sort() error {
	var sorted []*original
	waiting := map[*original]int{}
	for _, t := range w.tools {
		if waiting[t] = len(t.in); len(t.in) == 0 {
			sorted = append(sorted, t)
		}
	}
	for i := 0; i < len(sorted); i++ {
		for _, l := range sorted[i].out {
			if waiting[l.to]--; waiting[l.to] == 0 {
				sorted = append(sorted, l.to)
			}
		}
	}
	if len(sorted) < len(w.tools) {
		return errors.New("its wires form a cycle")
	}
	w.tools = sorted
	return nil
}
