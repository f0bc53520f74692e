package expression

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/lazy"
)

var patternFunctions = map[string]function{
	"regex_match": {2, 3, func(a []Value) Value { return patternOf(a, 2).Matches(a[0]) }},
	"regex_replace": {3, 4, func(a []Value) Value {
		return patternOf(a, 3).Replace(a[0], a[2].written("The replacement"))
	}},
	"regex_countmatches": {2, 3, func(a []Value) Value {
		p := patternOf(a, 2)
		return made(Whole, "coalesce(regexp_count(%s, %s), 0)", p.subject(a[0]), p.around("", "")).certain()
	}},
}

func patternOf(a []Value, option int) Pattern {
	return ReadPattern(a[1].written("The regular expression"), flag(a, option, true))
}

// Pattern is a regular expression of Alteryx's, which is Boost's in Perl syntax, respelled for Java.
type Pattern struct {
	flags, body string
	// anchored says that it has ^ or $, which in Alteryx may also match at each line.
	anchored bool
	// groups are the offsets in the body at which each group's content begins.
	groups []int
}

var (
	patternPiece = lazy.Regexp(`(?s)^(?:\[:\w+:\]|\\x[[:xdigit:]]{2}|\\x\{[[:xdigit:]]+\}|\\.|\[\^?\]?|.)`)
	// namedClasses hold what stands in a class for each name. Letters are those of any script.
	namedClasses = map[string]string{
		`\w`: `\p{L}\d_`, `\u`: `\p{Lu}`, `\l`: `\p{Ll}`, "[:alpha:]": `\p{L}`, "[:alnum:]": `\p{L}\d`, "[:digit:]": `\d`, "[:upper:]": `\p{Lu}`,
		"[:lower:]": `\p{Ll}`, "[:space:]": `\s`, "[:blank:]": ` \t`, "[:punct:]": `\p{Punct}`, "[:xdigit:]": `\p{XDigit}`, "[:word:]": `\p{L}\d_`,
	}
	sameEscape = lazy.Regexp(`^\\(?:[dDsSbBAztnrf]|x.+|[^\pL\pN<>'` + "`" + `])$`)
)

