package expression

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

var textFunctions = map[string]function{
	"length":    {1, 1, func(a []Value) Value { return made(Whole, "coalesce(length(%s), 0)", a[0].text()).certain() }},
	"uppercase": textFunction("upper"), "lowercase": textFunction("lower"), "reversestring": textFunction("reverse"),
	"titlecase": {1, 1, func(a []Value) Value { return TitleCase(a[0].text()) }},
	"left":      {2, 2, end("left")}, "right": {2, 2, end("right")},
	"substring": {2, 3, substring},
	"trim":      {1, 2, trimming("trim")}, "trimleft": {1, 2, trimming("ltrim")}, "trimright": {1, 2, trimming("rtrim")},
	"padleft": {3, 3, padding("lpad")}, "padright": {3, 3, padding("rpad")},
	"contains": {2, 3, holding("contains")}, "startswith": {2, 3, holding("startswith")}, "endswith": {2, 3, holding("endswith")},
	"findstring": {2, 2, func(a []Value) Value {
		return operation(Whole, "coalesce(instr(%s, %s), 0) - 1", a[0].text(), a[1].text()).certain()
	}},
	"replace": {3, 3, func(a []Value) Value {
		replaced := made(Text, "replace(%s, %s, %s)", a[0].text(), a[1].text().orEmpty(), a[2].text().orEmpty())
		if a[1].literal != nil && a[2].literal != nil && utf8.RuneCountInString(*a[2].literal) <= utf8.RuneCountInString(*a[1].literal) {
			return replaced.within(a[0].text())
		}
		return replaced
	}},
	"replacefirst": {3, 3, func(a []Value) Value {
		return made(Text, "CASE WHEN contains(%[1]s, %[2]s) THEN overlay(%[1]s, %[3]s, instr(%[1]s, %[2]s), length(%[2]s)) ELSE %[1]s END", a[0].text(), a[1].text(), a[2].text().orEmpty())
	}},
	"replacechar": {3, 3, func(a []Value) Value {
		from, to := a[1].written("What ReplaceChar replaces"), a[2].written("What ReplaceChar puts in")
		_, width := utf8.DecodeRuneInString(to)
		return made(Text, "translate(%s, %s, %s)", a[0].text(), a[1], Literal(strings.Repeat(to[:width], utf8.RuneCountInString(from)))).within(a[0].text())
	}},
	"countwords": {1, 1, func(a []Value) Value {
		return made(Whole, `coalesce(regexp_count(%s, r'\S+'), 0)`, a[0].text()).certain()
	}},
	"getword": {2, 2, func(a []Value) Value {
		return made(Text, `nullif(split_part(trim(regexp_replace(%s, r'\s+', ' ')), ' ', %s), '')`, a[0].text(), position(a[1]))
	}},
	"getleft": {2, 2, func(a []Value) Value { return made(Text, "substring_index(%s, %s, 1)", a[0].text(), delimiter(a[1])) }},
	"getright": {2, 2, func(a []Value) Value {
		return made(Text, "substring(%[1]s, instr(%[1]s, %[2]s) + 1)", a[0].text(), delimiter(a[1])).
			unless("NOT "+made(Bool, "contains(%s, %s)", a[0].text(), a[1]).Formula, "a text lacks GetRight's delimiter, and Alteryx's answer is not known.")
	}},
	"getpart": {3, 3, func(a []Value) Value {
		return made(Text, "split_part(%s, %s, %s)", a[0].text(), delimiter(a[1]), position(a[2]))
	}},
	"stripquotes": {1, 1, func(a []Value) Value {
		return made(Text, `regexp_replace(%s, %s, '$1$2')`, a[0].text(), Literal(`(?s)\A"(.*)"\z|\A'(.*)'\z`)).within(a[0].text())
	}},
	"chartoint": {1, 1, func(a []Value) Value { return made(Whole, "nullif(ascii(%s), 0)", a[0].text()) }},
	"charfromint": {1, 1, func(a []Value) Value {
		if code, is := a[0].Constant(); is && code > 0 && code <= 0xFFFF && utf8.ValidRune(rune(code)) {
			return Literal(string(rune(code)))
		}
		code := a[0].Whole()
		return made(Text, "char(nullif(%s, 0))", code).unless(code.operand()+" NOT BETWEEN 0 AND 255", "CharFromInt is converted only for codes up to 255.")
	}},
	"md5_utf8":   {1, 1, func(a []Value) Value { return made(Text, "md5(%s)", a[0].text()) }},
	"uuidcreate": {0, 0, func([]Value) Value { return made(Text, "uuid()").certain() }},
}

