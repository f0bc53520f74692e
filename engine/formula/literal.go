package formula

import (
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"mescla/engine/lazy"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Literal returns a constant. A timestamp is written in UTC unless it has an offset. Text that is not
// the type's own text is cast when the formula runs, and fails there if it is no such value.
func Literal(value schema.Value, t schema.Type) Expr {
	if value.Null || t.Kind == schema.Void {
		return nullOf(t)
	}
	text, isValid := canonical(value.Text, t)
	if !isValid {
		return Scope{}.castText(textLiteral(value.Text), t, false)
	}
	e := newDialectExpr(t, literalSQL(sqltext.DuckDB, text, t), literalSQL(sqltext.Databricks, text, t))
	e.value, e.isUncastLiteral = &schema.Value{Text: text}, true
	return e
}

func nullOf(t schema.Type) Expr {
	e := newDialectExpr(t, sqltext.DuckDB.Cast("NULL", t), sqltext.Databricks.Cast("NULL", t))
	if t.Kind == schema.Void {
		e.spark = "NULL"
	}
	e.value = &schema.Value{Null: true}
	return e
}

func textLiteral(text string) Expr { return Literal(schema.Text(text), stringType) }

func booleanLiteral(b bool) Expr { return Literal(schema.Text(strconv.FormatBool(b)), booleanType) }

func integerLiteral(n int64, t schema.Type) Expr {
	return Literal(schema.Text(strconv.FormatInt(n, 10)), t)
}

var (
	plainDecimal = lazy.Regexp(`^-?\d+(\.\d+)?$`)
	plainFloat   = lazy.Regexp(`^(NaN|-?Infinity|-?[\d.]+([eE][+-]?\d+)?)$`)
)

// canonical returns a value as Databricks would print it, if text plainly is a value of the type.
func canonical(text string, t schema.Type) (string, bool) {
	switch {
	case t.IsInteger():
		n, err := strconv.ParseInt(text, 10, bitsOf(t))
		return strconv.FormatInt(n, 10), err == nil
	case t.IsFloating():
		n, err := strconv.ParseFloat(text, bitsOf(t))
		return schema.FloatValue(n, bitsOf(t)).Text, err == nil && plainFloat().MatchString(text)
	case t.IsTemporal():
		layout := time.DateTime
		if t.Kind == schema.Date {
			layout = time.DateOnly
		}
		at, err := time.Parse(layout, text)
		return schema.TimeValue(at.Truncate(time.Microsecond), t.Kind).Text, err == nil && at.Year() > 0 && !strings.Contains(text, ",")
	case t.Kind == schema.Decimal && plainDecimal().MatchString(text):
		number, _ := new(big.Rat).SetString(text)
		rounded, _ := number.SetString(number.FloatString(t.Scale)) // so that -0.001 loses its sign with its digits
		text = rounded.FloatString(t.Scale)
		return text, decimalTypeOf(text).Precision <= t.Precision
	case t.Kind == schema.Binary:
		_, err := hex.DecodeString(text)
		return strings.ToUpper(text), err == nil
	}
	return text, t.Kind == schema.String || t.Kind == schema.Boolean && (text == "true" || text == "false")
}

var sparkSuffixes = map[schema.Kind]string{schema.TinyInt: "Y", schema.SmallInt: "S", schema.BigInt: "L", schema.Double: "D"}

func literalSQL(flavor sqltext.Flavor, text string, t schema.Type) string {
	spark := flavor == sqltext.Databricks
	number, err := strconv.ParseFloat(text, 64)
	finite := err == nil && !math.IsInf(number, 0) && !math.IsNaN(number)
	switch {
	case t.Kind == schema.Boolean:
		return strings.ToUpper(text)
	case t.Kind == schema.String:
		return flavor.QuoteLiteral(text)
	case t.Kind == schema.Binary && spark:
		return "X" + flavor.QuoteLiteral(text)
	case t.Kind == schema.Binary:
		return "unhex(" + flavor.QuoteLiteral(text) + ")"
	case t.IsTemporal():
		return flavor.Type(t) + " " + flavor.QuoteLiteral(text)
	case t.Kind == schema.Int && number > math.MinInt32, t.Scale > 0 && t == decimalTypeOf(text) && (spark || math.Abs(number) >= 1 && t.Precision < schema.MaxPrecision):
		return signed(text)
	case spark && finite && sparkSuffixes[t.Kind] != "":
		return signed(text + sparkSuffixes[t.Kind])
	case t.IsInteger(), t.Kind == schema.Decimal && (spark || len(text) < schema.MaxPrecision):
		return flavor.Cast(text, t)
	}
	return flavor.Cast(flavor.QuoteLiteral(text), t)
}

// signed keeps a minus sign from joining another and starting a comment.
func signed(number string) string {
	if number[0] == '-' {
		return "(" + number + ")"
	}
	return number
}

func bitsOf(t schema.Type) int {
	switch t.Kind {
	case schema.TinyInt:
		return 8
	case schema.SmallInt:
		return 16
	case schema.Int, schema.Float:
		return 32
	}
	return 64
}

// integer returns a whole constant's value.
func (e Expr) integer() (int64, bool) {
	text, isConstant := e.text()
	n, err := strconv.ParseInt(text, 10, 64)
	return n, isConstant && e.typ.IsInteger() && err == nil
}

// mayEqual reports whether a number could be n in some row.
func (e Expr) mayEqual(n float64) bool {
	text, isConstant := e.text()
	number, _ := strconv.ParseFloat(text, 64)
	return !isConstant || number == n
}

// asTypedExpr returns e as the result of a cast or a call, which is no bare literal even if it is a constant.
func (e Expr) asTypedExpr() Expr {
	if e.isUncastLiteral {
		constant := *e.node
		constant.isUncastLiteral = false
		e.node = &constant
	}
	return e
}
