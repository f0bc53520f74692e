package formula

import "mescla/engine/schema"

// CommonType returns the type that values of a and b take when they are compared, or are results of one CASE.
func CommonType(a, b schema.Type) (schema.Type, bool) {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	switch {
	case a == b, a.Kind == schema.Void:
		return b, true
	case b.Kind == schema.Other:
		return voidType, false
	case a.IsNumeric() && b.IsNumeric():
		return commonNumber(a, b), true
	case a.IsInteger() && b == stringType:
		return bigintType, true
	case a.IsNumeric() && b == stringType:
		return doubleType, true
	case a == stringType:
		return b, true
	case b == stringType, a == timestampType:
		return a, true
	case a == dateType:
		return b, true
	}
	return voidType, false
}

// commonNumber takes two different numeric types, the narrower kind first.
func commonNumber(a, b schema.Type) schema.Type {
	switch {
	case b.IsFloating():
		return doubleType
	case b.IsInteger():
		return b
	}
	a = asDecimal(a)
	whole := max(wholeDigits(a), wholeDigits(b))
	scale := min(max(a.Scale, b.Scale), schema.MaxPrecision-whole)
	return schema.DecimalOf(whole+scale, scale)
}

var integerDigits = map[schema.Kind]int{schema.TinyInt: 3, schema.SmallInt: 5, schema.Int: 10, schema.BigInt: 20}

// asDecimal returns the decimal that an integer type becomes beside a decimal.
func asDecimal(t schema.Type) schema.Type {
	if t.IsInteger() {
		return schema.DecimalOf(integerDigits[t.Kind], 0)
	}
	return t
}

func wholeDigits(t schema.Type) int { return asDecimal(t).Precision - t.Scale }

// typeBeside returns an operand's type beside another: next to a decimal, a whole literal has only the digits that it shows.
func (e Expr) typeBeside(other Expr) schema.Type {
	if e.isUncastLiteral && e.typ.IsInteger() && e.typ.Kind != schema.TinyInt && other.typ.Kind == schema.Decimal {
		return decimalTypeOf(e.value.Text)
	}
	return e.typ
}

// unify casts values to their common type.
func (s Scope) unify(values ...Expr) []Expr {
	values = s.settled(values...)
	common := voidType
	for _, value := range values {
		common = value.commonWith(common, value.typ)
	}
	unified := make([]Expr, len(values))
	for i, value := range values {
		unified[i] = s.cast(value, common)
	}
	return unified
}

func (e Expr) commonWith(other, own schema.Type) schema.Type {
	common, exists := CommonType(other, own)
	if !exists {
		e.span.fail("This is %s, which does not go with %s. Cast one of them", e.typ, other)
	}
	return common
}

// operands casts the two sides of an operator to their common type.
func (s Scope) operands(a, b Expr) (Expr, Expr) {
	pair := s.settled(a, b)
	a, b = pair[0], pair[1]
	common := b.commonWith(a.typeBeside(b), b.typeBeside(a))
	return s.cast(a, common), s.cast(b, common)
}

// coerce casts a function's argument, where Databricks does so unasked.
func (s Scope) coerce(e Expr, to schema.Type) Expr {
	e = s.argument(e, to)
	from := e.typ
	implicit := from == to || from == voidType || from == stringType || to == stringType && from != binaryType ||
		from.IsNumeric() && to.IsNumeric() || from.IsTemporal() && to.IsTemporal()
	if !implicit {
		e.span.fail("This is %s, where %s is needed. Cast it, or use another value", from, to)
	}
	return s.cast(e, to)
}

// number returns a numeric argument as it is, and reads text as a double.
func (s Scope) number(e Expr) Expr {
	if e = s.fitted(e, doubleType); e.typ.IsNumeric() {
		return e
	}
	return s.coerce(e, doubleType)
}

func (s Scope) condition(e Expr) Expr {
	if e = s.fitted(e, booleanType); e.typ != booleanType && e.typ != voidType {
		e.span.fail("This is %s, where true or false is needed. Compare it with something", e.typ)
	}
	return s.cast(e, booleanType)
}

// requireValue fails for an interval, which no field can hold.
func (e Expr) requireValue() {
	if e.interval != nil {
		e.span.fail("An interval can only be added to a date or a time stamp, or subtracted from one")
	}
}

// requireKnownType fails for a value that formulas cannot look into.
func (e Expr) requireKnownType() {
	e.requireValue()
	if e.typ.Kind == schema.Other {
		e.span.fail("This is %s, which a formula can only pass on or test with IS NULL. Use the SQL tool for it", e.typ)
	}
}
