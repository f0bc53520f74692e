package alteryx

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"mescla/engine/alteryx/expression"
)

// The limits of a workflow's file.
const (
	maxBytes    = 32 << 20
	maxDepth    = 100
	maxElements = 1_000_000
)

// An element of a workflow remembers which of its parts have been read. A nil element is one that is absent.
type element struct {
	name       string
	attributes []attribute
	content    string
	children   []*element
	read       bool
}

type attribute struct {
	name, value string
	read        bool
}

func parseXML(ctx context.Context, source io.Reader) (*element, error) {
	data, err := io.ReadAll(io.LimitReader(source, maxBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB. Move the rows of large Text Inputs to files", maxBytes>>20)
	}
	decoder := xml.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop)))
	decoder.CharsetReader = charsetReader
	top := &element{}
	open, texts := []*element{top}, [][]byte{nil}
	for count := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) || ctx.Err() != nil {
			return top, ctx.Err()
		} else if err != nil {
			return nil, fmt.Errorf("it is damaged, or is no workflow (%w). Save it again from Alteryx", err)
		}
		switch last := len(open) - 1; token := token.(type) {
		case xml.StartElement:
			if count++; last == maxDepth || count > maxElements {
				return nil, fmt.Errorf("it has more than the limit of %d elements, or of %d inside one another. Split it", maxElements, maxDepth)
			}
			open, texts = append(open, open[last].add(token)), append(texts, nil)
		case xml.CharData:
			texts[last] = append(texts[last], token...)
		case xml.EndElement:
			open[last].content, open, texts = string(texts[last]), open[:last], texts[:last]
		}
	}
}

// charsetReader leaves UTF-16 alone, which its byte-order mark has had decoded.
func charsetReader(name string, source io.Reader) (io.Reader, error) {
	encoding, err := htmlindex.Get(name)
	if err != nil || strings.EqualFold(name, "utf-16") {
		return source, err
	}
	return encoding.NewDecoder().Reader(source), nil
}

func (e *element) add(start xml.StartElement) *element {
	child := &element{name: start.Name.Local}
	for _, a := range start.Attr {
		child.attributes = append(child.attributes, attribute{name: a.Name.Local, value: a.Value})
	}
	e.children = append(e.children, child)
	return child
}

// all returns the elements at a path such as Fields/Field.
func (e *element) all(path string) (found []*element) {
	if e == nil {
		return nil
	}
	name, rest, deeper := strings.Cut(path, "/")
	for _, child := range e.children {
		if child.name == name && deeper {
			found = append(found, child.all(rest)...)
		} else if child.name == name {
			found = append(found, child)
		}
	}
	return found
}

func (e *element) at(path string) *element {
	if found := e.all(path); len(found) > 0 {
		return found[0]
	}
	return nil
}

func (e *element) attribute(name string) string {
	for i := 0; e != nil && i < len(e.attributes); i++ {
		if a := &e.attributes[i]; a.name == name {
			a.read = true
			return a.value
		}
	}
	return ""
}

// value is the element's attribute of that name, or else its text. Alteryx indents inside an element that is empty.
func (e *element) value() string {
	if e == nil {
		return ""
	} else if value := e.attribute("value"); value != "" {
		return value
	}
	if e.read = true; strings.TrimSpace(e.content) == "" && strings.Contains(e.content, "\n") {
		return ""
	}
	return e.content
}

func (e *element) text(path string) string { return e.at(path).value() }

func (e *element) flag(path string) bool { return truth(path, e.text(path)) }

func (e *element) number(path string) int { return whole(path, e.text(path)) }

// each returns one attribute of the elements at a path.
func (e *element) each(path, name string) (values []string) {
	for _, found := range e.all(path) {
		values = append(values, found.attribute(name))
	}
	return values
}

// oneOf returns a setting that has to be among some.
func (e *element) oneOf(path string, known ...string) string {
	return among(path, e.text(path), known...)
}

func among(setting, value string, known ...string) string {
	if !slices.Contains(known, value) {
		expression.Refuse("The setting %s is %q, which is not converted.", setting, value)
	}
	return value
}

func truth(setting, value string) bool {
	return among(setting, strings.ToLower(value), "true", "false", "") == "true"
}

func whole(setting, value string) int {
	n, err := strconv.Atoi(strings.TrimSpace(value))
	if err != nil {
		among(setting, value, "")
	}
	return n
}

// ignore passes over settings that have no bearing on the rows. A path may end in @attribute.
func (e *element) ignore(paths ...string) {
	for _, path := range paths {
		path, name, isAttribute := strings.Cut(path, "@")
		for _, found := range e.all(path) {
			if isAttribute {
				found.attribute(name)
			} else {
				found.walk(func(e *element) {
					for i := range e.attributes {
						e.attributes[i].read = true
					}
					e.read = true
				})
			}
		}
	}
}

func (e *element) walk(visit func(*element)) {
	if e != nil {
		visit(e)
		for _, child := range e.children {
			child.walk(visit)
		}
	}
}

// refuseUnread rejects the first setting that has a value and has not been read.
func (e *element) refuseUnread() {
	e.walk(func(e *element) {
		for _, a := range e.attributes {
			if !a.read && a.value != "" {
				expression.Refuse("The setting %s is not converted.", strings.TrimSuffix(e.name+" "+a.name, " value"))
			}
		}
		if !e.read && strings.TrimSpace(e.content) != "" {
			expression.Refuse("The setting %s is not converted.", e.name)
		}
	})
}
