package assets

import "embed"

// Icons holds icons/ID.svg, a white 24 by 24 glyph for each tool, and the
// application's coloured icon, icons/mescla.svg. They are made of filled
// shapes only, because Fyne does not scale a stroke's width with its image.
//
//go:embed icons/*.svg
var Icons embed.FS
