package flow

import (
	"slices"
	"strings"

	"mescla/engine/tool"
)

// connections returns the setting of each node that names a connection, in the flow's order.
func (f *Flow) connections() []*string {
	var settings []*string
	for _, node := range f.Nodes {
		for _, field := range tool.FieldsOf(node.Tool) {
			if field.Edit == tool.Connection {
				settings = append(settings, field.Value.Addr().Interface().(*string))
			}
		}
	}
	return settings
}

// Connections returns, once each, the connections that the nodes name with the flow's values.
func (f *Flow) Connections() []string {
	var names []string
	for _, setting := range f.connections() {
		if name, err := f.Values().Text(*setting); err == nil && name != "" && !slices.ContainsFunc(names, named(name)) {
			names = append(names, name)
		}
	}
	return names
}

func named(name string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(name, other) }
}

// Uses reports whether a node names a connection.
func (f *Flow) Uses(connection string) bool {
	return slices.ContainsFunc(f.Connections(), named(connection))
}

// LastConnection returns the setting of the newest node that has a connection, or nothing.
func (f *Flow) LastConnection() string {
	if settings := f.connections(); len(settings) > 0 {
		return *settings[len(settings)-1]
	}
	return ""
}

// ReplaceConnection names another connection wherever a node, or the parameter that a node's connection is, names one.
// It reports whether any did.
func (f *Flow) ReplaceConnection(from, to string) (replaced bool) {
	replace := func(name string) string {
		if !strings.EqualFold(name, from) {
			return name
		}
		replaced = true
		return to
	}
	for _, setting := range f.connections() {
		p := f.holder(*setting)
		if p == nil {
			*setting = replace(*setting)
			continue
		}
		p.Value = replace(p.Value)
		for _, set := range f.Sets {
			if value, has := set.Values[p.Name]; has {
				set.Values[p.Name] = replace(value)
			}
		}
	}
	return replaced
}
