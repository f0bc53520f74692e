package alteryx

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/tool"
)

// A pairing is the fields of two streams side by side.
type pairing struct {
	stream
	left, right stream
	// leftPrefix and rightPrefix say, in a list of Select's, which side a field is from.
	leftPrefix, rightPrefix string
	// renamed gives each known right field's name in the pairing, by its own in lower case.
	renamed map[string]string
}

// pair names the fields as a node does that gives a prefix to the right ones that repeat.
func pair(out, left, right stream, prefix string) pairing {
	p := pairing{stream: out, left: left, right: right, renamed: map[string]string{}}
	p.fields, p.open = slices.Clone(left.fields), left.open || right.open
	for _, f := range right.fields {
		own := f.name
		for p.has(f.name) || f.name != own && right.has(f.name) {
			f.name = prefix + f.name
		}
		p.fields, p.renamed[strings.ToLower(own)] = append(p.fields, f), f.name
	}
	return p
}

func (p pairing) find(entry string) (string, bool) {
	if name, is := strings.CutPrefix(entry, p.leftPrefix); is {
		return name, p.left.open || p.left.has(name)
	}
	name, is := strings.CutPrefix(entry, p.rightPrefix)
	if !is {
		expression.Refuse("Its list of fields has %q, which is from neither input.", entry)
	}
	if !p.right.open && !p.right.has(name) {
		return "", false
	} else if p.left.has(name) {
		return cmp.Or(p.renamed[strings.ToLower(name)], p.rightPrefix+name), true
	}
	p.left.closed()
	return cmp.Or(p.renamed[strings.ToLower(name)], name), true
}

// embedded applies the Select that a Join or an Append Fields holds.
func (s *step) embedded(p pairing) stream {
	list := s.config.at("SelectConfiguration/Configuration")
	if list == nil {
		return p.stream
	}
	list.attribute("outputConnection")
	return s.selected(p.stream, list, p.find)
}

// joinKeys reads the pairs of fields to match, and makes them known on both sides.
func joinKeys(sides []*element, left, right *stream) (keys []tool.JoinKey) {
	names := map[string][]string{}
	for _, side := range sides {
		names[among("connection", side.attribute("connection"), "Left", "Right")] = side.each("Field", "field")
	}
	if len(names["Left"]) != len(names["Right"]) || len(names["Left"]) == 0 {
		expression.Refuse("Its fields to match are not in pairs.")
	}
	for i, name := range names["Left"] {
		l, r := left.field(name), right.field(names["Right"][i])
		if l.Kind().IsNumber() && r.Kind().IsText() || l.Kind().IsText() && r.Kind().IsNumber() {
			expression.Refuse("It matches %q, which is %s, with %q, which is %s.", l.name, l.Kind(), r.name, r.Kind())
		}
		*left, *right, keys = left.with(l), right.with(r), append(keys, tool.JoinKey{Left: l.name, Right: r.name})
	}
	return keys
}

func (s *step) join() {
	left, right := s.input("Left"), s.input("Right")
	settings := &tool.Join{MatchNulls: true, Sorted: true, Prefix: "Right_"}
	var leftNumber, rightNumber field
	byPosition := truth("joinByRecordPos", s.config.attribute("joinByRecordPos"))
	if byPosition {
		s.config.ignore("JoinInfo")
		left, leftNumber = s.numbered(left, nil)
		right, rightNumber = s.numbered(right, nil)
		settings.Keys = []tool.JoinKey{{Left: leftNumber.name, Right: rightNumber.name}}
	} else {
		settings.Keys = joinKeys(s.config.all("JoinInfo"), &left, &right)
	}
	joined := s.add(settings, left, right)
	p := pair(joined, left, right, settings.Prefix)
	p.leftPrefix, p.rightPrefix = "Left_", "Right_"
	for i, side := range []struct {
		anchor string
		stream
		number field
	}{{"Left", left, leftNumber}, {"Right", right, rightNumber}} {
		out := joined.port(i + 1)
		if out.fields, out.open = side.fields, side.open; byPosition && s.isRead(side.anchor) {
			out = s.drop(out, side.number.name)
		}
		s.outputs[side.anchor] = out
	}
	if len(s.out) > 0 && !s.isRead("Join") {
		s.config.ignore("SelectConfiguration")
		return
	} else if byPosition {
		p.stream = s.drop(p.stream, leftNumber.name, p.renamed[strings.ToLower(rightNumber.name)])
	}
	s.outputs["Join"] = s.embedded(p)
}

