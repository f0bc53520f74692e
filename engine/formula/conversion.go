package formula

import "mescla/engine/schema"

var conversionFunctions = []definition{
	{"cast(value AS type)", "Converts the value, or fails if it does not fit. Also value::type.", needsType},
	{"try_cast(value AS type)", "Converts the value, or gives NULL if it does not fit. Also value?::type.", needsType},
	{"boolean, tinyint, smallint, int, bigint, float, double, string, binary, date, timestamp(value)", "Casts the value to the type of that name.", func(c *call) Expr {
		t, _ := schema.ParseType(c.name)
		return c.cast(c.args[0], t)
	}},
	{"typeof(value)", "The name of the value's type.", func(c *call) Expr { return textLiteral(c.args[0].typ.String()) }},
	{"to_date(text[, pattern])", "Reads a date, by a pattern such as 'dd/MM/yyyy' or as a cast does.", toTime(dateType, false)},
	{"try_to_date(text[, pattern])", "to_date that gives NULL for text that is no date.", toTime(dateType, true)},
	{"to_timestamp(text[, pattern])", "Reads a time stamp, by a pattern such as 'dd/MM/yyyy HH:mm' or as a cast does.", toTime(timestampType, false)},
	{"try_to_timestamp(text[, pattern])", "to_timestamp that gives NULL for text that is no time stamp.", toTime(timestampType, true)},
	{"to_timestamp_ntz(text[, pattern])", "Reads a time stamp without a time zone.", toTime(wallType, false)},
	{"date_format(time, pattern)", "Writes a date or a time stamp by a pattern such as 'd MMM yyyy'.", func(c *call) Expr {
		return c.coerceArgs(timestampType, stringType).formatTime(c.args[0], c.args[1])
	}},
	{"unix_timestamp, to_unix_timestamp([text, pattern])", "The seconds since 1970-01-01 UTC of a time, or of text read by a pattern.", unixTimestamp},
	{"from_unixtime(seconds[, pattern])", "Writes the time so many seconds after 1970-01-01 UTC.", func(c *call) Expr {
		c.coerceArgs(bigintType, stringType)
		return c.formatTime(translated(secondsToTimestamp(c.args[0]), "timestamp_seconds($1)", c.args[0]), c.arg(1, defaultTimePattern))
	}},
	{"format_number(number, places)", "Writes a number with commas between thousands. Halves go to the even neighbour.", formatNumber},
	{"get_json_object(json, path)", "The value at a path such as '$.items[0].name', as text, or NULL.", getJSONObject},
}

var defaultTimePattern = textLiteral("yyyy-MM-dd HH:mm:ss")

func needsType(c *call) Expr {
	c.span.fail("Write %s(value AS type)", c.name)
	return Expr{}
}

func toTime(t schema.Type, try bool) builder {
	return func(c *call) Expr {
		value := c.args[0]
		switch {
		case value.typ.IsTemporal(), len(c.args) == 1 && t == timestampType && !try:
			return c.cast(value, t)
		case len(c.args) == 1:
			return c.convert(c.coerce(value, stringType), t, try)
		}
		c.coerceArgs(stringType)
		if t == wallType {
			return c.parseTime(c.args[0], c.args[1], t, try)
		}
		return c.cast(c.parseTime(c.args[0], c.args[1], timestampType, try), t)
	}
}

func unixTimestamp(c *call) Expr {
	at := c.arg(0, c.now())
	if !at.typ.IsTemporal() {
		at = c.parseTime(c.coerce(at, stringType), c.coerce(c.arg(1, defaultTimePattern), stringType), timestampType, false)
	} else if at.typ == wallType {
		at = instantIn(utc(), at)
	}
	return newDialectExpr(bigintType, "(epoch_us($1) // 1000000)", "unix_timestamp($1)", c.cast(at, timestampType))
}

func formatNumber(c *call) Expr {
	c.args[0] = c.number(c.args[0])
	number := c.args[0]
	decimalCount, isConstant := c.args[1].integer()
	if c.args[1].typ != stringType {
		c.args[1] = c.coerce(c.args[1], intType)
	}
	if !isConstant || decimalCount < 0 || decimalCount > 10 {
		return c.refuses(stringType, "anything but 0 to 10 places, written out,")
	}
	digits := newDuckDBExpr(stringType, "CAST("+duckCast("round_even(abs("+duckCast("$1", widest(number.typ.Scale))+"), $2)", widest(int(decimalCount)))+" AS VARCHAR)", c.args...).mayFail()
	negative := "$1 < 0"
	if number.typ.IsFloating() { // past 15 digits Java pads with zeros, where printf goes on
		negative = "signbit($1)"
		digits = newDuckDBExpr(stringType, "CASE WHEN NOT abs($1) < pow(10, 15 - $2) THEN "+refuseValue("format_number of $1")+
			" ELSE printf('%.' || $2 || 'f', abs(CAST($1 AS DOUBLE))) END", c.args...)
	}
	return c.composed(newDuckDBExpr(stringType, "(CASE WHEN "+negative+` THEN '-' ELSE '' END || format('{:,}', CAST(split_part($2, '.', 1) AS HUGEINT)) || regexp_extract($2, '\..*'))`, number, digits))
}
