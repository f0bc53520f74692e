package ui

import (
	"errors"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"mescla/ui/i18n"
	"mescla/ui/widgets"
)

func (d *Designer) exportPicture() {
	f := d.Flow()
	widgets.Ask(d.window, i18n.Text("Export the canvas as a picture"), i18n.Text("PNG file"), filepath.Join(f.Dir, nodeNameOf(f.Name)+".png"), i18n.Text("Export"), func(path string) error {
		if path = f.Absolute(strings.TrimSpace(path)); !strings.EqualFold(filepath.Ext(path), ".png") {
			return errors.New("The picture is a PNG file. End its name with .png.")
		}
		picture, fits := d.canvas.Picture()
		if !fits {
			return errors.New("The flow is spread too widely for one picture. Tidy the layout, or fold some containers.")
		}
		if err := writePicture(path, picture); err != nil {
			return err
		}
		d.showStatus(i18n.Format("The picture is %s.", path))
		return nil
	})
}

// writePicture never replaces a file.
func writePicture(path string, picture image.Image) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return errors.New("That file exists already. Choose another name.")
	} else if err != nil {
		return err
	}
	if err := errors.Join((&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(file, picture), file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
