package parameter

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"mescla/engine/enum"
	"mescla/engine/lazy"
)

// Most is how many parameters a flow may have, and how many sets of values.
const Most = 1000

// Parameter is a named value as a flow defines it.
type Parameter struct {
	Name        string `key:"name"`
	Type        Type   `key:"type"`
	Value       string `key:"value"`
	Description string `key:"description"`
}

// Type says how a parameter's value is read.
type Type int

// The types.
const (
	Static     Type = iota // used as written
	Expression             // a formula, computed once for a run
)

// Options implements enum.Setting.
func (Type) Options() []enum.Option {
	return []enum.Option{{Name: "static", Label: "Static"}, {Name: "expression", Label: "Expression"}}
}

// Given holds values, by name, that take the place of the parameters' own. Each is used as written.
type Given map[string]string

// Names returns the names in order.
func (g Given) Names() []string { return slices.Sorted(maps.Keys(g)) }

// Set is a named choice of values, such as those for production.
type Set struct {
	Name   string `key:"name"`
	Values Given  `key:"values"`
}

const nameCharacter = `[\pL\pM\pN_]`

// A length is checked apart, since a counted class of letters takes milliseconds to compile.
var (
	validName = lazy.Regexp(`^` + nameCharacter + `+$`)
	setName   = lazy.Regexp(`^[\pL\pN_][\pL\pM\pN_ -]*$`)
)

// Check returns why a flow cannot have these parameters and sets, or nil.
func Check(parameters []Parameter, sets []Set) error {
	if len(parameters) > Most {
		return fmt.Errorf("the flow has more than the limit of %d parameters", Most)
	}
	if len(sets) > Most {
		return fmt.Errorf("the flow has more than the limit of %d sets of values", Most)
	}
	seen := map[string]bool{}
	for _, p := range parameters {
		if !validName().MatchString(p.Name) || utf8.RuneCountInString(p.Name) > 100 {
			return fmt.Errorf("%q cannot name a parameter. Use up to 100 letters, digits and underscores, without the $$", p.Name)
		} else if seen[p.Name] {
			return fmt.Errorf("two parameters are named %q. Give each its own name", p.Name)
		}
		seen[p.Name] = true
	}
	clear(seen)
	for _, set := range sets {
		if !setName().MatchString(set.Name) || utf8.RuneCountInString(set.Name) > 100 {
			return fmt.Errorf("%q cannot name a set of values. Use up to 100 letters, digits, underscores, hyphens and spaces", set.Name)
		} else if seen[set.Name] {
			return fmt.Errorf("two sets of values are named %q. Give each its own name", set.Name)
		}
		seen[set.Name] = true
	}
	return nil
}
