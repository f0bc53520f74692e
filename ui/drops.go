package ui

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"

	"fyne.io/fyne/v2"

	"mescla/canvas"
	"mescla/engine/alteryx"
	"mescla/engine/files"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/tool"
	"mescla/ui/form"
	"mescla/ui/i18n"
)

func (d *Designer) bindDrops() {
	d.window.SetOnDropped(func(at fyne.Position, dropped []fyne.URI) {
		paths := make([]string, len(dropped))
		for i, uri := range dropped {
			paths[i] = uri.Path()
		}
		d.dropFiles(at, paths)
	})
}

// dropFiles takes files that were dropped at a position in the window, each by its kind.
func (d *Designer) dropFiles(at fyne.Position, paths []string) {
	if d.window.Canvas().Overlays().Top() != nil {
		return
	}
	for _, path := range paths {
		switch {
		case alteryx.IsWorkflow(path), strings.HasSuffix(strings.ToLower(path), flow.Suffix):
			d.showFlows()
			d.library.importPath(path, d.library.after)
			return // it may ask something
		case !files.IsData(path):
			d.showStatus(i18n.Format("%s is not a kind of file that can be dropped. Drop a CSV, Excel, JSON or Parquet file, a flow file, or an Alteryx workflow.", filepath.Base(path)))
		case !d.hasFlow():
			d.showStatus(i18n.Text("Open a flow first, and drop the file on its canvas."))
		default:
			d.dropData(at, path)
		}
	}
}

// dropData adds an Input Data for a file: where it fell, or in the middle of the view if that is off the canvas.
func (d *Designer) dropData(at fyne.Position, path string) {
	middle, inside := d.canvas.PointAt(at)
	if !inside {
		middle = d.canvas.Center()
	}
	corner := pointOf(canvas.Point{X: middle.X - canvas.BoxWidth/2, Y: middle.Y - canvas.BoxHeight/2}.Snapped())
	name := d.Flow().FreeName(nodeNameOf(path))
	if d.edit(name+"."+form.PathTopic, func(f *flow.Flow) error {
		return f.Rename(f.Add(&tool.Input{Path: parameter.Escape(f.Relative(path))}, f.FreeSpot(corner)), name)
	}) {
		form.Remember(d, name)
		d.reveal(name)
		d.window.Canvas().Focus(d.canvas)
	}
}

var nameWords = regexp.MustCompile(`[\pL\pN]{1,20}`)

// nodeNameOf takes the first words of a file's name.
func nodeNameOf(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return cmp.Or(strings.Join(nameWords.FindAllString(name, 4), "_"), "input")
}
