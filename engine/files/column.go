package files

import (
	"cmp"
	"slices"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/schema"
)

// A column gathers what is known about one field of a table.
type column struct {
	name       string
	constraint typeConstraint // the user's
	was        typeConstraint // how it was read when the node was set up
	// pointed says that some of its values are numbers whose point can only be a decimal point.
	pointed bool
	key     bool // rows are merged on it
	lenient bool // a value that does not fit makes its row a bad one

	sampleValues []string // trimmed values, none blank
	rejected     []string // trimmed values that make bad rows
	untidy       string   // a value that is not neat
	// plain says that the sample had every value as DuckDB would, and that the rest has not been surveyed.
	plain  bool
	varied bool
	// converted says that a converter gives its parsed values.
	converted bool
	// keepsText says that its text must reach the query unconverted.
	keepsText bool

	readings  []columnParser // that take all the evidence, the best first
	disputed  string         // a value that the readings take differently
	ambiguity *Question      // that no further value would settle
}

func (c *column) inferred() bool { return c.constraint == typeConstraint{} }

// learn adds values to the evidence.
func (c *column) learn(values []string) {
	evidence := slices.Clone(c.sampleValues)
	for _, value := range values {
		trimmed := trim(value)
		if c.untidy == "" && (trimmed != "" || c.key) && normalizeText(value) != value {
			c.untidy = value
		}
		if trimmed != "" {
			evidence = append(evidence, trimmed)
		}
	}
	slices.Sort(evidence)
	c.sampleValues = slices.Compact(evidence)
	c.infer()
}

func (c *column) infer() {
	c.disputed, c.ambiguity = "", nil
	if c.readings = c.candidates(); len(c.readings) == 0 && c.lenient {
		c.reject()
		c.readings = c.candidates()
	}
	if c.pointed {
		c.readings = slices.DeleteFunc(c.readings, func(r columnParser) bool { return r.format() == DecimalComma })
	}
	if len(c.readings) == 0 && c.inferred() {
		c.readings = []columnParser{asText}
	}
	if len(c.readings) > 1 {
		c.disputed, _ = findAmbiguousValue(c.readings[0], c.readings[1], c.sampleValues)
	}
	if c.disputed == "" && len(c.readings) > 1 {
		c.readings = c.readings[:1]
	}
	c.ambiguity = c.findAmbiguity()
}

func (c *column) candidates() []columnParser {
	w := c.constraint
	switch {
	case w.format == Trimmed && (w.fixed.Kind == schema.Void || w.fixed.Kind == schema.String):
		return []columnParser{{as: asText.as, trims: true}}
	case w.fixed.Kind == schema.String || w.fixed.Kind == schema.Binary:
		return []columnParser{{as: w.fixed}}
	case c.inferred() && c.was.usual.Kind == schema.String:
		return []columnParser{asText}
	case len(c.sampleValues) == 0 && w.fixed.Kind == schema.Void:
		return []columnParser{c.unproven()}
	}
	w.usual = c.was.usual
	if w.format == Detect && c.was.format != Detect && (c.was.format != DecimalComma || !c.pointed) {
		if usual := (typeConstraint{fixed: w.fixed, format: c.was.format, usual: w.usual}).readings(c.sampleValues); len(usual) > 0 {
			return usual
		}
	}
	return w.readings(c.sampleValues)
}

// unproven is the reading of a column that has shown no value.
func (c *column) unproven() columnParser {
	format, usual := cmp.Or(c.constraint.format, c.was.format), c.was.usual
	for _, s := range valueFormats() {
		if (format == Detect || s.format == format) && slices.Contains(s.kinds, usual.Kind) {
			return columnParser{valueFormat: s, as: usual}
		}
	}
	for _, s := range valueFormats() {
		if format != Detect && s.format == format {
			return columnParser{valueFormat: s, as: schema.Of(s.kinds[0])}
		}
	}
	return asText
}

// open reports whether the column is text only for want of a value.
func (c *column) open() bool {
	return len(c.sampleValues) == 0 && c.inferred() && c.was == typeConstraint{}
}

// reject moves out of the evidence the values that nothing allowed can read and, if the format is fixed,
// those that are not written as most are.
func (c *column) reject() {
	var best []string
	for _, s := range valueFormats() {
		if !c.constraint.admits(s) {
			continue
		}
		taken := slices.DeleteFunc(slices.Clone(c.sampleValues), func(value string) bool {
			_, reads := c.constraint.read(s, []string{value})
			return !reads
		})
		if c.constraint.format == Detect {
			best = append(best, taken...)
		} else if len(taken) > len(best) {
			best = taken
		}
	}
	slices.Sort(best)
	best = slices.Compact(best)
	c.rejected = slices.Clone(c.rejected)
	for _, value := range c.sampleValues {
		if _, kept := slices.BinarySearch(best, value); !kept && !slices.Contains(c.rejected, value) {
			c.rejected = append(c.rejected, value)
		}
	}
	c.sampleValues = best
}

func (r columnParser) format() Format {
	if r.trims {
		return Trimmed
	} else if r.valueFormat == nil {
		return Detect
	}
	return r.valueFormat.format
}

// shownFormat is the column's format if its values show it, or if it was given.
func (c *column) shownFormat() Format {
	if c.readings[0].as.IsNumeric() && !slices.ContainsFunc(c.sampleValues, func(value string) bool { return strings.ContainsAny(value, ".,") }) {
		return cmp.Or(c.constraint.format, c.was.format)
	}
	return c.readings[0].format()
}

// decimalMark is the format that the column's text proves, if it proves one.
func (c *column) decimalMark() Format {
	if len(c.readings) != 1 || c.pointed || !c.readings[0].as.IsNumeric() {
		return Detect
	}
	return c.shownFormat()
}

// prefer ends a dispute in favour of a format, if one of the readings has it.
func (c *column) prefer(format Format) {
	for _, r := range c.readings {
		if c.disputed != "" && format != Detect && r.format() == format {
			c.readings, c.disputed = []columnParser{r}, ""
		}
	}
}

// findMismatch returns a value that keeps the column from having any reading.
func (c *column) findMismatch() string {
	for _, value := range c.sampleValues {
		if len(c.constraint.readings([]string{value})) == 0 {
			return value
		}
	}
	first := c.constraint.readings(c.sampleValues[:1])[0]
	for _, value := range c.sampleValues {
		if _, reads := c.constraint.read(first.valueFormat, []string{value}); !reads {
			return value
		}
	}
	return c.sampleValues[0]
}

func (c *column) expectation() string {
	if c.constraint.fixed.Kind == schema.Void {
		return "is not spelled as " + enum.Of(c.constraint.format).Name
	}
	return "does not fit " + c.constraint.fixed.String()
}
