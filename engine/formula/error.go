package formula

import (
	"fmt"
	"strings"

	"mescla/engine/sqltext"
)

// Error is a fault in a formula. Offset and Length count bytes of its text,
// and are zero for a formula that was built without text.
type Error struct {
	Offset, Length int
	Message        string
	// Suggestion is source text that could replace the span, or empty.
	Suggestion string

	missing string
}

// MissingField is the name of the field that the scope lacks, if that is the fault.
func (e *Error) MissingField() string { return e.missing }

func (e *Error) Error() string { return e.Message }

// sourceSpan is a range of a formula's bytes.
type sourceSpan struct{ start, end int }

func (p sourceSpan) fault(format string, args ...any) *Error {
	return &Error{Offset: p.start, Length: p.end - p.start, Message: fmt.Sprintf(format, args...)}
}

// fail abandons the formula. The exported entry points catch it.
func (p sourceSpan) fail(format string, args ...any) { panic(p.fault(format, args...)) }

// failSuggesting abandons the formula with a suggestion, or else with a remedy.
func (p sourceSpan) failSuggesting(problem, suggestion, remedy string) {
	panic(p.suggesting(problem, suggestion, remedy))
}

func (p sourceSpan) suggesting(problem, suggestion, remedy string) *Error {
	if suggestion != "" {
		remedy = "Did you mean " + suggestion + "?"
	}
	fault := p.fault("%s. %s", problem, remedy)
	fault.Suggestion = suggestion
	return fault
}

// catching runs build, and returns the fault that it fails with.
func catching(build func() Expr) (e Expr, err error) {
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			err = fault
		default:
			panic(fault)
		}
	}()
	return build(), nil
}

// cannotRunLocally ends every rejection, whether the printer makes it or a row's value does.
const cannotRunLocally = "cannot run locally with the answer that Databricks gives. Change the formula, or run it In-DB"

// raise is the DuckDB SQL that fails with a message. A placeholder in the message shows that argument's value.
func raise(message string) string {
	return "error(" + placeholder().ReplaceAllString(sqltext.DuckDB.QuoteLiteral(message), `' || CAST($0 AS VARCHAR) || '`) + ")"
}

// refuseValue is the DuckDB SQL that rejects a row. What completes "... cannot run locally".
func refuseValue(what string) string { return raise(what + " " + cannotRunLocally) }

// Nearest returns the candidate that name is most likely a slip for, or "" if none is near. Case is ignored.
func Nearest(name string, candidates []string) string {
	typed := []rune(strings.ToLower(name))
	nearest, least := "", min(len(typed)/3+1, len(typed)-1, 4)+1
	for _, candidate := range candidates {
		known := []rune(strings.ToLower(candidate))
		if max(len(known)-len(typed), len(typed)-len(known)) >= least {
			continue
		}
		if edits := distance(typed, known); edits < least {
			nearest, least = candidate, edits
		}
	}
	return nearest
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replaced := above[j]
			if a[i] != b[j] {
				replaced++
			}
			row[j+1] = min(replaced, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
