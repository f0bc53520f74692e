package parameter

import (
	"errors"
	"slices"
	"strings"

	"mescla/engine/lazy"
	"mescla/engine/sqltext"
)

// hole stands for a value while SQL is cut into tokens, so that no value has a say in where a token ends.
const hole = "\x00"

const (
	escapedBody = `(?:[^'\\]|\\.|'')*'?`
	wordPart    = `\pL\pM\pN_\x00`
)

// lexicons match a line comment, quoted text, the start of a longer token, a word, or any one character.
var lexicons = map[sqltext.Flavor]lazy.Pattern{
	sqltext.DuckDB: lazy.Regexp(`^(?s:--[^\r\n]*|[eE]'` + escapedBody + `(?:(?:\s|--[^\r\n]*)+'` + escapedBody + `)*|'(?:[^']|'')*'?|"(?:[^"]|"")*"?|` +
		`/\*|\$(?:[\pL_][\pL\pN_]*)?\$|[\pL_\x00][` + wordPart + `$]*|\d[\d\x00]*|.)`),
	sqltext.Databricks: lazy.Regexp(`^(?s:--(?:\\\n|[^\r\n])*|[rR]'[^']*'?|[rR]"[^"]*"?|'` + escapedBody + `|"(?:[^"\\]|\\.)*"?|` +
		"`(?:[^`]|``)*`?" + `|/\*\+?|[` + wordPart + `]+|.)`),
}

func tokenLength(flavor sqltext.Flavor, sql string) int {
	token := lexicons[flavor]().FindString(sql)
	switch {
	case token == "/*":
		return commentLength(flavor, sql)
	case len(token) > 1 && token[0] == '$':
		if end := strings.Index(sql[len(token):], token); end >= 0 {
			return end + 2*len(token)
		}
		return len(sql)
	}
	return len(token)
}

var commentMarks = lazy.Regexp(`/\*\+?|\*/`)

// commentLength follows nested comments. To Databricks, /*+ begins a hint and no comment.
func commentLength(flavor sqltext.Flavor, sql string) int {
	for depth, end := 0, 0; ; {
		at := commentMarks().FindStringIndex(sql[end:])
		if at == nil {
			return len(sql)
		}
		if mark := sql[end+at[0] : end+at[1]]; mark == "*/" {
			depth--
		} else if mark == "/*" || flavor == sqltext.DuckDB {
			depth++
		}
		if end += at[1]; depth == 0 {
			return end
		}
	}
}

// SQL replaces the references in a user's own query. Inside quotes a value is escaped. Outside them it must be a name
// or a number, unless it is alone inside IN (...), where it is a list. A comment gets no value.
func (v Values) SQL(text string, flavor sqltext.Flavor) (string, error) {
	if !strings.Contains(text, Mark) {
		return text, nil
	} else if strings.Contains(text, hole) {
		return "", errors.New("the query holds a NUL character. Remove it.")
	}
	q := query{flavor: flavor}
	holed, err := v.Replace(text, asWritten, func(value Value) (string, error) {
		q.values = append(q.values, value)
		return hole, nil
	})
	if err != nil {
		return "", err
	}
	for rest := holed; rest != ""; {
		length := tokenLength(flavor, rest)
		q.tokens, rest = append(q.tokens, rest[:length]), rest[length:]
	}
	return q.filled()
}

// A query is SQL with a hole for each of its values.
type query struct {
	flavor sqltext.Flavor
	tokens []string
	values []Value
}

func (q query) filled() (string, error) {
	var out strings.Builder
	for at, token := range q.tokens {
		pieces := strings.Split(token, hole)
		for _, before := range pieces[:len(pieces)-1] {
			formatted, err := q.format(q.values[0], at, before)
			if err != nil {
				return "", err
			}
			q.values = q.values[1:]
			out.WriteString(before + formatted)
		}
		out.WriteString(pieces[len(pieces)-1])
	}
	return out.String(), nil
}

func isComment(token string) bool {
	return strings.HasPrefix(token, "--") || strings.HasPrefix(token, "/*")
}

var openingQuote = lazy.Regexp("^([eErR]?)(['\"`])")

