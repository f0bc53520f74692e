package alteryx_test

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mescla/engine"
	"mescla/engine/alteryx"
	"mescla/engine/flow"
	"mescla/engine/schema"
)

// A drawing is a small workflow. Its tools are numbered from 1.
type drawing struct {
	nodes, wires, properties string
	count                    int
}

// add adds a tool. A wire is FROM, FROM>Anchor or FROM.Output>Anchor.
func (d *drawing) add(kind, settings string, wires ...string) *drawing {
	d.count++
	plugin, macro := fmt.Sprintf(` Plugin="AlteryxBasePluginsGui.%s.%[1]s"`, kind), ""
	if strings.HasSuffix(kind, ".yxmc") {
		plugin, macro = "", `<EngineSettings Macro="`+kind+`"/>`
	}
	settings, record, _ := strings.Cut(settings, "§")
	d.nodes += fmt.Sprintf(`<Node ToolID="%d"><GuiSettings%s><Position x="%d" y="60"/></GuiSettings><Properties><Configuration>%s</Configuration>%s</Properties>%s</Node>`,
		d.count, plugin, 70*d.count, settings, record, macro)
	for i, wire := range wires {
		from, input, _ := strings.Cut(wire+">Input", ">")
		input, _, _ = strings.Cut(input, ">")
		from, output, _ := strings.Cut(from+".Output", ".")
		output, _, _ = strings.Cut(output, ".")
		d.wires += fmt.Sprintf(`<Connection name="#%d"><Origin ToolID="%s" Connection="%s"/><Destination ToolID="%d" Connection="%s"/></Connection>`, i+1, from, output, d.count, input)
	}
	return d
}

// table adds a Text Input. Semicolons part its rows, the names first, and bars its cells.
func (d *drawing) table(text string) *drawing {
	rows := strings.Split(html.EscapeString(strings.ReplaceAll(text, ";", "\x00")), "\x00")
	settings := `<Fields><Field name="` + strings.ReplaceAll(rows[0], "|", `"/><Field name="`) + `"/></Fields><Data>`
	for _, row := range rows[1:] {
		settings += "<r><c>" + strings.ReplaceAll(row, "|", "</c><c>") + "</c></r>"
	}
	return d.add("TextInput", settings+"</Data>")
}

func tables(texts ...string) *drawing {
	d := &drawing{}
	for _, text := range texts {
		d.table(text)
	}
	return d
}

func (d *drawing) String() string {
	return "\uFEFF<?xml version=\"1.0\"?><AlteryxDocument><Nodes>" + d.nodes + "</Nodes><Connections>" + d.wires + "</Connections><Properties>" + d.properties + "</Properties></AlteryxDocument>"
}

// A bench converts and previews in a directory of its own.
type bench struct {
	*testing.T
	*engine.Engine
	dir string
}

func newBench(t *testing.T) bench {
	e, err := engine.Open(engine.Config{Workspace: t.TempDir(), Connections: func() ([]engine.Connection, error) { return nil, nil }})
	b := bench{t, e, t.TempDir()}
	b.must(err)
	t.Cleanup(func() { b.must(e.Close()) })
	return b
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func (b bench) file(name, content string) string {
	path := filepath.Join(b.dir, name)
	b.must(os.WriteFile(path, []byte(content), 0o600))
	return path
}

// convert gives the flow as it is once it has been saved and read again.
func (b bench) convert(d *drawing) *alteryx.Conversion {
	b.Helper()
	c, err := alteryx.Convert(b.Context(), b.Engine, b.file("drawn.yxmd", d.String()), b.dir)
	b.must(err)
	path := filepath.Join(b.dir, "drawn"+flow.Suffix)
	b.must(flow.WriteFile(path, c.Flow))
	c.Flow, err = flow.ReadFile(path)
	b.must(err)
	return c
}

// shown formats an output of a tool as table does, with ∅ for NULL, or gives the error.
func (b bench) shown(f *flow.Flow, id int, output string) string {
	for _, node := range f.Nodes {
		if strings.HasSuffix(node.Name, fmt.Sprint("_", id)) {
			var rows schema.Rows
			if _, err := b.Preview(b.Context(), f, flow.Ref{Node: node.Name, Output: output}, 0, &rows); err != nil {
				return "error: " + err.Error()
			}
			return formatRows(rows)
		}
	}
	return "no node"
}

func formatRows(rows schema.Rows) string {
	lines := []string{strings.Join(rows.Columns.Names(), "|")}
	for _, row := range rows.Values {
		cells := make([]string, len(row))
		for i, cell := range row {
			if cells[i] = cell.Text; cell.Null {
				cells[i] = "∅"
			}
		}
		lines = append(lines, strings.Join(cells, "|"))
	}
	return strings.Join(lines, ";")
}

// expect takes a want of "marked: PART" for a placeholder's reason, and of "error: PART" for any other failure.
func (b bench) expect(what, want, got string) {
	b.Helper()
	if strings.Contains(got, "only stands for") {
		got = "marked" + strings.TrimPrefix(got, "error")
	}
	kind, part, fails := strings.Cut(want, ": ")
	if fails = fails && (kind == "marked" || kind == "error"); fails && strings.HasPrefix(got, kind) && strings.Contains(got, part) || got == want {
		return
	}
	b.Errorf("%s\n got %s\nwant %s", what, got, want)
}
