package ui

import (
	"context"
	"errors"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"
	"github.com/go-gl/glfw/v3.4/glfw"
	"github.com/pkg/browser"

	"mescla/assets"
	"mescla/storage"
	"mescla/ui/i18n"
	"mescla/ui/style"
	"mescla/ui/widgets"
)

const appID = "app.mescla.designer"

// Run shows the designer on a workspace, until its window closes or ctx ends. An empty directory is the default workspace.
func Run(ctx context.Context, dir string) error {
	return run(ctx, dir, func(*Designer) {})
}

func run(ctx context.Context, dir string, started func(*Designer)) error {
	// A plain go build does not read FyneApp.toml.
	app.SetMetadata(fyne.AppMetadata{ID: appID, Name: "Mescla", Version: assets.Version, Icon: style.AppIcon(), Migrations: map[string]bool{"fyneDo": true}})
	application := app.NewWithID(appID)
	stopAnimations(application)
	if err := i18n.Use(application.Preferences().String(languagePreference)); err != nil {
		return err
	}
	applyTheme()
	window := application.NewWindow("Mescla")
	// Fyne uses neither buffer, and yet clears them for each frame.
	glfw.WindowHint(glfw.DepthBits, 0)
	glfw.WindowHint(glfw.StencilBits, 0)
	window.SetPadded(false)
	window.Resize(fyne.NewSize(1280, 720))
	defer context.AfterFunc(ctx, func() { fyne.Do(application.Quit) })()

	var s *mainWindow
	notify := func(message string) {
		fyne.Do(func() {
			if s != nil && s.front != nil {
				s.front.showStatus(i18n.Message(message))
			}
		})
	}
	workspace, err := storage.Open(dir, notify, storage.WithBrowser(browser.OpenURL))
	if err != nil {
		return refuse(window, err)
	}
	defer workspace.Close()
	logCrashes(workspace.Dir)
	s = newShell(window, workspace)
	if err := s.restoreDesk(ctx); restorable(err) != nil {
		s.showFlows()
		s.offerRestore(restorable(err))
	} else if err != nil {
		return refuse(window, err)
	}
	s.mentionCrash()
	widgets.OnPanic = s.reportPanic
	if warning := workspace.Warning(); warning != "" {
		widgets.ShowError(window, i18n.Text("The workspace is at risk"), errors.New(warning))
	}
	started(s.front)
	window.Show()
	widgets.WatchKeys(window, s.takeKey)
	application.Run()
	return s.finish()
}

// refuse shows why the designer cannot start, for those who did not start it from a terminal.
func refuse(window fyne.Window, err error) error {
	message := &widget.Label{Text: widgets.Sentence(err), Wrapping: fyne.TextWrapWord, Selectable: true}
	window.SetCloseIntercept(nil)
	window.SetContent(widgets.Pad(16, 16, widgets.Border(widgets.Heading(i18n.Text("Mescla cannot start"), 1.3), container.NewCenter(widgets.Primary(i18n.Text("Quit"), window.Close)), nil, nil, message)))
	window.Resize(fyne.NewSize(560, 240))
	window.ShowAndRun()
	return err
}
