package formula

import (
	"fmt"
	"strings"

	"mescla/engine/schema"
)

var timestampFunctions = []definition{
	{"current_timestamp, now()", "The moment at which the run started.", func(c *call) Expr { return c.now() }},
	{"current_timezone()", "The flow's time zone.", func(c *call) Expr { return c.zone() }},
	{"hour(time)", "The hour, 0 to 23.", timePart},
	{"minute(time)", "The minute.", timePart},
	{"second(time)", "The whole second.", timePart},
	{"extract, date_part, datepart(part, time)", "The 'YEAR', 'MONTH', 'DAY', 'HOUR' or another part. Also extract(YEAR FROM time).", extract},
	{"make_timestamp(year, month, day, hour, minute, second[, zone])", "The time stamp. Fails if there is none.", makeTimestamp},
	{"timestampadd(unit, amount, time)", "Adds an amount of YEAR, QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE, SECOND, MILLISECOND or MICROSECOND.", timestampAdd},
	{"timestampdiff(unit, start, end)", "The whole units from start to end, by the clock.", timestampDiff},
	{"date_trunc(unit, time)", "The start of the 'YEAR', 'QUARTER', 'MONTH', 'WEEK', 'DAY', 'HOUR', 'MINUTE' or 'SECOND'.", dateTrunc},
	{"from_utc_timestamp(time, zone)", "Shifts a time stamp from UTC's clock to the zone's.", func(c *call) Expr {
		return c.coerceArgs(timestampType, stringType).locally(instantIn(utc(), wallIn(c.args[1], c.args[0])))
	}},
	{"to_utc_timestamp(time, zone)", "Shifts a time stamp from the zone's clock to UTC's.", func(c *call) Expr {
		return c.coerceArgs(timestampType, stringType).locally(instantIn(c.args[1], wallIn(utc(), c.args[0])))
	}},
	{"convert_timezone([from, ]to, time)", "What the clocks of one zone read when those of another, or the flow's, read the timestamp_ntz.", func(c *call) Expr {
		if len(c.args) == 2 {
			c.args = append([]Expr{c.zone()}, c.args...)
		}
		return c.coerceArgs(stringType, stringType, wallType).locally(wallIn(c.args[1], instantIn(c.args[0], c.args[2])))
	}},
	{"unix_seconds(timestamp)", "The whole seconds since 1970-01-01 UTC.", sinceEpoch(microsPerSecond)},
	{"unix_millis(timestamp)", "The whole milliseconds since 1970-01-01 UTC.", sinceEpoch(1000)},
	{"unix_micros(timestamp)", "The microseconds since 1970-01-01 UTC.", mapped(bigintType, "epoch_us($1)", timestampType)},
	{"timestamp_seconds(seconds)", "The time stamp so many seconds after 1970-01-01 UTC.", timestampSeconds},
	{"timestamp_millis(milliseconds)", "The time stamp so many milliseconds after 1970-01-01 UTC.", afterEpoch(1000)},
	{"timestamp_micros(microseconds)", "The time stamp so many microseconds after 1970-01-01 UTC.", afterEpoch(1)},
}

// clock is what the scope's clocks read at a date or a time stamp.
func (s Scope) clock(e Expr) Expr {
	if e.typ == wallType || e.typ == dateType && s.inUTC() {
		return s.cast(e, wallType)
	}
	return s.wall(s.coerce(e, timestampType))
}

func timePart(c *call) Expr { return partOf(c.name, c.clock(c.args[0])) }

var extractable = synonyms("YEAR Y YEARS YR YRS", "YEAROFWEEK", "QUARTER QTR", "MONTH MON MONS MONTHS", "WEEKOFYEAR WEEK W WEEKS", "DAY D DAYS",
	"DAYOFWEEK DOW", "DAYOFWEEK_ISO DOW_ISO", "DAYOFYEAR DOY", "HOUR H HOURS HR HRS", "MINUTE M MIN MINS MINUTES", "SECOND S SEC SECONDS SECS")

func extract(c *call) Expr {
	switch part := choice(c, 0, extractable); part {
	case "HOUR", "MINUTE":
		return partOf(strings.ToLower(part), c.clock(c.args[1]))
	case "SECOND":
		t := schema.DecimalOf(8, 6)
		return newDialectExpr(t, duckCast(rescaled("microsecond($1)", 6), t), "extract(SECOND FROM $1)", c.clock(c.args[1]))
	case "YEAROFWEEK":
		return newDialectExpr(intType, "CAST(isoyear($1) AS INTEGER)", "extract(YEAROFWEEK FROM $1)", c.coerce(c.args[1], dateType))
	case "DAYOFWEEK_ISO":
		return newDialectExpr(intType, "CAST(isodow($1) AS INTEGER)", "(weekday($1) + 1)", c.coerce(c.args[1], dateType))
	default:
		return partOf(strings.ToLower(part), c.coerce(c.args[1], dateType))
	}
}

