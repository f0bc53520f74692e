package formula

import (
	"math/big"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// interval is a length of time: a number of months, or of microseconds.
type interval struct {
	amount int64
	unit   timeUnit // the finest that was written
}

// timeUnit is a number of months, or else of microseconds.
type timeUnit struct{ months, micros int64 }

const (
	microsPerSecond = 1_000_000
	microsPerDay    = 86_400 * microsPerSecond
)

var timeUnits = map[string]timeUnit{
	"YEAR": {months: 12}, "QUARTER": {months: 3}, "MONTH": {months: 1},
	"WEEK": {micros: 7 * microsPerDay}, "DAY": {micros: microsPerDay}, "HOUR": {micros: 3600 * microsPerSecond},
	"MINUTE": {micros: 60 * microsPerSecond}, "SECOND": {micros: microsPerSecond}, "MILLISECOND": {micros: 1000}, "MICROSECOND": {micros: 1},
}

func (i interval) expr() Expr {
	return Expr{node: &node{typ: schema.Type{Kind: schema.Other, Native: "an interval"}, interval: &i}}
}

func (i interval) signed(sign string) interval {
	if sign == "-" {
		i.amount = -i.amount
	}
	return i
}

func intervalUnit(word string) (timeUnit, bool) {
	word = strings.TrimSuffix(strings.ToUpper(word), "S")
	unit, known := timeUnits[word]
	return unit, known && word != "QUARTER"
}

// interval reads what follows INTERVAL: 1 DAY 2 HOURS, '1' DAY or '1 day'.
func (p *parser) interval(start int) Expr {
	var words []string
	for {
		sign := ""
		if _, isUnit := intervalUnit(p.word(2)); isUnit {
			sign = p.accept("-", "+")
		}
		switch p.peek(0).Kind {
		case TokenText:
			words = append(words, strings.Fields(sign+p.quoted())...)
		case TokenNumber:
			words = append(words, sign+p.source(p.next()))
		case TokenParameter:
			words = append(words, sign+p.reference().Text)
		default:
			return intervalOf(words, p.from(start)).expr()
		}
		if _, isUnit := intervalUnit(p.word(0)); isUnit {
			words = append(words, p.source(p.next()))
		}
	}
}

var intervalAmount = lazy.Regexp(`^[+-]?\d{1,18}(\.\d{1,6})?$`)

// intervalOf adds up pairs of an amount and a unit.
func intervalOf(words []string, at sourceSpan) interval {
	const form = "Write an interval as whole numbers with units, such as INTERVAL 1 DAY 12 HOURS. For a computed amount, use timestampadd"
	if len(words) == 0 || len(words)%2 == 1 {
		at.fail(form)
	}
	total, finest := new(big.Rat), timeUnit{}
	for i := 0; i < len(words); i += 2 {
		unit, known := intervalUnit(words[i+1])
		if !known || !intervalAmount().MatchString(words[i]) || strings.Contains(words[i], ".") && unit.micros != microsPerSecond {
			at.fail(form)
		}
		if i > 0 && (unit.months > 0) != (finest.months > 0) {
			at.fail("An interval cannot mix years or months with shorter units. Add two intervals, one after the other")
		}
		if i == 0 || unit.micros < finest.micros {
			finest = unit
		}
		amount, _ := new(big.Rat).SetString(words[i])
		total.Add(total, amount.Mul(amount, big.NewRat(unit.months+unit.micros, 1)))
	}
	if bits := total.Num().BitLen(); bits > 62 || bits > 31 && finest.months > 0 {
		at.fail("The interval is too long. Use a smaller amount")
	}
	return interval{total.Num().Int64(), finest}
}

// dateArithmetic is + or - with a date, a time stamp or an interval on either side.
func (c *call) dateArithmetic(a, b Expr) Expr {
	if c.name == "+" && (a.interval != nil || a.typ.IsInteger()) {
		a, b = b, a
	}
	if b.interval != nil {
		a = c.fitted(a, dateType)
	} else if a.typ == dateType && !b.typ.IsTemporal() {
		b = c.argument(b, intType)
	}
	switch {
	case b.interval != nil && a.typ == stringType && b.interval.unit.months == 0:
		return c.cast(c.addInterval(c.cast(a, timestampType), b.interval.signed(c.name)), stringType)
	case b.interval != nil && a.typ.IsTemporal():
		return c.addInterval(a, b.interval.signed(c.name))
	case a.typ == dateType && b.typ.IsInteger() && b.typ != bigintType:
		return newPortableExpr(dateType, "($1 "+c.name+" $2)", a, c.cast(b, intType)).mayFail()
	case c.name == "-" && a.typ.IsTemporal() && b.typ.IsTemporal():
		c.span.fail("Subtracting times gives an interval, which a field cannot hold. Use datediff(end, start) or timestampdiff(unit, start, end)")
	}
	c.span.fail("%s cannot take %s and %s. Add an int of days to a date, or an interval such as INTERVAL 2 HOURS", c.name, a.typ, b.typ)
	return Expr{}
}

func (s Scope) addInterval(e Expr, i interval) Expr {
	if i.unit.months > 0 {
		return s.addMonths(e, integerLiteral(i.amount, intType))
	}
	if e.typ == dateType && i.unit.micros < microsPerDay {
		e = s.cast(e, timestampType)
	}
	if e.typ == dateType {
		return s.addDays(e, integerLiteral(i.amount/microsPerDay, intType))
	}
	return s.addDuration(e, integerLiteral(i.amount, bigintType))
}

// addDuration adds microseconds to a time stamp as Spark does: whole days by the calendar, and the rest as elapsed time.
func (s Scope) addDuration(e, micros Expr) Expr {
	amount, isConstant := micros.integer()
	if e.typ == wallType || s.inUTC() || isConstant && amount/microsPerDay == 0 {
		return addMicros(e, micros)
	}
	days := newDialectExpr(intType, "CAST($1 // 86400000000 AS INTEGER)", "CAST($1 div 86400000000 AS INT)", micros)
	return sharing(addMicros(s.addDays(e, days), newPortableExpr(bigintType, "($1 % 86400000000)", micros)), micros)
}

func (s Scope) addMonths(e, months Expr) Expr {
	return s.onWall(e, func(wall Expr) Expr {
		return newDialectExpr(wall.typ, duckCast("$1 + to_months($2)", wall.typ), "($1 + make_ym_interval(0, $2))", wall, months).mayFail()
	})
}

func (s Scope) addDays(e, days Expr) Expr {
	if e.typ == dateType {
		return newPortableExpr(dateType, "($1 + $2)", e, days).mayFail()
	}
	return s.onWall(e, func(wall Expr) Expr {
		return newDialectExpr(wallType, "($1 + to_days($2))", "($1 + make_dt_interval($2))", wall, days).mayFail()
	})
}

// addMicros adds elapsed time, whatever the clocks do meanwhile.
func addMicros(e, micros Expr) Expr {
	if e.typ == wallType {
		return newDialectExpr(wallType, "($1 + to_microseconds($2))", "CAST(timestamp_micros(unix_micros(CAST($1 AS TIMESTAMP)) + $2) AS TIMESTAMP_NTZ)", e, micros).mayFail()
	}
	return newDialectExpr(timestampType, "make_timestamptz(epoch_us($1) + $2)", "timestamp_micros(unix_micros($1) + $2)", e, micros).mayFail()
}
