package files

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/schema"
)

// InferenceReport are how a Source reads its files.
type InferenceReport struct {
	// Columns are fit to be remembered. One that has shown no value has no type.
	Columns []Override
	// Notes tell of what the user may not expect, and stop nothing. Some are Questions.
	Notes []error
}

// GetInferenceReport takes a Source that Open or Settle returned.
func GetInferenceReport(source Source) InferenceReport {
	if finder, is := source.(interface{ findings() InferenceReport }); is {
		return finder.findings()
	}
	return InferenceReport{}
}

func (t *table) asRead() []Override {
	columns := make([]Override, len(t.columns))
	for i, c := range t.columns {
		if columns[i].Name = c.name; !c.open() {
			columns[i].Type, columns[i].Format = c.readings[0].as.String(), c.shownFormat()
		}
	}
	return columns
}

func (t *table) changes() ([]error, error) {
	return changes(t.options, t.asRead(), func(index int) string { return t.columns[index].findOutlier() })
}

func (t *table) findings() InferenceReport { return t.found() }

func (t *table) gather() InferenceReport {
	notes, _ := t.changes()
	if t.bad > 0 {
		ignore := offerUnless(t.options.IgnoreBadRows, Fix{"Write without the bad rows", func(o *Options) { o.IgnoreBadRows = true }})
		notes = append(notes, ask(ignore, "the output bad_rows gets %s.", schema.Count(t.bad, "row")).withRisk(RejectedRows))
	}
	for _, c := range t.columns {
		if note := c.note(); note != nil {
			notes = append(notes, note)
		}
	}
	for i, note := range notes {
		notes[i] = about(t.path, note)
	}
	notes = append(notes, t.columnUnion.lacking(t.Paths(), t.columnIndexes, t.options)...)
	for _, p := range t.parts {
		for _, note := range p.notes {
			notes = append(notes, about(p.path, note))
		}
	}
	return InferenceReport{Columns: t.asRead(), Notes: notes}
}

// changes compares columns with those remembered. One that is new or wider is a note.
// One that is gone, or holds another kind of value, is a question.
func changes(options Options, now []Override, outlier func(index int) string) (notes []error, err error) {
	if len(options.Remembered) == 0 {
		return nil, nil
	}
	answers := []Fix{{"Accept the file's columns", func(o *Options) { o.Remembered = slices.Clone(now) }}}
	var grave, mild []string
	matched := make([]bool, len(now))
	for _, was := range options.Remembered {
		at := overrideOf(now, was.Name)
		if at < 0 {
			grave = append(grave, fmt.Sprintf("%q is missing", was.Name))
			continue
		}
		matched[at] = true
		is, fixed := now[at], options.Column(was.Name)
		switch {
		case was.Type == "" || is.Type == "" || fixed.Format != Detect:
		case fixed.Type == "" && !sameTypeFamily(was.Type, is.Type):
			change := fmt.Sprintf("%q was %s and is now %s", was.Name, was.Type, is.Type)
			if value := outlier(at); value != "" {
				change += fmt.Sprintf(", since it holds %.60q", value)
			}
			grave = append(grave, change)
			answers = append(answers, Fix{"Keep " + was.Name + " as " + was.Type, func(o *Options) { o.Fix(was) }})
		case was.Format != Detect && is.Format != Detect && was.Format != is.Format:
			grave = append(grave, fmt.Sprintf("%q was %s and is now %s", was.Name, enum.Of(was.Format).Name, enum.Of(is.Format).Name))
		case fixed.Type == "" && was.Type != is.Type:
			mild = append(mild, fmt.Sprintf("%q was %s and is now %s", was.Name, was.Type, is.Type))
		}
	}
	for i, is := range now {
		if !matched[i] {
			mild = append(mild, fmt.Sprintf("%q is new", is.Name))
		}
	}
	const opening = "the columns have changed since the node was set up: "
	if len(grave) > 0 {
		return nil, ask(answers[:min(len(answers), 3)], opening+"%s. Mend the file, or accept its columns by removing remembered.", listed(append(grave, mild...)))
	} else if len(mild) > 0 {
		notes = []error{ask(answers, opening+"%s.", listed(mild))}
	}
	return notes, nil
}

// sameTypeFamily reports whether one type is the other with more room, or less.
func sameTypeFamily(a, b string) bool {
	first, _ := schema.ParseType(a)
	second, _ := schema.ParseType(b)
	return strings.EqualFold(a, b) || first.IsNumeric() && second.IsNumeric() || slices.Contains(dayKinds, first.Kind) && slices.Contains(dayKinds, second.Kind)
}

// RawSample is what the start of a file shows before any value is typed. It has as much as could be found.
type RawSample struct {
	Files     int
	Sheets    []string
	Sheet     string
	Separator Separator
	HeaderRow int
	// Names are empty if no table was found.
	Names []string
	// Rows are the first rows as text, titles and header among them, each after its line.
	Rows schema.Rows
}

// ReadRawSample looks at the first file that a path names. Open says what is wrong with it.
func ReadRawSample(ctx context.Context, path string, options Options) (g RawSample) {
	paths, err := Match(path)
	if g.Files = len(paths); err != nil || KindOf(paths[0]) == Parquet {
		return g
	}
	file, err := openFormatReader(ctx, paths[0], requestOf(options))
	if err != nil {
		return g
	}
	defer file.close()
	l, s, _ := file.locate()
	if sheet, is := file.(*worksheet); is {
		g.Sheets, g.Sheet = sheet.book.sheetNames(), sheet.entry.Name
	}
	g.Separator, g.HeaderRow, g.Names = Separator(slices.Index(separators, l.separator)), l.header, l.names
	s.rows = s.rows[:min(len(s.rows), sampleRows)]
	headings := []string{"#"}
	for i := range usedWidth(s.rows) {
		if l.kind == JSON && i < len(l.names) {
			headings = append(headings, l.names[i])
		} else {
			headings = append(headings, columnLetters(i))
		}
	}
	rows := make([][]string, len(s.rows))
	for i, row := range s.rows {
		rows[i] = make([]string, len(headings))
		rows[i][0] = fmt.Sprint(row.line)
		copy(rows[i][1:], row.values)
	}
	g.Rows = schema.TextRows(headings, rows)
	return g
}
