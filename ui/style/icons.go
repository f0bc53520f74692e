package style

import (
	"io/fs"
	"path"
	"strings"
	"sync"

	"fyne.io/fyne/v2"

	"mescla/assets"
)

// ToolIcon returns the white glyph of a tool, such as "stream_in", or nil when
// the tool has none. The canvas and [ToolBadge] draw a plain tile for nil.
func ToolIcon(id string) fyne.Resource { return icons()[id] }

var icons = sync.OnceValue(func() map[string]fyne.Resource {
	byID := map[string]fyne.Resource{}
	names, _ := fs.Glob(assets.Icons, "icons/*.svg") // neither can fail on embedded files
	for _, name := range names {
		svg, _ := assets.Icons.ReadFile(name)
		byID[strings.TrimSuffix(path.Base(name), ".svg")] = fyne.NewStaticResource(name, svg)
	}
	return byID
})

// AppIcon returns the application's coloured icon.
func AppIcon() fyne.Resource { return ToolIcon("mescla") }
