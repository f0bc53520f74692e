package expression

import (
	"cmp"

	"mescla/engine/schema"
)

// Kind is what a formula can tell of a value.
type Kind int

// The kinds. Unknown is that of a field which only a database or a marked node knows, and Opaque that of blobs and shapes.
const (
	Unknown Kind = iota
	Null
	Bool
	Whole
	Real
	Text
	Date
	DateTime
	Opaque
)

func (k Kind) String() string {
	return [...]string{"a value of unknown type", "Null", "a Bool", "a number", "a number", "text", "a date", "a date-time", "a blob or a spatial object"}[k]
}

// IsNumber reports whether the kind is Whole or Real.
func (k Kind) IsNumber() bool { return k == Whole || k == Real }

func (k Kind) isTemporal() bool { return k == Date || k == DateTime }

// IsText reports whether Alteryx's formulas take the kind as text, as they do dates.
func (k Kind) IsText() bool { return k == Text || k.isTemporal() }

// Type is a field's type, under Alteryx's name for it. The zero Type is unknown.
type Type struct {
	Name string
	// Size is the most characters of a text, where 0 is any number, or the digits of a FixedDecimal.
	Size, Scale int
}

// The types that tools give their own fields.
var (
	Int32   = Type{Name: "Int32"}
	Int64   = Type{Name: "Int64"}
	Double  = Type{Name: "Double"}
	AnyText = Type{Name: "V_WString"}
)

// types hold each type's kind, its counterpart, and its index among those that widen into one another.
var types = map[string]struct {
	kind  Kind
	held  schema.Kind
	width int
}{
	"Bool": {Bool, schema.Boolean, 1}, "Byte": {Whole, schema.SmallInt, 2}, "Int16": {Whole, schema.SmallInt, 3},
	"Int32": {Whole, schema.Int, 4}, "Int64": {Whole, schema.BigInt, 5},
	"FixedDecimal": {Real, schema.Decimal, 6}, "Float": {Real, schema.Float, 6}, "Double": {Real, schema.Double, 6},
	"String": {Text, schema.String, 0}, "WString": {Text, schema.String, 0}, "V_String": {Text, schema.String, 0}, "V_WString": {Text, schema.String, 0},
	"Time": {Text, schema.String, 0}, "Date": {Date, schema.Date, 0}, "DateTime": {DateTime, schema.TimestampNTZ, 0},
	"Blob": {Opaque, schema.Binary, 0}, "SpatialObj": {Opaque, schema.Binary, 0},
}

// unlimited is the size from which a text field cuts nothing.
const unlimited = 1 << 29

// TypeOf returns the type that has a name. Its size counts only where it limits the values.
func TypeOf(name string, size, scale int) Type {
	switch facts, known := types[name]; {
	case name == "":
		Refuse("It needs a field's type, which is not known.")
	case !known:
		Refuse("The field type %q is not known.", name)
	case name == "FixedDecimal":
		return Type{name, size, scale}
	case facts.kind == Text && size < unlimited && name != "Time":
		return Type{Name: name, Size: size}
	}
	return Type{Name: name}
}

// Kind is that of the type's values.
func (t Type) Kind() Kind { return types[t.Name].kind }

// Held is the type that holds the values in a flow.
func (t Type) Held() schema.Type {
	if t.Name == "FixedDecimal" {
		return schema.DecimalOf(min(max(t.Size, t.Scale, 1), schema.MaxPrecision), min(t.Scale, schema.MaxPrecision))
	}
	return schema.Of(types[t.Name].held)
}

// Common returns the type of a field that takes the values of two.
func Common(a, b Type) Type {
	switch first, second := types[a.Name], types[b.Name]; {
	case a == b:
		return a
	case a.Name == "" || b.Name == "":
		return Type{}
	case first.width > 0 && second.width > 0 && (first.kind == Real || second.kind == Real):
		return Double
	case first.width > 0 && second.width > 0:
		return Either(first.width > second.width, a, b)
	case first.kind.isTemporal() && second.kind.isTemporal():
		return Type{Name: "DateTime"}
	case first.kind == Text && second.kind == Text && a.Size > 0 && b.Size > 0:
		return Type{Name: AnyText.Name, Size: max(a.Size, b.Size)}
	}
	return AnyText
}

func (t Type) longest() int { return cmp.Or(t.Size, unlimited) }
