package ui

import (
	"math"
	"runtime"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

const (
	keysGap   = "\u2003\u2003" // between an item's title and its keys
	hairSpace = "\u200a"
)

// unspelled is a shortcut that a menu obeys and does not show.
type unspelled struct{ fyne.Shortcut }

// formatShortcuts moves each item's shortcut into its label, at the right edge. Fyne would draw it too faintly to read,
// whatever the theme. macOS draws its own.
func formatShortcuts(items []*fyne.MenuItem) []*fyne.MenuItem {
	if runtime.GOOS == "darwin" {
		return items
	}
	width := func(text string) float64 {
		return float64(fyne.MeasureText(text, theme.TextSize(), fyne.TextStyle{}).Width)
	}
	var widest float64
	for _, item := range items {
		widest = max(widest, width(item.Label+keysGap+keysOf(item.Shortcut)))
	}
	const hairs = 64 // one alone would be measured too coarsely
	hair := width(strings.Repeat(hairSpace, hairs)) / hairs
	for _, item := range items {
		if keys := keysOf(item.Shortcut); keys != "" {
			room := widest - width(item.Label+keysGap+keys)
			item.Label += keysGap + strings.Repeat(hairSpace, int(math.Round(room/hair))) + keys
			item.Shortcut = unspelled{item.Shortcut}
		}
	}
	return items
}
