package i18n

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

const (
	// maxMessage bounds the text that is searched for formats. A longer one is read line by line.
	maxMessage = 8 << 10
	remembered = 4096
)

// A catalogue is one language's translations, by their English.
type catalogue struct {
	language
	exact     map[string]string
	templates map[string]*template
	ordered   []*template

	mutex    sync.Mutex
	messages map[string]string // the canvas asks for the same ones at each redraw
}

func newCatalogue(l language, texts map[string]string) *catalogue {
	c := &catalogue{language: l, exact: map[string]string{}, templates: map[string]*template{}, messages: map[string]string{}}
	for _, key := range slices.Sorted(maps.Keys(texts)) {
		if t := newTemplate(key, texts[key]); len(t.holes) == 0 {
			c.exact[key] = texts[key]
		} else {
			c.templates[key], c.ordered = t, append(c.ordered, t)
		}
	}
	return c
}

func (c *catalogue) text(label string) string {
	if translated, known := c.exact[label]; known {
		return translated
	}
	t := c.templates[label]
	if t == nil {
		return label
	}
	// What looks like a verb in a label, such as $1, stands for itself.
	values := make([]string, len(t.holes))
	for i, h := range t.holes {
		values[i] = h.verb
	}
	return t.filled(values)
}

func (c *catalogue) number(formatted string) string {
	return strings.ReplaceAll(formatted, ",", c.thousands)
}

func (c *catalogue) message(message string) string {
	if len(message) > maxMessage {
		lines := strings.Split(message, "\n")
		for i, line := range lines {
			head := line[:min(len(line), maxMessage)]
			lines[i] = c.message(head) + line[len(head):]
		}
		return strings.Join(lines, "\n")
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	translated, known := c.messages[message]
	if !known {
		if len(c.messages) >= remembered {
			clear(c.messages)
		}
		translated = c.readerOf(message).read(message, alone).text
		c.messages[message] = translated
	}
	return translated
}
