package files

import "bytes"

// A cursor reads a text from its start. Once a step has failed, it stays invalid.
type cursor struct {
	rest    []byte
	invalid bool
}

func (c *cursor) skip(b byte) bool {
	found := len(c.rest) > 0 && c.rest[0] == b
	if found {
		c.rest = c.rest[1:]
	}
	return found
}

// number reads from least to most digits, whose value must be under a limit.
func (c *cursor) number(least, most int, limit int64) (number int64, digits int) {
	for ; digits < most && len(c.rest) > 0 && c.rest[0]-'0' < 10; digits++ {
		number, c.rest = number*10+int64(c.rest[0]-'0'), c.rest[1:]
	}
	c.invalid = c.invalid || digits < least || number >= limit
	return number, digits
}

func (c *cursor) sixtieths() int64 {
	number, _ := c.number(2, 2, 60)
	return number
}

// offset reads Z, +03, +0330 or +03:30, as minutes.
func (c *cursor) offset() int64 {
	sign := int64(1)
	switch {
	case c.skip('Z'):
		return 0
	case c.skip('-'):
		sign = -1
	case !c.skip('+'):
		c.invalid = true
	}
	hours, _ := c.number(2, 2, 19)
	if c.skip(':') || len(c.rest) > 0 {
		return sign * (hours*60 + c.sixtieths())
	}
	return sign * hours * 60
}

// clockOf reads a time of day that is written as package exactcast asks, as microseconds after midnight.
// One that is zoned must have an offset, and is given in UTC. Any other must have none.
func clockOf(text []byte, zoned bool) (micros int64, valid bool) {
	c := cursor{rest: text}
	hours, _ := c.number(1, 2, 24)
	if !c.skip(':') {
		return 0, false
	}
	micros = (hours*60 + c.sixtieths()) * 60e6
	if c.skip(':') {
		if micros += c.sixtieths() * 1e6; c.skip('.') {
			fraction, digits := c.number(1, 6, 1e6)
			micros += fraction * powersOfTen[6-digits]
			c.rest = bytes.TrimLeft(c.rest, "0")
		}
	}
	if zoned {
		micros -= c.offset() * 60e6
	}
	return micros, !c.invalid && len(c.rest) == 0
}