// format formats a value for a hole in a token, after the text before.
func (q query) format(value Value, at int, before string) (string, error) {
	token := q.tokens[at]
	switch quote := openingQuote().FindStringSubmatch(token); {
	case isComment(token):
		return value.Name, nil
	case strings.Contains(value.Text, hole):
		return "", value.NewMismatchError("holds a NUL character")
	case token[0] == '$':
		return "", errors.New("the parameter " + value.Name + " is inside dollar quotes, or follows an unknown reference. Use single quotes, and define every parameter.")
	case quote != nil:
		return q.quoted(value, strings.ToLower(quote[1]), quote[2], before)
	case token == hole && slices.Equal(q.neighbours(at, -1, 2), []string{"(", "IN"}) && slices.Equal(q.neighbours(at, 1, 1), []string{")"}):
		return q.list(value), nil
	}
	return q.bare(value, at)
}

// neighbours returns, in upper case, the nearest tokens in one direction that are neither space nor comment.
func (q query) neighbours(at, step, most int) []string {
	var found []string
	for at += step; at >= 0 && at < len(q.tokens) && len(found) < most; at += step {
		if token := q.tokens[at]; strings.TrimSpace(token) != "" && !isComment(token) {
			found = append(found, strings.ToUpper(token))
		}
	}
	return found
}

func inner(quoted string) string { return quoted[1 : len(quoted)-1] }

func (q query) quoted(value Value, prefix, quote, before string) (string, error) {
	backslashes := len(before) - len(strings.TrimRight(before, `\`))
	switch {
	case prefix == "r" && strings.Contains(value.Text, quote):
		return "", value.NewMismatchError("holds a quote, and so cannot stand in a raw string")
	case prefix == "r":
		return value.Text, nil
	case quote == q.flavor.QuoteIdentifier("")[:1]:
		return inner(q.flavor.QuoteIdentifier(value.Text)), nil
	case q.flavor == sqltext.DuckDB && prefix == "":
		return inner(q.flavor.QuoteLiteral(value.Text)), nil
	case backslashes%2 == 1:
		return "", errors.New("a backslash stands before the parameter " + value.Name + ", and would escape its first character. Double the backslash.")
	case q.flavor == sqltext.DuckDB:
		return inner(q.flavor.QuoteLiteral(strings.ReplaceAll(value.Text, `\`, `\\`))), nil
	}
	return strings.ReplaceAll(inner(q.flavor.QuoteLiteral(value.Text)), `"`, `\"`), nil
}

// list quotes the items, which both engines then read as the column's type. DuckDB would round a quoted fraction
// for a whole-number column, so numbers with a fraction among them stay bare.
func (q query) list(value Value) string {
	items := value.Items()
	bare := strings.Contains(value.Text, ".") && !slices.ContainsFunc(items, func(item Value) bool { return !item.IsNumber() })
	formatted := make([]string, len(items))
	for i, item := range items {
		if formatted[i] = item.Text; !bare {
			formatted[i] = q.flavor.QuoteLiteral(item.Text)
		}
	}
	return strings.Join(formatted, ", ")
}

var (
	partOfName = lazy.Regexp(`^` + nameCharacter + `*$`)
	bareName   = lazy.Regexp(`^` + nameCharacter + `+(\.` + nameCharacter + `+){0,2}$`)
)

func (q query) bare(value Value, at int) (string, error) {
	alone := q.tokens[at] == hole
	switch {
	case at+1 < len(q.tokens) && strings.ContainsAny(q.tokens[at+1][:1], `'"$`), at > 0 && q.tokens[at-1] == "$", strings.Contains(q.tokens[at], "$"):
		return "", errors.New("the parameter " + value.Name + " touches a quote or a $, whose meaning it could change. Put a space between them.")
	case bareName().MatchString(value.Text), partOfName().MatchString(value.Text) && strings.Trim(q.tokens[at], hole) != "":
		return value.Text, nil
	case alone && value.IsNumber():
		return " " + value.Text, nil // its sign must not join a minus and start a comment
	}
	return "", value.NewMismatchError("is neither a plain name nor a number, and the query does not put it in quotes")
}
