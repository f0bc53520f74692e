package formula

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// The forms of text that Spark casts, as patterns that Go and DuckDB read alike.
const (
	padding      = `[\x00-\x20\x7f]*`
	javaPadding  = `[\x00-\x20]*`
	numberForm   = `[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?`
	dateForm     = `(?s)^` + padding + `([+-]?\d{4,7})(?:-(\d\d?)(?:-(\d\d?)(?:[ T].*)?)?)?` + padding + `$`
	dateTimeForm = `(?s)^` + padding + `([+-]?\d{4,6})(?:-(\d\d?)(?:-(\d\d?)(?:[ T](\d\d?)(?::(\d\d?)(?::(\d\d?)(?:\.(\d*))?` +
		javaPadding + `([^\d\x00-\x20\x7f].*?)?)?)?)?)?)?` + padding + `$`
	offsetForm = `^(?:Z|UTC?|GMT|(?:UTC?|GMT)?([+-])(?:(\d\d?)(?::(\d\d?))?|(\d\d)(\d\d)))$`
)

// castText is CAST or TRY_CAST from a string.
func (s Scope) castText(e Expr, to schema.Type, try bool) Expr {
	local := s.reading(e, to)
	if !try && to != binaryType {
		local = required(local, e, fmt.Sprintf(`The text "$2" cannot be cast to %s. Correct it, or use try_cast to get NULL`, to))
	}
	spark := sparkCast(to, try)
	if to == timestampType && !s.inUTC() {
		return translated(sharing(local, e), "CASE WHEN regexp_extract($1, $2, 8) = '' THEN to_utc_timestamp("+spark+", $3) ELSE "+spark+" END",
			e, textLiteral(dateTimeForm), textLiteral(s.Zone))
	}
	return translated(sharing(local, e), spark, e)
}

// required fails where result is NULL although its source, which the message calls $2, is not.
func required(result, source Expr, message string) Expr {
	return newDuckDBExpr(result.typ, "coalesce($1, CASE WHEN $2 IS NOT NULL THEN "+raise(message)+" END)", result, source)
}

// reading converts text on DuckDB, and gives NULL where Spark finds no value. It mentions e several times.
func (s Scope) reading(e Expr, to schema.Type) Expr {
	tryCast := func(template string) string { return duckConversion(template, to, true) }
	switch {
	case to.IsInteger():
		return newDuckDBExpr(to, "CASE WHEN CAST("+tryCast("$1")+" AS VARCHAR) = $1 THEN "+tryCast("$1")+
			" ELSE "+tryCast(`regexp_extract($1, '^`+padding+`([+-]?\d+)`+padding+`$', 1)`)+" END", e)
	case to.IsFloating():
		return newDuckDBExpr(to, `CASE WHEN regexp_full_match($1, '-?\d+(\.\d+)?') THEN `+tryCast("$1")+
			` WHEN regexp_full_match($1, '(?i)`+javaPadding+`[+-]?0x[\da-f.]+p[+-]?\d+[df]?`+javaPadding+`') THEN `+refuseValue(`Reading the hexadecimal number "$1"`)+
			" ELSE "+tryCast(`regexp_replace(regexp_extract($1, '^`+javaPadding+`(`+numberForm+`[dDfF]?|(?i:[+-]?inf(?:inity)?|nan)|[+-]NaN)`+javaPadding+`$', 1), '([\d.])[dDfF]$', '\1')`)+" END", e)
	case to.Kind == schema.Decimal:
		number := newDuckDBExpr(stringType, `regexp_extract($1, '^`+javaPadding+`(`+numberForm+`)`+javaPadding+`$', 1)`, e)
		return newDuckDBExpr(to, `CASE WHEN regexp_full_match($1, '-?\d+(\.\d+)?') THEN `+tryCast("$1")+
			` WHEN regexp_matches($1, '[^\P{Nd}0-9]') THEN `+refuseValue(`Reading the digits of "$1"`)+" ELSE "+tryCast("$2")+" END", e, withoutExponent(number))
	case to == booleanType:
		return newDuckDBExpr(to, `CASE WHEN regexp_full_match($1, '`+padding+`([tT]([rR][uU][eE])?|[yY]([eE][sS])?|1)`+padding+`') THEN TRUE`+
			` WHEN regexp_full_match($1, '`+padding+`([fF]([aA][lL][sS][eE])?|[nN][oO]?|0)`+padding+`') THEN FALSE END`, e)
	case to == binaryType:
		return newDuckDBExpr(to, "encode($1)", e)
	case to == dateType:
		parts := newDuckDBExpr(scratchType, "regexp_extract($1, '"+dateForm+"', ['y', 'm', 'd'])", e)
		return newDuckDBExpr(to, `CASE WHEN regexp_full_match($1, '[1-9]\d{3}-\d\d-\d\d') THEN TRY_CAST($1 AS DATE) ELSE $2 END`, e, newDuckDBExpr(to, "TRY("+dateOfParts+")", parts))
	case to.IsTemporal():
		return s.readingTime(e, to)
	}
	return newDuckDBExpr(to, tryCast("$1"), e)
}

const dateOfParts = "make_date(CAST(($1).y AS INTEGER), coalesce(TRY_CAST(($1).m AS INTEGER), 1), coalesce(TRY_CAST(($1).d AS INTEGER), 1))"

