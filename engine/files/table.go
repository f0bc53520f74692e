package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"mescla/engine/schema"
)

// A table is the rows of one or more files, with the types that their text is read as.
type table struct {
	path          string // as the user wrote it
	options       Options
	parts         []*sourceFile
	columnUnion   columnUnion
	columnIndexes [][]int // for each part, the table's column for each of its own
	columns       []column
	texts         []originalText
	settled       bool
	proven        bool           // that DuckDB converts its plain columns exactly, and that no row is blank
	parsed        *parsedColumns // what is read in place of the files, if they are proven
	bad           int64          // rows set aside
	found         func() InferenceReport
}

// longText is the length past which DuckDB's usual dictionary may take a millisecond to store a text.
const longText = 4096

func openTable(ctx context.Context, desktop Desktop, path string, parts []*sourceFile, options Options) (*table, error) {
	t := &table{path: path, options: options, parts: parts, settled: !options.BadRows}
	t.found = sync.OnceValue(t.gather)
	for _, p := range parts {
		t.columnIndexes, t.settled = append(t.columnIndexes, t.columnUnion.addColumns(p.layout.names)), t.settled && p.sample.whole
	}
	if err := t.declare(); err != nil {
		return nil, about(path, err)
	}
	for i, values := range t.sampled() {
		t.columns[i].learn(values)
	}
	if err := t.agree(ctx); err != nil {
		return nil, err
	}
	for i, values := range t.sampled() {
		c := &t.columns[i]
		c.plain = c.readings[0].plainly(values)
		c.varied = !t.settled && len(values) >= sampleRows && len(c.sampleValues)*100 >= len(values)*99 ||
			slices.ContainsFunc(values, func(value string) bool { return len(value) > longText })
	}
	if disputed := slices.ContainsFunc(t.columns, func(c column) bool { return c.disputed != "" }); !t.settled && (disputed || options.BadRows) {
		return t.finalizeSchema(ctx, desktop)
	}
	return t, t.question(ctx)
}

// declare makes the columns, with what the options say of each.
func (t *table) declare() error {
	if len(t.columnUnion.names) == 0 { // JSON with no records
		for _, column := range slices.Concat(t.options.Remembered, t.options.Columns) {
			t.columnUnion.addColumns([]string{column.Name})
		}
	}
	names := t.columnUnion.names
	if len(names) == 0 {
		return errors.New("it has no records, so its columns are not known. List them under columns.")
	} else if len(names) > MaxColumns {
		return errWideRow
	}
	t.columns = make([]column, len(names))
	for i, name := range names {
		t.columns[i] = column{name: name, key: indexOf(t.options.Keys, name) >= 0}
	}
	for _, remembered := range t.options.Remembered {
		if at, known := t.columnUnion.index[strings.ToLower(remembered.Name)]; known {
			usual, _ := schema.ParseType(remembered.Type) // one that cannot be read is reported as changed
			t.columns[at].was = typeConstraint{usual: usual, format: remembered.Format}
		}
	}
	for _, override := range t.options.Columns {
		at, fixed, err := overridden(names, override)
		if err != nil {
			return err
		}
		c := &t.columns[at]
		if c.constraint = (typeConstraint{fixed: fixed, format: override.Format}); c.constraint.format == Trimmed && fixed.Kind != schema.Void && fixed.Kind != schema.String {
			c.constraint.format = Detect // all but text is trimmed
		}
		c.lenient = t.options.BadRows && !c.inferred()
	}
	for i, p := range t.parts {
		for own, at := range t.columnIndexes[i] {
			t.columns[at].pointed = t.columns[at].pointed || p.tidied != nil && p.tidied.pointed[own]
		}
	}
	return checkNameField(t.options.FileNameField, names)
}

// checkMarks rejects to read with a decimal comma the points of a file that has commas between its values.
func (t *table) checkMarks() error {
	if !slices.ContainsFunc(t.parts, func(p *sourceFile) bool { return p.layout.separator != ',' }) {
		return nil
	}
	for i, p := range t.parts {
		for own, at := range t.columnIndexes[i] {
			if c := t.columns[at]; p.layout.separator == ',' && c.shownFormat() == DecimalComma && slices.ContainsFunc(valuesAt(p.sample.rows, own), onlyPoint) {
				return about(p.path, fmt.Errorf("column %q has decimal points, and other files have decimal commas. Read each kind with its own Input Data, and join them with Union.", c.name))
			}
		}
	}
	return nil
}

