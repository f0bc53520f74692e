package databricks

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/lazy"
)

// tokenAt matches, in order: space, a line comment (which a backslash continues), a raw string, a string,
// a quoted name, a word, a hint's brackets and any other character.
var tokenAt = lazy.Regexp(`^(?s:\s+|--(?:\\\n|[^\r\n])*|[rR]'[^']*'|[rR]"[^"]*"|'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|` +
	"`[^`]*`" + `|[\pL\pN_]+|/\*\+?|\*/|.)`)

// tokenize cuts SQL into pieces that join up to the same SQL, but for comments, which become space.
func tokenize(text string) ([]string, error) {
	var tokens []string
	for text != "" {
		token := tokenAt().FindString(text)
		length := len(token)
		switch {
		case token == "'" || token == `"` || token == "`":
			return nil, fmt.Errorf("The query opens a %s and never closes it", token)
		case token == "/*":
			if length = commentLength(text); length < 0 {
				return nil, errors.New("The query opens a /* comment and never closes it")
			}
			fallthrough
		case strings.HasPrefix(token, "--"):
			token = " " + strings.Repeat("\n", strings.Count(text[:length], "\n"))
		}
		tokens, text = append(tokens, token), text[length:]
	}
	return tokens, nil
}

// commentLength measures the comment that text begins with. Comments nest. It is -1 for an open one.
func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch pair := text[i : i+2]; {
		case pair == "/*" && !strings.HasPrefix(text[i:], "/*+"):
			depth++
			i++
		case pair == "*/":
			if depth--; depth == 0 {
				return i + 2
			}
			i++
		}
	}
	return -1
}

func isSpace(token string) bool { return strings.TrimSpace(token) == "" }

// Subquery returns a person's own query in a form that is safe between parentheses: one SELECT, balanced,
// without comments or a closing semicolon. Anything else is an error.
func Subquery(text string) (string, error) {
	tokens, err := tokenize(text)
	if err != nil {
		return "", err
	}
	for len(tokens) > 0 && (isSpace(tokens[len(tokens)-1]) || tokens[len(tokens)-1] == ";") {
		tokens = tokens[:len(tokens)-1]
	}
	query := strings.TrimSpace(strings.Join(tokens, ""))
	if err := checkSelect(slices.DeleteFunc(tokens, isSpace)); err != nil {
		return "", err
	}
	if err := sendable(query); err != nil {
		return "", err
	}
	return query, nil
}

var errNotSelect = errors.New("The query must be one SELECT, which only reads. To change a table, use Write Data In-DB")

func checkSelect(tokens []string) error {
	if len(tokens) == 0 {
		return errors.New("The query is empty. Write a SELECT")
	}
	if !slices.Contains([]string{"SELECT", "WITH", "VALUES", "FROM", "TABLE", "("}, strings.ToUpper(tokens[0])) {
		return errNotSelect
	}
	depth, selecting, previous := 0, false, ""
	for _, token := range tokens {
		switch token = strings.ToUpper(token); token {
		case "(":
			depth++
		case ")":
			if depth--; depth < 0 {
				return errors.New("The query closes a parenthesis that it never opened")
			}
		case ";":
			return errors.New("The query holds more than one statement. Keep one SELECT")
		case "SELECT":
			selecting = selecting || depth == 0
		case "INSERT", "MERGE", "UPDATE", "DELETE": // these may follow WITH, and may also name a column
			if depth == 0 && !selecting && previous == ")" {
				return errNotSelect
			}
		case "INTO", "OVERWRITE":
			if previous == "INSERT" {
				return errNotSelect
			}
		}
		previous = token
	}
	if depth > 0 {
		return errors.New("The query opens a parenthesis and never closes it")
	}
	return nil
}
