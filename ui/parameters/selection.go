package parameters

import (
	"maps"

	"mescla/engine/flow"
	"mescla/engine/parameter"
)

// Selection is the values with which a tab previews, plans and runs its flow. The zero value is the flow's own values.
type Selection struct {
	// Set names a saved set. Given holds the values that were typed in Run with… and differ from the flow's own. At most one is set.
	Set   string
	Given parameter.Given
}

// Apply returns f with the selected values. It fails if f no longer has the set or one of the parameters.
func (s Selection) Apply(f *flow.Flow) (*flow.Flow, error) {
	if s.Equal(Selection{}) {
		return f, nil
	}
	return f.With(s.Set, s.Given)
}

// Equal reports whether both select the same set or the same typed values.
func (s Selection) Equal(other Selection) bool {
	return s.Set == other.Set && maps.Equal(s.Given, other.Given)
}

// String is the set's name or the typed values, and empty for the flow's own values.
func (s Selection) String() string {
	var typed parameter.Values
	for _, name := range s.Given.Names() {
		typed.List = append(typed.List, parameter.Value{Name: name, Text: s.Given[name]})
	}
	return s.Set + typed.String()
}
