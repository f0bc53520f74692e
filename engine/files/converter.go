package files

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"time"

	"mescla/engine/exactcast"
	"mescla/engine/schema"
)

// maxRemembered bounds what a converter remembers of one kind. It is a century of days.
const maxRemembered = 36_525

// A converter gives in Go the value that a reading's SQL gives. A format's patterns are too slow for each value,
// so it asks them once for each day, truth value, and shape of a number. It is for one goroutine.
type converter struct {
	columnParser
	shapes map[string]numberShape
	known  map[string]int64
	// shape and digits are those of the last number.
	shape, digits []byte
	// asked counts the values that the patterns had to see one by one.
	asked int
}

// A stored value is what Parquet keeps of one: a number of 128 bits, of which most types need the low half.
type stored struct{ high, low uint64 }

func storedInt(number int64) stored { return stored{uint64(number >> 63), uint64(number)} }

// A numberShape says how the digits of the numbers that are written alike make their values.
type numberShape struct {
	decimals        int
	negative, valid bool
}

func newConverter(r columnParser) *converter {
	return &converter{columnParser: r, shapes: map[string]numberShape{}, known: map[string]int64{}}
}

// converts reports whether a converter takes all of a sample, and most of it quickly.
func (r columnParser) converts(values []string) bool {
	if r.valueFormat == nil || r.as.Kind == schema.Float {
		return false
	}
	c := newConverter(r)
	return !slices.ContainsFunc(values, func(value string) bool {
		if blank(value) {
			return false
		}
		_, taken := c.convert([]byte(value))
		return !taken
	}) && c.asked*10 <= len(values)
}

// convert reports false for a blank, for a value that the reading does not take, and for a time that depends on the flow's zone.
func (c *converter) convert(raw []byte) (stored, bool) {
	if c.as.IsNumeric() {
		return c.number(raw)
	}
	number, taken := c.moment(raw)
	return storedInt(number), taken
}

func (c *converter) fitting(raw string) (plain string, fits bool) {
	plain, fits = c.valueFormat.plain(trim(raw))
	return plain, fits && exactcast.Text(plain, c.as)
}

// dissect finds a number's digits and its shape, in which each digit is 9 but for a 0 that begins a run.
// No pattern tells more apart, outside an exponent, and a type that holds the shape holds the number.
func (c *converter) dissect(raw []byte) {
	c.shape, c.digits = append(c.shape[:0], raw...), c.digits[:0]
	inRun := false
	for i, b := range raw {
		isDigit := b-'0' < 10
		if isDigit {
			c.digits = append(c.digits, b)
		}
		if isDigit && (inRun || b != '0') {
			c.shape[i] = '9'
		}
		inRun = isDigit
	}
}

func shapeOf(plain string) numberShape {
	_, fraction, _ := strings.Cut(plain, ".")
	return numberShape{decimals: len(fraction), negative: strings.HasPrefix(plain, "-"), valid: true}
}

func (c *converter) number(raw []byte) (stored, bool) {
	c.dissect(raw)
	shape, known := c.shapes[string(c.shape)]
	if !known {
		// Digits that are not ASCII, and exponents, are more than a shape.
		if plain, fits := c.fitting(string(c.shape)); fits && len(c.digits) > 0 && !bytes.ContainsAny(c.shape, "eE"+wideForms) {
			shape = shapeOf(plain)
		}
		remember(c.shapes, c.shape, shape)
	}
	if shape.valid {
		return c.valueOf(shape)
	}
	c.asked++
	plain, fits := c.fitting(string(raw))
	if !fits {
		return stored{}, false
	} else if c.as.IsFloating() {
		return storedFloat(plain)
	}
	c.dissect([]byte(plain))
	return c.valueOf(shapeOf(plain))
}

func storedFloat(plain string) (stored, bool) {
	number, err := strconv.ParseFloat(plain, 64)
	return stored{low: math.Float64bits(number)}, err == nil
}

// valueOf takes the last number's digits, which the type holds: any beyond its scale are zeros.
func (c *converter) valueOf(shape numberShape) (number stored, exact bool) {
	if c.as.IsFloating() {
		c.digits = strconv.AppendInt(append(c.digits, "e-"...), int64(shape.decimals), 10)
		if number, exact = storedFloat(string(c.digits)); shape.negative {
			number.low |= 1 << 63
		}
		return number, exact
	}
	for range c.as.Scale - shape.decimals {
		c.digits = append(c.digits, '0')
	}
	size := len(c.digits) - max(0, shape.decimals-c.as.Scale)
	c.digits = append(c.digits, make([]byte, bufferPadding)...)
	for start := 0; start < size; start += fastPrecision {
		end := min(start+fastPrecision, size)
		power := uint64(powersOfTen[end-start])
		high, low := bits.Mul64(number.low, power)
		low, carry := bits.Add64(low, uint64(digitsValue(c.digits, start, end)), 0)
		number = stored{number.high*power + high + carry, low}
	}
	if shape.negative {
		low, borrow := bits.Sub64(0, number.low, 0)
		number = stored{-number.high - borrow, low}
	}
	return number, true
}

func remember[V any](in map[string]V, key []byte, value V) {
	if len(in) >= maxRemembered {
		clear(in)
	}
	in[string(key)] = value
}

// moment gives a truth value as 1 or 0, a date as days since 1970, and a time as microseconds.
func (c *converter) moment(raw []byte) (int64, bool) {
	if c.as.Kind == schema.Boolean || c.as.Kind == schema.Date {
		return c.recalled(raw, "")
	}
	zoned, midnight := c.as.Kind == schema.Timestamp, " 00:00"
	if zoned {
		midnight += "Z"
	}
	if at := max(bytes.LastIndexByte(raw, ' '), bytes.LastIndexByte(raw, 'T')); at > 0 {
		if clock, valid := clockOf(raw[at+1:], zoned); valid {
			day, taken := c.recalled(raw[:at], midnight)
			return day + clock, taken
		}
	}
	c.asked++
	return c.examined(string(raw))
}

// recalled gives the value of a text with an ending, which is the same at each call.
func (c *converter) recalled(raw []byte, ending string) (number int64, taken bool) {
	if number, taken = c.known[string(raw)]; !taken {
		if number, taken = c.examined(string(raw) + ending); taken {
			remember(c.known, raw, number)
		}
	}
	return number, taken
}

func (c *converter) examined(raw string) (int64, bool) {
	plain, fits := c.fitting(raw)
	if c.as.Kind == schema.Boolean {
		truth, err := strconv.ParseBool(strings.ToLower(plain))
		return map[bool]int64{true: 1}[truth], fits && err == nil
	}
	date, rest, timed := strings.Cut(strings.Replace(plain, "T", " ", 1), " ")
	day, _ := time.Parse("2006-1-2", date) // if it fits
	if c.as.Kind == schema.Date {
		return day.Unix() / secondsInDay, fits
	} else if !timed {
		rest = "00:00"
	}
	clock, valid := clockOf([]byte(rest), c.as.Kind == schema.Timestamp)
	return day.UnixMicro() + clock, fits && valid
}
