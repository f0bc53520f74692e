package style

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"golang.org/x/image/font/gofont/goregular"
)

const cornerRadius = 6

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:            13,
	theme.SizeNameCaptionText:     12,
	theme.SizeNameSubHeadingText:  15,
	theme.SizeNameHeadingText:     19,
	theme.SizeNameInlineIcon:      16,
	theme.SizeNameInnerPadding:    7,
	theme.SizeNameLineSpacing:     3,
	theme.SizeNameScrollBar:       10,
	theme.SizeNameSplitThickness:  4,
	theme.SizeNameInputRadius:     cornerRadius,
	theme.SizeNameButtonRadius:    cornerRadius,
	theme.SizeNameMenuRadius:      cornerRadius,
	theme.SizeNamePopupRadius:     cornerRadius,
	theme.SizeNameSelectionRadius: 4,
	theme.SizeNameCardRadius:      8,
	theme.SizeNameDialogRadius:    10,
	theme.SizeNameModalBlurRadius: 0, // a blur repaints slowly without a graphics card
}

// symbols is Fyne's own font for the keys of shortcuts.
var symbols = *theme.DefaultSymbolFont().(*fyne.StaticResource)

// Fyne takes an arrow, and the space after it, from its symbol font, which has no space. This one has both.
func init() { theme.DefaultSymbolFont().(*fyne.StaticResource).StaticContent = goregular.TTF }

// Theme returns Mescla's theme, which is light or dark as the system is.
func Theme() fyne.Theme { return systemTheme{theme.DefaultTheme()} }

// FixedTheme returns Mescla's theme in one variant, theme.VariantLight or
// theme.VariantDark, whatever the system prefers.
func FixedTheme(variant fyne.ThemeVariant) fyne.Theme { return fixedTheme{Theme(), variant} }

type systemTheme struct{ fyne.Theme }

func (t systemTheme) Color(name fyne.ThemeColorName, variant fyne.ThemeVariant) color.Color {
	if s, ok := palette[name]; ok {
		return s.in(variant)
	}
	return t.Theme.Color(name, variant)
}

// Fyne fills the rim of an empty check box or radio button with the pale colour of borders. A stroke keeps its own.
var rims = map[fyne.ThemeIconName]fyne.Resource{
	theme.IconNameCheckButton: rim("box", `<rect x="4" y="4" width="16" height="16" rx="2"`),
	theme.IconNameRadioButton: rim("ring", `<circle cx="12" cy="12" r="9"`),
}

func rim(name, shape string) fyne.Resource {
	return fyne.NewStaticResource(name+".svg", []byte(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">`+shape+` fill="none" stroke="#8a93a3" stroke-width="1.2"/></svg>`))
}

func (t systemTheme) Icon(name fyne.ThemeIconName) fyne.Resource {
	if icon, own := rims[name]; own {
		return icon
	}
	return t.Theme.Icon(name)
}

func (t systemTheme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Symbol {
		return &symbols
	}
	return t.Theme.Font(style)
}

func (t systemTheme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return t.Theme.Size(name)
}

type fixedTheme struct {
	fyne.Theme
	variant fyne.ThemeVariant
}

func (t fixedTheme) Color(name fyne.ThemeColorName, _ fyne.ThemeVariant) color.Color {
	return t.Theme.Color(name, t.variant)
}