func textFunction(name string) function {
	return function{1, 1, func(a []Value) Value { return made(Text, "%s(%s)", name, a[0].text()).within(a[0].text()) }}
}

// TitleCase stops the flow at a word that begins after a sign, where Alteryx may put a capital and initcap puts none.
func TitleCase(text Value) Value {
	return made(Text, "initcap(%s)", text).within(text).
		unless(text.operand()+` RLIKE r'[^\p{L} ]\p{L}'`, "a letter follows a digit or a sign, and Alteryx's title case of that is not known.")
}

func (v Value) orEmpty() Value {
	if v.sure {
		return v
	}
	return made(Text, "coalesce(%s, '')", v).certain()
}

func delimiter(v Value) Value {
	if utf8.RuneCountInString(v.written("The delimiter")) != 1 {
		Refuse("A delimiter converts only if it is one character.")
	}
	return v
}

// position counts from 1 what Alteryx counts from 0.
func position(v Value) Value {
	if n, is := v.Constant(); is && n >= 0 {
		return numberLiteral(strconv.Itoa(n + 1))
	}
	return made(Whole, "%s + 1", v.count()).unless(v.operand()+" < 0", "a position in a text is negative, and Alteryx's answer is not known.")
}

// end gives the whole text for a negative length.
func end(name string) func([]Value) Value {
	return func(a []Value) Value {
		text := a[0].text()
		if n, is := a[1].Constant(); is && n >= 0 {
			part := made(Text, "%s(%s, %d)", name, text, n).within(text)
			if part.longest == 0 || part.longest > n {
				part.longest = max(n, 1)
			}
			return part
		}
		part := made(Text, "CASE WHEN %[3]s < 0 THEN %[2]s ELSE %[1]s(%[2]s, %[3]s) END", name, text, a[1].count())
		part.longest = text.longest
		return part
	}
}

func substring(a []Value) Value {
	text := a[0].text()
	part := made(Text, "substring(%s, %s)", text, position(a[1]))
	if part.longest = text.longest; len(a) == 3 {
		return end("left")([]Value{part, a[2]})
	}
	return part
}

func trimming(name string) func([]Value) Value {
	return func(a []Value) Value {
		characters := Literal(" \t\r\n")
		if len(a) == 2 {
			characters = a[1].text().orEmpty()
		}
		return made(Text, "%s(%s, %s)", name, characters, a[0].text()).within(a[0].text())
	}
}

// padding never cuts, as lpad and rpad do.
func padding(name string) func([]Value) Value {
	return func(a []Value) Value {
		first, _ := utf8.DecodeRuneInString(a[2].written("The padding"))
		if first == utf8.RuneError {
			Refuse("The padding is empty.")
		}
		text := a[0].text()
		padded := made(Text, "%[1]s(%[2]s, greatest(length(%[2]s), %[3]s), %[4]s)", name, text, a[1].count(), Literal(string(first)))
		if n, is := a[1].Constant(); is && text.longest > 0 {
			padded.longest = max(n, text.longest)
		}
		return padded
	}
}

func holding(name string) func([]Value) Value {
	return func(a []Value) Value {
		prepare := Either(flag(a, 2, true), Value.folded, Value.text)
		held := test("%s(%s, %s)", name, prepare(a[0]), prepare(a[1]))
		held.compound = false
		return held
	}
}
