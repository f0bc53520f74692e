package style

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// groundShader leaves out the rim by which Fyne widens a shader.
const groundShader = `
uniform vec2 frame;
uniform vec4 bounds;
uniform float red, green, blue;

void main() {
	vec2 pixel = vec2(gl_FragCoord.x, frame.y - gl_FragCoord.y);
	vec2 inside = step(bounds.xy, pixel) * step(pixel, bounds.zw);
	gl_FragColor = vec4(red, green, blue, inside.x * inside.y);
}
`

// Ground returns an opaque rectangle for a large area. Without a graphics card it paints
// far sooner than Fyne's own, which works out a shadow for each pixel.
func Ground(fill fyne.ThemeColorName) fyne.CanvasObject {
	g := &ground{fill: fill}
	g.ExtendBaseWidget(g)
	return g
}

type ground struct {
	widget.BaseWidget
	fill fyne.ThemeColorName
}

func (g *ground) CreateRenderer() fyne.WidgetRenderer {
	shape := canvas.NewShader("mescla.ground", []byte("#version 110\n"+groundShader), []byte("#version 100\nprecision highp float;\n"+groundShader))
	r := &groundRenderer{widget.NewSimpleRenderer(shape), g, shape}
	r.Refresh()
	return r
}

type groundRenderer struct {
	fyne.WidgetRenderer
	ground *ground
	shape  *canvas.Shader
}

func (r *groundRenderer) Refresh() {
	red, green, blue, _ := theme.ColorForWidget(r.ground.fill, r.ground).RGBA()
	r.shape.Uniforms = map[string]float32{"red": float32(red) / 0xffff, "green": float32(green) / 0xffff, "blue": float32(blue) / 0xffff}
	r.shape.Refresh()
}
