package formula

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"mescla/engine/lazy"
)

// TokenKind says how a token is coloured.
type TokenKind uint8

// The kinds of token.
const (
	TokenInvalid TokenKind = iota
	TokenField
	TokenFunction
	TokenKeyword
	TokenNumber
	TokenText
	TokenOperator // punctuation too
	TokenComment
	TokenParameter
)

// Token is a word or a sign of a formula. Offset and Length count bytes.
type Token struct {
	Kind           TokenKind
	Offset, Length int
	// Unclosed says that a quote or a comment runs to the end of the formula.
	Unclosed bool
}

func (t Token) span() sourceSpan { return sourceSpan{t.Offset, t.Offset + t.Length} }

var keywords = setOf("AND OR NOT IS IN BETWEEN LIKE ILIKE RLIKE REGEXP ESCAPE DIV NULL TRUE FALSE CASE WHEN THEN ELSE END " +
	"AS FROM FOR DISTINCT INTERVAL BOTH LEADING TRAILING")

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// lexicon is tried in order. A pattern's group is its closing quote.
var lexicon = []struct {
	kind    TokenKind
	pattern lazy.Pattern
}{
	{TokenComment, lazy.Regexp(`^--[^\r\n]*`)},
	{TokenComment, lazy.Regexp(`^(?s)/\*.*?(?:(\*/)|$)`)},
	{TokenText, lazy.Regexp(`^[rRxX]'[^']*(')?`)},
	{TokenText, lazy.Regexp(`^[rRxX]"[^"]*(")?`)},
	{TokenText, lazy.Regexp(`^(?s)'(?:[^'\\]|\\.?|'')*(')?`)},
	{TokenText, lazy.Regexp(`^(?s)"(?:[^"\\]|\\.?|"")*(")?`)},
	{TokenField, lazy.Regexp("^`(?:[^`]|``)*(`)?")},
	{TokenField, lazy.Regexp(`^\[(?:[^\]]|\]\])*(\])?`)},
	{TokenNumber, lazy.Regexp(`^(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[\pL\pN_]*`)},
	{TokenField, lazy.Regexp(`^[\pL_][\pL\pM\pN_]*`)},
	{TokenParameter, lazy.Regexp(`^\$\$(?:\{[^}]*\}?|[\pL\pM\pN_]*)`)},
	{TokenOperator, lazy.Regexp(`^(?:<=>|\?::|::|<=|>=|<>|!=|==|\|\||[-+*/%&|^~!=<>(),])`)},
}

// Tokens splits any text, finished or not, into tokens. What lies between them is white space.
func Tokens(text string) []Token {
	var tokens []Token
	for rest := text; ; {
		if rest = strings.TrimLeftFunc(rest, unicode.IsSpace); rest == "" {
			return tokens
		}
		token := firstToken(rest)
		token.Offset = len(text) - len(rest)
		if token.Kind == TokenField {
			token.Kind = wordKind(rest[:token.Length], strings.TrimLeftFunc(rest[token.Length:], unicode.IsSpace))
		}
		tokens = append(tokens, token)
		rest = rest[token.Length:]
	}
}

func firstToken(text string) Token {
	for _, entry := range lexicon {
		if match := entry.pattern().FindStringSubmatchIndex(text); match != nil {
			return Token{Kind: entry.kind, Length: match[1], Unclosed: len(match) > 2 && match[2] < 0}
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return Token{Kind: TokenInvalid, Length: size}
}

func wordKind(word, following string) TokenKind {
	upper := strings.ToUpper(word)
	_, namesType := typedLiterals[upper]
	switch {
	case word[0] == '`' || word[0] == '[':
		return TokenField
	case keywords[upper], namesType && strings.IndexAny(following, `'"`) == 0:
		return TokenKeyword
	case strings.HasPrefix(following, "("):
		return TokenFunction
	}
	return TokenField
}
