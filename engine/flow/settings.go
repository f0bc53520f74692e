package flow

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"mescla/engine/enum"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// maxValues bounds a file's values after its aliases are followed.
const maxValues = 2_000_000

// A decoder fills settings from YAML. It rejects whatever it does not know, with the line.
type decoder struct{ values, bytes, wires int }

func errorAt(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", node.Line, fmt.Errorf(format, args...))
}

func resolved(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.ShortTag() == "!!null" }

// fields reads a mapping into the fields that its keys name.
func (d *decoder) fields(node *yaml.Node, owner string, fields []tool.Field) error {
	if node = resolved(node); node.Kind != yaml.MappingNode {
		return errorAt(node, "%s must be a set of keys and values", owner)
	}
	seen := map[string]bool{}
	for pair := range slices.Chunk(node.Content, 2) {
		key := resolved(pair[0]).Value
		at := slices.IndexFunc(fields, func(field tool.Field) bool { return field.Key == key })
		switch {
		case at < 0:
			known := make([]string, len(fields))
			for i, field := range fields {
				known[i] = field.Key
			}
			return errorAt(pair[0], "%s has no setting %q. Its settings are %s", owner, key, strings.Join(known, ", "))
		case seen[key]:
			return errorAt(pair[0], "%s is set twice. Remove one", key)
		}
		seen[key] = true
		if err := d.value(pair[1], key, fields[at].Value); err != nil {
			return err
		}
	}
	return nil
}

// count rejects a file that its aliases make too large.
func (d *decoder) count(node *yaml.Node) error {
	d.values, d.bytes = d.values+1, d.bytes+len(resolved(node).Value)
	switch {
	case d.values > maxValues:
		return errorAt(node, "the flow holds more than the limit of %s", schema.Count(maxValues, "value"))
	case d.bytes > MaxBytes:
		return errorAt(node, "with its aliases written out, the file is larger than the limit of %d MiB", MaxBytes>>20)
	}
	return nil
}

// name reads a key that the user has chosen.
func (d *decoder) name(key *yaml.Node) (name string, err error) {
	err = d.value(key, "a key", reflect.ValueOf(&name).Elem())
	if isNull(resolved(key)) { // which is a name like any other
		name = resolved(key).Value
	}
	return name, err
}

func (d *decoder) value(node *yaml.Node, key string, into reflect.Value) error {
	if err := d.count(node); err != nil {
		return err
	}
	node = resolved(node)
	cell, isCell := into.Addr().Interface().(*schema.Value)
	switch raw, isRaw := into.Addr().Interface().(**yaml.Node); {
	case isRaw:
		*raw = node
		return nil
	case isNull(node) && isCell:
		*cell = schema.Null
		return nil
	case isNull(node):
		return nil
	case into.Type() == reflect.TypeFor[Point]():
		return d.point(node, key, into.Addr().Interface().(*Point))
	case into.Kind() == reflect.Struct && !isCell:
		return d.fields(node, key, tool.Fields(into))
	case into.Type() == reflect.TypeFor[parameter.Given]():
		return d.given(node, key, into)
	case into.Type() == reflect.TypeFor[Tables]():
		return d.tables(node, key, into.Addr().Interface().(*Tables))
	case into.Kind() == reflect.Slice:
		return d.list(node, key, into)
	case node.Kind != yaml.ScalarNode:
		return errorAt(node, "%s takes one value, not a list. If it is text that begins with [ or {, put it in quotes", key)
	case isCell:
		*cell = schema.Text(node.Value)
		return nil
	}
	return scalar(node, key, into)
}

