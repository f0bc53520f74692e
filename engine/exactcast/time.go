package exactcast

import (
	"fmt"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

var (
	clockTime = schema.Of(schema.TimestampNTZ)
	instant   = schema.Of(schema.Timestamp)
)

func (c Converter) moment(x string, from, to schema.Type) Conversion {
	clock := always(x)
	switch from.Kind {
	case schema.Timestamp:
		clock = c.toExactClock(x)
	case schema.Date:
		clock = always(c.Cast(x, clockTime))
	}
	switch to.Kind {
	case schema.Timestamp:
		return c.toExactInstant(clock.SQL)
	case schema.Date:
		return when(c.Cast(c.Cast(clock.SQL, to), clockTime)+" = "+clock.SQL, c.Cast(clock.SQL, to))
	}
	return clock
}

// toExactInstant prints the one instant at which the zone's clocks show x. A skipped or repeated clock time does not fit.
// The candidates have the offsets of the day before and of the day after.
func (c Converter) toExactInstant(x string) Conversion {
	if c.Zone == "" {
		return always(c.toInstant(x))
	}
	const day = "INTERVAL 24 HOURS"
	earlier, later := "("+c.toInstant("("+x+" - "+day+")")+" + "+day+")", "("+c.toInstant("("+x+" + "+day+")")+" - "+day+")"
	return when(earlier+" = "+later+" OR ("+c.ToClock(earlier)+" = "+x+") <> ("+c.ToClock(later)+" = "+x+")", c.toInstant(x))
}

// toExactClock prints the clock time of an instant. One that shares its clock time with another instant does not fit.
func (c Converter) toExactClock(x string) Conversion {
	clock := c.ToClock(x)
	if roundTrip := c.toExactInstant(clock); roundTrip.MayReject {
		return when(roundTrip.SQL+" IS NOT NULL", clock)
	}
	return always(clock)
}

// DependsOnZone reports whether a conversion rejects the clock times that the zone skips or repeats.
func (c Converter) DependsOnZone(from, to schema.Type) bool {
	return c.Zone != "" && from != to && (from == instant || to == instant)
}

// ToClock prints what the zone's clocks show at an instant. Sessions run in UTC.
func (c Converter) ToClock(x string) string {
	switch {
	case c.Zone == "":
		return c.Cast(x, clockTime)
	case c.Flavor == sqltext.DuckDB:
		return "timezone(" + c.QuoteLiteral(c.Zone) + ", " + x + ")"
	}
	return c.Cast("from_utc_timestamp("+x+", "+c.QuoteLiteral(c.Zone)+")", clockTime)
}

func (c Converter) toInstant(x string) string {
	switch {
	case c.Zone == "":
		return c.Cast(x, instant)
	case c.Flavor == sqltext.DuckDB:
		return "timezone(" + c.QuoteLiteral(c.Zone) + ", " + x + ")"
	}
	return "to_utc_timestamp(" + c.Cast(x, instant) + ", " + c.QuoteLiteral(c.Zone) + ")"
}

// RequireInstant prints text as a timestamp, or NULL if it is none. It raises an error, which names the column,
// for a clock time that the zone skips or repeats.
func (c Converter) RequireInstant(x, column string) string {
	zoned := c.fromText(x, instant).SQL
	if c.Zone == "" {
		return zoned
	}
	message := fmt.Sprintf("column %q holds a clock time that the zone %s skips or repeats. Add its UTC offset, or use the type timestamp_ntz. The value is ", column, c.Zone)
	return c.OrError(zoned, Converter{Flavor: c.Flavor}.fromText(x, instant).SQL, c.QuoteLiteral(message), x)
}
