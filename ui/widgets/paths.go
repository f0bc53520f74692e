package widgets

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"

	"mescla/ui/i18n"
)

// ChooseFile asks for a file that exists, starting in a directory.
func ChooseFile(window fyne.Window, dir string, chosen func(path string)) {
	browse(window, dir, dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			ShowError(window, i18n.Text("The file cannot be opened"), err)
		} else if file != nil {
			_ = file.Close()
			chosen(file.URI().Path())
		}
	}, window))
}

// ChooseDir asks for a directory. It stands in for Fyne's save dialog, which empties the file that is chosen.
func ChooseDir(window fyne.Window, dir string, chosen func(path string)) {
	browse(window, dir, dialog.NewFolderOpen(func(dir fyne.ListableURI, err error) {
		if err != nil {
			ShowError(window, i18n.Text("The folder cannot be opened"), err)
		} else if dir != nil {
			chosen(dir.Path())
		}
	}, window))
}

func browse(window fyne.Window, dir string, chooser *dialog.FileDialog) {
	if start, err := storage.ListerForURI(storage.NewFileURI(dir)); err == nil {
		chooser.SetLocation(start)
	}
	chooser.SetView(dialog.ListView)
	chooser.Show()
	opened(window.Canvas(), &openDialog{close: chooser.Hide})
	chooser.Resize(fyne.NewSize(820, 560))
}
