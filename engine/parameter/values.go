package parameter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"mescla/engine/lazy"
	"mescla/engine/schema"
)

// Value is what a parameter comes to in one operation.
type Value struct {
	Name string `json:"name"`
	Text string `json:"value"`
	// Type is that of an expression's result, and Void for a value that was written out.
	Type schema.Type `json:"-"`
	// Exact formats an expression's result whatever the time zone.
	Exact string `json:"-"`
	// Err is why there is no value.
	Err error `json:"-"`
}

// Items reads the value as a comma-separated list.
func (v Value) Items() []Value {
	if v.Type.Kind != schema.Void && v.Type.Kind != schema.String {
		return []Value{v}
	}
	var items []Value
	for text := range strings.SplitSeq(v.Text, ",") {
		items = append(items, Value{Name: v.Name, Text: strings.TrimSpace(text)})
	}
	return items
}

var number = lazy.Regexp(`^(0|-?(0\.\d+|[1-9]\d*(\.\d+)?))$`)

// IsNumber reports whether the value is written as a number prints. 007 is not, since a number would lose its zeros.
func (v Value) IsNumber() bool { return number().MatchString(v.Text) }

// NewMismatchError is the error of a value that its context cannot take. why completes "..., which".
func (v Value) NewMismatchError(why string) error {
	return fmt.Errorf("the parameter %s is %.200q, which %s. Give it another value.", v.Name, v.Text, why)
}

// Values are the values of one operation. The zero Values has none.
type Values struct {
	List []Value
	// At is the operation's now().
	At time.Time
}

// Names returns the values' names.
func (v Values) Names() Names {
	names := make(Names, len(v.List))
	for i, value := range v.List {
		names[i] = value.Name
	}
	return names
}

// Find returns the value that has a name.
func (v Values) Find(name string) (Value, bool) {
	if at := slices.IndexFunc(v.List, func(value Value) bool { return value.Name == name }); at >= 0 {
		return v.List[at], true
	}
	return Value{}, false
}

func (v Values) String() string {
	parts := make([]string, len(v.List))
	for i, value := range v.List {
		parts[i] = value.Name + "=" + value.Text
	}
	return strings.Join(parts, ", ")
}

// MaxExpansion is how many bytes the references of a flow may come to.
const MaxExpansion = 16 << 20

// Expansion counts the bytes that references have come to. A short flow could else fill any memory.
type Expansion int

// Add counts one more use of a value, and fails past MaxExpansion.
func (e *Expansion) Add(value Value) error {
	if *e += Expansion(len(value.Text)); *e > MaxExpansion {
		return fmt.Errorf("with the value of %s, the parameters come to more than the limit of %d MiB. Read long data from a file.", value.Name, MaxExpansion>>20)
	}
	return nil
}

// Replace replaces each known reference by what format makes of its value, and passes the text between them through plain.
func (v Values) Replace(text string, plain func(string) string, format func(Value) (string, error)) (string, error) {
	if !strings.Contains(text, Mark) {
		return plain(text), nil
	}
	var out strings.Builder
	var expansion Expansion
	done := 0
	for _, r := range v.Names().marks(text) {
		formatted := Mark
		if value, known := v.Find(r.Name); known {
			var err error
			formatted, err = format(value)
			if err := cmp.Or(value.Err, err, expansion.Add(value)); err != nil {
				return "", err
			}
		} else if r.Name != "" {
			continue
		}
		out.WriteString(plain(text[done:r.Start]) + formatted)
		done = r.End
	}
	return out.String() + plain(text[done:]), nil
}

func asWritten(text string) string { return text }

// AsText formats a value as it is.
func AsText(value Value) (string, error) { return value.Text, nil }

// Text replaces the references in plain text.
func (v Values) Text(text string) (string, error) { return v.Replace(text, asWritten, AsText) }

var dottedName = lazy.Regexp(`^([\pL\pM\pN_-]+(\.[\pL\pM\pN_-]+){0,2})?$`)

// Table replaces the references in a table's name.
func (v Values) Table(text string) (string, error) {
	return v.Replace(text, asWritten, func(value Value) (string, error) {
		if !dottedName().MatchString(value.Text) {
			return "", value.NewMismatchError("cannot stand in a table's name: that takes letters, digits, underscores and hyphens, with dots between the parts")
		}
		return value.Text, nil
	})
}
