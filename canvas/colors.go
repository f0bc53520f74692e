package canvas

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// colors are the theme's colours, looked up once a frame.
type colors struct {
	theme   fyne.Theme
	variant fyne.ThemeVariant

	paper, dot, box, border, text, muted, primary, refused color.NRGBA
}

func newColors(t fyne.Theme, variant fyne.ThemeVariant) colors {
	c := colors{theme: t, variant: variant}
	c.paper = mix(c.named(theme.ColorNameBackground), c.named(theme.ColorNameHeaderBackground), 0.55)
	c.box = c.named(theme.ColorNameInputBackground)
	c.border = c.named(theme.ColorNameInputBorder)
	c.text = c.named(theme.ColorNameForeground)
	c.muted = c.named(theme.ColorNamePlaceHolder)
	c.primary = c.named(theme.ColorNamePrimary)
	c.refused = c.named(theme.ColorNameError)
	c.dot = mix(c.paper, c.muted, 0.22)
	return c
}

// named returns a theme colour, or the primary colour for no name.
func (c colors) named(name fyne.ThemeColorName) color.NRGBA {
	if name == "" {
		return c.primary
	}
	return color.NRGBAModel.Convert(c.theme.Color(name, c.variant)).(color.NRGBA)
}

// mix returns the opaque colour that lies a share of the way from a to b.
func mix(a, b color.NRGBA, share float32) color.NRGBA {
	part := func(x, y uint8) uint8 { return uint8(round(float32(x)*(1-share) + float32(y)*share)) }
	return color.NRGBA{R: part(a.R, b.R), G: part(a.G, b.G), B: part(a.B, b.B), A: 0xff}
}

func faded(c color.NRGBA, alpha uint8) color.NRGBA {
	c.A = alpha
	return c
}
