package files

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"mescla/engine/schema"
	"mescla/engine/warehouse/duckdb"
)

// generateValues are mostly good values, in many formats. One in four has a character changed, added or dropped.
func generateValues(random *rand.Rand, count int) []string {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	digits := func(most int) (text string) {
		for range 1 + random.IntN(most) {
			text += pick("0", "9", strconv.Itoa(random.IntN(10)))
		}
		return text
	}
	number := func() string {
		point := pick(".", ",")
		whole := pick(digits(1), digits(4), digits(22), digits(3)+pick(",", ".", " ", "'")+fmt.Sprintf("%03d", random.IntN(1000)), "", "１２")
		body := whole + pick("", point+digits(2), point+digits(2), point+digits(20)) + pick("", "", "", "", "e+"+digits(1), "E-"+digits(3))
		return fmt.Sprintf(pick("%s", "%s", "%s", "-%s", "+%s", "$%s", "(%s)", "%s-", "%s €", "R$ -%s", " %s\t"), body)
	}
	moment := func() string {
		at := time.Unix(random.Int64N(3e11)-6e10, random.Int64N(1e6)*1e3).In(time.FixedZone("", (random.IntN(76)-38)*1800))
		return at.Format(pick("2006-01-02", "2006-01-02", "2006-1-2", "2006/01/02", "01/02/2006", "2.1.2006", "02-Jan-2006", "January 2, 2006", "02/01/06") +
			pick("", " 15:04", "T15:04:05", " 3:04:05.999999", " 15:04:05.000000000", " 3:04 PM") + pick("", "", "", "Z", "-07:00", "-0700", "-07"))
	}
	values := make([]string, count)
	for i := range values {
		value := []rune(pick(number(), number(), moment(), moment(), pick("true", "FALSE", "True", "yes", "0", "NaN", "-Infinity", "$-", "45123.5", "127", "128", "9223372036854775807")))
		if at := random.IntN(len(value) + 1); random.IntN(4) == 0 {
			value = append([]rune(string(value[:at])+pick("", "0", "6", " ", ".", ":", "-", "T")), value[min(len(value), at+random.IntN(2)):]...)
		}
		values[i] = string(value)
	}
	return values
}

func TestAConverterGivesWhatItsReadingDoes(t *testing.T) {
	d, values := duckdb.NewSession(t.TempDir(), nil), generateValues(rand.New(rand.NewPCG(7, 8)), 4000)
	defer d.Close()
	path, compared := filepath.Join(t.TempDir(), "values.parquet"), map[schema.Kind]int{}
	types := []schema.Type{schema.DecimalOf(6, 2), schema.DecimalOf(18, 3), schema.DecimalOf(38, 16), schema.DecimalOf(20, 20)}
	for _, kind := range []schema.Kind{schema.Boolean, schema.TinyInt, schema.BigInt, schema.Double, schema.Date, schema.TimestampNTZ, schema.Timestamp} {
		types = append(types, schema.Of(kind))
	}
	for _, s := range valueFormats() {
		var vectors []vector
		var rows [][]byte
		for _, as := range types {
			if s.serves(as) {
				vectors = append(vectors, vector{name: rawName(len(vectors)), as: as, converter: newConverter(columnParser{valueFormat: s, as: as})})
			}
		}
		for _, value := range values {
			if _, matches := s.plain(trim(value)); value != "" && (matches || len(value)%8 == 0) {
				rows = append(rows, []byte(value))
			}
		}
		var checks []string
		for i := range vectors {
			v := &vectors[i]
			for _, row := range rows {
				if value, taken := v.converter.convert(row); taken {
					v.addStored(value)
					compared[v.as.Kind]++
				} else {
					v.addNull()
				}
			}
			checks = append(checks, fmt.Sprintf("min(CASE WHEN %[1]s IS NOT NULL AND CAST(%[2]s AS VARCHAR) IS DISTINCT FROM CAST(%[3]s AS VARCHAR) THEN concat(text, ' as %[4]s gives ', %[1]s) END)",
				v.name, duck.Cast(v.name, v.as), v.converter.sql("text", "", "", "NULL"), v.as))
		}
		text := vector{name: "text"}
		for _, row := range rows {
			text.addText(row)
		}
		written, err := newParquetWriter(path, append(vectors, text), false)
		var differences schema.Rows
		if err == nil {
			err = errors.Join(written.close(), d.Query(t.Context(), "SELECT concat_ws('; ', "+strings.Join(checks, ", ")+") FROM "+duck.QuoteLiteral(path), &differences), os.Remove(path))
		}
		if err != nil || differences.Values[0][0].Text != "" {
			t.Errorf("%.80s: %v %v", s.pattern(), differences.Values, err)
		}
	}
	for _, as := range types {
		if compared[as.Kind] < 100 {
			t.Errorf("only %d values were taken as %s", compared[as.Kind], as)
		}
	}
}
