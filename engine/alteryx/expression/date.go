package expression

import (
	"strings"

	"mescla/engine/formula"
)

var dateFunctions = map[string]function{
	"datetimeadd": {3, 3, dateTimeAdd},
	"datetimediff": {3, 3, func(a []Value) Value {
		return made(Whole, "timestampdiff(%s, %s, %s)", unitOf(a[2]), a[1].instant(), a[0].instant())
	}},
	"datetimetrim":   {2, 2, dateTimeTrim},
	"datetimeformat": {2, 3, func(a []Value) Value { return WriteTime(a[0], englishFormat(a)) }},
	"datetimeparse":  {2, 3, func(a []Value) Value { return ReadTime(a[0], englishFormat(a)) }},
	"datetimeyear":   datePart("year"), "datetimequarter": datePart("quarter"), "datetimemonth": datePart("month"), "datetimeday": datePart("day"),
	"datetimehour": datePart("hour"), "datetimeminutes": datePart("minute"), "datetimeseconds": datePart("second"),
	"todate": {1, 1, func(a []Value) Value {
		if a[0].Kind.IsNumber() {
			return made(Date, "date_add(DATE '1899-12-30', int(floor(%s)))", a[0].number())
		}
		return a[0].asTemporal(Date)
	}},
	"todatetime": {1, 1, func(a []Value) Value {
		if a[0].Kind.IsNumber() {
			return made(DateTime, "timestampadd(SECOND, int(round(%[1]s %% 1 * 86400)), CAST(date_add(DATE '1899-12-30', int(%[1]s)) AS TIMESTAMP_NTZ))", a[0].number().operand())
		}
		return a[0].asTemporal(DateTime)
	}},
}

// clockFunctions are given the time at which the run started.
var clockFunctions = map[string]func(now Value) Value{
	"datetimenow":          func(now Value) Value { return now },
	"datetimestart":        func(now Value) Value { return now },
	"datetimetoday":        func(now Value) Value { return now.asTemporal(Date) },
	"datetimefirstofmonth": func(now Value) Value { return truncated("MONTH", now) },
	"datetimelastofmonth": func(now Value) Value {
		return made(DateTime, "timestampadd(SECOND, 86399, CAST(last_day(%s) AS TIMESTAMP_NTZ))", now.asTemporal(Date))
	},
}

// clock leaves the flow in UTC, in which no clock time is skipped or repeated.
func clock(zone string) Value {
	now := truncated("SECOND", made(DateTime, "now()"))
	if zone == "" {
		return now
	}
	return made(DateTime, "convert_timezone(%s, %s)", formula.QuoteText(zone), now)
}

func truncated(unit string, v Value) Value {
	return made(DateTime, "CAST(date_trunc('%s', %s) AS TIMESTAMP_NTZ)", unit, v)
}

// moment is the value as a date or a date-time.
func (v Value) moment() Value {
	if v = v.dated(); v.Kind.isTemporal() {
		return v
	} else if v.Kind == Null {
		return v.As(Type{Name: "DateTime"})
	}
	return v.asTemporal(DateTime).unless(v.text().operand()+` RLIKE r'^\d\d:\d\d'`, "a time of day has no date, and is converted only with one.")
}

func (v Value) instant() Value { return v.moment().asTemporal(DateTime) }

func datePart(name string) function {
	return function{1, 1, func(a []Value) Value { return made(Whole, "%s(%s)", name, a[0].instant()) }}
}

// Unit reads a unit of time, of which Alteryx takes the first three letters or more.
func Unit(word string) string {
	for _, unit := range []string{"YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND"} {
		if len(word) >= 3 && strings.HasPrefix(unit+"S", strings.ToUpper(word)) {
			return unit
		}
	}
	Refuse("The unit of time %q is not converted.", word)
	return ""
}

func unitOf(v Value) string { return Unit(v.written("The unit of time")) }

func dateTimeAdd(a []Value) Value {
	start, amount, unit := a[0].moment(), a[1].count(), unitOf(a[2])
	switch {
	case start.Kind == Date && unit == "DAY":
		return made(Date, "date_add(%s, %s)", start, amount)
	case start.Kind == Date && unit == "MONTH":
		return made(Date, "add_months(%s, %s)", start, amount)
	case start.Kind == Date && unit == "YEAR":
		return made(Date, "add_months(%s, 12 * %s)", start, amount.operand())
	}
	return made(DateTime, "timestampadd(%s, %s, %s)", unit, amount, start.instant())
}

func dateTimeTrim(a []Value) Value {
	start := a[0].moment()
	var trimmed Value
	switch word := strings.ToLower(a[1].written("The unit of time")); word {
	case "lastofmonth":
		trimmed = clockFunctions["datetimelastofmonth"](start)
	case "firstofmonth":
		trimmed = truncated("MONTH", start)
	default:
		trimmed = truncated(Unit(word), start)
	}
	return trimmed.asTemporal(start.Kind)
}

func englishFormat(a []Value) string {
	if len(a) == 3 && !strings.EqualFold(a[2].written("The language"), "English") {
		Refuse("Dates convert only in English.")
	}
	return a[1].written("The date's format")
}

// Day is the value as a date. It stops the flow at one that is more than a date, and so compares otherwise.
func (v Value) Day() Value {
	if v = v.dated(); v.Kind == Date {
		return v
	} else if v.Kind == DateTime {
		Refuse("It compares a date with a date-time.")
	}
	day := v.asTemporal(Date)
	return day.unless(made(Bool, "string(%s) IS DISTINCT FROM %s", day, v.text().operand()).Formula, "a bound is not a date such as 2026-12-31.")
}
