package exactcast

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/formula"
	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Converter prints exact conversions for one engine.
type Converter struct {
	sqltext.Flavor
	Zone string // in which a clock time becomes an instant; empty is UTC
	// RoundsText lets text take the nearest float or double. It is for a type that the user wrote.
	RoundsText bool
}

// Conversion is an expression of the requested type.
type Conversion struct {
	SQL string
	// MayReject says that SQL gives NULL for some values that are not NULL: those that do not fit.
	MayReject bool
}

var text = schema.Of(schema.String)

func always(sql string) Conversion { return Conversion{SQL: sql} }
func maybe(sql string) Conversion  { return Conversion{SQL: sql, MayReject: true} }

func when(condition, value string) Conversion {
	return maybe("CASE WHEN " + condition + " THEN " + value + " END")
}

// Convert prints x, an expression that is cheap to repeat, as another type.
// It reports false if no value of the one type is a value of the other.
func (c Converter) Convert(x string, from, to schema.Type) (Conversion, bool) {
	switch {
	case from == to:
		return always(x), true
	case from.Kind == schema.Void:
		return always(c.Cast("NULL", to)), true
	case from.Kind == schema.Other || to.Kind == schema.Other:
		return when(c.TryCast(c.TryCast(x, to), from)+" = "+x, c.TryCast(x, to)), sameFields(from, to)
	case from.Kind == schema.String:
		return c.fromText(x, to), true
	case to.Kind == schema.String:
		return c.toText(x, from), true
	case from.IsNumeric() && to.IsNumeric():
		return c.number(x, from, to), true
	case from.IsTemporal() && to.IsTemporal():
		return c.moment(x, from, to), true
	case from.Kind == schema.Boolean && to.IsInteger():
		return always(c.Cast(x, to)), true
	case from.IsNumeric() && to.Kind == schema.Boolean:
		return when(x+" IN (0, 1)", x+" = 1"), true
	}
	return Conversion{}, false
}

// Possible reports whether Convert can print the conversion.
func Possible(from, to schema.Type) bool {
	_, possible := Converter{}.Convert("", from, to)
	return possible
}

var structField = lazy.Regexp(`[^<,]+:`)

// sameFields reports whether two of Databricks' types name the same fields in the same order. Its casts go by position.
func sameFields(a, b schema.Type) bool {
	return slices.EqualFunc(structField().FindAllString(a.Native, -1), structField().FindAllString(b.Native, -1), strings.EqualFold)
}

// toText formats a value as Spark does. Bytes that are not UTF-8 do not fit.
func (c Converter) toText(x string, from schema.Type) Conversion {
	switch {
	case from.Kind == schema.Binary && c.Flavor == sqltext.DuckDB:
		return maybe("TRY(decode(" + x + "))")
	case from.Kind == schema.Binary: // a regular expression replaces what is not UTF-8
		return when(c.Cast("regexp_extract("+c.Cast(x, text)+", '(?s).*', 0)", from)+" = "+x, c.Cast(x, text))
	case from.Kind == schema.Timestamp:
		clock := c.toExactClock(x)
		return Conversion{SQL: c.toText(clock.SQL, clockTime).SQL, MayReject: clock.MayReject}
	}
	// Neither step rejects a type that comes this far.
	formatted, _ := formula.Cast(formula.Field(schema.Column{Name: "x", Type: from}), text, formula.Scope{})
	sql, _ := formatted.SQL(c.Flavor, func(string) string { return x })
	return always(sql)
}

func (c Converter) matches(x, pattern string) string {
	if c.Flavor == sqltext.Databricks {
		return x + " RLIKE " + c.QuoteLiteral(`\A(?:`+pattern+`)\z`)
	}
	return "regexp_full_match(" + x + ", " + c.QuoteLiteral(pattern) + ")"
}

