package formula

import (
	"strings"
)

var textFunctions = []definition{
	{"length, len, char_length, character_length(text)", "The number of characters, or of a binary value's bytes.", length},
	{"octet_length(text)", "The number of bytes in UTF-8.", func(c *call) Expr { return c.bytes().gives(intType, "CAST(octet_length($1) AS INTEGER)") }},
	{"upper, ucase(text)", "The text in upper case.", func(c *call) Expr { return upper(c.coerceArgs(stringType).args[0]) }},
	{"lower, lcase(text)", "The text in lower case.", func(c *call) Expr { return lower(c.coerceArgs(stringType).args[0]) }},
	{"initcap(text)", "The text in lower case, with a capital at the start and after each space.", initcap},
	{"trim([characters, ]text)", "Removes spaces, or the given characters, from both ends. Also trim(BOTH characters FROM text).", trim},
	{"ltrim([characters, ]text)", "Removes spaces, or the given characters, from the start.", trim},
	{"rtrim([characters, ]text)", "Removes spaces, or the given characters, from the end.", trim},
	{"btrim(text[, characters])", "Removes spaces, or the given characters, from both ends.", func(c *call) Expr {
		return c.coerceArgs(stringType).locally(newDuckDBExpr(stringType, "trim($1, $2)", c.args[0], c.arg(1, textLiteral(" "))))
	}},
	{"substring, substr(text, start[, length])", "Part of the text. The first character is 1, and the last is -1.", func(c *call) Expr {
		c.coerceArgs(stringType, intType)
		return c.locally(substring(c.args[0], c.args[1], c.arg(2, integerLiteral(1<<31-1, intType))))
	}},
	{"left(text, length)", "The first characters.", side},
	{"right(text, length)", "The last characters.", side},
	{"lpad(text, length[, padding])", "Pads the start with spaces or the padding up to the length. Longer text is cut.", pad},
	{"rpad(text, length[, padding])", "Pads the end with spaces or the padding up to the length. Longer text is cut.", pad},
	{"concat(text, ...)", "Joins the texts; the same as ||. NULL if any is NULL.", concat},
	{"concat_ws(separator, text, ...)", "Joins the texts that are not NULL, with a separator between them.", func(c *call) Expr {
		return c.coerceArgs(stringType).gives(stringType, "concat_ws("+placeholders(1, len(c.args), ", ")+")")
	}},
	{"replace(text, search[, replacement])", "Replaces or removes every occurrence.", func(c *call) Expr {
		return c.coerceArgs(stringType).locally(newDuckDBExpr(stringType, "replace($1, $2, $3)", c.args[0], c.args[1], c.arg(2, textLiteral(""))))
	}},
	{"translate(text, from, to)", "Replaces each character of from by the one at its place in to, or removes it.",
		// To Spark, a NUL in its place also removes a character.
		mapped(stringType, "CASE WHEN contains($3, chr(0)) THEN "+refuseValue("translate to a NUL character")+" ELSE translate($1, $2, $3) END", stringType)},
	{"overlay(text, replacement, start[, length])", "Replaces the characters from start on, as many as length or as the replacement has.", overlay},
	{"contains(text, part)", "Whether the part occurs in the text. Case matters.", mapped(booleanType, "contains($1, $2)", stringType)},
	{"startswith(text, part)", "Whether the text starts with the part.", mapped(booleanType, "starts_with($1, $2)", stringType)},
	{"endswith(text, part)", "Whether the text ends with the part.", mapped(booleanType, "ends_with($1, $2)", stringType)},
	{"instr(text, part)", "The position of the part, counted from 1, or 0.", mapped(intType, "CAST(instr($1, $2) AS INTEGER)", stringType)},
	{"locate, position(part, text[, start])", "The position of the part at or after start, or 0.", locate},
	{"split_part(text, delimiter, n)", "The nth part between delimiters, or empty text. A negative n counts from the end.", splitPart},
	{"substring_index(text, delimiter, n)", "What stands before the nth delimiter, or after the nth from the end if n is negative.", substringIndex},
	{"repeat(text, times)", "The text, repeated.", mapped(stringType, "repeat($1, $2)", stringType, intType)},
	{"space(length)", "So many spaces.", mapped(stringType, "repeat(' ', $1)", intType)},
	{"reverse(text)", "The characters in reverse order.", mapped(stringType, // DuckDB's own keeps accents and flags together
		"CASE WHEN strlen($1) = length($1) THEN reverse($1) ELSE array_to_string(list_reverse(string_split($1, '')), '') END", stringType)},
	{"ascii(text)", "The code point of the first character, or 0 for empty text.", mapped(intType, "ascii($1)", stringType)},
	{"chr, char(code)", "The character whose code point is code % 256.",
		mapped(stringType, "CASE WHEN $1 < 0 THEN '' ELSE chr(CAST($1 % 256 AS INTEGER)) END", bigintType)},
	{"levenshtein(a, b)", "The fewest insertions, deletions and replacements of characters that turn one text into the other.", levenshtein},
}

