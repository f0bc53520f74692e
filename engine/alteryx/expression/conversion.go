package expression

import (
	"math"
	"time"
)

// Text is read as far as it is a number, and a date only in ISO form.
const (
	leadingWhole  = `r'^\s*[-+]?\d+'`
	leadingNumber = `r'^\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?'`
	// groupedNumber has a comma before each three digits.
	groupedNumber = `r'^\s*[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?\D*$'`
	// interruptedNumber has more digits after a separator, as in 1.234,50 or 1 234. withExponent is for a whole number.
	interruptedNumber = `^\s*[-+]?(?:\d+[^\p{L}\d.]|\d*\.\d+[^\p{L}\d])\d`
	withExponent      = `^\s*[-+]?[\d.]+[eE][-+]?\d`
	isoDay            = `\d{4}-\d\d-\d\d`
	isoClock          = `\d\d:\d\d:\d\d`
)

var wholeRanges = map[string][2]int{
	"Byte": {0, math.MaxUint8}, "Int16": {math.MinInt16, math.MaxInt16}, "Int32": {math.MinInt32, math.MaxInt32}, "Int64": {math.MinInt64, math.MaxInt64},
}

// As returns what a field of a type holds once the value is put in it: text is cut to its size, a fraction is rounded,
// and what does not fit is NULL.
func (v Value) As(t Type) Value {
	if v.lax {
		v = v.decided()
	}
	switch kind := t.Kind(); {
	case kind == Unknown || v.of == t:
		return v
	case kind == Opaque || v.Kind == Opaque:
		Refuse("It converts %s.", Opaque)
	case v.Kind == Null:
		return made(kind, "CAST(NULL AS %s)", t.Held())
	case t.Name == "Time":
		return made(Text, `regexp_substr(%s, r'%s$')`, v.text(), isoClock)
	case kind == Text:
		return v.AsText().cut(t)
	case kind == Bool:
		return v.asBool()
	case kind.isTemporal():
		return v.asTemporal(kind)
	case v.Kind == Bool && v.of.Name == "", v.Kind.isTemporal():
		Refuse("It puts %s in a field of type %s.", v.Kind, t.Name)
	case kind == Whole:
		return v.asWhole(t)
	}
	return v.asReal(t)
}

func (v Value) cut(t Type) Value {
	if t.Size == 0 || v.longest > 0 && v.longest <= t.longest() {
		return v
	}
	return made(Text, "left(%s, %d)", v, t.Size)
}

func (v Value) asBool() Value {
	if n, is := v.Constant(); is {
		return made(Bool, "%s", Either(n != 0, "TRUE", "FALSE"))
	} else if v.Kind == Text {
		return made(Bool, "boolean(nullif(%s, ''))", v)
	}
	return v.Condition()
}

func (v Value) asWhole(t Type) Value {
	bounds := wholeRanges[t.Name]
	if n, is := v.Constant(); is && n >= bounds[0] && n <= bounds[1] {
		return made(Whole, "%s(%d)", t.Held(), n)
	}
	switch v.Kind {
	case Text:
		v = v.extractNumber(leadingWhole, interruptedNumber+"|"+withExponent)
	case Real:
		v = made(Whole, "round(%s)", v)
	case Unknown: // text and a number lose their fractions in different ways
		v = made(Whole, "%s", v).unless("try_cast("+v.Formula+" AS DOUBLE) % 1 <> 0", "a value has a fraction, and its type was not known. Round or cut it first.")
		v = made(Whole, "regexp_substr(string(try_cast(%s AS DECIMAL(38,0))), %s)", v, leadingWhole)
	}
	if v = made(Whole, "try_cast(%s AS %s)", v, t.Held()); t.Name == "Byte" {
		return made(Whole, "CASE WHEN %[1]s BETWEEN 0 AND 255 THEN %[1]s END", v)
	}
	return v
}

// extractNumber returns the start of a text that matches the pattern leading, without its commas between thousands.
// It stops the flow at a text that matches the pattern truncated, of which leading would take only some digits.
func (v Value) extractNumber(leading, truncated string) Value {
	return made(Text, "CASE WHEN %[1]s RLIKE %[2]s THEN regexp_substr(replace(%[1]s, ',', ''), %[3]s) WHEN %[1]s RLIKE r'%[4]s' THEN raise_error(concat(%[5]s, %[1]s)) ELSE regexp_substr(%[1]s, %[3]s) END",
		v.operand(), groupedNumber, leading, truncated, Literal("a number would lose digits in its conversion. Write it as 1234.5 or 1,234.5: "))
}

func (v Value) asReal(t Type) Value {
	if v.Kind == Text || v.Kind == Unknown {
		v = v.AsText().extractNumber(leadingNumber, interruptedNumber)
	}
	switch {
	case t.Name == "FixedDecimal":
		return made(Real, "try_cast(%s AS %s)", v, t.Held())
	case v.Kind == Real && t == Double:
		return v.number()
	}
	return made(Real, "%s(%s)", t.Held(), v)
}

func (v Value) asTemporal(kind Kind) Value {
	held := map[Kind]string{Date: "DATE", DateTime: "TIMESTAMP_NTZ"}[kind]
	if v = v.dated(); v.Kind == kind {
		return v
	} else if v.Kind.isTemporal() {
		return made(kind, "CAST(%s AS %s)", v, held)
	} else if kind == Date {
		return made(kind, `try_cast(regexp_substr(%s, r'^%s') AS DATE)`, v.text(), isoDay)
	}
	return made(kind, `try_cast(regexp_extract(%s, r'^(%s(?:[ T]%s)?)(?:\.\d+)?$') AS %s)`, v.text(), isoDay, isoClock, held)
}

// dated turns a text that is written out, and denotes a date or a date-time, into one.
func (v Value) dated() Value {
	if v.Kind != Text || v.literal == nil {
		return v
	} else if _, err := time.Parse(time.DateOnly, *v.literal); err == nil {
		return made(Date, "DATE %s", v).certain()
	} else if _, err := time.Parse(time.DateTime, *v.literal); err == nil && len(*v.literal) == len(time.DateTime) {
		return made(DateTime, "TIMESTAMP_NTZ %s", v).certain()
	}
	return v
}

// AsText is the value as Alteryx writes it as text. A double has up to 15 digits, and no point if it is whole.
func (v Value) AsText() Value {
	text := made(Text, "string(%s)", v)
	switch {
	case v.Kind == Text:
		return v
	case v.Kind == Opaque, v.Kind == Bool && v.of.Name == "", v.of.Name == "Float":
		Refuse("It writes %s as text.", Either(v.Kind == Real, "a Float", v.Kind.String()))
	case v.Kind == Bool:
		text = made(Text, "initcap(%s)", text)
	case v.Kind == Whole && v.literal != nil:
		return Literal(*v.literal)
	case v.Kind == Real && v.of.Name != "FixedDecimal":
		scale := made(Real, "pow(10, 14 - coalesce(floor(log10(abs(%s))), 0))", v)
		text = made(Text, `rtrim('.', rtrim('0', string(CAST(rint(%s * %[2]s) / %[2]s AS DECIMAL(38,20)))))`, v.operand(), scale)
	}
	text.sure, text.longest = v.sure, map[Kind]int{Null: 1, Bool: 5, Whole: 20, Real: 40, Date: 10, DateTime: 19}[v.Kind]
	return text
}
