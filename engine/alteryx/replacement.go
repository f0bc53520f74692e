package alteryx

import (
	"regexp"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/lazy"
	"mescla/engine/tool"
)

// maxReplacements keeps the formulas of one node few enough to read.
const maxReplacements = 200

// A lookup converts Find Replace.
type lookup struct {
	*step
	target, source stream
	within, sought field
	// mode is FindAny, FindBegin or FindWhole.
	mode                   string
	ignoreCase, wholeWords bool
}

func (s *step) findReplace() {
	l := &lookup{
		step: s, target: s.input("Targets"), source: s.input("Source"), mode: s.config.oneOf("FindMode", "FindAny", "FindBegin", "FindWhole"),
		ignoreCase: s.config.flag("NoCase"), wholeWords: s.config.flag("MatchWholeWord"),
	}
	l.within, l.sought = l.target.field(s.config.text("FieldFind")), l.source.field(s.config.text("FieldSearch"))
	appended := l.source.named(s.config.each("ReplaceAppendFields/Field", "field"))
	replacement, every := s.config.text("ReplaceFoundField"), s.config.flag("ReplaceMultipleFound")
	switch {
	case s.config.oneOf("ReplaceMode", "Replace", "Append") == "Append":
		out, number := l.matched(appended)
		s.give(s.drop(out, number...))
	case l.mode == "FindWhole":
		found := field{l.target.spare("replacement"), expression.AnyText}
		l.source = s.set(l.source, found, expression.Raw(expression.Text, "coalesce(%s, '')", l.source.field(replacement).value().AsText()))
		out, spares := l.matched([]string{found.name})
		s.give(s.drop(s.store(out, l.within, expression.Raw(expression.Text, "coalesce(%s, %s)", found.value(), l.within.value().AsText())), append(spares, found.name)...))
	case !every && l.mode == "FindAny":
		expression.Refuse("It replaces only one of the items that are found, and which one is not known.")
	default:
		s.give(l.replaced(l.source.field(replacement)))
	}
}

func (l *lookup) key(f field) expression.Value {
	text := f.value().AsText()
	if l.wholeWords && l.mode != "FindWhole" { // a mark on both sides of each word, so that only whole ones match
		text = expression.Raw(expression.Text, `regexp_replace(%s, r'[\p{L}\d]+', %s)`, text, expression.Literal(expression.Opening+"$0"+expression.Mark))
	}
	if l.ignoreCase {
		return expression.Raw(expression.Text, "lower(%s)", text)
	}
	return text
}

// matched adds to each row some fields of the one source row that it matches. Several matches stop the run.
func (l *lookup) matched(requested []string) (out stream, spares []string) {
	key, probe := field{l.target.spare("sought"), expression.AnyText}, field{l.target.spare("text"), expression.AnyText}
	picks := []pick{{key.name, key.name}}
	for _, name := range requested {
		picks = append(picks, pick{name, l.target.free(name)})
	}
	source := l.keep(l.set(l.source, key, expression.Raw(expression.Text, "nullif(%s, '')", l.key(l.sought))), picks)
	source = l.then(source, &tool.Unique{})
	target, number := l.numbered(l.set(l.target, probe, l.key(l.within)), nil)
	keys := []tool.JoinKey{{Left: probe.name, Right: key.name}}
	if l.mode != "FindWhole" {
		pairs := l.add(&tool.AppendFields{}, l.keep(target, picksOf([]string{number.name, probe.name})), source).with(source.fields...)
		pairs = l.where(pairs, expression.Raw(expression.Bool, "%s(%s, %s)", map[string]string{"FindAny": "contains", "FindBegin": "startswith"}[l.mode], probe.value(), key.value()))
		source, keys = l.drop(pairs, probe.name), []tool.JoinKey{{Left: number.name, Right: number.name}}
	}
	out = l.add(&tool.Join{Keys: keys, Kind: option[tool.JoinKind]("left")}, target, source).with(source.fields...)
	l.note("If a row matches several rows of the list, the run stops. Alteryx took one of them.")
	return l.then(out, &tool.Expect{Unique: []string{number.name}}), []string{number.name, probe.name, key.name}
}

// replaced writes a typed-in list out as formulas, provided that the order of its replacements cannot matter.
func (l *lookup) replaced(replacement field) stream {
	sideStep := l.newStep(l.original)
	list := sideStep.store(sideStep.store(l.source, field{"_sought", expression.AnyText}, l.sought.value()), field{"_found", expression.AnyText}, replacement.value())
	rows, seen := sideStep.look(sideStep.keep(list, picksOf([]string{"_sought", "_found"})), maxReplacements+1)
	if !seen || l.source.filed || len(rows.Values) > maxReplacements {
		expression.Refuse("Replacing parts of a text converts only for a list of up to %d rows that is typed into the workflow.", maxReplacements)
	}
	out, text := l.target, field{l.within.name, expression.AnyText}
	out = l.retype(out, text.name, text.Type)
	for i, row := range rows.Values {
		if row[0].Text == "" {
			continue
		}
		pattern := l.pattern(row[0].Text)
		matcher := regexp.MustCompile(pattern)
		for j, other := range rows.Values {
			if i != j && (matcher.MatchString(other[0].Text) || matcher.MatchString(other[1].Text)) {
				expression.Refuse("Its list has %q inside another item, so the result depends on an order that is not known.", row[0].Text)
			}
		}
		out = l.set(out, text, expression.Raw(expression.Text, "regexp_replace(%s, %s, %s)", text.value(),
			expression.Literal(strings.Replace(pattern, "(?i)", "(?iu)", 1)), expression.Literal(strings.NewReplacer(`\`, `\\`, "$", `\$`).Replace(row[1].Text))))
	}
	l.note("The list of replacements is written into this node, so a change to the list's own node has no effect.")
	return l.retype(out, text.name, l.within.Type)
}

var wordEnds = lazy.Regexp(`(?s)^\w(.*\w)?$`)

func (l *lookup) pattern(sought string) string {
	pattern := regexp.QuoteMeta(sought)
	if l.wholeWords && !wordEnds().MatchString(sought) {
		expression.Refuse("It matches whole words, and %q does not begin and end as one.", sought)
	} else if l.wholeWords {
		pattern = `\b` + pattern + `\b`
	}
	return expression.Either(l.ignoreCase, "(?i)", "") + map[string]string{"FindBegin": "^"}[l.mode] + pattern
}
