package formula

import (
	"errors"
	"fmt"
	resyntax "regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"mescla/engine/lazy"
)

// javaPattern is a Java regular expression, rewritten for RE2, which DuckDB uses.
type javaPattern struct {
	re2  string
	tree *resyntax.Regexp
	// obstacle is the construct that RE2 lacks, if there is one.
	obstacle string
	// unsure are patterns for the texts on which the two would disagree.
	unsure []string
}

const (
	lineEnds     = `\n\r\x{85}\x{2028}\x{2029}`
	rareLineEnds = `\x{85}\x{2028}\x{2029}`
)

// javaClasses are the contents of the classes that an escape or \p{...} names.
var javaClasses = map[string]string{
	"d": `0-9`, "w": `0-9A-Za-z_`, "s": `\t-\r `, "v": `\n-\r` + rareLineEnds,
	"h":     `\t \xA0\x{1680}\x{180E}\x{2000}-\x{200A}\x{202F}\x{205F}\x{3000}`,
	"Lower": `a-z`, "Upper": `A-Z`, "Alpha": `A-Za-z`, "Digit": `0-9`, "Alnum": `0-9A-Za-z`, "ASCII": `\x00-\x7F`, "Punct": `[:punct:]`,
	"Graph": `!-~`, "Print": ` -~`, "Blank": `\t `, "Cntrl": `\x00-\x1F\x7F`, "XDigit": `0-9A-Fa-f`, "Space": `\t-\r `,
}

var (
	groupOpening    = lazy.Regexp(`^(?:\?<[A-Za-z][A-Za-z0-9]*>|\?([a-zA-Z]*)(?:-([a-zA-Z]*))?([:)])|[^?]|$)`)
	repetition      = lazy.Regexp(`^(?:[*+?]|\{\d+(?:,\d*)?\})[?+]?`)
	characterEscape = lazy.Regexp(`^(?:x([[:xdigit:]]{2})|x\{([[:xdigit:]]{1,6})\}|u([[:xdigit:]]{4})|0([0-3][0-7]{2}|[0-7]{1,2}))`)
	propertyName    = lazy.Regexp(`^(?:\{(\w+)\}|([A-Z]))`)
	controlEscapes  = map[rune]rune{'t': '\t', 'n': '\n', 'r': '\r', 'f': '\f', 'a': '\a', 'e': 0x1b}
)

type patternFlags struct{ ignoreCase, unicodeCase, dotAll bool }

type patternReader struct {
	javaPattern
	rest string
	out  strings.Builder
	patternFlags
	outer []patternFlags // of the open groups
	// onlyTests says that no one looks at what is matched, so a final $ may consume the line end.
	onlyTests bool
	fault     string
}

// translatePattern fails for a pattern that Java would reject.
func translatePattern(pattern string, onlyTests bool, at sourceSpan) javaPattern {
	r := patternReader{rest: pattern, onlyTests: onlyTests}
	for r.rest != "" && r.obstacle == "" && r.fault == "" {
		r.element()
	}
	if r.obstacle == "" && r.fault == "" {
		r.parse()
	}
	if r.fault != "" {
		at.fail(`The pattern is not a regular expression: %s. Write \\ before a sign that stands for itself`, r.fault)
	}
	return r.javaPattern
}

func (r *patternReader) parse() {
	r.re2 = r.out.String()
	var err error
	var fault *resyntax.Error
	switch r.tree, err = resyntax.Parse(r.re2, resyntax.Perl); {
	case !errors.As(err, &fault):
		if repeatsNothing(r.tree) {
			r.obstacle = "a repeated group that can match empty text"
		}
	case slices.Contains([]resyntax.ErrorCode{resyntax.ErrInvalidRepeatSize, resyntax.ErrInvalidRepeatOp, resyntax.ErrLarge, resyntax.ErrNestingDepth}, fault.Code):
		r.obstacle = "so much repetition"
	default:
		r.fault = fault.Code.String()
	}
}

