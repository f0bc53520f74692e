package exactcast

import (
	"mescla/engine/formula"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// CommonType returns the type in which the values of two types share a column. It drops no digit after the point,
// and text wins, so that 007 beside a number stays 007. [Require] rejects the values that it still cannot hold.
func CommonType(a, b schema.Type) (schema.Type, bool) {
	common, exists := formula.CommonType(a, b)
	switch {
	case !exists:
		return common, false
	case a == text || b == text:
		return text, true
	case common.Kind == schema.Decimal:
		common.Scale = max(a.Scale, b.Scale)
	}
	return common, true
}

// textScale is the minimum scale at which text is compared with a decimal that has a fraction.
const textScale = 18

// ComparisonType is CommonType for values that are only compared. Text takes the other type, so that 1.5 equals 1.50.
func ComparisonType(a, b schema.Type) (schema.Type, bool) {
	if a == text {
		a, b = b, a
	}
	switch {
	case b != text || a.Kind == schema.Void || a.Kind == schema.Other:
		return CommonType(a, b)
	case a.IsInteger():
		return schema.Of(schema.BigInt), true
	case a.Kind == schema.Decimal && a.Scale == 0:
		return schema.DecimalOf(schema.MaxPrecision, 0), true
	case a.Kind == schema.Decimal:
		return schema.DecimalOf(schema.MaxPrecision, max(a.Scale, textScale)), true
	}
	return a, true
}

// Require returns a column as another type, for which [Possible] must be true. For a value that does not fit,
// the formula raises an error: the message, followed by the value.
func Require(column schema.Column, to schema.Type, scope formula.Scope, message string) (formula.Expr, error) {
	var templates [2]string
	for _, flavor := range []sqltext.Flavor{sqltext.DuckDB, sqltext.Databricks} {
		c := Converter{Flavor: flavor, Zone: scope.Zone}
		conversion, _ := c.Convert("$1", column.Type, to)
		if !conversion.MayReject {
			return formula.Cast(formula.Field(column), to, scope)
		}
		templates[flavor] = c.OrError(conversion.SQL, "$1", "$2", "$1")
	}
	return formula.FromTemplates(to, templates[sqltext.DuckDB], templates[sqltext.Databricks], formula.Field(column), formula.Literal(schema.Text(message), text)), nil
}

// OrError prints converted, and raises an error where that is NULL and original is not. The error is message followed by shown.
// All four are SQL.
func (c Converter) OrError(converted, original, message, shown string) string {
	return "coalesce(" + converted + ", CASE WHEN " + original + " IS NOT NULL THEN " + c.RaiseError(message, c.Cast(shown, text)) + " END)"
}
