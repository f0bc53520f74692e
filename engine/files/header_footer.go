package files

import (
	"slices"
	"strings"

	"mescla/engine/lazy"
)

// Reports put rows around their data that are no data: units below the header, and
// totals and notes at the end. Read as data, they would be merged into a table.

// checkUnits rejects a first row that has only words where the rows below have numbers or dates.
func (l layout) checkUnits(rows []record) error {
	if len(rows) < 3 || hasTyped(rows[0].values) {
		return nil
	}
	if _, words := compare(rows[0], rows[1:]); words == 0 || words == 1 && !blank(rows[0].values[min(l.margin, len(rows[0].values)-1)]) {
		return nil
	}
	setting := func(o *Options) *FirstRow { return &o.FirstRow }
	return ask([]Fix{choosing(skipFirstRow, setting), l.headerOn(rows[0].line), choosing(keepFirstRow, setting)},
		"%s looks like units or a second header: it has words where the rows below have numbers. Set first_row to skip or to data, or set header_row.", l.describeLine(rows[0].line))
}

func hasTyped(values []string) bool {
	return slices.ContainsFunc(values, func(value string) bool { return typed(value) })
}

var totalLabel = lazy.Regexp(`(?i)^((grand|genel|sub) ?)?(totals?|totais|totale|toplam|summe|gesamt|sum)( geral| general| général)?:?$`)

func firstValue(row record) string {
	return trim(row.values[max(0, slices.IndexFunc(row.values, func(value string) bool { return !blank(value) }))])
}

func isTotal(row record) bool {
	computed := slices.Contains(row.kinds, uncomputedCell) || hasTyped(row.values)
	return width(row.values) > 0 && totalLabel().MatchString(firstValue(row)) && computed
}

// footerRows is how many of a table's last rows are searched for a total and notes.
const footerRows = 20

// footer counts the last rows that look like no data: a total, and notes of one value each after it or after a blank row.
func (l layout) footer(rows []record) int {
	end, notes := len(rows), 0
	for len(l.names) > 1 && end > 1 && filled(rows[end-1].values) == 1 && !hasTyped(rows[end-1].values) {
		if end--; rows[end].line > rows[end-1].line+1 && filled(rows[end-1].values) > 1 && !spansLines(rows[end-1]) {
			notes = len(rows) - end
		}
	}
	if end > 0 && isTotal(rows[end-1]) {
		return len(rows) - end + 1
	}
	return notes
}

func spansLines(row record) bool {
	return row.kinds == nil && slices.ContainsFunc(row.values, func(value string) bool { return strings.ContainsAny(value, "\r\n") })
}

// withoutFooter returns those of a table's last rows that are data.
func (l layout) withoutFooter(rows []record, setting LastRow) ([]record, error) {
	count := l.footer(rows)
	switch {
	case setting == keepLastRow || l.kind == JSON:
		return rows, nil
	case setting == skipLastRow:
		return rows[:max(0, len(rows)-max(count, 1))], nil
	case setting == skipTotal || count == 0:
		return rows[:len(rows)-count], nil
	}
	first, looks := rows[len(rows)-count], "a note below the table"
	if isTotal(first) {
		looks = "a total"
	}
	field := func(o *Options) *LastRow { return &o.LastRow }
	return nil, ask([]Fix{choosing(skipTotal, field), choosing(keepLastRow, field)},
		"%s begins with %.60q, and looks like %s. Set last_row to skip_total, or to data.", l.describeLine(first.line), firstValue(first), looks)
}
