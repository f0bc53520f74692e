package results

import (
	"strings"

	"mescla/engine/schema"
)

// A cell is a place among a grid's rows.
type cell struct{ row, column int }

// A selection is the rectangle between the cell where it began and the one where it has got to.
type selection struct {
	anchor, cursor cell
	// made is false while nothing is selected. headed says that the fields' names are selected too.
	made, headed bool
}

func (s selection) corners() (first, last cell) {
	return cell{min(s.anchor.row, s.cursor.row), min(s.anchor.column, s.cursor.column)},
		cell{max(s.anchor.row, s.cursor.row), max(s.anchor.column, s.cursor.column)}
}

func (s selection) holds(c cell) bool {
	first, last := s.corners()
	return s.made && first.row <= c.row && c.row <= last.row && first.column <= c.column && c.column <= last.column
}

// text formats the selected cells for a spreadsheet. NULL is nothing, and empty text is "".
func (s selection) text(rows schema.Rows) string {
	first, last := s.corners()
	columns := rows.Columns[first.column : last.column+1]
	var lines []string
	cells := make([]string, len(columns))
	if s.headed {
		for i, column := range columns {
			cells[i] = pastable(schema.Text(column.Name), schema.Of(schema.String))
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	for _, row := range rows.Values[first.row : last.row+1] {
		for i, column := range columns {
			cells[i] = pastable(row[first.column+i], column.Type)
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return strings.Join(lines, "\n")
}

// pastable keeps a text one cell of text in a spreadsheet.
func pastable(value schema.Value, t schema.Type) string {
	text := value.Text
	if !t.IsNumeric() && strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		text = "'" + text
	}
	if value == schema.Text("") || strings.ContainsAny(text, "\t\r\n") || strings.HasPrefix(text, `"`) {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}
