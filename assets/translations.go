package assets

import "embed"

// Translations holds translations/LANGUAGE.json, with Mescla's own texts, and translations/fyne.LANGUAGE.json, with
// those of Fyne's dialogs and menus.
//
//go:embed translations/*.json
var Translations embed.FS
