package files

import (
	"math"
	"strconv"
	"strings"
	"time"

	"mescla/engine/lazy"
)

// A rewrite is one change to a text, written for Go and for DuckDB.
type rewrite struct{ inGo, inSQL func(string) string }

var groupsInGo = strings.NewReplacer(`\1`, `${1}`, `\2`, `${2}`, `\3`, `${3}`)

// replacing takes \1 in the replacement for a group.
func replacing(find, replace string) rewrite {
	pattern, inGo := lazy.Regexp(find), groupsInGo.Replace(replace)
	return rewrite{
		inGo: func(value string) string { return pattern().ReplaceAllString(value, inGo) },
		inSQL: func(value string) string {
			return "regexp_replace(" + value + ", " + duck.QuoteLiteral(find) + ", " + duck.QuoteLiteral(replace) + ", 'g')"
		},
	}
}

const (
	wideForms   = "０１２３４５６７８９．，－−"
	narrowForms = "0123456789.,--"
)

func narrow(r rune) rune {
	if at := strings.IndexRune(wideForms, r); at >= 0 {
		return rune(narrowForms[at/len("０")])
	}
	return r
}

// unscaling writes out a number that has an exponent, and one digit before its point.
var unscaling = rewrite{inGo: unscaled, inSQL: func(value string) string {
	return "list_transform([regexp_extract(" + value + `, '^(-?)([0-9])\.?([0-9]*?)0*[eE](.+)$|^(.*)$', ['sign', 'first', 'rest', 'power', 'plain'])], lambda n: CASE` +
		" WHEN n.first = '' THEN n.plain" +
		" WHEN n.power::INTEGER < 0 THEN concat(n.sign, '0.', repeat('0', -n.power::INTEGER - 1), n.first, n.rest)" +
		" WHEN n.power::INTEGER >= strlen(n.rest) THEN concat(n.sign, n.first, rpad(n.rest, n.power::INTEGER, '0'))" +
		" ELSE concat(n.sign, n.first, n.rest[:n.power::INTEGER], '.', n.rest[n.power::INTEGER + 1:]) END)[1]"
}}

func unscaled(number string) string {
	at := strings.IndexAny(number, "eE")
	if at < 0 {
		return number
	}
	power, _ := strconv.Atoi(number[at+1:])
	whole, rest, _ := strings.Cut(number[:at], ".")
	sign, first := whole[:len(whole)-1], whole[len(whole)-1:]
	switch rest = strings.TrimRight(rest, "0"); {
	case power < 0:
		return sign + "0." + strings.Repeat("0", -power-1) + first + rest
	case power >= len(rest):
		return whole + rest + strings.Repeat("0", power-len(rest))
	}
	return whole + rest[:power] + "." + rest[power:]
}

// serialZero is the day from which a spreadsheet counts, for days after February 1900.
var serialZero = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

const secondsInDay = 24 * 60 * 60

// counting turns a spreadsheet's count of days into a time, to the second.
var counting = rewrite{
	inGo: func(value string) string {
		days, _ := strconv.ParseFloat(value, 64)
		return time.Unix(serialZero.Unix()+int64(math.Round(days*secondsInDay)), 0).UTC().Format(time.DateTime)
	},
	inSQL: func(value string) string {
		return "CAST(TIMESTAMP '1899-12-30' + to_seconds(round(CAST(" + value + " AS DOUBLE) * 86400)) AS VARCHAR)"
	},
}
