package files

import (
	"fmt"
	"strconv"
	"strings"

	"mescla/engine/lazy"
)

// What a sheet can hold.
const (
	sheetRows    = 1 << 20
	sheetColumns = 1 << 14
)

// An area is a block of a sheet, edges included. Columns count from 0, and rows from 1.
type area struct{ left, top, right, bottom int }

var wholeSheet = area{0, 1, sheetColumns - 1, sheetRows}

var areaPattern = lazy.Regexp(`^([A-Z]{0,3})([1-9][0-9]{0,6})?(?::([A-Z]{0,3})([1-9][0-9]{0,6})?)?$`)

// parseArea reads B3:F100. Whatever is left out, as in B3:F or B3, reaches to the sheet's edge.
func parseArea(text string) (area, error) {
	a, parts := wholeSheet, areaPattern().FindStringSubmatch(strings.ToUpper(strings.NewReplacer("$", "", " ", "").Replace(text)))
	for i, edge := range []*int{&a.left, &a.top, &a.right, &a.bottom} {
		switch {
		case parts == nil || parts[i+1] == "":
		case i%2 == 0:
			*edge = columnNumber(parts[i+1])
		default:
			*edge, _ = strconv.Atoi(parts[i+1])
		}
	}
	if parts == nil || a.left > a.right || a.top > a.bottom || a.right > wholeSheet.right {
		return a, fmt.Errorf("%q is not a range. Write it like B3:F100, or like B3:F for all the rows from the third.", text)
	}
	return a, nil
}

// columnNumber reads the letters that a cell's name begins with. It is -1 if there are none.
func columnNumber(name string) int {
	number := 0
	for i := 0; i < min(len(name), 4) && name[i] >= 'A' && name[i] <= 'Z'; i++ {
		number = number*26 + int(name[i]-'A') + 1
	}
	return number - 1
}

func columnLetters(column int) string {
	if column < 26 {
		return string(rune('A' + column))
	}
	return columnLetters(column/26-1) + columnLetters(column%26)
}

func cellName(column, row int) string { return columnLetters(column) + strconv.Itoa(row) }

func (a area) String() string { return cellName(a.left, a.top) + ":" + cellName(a.right, a.bottom) }