// bytes coerces the first argument to binary, through text if it is something else.
func (c *call) bytes() *call {
	if c.args[0].typ != binaryType {
		c.args[0] = c.cast(c.coerce(c.args[0], stringType), binaryType)
	}
	return c
}

func length(c *call) Expr {
	if c.args[0].typ == binaryType {
		return c.gives(intType, "CAST(octet_length($1) AS INTEGER)")
	}
	return c.coerceArgs(stringType).gives(intType, "CAST(length($1) AS INTEGER)")
}

// trim names the space, because DuckDB would also remove a no-break space.
func trim(c *call) Expr {
	if c.coerceArgs(stringType); len(c.args) == 1 {
		return c.gives(stringType, c.name+"($1, ' ')")
	}
	side := map[string]string{"trim": "BOTH", "ltrim": "LEADING", "rtrim": "TRAILING"}[c.name]
	return newDialectExpr(stringType, c.name+"($2, $1)", "trim("+side+" $1 FROM $2)", c.args...)
}

func atLeastZero(n Expr) Expr {
	if value, isConstant := n.integer(); isConstant && value >= 0 {
		return n
	}
	return newDuckDBExpr(n.typ, "CASE WHEN $1 < 0 THEN 0 ELSE $1 END", n)
}

func substring(text, start, length Expr) Expr {
	if position, isConstant := start.integer(); isConstant && position > 0 {
		return newDuckDBExpr(stringType, "substring($1, $2, $3)", text, start, atLeastZero(length))
	}
	skipped := newDuckDBExpr(bigintType, "CASE WHEN $2 < 0 THEN length($1) + $2 WHEN $2 = 0 THEN 0 ELSE $2 - 1 END", text, start)
	taken := newDuckDBExpr(bigintType, "($2 + least($1, 0))", skipped, length)
	return sharing(sharing(newDuckDBExpr(stringType, "substring($1, $2 + 1, $3)", text, atLeastZero(skipped), atLeastZero(taken)), skipped), text)
}

func side(c *call) Expr {
	c.coerceArgs(stringType, intType)
	return c.locally(newDuckDBExpr(stringType, c.name+"($1, $2)", c.args[0], atLeastZero(c.args[1])))
}

func pad(c *call) Expr {
	c.coerceArgs(stringType, intType, stringType)
	padding, template := c.arg(2, textLiteral(" ")), c.name+"($1, $2, $3)"
	if text, _ := padding.text(); text == "" {
		template = "CASE WHEN $3 = '' THEN left($1, $2) ELSE " + template + " END"
	}
	return c.locally(newDuckDBExpr(stringType, template, c.args[0], atLeastZero(c.args[1]), padding))
}

func overlay(c *call) Expr {
	c.coerceArgs(stringType, stringType, intType)
	text, replacement, start := c.args[0], c.args[1], c.args[2]
	resume := newDuckDBExpr(bigintType, "($1 + CASE WHEN $2 < 0 THEN length($3) ELSE $2 END)", start, c.arg(3, integerLiteral(-1, intType)), replacement)
	before := substring(text, integerLiteral(1, intType), newDuckDBExpr(bigintType, "(CAST($1 AS BIGINT) - 1)", start))
	return c.composed(newDuckDBExpr(stringType, "($1 || $2 || $3)", before, replacement, substring(text, resume, integerLiteral(1<<31-1, intType))))
}

