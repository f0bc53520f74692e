package formula

import (
	"maps"
	"slices"
	"strings"

	"mescla/engine/schema"
)

var dateFunctions = []definition{
	{"current_date, curdate()", "The day on which the run started, in the flow's time zone.", func(c *call) Expr { return c.today(0) }},
	{"year(date)", "The year.", datePart},
	{"quarter(date)", "The quarter, 1 to 4.", datePart},
	{"month(date)", "The month, 1 to 12.", datePart},
	{"day, dayofmonth(date)", "The day of the month.", datePart},
	{"dayofweek(date)", "The day of the week, from 1 for Sunday to 7 for Saturday.", datePart},
	{"weekday(date)", "The day of the week, from 0 for Monday to 6 for Sunday.", datePart},
	{"dayofyear(date)", "The day of the year.", datePart},
	{"weekofyear(date)", "The ISO week, 1 to 53.", datePart},
	{"dayname(date)", "The day's English name in three letters.", mapped(stringType, "left(dayname($1), 3)", dateType)},
	{"monthname(date)", "The month's English name in three letters.", mapped(stringType, "left(monthname($1), 3)", dateType)},
	{"make_date(year, month, day)", "The date. Fails if there is none.", func(c *call) Expr {
		return c.coerceArgs(intType).gives(dateType, "make_date($1, $2, $3)").mayFail()
	}},
	{"date_add, dateadd([unit, ]date, days)", "The date so many days later. With a unit first, it is timestampadd(unit, amount, time).", func(c *call) Expr {
		if len(c.args) == 3 {
			return timestampAdd(c)
		}
		return c.addDays(c.coerce(c.args[0], dateType), c.days(1))
	}},
	{"date_sub(date, days)", "The date so many days earlier.", func(c *call) Expr {
		return newPortableExpr(dateType, "($1 - $2)", c.coerce(c.args[0], dateType), c.days(1)).mayFail()
	}},
	{"datediff, date_diff([unit, ]end, start)", "The days from start to end. With a unit first, it is timestampdiff(unit, start, end).", func(c *call) Expr {
		if len(c.args) == 3 {
			return timestampDiff(c)
		}
		return c.coerceArgs(dateType).gives(intType, "CAST($1 - $2 AS INTEGER)")
	}},
	{"add_months(date, months)", "The date so many months later, or the month's last day if it is too short.", func(c *call) Expr {
		return c.coerceArgs(dateType, intType).locally(c.addMonths(c.args[0], c.args[1]))
	}},
	{"months_between(end, start[, rounded])", "The months from start to end, with a fraction of a 31-day month rounded to 8 places.", monthsBetween},
	{"last_day(date)", "The last day of the month.", mapped(dateType, "last_day($1)", dateType)},
	{"next_day(date, weekday)", "The first later date that falls on a weekday such as 'Mon'.", nextDay},
	{"trunc(date, unit)", "The first day of the 'YEAR', 'QUARTER', 'MONTH' or 'WEEK'.", func(c *call) Expr {
		return truncatedDate(c.coerce(c.args[0], dateType), choice(c, 1, dateTruncations))
	}},
	{"unix_date(date)", "The days since 1970-01-01.", mapped(intType, "CAST($1 - DATE '1970-01-01' AS INTEGER)", dateType)},
	{"date_from_unix_date(days)", "The date so many days after 1970-01-01.", mapped(dateType, "(DATE '1970-01-01' + $1)", intType)},
}

// dateParts are the local forms of the functions that take a date apart.
var dateParts = map[string]string{"dayofweek": "dayofweek($1) + 1", "weekday": "isodow($1) - 1"}

func datePart(c *call) Expr { return partOf(c.name, c.coerce(c.args[0], dateType)) }

func partOf(function string, e Expr) Expr {
	duck, differs := dateParts[function]
	if !differs {
		duck = function + "($1)"
	}
	return newDialectExpr(intType, duckCast(duck, intType), function+"($1)", e)
}

// days returns an argument that counts days, which Databricks does not narrow unasked.
func (c *call) days(i int) Expr {
	c.args[i] = c.argument(c.args[i], intType)
	if t := c.args[i].typ; t.Kind > schema.Int && t != stringType {
		c.args[i].span.fail("This is %s, where an int of days is needed. Write CAST(... AS INT)", t)
	}
	return c.coerce(c.args[i], intType)
}

// choice returns what a constant argument means, whatever its case.
func choice[T any](c *call, i int, meanings map[string]T) T {
	word := c.constantText(i, "the unit")
	meaning, known := meanings[strings.ToUpper(word)]
	if !known {
		c.args[i].span.fail("%s does not know %q. Use one of %s", c.name, word, strings.Join(slices.Sorted(maps.Keys(meanings)), ", "))
	}
	return meaning
}

// synonyms maps each word of a list to the list's first.
func synonyms(lists ...string) map[string]string {
	meanings := map[string]string{}
	for _, list := range lists {
		words := strings.Fields(list)
		for _, word := range words {
			meanings[word] = words[0]
		}
	}
	return meanings
}

var (
	calendarUnits   = []string{"YEAR YYYY YY", "QUARTER", "MONTH MM MON", "WEEK"}
	dateTruncations = synonyms(calendarUnits...)
)

func truncatedDate(date Expr, unit string) Expr {
	return newDialectExpr(dateType, "CAST(date_trunc($2, $1) AS DATE)", "trunc($1, $2)", date, textLiteral(unit))
}

func nextDay(c *call) Expr {
	c.coerceArgs(dateType, stringType)
	weekday := newDuckDBExpr(intType, "((list_position(string_split('MO TU WE TH FR SA SU MON TUE WED THU FRI SAT SUN "+
		"MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY', ' '), upper($1)) - 1) % 7)", c.args[1])
	weekday = required(weekday, c.args[1], `"$2" is not a day of the week. Write Mon, Tue and so on`)
	return c.composed(newDuckDBExpr(dateType, "CASE WHEN $1 IS NOT NULL THEN $1 + CAST(($2 - isodow($1) + 7) % 7 + 1 AS INTEGER) END", c.args[0], weekday))
}

func monthsBetween(c *call) Expr {
	c.coerceArgs(timestampType, timestampType, booleanType)
	end, start := c.args[0], c.args[1]
	endDay, startDay := c.cast(end, dateType), c.cast(start, dateType)
	secondsInto := func(at, day Expr) Expr {
		return newDialectExpr(bigintType, "((epoch_us($1) - epoch_us($2)) // 1000000)", "((unix_micros($1) - unix_micros($2)) div 1000000)", at, c.cast(day, timestampType))
	}
	months := newPortableExpr(doubleType, "((year($1) - year($2)) * 12 + month($1) - month($2) + CASE WHEN day($1) = day($2) OR $1 = last_day($1) AND $2 = last_day($2) "+
		"THEN 0e0 ELSE ((day($1) - day($2)) * 86400 + $3 - $4) / 2678400e0 END)", endDay, startDay, secondsInto(end, endDay), secondsInto(start, startDay))
	months = newPortableExpr(doubleType, "CASE WHEN $2 THEN floor($1 * 1e8 + 0.5e0) / 1e8 WHEN NOT $2 THEN $1 END",
		sharing(sharing(months, endDay, startDay), end, start), c.arg(2, booleanLiteral(true)))
	if c.inUTC() {
		return c.locally(months)
	}
	return months
}
