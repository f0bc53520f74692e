package i18n

import (
	"regexp"
	"strings"
)

// A reading is a text's translation, and how many letters of the English it accounts for.
type reading struct {
	text  string
	known int
}

// A phraseContext is where in a message a text stands. That decides how likely it is to be a name, or a database's own words.
type phraseContext int

const (
	alone   phraseContext = iota // the whole message
	inside                       // in a hole that holds a message
	beside                       // between separators
	subject                      // before a colon, as a node's name does
)

const (
	// A template with fewer letters than this, such as "%s in %s", would fit much that it did not make.
	fewLetters = 8
	// A subject must fit a template with this many letters, or be taken for a name.
	subjectLetters = 14
	// maxSteps bounds the search. What is left then stays English.
	maxSteps = 20_000
)

var (
	separators = regexp.MustCompile(`\s*\n\s*|[:;,] | · |[.?] `)
	// telling is what no prose would have in a hole's place: nothing, a number or a time, or a quotation.
	telling  = regexp.MustCompile(`^([\d ,.:-]*|".*")$`)
	longList = regexp.MustCompile(`^(.*, .*) and (\d+) more$`)
)

// A reader finds the reading of one message that accounts for most of it.
type reader struct {
	*catalogue
	candidates []*template
	readings   map[part]reading
	steps      int
}

type part struct {
	text string
	at   phraseContext
}

func (c *catalogue) readerOf(message string) *reader {
	r := &reader{catalogue: c, readings: map[part]reading{}}
	for _, t := range c.ordered {
		if strings.Contains(message, t.longest) {
			r.candidates = append(r.candidates, t)
		}
	}
	return r
}

// read takes a text as one phrase, or as a phrase, a separator and the rest.
func (r *reader) read(text string, at phraseContext) reading {
	if found, done := r.readings[part{text, at}]; done {
		return found
	}
	best := reading{text: text}
	r.readings[part{text, at}] = best
	for _, span := range separators.FindAllStringIndex(text, -1) {
		end, headAt := span[0], beside
		if mark := text[end]; mark == '.' || mark == '?' {
			end++
		} else if mark == ':' {
			headAt = subject
		}
		if r.steps++; r.steps < maxSteps && !endsInQuotes(text[:end]) {
			head, rest := r.phrase(text[:end], headAt), r.read(text[span[1]:], beside)
			best = better(best, reading{head.text + text[end:span[1]] + rest.text, head.known + rest.known})
		}
	}
	best = better(best, r.phrase(text, at))
	r.readings[part{text, at}] = best
	return best
}

func better(first, second reading) reading {
	if second.known > first.known {
		return second
	}
	return first
}

// phrase takes a text as what one format made, perhaps with a full stop added.
func (r *reader) phrase(text string, at phraseContext) reading {
	spaces := strings.Count(text, " ")
	mayBeName := at == subject && spaces < 2 || at != alone && spaces == 0 && !strings.HasSuffix(text, ".")
	if translated, known := r.exact[text]; known && !mayBeName {
		return reading{translated, lettersIn(text)}
	}
	best := reading{text: text}
	if bare, stopped := strings.CutSuffix(text, "."); stopped && !strings.HasSuffix(bare, ".") {
		best = r.phrase(bare, max(at, inside))
		best.text += "."
	}
	for _, t := range r.candidates {
		rest, begins := strings.CutPrefix(text, t.literals[0])
		if !begins || !strings.HasSuffix(rest, t.literals[len(t.holes)]) || !strings.Contains(text, t.longest) {
			continue
		}
		if at != subject || t.letters >= subjectLetters || strings.HasPrefix(t.literals[0], "the ") {
			wary := t.letters < fewLetters && (at >= beside || t.literals[0] == "")
			best = better(best, r.match(t, rest, nil, wary))
		}
	}
	return best
}

// match fills the holes after those that are taken, in every way that fits the rest of the text.
// If it is wary, each must hold one word or something telling, and a template that begins with a hole needs the latter.
func (r *reader) match(t *template, rest string, taken []string, wary bool) (best reading) {
	if len(taken) == len(t.holes) {
		return r.complete(t, taken, wary)
	}
	next, last := t.literals[len(taken)+1], len(taken) == len(t.holes)-1
	for end := 0; end <= len(rest) && r.steps < maxSteps; end++ {
		skipped := strings.Index(rest[end:], next)
		if last {
			skipped = strings.LastIndex(rest[end:], next)
		}
		if skipped < 0 {
			break
		}
		r.steps++
		if end += skipped; t.holes[len(taken)].takes(rest[:end]) && (!last || end+len(next) == len(rest)) {
			best = better(best, r.match(t, rest[end+len(next):], append(taken[:len(taken):len(taken)], rest[:end]), wary))
		}
	}
	return best
}

func (r *reader) complete(t *template, taken []string, wary bool) reading {
	values, known, vouched := make([]string, len(taken)), t.letters, !wary || t.literals[0] != ""
	for i, text := range taken {
		value := r.fill(t.holes[i], text)
		if value.known > 0 || telling.MatchString(text) {
			vouched = true
		} else if wary && strings.Contains(text, " ") || t.letters < fewLetters && strings.Contains(text, ": ") {
			return reading{}
		}
		values[i], known = value.text, known+value.known
	}
	if !vouched {
		return reading{}
	}
	return reading{t.filled(values), known}
}

func (r *reader) fill(h hole, text string) reading {
	switch {
	case h.holds == messageText:
		return r.read(text, inside)
	case h.holds == labelText && r.exact[text] != "":
		return reading{r.exact[text], lettersIn(text)}
	case h.holds == countText || h.verb == "%d": // Count groups the digits, and fmt does not
		return reading{text: r.number(text)}
	}
	if list := longList.FindStringSubmatch(text); list != nil {
		t := r.templates["%s and %d more"]
		return reading{t.filled(list[1:]), t.letters}
	}
	return reading{text: text}
}
