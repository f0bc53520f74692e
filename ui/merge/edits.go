package merge

import (
	"reflect"

	"mescla/engine/tool"
)

// trackEdits returns a function that reports whether the draft has changed since this call. A table name that Apply has saved is no change.
func (d *dialog) trackEdits() func() bool {
	initial, wasDecided := tool.Clone(d.Write), d.decided
	d.savedTable = d.Table
	return func() bool {
		initial.Table = d.savedTable
		return d.decided != wasDecided || !reflect.DeepEqual(tool.Clone(d.Write), initial)
	}
}
