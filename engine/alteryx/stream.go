package alteryx

import (
	"slices"
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/flow"
	"mescla/engine/schema"
)

// unknownFields stands, in a list of fields, for all that the list does not name.
const unknownFields = "*Unknown"

// A field has the type that it would have in Alteryx.
type field struct {
	name string
	expression.Type
}

func (f field) value() expression.Value { return expression.Field(f.name, f.Type) }

// A stream is an output of a node, and what is known of its rows.
type stream struct {
	node   *flow.Node
	output int
	fields []field
	// open says that it may have more fields than those.
	open bool
	// remote says that a database or a placeholder lies upstream, and filed that a file does.
	remote, filed bool
}

func (in stream) ref() flow.Ref {
	if in.node == nil {
		return flow.Ref{}
	}
	return in.node.Output(in.output)
}

func (in stream) port(output int) stream {
	in.output = output
	return in
}

func (in stream) index(name string) int {
	return slices.IndexFunc(in.fields, func(f field) bool { return strings.EqualFold(f.name, name) })
}

func (in stream) has(name string) bool { return in.index(name) >= 0 }

// field rejects a name that the stream is known to lack.
func (in stream) field(name string) field {
	if at := in.index(name); at >= 0 {
		return in.fields[at]
	} else if !in.open || name == "" {
		expression.Refuse("It needs the field %q, which its input does not have.", name)
	}
	return field{name: name}
}

// named returns some fields' names as the stream has them.
func (in stream) named(names []string) (resolved []string) {
	for _, name := range names {
		resolved = append(resolved, in.field(name).name)
	}
	return resolved
}

func (in stream) names() (names []string) {
	for _, f := range in.fields {
		names = append(names, f.name)
	}
	return names
}

// with changes the types of the fields that it has, and adds the others.
func (in stream) with(fields ...field) stream {
	in.fields = slices.Clone(in.fields)
	for _, f := range fields {
		if at := in.index(f.name); at >= 0 {
			in.fields[at].Type = f.Type
		} else {
			in.fields = append(in.fields, f)
		}
	}
	return in
}

// only is a stream that has just some fields.
func (in stream) only(fields ...field) stream {
	in.fields, in.open = fields, false
	return in
}

// closed rejects a stream whose fields are not all known.
func (in stream) closed() stream {
	if in.open {
		expression.Refuse("It depends on which fields its input has, and those are not known before the flow runs.")
	}
	return in
}

// free returns the name that Alteryx gives a new field.
func (in stream) free(name string) string { return freeName(name, in.has) }

// spare names a field that a step needs for a moment.
func (in stream) spare(purpose string) string { return in.free("_" + purpose) }

// freeName numbers a name that is taken: Name2, or Name1_2 after a digit.
func freeName(base string, taken func(string) bool) string {
	name := base
	if strings.TrimRight(base, "0123456789") != base {
		base += "_"
	}
	for n := 2; taken(name); n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}

// ticked returns the fields that a list of ticks chooses, in the stream's order.
func (in stream) ticked(list []*element, key string) (chosen []field) {
	ticks := map[string]bool{}
	for _, entry := range list {
		name, selected := entry.attribute(key), entry.attribute("selected")
		if ticks[strings.ToLower(name)] = selected == "" || truth("selected", selected); in.open && name != unknownFields {
			in = in.with(in.field(name))
		}
	}
	others := ticks[strings.ToLower(unknownFields)]
	if others {
		in.closed()
	}
	for _, f := range in.fields {
		if tick, listed := ticks[strings.ToLower(f.name)]; tick || !listed && others {
			chosen = append(chosen, f)
		}
	}
	return chosen
}

// columns are the fields whose types are known, and whether that is all.
func (in stream) columns() (columns schema.Columns, all bool) {
	for _, f := range in.fields {
		if f.Kind() != expression.Unknown {
			columns = append(columns, schema.Column{Name: f.name, Type: f.Held()})
		}
	}
	return columns, !in.open && len(columns) == len(in.fields)
}

// typeOf reads a type from its name, and a size such as 254 or 19.6.
func typeOf(name, size, scale string) expression.Type {
	digits, decimals, dotted := strings.Cut(size, ".")
	if dotted {
		scale = decimals
	}
	return expression.TypeOf(name, whole("size", digits), whole("scale", scale))
}

func typeAt(e *element) expression.Type {
	return typeOf(e.attribute("type"), e.attribute("size"), e.attribute("scale"))
}
