package files

import (
	"fmt"

	"mescla/engine/enum"
)

// Question is an error, or a note, about something that only the user knows.
type Question struct {
	text  string
	Fixes []Fix
	// Risk is what a note could do to a write, and Columns are those that it is about.
	Risk    Risk
	Columns []string
}

// Risk classifies a note.
type Risk uint8

// The risks.
const (
	NoRisk         Risk = iota
	UnreadRows          // a part of the file may hold rows, and is not read
	RejectedRows        // rows go to the output bad_rows
	MissingColumns      // some files lack columns that others have
	MixedText           // a column is text because not all its values have one type
	PaddedText          // a column's text has invisible differences
)

func (q *Question) withRisk(risk Risk, columns ...string) *Question {
	q.Risk, q.Columns = risk, columns
	return q
}

// Fix is a change of options that settles a question.
type Fix struct {
	Label string
	Apply func(*Options)
}

func (q *Question) Error() string { return q.text }

func ask(answers []Fix, format string, args ...any) *Question {
	return &Question{text: fmt.Sprintf(format, args...), Fixes: answers}
}

func offerUnless(isChosen bool, answer Fix) []Fix {
	if isChosen {
		return nil
	}
	return []Fix{answer}
}

func choosing[S enum.Integer](value S, setting func(*Options) *S) Fix {
	return Fix{enum.Of(value).Label, func(o *Options) { *setting(o) = value }}
}

func formatting(column string, format Format) Fix {
	return Fix{enum.Of(format).Label, func(o *Options) { o.Fix(Override{Name: column, Type: o.Column(column).Type, Format: format}) }}
}

func newKeepTextFix(column string) Fix {
	return Fix{"Keep the text as it is", func(o *Options) { o.Fix(Override{Name: column, Type: "string"}) }}
}

var badRowsFix = Fix{"Send bad rows to a second output", func(o *Options) { o.BadRows = true }}
