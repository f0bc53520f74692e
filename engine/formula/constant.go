package formula

import (
	"encoding/hex"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

var typedLiterals = map[string]schema.Type{
	"DATE": dateType, "TIMESTAMP": timestampType, "TIMESTAMP_LTZ": timestampType, "TIMESTAMP_NTZ": wallType,
}

// constant reads a literal.
func (p *parser) constant() Expr {
	token, word := p.peek(0), p.word(0)
	t, isTyped := typedLiterals[word]
	switch {
	case p.accept("NULL") != "":
		return nullOf(voidType)
	case p.accept("TRUE", "FALSE") != "":
		return booleanLiteral(word == "TRUE")
	case p.accept("INTERVAL") != "":
		return p.interval(token.Offset)
	case token.Kind == TokenNumber, word == "-" && p.peek(1).Kind == TokenNumber:
		literalText := p.accept("-") + p.source(p.next())
		return numberLiteral(strings.ToUpper(literalText), p.from(token.Offset))
	case isTyped:
		p.next()
		text := p.quoted()
		return p.scope.timeLiteral(text, t, p.from(token.Offset))
	case token.Kind != TokenText:
		p.unexpected("a value")
	case word[0] == 'X':
		digits := strings.Repeat("0", (len(word)-3)%2) + p.quoted()
		if _, err := hex.DecodeString(digits); err != nil {
			token.span().fail("A binary value holds only the digits 0-9 and A-F")
		}
		return Literal(schema.Text(digits), binaryType)
	}
	var text strings.Builder
	for p.peek(0).Kind == TokenText && p.word(0)[0] != 'X' {
		text.WriteString(p.quoted())
	}
	return textLiteral(text.String())
}

var (
	escape  = lazy.Regexp(`(?s)(?:\\u[[:xdigit:]]{4})+|\\U[[:xdigit:]]{8}|\\[01][0-7]{2}|\\.|''|""`)
	escapes = map[string]string{`\0`: "\x00", `\b`: "\b", `\n`: "\n", `\r`: "\r", `\t`: "\t", `\Z`: "\x1a", `\%`: `\%`, `\_`: `\_`}
)

// quoted reads a string, and returns its value.
func (p *parser) quoted() string {
	if p.peek(0).Kind != TokenText {
		p.unexpected("text in quotes")
	}
	token := p.next()
	source := p.source(token)
	quote := source[len(source)-1]
	if source[0] != quote {
		return p.filled(token, source[2:len(source)-1], strings.Clone)
	}
	return p.filled(token, source[1:len(source)-1], func(body string) string { return unescaped(body, quote) })
}

func unescaped(body string, quote byte) string {
	return escape().ReplaceAllStringFunc(body, func(sequence string) string {
		if sequence[0] != '\\' && sequence[0] != quote {
			return sequence
		}
		return unescape(sequence)
	})
}

func unescape(sequence string) string {
	if value, known := escapes[sequence]; known {
		return value
	}
	if utf8.RuneCountInString(sequence) == 2 {
		return sequence[1:]
	}
	if sequence[1] == 'u' {
		var units []uint16
		for digits := range strings.SplitSeq(sequence[2:], `\u`) {
			unit, _ := strconv.ParseUint(digits, 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	}
	character, _, _, _ := strconv.UnquoteChar(sequence, 0)
	return string(character)
}

var (
	numberPattern  = lazy.Regexp(`^(-?\d*(\.\d*)?(E[+-]?\d{1,3})?)(|[YSLFD]|BD)$`)
	numberSuffixes = map[string]schema.Kind{
		"Y": schema.TinyInt, "S": schema.SmallInt, "L": schema.BigInt, "F": schema.Float, "D": schema.Double, "BD": schema.Decimal,
	}
)

func numberLiteral(literalText string, at sourceSpan) Expr {
	parts := numberPattern().FindStringSubmatch(literalText)
	if parts == nil {
		at.fail("%s is not a number. Put a field's name in [brackets] if it starts with a digit", literalText)
	}
	digits, fraction, exponent := parts[1], parts[2], parts[3]
	kinds := []schema.Kind{schema.Int, schema.BigInt, schema.Decimal}
	if kind, suffixed := numberSuffixes[parts[4]]; suffixed {
		kinds = []schema.Kind{kind}
	} else if exponent != "" {
		kinds = []schema.Kind{schema.Double}
	}
	for _, kind := range kinds {
		switch t := schema.Of(kind); {
		case t.IsInteger():
			if _, err := strconv.ParseInt(digits, 10, bitsOf(t)); err == nil {
				return Literal(schema.Text(digits), t)
			}
		case t.IsFloating():
			if _, err := strconv.ParseFloat(digits, bitsOf(t)); err == nil {
				return Literal(schema.Text(digits), t)
			}
		default:
			power, _ := strconv.Atoi(strings.TrimPrefix(exponent, "E"))
			number, _ := new(big.Rat).SetString(digits)
			text := number.FloatString(max(max(len(fraction)-1, 0)-power, 0))
			if t = decimalTypeOf(text); t.Precision <= schema.MaxPrecision {
				return Literal(schema.Text(text), t)
			}
		}
	}
	at.fail("%s does not fit %s. Use a wider type, or fewer digits", literalText, strings.TrimSuffix(schema.Of(kinds[len(kinds)-1]).String(), "(0,0)"))
	return Expr{}
}

// decimalTypeOf returns the narrowest decimal that holds a number as it is written.
func decimalTypeOf(number string) schema.Type {
	whole, fraction, _ := strings.Cut(strings.TrimLeft(number, "-0"), ".")
	return schema.DecimalOf(max(len(whole)+len(fraction), 1), len(fraction))
}
