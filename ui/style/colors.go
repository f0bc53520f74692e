package style

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Colours of the window's furniture.
const (
	ColorPanel  = theme.ColorNameHeaderBackground // side panels, tab strips and table headers
	ColorMuted  = theme.ColorNamePlaceHolder      // secondary text
	ColorBorder = theme.ColorNameInputBorder      // outlines of inputs, buttons and cards
)

// Colours of the tool groups. A white glyph is legible on each, in both variants.
const (
	ColorInOut   fyne.ThemeColorName = "mescla.inOut" // teal, also for local wires
	ColorInDB    fyne.ThemeColorName = "mescla.inDB"  // blue, also for In-DB wires
	ColorPrepare fyne.ThemeColorName = "mescla.prepare"
	ColorParse   fyne.ThemeColorName = "mescla.parse"
	ColorCombine fyne.ThemeColorName = "mescla.combine"
	ColorReshape fyne.ThemeColorName = "mescla.reshape"
	ColorCheck   fyne.ThemeColorName = "mescla.check"
)

// shades is one colour in both variants, as 0xRRGGBBAA.
type shades struct{ light, dark uint32 }

func (s shades) in(variant fyne.ThemeVariant) color.Color {
	v := s.light
	if variant == theme.VariantDark {
		v = s.dark
	}
	return color.NRGBA{R: uint8(v >> 24), G: uint8(v >> 16), B: uint8(v >> 8), A: uint8(v)}
}

var (
	accent   = shades{0x2d5fe0ff, 0x6c96ffff}
	onStrong = shades{0xffffffff, 0x10141bff}
	raised   = shades{0xffffffff, 0x252b36ff}
)

var palette = map[fyne.ThemeColorName]shades{
	theme.ColorNameBackground:          {0xffffffff, 0x1b2029ff},
	theme.ColorNameForeground:          {0x1b2333ff, 0xe6e9f0ff},
	theme.ColorNameInputBackground:     raised,
	theme.ColorNameMenuBackground:      raised,
	theme.ColorNameOverlayBackground:   {0xffffffff, 0x1f2530ff},
	theme.ColorNameButton:              {0xf1f3f7ff, 0x2c3340ff},
	theme.ColorNameDisabledButton:      {0xf6f7f9ff, 0x212630ff},
	theme.ColorNameDisabled:            {0x8d96a8ff, 0x737d90ff},
	theme.ColorNameSeparator:           {0xe6e9efff, 0x2d3441ff},
	theme.ColorNameShadow:              {0x1b233324, 0x00000066},
	theme.ColorNameHover:               {0x1b23330f, 0xffffff12},
	theme.ColorNamePressed:             {0x1b233322, 0xffffff26},
	theme.ColorNameFocus:               {0x2d5fe033, 0x6c96ff44},
	theme.ColorNameSelection:           {0x2d5fe029, 0x6c96ff3d},
	theme.ColorNameScrollBar:           {0x1b233355, 0xffffff55},
	theme.ColorNameScrollBarBackground: {0x1b23330a, 0xffffff0a},
	theme.ColorNamePrimary:             accent,
	theme.ColorNameHyperlink:           accent,
	theme.ColorNameError:               {0xc92f35ff, 0xf47174ff},
	theme.ColorNameWarning:             {0xa35f00ff, 0xe5a13aff},
	theme.ColorNameSuccess:             {0x147d3dff, 0x45bf78ff},
	theme.ColorNameForegroundOnPrimary: onStrong,
	theme.ColorNameForegroundOnError:   onStrong,
	theme.ColorNameForegroundOnWarning: onStrong,
	theme.ColorNameForegroundOnSuccess: onStrong,

	ColorPanel:  {0xf6f7f9ff, 0x151920ff},
	ColorMuted:  {0x646e84ff, 0x9aa4b7ff},
	ColorBorder: {0xc9d0dcff, 0x485265ff},

	ColorInOut:   {0x12877bff, 0x1a9c8eff},
	ColorInDB:    {0x2d5fe0ff, 0x4c7cf3ff},
	ColorPrepare: {0x7a4dd6ff, 0x8d65e2ff},
	ColorParse:   {0x3c8a2eff, 0x489c39ff},
	ColorCombine: {0xb86e00ff, 0xc47b10ff},
	ColorReshape: {0xc93a6eff, 0xd8517fff},
	ColorCheck:   {0x55647dff, 0x6c7c97ff},
}