func (r *patternReader) next() rune {
	character, size := utf8.DecodeRuneInString(r.rest)
	r.rest = r.rest[size:]
	return character
}

func (r *patternReader) accept(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *patternReader) element() {
	if repeat := repetition().FindString(r.rest); repeat != "" {
		if len(repeat) > 1 && strings.HasSuffix(repeat, "+") {
			r.obstacle = "a possessive quantifier"
		}
		r.accept(repeat)
		r.out.WriteString(repeat)
		return
	}
	switch character := r.next(); character {
	case '\\':
		r.escape()
	case '[':
		r.class()
	case '(':
		r.group()
	case ')':
		if last := len(r.outer) - 1; last >= 0 {
			r.patternFlags, r.outer = r.outer[last], r.outer[:last]
		}
		r.out.WriteRune(character)
	case '.':
		if r.dotAll {
			r.out.WriteString(`(?s:.)`)
		} else {
			r.out.WriteString(`[^` + lineEnds + `]`)
		}
	case '$':
		r.end()
	case '^', '|':
		r.out.WriteRune(character)
	case '{':
		r.fault = "{ starts no repetition"
	default:
		r.literal(character)
	}
}

// end is $, which in Java also matches before a last line end.
func (r *patternReader) end() {
	spaces := "[" + javaClasses["s"] + "]"
	switch before := r.out.String(); {
	case r.rest == "" && (strings.HasSuffix(before, spaces+"+") || strings.HasSuffix(before, spaces+"*")):
		r.unsure = append(r.unsure, `[`+rareLineEnds+`]$`)
	case r.rest == "" && r.onlyTests && !r.mayEndInReturn():
		r.out.WriteString(`(?:\r\n|[` + lineEnds + `])?`)
	default:
		r.unsure = append(r.unsure, `[`+lineEnds+`]$`)
	}
	r.out.WriteString("$")
}

// mayEndInReturn reports whether the pattern so far could match a carriage return. Java's $ does not split \r\n.
func (r *patternReader) mayEndInReturn() bool {
	tree, err := resyntax.Parse(r.out.String(), resyntax.Perl)
	return err != nil || matchesReturn(tree)
}

func matchesReturn(tree *resyntax.Regexp) bool {
	for pair := range slices.Chunk(tree.Rune, 2) {
		if slices.Contains(pair, '\r') || tree.Op == resyntax.OpCharClass && pair[0] <= '\r' && '\r' <= pair[1] {
			return true
		}
	}
	return tree.Op == resyntax.OpAnyChar || tree.Op == resyntax.OpAnyCharNotNL || slices.ContainsFunc(tree.Sub, matchesReturn)
}

func (r *patternReader) group() {
	opening := groupOpening().FindStringSubmatch(r.rest)
	switch {
	case opening == nil:
		r.obstacle = "a look-ahead, a look-behind or an atomic group"
		return
	case strings.Trim(opening[1]+opening[2], "isu") != "":
		r.obstacle = "a flag other than (?i), (?u) and (?s)"
	}
	if opening[3] != ")" {
		r.outer = append(r.outer, r.patternFlags)
		r.out.WriteString(map[string]string{"": "(", ":": "(?:"}[opening[3]])
	}
	if strings.HasPrefix(opening[0], "?") {
		r.accept(opening[0])
	}
	r.ignoreCase = (r.ignoreCase || strings.Contains(opening[1], "i")) && !strings.Contains(opening[2], "i")
	r.unicodeCase = (r.unicodeCase || strings.Contains(opening[1], "u")) && !strings.Contains(opening[2], "u")
	r.dotAll = (r.dotAll || strings.Contains(opening[1], "s")) && !strings.Contains(opening[2], "s")
}

func (r *patternReader) literal(character rune) {
	if span := r.span(character, character); span != patternCharacter(character) {
		r.out.WriteString("[" + span + "]")
	} else {
		r.out.WriteString(span)
	}
}

