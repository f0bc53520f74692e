// Package parameters is the form that edits a flow's parameters, and the one that asks for the values of a plan or a run.
package parameters

import (
	"slices"
	"strings"

	"mescla/engine/flow"
	"mescla/engine/parameter"
)

// A row is a parameter while it is edited.
type row struct {
	parameter.Parameter
	// was is its name in the flow, and empty for a new one.
	was string
	// leaves says that its references stay as they are if it is renamed.
	leaves bool
}

func (r *row) renamed() bool { return r.was != "" && r.was != r.name() }

// name forgives space, and the $$ that is not stored.
func (r *row) name() string { return strings.TrimPrefix(strings.TrimSpace(r.Name), parameter.Mark) }

// A draft is the form's state and rules, apart from its widgets.
type draft []*row

func newDraft(f *flow.Flow) draft {
	rows := make(draft, len(f.Parameters))
	for i, p := range f.Parameters {
		rows[i] = &row{Parameter: p, was: p.Name}
	}
	return rows
}

// differsFrom reports whether saving the draft would change f's parameters, or fail.
func (d draft) differsFrom(f *flow.Flow) bool {
	edited := f.Clone()
	return d.applyTo(edited) != nil || !slices.Equal(edited.Parameters, f.Parameters)
}

// applyTo leaves out the new rows in which nothing was typed.
func (d draft) applyTo(f *flow.Flow) error {
	var parameters []parameter.Parameter
	renamed := map[string]string{}
	for _, r := range d {
		p := r.Parameter
		if p.Name = r.name(); r.was != "" || p != (parameter.Parameter{Type: p.Type}) {
			parameters = append(parameters, p)
		}
		if r.renamed() && !r.leaves {
			renamed[r.was] = p.Name
		}
	}
	return f.SetParameters(parameters, renamed)
}
