package files

import (
	"bytes"
	"cmp"
	"encoding/json"
	"encoding/json/jsontext"
	"fmt"
	"strings"
	"unicode/utf8"

	"mescla/engine/lazy"
)

// readObject reads a record. A map would lose the order of its keys, and one of two that are the same.
func (r *jsonRecords) readObject() (record, error) {
	row := record{line: r.number, values: make([]string, len(r.keys)), kinds: make([]cellKind, len(r.keys))}
	err := r.step()
	for err == nil && r.more() {
		var text jsontext.Value
		if text, err = r.decoder.ReadValue(); err != nil {
			break
		}
		at, refusal := r.findColumnIndex(text)
		if text, err = r.decoder.ReadValue(); err == nil && refusal == nil {
			var value string
			var kind cellKind
			value, kind, refusal = jsonCell(text)
			row.set(at, value, kind)
			refusal = cmp.Or(checkDecoded(text, r.Encoding), refusal)
		}
		if refusal != nil {
			return row, r.refuse(refusal)
		}
	}
	if err == nil {
		err = r.step()
	}
	if err != nil {
		return row, r.explain(err)
	}
	return row, nil
}

// findColumnIndex returns the column of a key, which is in its quotes.
func (r *jsonRecords) findColumnIndex(quoted []byte) (int, error) {
	at, known := r.indexByRawKey[string(quoted)]
	if !known {
		key, err := unquoted(quoted)
		if err = cmp.Or(checkDecoded(quoted, r.Encoding), err); err != nil {
			return 0, err
		}
		if at, known = r.index[key]; !known {
			at, r.index[key], r.keys, r.lastIn = len(r.keys), len(r.keys), append(r.keys, key), append(r.lastIn, 0)
		}
		if at >= MaxColumns {
			return 0, errWideRow
		}
		remember(r.indexByRawKey, quoted, at)
	}
	if r.lastIn[at] == r.number {
		return 0, fmt.Errorf("has the key %q twice. Remove one.", r.keys[at])
	}
	r.lastIn[at] = r.number
	return at, nil
}

var bareExponent = lazy.Regexp(`^(-?[0-9])[eE]([0-9])`)

// jsonCell keeps a number's own digits, and gives an array or an object as JSON text.
func jsonCell(value []byte) (string, cellKind, error) {
	switch value[0] {
	case 'n':
		return "", plainCell, nil
	case 't', 'f':
		return string(value), plainCell, nil
	case '{', '[':
		var compact bytes.Buffer
		err := json.Compact(&compact, value)
		return compact.String(), plainCell, err
	case '"':
		text, err := unquoted(value)
		if text == "" {
			return "", emptyText, err
		}
		return text, plainCell, err
	}
	if bytes.IndexByte(value, 'e') >= 0 || bytes.IndexByte(value, 'E') >= 0 { // 1e5 alone would be taken for a code
		return bareExponent().ReplaceAllString(string(value), "${1}e+$2"), numberCell, nil
	}
	return string(value), numberCell, nil
}

func unquoted(quoted []byte) (string, error) {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1]), nil
	}
	var text string
	err := json.Unmarshal(quoted, &text)
	const replacement = string(utf8.RuneError)
	if strings.Count(text, replacement) > bytes.Count(quoted, []byte(replacement))+bytes.Count(bytes.ToLower(quoted), []byte(`\ufffd`)) {
		return "", fmt.Errorf("holds %.60s, in which a \\u escape is half of a character. Mend the value.", quoted)
	}
	return text, err
}