func locate(c *call) Expr {
	if c.coerceArgs(stringType, stringType, intType); len(c.args) == 2 {
		return c.gives(intType, "CAST(instr($2, $1) AS INTEGER)")
	}
	return c.gives(intType, "CAST(CASE WHEN $3 IS NULL THEN 0 WHEN $1 IS NULL OR $2 IS NULL THEN NULL WHEN $3 < 1 THEN 0 WHEN $1 = '' THEN 1 "+
		"ELSE coalesce(nullif(instr(substring($2, $3), $1), 0) + $3 - 1, 0) END AS INTEGER)")
}

func splitPart(c *call) Expr {
	c.coerceArgs(stringType, stringType, intType)
	template := "split_part($1, $2, $3)"
	if delimiter, _ := c.args[1].text(); delimiter == "" {
		template = "CASE WHEN $2 = '' THEN CASE WHEN $3 IN (1, -1) THEN $1 WHEN $3 IS NOT NULL THEN left($1, 0) END ELSE " + template + " END"
	}
	if c.args[2].mayEqual(0) { // Spark too fails to take the sign off the least int
		template = "CASE WHEN ($1 || $2) IS NULL THEN NULL WHEN abs($3) = 0 THEN " + raise("split_part has no part 0. The first is 1, and the last is -1") + " ELSE " + template + " END"
	}
	return c.gives(stringType, template)
}

// substringIndex rejects delimiters that could overlap one another, which Spark counts and a split does not.
func substringIndex(c *call) Expr {
	c.coerceArgs(stringType, stringType, intType)
	overlaps := "length($2) > 1 AND contains(substring($2, 2), left($2, 1))"
	if delimiter, isConstant := c.args[1].text(); isConstant && len(delimiter) == 1 {
		overlaps = "FALSE"
	}
	kept := newDuckDBExpr(scratchType, "CASE WHEN $3 > 0 THEN list_slice(string_split($1, $2), 1, $3) ELSE list_slice(string_split($1, $2), - abs($3), -1) END", c.args...)
	length := newDuckDBExpr(bigintType, "(length(array_to_string($1, '')) + (len($1) - 1) * length($2))", kept, c.args[1])
	return c.composed(newDuckDBExpr(stringType, "CASE WHEN ($1 || $2 || $3) IS NULL THEN NULL WHEN $2 = '' OR $3 = 0 THEN '' "+
		"WHEN "+overlaps+" AND list_bool_or(list_transform(range(1, length($2)), lambda $x: starts_with($2, substring($2, $x + 1)) AND contains($1, left($2, $x) || $2))) THEN "+
		refuseValue(`substring_index of "$1", in which delimiters overlap,`)+
		" WHEN $3 > 0 THEN left($1, $4) ELSE right($1, $4) END", c.args[0], c.args[1], c.args[2], length))
}

// levenshtein renames the characters to ASCII ones where it must, because DuckDB compares bytes.
func levenshtein(c *call) Expr {
	c.coerceArgs(stringType)
	var ascii strings.Builder
	for character := '('; character <= '~'; character++ {
		ascii.WriteRune(character)
	}
	alphabet := newDuckDBExpr(stringType, "array_to_string(list_distinct(string_split($1 || $2, '')), '')", c.args...)
	renamed := newDuckDBExpr(bigintType, "CASE WHEN length($3) > length($4) THEN "+refuseValue("levenshtein of texts with so many different characters")+
		" ELSE levenshtein(translate($1, $3, $4), translate($2, $3, $4)) END", c.args[0], c.args[1], alphabet, textLiteral(ascii.String()))
	return c.composed(newDuckDBExpr(intType, "CAST(CASE WHEN strlen($1 || $2) = length($1 || $2) THEN levenshtein($1, $2) ELSE $3 END AS INTEGER)", c.args[0], c.args[1], renamed))
}