func (c Converter) fromText(x string, to schema.Type) Conversion {
	switch to.Kind {
	case schema.Binary:
		if c.Flavor == sqltext.DuckDB {
			return always("encode(" + x + ")")
		}
		return always(c.Cast(x, to))
	case schema.Boolean:
		among := func(words []string) string { return "lower(" + x + ") IN ('" + strings.Join(words, "', '") + "')" }
		return maybe("CASE WHEN " + among(trueWords) + " THEN TRUE WHEN " + among(falseWords) + " THEN FALSE END")
	case schema.Float, schema.Double:
		value := c.TryCast(x, to)
		overflows := "(abs(" + value + ") = " + c.Cast("'Infinity'", to) + " AND " + x + " NOT LIKE '%Infinity')"
		condition := c.matches(x, floating) + " AND NOT " + overflows
		if !c.RoundsText {
			condition += " AND " + c.keepsDigits(x, to)
		}
		return when(condition, value)
	case schema.Date:
		return when(c.matches(x, date), c.TryCast(x, to))
	case schema.TimestampNTZ:
		return when(c.matches(x, local), c.TryCast(x, to))
	case schema.Timestamp:
		return maybe("CASE WHEN " + c.matches(x, Instant) + " THEN " + c.TryCast(x, to) +
			" WHEN " + c.matches(x, local) + " THEN " + c.toExactInstant(c.TryCast(x, clockTime)).SQL + " END")
	}
	fraction := fmt.Sprintf(`\.[0-9]{0,%d}0*`, to.Scale)
	value := c.TryCast(x, to)
	if to.IsInteger() { // Databricks does not read 7.0 as an integer
		value = c.TryCast(c.TryCast(x, schema.DecimalOf(19, 0)), to)
	}
	return when(c.matches(x, `-?(?:0|[1-9][0-9]*|)(?:`+fraction+`)?`)+" AND "+c.matches(x, number), value)
}

// exactDigits is how many significant decimal digits always survive a round trip through a floating type.
var exactDigits = map[schema.Kind]int{schema.Float: 6, schema.Double: 15}

// keepsDigits is true if the number in the text x has the same significant digits once it has the floating type to.
func (c Converter) keepsDigits(x string, to schema.Type) string {
	significant := func(number string) string {
		return "regexp_extract(replace(" + number + ", '.', ''), '^-?0*([0-9]*[1-9]|)', 1)"
	}
	short := c.matches(x, fmt.Sprintf(`-?[0-9.]{1,%d}`, exactDigits[to.Kind]))
	return "(" + short + " OR " + significant(x) + " = " + significant(c.Cast(c.TryCast(x, to), text)) + ")"
}

// wholeDigits is how many digits before the point an exact type needs for all its values.
func wholeDigits(t schema.Type) int {
	if t.Kind == schema.Decimal {
		return t.Precision - t.Scale
	}
	return map[schema.Kind]int{schema.TinyInt: 3, schema.SmallInt: 5, schema.Int: 10, schema.BigInt: 19}[t.Kind]
}

// number goes to and from floating point through text: 0.1 fits a double, because it prints as 0.1 again.
func (c Converter) number(x string, from, to schema.Type) Conversion {
	through := func(value string, t schema.Type) string { return c.TryCast(c.Cast(value, text), t) }
	switch {
	case from.Kind == schema.Float && to.Kind == schema.Double,
		from.IsInteger() && to.IsInteger() && from.Kind < to.Kind,
		from.IsInteger() && from.Kind <= schema.Int && to.Kind == schema.Double,
		!from.IsFloating() && to.Kind == schema.Decimal && from.Scale <= to.Scale && wholeDigits(from) <= wholeDigits(to):
		return always(c.Cast(x, to))
	case from.IsFloating() && to.IsInteger():
		// Spark would turn 2^63 into the greatest bigint, which is one less.
		return when(x+" = round("+x+") AND "+x+" < 9223372036854775808e0", c.TryCast(x, to))
	case from.IsFloating() && to.IsFloating():
		narrow := c.TryCast(x, to)
		return when(x+" IN ("+c.Cast(narrow, from)+", "+through(narrow, from)+")", narrow)
	case from.IsFloating():
		return when(through(through(x, to), from)+" = "+x, through(x, to))
	case to.IsFloating():
		exact := when(through(through(x, to), schema.DecimalOf(schema.MaxPrecision, from.Scale))+" = "+x, through(x, to))
		if room := exactDigits[schema.Double] - from.Scale; to.Kind == schema.Double && room > 0 { // most values need no text
			return maybe(fmt.Sprintf("CASE WHEN abs(%[1]s) < 1e%[2]d THEN %[1]s ELSE %[3]s END", c.Cast(x, to), room, exact.SQL))
		}
		return exact
	case from.Scale > to.Scale:
		return when(fmt.Sprintf("%s = round(%s, %d)", x, x, to.Scale), c.TryCast(x, to))
	}
	return maybe(c.TryCast(x, to))
}
