package flow

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// NodePrefix begins a key that names a node, where a table has the same name.
const NodePrefix = "node "

// Test is a local run with fixed data, and the result that it must have.
type Test struct {
	Name       string          `key:"name"`
	Parameters parameter.Given `key:"parameters"`
	// Now is the moment that now() gives, in RFC 3339. Empty is the present.
	Now    string `key:"now"`
	Given  Tables `key:"given"`
	Expect Tables `key:"expect"`
}

// Tables are rows under the names of the tables or nodes that they stand for.
type Tables []Table

// Table is a file's rows, or typed ones. For a file, Columns fix some of the types.
type Table struct {
	Key     string
	Path    string             `key:"path"`
	Columns []tool.TypedColumn `key:"columns"`
	Rows    [][]schema.Value   `key:"rows"`
}

// Index returns the position of a key, in any case, or -1.
func (t Tables) Index(key string) int {
	return slices.IndexFunc(t, func(table Table) bool { return strings.EqualFold(table.Key, key) })
}

// Without returns the tables but the one that has a key.
func (t Tables) Without(key string) Tables {
	return slices.DeleteFunc(slices.Clone(t), func(table Table) bool { return strings.EqualFold(table.Key, key) })
}

// With returns the tables with one added, or put in the place of that with its key.
func (t Tables) With(table Table) Tables { return append(t.Without(table.Key), table) }

func (t Tables) clone() Tables {
	clone := slices.Clone(t)
	for i, table := range t {
		typed := tool.Clone(&tool.TextInput{Columns: table.Columns, Rows: table.Rows})
		clone[i].Columns, clone[i].Rows = typed.Columns, typed.Rows
	}
	return clone
}

func cloneTests(tests []Test) []Test {
	clone := slices.Clone(tests)
	for i, test := range tests {
		clone[i].Parameters, clone[i].Given, clone[i].Expect = maps.Clone(test.Parameters), test.Given.clone(), test.Expect.clone()
	}
	return clone
}

// Test returns the test that has a name, or nil.
func (f *Flow) Test(name string) *Test {
	if at := slices.IndexFunc(f.Tests, func(test Test) bool { return test.Name == name }); at >= 0 {
		return &f.Tests[at]
	}
	return nil
}

// CheckTestName returns why a new test could not have a name, or nil.
func (f *Flow) CheckTestName(name string) error {
	switch {
	case strings.TrimSpace(name) == "":
		return errors.New("a test needs a name")
	case f.Test(name) != nil:
		return fmt.Errorf("another test is named %q. Give each its own name", name)
	}
	return nil
}

func (f *Flow) addTest(test Test) error {
	if _, err := time.Parse(time.RFC3339Nano, test.Now); test.Now != "" && err != nil {
		return fmt.Errorf("now cannot be %q. Write a moment such as 2026-12-31T09:30:00Z", test.Now)
	}
	err := f.CheckTestName(test.Name)
	f.Tests = append(f.Tests, test)
	return err
}

// tables returns every stand-in and expected table.
func (f *Flow) tables() (all []*Table) {
	lists := []Tables{f.StandIns}
	for _, test := range f.Tests {
		lists = append(lists, test.Given, test.Expect)
	}
	for _, list := range lists {
		for i := range list {
			all = append(all, &list[i])
		}
	}
	return all
}

// NamesTable reports whether a key names a table as one of the flow's nodes does.
func (f *Flow) NamesTable(key string) bool {
	for _, text := range f.texts() {
		if text.Edit == tool.TableName && !text.Idle && strings.EqualFold(f.current(*text.Value), f.current(key)) {
			return true
		}
	}
	return false
}

// NodeKey returns the key that names a node.
func (f *Flow) NodeKey(node string) string {
	if f.NamesTable(node) {
		return NodePrefix + node
	}
	return node
}

// KeyedNode returns the node that a key names, or nil. A table's name wins over a node's.
func (f *Flow) KeyedNode(key string) *Node {
	if name, prefixed := strings.CutPrefix(key, NodePrefix); prefixed && f.Node(name) != nil {
		return f.Node(name)
	} else if node := f.Node(key); node != nil && !f.NamesTable(key) {
		return node
	}
	return nil
}

func (d *decoder) tables(node *yaml.Node, key string, into *Tables) error {
	if node.Kind != yaml.MappingNode {
		return errorAt(node, "%s must be a set of tables and their files, such as {prices: before.csv}", key)
	}
	if err := within(len(node.Content)/2, MaxNodes, "table"); err != nil {
		return errorAt(node, "%w", err)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		name, err := d.name(pair[0])
		if err != nil {
			return err
		}
		table := Table{Key: name}
		value := reflect.ValueOf(&table).Elem()
		if resolved(pair[1]).Kind == yaml.ScalarNode {
			value = reflect.ValueOf(&table.Path).Elem()
		}
		switch err := d.value(pair[1], table.Key, value); {
		case err != nil:
			return err
		case seen[strings.ToLower(name)]:
			return errorAt(pair[0], "%s is set twice. Remove one", table.Key)
		case table.Path != "" && len(table.Rows) > 0:
			return errorAt(pair[0], "%s has both a path and rows. Remove one of them", table.Key)
		}
		*into, seen[strings.ToLower(name)] = append(*into, table), true
	}
	return nil
}

func (t Tables) encode() *yaml.Node {
	mapping := &yaml.Node{Kind: yaml.MappingNode}
	for _, table := range t {
		value := text(table.Path)
		if table.Path == "" || len(table.Columns) > 0 {
			value = encodeValue(reflect.ValueOf(&table).Elem())
		}
		mapping.Content = append(mapping.Content, text(table.Key), value)
	}
	return compact(mapping)
}
