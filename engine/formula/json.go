package formula

import (
	"strings"

	"mescla/engine/lazy"
)

var (
	jsonPath     = lazy.Regexp(`^\$(?:\.[^.\[*"\\ ][^.\["\\]*|\[\d{1,9}\]|\['[^'?*"\\]+'\])*$`)
	jsonPathStep = lazy.Regexp(`\.[^.\[]+|\[\d+\]|\['[^']+'\]`)
	refuseJSON   = refuseValue("get_json_object of $1")
)

// outsideStrings is a pattern that skips to any position in JSON that is not inside a string.
const outsideStrings = `^(?:[^"]|"(?:[^"\\]|\\.)*")*?`

// getJSONObject answers for standard JSON. Spark's reader and DuckDB's each accept different faults in it,
// and format the numbers and escapes inside an object differently; those texts are rejected.
// So is a miss in an object that repeats a name, where Spark goes on to the next of that name.
func getJSONObject(c *call) Expr {
	path, isConstant := c.coerceArgs(stringType).args[1].text()
	if !isConstant || !jsonPath().MatchString(path) {
		return c.refuses(stringType, "a path that is computed, or has anything but names and indexes,")
	}
	json, null, localPath := c.args[0], "'null'", "$"
	repeatsName := booleanLiteral(false)
	for _, part := range jsonPathStep().FindAllString(path, -1) {
		// Spark gives NULL for a field that is null, but the word for an element or a document that is.
		if null = "'null'"; part[0] == '.' || part[1] == '\'' {
			name := strings.TrimSuffix(strings.TrimPrefix(part[1:], "'"), "']")
			repeatsName = newDuckDBExpr(booleanType, "($1 OR len(list_filter(json_keys($2, $3), lambda $x: $x = $4)) > 1)", repeatsName, json, textLiteral(localPath), textLiteral(name))
			null, part = "NULL", `."`+name+`"`
		}
		localPath += part
	}
	value := newDuckDBExpr(scratchType, "json_extract($1, $2)", json, textLiteral(localPath))
	found := newDuckDBExpr(stringType, "coalesce($2, CASE WHEN $3 THEN "+refuseJSON+" END)", json, jsonText(json, value, null), repeatsName)
	return c.composed(newDuckDBExpr(stringType, "CASE WHEN json_valid($1) THEN CASE WHEN regexp_matches($1, '"+outsideStrings+`(,\s*[}\]]|[iI][nN][fF]|[nN][aA][nN])') THEN `+refuseJSON+" ELSE $2 END"+
		` WHEN regexp_matches($1, '(?s)^\s*[{\[].*[}\]]') OR $3 = '$' AND $1 <> '' THEN `+refuseJSON+" END", json, found, textLiteral(localPath)))
}

// jsonText formats a value of a document as Spark does.
func jsonText(json, value Expr, null string) Expr {
	number := castToText(newDuckDBExpr(doubleType, "CAST($1 AS DOUBLE)", value))
	return sharing(newDuckDBExpr(stringType, "CASE WHEN $2 = 'null' THEN "+null+` WHEN regexp_matches($2, '^["tf]|^-?\d+$') THEN $2 ->> '$'`+
		` WHEN regexp_matches($2, '^-?\d') THEN CASE WHEN regexp_matches($1, '\d{19}') THEN `+refuseJSON+" ELSE $3 END"+
		" WHEN regexp_matches($2, '"+outsideStrings+`(\d[eE]|\d{8}\.|0\.000)|\\u') THEN `+refuseJSON+" ELSE CAST($2 AS VARCHAR) END", json, value, number), value)
}
