package schema

import (
	"fmt"
	"strconv"
	"strings"

	"mescla/engine/lazy"
)

// Kind is a type without its parameters. The numeric kinds are declared from narrow to wide.
type Kind uint8

// The kinds. Void is the type of a bare NULL. Other is any type that passes through a flow untouched.
const (
	Void Kind = iota
	Boolean
	TinyInt
	SmallInt
	Int
	BigInt
	Decimal
	Float
	Double
	String
	Binary
	Date
	Timestamp
	TimestampNTZ
	Other
)

// MaxPrecision is the most digits that a decimal holds.
const MaxPrecision = 38

// Type is a column's type. Types compare with ==.
type Type struct {
	Kind             Kind
	Precision, Scale int    // of a Decimal
	Native           string // of an Other: its name in the engine that it came from
}

var kindNames = [...]string{
	Void: "void", Boolean: "boolean", TinyInt: "tinyint", SmallInt: "smallint", Int: "int", BigInt: "bigint",
	Decimal: "decimal", Float: "float", Double: "double", String: "string", Binary: "binary", Date: "date",
	Timestamp: "timestamp", TimestampNTZ: "timestamp_ntz", Other: "",
}

var kindAliases = map[string]Kind{
	"byte": TinyInt, "short": SmallInt, "integer": Int, "long": BigInt, "real": Float,
	"dec": Decimal, "numeric": Decimal, "varchar": String, "char": String, "timestamp_ltz": Timestamp,
}

var typePattern = lazy.Regexp(`^\s*([a-z_]+)\s*(?:\(\s*(\d{1,9})\s*(?:,\s*(\d{1,9})\s*)?\))?\s*$`)

// Of returns the type of a kind that has no parameters.
func Of(kind Kind) Type { return Type{Kind: kind} }

// DecimalOf returns decimal(precision,scale).
func DecimalOf(precision, scale int) Type {
	return Type{Kind: Decimal, Precision: precision, Scale: scale}
}

// ParseType reads a type as Databricks formats it. It never returns Void or Other.
func ParseType(text string) (Type, error) {
	parts := typePattern().FindStringSubmatch(strings.ToLower(text))
	if parts != nil {
		kind, known := kindNamed(parts[1])
		switch {
		case kind == Decimal:
			return parseDecimal(text, parts[2], parts[3])
		case known && (parts[2] == "" || kind == String && parts[3] == ""):
			return Of(kind), nil
		}
	}
	return Type{}, fmt.Errorf("%q is not a type. Use boolean, int, bigint, double, decimal(p,s), string, date, timestamp, timestamp_ntz or binary", text)
}

func kindNamed(name string) (Kind, bool) {
	for kind := Boolean; kind < Other; kind++ {
		if kindNames[kind] == name {
			return kind, true
		}
	}
	kind, known := kindAliases[name]
	return kind, known
}

func parseDecimal(text, precisionDigits, scaleDigits string) (Type, error) {
	if precisionDigits == "" {
		return DecimalOf(10, 0), nil
	}
	precision, _ := strconv.Atoi(precisionDigits)
	scale, _ := strconv.Atoi(scaleDigits) // absent means 0
	if precision < 1 || precision > MaxPrecision || scale > precision {
		return Type{}, fmt.Errorf("%q is not a type. A decimal has 1 to %d digits, and no more than that after the point", text, MaxPrecision)
	}
	return DecimalOf(precision, scale), nil
}

// String formats the type as Databricks does.
func (t Type) String() string {
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case Other:
		return t.Native
	default:
		return kindNames[t.Kind]
	}
}

// IsInteger reports whether the type holds whole numbers in binary.
func (t Type) IsInteger() bool { return t.Kind >= TinyInt && t.Kind <= BigInt }

// IsFloating reports whether the type is float or double.
func (t Type) IsFloating() bool { return t.Kind == Float || t.Kind == Double }

// IsNumeric reports whether the type holds numbers.
func (t Type) IsNumeric() bool { return t.Kind >= TinyInt && t.Kind <= Double }

// IsTemporal reports whether the type is a date or a time stamp.
func (t Type) IsTemporal() bool { return t.Kind >= Date && t.Kind <= TimestampNTZ }
