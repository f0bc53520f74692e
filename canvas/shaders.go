package canvas

import (
	"image/color"

	shapes "fyne.io/fyne/v2/canvas"
)

// shaderPrelude gives a shader its pixel's position, from the object's top left
// corner. Fyne supplies frame and bounds in pixels; width is in widget units.
const shaderPrelude = `
uniform vec2 frame;
uniform vec4 bounds;
uniform float width;
uniform float fillR, fillG, fillB, fillA, inkR, inkG, inkB, inkA;

float scale() { return (bounds.z - bounds.x) / width; }
vec2 pixel() { return vec2(gl_FragCoord.x, frame.y - gl_FragCoord.y) - bounds.xy; }
vec4 fill() { return vec4(fillR, fillG, fillB, fillA); }
vec4 ink() { return vec4(inkR, inkG, inkB, inkA); }
`

// gridShader paints the paper and all its dots as one object.
var gridShader = newProgram("mescla.grid", `
uniform float pitch, shiftX, shiftY;

void main() {
	vec2 cell = mod(pixel() / scale() + vec2(shiftX, shiftY) + 1.0, pitch);
	gl_FragColor = mix(fill(), ink(), step(max(cell.x, cell.y), 2.0));
}
`)

// roundedShader paints a rounded, outlined rectangle. Fyne's own also works out
// a shadow for each pixel, which is too slow for large areas without a graphics card.
var roundedShader = newProgram("mescla.rounded", `
uniform float radius, outline;

void main() {
	vec2 reach = (bounds.zw - bounds.xy) * 0.5;
	float corner = min(radius * scale(), min(reach.x, reach.y));
	vec2 beyond = abs(pixel() - reach) - reach + corner;
	float depth = corner - length(max(beyond, 0.0)) - min(max(beyond.x, beyond.y), 0.0);
	vec4 shade = mix(ink(), fill(), clamp(depth - outline * scale() + 0.5, 0.0, 1.0));
	gl_FragColor = vec4(shade.rgb, shade.a * clamp(depth + 0.5, 0.0, 1.0));
}
`)

// program is a fragment shader for desktop OpenGL and for OpenGL ES.
type program struct {
	name       string
	source, es []byte
}

func newProgram(name, body string) program {
	body = shaderPrelude + body
	return program{name, []byte("#version 110\n" + body), []byte("#version 100\nprecision highp float;\n" + body)}
}

// load makes s run the program, and returns its uniforms with the prelude's set.
func (p program) load(s *shapes.Shader, width float32, fill, ink color.NRGBA) map[string]float32 {
	if s.Uniforms == nil {
		s.Name, s.Source, s.SourceES, s.Uniforms = p.name, p.source, p.es, map[string]float32{}
	}
	set := s.Uniforms
	set["width"] = max(1, round(width))
	set["fillR"], set["fillG"], set["fillB"], set["fillA"] = channels(fill)
	set["inkR"], set["inkG"], set["inkB"], set["inkA"] = channels(ink)
	return set
}

func channels(c color.NRGBA) (r, g, b, a float32) {
	return float32(c.R) / 0xff, float32(c.G) / 0xff, float32(c.B) / 0xff, float32(c.A) / 0xff
}
