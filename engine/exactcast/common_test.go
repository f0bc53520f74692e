package exactcast_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mescla/engine/exactcast"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks/databrickstest"
	"mescla/engine/warehouse/duckdb"
)

var propertyTypes = []string{
	"boolean", "tinyint", "smallint", "int", "bigint", "decimal(5,2)", "decimal(18,4)", "decimal(38,0)", "decimal(38,1)", "decimal(38,2)", "decimal(38,30)",
	"float", "double", "string", "binary", "date", "timestamp", "timestamp_ntz",
}

func generateDigits(random *rand.Rand, count int) string {
	digits := make([]byte, count)
	for i := range digits {
		digits[i] = byte('0' + random.IntN(10))
	}
	return string(digits)
}

// generateValue returns a value of a type, as a literal's text. Times lie near the zone's changes of offset.
func generateValue(random *rand.Rand, t schema.Type) string {
	switch kind := t.Kind; {
	case kind == schema.Boolean:
		return strconv.FormatBool(random.IntN(2) == 0)
	case t.IsInteger():
		bits := 8 << (kind - schema.TinyInt)
		return strconv.FormatInt(int64(random.Uint64())>>(64-bits+random.IntN(2)*random.IntN(bits)), 10)
	case kind == schema.Decimal:
		whole := t.Precision - t.Scale
		number, _ := new(big.Rat).SetString("0" + generateDigits(random, whole-random.IntN(2)*random.IntN(whole+1)) + "." + generateDigits(random, random.IntN(t.Scale+1)) + "0")
		return number.Mul(number, big.NewRat(1-2*random.Int64N(2), 1)).FloatString(t.Scale)
	case t.IsFloating():
		return generateDigits(random, 1) + "." + generateDigits(random, 1+random.IntN(17)) + "e" + strconv.Itoa(random.IntN(30)-10)
	case t.IsTemporal():
		change := []time.Time{time.Date(2018, 2, 18, 0, 0, 0, 0, time.UTC), time.Date(2018, 11, 4, 0, 0, 0, 0, time.UTC)}[random.IntN(2)]
		return schema.TimeValue(change.Add(time.Duration(random.IntN(12)-3)*30*time.Minute), kind).Text
	case kind == schema.Binary:
		return generateDigits(random, 4)
	}
	other := typeNamed(propertyTypes[random.IntN(len(propertyTypes))])
	if other.Kind == schema.String || other.Kind == schema.Timestamp {
		return "00" + generateDigits(random, 2)
	}
	return generateValue(random, other)
}

// normalizeValue returns what a result's text stands for, computed in Go: a number, an instant or clock time, or else the text.
func normalizeValue(text string, t, comparedWith schema.Type) string {
	switch {
	case t.Kind == schema.Float || t.Kind == schema.String && comparedWith.Kind == schema.Float:
		number, _ := strconv.ParseFloat(text, 32)
		return normalizeValue(strconv.FormatFloat(number, 'e', -1, 64), typeNamed("double"), t)
	case t.IsNumeric() || t.Kind == schema.String && comparedWith.IsNumeric():
		if number, valid := new(big.Rat).SetString(text); valid {
			return number.String()
		}
	case t.Kind == schema.Timestamp:
		location, _ := time.LoadLocation(zone)
		instant, _ := time.Parse(time.DateTime, text)
		return instant.In(location).Format(time.DateTime)
	case t.Kind == schema.Date || t.Kind == schema.String && comparedWith.IsTemporal() && len(text) == len(time.DateOnly):
		return text + " 00:00:00"
	case t.Kind == schema.String && comparedWith.Kind == schema.Binary:
		return fmt.Sprintf("%X", text)
	case t.Kind == schema.String && comparedWith.Kind == schema.Boolean:
		return strings.NewReplacer("0", "false", "1", "true").Replace(text)
	}
	return text
}

// listCommonTypes returns every type to which a pair with this type can be converted.
func listCommonTypes(from schema.Type) (types []schema.Type) {
	for _, name := range propertyTypes {
		for _, rule := range []func(a, b schema.Type) (schema.Type, bool){exactcast.CommonType, exactcast.ComparisonType} {
			if common, exists := rule(from, typeNamed(name)); exists && common != from && !slices.Contains(types, common) {
				types = append(types, common)
			}
		}
	}
	return types
}

// checkCommonTypes converts seeded values to each common type, and expects each to keep its value or to be rejected.
func checkCommonTypes(t *testing.T, flavor sqltext.Flavor, query querier) {
	random, converter := rand.New(rand.NewPCG(1, 2)), exactcast.Converter{Flavor: flavor, Zone: zone}
	for _, name := range propertyTypes {
		from := typeNamed(name)
		tuples := make([]string, 60)
		for i := range tuples {
			tuples[i] = "(" + flavor.Cast(flavor.QuoteLiteral(generateValue(random, from)), from) + ")"
		}
		targets, items := listCommonTypes(from), []string{"x"}
		for _, to := range targets {
			conversion, _ := converter.Convert("x", from, to)
			items = append(items, conversion.SQL)
		}
		var rows schema.Rows
		if err := query(t.Context(), "SELECT "+strings.Join(items, ", ")+" FROM (VALUES "+strings.Join(tuples, ", ")+") AS sample(x)", nil, &rows); err != nil {
			t.Fatalf("from %s: %v", from, err)
		}
		for i, to := range targets {
			conversion, _ := converter.Convert("x", from, to)
			for _, row := range rows.Values {
				original, converted := row[0], row[i+1]
				switch {
				case converted.Null && !conversion.MayReject:
					t.Errorf("%s %s as %s is NULL, and nothing would reject that", from, original.Text, to)
				case !converted.Null && normalizeValue(original.Text, from, to) != normalizeValue(converted.Text, to, from):
					t.Errorf("%s %s as %s is %s", from, original.Text, to, converted.Text)
				}
			}
			if !slices.ContainsFunc(rows.Values, func(row []schema.Value) bool { return !row[i+1].Null }) {
				t.Errorf("no value of %s fits %s", from, to)
			}
		}
	}
}

func TestCommonTypesKeepEveryValue(t *testing.T) {
	t.Run("local", func(t *testing.T) {
		desktop := duckdb.NewSession(t.TempDir(), nil)
		defer desktop.Close()
		checkCommonTypes(t, sqltext.DuckDB, desktop.Select)
	})
	t.Run("warehouse", func(t *testing.T) { checkCommonTypes(t, sqltext.Databricks, databrickstest.Open(t).Session.QueryAs) })
}

func TestCommonTypesAreSymmetric(t *testing.T) {
	for _, a := range propertyTypes {
		for _, b := range propertyTypes {
			for _, rule := range []func(a, b schema.Type) (schema.Type, bool){exactcast.CommonType, exactcast.ComparisonType} {
				forward, _ := rule(typeNamed(a), typeNamed(b))
				if backward, _ := rule(typeNamed(b), typeNamed(a)); forward != backward {
					t.Errorf("%s and %s give %s, and in the other order %s", a, b, forward, backward)
				}
			}
		}
	}
}
