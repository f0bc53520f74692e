package flow

import (
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"mescla/engine/parameter"
	"mescla/engine/tool"
)

// Number is a text with a reference, in place of one of a tool's own whole numbers. Those inside lists take none.
type Number struct{ Key, Text string }

// Number returns the text that stands in for a whole number, or nothing.
func (n *Node) Number(key string) string {
	if at := slices.IndexFunc(n.Numbers, func(number Number) bool { return number.Key == key }); at >= 0 {
		return n.Numbers[at].Text
	}
	return ""
}

// SetNumber puts a text in place of a whole number. An empty text lets the tool's own number count again.
func (n *Node) SetNumber(key, text string) {
	if n.Numbers = slices.DeleteFunc(n.Numbers, func(number Number) bool { return number.Key == key }); text != "" {
		n.Numbers = append(n.Numbers, Number{key, text})
	}
}

// findNumbers notes the whole numbers in whose place a node's source has a reference.
func (n *Node) findNumbers(source *yaml.Node) {
	for _, field := range tool.FieldsOf(n.Tool) {
		if value := lookUp(source, field.Key); value != nil && field.Value.Type() == reflect.TypeFor[int]() && strings.Contains(value.Value, parameter.Mark) {
			n.SetNumber(field.Key, value.Value)
		}
	}
}

// fields returns the node's settings as the file has them.
func (n *Node) fields() []tool.Field {
	fields := tool.FieldsOf(n.Tool)
	for i, field := range fields {
		if text := n.Number(field.Key); text != "" {
			fields[i].Value = reflect.ValueOf(&text).Elem()
		}
	}
	return fields
}
