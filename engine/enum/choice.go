// Package enum describes settings that take one of a few values, so that
// the flow file and the forms follow from one list.
package enum

// Option is one value of a setting.
type Option struct {
	Name  string // in the flow file
	Label string // in the designer
}

// Setting is an integer type whose values index its options. The first is the default.
type Setting interface {
	Options() []Option
}

// Integer is a Setting as a type parameter.
type Integer interface {
	~int
	Setting
}

// Of returns the option that a setting holds.
func Of[S Integer](setting S) Option { return setting.Options()[setting] }

// Labels returns the labels of a setting's options.
func Labels(setting Setting) []string {
	var labels []string
	for _, option := range setting.Options() {
		labels = append(labels, option.Label)
	}
	return labels
}
