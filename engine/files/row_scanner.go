package files

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"time"

	"mescla/engine/schema"
)

// A rowCheck knows the rows that need no check in SQL. It looks at eight bytes at a time, as one word:
// byte by byte, it would take a third of the time that DuckDB takes to read them.
type rowCheck struct {
	separator byte
	types     []schema.Type // Void for a column that is read as text
	// into, if set, takes each plain row, whose values lie at the fields.
	into   *parquetWriter
	fields []span
}

// bufferPadding is how many bytes after its text a rowCheck may look at.
const bufferPadding = 32

// Words with the same in each byte.
const (
	ones   = 0x0101010101010101
	highs  = 0x80 * ones
	zeros  = '0' * ones
	quotes = '"' * ones
)

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// rows returns the length of the plain rows with which a text begins. It has this size, and ends in a line feed.
func (c *rowCheck) rows(text []byte, size int) (taken int) {
	for taken < size {
		end := c.row(text, taken, size)
		if end < 0 {
			break
		} else if c.into != nil && !c.into.add(text, c.fields) {
			return 0
		}
		taken = end
	}
	return taken
}

// row returns where the row after a plain one begins, or -1. A row that may be blank is not plain.
func (c *rowCheck) row(text []byte, at, size int) int {
	solid, separator, separators := false, c.separator, uint64(c.separator)*ones
	types, fields := c.types, c.fields
	for i, last := 0, len(types)-1; ; i++ {
		t, first := &types[i], text[at]
		quoted := first == '"'
		if quoted {
			at++
			first = text[at]
		}
		start := at
		switch {
		case t.Kind == schema.Void && !quoted:
			at = textEnd(text, at, separators)
		case t.Kind == schema.Void:
			if at = closingQuote(text[:size], at); at < 0 {
				return -1
			}
		case t.Kind == schema.BigInt && first-'1' < 9: // the commonest number, without a call
			at = min(digitsEnd(text, at), at+fastPrecision)
		case t.Kind == schema.BigInt || t.Kind == schema.Decimal:
			at = numberEnd(text, at, t)
		default:
			at = otherEnd(text, at, t.Kind)
		}
		if fields != nil {
			fields[i] = span{start, at, quoted}
		}
		if !solid {
			solid = at > start && beginsSolid(first)
		}
		if quoted {
			if text[at] != '"' {
				return -1
			}
			at++
		}
		if i == last {
			break
		} else if text[at] != separator {
			return -1
		}
		at++
	}
	if text[at] == '\r' {
		at++
	}
	if text[at] != '\n' || !solid {
		return -1
	}
	return at + 1
}

// beginsSolid reports whether no character of padding begins with a byte.
func beginsSolid(b byte) bool { return b > ' ' && b != 0xc2 && b != 0xe2 && b != 0xe3 }

func closingQuote(text []byte, at int) int {
	for {
		next := bytes.IndexByte(text[at:], '"')
		if next < 0 {
			return -1
		} else if at += next; text[at+1] != '"' {
			return at
		}
		at += 2
	}
}

// textEnd finds the first separator, quote, or control character up to the carriage return.
func textEnd(text []byte, at int, separators uint64) int {
	for ; ; at += 8 {
		word := wordAt(text, at)
		if found := (((word ^ separators) - ones) | ((word ^ quotes) - ones) | (word - ('\r'+1)*ones)) &^ word & highs; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
}

func digitsEnd(text []byte, at int) int {
	for ; ; at += 8 {
		word := wordAt(text, at) ^ zeros
		if found := ((word + (0x7f-9)*ones) | word) & highs; found != 0 {
			return at + bits.TrailingZeros64(found)>>3
		}
	}
}

// numberEnd finds the end of a number that the type holds, or stays where it is.
func numberEnd(text []byte, at int, t *schema.Type) int {
	start, room := at, fastPrecision
	if t.Kind == schema.Decimal {
		room = t.Precision - t.Scale
	}
	if text[at] == '-' {
		start++
	}
	point := digitsEnd(text, start)
	if count := point - start; count == 0 || count > room || text[start] == '0' && count > 1 {
		return at
	}
	if text[point] == '.' {
		if end := digitsEnd(text, point+1); end > point+1 && end-point-1 <= t.Scale {
			return end
		}
	}
	return point
}

// A form is the words that lie between two others, byte by byte.
type form struct{ least, room uint64 }

func formOf(least, most string) form {
	low, high := wordAt([]byte(least), 0), wordAt([]byte(most), 0)
	return form{least: low, room: 0x7f*ones - (low ^ high)}
}

func (f form) holds(word uint64) bool {
	word ^= f.least
	return ((word+f.room)|word)&highs == 0
}

var monthForm, dayForm, clockForm = formOf("0000-00-", "9999-19-"), formOf("00-00-00", "99-19-39"), formOf("00:00:00", "29:59:59")

// otherEnd finds the end of a truth value, a date or a time, or stays where it is. DuckDB itself rejects a day that no month has.
func otherEnd(text []byte, at int, kind schema.Kind) int {
	switch value := text[at : at+len(time.DateTime)]; {
	case kind == schema.Boolean && string(value[:4]) == "true":
		return at + len("true")
	case kind == schema.Boolean && string(value[:5]) == "false":
		return at + len("false")
	case kind == schema.Boolean || !monthForm.holds(wordAt(value, 0)) || !dayForm.holds(wordAt(value, 2)) || string(value[:4]) == "0000":
	case kind == schema.Date:
		return at + len(time.DateOnly)
	case value[10] == ' ' && clockForm.holds(wordAt(value, 11)) && (value[11] < '2' || value[12] < '4'):
		return at + len(time.DateTime)
	}
	return at
}