func onlyPoint(value string) bool {
	return strings.Contains(value, ".") && !strings.Contains(value, ",")
}

// sampled returns each column's values in the parts' samples.
func (t *table) sampled() [][]string {
	values := make([][]string, len(t.columns))
	for i, p := range t.parts {
		for own, at := range t.columnIndexes[i] {
			values[at] = append(values[at], valuesAt(p.sample.rows, own)...)
		}
	}
	return values
}

// agree lets columns that prove a decimal mark settle the others, and rejects a column with no reading.
func (t *table) agree(ctx context.Context) error {
	var marks []Format
	for i := range t.columns {
		c := &t.columns[i]
		if len(c.readings) == 0 && c.ambiguity != nil {
			return about(t.path, c.ambiguity)
		} else if len(c.readings) == 0 {
			return t.refuse(ctx, i, c.findMismatch())
		}
		if mark := c.decimalMark(); mark != Detect && !slices.Contains(marks, mark) {
			marks = append(marks, mark)
		}
	}
	// Those who write a decimal comma separate with something else.
	points := !slices.ContainsFunc(t.parts, func(p *sourceFile) bool { return p.layout.separator != ',' && p.layout.kind != JSON })
	for i := range t.columns {
		if c := &t.columns[i]; len(marks) == 1 {
			c.prefer(marks[0])
		} else if points && strings.Contains(c.disputed, ".") {
			c.prefer(DecimalPoint)
		}
	}
	return nil
}

// question returns the first thing that the user must decide.
func (t *table) question(ctx context.Context) error {
	for i, c := range t.columns {
		if q := c.question(); q != nil && c.watchesKey() && c.ambiguity == nil {
			return t.located(ctx, i, func(value string) bool { return value == c.untidy }, q)
		} else if q != nil {
			return about(t.path, q)
		}
	}
	_, err := t.changes()
	return cmp.Or(t.checkMarks(), about(t.path, err))
}

// refuse words the error for a trimmed value that a column cannot take.
func (t *table) refuse(ctx context.Context, index int, value string) error {
	c := t.columns[index]
	answers := []Fix{{"Detect the column's type", func(o *Options) { o.Fix(Override{Name: c.name}) }}}
	remedy := "Mend the value, change the column's type, or set bad_rows."
	if c.lenient {
		remedy = "Its values are spelled in several ways. Set the column's format."
	} else {
		answers = append(answers, badRowsFix)
	}
	refusal := ask(answers, "column %q holds %.200q, which %s. %s", c.name, value, c.expectation(), remedy)
	return t.located(ctx, index, func(other string) bool { return trim(other) == value }, refusal)
}

// located puts before an error the first file and line on which a column holds such a value.
func (t *table) located(ctx context.Context, index int, holds func(string) bool, err error) error {
	for i, p := range t.parts {
		if own := slices.Index(t.columnIndexes[i], index); own >= 0 {
			if line := p.lineOf(ctx, own, holds); line > 0 {
				return about(p.path, fmt.Errorf("%s, %w", p.layout.spot(line, own), err))
			}
		}
	}
	return about(t.path, err)
}

func (t *table) Provisional() bool { return !t.settled }

func (t *table) Paths() []string {
	paths := make([]string, len(t.parts))
	for i, p := range t.parts {
		paths[i] = p.path
	}
	return paths
}

func (t *table) Columns() schema.Columns {
	columns := make(schema.Columns, len(t.columns))
	for i, c := range t.columns {
		columns[i] = schema.Column{Name: c.name, Type: c.readings[0].as, Inferred: c.constraint.fixed.Kind == schema.Void, PreferZstd: c.varied}
	}
	columns = withNameField(columns, t.options.FileNameField)
	for _, text := range t.texts {
		columns = append(columns, text.column())
	}
	return columns
}

func withNameField(columns schema.Columns, field string) schema.Columns {
	if field == "" {
		return columns
	}
	return append(slices.Clip(columns), schema.Column{Name: field, Type: asText.as})
}