// span formats a range inside a class. Java's (?i) folds only ASCII letters, and RE2's folds all, so it is not passed on.
func (r *patternReader) span(low, high rune) string {
	formatRange := func(low, high rune) string {
		if low == high {
			return patternCharacter(low)
		}
		return patternCharacter(low) + "-" + patternCharacter(high)
	}
	span := formatRange(low, high)
	if r.ignoreCase && r.unicodeCase {
		return span + otherCases(low, high)
	}
	for _, first := range []rune{'A', 'a'} {
		if from, to := max(low, first), min(high, first+25); r.ignoreCase && from <= to {
			span += formatRange(from^0x20, to^0x20)
		}
	}
	return span
}

// otherCases formats the letters outside a range that Java's (?iu) matches with it: by their upper case, and the lower case of that.
func otherCases(low, high rune) string {
	within := func(letter rune) bool { return low <= letter && letter <= high }
	fold := func(letter rune) rune { return unicode.ToLower(unicode.ToUpper(letter)) }
	var others strings.Builder
	for _, cased := range unicode.CaseRanges {
		for letter := rune(cased.Lo); letter <= rune(cased.Hi); letter++ {
			if !within(letter) && (within(unicode.ToUpper(letter)) || within(fold(letter)) || low == high && fold(letter) == fold(low)) {
				others.WriteString(patternCharacter(letter))
			}
		}
	}
	return others.String()
}

