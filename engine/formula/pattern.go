package formula

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

var patternFunctions = []definition{
	{"like(text, pattern[, escape])", "Whether the whole text fits a pattern, where % is any text and _ is one character. Also text LIKE pattern.", like},
	{"ilike(text, pattern[, escape])", "LIKE without regard to case.", like},
	{"regexp_like, rlike(text, regexp)", "Whether a Java regular expression matches somewhere in the text. Also text RLIKE regexp.", func(c *call) Expr {
		c.name = "regexp_like"
		return c.coerceArgs(stringType).matching(booleanType, func(p javaPattern) Expr { return c.search(p, booleanType, "regexp_matches($1, $2)") })
	}},
	{"regexp_extract(text, regexp[, group])", "A group of the first match, or empty text. The group is 1 unless given; 0 is the whole match.", regexpExtract},
	{"regexp_substr(text, regexp)", "The first match, or NULL.", func(c *call) Expr {
		return c.coerceArgs(stringType).matching(stringType, func(p javaPattern) Expr {
			return newDuckDBExpr(stringType, "CASE WHEN $1 <> '' THEN $1 END", c.search(p, stringType, "regexp_extract($1, $2)"))
		})
	}},
	{"regexp_replace(text, regexp, replacement)", "Replaces every match. In the replacement, $1 is the first group.", regexpReplace},
	{"regexp_count(text, regexp)", "The number of matches.", func(c *call) Expr {
		return c.coerceArgs(stringType).matching(intType, func(p javaPattern) Expr {
			if matchesEmpty(p.tree) {
				return refused(intType, "regexp_count with a pattern that can match empty text")
			}
			return c.search(p, intType, "CAST(len(regexp_extract_all($1, $2)) AS INTEGER)")
		})
	}},
}

