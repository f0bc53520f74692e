package flow

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"mescla/engine/enum"
	"mescla/engine/schema"
)

// Difference is one thing in which two flows differ. Before or After is empty where the thing is absent or at its default.
type Difference struct {
	// Subject is "flow", "parameter NAME", "set NAME", "node NAME", "stand-in KEY" or "test NAME".
	Subject string
	// Setting is empty if only one flow has the subject.
	Setting       string
	Before, After string
}

// What is the setting that differs, or else says that the subject was added or removed.
func (d Difference) What() string {
	if d.Before == "" {
		return cmp.Or(d.Setting, "(added)")
	}
	return cmp.Or(d.Setting, "(removed)")
}

// A part is a subject, or one of its settings.
type part struct {
	name, text string
	settings   []part
}

// Compare lists the nodes, settings and parameters in which two flows differ. Where the nodes lie does not count.
func Compare(before, after *Flow) []Difference {
	var differences []Difference
	eachPair(parts(before), parts(after), func(subject string, a, b part) {
		if a.name == "" || b.name == "" {
			differences = append(differences, Difference{Subject: subject, Before: a.text, After: b.text})
			return
		}
		eachPair(a.settings, b.settings, func(setting string, a, b part) {
			if a.text != b.text {
				differences = append(differences, Difference{Subject: subject, Setting: setting, Before: a.text, After: b.text})
			}
		})
	})
	return differences
}

// eachPair visits each name with the parts that have it. A part that is absent is zero.
func eachPair(before, after []part, visit func(name string, a, b part)) {
	unpaired := make(map[string]part, len(after))
	for _, b := range after {
		unpaired[b.name] = b
	}
	for _, a := range before {
		visit(a.name, a, unpaired[a.name])
		delete(unpaired, a.name)
	}
	for _, b := range after {
		if _, alone := unpaired[b.name]; alone {
			visit(b.name, part{}, b)
		}
	}
}

func parts(f *Flow) []part {
	all := []part{{name: "flow", settings: []part{
		{name: ZoneKey, text: f.TimeZone}, {name: "folder", text: f.Dir},
		{name: "transform", text: enum.Of(f.Transform).Name}, {name: "space", text: f.Space},
	}}}
	for _, p := range f.Parameters {
		all = append(all, subject("parameter "+p.Name, encodeValue(reflect.ValueOf(p))))
	}
	for _, set := range f.Sets {
		all = append(all, subject("set "+set.Name, encodeValue(reflect.ValueOf(set))))
	}
	disabled := f.Disabled()
	for _, node := range f.Nodes {
		settings := encodeNode(node)
		if disabled[node.Name] {
			settings.Content = append(settings.Content, plain("disabled"), plain("true"))
		}
		all = append(all, subject("node "+node.Name, settings))
	}
	for _, table := range f.StandIns {
		all = append(all, subject("stand-in "+table.Key, encodeValue(reflect.ValueOf(table))))
	}
	for _, test := range f.Tests {
		all = append(all, subject("test "+test.Name, encodeValue(reflect.ValueOf(test))))
	}
	return all
}

func subject(name string, mapping *yaml.Node) part {
	settings := slices.DeleteFunc(settingsOf("", mapping), func(setting part) bool { return setting.name == "name" || setting.name == "at" })
	texts := make([]string, len(settings))
	for i, setting := range settings {
		texts[i] = setting.name + ": " + setting.text
	}
	return part{name: name, text: "{" + strings.Join(texts, ", ") + "}", settings: settings}
}

func settingsOf(prefix string, mapping *yaml.Node) []part {
	var settings []part
	for pair := range slices.Chunk(mapping.Content, 2) {
		switch name, value := prefix+pair[0].Value, pair[1]; value.Kind {
		case yaml.MappingNode:
			settings = append(settings, settingsOf(name+".", value)...)
		case yaml.ScalarNode:
			settings = append(settings, part{name: name, text: value.Value})
		default:
			value.Style = yaml.FlowStyle
			settings = append(settings, part{name: name, text: strings.TrimSpace(string(printed(value)))})
		}
	}
	return settings
}

// DifferenceRows lists differences for a person, under the names of the two flows.
func DifferenceRows(differences []Difference, before, after string) schema.Rows {
	rows := make([][]string, len(differences))
	for i, d := range differences {
		rows[i] = []string{d.Subject, d.What(), d.Before, d.After}
	}
	return schema.TextRows([]string{"where", "setting", before, after}, rows)
}