func patternCharacter(character rune) string {
	switch {
	case !unicode.IsPrint(character):
		return fmt.Sprintf(`\x{%x}`, character)
	case strings.ContainsRune(`\.+*?()|[]{}^$-:`, character):
		return `\` + string(character)
	}
	return string(character)
}

func (r *patternReader) escape() {
	switch {
	case r.accept("Q"):
		var quoted string
		quoted, r.rest, _ = strings.Cut(r.rest, `\E`)
		for _, character := range quoted {
			r.literal(character)
		}
	case r.accept("Z"):
		r.end()
	case strings.IndexAny(r.rest, "bB") == 0: // whether é is part of a word depends on Java's version
		r.unsure = append(r.unsure, `[^\x00-\x7F\p{P}\p{S}\p{Z}]`)
		fallthrough
	case strings.IndexAny(r.rest, "Az") == 0:
		r.out.WriteString(`\` + string(r.next()))
	default:
		if contents, isClass := r.namedClass(); isClass {
			r.out.WriteString("[" + contents + "]")
		} else {
			r.literal(r.escapedCharacter())
		}
	}
}

// namedClass reads what follows a backslash if it names a class, and returns the class's contents.
func (r *patternReader) namedClass() (string, bool) {
	if strings.IndexAny(r.rest, "dDwWsShHvVpP") != 0 {
		return "", false
	}
	letter := r.next()
	name := string(unicode.ToLower(letter))
	contents := javaClasses[name]
	if name == "p" {
		contents = r.property()
	}
	if unicode.IsLower(letter) || r.obstacle != "" {
		return contents, true
	}
	if property, isProperty := strings.CutPrefix(contents, `\p`); isProperty {
		return `\P` + property, true
	}
	return complement(contents), true
}

func complement(contents string) string {
	class, _ := resyntax.Parse("[^"+contents+"]", resyntax.Perl)
	var ranges strings.Builder
	for pair := range slices.Chunk(class.Rune, 2) {
		fmt.Fprintf(&ranges, `\x{%x}-\x{%x}`, pair[0], pair[1])
	}
	return ranges.String()
}

func (r *patternReader) property() string {
	match := propertyName().FindStringSubmatch(r.rest)
	if match == nil {
		r.obstacle = "this Unicode property"
		return ""
	}
	r.accept(match[0])
	name := match[1] + match[2]
	short, prefixed := strings.CutPrefix(name, "Is")
	switch {
	case r.ignoreCase && slices.Contains([]string{"Lower", "Upper", "Ll", "Lu", "Lt"}, short):
	case len(name) > 1 && javaClasses[name] != "":
		return javaClasses[name]
	case unicode.Categories[short] != nil && !slices.Contains([]string{"C", "Cn", "LC"}, short), prefixed && unicode.Scripts[short] != nil:
		return `\p{` + short + `}`
	}
	r.obstacle = `\p{` + name + `}`
	return ""
}

// escapedCharacter reads what follows a backslash and stands for one character.
func (r *patternReader) escapedCharacter() rune {
	if match := characterEscape().FindStringSubmatch(r.rest); match != nil {
		r.accept(match[0])
		code, _ := strconv.ParseInt(match[1]+match[2]+match[3], 16, 32)
		if match[4] != "" {
			code, _ = strconv.ParseInt(match[4], 8, 32)
		}
		if !utf8.ValidRune(rune(code)) {
			r.obstacle = "a surrogate"
		}
		return rune(code)
	}
	if r.rest == "" {
		r.fault = "it ends in a backslash"
	}
	character := r.next()
	switch control, isControl := controlEscapes[character]; {
	case isControl:
		return control
	case strings.ContainsRune("123456789k", character):
		r.obstacle = "a back-reference"
	case strings.ContainsRune("cGNQRX", character):
		r.obstacle = `\` + string(character)
	case character < utf8.RuneSelf && (unicode.IsLetter(character) || character == '0'):
		r.fault = `\` + string(character) + " has no meaning"
	}
	return character
}

func (r *patternReader) class() {
	r.out.WriteString("[")
	if r.accept("^") {
		r.out.WriteString("^")
	}
	for first := true; first || !r.accept("]"); first = false {
		switch {
		case r.obstacle != "" || r.fault != "":
			return
		case r.rest == "":
			r.fault = "missing closing ]"
		case r.accept("["), r.accept("&&"):
			r.obstacle = "a class inside a class"
		default:
			r.out.WriteString(r.classMember())
		}
	}
	r.out.WriteString("]")
}

func (r *patternReader) classMember() string {
	low := r.next()
	if low == '\\' {
		if contents, isClass := r.namedClass(); isClass {
			return contents
		}
		low = r.escapedCharacter()
	}
	high := low
	if len(r.rest) > 1 && r.rest[1] != ']' && r.rest[1] != '[' && r.accept("-") {
		if high = r.next(); high == '\\' {
			high = r.escapedCharacter()
		}
	}
	return r.span(low, high)
}

func matchesEmpty(tree *resyntax.Regexp) bool {
	switch tree.Op {
	case resyntax.OpLiteral, resyntax.OpCharClass, resyntax.OpAnyChar, resyntax.OpAnyCharNotNL, resyntax.OpNoMatch:
		return false
	case resyntax.OpAlternate:
		return slices.ContainsFunc(tree.Sub, matchesEmpty)
	case resyntax.OpStar, resyntax.OpQuest:
		return true
	}
	return tree.Op == resyntax.OpRepeat && tree.Min == 0 || !slices.ContainsFunc(tree.Sub, func(sub *resyntax.Regexp) bool { return !matchesEmpty(sub) })
}

// repeatsNothing finds a loop over what may be empty, which the two leave at different moments.
func repeatsNothing(tree *resyntax.Regexp) bool {
	loops := tree.Op == resyntax.OpStar || tree.Op == resyntax.OpPlus || tree.Op == resyntax.OpRepeat
	return loops && matchesEmpty(tree.Sub[0]) || slices.ContainsFunc(tree.Sub, repeatsNothing)
}

// findsEmptyAfterMatch reports whether Java could find an empty match right after another, which RE2 skips.
func (p javaPattern) findsEmptyAfterMatch() bool {
	first := p.tree
	for first.Op == resyntax.OpConcat || first.Op == resyntax.OpCapture {
		first = first.Sub[0]
	}
	return matchesEmpty(p.tree) && first.Op != resyntax.OpBeginText && p.tree.Op != resyntax.OpEndText
}