func makeTimestamp(c *call) Expr {
	c.coerceArgs(intType, intType, intType, intType, intType, schema.DecimalOf(16, 6), stringType)
	local := "CASE WHEN ($1 || '' || $2 || $3 || $4 || $5 || $6) IS NULL THEN NULL WHEN $4 BETWEEN 0 AND 23 AND $5 BETWEEN 0 AND 59 AND $6 BETWEEN 0 AND 60 " +
		"THEN make_date($1, $2, $3) + to_minutes($4 * 60 + $5) + to_microseconds(CAST($6 * 1000000 AS BIGINT)) ELSE " +
		raise("$4:$5:$6 is not a time of day. Correct the hour, the minute or the second") + " END"
	return instantIn(c.arg(6, c.zone()), newDialectExpr(wallType, local, "make_timestamp_ntz($1, $2, $3, $4, $5, $6)", c.args[:6]...))
}

func timestampAdd(c *call) Expr {
	unit, amount, at := choice(c, 0, timeUnits), c.coerce(c.args[1], bigintType), c.args[2]
	if at.typ != wallType {
		at = c.coerce(at, timestampType)
	}
	if factor := unit.months + unit.micros; factor > 1 {
		amount = newPortableExpr(bigintType, "($1 * $2)", amount, integerLiteral(factor, bigintType)).mayFail()
	}
	if unit.months > 0 {
		return c.addMonths(at, c.cast(amount, intType))
	}
	if unit.micros < microsPerDay {
		return addMicros(at, amount)
	}
	return c.addDuration(at, amount)
}

func timestampDiff(c *call) Expr {
	unit := choice(c, 0, timeUnits)
	start, end := c.wall(c.coerce(c.args[1], timestampType)), c.wall(c.coerce(c.args[2], timestampType))
	local := newDuckDBExpr(bigintType, fmt.Sprintf("((epoch_us($2) - epoch_us($1)) // %d)", unit.micros), start, end)
	if unit.months > 0 { // as java.time counts: the end loses a day that it has not completed, and a month has 32 places
		endDay := newDuckDBExpr(dateType, "(CAST($2 AS DATE) + CASE WHEN CAST($2 AS DATE) > CAST($1 AS DATE) AND CAST($2 AS TIME) < CAST($1 AS TIME) THEN -1 "+
			"WHEN CAST($2 AS DATE) < CAST($1 AS DATE) AND CAST($2 AS TIME) > CAST($1 AS TIME) THEN 1 ELSE 0 END)", start, end)
		local = sharing(newDuckDBExpr(bigintType, fmt.Sprintf("((((year($2) - year($1)) * 12 + month($2) - month($1)) * 32 + day($2) - day($1)) // %d)", 32*unit.months), start, endDay), start)
	}
	return translated(local, "timestampdiff("+strings.ToUpper(c.args[0].value.Text)+", $1, $2)", start, end)
}

var timeTruncations = synonyms(append([]string{"DAY DD", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND"}, calendarUnits...)...)

func dateTrunc(c *call) Expr {
	unit, at := choice(c, 0, timeTruncations), c.coerce(c.args[1], timestampType)
	truncate := func(wall Expr) Expr {
		return newDialectExpr(wallType, "date_trunc($1, $2)", "CAST(date_trunc($1, $2) AS TIMESTAMP_NTZ)", textLiteral(unit), wall)
	}
	switch {
	case c.inUTC():
		return translated(c.onWall(at, truncate), "date_trunc($1, $2)", textLiteral(unit), at)
	case dateTruncations[unit] != "":
		return c.instant(truncate(c.wall(at)))
	}
	return c.onWall(at, truncate)
}

// unitsSinceEpoch rounds down, also before 1970.
func unitsSinceEpoch(timestamp Expr, micros int) Expr {
	return newDuckDBExpr(bigintType, fmt.Sprintf("($1 // %[1]d - CAST($1 %% %[1]d < 0 AS BIGINT))", micros), newDuckDBExpr(bigintType, "epoch_us($1)", timestamp))
}

func sinceEpoch(micros int) builder {
	return func(c *call) Expr { return c.coerceArgs(timestampType).locally(unitsSinceEpoch(c.args[0], micros)) }
}

func afterEpoch(micros int) builder {
	return func(c *call) Expr {
		if t := c.args[0].typ; !t.IsInteger() && t != voidType {
			c.args[0].span.fail("This is %s, where a whole number is needed. Write CAST(... AS BIGINT)", t)
		}
		return c.coerceArgs(bigintType).gives(timestampType, fmt.Sprintf("CASE WHEN abs(CAST($1 AS DOUBLE)) * %d > 9e18 THEN %s ELSE make_timestamptz($1 * %[1]d) END",
			micros, refuseValue("A time stamp so far from 1970 as $1")))
	}
}

func timestampSeconds(c *call) Expr {
	c.args[0] = c.number(c.args[0])
	seconds := c.args[0]
	switch {
	case seconds.typ.IsFloating():
		seconds = newDuckDBExpr(doubleType, "CASE WHEN isfinite($1) THEN CAST($1 AS DOUBLE) END", seconds)
	case seconds.typ.Scale > 6:
		seconds = newDuckDBExpr(seconds.typ, "CASE WHEN $1 <> round($1, 6) THEN "+raise("$1 seconds are finer than a microsecond. Round them to 6 places")+" ELSE $1 END", seconds)
	}
	return c.locally(secondsToTimestamp(seconds))
}
