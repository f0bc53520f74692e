package files

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// jsonRecords reads a jsonFile's records.
type jsonRecords struct {
	*jsonFile
	file    io.Closer
	input   *boundedReader
	decoder *jsontext.Decoder
	begun   bool
	inArray bool
	located bool // the columns are taken to be known
	number  int
	// lastIn has, for each key, the number of the last record that had it.
	lastIn []int
	// indexByRawKey is the index, by each key as the file writes it.
	indexByRawKey map[string]int
}

func (f *jsonFile) open() (*jsonRecords, error) {
	text, file, err := openText(f.path, f.Encoding)
	if err != nil {
		return nil, err
	}
	input := bounded(f.ctx, text)
	// readObject rejects both, and says what to do.
	decoder := jsontext.NewDecoder(input, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	return &jsonRecords{jsonFile: f, file: file, input: input, decoder: decoder, lastIn: make([]int, len(f.keys)), indexByRawKey: map[string]int{}}, nil
}

func (r *jsonRecords) close() { _ = r.file.Close() }

// peek returns the first byte of the next value, or 0 if there is none.
func (r *jsonRecords) peek() byte {
	r.input.renew()
	r.decoder.PeekKind() // fills the buffer
	return r.ahead(" \t\r\n:,")
}

// peekInside returns the byte that begins an array's first object or ends an empty array, and otherwise 0.
func (r *jsonRecords) peekInside() byte {
	if first := r.ahead(" \t\r\n:,["); first == '{' || first == ']' {
		return first
	}
	return 0
}

// ahead returns the first byte to come that is none of those passed over.
func (r *jsonRecords) ahead(passed string) byte {
	if rest := bytes.TrimLeft(r.decoder.UnreadBuffer(), passed); len(rest) > 0 {
		return rest[0]
	}
	return r.input.ahead(passed)
}

// more reports whether an object or an array goes on. If it is not valid, the next read says so.
func (r *jsonRecords) more() bool {
	next := r.decoder.PeekKind()
	return next != '}' && next != ']'
}

// step passes over a bracket.
func (r *jsonRecords) step() error {
	_, err := r.decoder.ReadToken()
	return err
}

func (r *jsonRecords) eachMember(visit func(key string) error) error {
	err := r.step()
	for err == nil && r.more() {
		var key jsontext.Token
		if key, err = r.decoder.ReadToken(); err == nil {
			err = visit(key.String())
		}
	}
	if err != nil {
		return err
	}
	return r.step()
}

// skip passes over a value, which may be an array far longer than a record.
func (r *jsonRecords) skip() error {
	if r.peek() != '[' {
		return r.decoder.SkipValue()
	}
	err := r.step()
	for r.number = 0; err == nil && r.more(); r.input.renew() {
		r.number++
		err = r.decoder.SkipValue()
	}
	if err != nil {
		return err
	}
	return r.step()
}

var errArrived = errors.New("arrived")

// enter goes to the first record.
func (r *jsonRecords) enter() error {
	for _, required := range r.route {
		err := r.eachMember(func(key string) error {
			if key == required {
				return errArrived
			}
			return r.skip()
		})
		if !errors.Is(err, errArrived) {
			return err
		}
	}
	r.number = 0
	if r.inArray = r.peek() == '['; r.inArray {
		return r.step()
	}
	return nil
}

func (r *jsonRecords) next() (record, error) {
	known := len(r.keys)
	row, err := r.read()
	if err == nil && r.located && len(r.keys) > known {
		for err == nil {
			_, err = r.read()
		}
		if errors.Is(err, io.EOF) {
			return row, errMoreColumns
		}
	}
	return row, err
}

func (r *jsonRecords) read() (record, error) {
	if !r.begun {
		if err := r.enter(); err != nil {
			return record{}, r.explain(err)
		}
		r.begun = true
	}
	r.input.renew()
	if r.inArray && !r.more() {
		return record{}, r.end()
	}
	r.number++
	if r.decoder.PeekKind() == '{' {
		return r.readObject()
	}
	switch err := r.decoder.SkipValue(); {
	case errors.Is(err, io.EOF) && !r.inArray:
		return record{}, io.EOF
	case err != nil:
		return record{}, r.explain(err)
	}
	return record{}, r.refuse(errors.New("is not an object. Each record must be like {\"id\": 1}."))
}

func (r *jsonRecords) refuse(why error) error { return fmt.Errorf("record %d %w", r.number, why) }

// end checks that the array is closed, and that nothing follows it that was not seen before.
func (r *jsonRecords) end() error {
	if err := r.step(); err != nil {
		return r.explain(err)
	}
	if r.route != nil {
		return io.EOF
	}
	if !errors.Is(r.step(), io.EOF) {
		return errors.New("more follows the array of records. Save the file as one array, or with one object on each line.")
	}
	return io.EOF
}

func (r *jsonRecords) explain(err error) error {
	location := "record " + strconv.Itoa(max(r.number, 1))
	switch {
	case errors.Is(err, errLongRow):
		return fmt.Errorf("%s %w", location, errLongRow)
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("the file ends in the middle of the JSON, at %s. Fetch or export it again.", location)
	}
	if syntax, is := errors.AsType[*jsontext.SyntacticError](err); is {
		err = syntax.Err
	}
	return fmt.Errorf("%s is not valid JSON: %w. JSON has no comments, no NaN and no comma after a last item. Mend the file.", location, err)
}
