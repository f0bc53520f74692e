package files

import (
	"cmp"
	"slices"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/exactcast"
	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// question returns what must be answered before the column is read, or nil.
func (c *column) question() *Question {
	switch {
	case c.ambiguity != nil:
		return c.ambiguity
	case c.disputed != "" && c.readings[0].as.IsNumeric():
		return c.markQuestion(c.disputed)
	case c.disputed != "":
		return c.formatQuestion(c.disputed, "and none shows whether the day or the month comes first", c.readings[0].format(), c.readings[1].format())
	case c.watchesKey() && c.untidy != "":
		return c.untidyQuestion("It is a merge field, and would not match the same text without them")
	}
	return nil
}

func (c *column) markQuestion(value string) *Question {
	return c.formatQuestion(value, "and none shows whether its mark is a decimal mark or a thousands mark", DecimalPoint, DecimalComma)
}

func (c *column) formatQuestion(value, reason string, formats ...Format) *Question {
	var answers []Fix
	var names []string
	for _, format := range formats {
		answers, names = append(answers, formatting(c.name, format)), append(names, enum.Of(format).Name)
	}
	return ask(answers, "column %q holds values like %q, %s. Set the column's format to %s.", c.name, value, reason, strings.Join(names, " or "))
}

// orText adds to a question that the column may be text.
func (c *column) orText(q *Question) *Question {
	return ask(append(q.Fixes, newKeepTextFix(c.name)), "%s, or its type to string.", strings.TrimSuffix(q.text, "."))
}

func (c *column) plainText() bool  { return c.inferred() && c.readings[0] == asText }
func (c *column) watchesKey() bool { return c.key && c.plainText() }

func (c *column) untidyQuestion(consequence string) *Question {
	oddity := "accents that are stored apart from their letters"
	if trim(c.untidy) != c.untidy {
		oddity = "spaces around it"
	} else if strings.Contains(c.untidy, "\u00a0") {
		oddity = "no-break spaces"
	}
	return ask([]Fix{formatting(c.name, Trimmed), newKeepTextFix(c.name)},
		"column %q holds %.60q, with %s. %s. Set the column's format to trimmed, or its type to string.", c.name, c.untidy, oddity, consequence)
}

var (
	dateName  = lazy.Regexp(`(?i)(^|[^\pL])(date|data|datum|fecha|tarihi?|day|dia|dt|dob|when|timestamp|datetime|due|created|updated|shipped|ordered|modified)($|[^\pL])|[^\pL](on|at)$|(?-i:[a-z](Date|On|At))$`)
	serialDay = exactcast.Whole(`(?:[2-4][0-9]|5[0-4])[0-9]{3}(?:[.,][0-9]+)?`) // 1954 to 2050
	shortDate = lazy.Regexp(`^(?:[0-9]{1,2}[-/ ]\w+[-/ ]|[0-9]{2}\.[0-9]{2}\.)[0-9]{2}(?: |$)`)
	shortened = exactcast.Whole(`[1-9](?:[.,][0-9]{1,5})?E\+(?:1[1-9]|2[0-9])`)
	digits    = exactcast.Whole(`[0-9]+`)
)

func all(values []string, patterns ...lazy.Pattern) bool {
	return !slices.ContainsFunc(values, func(value string) bool {
		return !slices.ContainsFunc(patterns, func(pattern lazy.Pattern) bool { return pattern().MatchString(value) })
	})
}

// findAmbiguity returns a question if the values may mean something that is never inferred.
func (c *column) findAmbiguity() *Question {
	fixed, usual := c.constraint.fixed, c.was.usual
	if len(c.sampleValues) == 0 || c.constraint.format != Detect || c.was.format != Detect && len(c.readings) > 0 && c.readings[0].format() == c.was.format {
		return nil
	}
	mayBeDates := fixed.IsTemporal() || fixed.Kind == schema.Void && (usual.Kind == schema.Void || usual.IsTemporal())
	if at := slices.IndexFunc(c.sampleValues, shortDate().MatchString); mayBeDates && at >= 0 {
		formats := slices.DeleteFunc([]Format{DayFirstShort, MonthFirstShort}, func(format Format) bool {
			return len(typeConstraint{fixed: fixed, format: format}.readings(c.sampleValues)) == 0
		})
		if len(formats) > 0 {
			return c.orText(c.formatQuestion(c.sampleValues[at], "which look like dates with a two-digit year", formats...))
		}
	}
	if mayBeDates && all(c.sampleValues, serialDay) && (fixed.IsTemporal() || usual.IsTemporal() || dateName().MatchString(c.name)) {
		numbers := typeConstraint{}.readings(c.sampleValues)
		q := c.formatQuestion(c.sampleValues[0], "which may be a spreadsheet's serial numbers for dates", SerialDate, numbers[0].format())
		q.Fixes[1] = Fix{"They are numbers", func(o *Options) { o.Fix(Override{Name: c.name, Format: numbers[0].format()}) }}
		return q
	}
	if at := slices.IndexFunc(c.sampleValues, shortened().MatchString); at >= 0 && c.inferred() && !usual.IsFloating() && all(c.sampleValues, shortened, digits) {
		numbers := Fix{"They are rounded numbers", func(o *Options) { o.Fix(Override{Name: c.name, Type: "double"}) }}
		return ask([]Fix{numbers, newKeepTextFix(c.name)}, "column %q holds %q, as a spreadsheet saves a long identifier after losing its last digits. "+
			"Export the file again with that column as text, or set the column's type to double or string.", c.name, c.sampleValues[at])
	}
	return c.findMarkAmbiguity()
}

// findMarkAmbiguity asks about text such as 2,5 among a workbook's own numbers.
func (c *column) findMarkAmbiguity() *Question {
	at := slices.IndexFunc(c.sampleValues, func(value string) bool { return strings.Contains(value, ",") })
	if !c.pointed || at < 0 || c.constraint.fixed.Kind != schema.Void && !c.constraint.fixed.IsNumeric() {
		return nil
	}
	comma := typeConstraint{format: DecimalComma}
	for _, value := range c.sampleValues {
		if strings.Contains(value, ",") && len(comma.readings([]string{value})) == 0 || !typed(value) {
			return nil
		}
	}
	return c.formatQuestion(c.sampleValues[at], "as text among numbers", DecimalPoint, DecimalComma)
}

var (
	identifier = exactcast.Whole(`\+?[0-9]+|\+?[0-9(][0-9 ()-]{6,}`)
	measure    = exactcast.Whole(`-?[0-9][0-9.,]*(?: ?%| [\pL°]\S{0,4})`)
)

// notedValues is how many of a column's values decide on its note.
const notedValues = 64

// note says why a column that the user may take for numbers or dates is text, or that its text is not as it looks.
func (c *column) note() error {
	if !c.plainText() || len(c.sampleValues) == 0 {
		return nil
	}
	var spread []string
	for i := 0; i < len(c.sampleValues); i += 1 + len(c.sampleValues)/notedValues {
		spread = append(spread, c.sampleValues[i])
	}
	keep := []Fix{newKeepTextFix(c.name)}
	if all(spread, measure) {
		return ask(keep, "column %q is read as text, because its numbers have a unit, as in %q.", c.name, spread[0]).withRisk(MixedText, c.name)
	}
	if likes := slices.DeleteFunc(slices.Clone(spread), func(value string) bool { return !typed(value) }); 2*len(likes) >= len(spread) {
		if outlier := c.findOutlier(); outlier != "" {
			like := cmp.Or(slices.DeleteFunc(likes, func(value string) bool { return value == outlier })...)
			return ask(keep, "column %q is read as text, because it holds %.60q beside values like %q.", c.name, outlier, like).withRisk(MixedText, c.name)
		}
	}
	if c.untidy != "" {
		return c.untidyQuestion("It is read as it is, and will not match the same text without them").withRisk(PaddedText, c.name)
	}
	return nil
}

// findOutlier returns a value that keeps the others from being typed, unless that is a code such as 007.
func (c *column) findOutlier() string {
	rest := slices.DeleteFunc(slices.Clone(c.sampleValues), identifier().MatchString)
	if len(rest) == 0 || len(typeConstraint{}.readings(c.sampleValues)) > 0 {
		return ""
	}
	if at := slices.IndexFunc(rest, func(value string) bool { return !typed(value) }); at >= 0 {
		return rest[at]
	}
	if mismatch := c.findMismatch(); !identifier().MatchString(mismatch) {
		return mismatch
	}
	return cmp.Or(rest...)
}
