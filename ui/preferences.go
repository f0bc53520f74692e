package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"mescla/ui/i18n"
	"mescla/ui/style"
)

// The keys of the app's preferences. An empty value follows the system.
const (
	languagePreference = "language"
	themePreference    = "theme"
)

type preferenceOption struct{ value, label string }

// preferenceMenu is a submenu that ticks the stored option.
func preferenceMenu(title, key string, options []preferenceOption, changed func()) *fyne.MenuItem {
	preferences, menu := fyne.CurrentApp().Preferences(), fyne.NewMenu("")
	for _, option := range options {
		menu.Items = append(menu.Items, &fyne.MenuItem{Label: option.label, Checked: preferences.String(key) == option.value, Action: func() {
			preferences.SetString(key, option.value)
			changed()
		}})
	}
	return &fyne.MenuItem{Label: title, ChildMenu: menu}
}

func (d *Designer) preferenceMenus() []*fyne.MenuItem {
	return []*fyne.MenuItem{
		fyne.NewMenuItemSeparator(),
		preferenceMenu(i18n.Text("Theme"), themePreference, []preferenceOption{{"", i18n.Text("System")}, {"light", i18n.Text("Light")}, {"dark", i18n.Text("Dark")}}, func() {
			d.menuBar.rebuild(d)
			applyTheme()
		}),
		preferenceMenu(i18n.Text("Language"), languagePreference, []preferenceOption{{"", i18n.Text("System")}, {"en", "English"}, {"pt-BR", "Português (Brasil)"}, {"tr", "Türkçe"}}, func() {
			d.menuBar.rebuild(d)
			d.showStatus(i18n.Text("The language applies the next time that Mescla starts."))
		}),
	}
}

func applyTheme() {
	chosen := style.Theme()
	switch fyne.CurrentApp().Preferences().String(themePreference) {
	case "light":
		chosen = style.FixedTheme(theme.VariantLight)
	case "dark":
		chosen = style.FixedTheme(theme.VariantDark)
	}
	fyne.CurrentApp().Settings().SetTheme(chosen)
}