func (s Scope) readingTime(e Expr, to schema.Type) Expr {
	parts := newDuckDBExpr(scratchType, "regexp_extract($1, '"+dateTimeForm+"', ['y', 'm', 'd', 'h', 'n', 's', 'f', 'z'])", e)
	wall := newDuckDBExpr(wallType, "TRY("+dateOfParts+" + CAST(lpad(($1).h, 2, '0') || ':' || lpad(($1).n, 2, '0') || ':' || lpad(($1).s, 2, '0') || '.' || rpad(($1).f, 6, '0') AS TIME))", parts)
	wall = newDuckDBExpr(wallType, "CASE WHEN ($1).h <> '24' THEN $2 END", parts, wall)
	plain, zoneless := newDuckDBExpr(wallType, "TRY_CAST($1 AS TIMESTAMP)", e), wall
	if to == timestampType {
		plain, zoneless = s.instant(plain), s.instant(wall)
	}
	zoned := atOffset(wall, offsetMinutes(newDuckDBExpr(stringType, "($1).z", parts)), to)
	general := newDuckDBExpr(to, "CASE WHEN $2 IS NULL THEN NULL WHEN ($1).z = '' THEN $3 WHEN regexp_matches(($1).z, '"+offsetForm+"') THEN $4 ELSE "+
		refuseValue(`Reading the time zone in "$5"`)+" END", parts, wall, zoneless, zoned, e)
	template := `CASE WHEN regexp_full_match($1, '[1-9]\d{3}-\d\d-\d\d([ T]([01]\d|2[0-3]):\d\d:\d\d(\.\d{1,6})?)?') THEN $2`
	if to == timestampType {
		template += ` WHEN regexp_matches($1, '^` + padding + `(T\d|\d\d?:\d)') THEN ` + refuseValue(`Reading "$1", a time with no date,`)
	}
	return newDuckDBExpr(to, template+" ELSE $3 END", e, plain, sharing(sharing(general, wall), parts))
}

// offsetMinutes reads text of offsetForm, and gives NULL for an offset past 18 hours.
func offsetMinutes(text Expr) Expr {
	parts := newDuckDBExpr(scratchType, "regexp_extract($1, '"+offsetForm+"', ['sign', 'h', 'n', 'hh', 'nn'])", text)
	minutes := newDuckDBExpr(intType, "CASE WHEN lpad(($1).n || ($1).nn, 2, '0') < '60' THEN CAST(($1).sign || '1' AS INTEGER) * "+
		"(CAST('0' || ($1).h || ($1).hh AS INTEGER) * 60 + CAST('0' || ($1).n || ($1).nn AS INTEGER)) END", parts)
	return newDuckDBExpr(intType, "CASE WHEN abs($1) <= 1080 THEN $1 END", minutes)
}

// atOffset is the time stamp of a clock reading with an offset. A timestamp_ntz drops the offset.
func atOffset(wall, minutes Expr, to schema.Type) Expr {
	if to == wallType {
		return newDuckDBExpr(to, "CASE WHEN $2 IS NOT NULL THEN $1 END", wall, minutes)
	}
	return newDuckDBExpr(to, "make_timestamptz(epoch_us($1) - CAST($2 AS BIGINT) * 60000000)", wall, minutes)
}

var (
	relativeDay  = lazy.Regexp(`^(?i)\s*(epoch|now|today|yesterday|tomorrow)\s*$`)
	datePattern  = lazy.Regexp(dateForm)
	timePattern  = lazy.Regexp(dateTimeForm)
	offsetRegexp = lazy.Regexp(offsetForm)
)

// relativeTime is the value of a word such as 'today', which Spark reads in a constant but not in a field.
func (s Scope) relativeTime(text string, to schema.Type) Expr {
	word := strings.ToLower(strings.TrimSpace(text))
	switch {
	case word == "now":
		return s.cast(s.now(), to)
	case word == "epoch" && to == timestampType:
		return Literal(schema.Text("1970-01-01 00:00:00"), to)
	case word == "epoch":
		return s.cast(Literal(schema.Text("1970-01-01"), dateType), to)
	}
	return s.cast(s.today(map[string]int{"yesterday": -1, "tomorrow": 1}[word]), to)
}

// timeLiteral is DATE '...' or TIMESTAMP '...'.
func (s Scope) timeLiteral(text string, t schema.Type, at sourceSpan) Expr {
	if relativeDay().MatchString(text) {
		return s.relativeTime(text, t)
	}
	moment, valid := s.readTime(text, t)
	if !valid {
		at.fail("%q is not a %s of the years 1 to 9999. Write it as 2027-01-31 or 2027-01-31 23:59:00", text, t)
	}
	return Literal(schema.TimeValue(moment, t.Kind), t)
}

// readTime reads a constant of the years 1 to 9999. The result is in UTC.
func (s Scope) readTime(text string, t schema.Type) (time.Time, bool) {
	pattern := timePattern
	if t == dateType {
		pattern = datePattern
	}
	parts := make([]string, 9)
	if copy(parts, pattern().FindStringSubmatch(text)) == 0 {
		return time.Time{}, false
	}
	parts[7] = (parts[7] + "000000")[:6]
	n := []int{0, 0, 1, 1, 0, 0, 0, 0}
	for i := 1; i < len(n); i++ {
		if parts[i] != "" {
			n[i], _ = strconv.Atoi(parts[i])
		}
	}
	at := time.Date(n[1], time.Month(n[2]), n[3], n[4], n[5], n[6], n[7]*1000, time.UTC)
	valid := int(at.Month()) == n[2] && at.Day() == n[3] && at.Hour() == n[4] && at.Minute() == n[5]
	zone, known := s.location(), true
	if parts[8] != "" {
		zone, known = zoneNamed(parts[8])
	}
	if known && t == timestampType {
		at = instantOf(at, zone)
	}
	return at, valid && known && at.Year() >= 1 && at.Year() <= 9999
}
