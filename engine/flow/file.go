package flow

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// The flow file's format and limits.
const (
	Format   = 1
	Suffix   = ".flow.yaml"
	MaxBytes = 16 << 20
	MaxNodes = 5000
	MaxWires = 4 * MaxNodes
	MaxTests = 1000
)

// header is a flow file, with its nodes not yet read.
type header struct {
	Format     int                   `key:"mescla"`
	Name       string                `key:"name"`
	Zone       string                `key:"time_zone"`
	Transform  Transform             `key:"transform"`
	Space      string                `key:"space"`
	Parameters []parameter.Parameter `key:"parameters"`
	Sets       []parameter.Set       `key:"sets"`
	Nodes      []*yaml.Node          `key:"nodes"`
}

// trailer is what follows the nodes.
type trailer struct {
	Containers []Container `key:"containers"`
	Comments   []Comment   `key:"comments"`
	StandIns   Tables      `key:"stand_ins"`
	Tests      []Test      `key:"tests"`
}

// nodeHeader is what every node has beside its wires and its tool's settings.
type nodeHeader struct {
	Name string `key:"name"`
	Tool string `key:"tool"`
	At   []int  `key:"at"`
}

// ReadFile reads a flow file. The flow's directory is the file's, and so is its name if it has none.
func ReadFile(path string) (*Flow, error) {
	data, err := readBounded(path)
	if err != nil {
		return nil, err
	}
	f, err := Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w.", path, err)
	}
	if f.Name == "" {
		f.Name, _, _ = strings.Cut(filepath.Base(path), ".")
	}
	f.Dir, err = filepath.Abs(filepath.Dir(path))
	return f, err
}

func readBounded(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, MaxBytes+1))
}

// ReadValues reads a YAML or JSON file that maps parameters' names to values. Each value keeps its text.
func ReadValues(path string) (parameter.Given, error) {
	data, err := readBounded(path)
	if err != nil {
		return nil, err
	}
	given := parameter.Given{}
	root, err := document(data)
	if err == nil {
		err = new(decoder).given(root, "the file", reflect.ValueOf(&given).Elem())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w.", path, err)
	}
	return given, nil
}

// Decode reads a flow file's content. Its errors give the line.
func Decode(data []byte) (*Flow, error) {
	root, err := parse(data)
	if err != nil {
		return nil, err
	}
	var top header
	var end trailer
	d := &decoder{}
	if err := d.fields(root, "a flow", slices.Concat(tool.Fields(reflect.ValueOf(&top).Elem()), tool.Fields(reflect.ValueOf(&end).Elem()))); err != nil {
		return nil, err
	}
	if err := cmp.Or(within(len(top.Nodes), MaxNodes, "node"), within(len(end.Comments), MaxNodes, "comment"), within(len(end.Tests), MaxTests, "test")); err != nil {
		return nil, err
	}
	if err := CheckZoneSetting(top.Zone); err != nil {
		return nil, errorAt(lookUp(root, ZoneKey), "%w", err)
	}
	if err := parameter.Check(top.Parameters, nil); err != nil {
		return nil, errorAt(lookUp(root, "parameters"), "%w", err)
	}
	if err := parameter.Check(nil, top.Sets); err != nil {
		return nil, errorAt(lookUp(root, "sets"), "%w", err)
	}
	f := &Flow{Name: top.Name, TimeZone: top.Zone, Transform: top.Transform, Space: top.Space, Parameters: top.Parameters, Sets: top.Sets, Containers: end.Containers, Comments: end.Comments, StandIns: end.StandIns}
	for i, test := range end.Tests {
		if err := f.addTest(test); err != nil {
			return nil, errorAt(lookUp(root, "tests").Content[i], "%w", err)
		}
	}
	unplaced := map[*Node]bool{}
	for _, source := range top.Nodes {
		node, placed, err := d.node(source)
		if err != nil {
			return nil, err
		}
		if err := f.CheckName(node.Name); err != nil {
			return nil, errorAt(source, "%w", err)
		}
		f.Nodes, unplaced[node] = append(f.Nodes, node), !placed
	}
	for i, node := range f.Nodes {
		if err := f.resolveWires(node); err != nil {
			return nil, errorAt(top.Nodes[i], "%s is wired to nothing: %w", node.Name, err)
		}
	}
	held := map[*Node]bool{}
	for i := range f.Containers {
		if err := f.resolveContainer(&f.Containers[i], held); err != nil {
			return nil, errorAt(lookUp(root, "containers").Content[i], "%w", err)
		}
	}
	sorted, err := f.Sorted()
	if err != nil {
		return nil, err
	}
	f.assignPositions(sorted, unplaced)
	return f, nil
}

func within(count, most int, noun string) error {
	if count > most {
		return fmt.Errorf("the flow has more than the limit of %s", schema.Count(int64(most), noun))
	}
	return nil
}

// document returns a file's one document.
func document(data []byte) (*yaml.Node, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	var document, extra yaml.Node
	stream := yaml.NewDecoder(bytes.NewReader(data))
	if err := stream.Decode(&document); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, fmt.Errorf("%s. The file is not valid YAML: check its brackets and quotes, and use plain spaces, not tabs or no-break spaces", strings.TrimPrefix(err.Error(), "yaml: "))
	}
	if err := stream.Decode(&extra); !errors.Is(err, io.EOF) && (err != nil || !isNull(extra.Content[0])) {
		return nil, errors.New("the file goes on after ---. A file holds one flow")
	}
	return document.Content[0], nil
}

