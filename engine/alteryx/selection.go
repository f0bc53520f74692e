package alteryx

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/tool"
)

// A pick is a field that is kept, under a name.
type pick struct{ from, to string }

func picksOf(names []string) []pick {
	picks := make([]pick, len(names))
	for i, name := range names {
		picks[i] = pick{name, name}
	}
	return picks
}

// keep leaves a stream with just some fields, in their order. It adds no node if nothing changes.
func (s *step) keep(in stream, picks []pick) stream {
	settings, out := &tool.Select{Mode: tool.KeepListed}, in.only()
	for _, p := range picks {
		f := in.field(p.from)
		if out.has(p.to) || slices.Contains(settings.Columns, f.name) || strings.TrimSpace(p.to) == "" {
			expression.Refuse("It gives two fields the name %q, or one no name.", p.to)
		} else if p.to != f.name {
			settings.Changes = append(settings.Changes, tool.FieldChange{Column: f.name, Rename: p.to})
		}
		settings.Columns, out.fields = append(settings.Columns, f.name), append(out.fields, field{p.to, f.Type})
	}
	if len(picks) == 0 {
		expression.Refuse("It keeps no field.")
	}
	dropped := slices.DeleteFunc(in.names(), func(name string) bool { return slices.Contains(settings.Columns, name) })
	if inOrder := slices.IsSortedFunc(picks, func(a, b pick) int { return in.index(a.from) - in.index(b.from) }); inOrder && !in.open {
		if len(dropped)+len(settings.Changes) == 0 {
			return in
		}
		settings.Mode, settings.Columns = tool.DropListed, dropped
	}
	return s.then(out, settings)
}

// rename changes some names, and lets all other fields pass.
func (s *step) rename(in stream, picks ...pick) stream {
	return s.amend(in, nil, picks, false)
}

// amend drops and renames some fields, and lets all others pass. If first is set, the picked ones move to the front.
func (s *step) amend(in stream, dropped []string, picks []pick, first bool) stream {
	settings, out := &tool.Select{Columns: dropped, Reorder: first}, in
	out.fields = nil
	for _, p := range picks {
		if in = in.with(in.field(p.from)); p.from != p.to || first {
			settings.Changes = append(settings.Changes, tool.FieldChange{Column: p.from, Rename: expression.Either(p.from != p.to, p.to, "")})
		}
	}
	for _, f := range in.fields {
		if slices.Contains(dropped, f.name) {
			continue
		} else if at := slices.IndexFunc(picks, func(p pick) bool { return strings.EqualFold(p.from, f.name) }); at >= 0 {
			f.name = picks[at].to
		}
		out.fields = append(out.fields, f)
	}
	if len(dropped)+len(settings.Changes) == 0 {
		return in
	}
	return s.then(out, settings)
}

func (s *step) selection() {
	in := s.input("")
	s.give(s.selected(in, s.config, func(name string) (string, bool) { return name, in.open || in.has(name) }))
}

// selected applies a list of Select's, which Join and Append Fields also hold. find gives the stream's name for an entry.
// As in Alteryx, an entry for a field that has gone is passed over.
func (s *step) selected(in stream, list *element, find func(entry string) (name string, exists bool)) stream {
	list.oneOf("CommaDecimal", "", "False")
	list.ignore("SelectFields/SelectField@input", "SelectFields/SelectField@description")
	var picks []pick
	var listed, dropped []string
	othersAt := -1
	for _, entry := range list.all("SelectFields/SelectField") {
		name, kept, rename := entry.attribute("field"), truth("selected", entry.attribute("selected")), entry.attribute("rename")
		typeName, size, scale := entry.attribute("type"), entry.attribute("size"), entry.attribute("scale")
		if name == unknownFields {
			othersAt = expression.Either(kept, len(picks), -1)
			continue
		}
		name, exists := find(name)
		if !exists {
			continue
		}
		f := in.field(name)
		if listed = append(listed, f.name); !kept {
			dropped = append(dropped, f.name)
			continue
		} else if typeName+size != "" {
			in = s.resize(in, f, typeOf(cmp.Or(typeName, f.Name), size, scale))
		}
		picks = append(picks, pick{f.name, cmp.Or(rename, f.name)})
	}
	reordered := list.flag("OrderChanged")
	if in.open && othersAt >= 0 {
		return s.amend(in, dropped, picks, reordered)
	} else if othersAt >= 0 {
		picks = slices.Insert(picks, othersAt, picksOf(slices.DeleteFunc(in.names(), func(name string) bool { return slices.Contains(listed, name) }))...)
	}
	if !reordered && !in.open {
		slices.SortStableFunc(picks, func(a, b pick) int { return in.index(a.from) - in.index(b.from) })
	}
	return s.keep(in, distinct(picks))
}

