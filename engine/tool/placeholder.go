package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"mescla/engine/enum"
	"mescla/engine/lazy"
	"mescla/engine/relation"
)

// Placeholder holds the place and the wires of a step that is still to be built. Nothing that needs it can run.
type Placeholder struct {
	For      string   `key:"for" label:"Stands for" hint:"The step that belongs here"`
	Reason   string   `key:"reason"`
	Original string   `key:"original" label:"Its original settings" edit:"sql"`
	NoInput  bool     `key:"no_input"`
	Outputs  []string `key:"outputs"`
	Location Location `key:"place" label:"Its rows will be"`
}

var portName = lazy.Regexp(`^\w+$`)

// Location is where a placeholder's rows will live. Its values are those of Carriage.
type Location PortLocation

// Options implements enum.Setting.
func (Location) Options() []enum.Option {
	return []enum.Option{{Name: "same", Label: "Where its input is"}, {Name: "desktop", Label: "On this computer"}, {Name: "warehouse", Label: "In a database"}}
}

// Spec implements Tool. The ports follow the settings, and an output whose name is unfit or taken gets a number.
func (t *Placeholder) Spec() Spec {
	spec := transform("placeholder", "Placeholder", "Marks a step that is still to do", Check, t.Outputs...)
	if spec.Inputs = nil; !t.NoInput {
		spec.Inputs = []Port{{Name: "inputs", Many: true}}
	}
	for i, port := range spec.Outputs {
		if !portName().MatchString(port.Name) || slices.Index(t.Outputs, port.Name) < i && i > 0 {
			spec.Outputs[i].Name = "output " + strconv.Itoa(i+1)
		}
		spec.Outputs[i].Carries = PortLocation(t.Location)
	}
	return spec
}

// Summary implements Tool.
func (t *Placeholder) Summary() string { return "to do: " + cmp.Or(t.For, "a step") }

// Build implements Tool. It always fails.
func (t *Placeholder) Build(Env) ([]*relation.Relation, error) {
	return nil, fmt.Errorf("it only stands for %s. %s", cmp.Or(t.For, "a step"), cmp.Or(t.Reason, "Put other tools in its place."))
}