// parse returns a flow file's document, if it is in a format that this version reads.
func parse(data []byte) (*yaml.Node, error) {
	root, err := document(data)
	if err != nil {
		return nil, err
	}
	stated := lookUp(root, "mescla")
	if stated == nil {
		return nil, errors.New("this is not a flow file: it does not begin with mescla: 1")
	}
	if format, err := strconv.Atoi(stated.Value); format > Format {
		return nil, errorAt(stated, "the file is in format %d, and this Mescla reads up to %d. Install a newer Mescla", format, Format)
	} else if err != nil || format < 1 {
		return nil, errorAt(stated, "%q is not a format. Write mescla: %d", stated.Value, Format)
	}
	return root, nil
}

func lookUp(mapping *yaml.Node, key string) *yaml.Node {
	if mapping.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(mapping.Content, 2) {
			if resolved(pair[0]).Value == key {
				return resolved(pair[1])
			}
		}
	}
	return nil
}

func (d *decoder) node(source *yaml.Node) (node *Node, placed bool, err error) {
	id := lookUp(source, "tool")
	if id == nil {
		return nil, false, errorAt(source, "a node needs a name and a tool")
	}
	settings, known := tool.New(id.Value)
	if !known {
		var ids []string
		for _, t := range tool.All() {
			ids = append(ids, t.Spec().ID)
		}
		return nil, false, errorAt(id, "there is no tool %q. The tools are %s", id.Value, strings.Join(ids, ", "))
	}
	var head nodeHeader
	inputs := settings.Spec().Inputs
	sources := make([][]string, len(inputs))
	fields := tool.Fields(reflect.ValueOf(&head).Elem())
	for i, port := range inputs {
		into := reflect.ValueOf(&sources[i]).Elem()
		if !port.Many {
			sources[i] = []string{""}
			into = into.Index(0)
		}
		fields = append(fields, tool.Field{Key: port.Name, Value: into})
	}
	node = &Node{Tool: settings}
	node.findNumbers(source)
	if err := d.fields(source, "the tool "+id.Value, append(fields, node.fields()...)); err != nil {
		return nil, false, err
	}
	node.Name = head.Name
	for i, port := range inputs {
		for _, ref := range sources[i] {
			if ref != "" {
				node.Wires = append(node.Wires, Wire{From: ParseRef(ref), Port: port.Name})
			}
		}
	}
	d.wires += len(node.Wires)
	if err := within(d.wires, MaxWires, "wire"); err != nil {
		return nil, false, err
	}
	if len(head.At) == 2 {
		node.At = Point{head.At[0], head.At[1]}
	} else if head.At != nil {
		return nil, false, errorAt(source, "at must be two numbers, such as [80, 120]")
	}
	return node, head.At != nil, nil
}

// resolveWires checks that a node's wires start at outputs, and normalizes them.
func (f *Flow) resolveWires(node *Node) error {
	for i, wire := range node.Wires {
		from, at, err := f.Resolve(wire.From)
		if err != nil {
			return err
		}
		if len(from.Tool.Spec().Outputs) == 0 {
			return fmt.Errorf("%s has no output", from.Name)
		}
		node.Wires[i].From = from.Output(at)
	}
	return nil
}

// Encode returns a flow file's content: keys in a stable order, and defaults left out.
func Encode(f *Flow) []byte {
	nodes := &yaml.Node{Kind: yaml.SequenceNode}
	for _, node := range f.Nodes {
		nodes.Content = append(nodes.Content, encodeNode(node))
	}
	top := encodeValue(reflect.ValueOf(&header{Format: Format, Name: f.Name, Zone: f.TimeZone, Transform: f.Transform, Space: f.Space, Parameters: f.Parameters, Sets: f.Sets}).Elem())
	top.Style, top.Content = 0, append(top.Content, plain("nodes"), nodes)
	top.Content = append(top.Content, encodeValue(reflect.ValueOf(&trailer{f.Containers, f.Comments, f.StandIns, f.Tests}).Elem()).Content...)
	return printed(top)
}

func printed(top *yaml.Node) []byte {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := errors.Join(encoder.Encode(top), encoder.Close()); err != nil {
		panic(err) // the tree is made here, of valid nodes
	}
	return out.Bytes()
}

func encodeNode(node *Node) *yaml.Node {
	spec := node.Tool.Spec()
	head := nodeHeader{Name: node.Name, Tool: spec.ID, At: []int{node.At.X, node.At.Y}}
	fields := tool.Fields(reflect.ValueOf(&head).Elem())
	for _, port := range spec.Inputs {
		var refs []string
		for _, ref := range node.Sources(port.Name) {
			refs = append(refs, ref.String())
		}
		value := reflect.ValueOf(refs)
		if !port.Many && len(refs) > 0 {
			value = value.Index(0)
		}
		fields = append(fields, tool.Field{Key: port.Name, Value: value})
	}
	return &yaml.Node{Kind: yaml.MappingNode, Content: encodeFields(append(fields, node.fields()...))}
}

// Clone returns a copy that shares nothing with the flow.
func (f *Flow) Clone() *Flow {
	clone := *f
	clone.Parameters, clone.Sets = slices.Clone(f.Parameters), slices.Clone(f.Sets)
	for i, set := range f.Sets {
		clone.Sets[i].Values = maps.Clone(set.Values)
	}
	clone.StandIns, clone.Tests = f.StandIns.clone(), cloneTests(f.Tests)
	clone.Containers, clone.Comments = cloneContainers(f.Containers), slices.Clone(f.Comments)
	clone.Nodes = make([]*Node, len(f.Nodes))
	for i, node := range f.Nodes {
		clone.Nodes[i] = &Node{Name: node.Name, Tool: tool.Clone(node.Tool), Numbers: slices.Clone(node.Numbers), At: node.At, Wires: slices.Clone(node.Wires)}
	}
	return &clone
}
