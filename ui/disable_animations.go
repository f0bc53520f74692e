package ui

import (
	"runtime"

	"fyne.io/fyne/v2"
)

// stopAnimations keeps an entry's cursor steady. Each step of its fading would repaint the whole window,
// for as long as the entry has the keyboard. Fyne has no setter for this, and on macOS needs its own type of settings.
func stopAnimations(application fyne.App) {
	if runtime.GOOS != "darwin" {
		fyne.SetCurrentApp(stillApp{application})
	}
}

type stillApp struct{ fyne.App }

func (a stillApp) Settings() fyne.Settings { return stillSettings{a.App.Settings()} }

type stillSettings struct{ fyne.Settings }

func (stillSettings) ShowAnimations() bool { return false }
