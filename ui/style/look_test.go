package style

import (
	"bytes"
	"image/color"
	"io/fs"
	"math"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/software"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/theme"

	"mescla/assets"
)

// luminance is WCAG's relative luminance.
func luminance(c color.Color) float64 {
	linear := func(channel uint32) float64 {
		v := float64(channel) / 0xffff
		if v <= 0.04045 {
			return v / 12.92
		}
		return math.Pow((v+0.055)/1.055, 2.4)
	}
	r, g, b, _ := c.RGBA()
	return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b)
}

func contrast(a, b color.Color) float64 {
	x, y := luminance(a)+0.05, luminance(b)+0.05
	return max(x/y, y/x)
}

func TestColorsAreLegible(t *testing.T) {
	texts := []fyne.ThemeColorName{theme.ColorNameForeground, ColorMuted, theme.ColorNamePrimary, theme.ColorNameError, theme.ColorNameWarning, theme.ColorNameSuccess}
	grounds := []fyne.ThemeColorName{theme.ColorNameBackground, ColorPanel, theme.ColorNameInputBackground}
	groups := []fyne.ThemeColorName{ColorInOut, ColorInDB, ColorPrepare, ColorParse, ColorCombine, ColorReshape, ColorCheck}
	for _, variant := range []fyne.ThemeVariant{theme.VariantLight, theme.VariantDark} {
		for _, text := range texts {
			for _, ground := range grounds {
				if ratio := contrast(palette[text].in(variant), palette[ground].in(variant)); ratio < 4.5 {
					t.Errorf("variant %d: %s on %s has a contrast of %.1f", variant, text, ground, ratio)
				}
			}
		}
		for _, group := range groups {
			if ratio := contrast(color.White, palette[group].in(variant)); ratio < 3 {
				t.Errorf("variant %d: a glyph on %s has a contrast of %.1f", variant, group, ratio)
			}
		}
	}
}

func TestOnlyTheFixedThemeIgnoresTheSystem(t *testing.T) {
	test.NewTempApp(t)
	if luminance(Theme().Color(theme.ColorNameBackground, theme.VariantDark)) > 0.1 {
		t.Error("the theme is light on a dark system")
	}
	if luminance(FixedTheme(theme.VariantLight).Color(theme.ColorNameBackground, theme.VariantDark)) < 0.9 {
		t.Error("the fixed light theme is dark on a dark system")
	}
}

func TestEachIconDrawsItsOwnPicture(t *testing.T) {
	test.NewTempApp(t)
	files, err := fs.ReadDir(assets.Icons, "icons")
	if err != nil || len(files) == 0 {
		t.Fatalf("no icons: %v", err)
	}
	picture := func(id string) string {
		var pixels strings.Builder
		image := software.Render(ToolBadge(id, ColorInDB, 24), Theme())
		for i := range 24 * 24 {
			red, _, _, _ := image.At(i%24, i/24).RGBA()
			pixels.WriteByte(byte(red >> 14))
		}
		return pixels.String()
	}
	seen := map[string]string{picture("no such tool"): "a plain tile"}
	for _, file := range files {
		id := strings.TrimSuffix(file.Name(), ".svg")
		if bytes.Contains(ToolIcon(id).Content(), []byte("stroke")) {
			t.Errorf("%s has a stroke, which Fyne does not scale; draw it as a filled shape", id)
		}
		drawn := picture(id)
		if other, taken := seen[drawn]; taken {
			t.Errorf("%s looks like %s", id, other)
		}
		seen[drawn] = id
	}
}
