package tool

import (
	"cmp"
	"errors"

	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// ObjectInput starts a transform at a DLO or a DMO.
type ObjectInput struct {
	Object string `key:"object"`
	// PreviewSpace is only for a DLO transform, whose run it does not change.
	PreviewSpace string `key:"preview_space"`
}

// Spec implements Tool.
func (*ObjectInput) Spec() Spec {
	return Spec{ID: "object_input", Title: "Data Object Input", Help: "Reads a DLO or a DMO", Group: InDB, Outputs: output(WarehouseRows)}
}

// Summary implements Tool.
func (t *ObjectInput) Summary() string { return cmp.Or(t.Object, "no object yet") }

// Build implements Tool.
func (t *ObjectInput) Build(env Env) ([]*relation.Relation, error) {
	if t.Object == "" {
		return nil, errors.New("choose a data object.")
	}
	return one(env.ReadObject(t.Object, t.PreviewSpace))
}

// ObjectOutput ends a transform in an object of its own, which the first run creates.
type ObjectOutput struct {
	Object     string   `key:"object" label:"Name of the new object" hint:"customers_clean"`
	Rerun      Rerun    `key:"mode" label:"Each further run"`
	Keys       []string `key:"keys" label:"Merge on" edit:"column"`
	AllowEmpty bool     `key:"allow_empty" label:"Allow an empty result"`
	// DropDefinition is that of Write.
	DropDefinition bool `key:"drop_definition" label:"Drop keys, constraints and comments"`
}

// Rerun is what a run does to an output that exists.
type Rerun int

// The ways to rerun.
const (
	ReplaceOutput Rerun = iota
	MergeOutput
)

// Options implements enum.Setting.
func (Rerun) Options() []enum.Option {
	return []enum.Option{{Name: "replace", Label: "Replaces the rows"}, {Name: "merge", Label: "Merges on keys"}}
}

// Spec implements Tool.
func (*ObjectOutput) Spec() Spec {
	return Spec{ID: "object_output", Title: "Data Object Output", Help: "Writes a new DLO or DMO", Group: InDB, Inputs: input(WarehouseRows)}
}

// Summary implements Tool.
func (t *ObjectOutput) Summary() string {
	return enum.Of(t.Rerun).Name + " " + cmp.Or(t.Object, "…")
}

// Hides implements ConditionalSettings.
func (t *ObjectOutput) Hides(key string) bool {
	return key == "keys" && t.Rerun == ReplaceOutput || (key == "allow_empty" || key == "drop_definition") && t.Rerun == MergeOutput
}

// Normalize implements Normalizer.
func (t *ObjectOutput) Normalize() { clearSettings(findHiddenSettings(t)) }

// Build implements Tool.
func (t *ObjectOutput) Build(env Env) ([]*relation.Relation, error) {
	b := from(env, "input")
	keys := b.keyColumns(t.Keys)
	switch ignored := findHiddenSettings(t); {
	case t.Object == "":
		return nil, errors.New("name the object to write.")
	case len(ignored) > 0:
		return nil, rejectInapplicable(ignored[0].Key, enum.Of(t.Rerun).Name)
	case t.Rerun == MergeOutput && len(t.Keys) == 0:
		return nil, errors.New("choose the fields that identify a row.")
	case *b.err != nil:
		return nil, *b.err
	}
	return one(env.WriteObject(t.Object, func(table schema.Table) (*relation.Relation, error) {
		write := &Write{Table: table.Name.String(), AllowEmpty: t.AllowEmpty, DropDefinition: t.DropDefinition}
		switch {
		case t.Rerun == MergeOutput && table.Exists:
			return merging(env, write, keys, table)
		case t.Rerun == MergeOutput: // the first run must not write keys that a merge would reject
			return firstMerge(env, write, keys)
		case table.Exists:
			write.Mode = relation.Overwrite
		}
		return write.into(env, b.rows)
	}))
}

func merging(env Env, write *Write, keys schema.Columns, table schema.Table) (*relation.Relation, error) {
	source := env.Input("input")
	if added := without(source.Columns, table.Columns.Names()); len(added) > 0 {
		return nil, errors.New(table.Name.Table + " has no field " + listed(added.Names()) + ", and a merge adds none. Run once with the mode replace, or drop the field.")
	}
	write.Mode, write.Merge.Unmatched = relation.MergeTables, relation.InsertUnmatched
	for _, key := range keys {
		write.Merge.Keys = append(write.Merge.Keys, KeyPair{Source: key.Name, Target: key.Name})
	}
	return write.into(env, source)
}

func firstMerge(env Env, write *Write, keys schema.Columns) (*relation.Relation, error) {
	checked, err := (&Expect{NotNull: keys.Names(), Unique: keys.Names()}).Build(env)
	if err != nil {
		return nil, err
	}
	return write.into(env, checked[0])
}

// Outsider returns why a tool has no place in a transform, or nil. In a DMO transform, a file too is outside the space.
func Outsider(t Tool, dmo bool) error {
	const useOutput = "a transform writes only objects of its own. Use Data Object Output."
	switch t := t.(type) {
	case *Connect:
		return errors.New("Connect In-DB would read around the spaces, so a transform cannot use it. Make the table a DLO, and use Data Object Input.")
	case *Input:
		if dmo {
			return errors.New("a DMO transform reads only the DMOs of its space, and no file. Load the file into a table, and map that onto a DMO.")
		}
	case *Write:
		if t.Mode != relation.Temporary {
			return errors.New(useOutput)
		}
	case *StreamIn:
		if t.write().Mode != relation.Temporary {
			return errors.New(useOutput)
		}
	}
	return nil
}
