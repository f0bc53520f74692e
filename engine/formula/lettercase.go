package formula

// DuckDB changes case one character for one. Spark follows Unicode's full rules, where ß becomes SS
// and a sigma depends on its position in the word.

const (
	isASCII = "strlen($1) = length($1)"
	// rareExpansions become several capitals, and are rejected: polytonic Greek and some old ligatures.
	rareExpansions = `[\x{149}\x{1F0}\x{1E96}-\x{1E9A}\x{1F50}\x{1F52}\x{1F54}\x{1F56}\x{1F80}-\x{1FAF}\x{1FB2}-\x{1FB7}\x{1FBC}\x{1FC2}-\x{1FC7}\x{1FCC}` +
		`\x{1FD2}-\x{1FD7}\x{1FE2}-\x{1FE4}\x{1FE6}\x{1FE7}\x{1FF2}-\x{1FF7}\x{1FFC}\x{FB05}-\x{FB17}]`
	casedLetters    = `\p{Lu}\p{Ll}\p{Lt}ªº`
	ignoredInAWord  = `\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}''.:·‘’`
	finalSigma      = `'([` + casedLetters + `][` + ignoredInAWord + `]*)Σ([` + ignoredInAWord + `]*(?:$|[^` + casedLetters + ignoredInAWord + `]))'`
	commonExpansion = `[ßﬀ-ﬄΐΰև]`
)

// expansions format a letter as the letters whose capitals are its capitals.
var expansions = [][2]string{
	{"ß", "ss"}, {"ﬀ", "ff"}, {"ﬁ", "fi"}, {"ﬂ", "fl"}, {"ﬃ", "ffi"}, {"ﬄ", "ffl"},
	{"\u0390", "ι\u0308\u0301"}, {"\u03b0", "υ\u0308\u0301"}, {"և", "եւ"},
}

func expanded(template string) string {
	for _, expansion := range expansions {
		template = "replace(" + template + ", '" + expansion[0] + "', '" + expansion[1] + "')"
	}
	return template
}

// sparkCaseChange joins empty text to the argument. Without that, Spark's optimizer turns lower(upper(x)) into lower(x),
// even across nodes, and the two differ for ß and ı.
func sparkCaseChange(function string) string { return function + "($1 || '')" }

func upper(text Expr) Expr {
	return newDialectExpr(stringType, "CASE WHEN "+isASCII+" THEN upper($1) WHEN regexp_matches($1, '"+rareExpansions+"') THEN "+
		refuseValue(`The upper case of "$1"`)+" ELSE upper("+expanded("$1")+") END", sparkCaseChange("upper"), text)
}

func lowered(template string) string {
	return "lower(regexp_replace(replace(" + template + ", 'İ', 'i\u0307'), " + finalSigma + `, '\1ς\2', 'g'))`
}

func lower(text Expr) Expr {
	return newDialectExpr(stringType, "CASE WHEN "+isASCII+" THEN lower($1) ELSE "+lowered("$1")+" END", sparkCaseChange("lower"), text)
}

// initcap rejects a word whose first letter has a title case of its own. Georgian has none at all.
func initcap(c *call) Expr {
	words := func(word string) string {
		return "array_to_string(list_transform(string_split($1, ' '), lambda $x: " + word + "), ' ')"
	}
	first := `CASE WHEN regexp_matches($x, '^\p{Georgian}') THEN left($x, 1) ELSE upper(left($x, 1)) END`
	return c.coerceArgs(stringType).gives(stringType, "CASE WHEN "+isASCII+" THEN "+words("upper(left($x, 1)) || lower(substring($x, 2))")+
		" WHEN regexp_matches($1, '(^| )("+rareExpansions+"|"+commonExpansion+`|[\x{1C4}-\x{1CC}\x{1F1}-\x{1F3}])') THEN `+refuseValue(`initcap of "$1"`)+
		" ELSE "+words(first+" || substring("+lowered("$x")+", CASE WHEN $x LIKE 'İ%' THEN 3 ELSE 2 END)")+" END")
}