func like(c *call) Expr {
	c.coerceArgs(stringType)
	escape := `\`
	if len(c.args) == 3 {
		if escape = c.constantText(2, "the escape character"); utf8.RuneCountInString(escape) != 1 {
			c.args[2].span.fail("The escape must be one character")
		}
	}
	const misplaced = "has an escape character that is not followed by %, _ or itself. Double it"
	quoted := regexp.QuoteMeta(escape)
	wellEscaped := `^(?:[^` + quoted + `]|` + quoted + `[%_` + quoted + `])*$`
	text, pattern := c.args[0], c.args[1]
	constant, isConstant := pattern.text()
	if isConstant && !regexp.MustCompile(wellEscaped).MatchString(constant) {
		pattern.span.fail("The pattern %s", misplaced)
	}
	if c.name == "ilike" {
		text, pattern = lower(text), lowerConstant(pattern)
	}
	duck := "($1 LIKE $2 ESCAPE $3)"
	switch {
	case isConstant && !strings.Contains(constant, escape):
		duck = "($1 LIKE $2)"
	case len(escape) > 1 || strings.ContainsAny(escape, "%_\x00"):
		duck = "($1 LIKE $5)"
	case !isConstant:
		duck = "CASE WHEN $1 IS NOT NULL AND NOT regexp_matches($2, $4) THEN " + raise(`The LIKE pattern "$2" `+misplaced) + " ELSE " + duck + " END"
	}
	spark := "($1 LIKE $2)"
	if escape != `\` {
		spark = "($1 LIKE $2 ESCAPE $3)"
	}
	return newDialectExpr(booleanType, duck, spark, text, pattern, textLiteral(escape), textLiteral(wellEscaped), refused(stringType, "LIKE with this escape character"))
}

// lowerConstant keeps an ASCII constant a constant, which DuckDB matches much faster.
func lowerConstant(e Expr) Expr {
	if text, isConstant := e.text(); isConstant && len(text) == utf8.RuneCountInString(text) {
		return textLiteral(strings.ToLower(text))
	}
	return lower(e)
}

// matching builds a call whose second argument is a regular expression.
func (c *call) matching(t schema.Type, local func(javaPattern) Expr) Expr {
	text, isConstant := c.args[1].text()
	switch {
	case c.args[1].isNull():
		return nullOf(t)
	case !isConstant:
		return c.refuses(t, "a pattern that is computed")
	}
	pattern := translatePattern(text, t == booleanType, c.args[1].span)
	if pattern.obstacle != "" {
		return c.refuses(t, pattern.obstacle+" in its pattern")
	}
	return c.locally(local(pattern))
}

// search is a template over the text, the pattern and further arguments. It rejects the texts on which RE2 may differ.
func (c *call) search(pattern javaPattern, t schema.Type, template string, further ...Expr) Expr {
	text := c.args[0]
	if len(pattern.unsure) > 0 {
		text = newDuckDBExpr(stringType, "CASE WHEN regexp_matches($1, $2) THEN "+
			refuseValue(c.name+` with $ before a last line end, or with \b among letters outside ASCII, as in "$1",`)+" ELSE $1 END",
			text, textLiteral(strings.Join(pattern.unsure, "|")))
	}
	return newDuckDBExpr(t, template, append([]Expr{text, textLiteral(pattern.re2)}, further...)...)
}

// lastLocalGroup is the last group that DuckDB can name.
const lastLocalGroup = 9

func regexpExtract(c *call) Expr {
	return c.coerceArgs(stringType, stringType, intType).matching(stringType, func(pattern javaPattern) Expr {
		index := c.arg(2, integerLiteral(1, intType))
		group, isConstant := index.integer()
		if isConstant && (group < 0 || group > int64(pattern.tree.MaxCap())) {
			c.span.fail("The pattern has no group %d. Put parentheses around the part to extract, or ask for group 0, the whole match", group)
		}
		if !isConstant || group > lastLocalGroup {
			return refused(stringType, "regexp_extract of a group that is computed or past the ninth")
		}
		return c.search(pattern, stringType, "regexp_extract($1, $2, $3)", index)
	})
}

func regexpReplace(c *call) Expr {
	return c.coerceArgs(stringType).matching(stringType, func(pattern javaPattern) Expr {
		text, isConstant := c.args[2].text()
		replacement := newDuckDBExpr(stringType, `CASE WHEN regexp_matches($1, '[$\\]') THEN `+
			refuseValue(`regexp_replace with the computed replacement "$1"`)+" ELSE $1 END", c.args[2])
		if isConstant {
			replacement = translateReplacement(text, pattern.tree.MaxCap(), c.args[2].span)
		}
		if pattern.findsEmptyAfterMatch() && (!isConstant || text != "") {
			return refused(stringType, "regexp_replace with a pattern that can match empty text (write + for *, or start it with ^)")
		}
		return c.search(pattern, stringType, "regexp_replace($1, $2, $3, 'g')", replacement)
	})
}

var replacementSign = lazy.Regexp(`(?s)\\.?|\$(?:\d+|\{)?`)

// translateReplacement turns Java's $1 and \$ into RE2's \1 and $.
func translateReplacement(text string, groups int, at sourceSpan) Expr {
	local := true
	text = replacementSign().ReplaceAllStringFunc(text, func(sign string) string {
		switch {
		case len(sign) == 1:
			at.fail(`The replacement has a %s that stands alone. Write \\ before it`, sign)
		case sign == `\\`:
			return sign
		case sign[0] == '\\':
			return sign[1:]
		case sign == "${":
			local = false
		case int(sign[1]-'0') > groups:
			at.fail("The pattern has no group %c. Put parentheses around the part to keep", sign[1])
		case len(sign) > 2:
			twoDigits, _ := strconv.Atoi(sign[1:3])
			local = local && twoDigits > groups
		}
		return `\` + sign[1:]
	})
	if !local {
		return refused(stringType, "regexp_replace with a group that is named or past the ninth")
	}
	return textLiteral(text)
}
