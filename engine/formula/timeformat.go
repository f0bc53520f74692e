package formula

import (
	"fmt"
	"slices"
	"strings"
)

var (
	strftimeCodes = map[string]string{
		"yyyy": "%Y", "yy": "%y", "M": "%-m", "MM": "%m", "MMM": "%b", "MMMM": "%B", "L": "%-m", "LL": "%m", "d": "%-d", "dd": "%d",
		"D": "%-j", "DDD": "%j", "E": "%a", "EE": "%a", "EEE": "%a", "EEEE": "%A", "a": "%p", "H": "%-H", "HH": "%H", "h": "%-I", "hh": "%I",
		"m": "%-M", "mm": "%M", "s": "%-S", "ss": "%S", "SSS": "%g", "SSSSSS": "%f", "G": "AD", "[": "", "]": "",
	}
	// timeNumbers are the fields that are a number padded to their width.
	timeNumbers = map[byte]string{
		'y': "year($1)", 'D': "dayofyear($1)", 'Q': "quarter($1)", 'q': "quarter($1)", 'K': "hour($1) % 12", 'k': "(hour($1) + 23) % 24 + 1",
	}
)

// formatTime is date_format of a timestamp.
func (c *call) formatTime(at, pattern Expr) Expr {
	const native = "date_format($1, $2)"
	text, isConstant := pattern.text()
	if !isConstant {
		c.requireUTC(pattern, "a pattern that is computed")
		return translated(refused(stringType, c.name+" with a pattern that is computed"), native, at, pattern)
	}
	wall := c.wall(at)
	parts := []Expr{newDuckDBExpr(stringType, "CASE WHEN year($1) NOT BETWEEN 1 AND 9999 THEN "+refuseValue(c.name+" of a year outside 1 to 9999")+
		" WHEN $1 IS NOT NULL THEN '' END", wall)}
	var portable []Expr
	for fields := timeFields(text, pattern.span); len(fields) > 0; {
		var part Expr
		if count := slices.IndexFunc(fields, timeField.isZone); count == 0 {
			part, fields = c.formatZone(fields[0], at, wall, pattern), fields[1:]
		} else {
			if count < 0 {
				count = len(fields)
			}
			part, fields = formatClock(fields[:count], wall), fields[count:]
		}
		portable = append(portable, part)
	}
	local := sharing(sharing(joined(append(parts, portable...)), wall), at)
	if c.inUTC() || len(portable) == 0 {
		return translated(local, native, at, pattern)
	}
	spark := newPortableExpr(stringType, "concat("+placeholders(1, len(portable), ", ")+")", portable...)
	return translated(local, "$1", sharing(sharing(spark, wall), at))
}

// requireUTC fails for what Databricks could do only in its session's time zone.
func (c *call) requireUTC(e Expr, what string) {
	if !c.inUTC() {
		e.span.fail("%s with %s works only when the flow's time zone is UTC. Write the pattern out, with XXX for an offset", c.name, what)
	}
}

// formatClock writes fields that do not depend on the time zone.
func formatClock(fields []timeField, wall Expr) Expr {
	var parts []Expr
	var codes, pattern strings.Builder
	flush := func() {
		if codes.Len() > 0 {
			parts = append(parts, newDuckDBExpr(stringType, "strftime($1, $2)", wall, textLiteral(codes.String())))
			codes.Reset()
		}
	}
	for _, field := range fields {
		code, hasCode := strftimeCodes[field.letters]
		switch {
		case field.letters == "":
			codes.WriteString(strings.ReplaceAll(field.text, "%", "%%"))
		case hasCode:
			codes.WriteString(code)
		default:
			flush()
			parts = append(parts, formatField(field.letters, wall))
		}
		pattern.WriteString(field.respelled())
	}
	flush()
	if len(parts) == 0 {
		parts = append(parts, textLiteral(""))
	}
	return translated(joined(parts), "date_format($1, $2)", wall, textLiteral(pattern.String()))
}

// respelled is a field's share of a pattern. In writing, an optional section is always present,
// so its brackets are dropped, and serve instead to keep two quoted texts apart.
func (f timeField) respelled() string {
	text := strings.ReplaceAll(f.text, "'", "''")
	if strings.Trim(text, "-/:., '") == "" {
		return strings.Trim(f.letters, "[]") + text
	}
	return "['" + text + "']"
}

func formatField(letters string, wall Expr) Expr {
	switch number, isNumber := timeNumbers[letters[0]]; {
	case letters[0] == 'S':
		return newDuckDBExpr(stringType, fmt.Sprintf("rpad(strftime($1, '%%f'), %d, '0')", len(letters)), wall)
	case letters == "QQQ":
		return newDuckDBExpr(stringType, "('Q' || quarter($1))", wall)
	case isNumber && (len(letters) < 3 || letters[0] == 'y'):
		return newDuckDBExpr(stringType, fmt.Sprintf("printf('%%0%dd', %s)", len(letters), number), wall)
	}
	return refused(stringType, "The date pattern "+letters)
}

func (c *call) formatZone(field timeField, at, wall, pattern Expr) Expr {
	zero, separator, known := field.offsetStyle()
	if !known {
		c.requireUTC(pattern, field.letters+" in its pattern")
		return refused(stringType, "The date pattern "+field.letters)
	}
	minutes := newDialectExpr(bigintType, "((epoch_us($1) - epoch_us($2)) // 60000000)", "((unix_micros(CAST($1 AS TIMESTAMP)) - unix_micros($2)) div 60000000)", wall, at)
	const template = "CASE WHEN $1 = 0 THEN $2 WHEN $1 <> 0 THEN printf($3, CASE WHEN $1 < 0 THEN '-' ELSE '+' END, abs($1) div 60, abs($1) % 60) END"
	return newDialectExpr(stringType, strings.Replace(template, "div", "//", 1), template, minutes, textLiteral(zero), textLiteral("%s%02d"+separator+"%02d"))
}