func (s *step) resize(in stream, f field, to expression.Type) stream {
	if s.inDB() {
		return s.set(in, field{name: f.name}, castInDB(f.value().Formula, to))
	}
	s.requireConversions(in, f.value().FindNarrowing(to))
	return s.retype(in, f.name, to)
}

// distinct numbers the names that repeat.
func distinct(picks []pick) []pick {
	var named stream
	for i, p := range picks {
		picks[i].to = named.free(p.to)
		named.fields = append(named.fields, field{name: picks[i].to})
	}
	return picks
}

func (s *step) dynamicRename() {
	in := s.input("Targets")
	s.config.ignore("Fields@orderChanged")
	chosen := in.ticked(s.config.all("Fields/Field"), "name")
	picks, out := picksOf(in.closed().names()), in
	var names []string
	switch mode := s.config.oneOf("RenameMode", "FirstRow", "Formula", "Add", "Remove"); mode {
	case "FirstRow":
		s.config.ignore("Expression")
		out, names = s.firstRow(in, chosen)
	case "Formula":
		names = s.computedNames(chosen)
	default:
		names = s.affixed(chosen, mode)
	}
	for i, f := range chosen {
		picks[in.index(f.name)].to = names[i]
	}
	s.give(s.keep(out, distinct(picks)))
}

func (s *step) affixed(chosen []field, mode string) (names []string) {
	s.config.ignore("Expression")
	settings := s.config.at(map[string]string{"Add": "AddPrefixSuffix", "Remove": "RemovePrefixSuffix"}[mode])
	text, atStart := settings.text("Text"), settings.oneOf("Type", "Prefix", "Suffix") == "Prefix"
	settings.oneOf("OnError", "", "Warn", "Ignore")
	for _, f := range chosen {
		switch {
		case mode == "Add" && atStart:
			names = append(names, text+f.name)
		case mode == "Add":
			names = append(names, f.name+text)
		case atStart:
			names = append(names, strings.TrimPrefix(f.name, text))
		default:
			names = append(names, strings.TrimSuffix(f.name, text))
		}
	}
	return names
}

// computedNames runs the formula over the names, in a flow of their own.
func (s *step) computedNames(chosen []field) (names []string) {
	sideStep, name := s.newStep(s.original), field{"_CurrentField_", expression.AnyText}
	table := &tool.TextInput{Columns: []tool.TypedColumn{{Name: name.name}}}
	for _, f := range chosen {
		table.Rows = append(table.Rows, cells(f.name))
	}
	source := expression.Parse(s.config.text("Expression"))
	if source.Holds(func(n *expression.Node) bool {
		return n.Op == expression.FieldOp && !strings.EqualFold(n.Text, name.name) || expression.Varies(n.Op)
	}) {
		expression.Refuse("The new names depend on more than the old ones.")
	}
	in := sideStep.add(table).only(name)
	rows, seen := sideStep.look(sideStep.store(in, name, sideStep.scope(in).Translate(source)), 0)
	if !seen {
		expression.Refuse("The new names cannot be computed.")
	}
	for _, row := range rows.Values {
		names = append(names, row[0].Text)
	}
	return names
}

// firstRow takes names from the first row as it is now, and has the flow stop if that ever reads otherwise.
// It returns the other rows, with their numbers.
func (s *step) firstRow(in stream, chosen []field) (stream, []string) {
	s.config.oneOf("FirstRow/OnError", "", "Warn", "Ignore")
	rows, seen := s.look(in.closed(), 1)
	recorded := s.recorded("Output")
	if seen = seen && len(rows.Values) == 1; !seen && len(recorded) != len(in.fields) {
		expression.Refuse("Its names come from rows that cannot be read now, and the workflow has no record of them.")
	}
	var names []string
	tests := []string{"TRUE"}
	for _, f := range chosen {
		at := in.index(f.name)
		var text string
		if seen {
			text = rows.Values[0][at].Text
		} else {
			text = recorded[at].name
		}
		if f.Kind() == expression.Real {
			text = strings.TrimSuffix(text, ".0")
		}
		names = append(names, cmp.Or(text, blankName(recorded, at, len(in.fields))))
		tests = append(tests, "coalesce("+f.value().AsText().Formula+", '') = "+expression.Literal(text).Formula)
	}
	out, number := s.numbered(in, nil)
	return s.where(out, expression.Raw(expression.Bool, "CASE WHEN %s > 1 THEN TRUE WHEN %s THEN FALSE ELSE %s END", number.value(),
		strings.Join(tests[min(1, len(chosen)):], " AND "), expression.Stop("the first row no longer holds the names that the next node gives the fields."))), names
}

// blankName is what Alteryx calls a field whose cell is empty: Field_ and the number of fields.
func blankName(recorded []field, at, count int) string {
	if len(recorded) == count && strings.HasPrefix(recorded[at].name, "Field_") {
		return recorded[at].name
	}
	return "Field_" + strconv.Itoa(count)
}
