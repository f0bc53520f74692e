package files

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/orisano/gosax"

	"mescla/engine/lazy"
)

// A scanner reads a large part, a tag or a text at a time. Package encoding/xml takes several times as long.
type scanner struct {
	xml    *gosax.Reader
	part   io.Closer
	input  *boundedReader
	buffer []byte

	// These hold until the next step. The name is a tag's, without its prefix.
	event            gosax.Event
	name, attributes []byte
}

func (b *workbook) scan(name string, limit uint64) (*scanner, error) {
	part, err := b.open(name, limit)
	if err != nil {
		return nil, err
	}
	input := bounded(b.ctx, part)
	x := &scanner{xml: gosax.NewReaderSize(input, 64<<10), part: part, input: input}
	x.xml.EmitSelfClosingTag = true
	return x, nil
}

func (x *scanner) close() { _ = x.part.Close() }

// step goes to the next tag or text, or returns io.EOF.
func (x *scanner) step() (err error) {
	x.event, err = x.xml.Event()
	switch kind := x.event.Type(); {
	case errors.Is(err, io.EOF): // within a tag
		return io.ErrUnexpectedEOF
	case kind == gosax.EventEOF:
		return io.EOF
	case kind == gosax.EventStart || kind == gosax.EventEnd:
		x.name, x.attributes = gosax.Name(x.event.Bytes)
		x.name = x.name[bytes.IndexByte(x.name, ':')+1:]
	}
	return err
}

// inside is step where the part must not end.
func (x *scanner) inside() error {
	if err := x.step(); !errors.Is(err, io.EOF) {
		return err
	}
	return io.ErrUnexpectedEOF
}

func (x *scanner) opens(name string) bool {
	return x.event.Type() == gosax.EventStart && string(x.name) == name
}

func (x *scanner) closes(name string) bool {
	return x.event.Type() == gosax.EventEnd && string(x.name) == name
}

// eachAttribute uses up the attributes of the tag.
func (x *scanner) eachAttribute(visit func(name, value []byte)) (err error) {
	for len(x.attributes) > 0 {
		var next gosax.Attribute
		if next, x.attributes, err = gosax.NextAttribute(x.attributes); err != nil || len(next.Key) == 0 {
			return err
		} else if len(next.Value) < 2 {
			return errors.New("an attribute has no value")
		}
		value, err := gosax.Unescape(next.Value[1 : len(next.Value)-1])
		if err != nil {
			return err
		}
		visit(next.Key, value)
	}
	return nil
}

// text returns the characters that the scanner is at, if any.
func (x *scanner) text() ([]byte, error) {
	switch raw := x.event.Bytes; x.event.Type() {
	case gosax.EventText:
		return gosax.Unescape(raw)
	case gosax.EventCData:
		raw = bytes.TrimSuffix(bytes.TrimPrefix(raw, []byte("<![CDATA[")), []byte("]]>"))
		return gosax.Unescape(bytes.ReplaceAll(raw, []byte("&"), []byte("&amp;"))) // which also evens out line ends
	}
	return nil, nil
}

// richText reads to the end of an element, and joins the runs of its text. A phonetic guide is no part of that.
func (x *scanner) richText(element string) (string, error) {
	x.buffer = x.buffer[:0]
	run := 0 // where the latest begins
	for isValue, phonetic := element == "v", false; ; {
		if err := x.inside(); err != nil {
			return "", err
		}
		switch kind := x.event.Type(); {
		case kind == gosax.EventStart:
			phonetic = phonetic || x.opens("rPh")
			isValue = x.opens("t") && !phonetic
		case kind == gosax.EventEnd:
			if !utf8.Valid(x.buffer[run:]) {
				return "", errors.New("a text is not UTF-8")
			} else if bytes.Contains(x.buffer[run:], []byte("_x")) {
				x.buffer = append(x.buffer[:run], escapes().ReplaceAllFunc(x.buffer[run:], unescaped)...)
			}
			if x.closes(element) {
				return string(x.buffer), nil
			}
			run, isValue, phonetic = len(x.buffer), false, phonetic && !x.closes("rPh")
		case isValue:
			text, err := x.text()
			if err != nil {
				return "", err
			}
			x.buffer = append(x.buffer, text...)
		}
	}
}

// escapes, such as _x000D_, stand for characters that XML cannot hold.
var escapes = lazy.Regexp(`(?:_x[0-9A-Fa-f]{4}_)+`)

func unescaped(escapes []byte) []byte {
	var units []uint16
	for escape := range slices.Chunk(escapes, len("_x000D_")) {
		unit, _ := strconv.ParseUint(string(escape[2:6]), 16, 16)
		units = append(units, uint16(unit))
	}
	return []byte(string(utf16.Decode(units)))
}
