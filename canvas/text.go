package canvas

import (
	"sort"
	"strings"
)

const ellipsis = "…"

// maxLine is more runes than any line has room for. It bounds the work on long text.
const maxLine = 160

// head returns the first runes of s, with each run of white space as one space.
func head(s string, most int) []rune {
	s = s[:min(len(s), 8*most)]
	runes := []rune(strings.Join(strings.Fields(s), " "))
	return runes[:min(len(runes), most)]
}

// fitting returns how many of the runes fit in room, followed by suffix.
func fitting(runes []rune, suffix string, room float32, width func(string) float32) int {
	if width(string(runes)+suffix) <= room {
		return len(runes)
	}
	return sort.Search(len(runes), func(n int) bool { return width(string(runes[:n+1])+suffix) > room })
}

// cut returns s on one line, ended by an ellipsis if it is wider than room.
func cut(s string, room float32, width func(string) float32) string {
	runes := head(s, maxLine)
	if width(string(runes)) <= room {
		return string(runes)
	}
	return strings.TrimRight(string(runes[:fitting(runes, ellipsis, room, width)]), " ") + ellipsis
}

// wrap breaks s into lines no wider than room, between words where it can. What
// does not fit in most lines is cut.
func wrap(s string, room float32, most int, width func(string) float32) []string {
	var lines []string
	for paragraph := range strings.Lines(s) {
		for rest := head(paragraph, most*maxLine); len(rest) > 0; {
			if len(lines) == most {
				lines[most-1] = cut(lines[most-1]+ellipsis, room, width)
				return lines
			}
			n := lineEnd(rest, max(1, fitting(rest[:min(len(rest), maxLine)], "", room, width)))
			lines = append(lines, strings.TrimSpace(string(rest[:n])))
			rest = rest[n:]
		}
	}
	return lines
}

// lineEnd moves a break after n runes back to just after a space, if there is one.
func lineEnd(runes []rune, n int) int {
	for i := n; i > 0 && n < len(runes); i-- {
		if runes[i] == ' ' {
			return i + 1
		}
	}
	return n
}