// appendFields stops at an empty source, for which Alteryx's answer is not known.
func (s *step) appendFields() {
	target, source := s.input("Targets"), s.input("Source")
	rule := &tool.Expect{MinRows: "1"}
	if s.config.oneOf("CartesianMode", "Error", "Warn", "Allow") == "Error" {
		rule.MaxRows = "16"
	}
	// The node's own prefix is in lower case, so Alteryx's is given first.
	named, prefixed := pair(stream{}, target, source, "Source_"), []pick{}
	for _, f := range source.fields {
		prefixed = append(prefixed, pick{f.name, named.renamed[strings.ToLower(f.name)]})
	}
	out := s.add(&tool.AppendFields{}, target, s.rename(s.then(source, rule), prefixed...))
	p := pair(out, target, source, "Source_")
	p.leftPrefix, p.rightPrefix = "Target_", "Source_"
	s.give(s.embedded(p))
}

func (s *step) union() {
	links := s.orderedInputs()
	mode := s.config.oneOf("Mode", "ByName", "ByPos", "Manual", "ManualDelayed")
	settings, strict := &tool.Union{}, s.config.oneOf("ByName_ErrorMode", "", "Warning", "Ignore", "Error") == "Error"
	if s.config.oneOf("ByName_OutputMode", "", "All", "Subset") == "Subset" {
		settings.By = tool.UnionByCommonName
	}
	inputs := make([]stream, len(links))
	for i, l := range links {
		inputs[i] = s.carried(l)
	}
	if mode != "ByName" {
		inputs = s.aligned(links, mode)
	}
	s.config.ignore("AutoResetMode", "MultiMetaInfo")
	out := unitedFields(inputs, settings.By, strict)
	for i := range inputs {
		for _, f := range out.fields {
			if inputs[i].has(f.name) {
				inputs[i] = s.harmonize(inputs[i], f.name, f.Type)
			}
		}
	}
	united := s.add(settings, inputs...)
	united.fields, united.open = out.fields, out.open
	s.give(united)
}

// orderedInputs are in the order that is set, or else in that of their names: #1, #2 and so on.
func (s *step) orderedInputs() []*link {
	links, order := s.inputs(""), []string{}
	for _, entry := range s.config.all("OutputOrder/Connection") {
		order = append(order, entry.value())
	}
	if len(links) == 0 {
		expression.Refuse("It has no input.")
	} else if !s.config.flag("SetOutputOrder") {
		order = nil
	}
	indexOf := func(l *link) int { return (slices.Index(order, l.name) + len(order) + 1) % (len(order) + 1) }
	slices.SortStableFunc(links, func(a, b *link) int {
		return cmp.Or(indexOf(a)-indexOf(b), len(a.name)-len(b.name), strings.Compare(a.name, b.name))
	})
	return links
}

// aligned renames each input's fields after the first that has their column, which is their position or was set by hand.
func (s *step) aligned(links []*link, mode string) (inputs []stream) {
	headings := map[int]string{}
	for _, l := range links {
		in := s.carried(l).closed()
		columns := s.columnsOf(l, in, mode)
		picks := picksOf(in.names())
		for i, p := range picks {
			if headings[columns[p.from]] == "" {
				headings[columns[p.from]] = freeName(p.from, func(name string) bool {
					return slices.ContainsFunc(slices.Collect(maps.Values(headings)), func(other string) bool { return strings.EqualFold(name, other) })
				})
			}
			picks[i].to = headings[columns[p.from]]
		}
		slices.SortStableFunc(picks, func(a, b pick) int { return columns[a.from] - columns[b.from] })
		inputs = append(inputs, s.keep(in, picks))
	}
	return inputs
}

func (s *step) columnsOf(l *link, in stream, mode string) map[string]int {
	columns := map[string]int{}
	if mode == "ByPos" {
		for i, f := range in.fields {
			columns[f.name] = i
		}
		return columns
	}
	for _, record := range s.config.all("MultiMetaInfo/MetaInfo") {
		for _, entry := range record.all("RecordInfo/Field") {
			if record.attribute("name") == l.name && entry.attribute("column") != "" {
				columns[in.field(entry.attribute("name")).name] = whole("column", entry.attribute("column"))
			}
		}
	}
	if len(columns) != len(in.fields) {
		expression.Refuse("Its input %s has other fields than those that were arranged by hand.", l.name)
	}
	return columns
}

func unitedFields(inputs []stream, by tool.UnionBy, strict bool) (out stream) {
	out.open = slices.ContainsFunc(inputs, func(in stream) bool { return in.open })
	for _, in := range inputs {
		for _, f := range in.fields {
			lacking := slices.ContainsFunc(inputs, func(other stream) bool { return !other.open && !other.has(f.name) })
			switch {
			case strict && (lacking || out.open):
				expression.Refuse("It is set to fail when its inputs' fields differ, and they do or may.")
			case lacking && by == tool.UnionByCommonName:
			case slices.ContainsFunc(inputs, func(other stream) bool { return other.open && !other.has(f.name) }):
				out = out.with(field{name: f.name})
			case out.has(f.name):
				out = out.with(field{f.name, expression.Common(out.field(f.name).Type, f.Type)})
			default:
				out = out.with(f)
			}
		}
	}
	return out
}