func (d *decoder) list(node *yaml.Node, key string, into reflect.Value) error {
	if node.Kind != yaml.SequenceNode {
		return errorAt(node, "%s must be a list, such as [a, b]", key)
	}
	if len(node.Content) > 0 {
		into.Set(reflect.MakeSlice(into.Type(), len(node.Content), len(node.Content)))
	}
	for i, item := range node.Content {
		if err := d.value(item, key, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) point(node *yaml.Node, key string, into *Point) error {
	var numbers []int
	if err := d.list(node, key, reflect.ValueOf(&numbers).Elem()); err != nil || len(numbers) != 2 {
		return errorAt(node, "%s must be two numbers, such as [80, 120]", key)
	}
	*into = Point{numbers[0], numbers[1]}
	return nil
}

// given reads a mapping whose keys are parameters' names.
func (d *decoder) given(node *yaml.Node, key string, into reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return errorAt(node, "%s must be a set of names and values, such as {env: prod}", key)
	}
	if err := within(len(node.Content)/2, parameter.Most, "parameter"); err != nil {
		return errorAt(node, "%w", err)
	}
	given := parameter.Given{}
	for pair := range slices.Chunk(node.Content, 2) {
		var value string
		name, err := d.name(pair[0])
		if err != nil {
			return err
		} else if _, seen := given[name]; seen {
			return errorAt(pair[0], "%s is set twice. Remove one", name)
		}
		if err := d.value(pair[1], name, reflect.ValueOf(&value).Elem()); err != nil {
			return err
		}
		given[name] = value
	}
	into.Set(reflect.ValueOf(given))
	return nil
}

func scalar(node *yaml.Node, key string, into reflect.Value) error {
	if setting, is := into.Interface().(enum.Setting); is {
		var names []string
		for i, option := range setting.Options() {
			if option.Name == node.Value {
				into.SetInt(int64(i))
				return nil
			} else if option.Name != "" {
				names = append(names, option.Name)
			}
		}
		return errorAt(node, "%s cannot be %q. Use one of %s", key, node.Value, strings.Join(names, ", "))
	}
	switch into.Kind() {
	case reflect.Bool:
		if node.Decode(into.Addr().Interface()) != nil {
			return errorAt(node, "%s must be true or false, not %q", key, node.Value)
		}
	case reflect.Int:
		number, err := strconv.ParseInt(node.Value, 10, 64)
		if err != nil {
			return errorAt(node, "%s must be a whole number, not %q", key, node.Value)
		}
		into.SetInt(number)
	default:
		into.SetString(node.Value)
	}
	return nil
}

func plain(value string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: value} }

func text(value string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
	// A block keeps a query readable, but cannot hold every text.
	if strings.Contains(value, "\n") && strings.TrimLeft(value, " \t\r\n\u0085\u2028\u2029") != value {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// encodeFields returns the keys and values of the fields that are not at their default.
func encodeFields(fields []tool.Field) []*yaml.Node {
	var content []*yaml.Node
	for _, field := range fields {
		node := encodeValue(field.Value)
		if !field.Value.IsZero() && (node.Kind == yaml.ScalarNode || len(node.Content) > 0) {
			content = append(content, plain(field.Key), node)
		}
	}
	return content
}

func encodeValue(value reflect.Value) *yaml.Node {
	switch typed := value.Interface().(type) {
	case enum.Setting:
		return text(typed.Options()[value.Int()].Name)
	case schema.Value:
		if typed.Null {
			return plain("null")
		}
		return text(typed.Text)
	case parameter.Given:
		mapping := &yaml.Node{Kind: yaml.MappingNode}
		for _, name := range typed.Names() {
			mapping.Content = append(mapping.Content, text(name), text(typed[name]))
		}
		return compact(mapping)
	case Point:
		return encodeValue(reflect.ValueOf([]int{typed.X, typed.Y}))
	case Tables:
		return typed.encode()
	case string:
		return text(typed)
	case bool, int:
		return plain(fmt.Sprint(typed))
	}
	if value.Kind() == reflect.Struct {
		return compact(&yaml.Node{Kind: yaml.MappingNode, Content: encodeFields(tool.Fields(value))})
	}
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for i := range value.Len() {
		list.Content = append(list.Content, encodeValue(value.Index(i)))
	}
	return compact(list)
}

// compact puts a collection of scalars on one line.
func compact(node *yaml.Node) *yaml.Node {
	if !slices.ContainsFunc(node.Content, func(item *yaml.Node) bool { return item.Kind != yaml.ScalarNode }) {
		node.Style = yaml.FlowStyle
	}
	return node
}