// ReadPattern reads a regular expression, in which a dot also matches a line break.
func ReadPattern(source string, ignoreCase bool) Pattern {
	p, inClass := Pattern{flags: Either(ignoreCase, "(?ius)", "(?s)")}, false
	var body strings.Builder
	for source != "" {
		piece := patternPiece().FindString(source)
		if inClass && piece[0] == '[' && namedClasses[piece] == "" {
			piece = "["
		}
		source = source[len(piece):]
		class := namedClasses[piece]
		if ignoreCase && strings.HasPrefix(class, `\p{L`) && !strings.HasPrefix(class, `\p{L}`) {
			class = `\p{L}`
		}
		switch {
		case class != "" && inClass:
			piece = class
		case class != "" && piece[0] == '\\':
			piece = "[" + class + "]"
		case piece == `\W` && !inClass:
			piece = "[^" + namedClasses[`\w`] + "]"
		case strings.HasPrefix(piece, "[:"), piece[0] == '\\' && !sameEscape().MatchString(piece), inClass && piece == "[" && strings.HasPrefix(source, ":"):
			Refuse("The regular expression has %s, which is not converted there.", piece)
		case inClass && (piece == "[" || piece == "&"):
			piece = `\` + piece
		case inClass:
			inClass = piece != "]"
		case piece[0] == '[':
			piece, inClass = strings.Replace(piece, "]", `\]`, 1), true
		case piece == "^" || piece == "$":
			p.anchored = true
		case piece == "(" && !strings.HasPrefix(source, "?"):
			p.groups = append(p.groups, body.Len()+1)
		}
		body.WriteString(piece)
	}
	p.body = body.String()
	return p
}

// around puts the pattern between two others.
func (p Pattern) around(before, after string) string {
	return rawText(p.flags + before + p.body + after)
}

// rawText formats a text with its backslashes single, where that is possible.
func rawText(text string) string {
	if strings.ContainsAny(text, "'\r\n") || strings.Contains(text, "$$") {
		return formula.QuoteText(text)
	}
	return "r'" + text + "'"
}

func (p Pattern) subject(v Value) Value {
	if v = v.text(); p.anchored {
		return v.unless(v.operand()+` RLIKE r'[\r\n]'`, "a text has several lines, and Alteryx may match ^ and $ at each. Rewrite the pattern.")
	}
	return v
}

// Matches tests the whole of a text.
func (p Pattern) Matches(text Value) Value {
	inner := strings.TrimSuffix(strings.TrimPrefix(p.body, "^"), "$")
	if p.anchored && !strings.ContainsAny(strings.ReplaceAll(inner, "[^", ""), "^$") && !strings.HasSuffix(inner, `\`) {
		p.body, p.anchored = inner, false
	}
	return test("%s RLIKE %s", p.subject(text).operand(), p.around(`\A(?:`, `)\z`))
}

// Found tests for a match anywhere in a text.
func (p Pattern) Found(text Value) Value {
	return test("%s RLIKE %s", p.subject(text).operand(), p.around("", ""))
}

// lastGroup is the last that the local engine can name. The groups before a later one are made to capture nothing.
const lastGroup = 9

// Group is a group of the first match, or NULL if there is no match.
func (p Pattern) Group(text Value, group int) Value {
	if group > lastGroup && group <= len(p.groups) && len(p.groups) == p.tree().MaxCap() {
		for _, at := range slices.Backward(p.groups[:group-1]) {
			p.body = p.body[:at] + "?:" + p.body[at:]
		}
		group = 1
	}
	part := made(Text, "CASE WHEN %s THEN regexp_extract(%s, %s, %d) END", p.Found(text), text.text(), p.around("", ""), group)
	part.longest = text.text().longest
	return part
}

var replacementPiece = lazy.Regexp(`(?s)[$\\]\d+|\$\{\d+\}|\$[&$+'{` + "`" + `]?|\\.?`)

// Replace replaces every match.
func (p Pattern) Replace(text Value, replacement string) Value {
	replacement = replacementPiece().ReplaceAllStringFunc(replacement, func(piece string) string {
		if group, err := strconv.Atoi(piece[1:]); err == nil && group <= p.tree().MaxCap() {
			return "$" + piece[1:]
		}
		same, known := map[string]string{"$&": "$0", "$$": `\$`, "$": `\$`, `\n`: "\n", `\r`: "\r", `\t`: "\t"}[piece]
		if !known && (len(piece) != 2 || piece[0] != '\\' || !strings.ContainsAny(piece[1:], `\$()[].,-/?:|`)) {
			Refuse("The replacement has %s, which is not converted.", piece)
		} else if !known {
			return piece
		}
		return same
	})
	return made(Text, "regexp_replace(%s, %s, %s)", p.subject(text), p.around("", ""), Literal(replacement))
}

// These set parts of a text apart. They are the record and unit separators, which ordinary text does not hold.
const (
	Opening = "\x1e"
	Mark    = "\x1f"
)

// Tokens lists every match, or its group if the pattern has one, with a Mark between them. With no match it is NULL.
func (p Pattern) Tokens(text Value) Value {
	tree := p.tree()
	token := tree
	for token.Op != syntax.OpCapture && tree.MaxCap() == 1 {
		for _, sub := range token.Sub {
			if sub.MaxCap() == 1 {
				token = sub
			}
		}
	}
	if tree.MaxCap() > 1 || regexp.MustCompile(token.String()).MatchString("") {
		Refuse("Tokenize converts for a pattern with at most one group, which cannot match empty text.")
	}
	marked := made(Text, "regexp_replace(%s, %s, %s)", p.subject(text), p.around(".*?(", ")|.+"), Literal("$"+strconv.Itoa(tree.MaxCap()+1)+Mark))
	return made(Text, "nullif(rtrim(%s, %s), '')", Literal(Mark), marked)
}

func (p Pattern) tree() *syntax.Regexp {
	tree, err := syntax.Parse(strings.NewReplacer(`\p{Punct}`, "[:punct:]", `\p{XDigit}`, "[:xdigit:]").Replace(p.body), syntax.Perl)
	if err != nil {
		Refuse("The regular expression cannot be converted: %v.", err)
	}
	return tree
}

// ReplaceOnly gives the replacements of the matches, without the text around them.
func (p Pattern) ReplaceOnly(text Value, replacement string) Value {
	marked := p.Replace(text, Opening+replacement+Mark)
	return made(Text, "regexp_replace(concat(%s, %s, %s), %s, '')", Literal(Mark), marked, Literal(Opening), Literal(Mark+"[^"+Opening+"]*"+Opening))
}
