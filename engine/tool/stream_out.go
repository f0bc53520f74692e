package tool

import "mescla/engine/relation"

// StreamOut carries rows from a warehouse to the embedded engine.
type StreamOut struct{}

// Spec implements Tool.
func (*StreamOut) Spec() Spec {
	return Spec{
		ID: "stream_out", Title: "Data Stream Out", Help: "Brings rows to this computer", Group: InDB,
		Inputs: input(WarehouseRows), Outputs: output(DesktopRows),
	}
}

// Summary implements Tool.
func (*StreamOut) Summary() string { return "to this computer" }

// Build implements Tool.
func (*StreamOut) Build(env Env) ([]*relation.Relation, error) {
	return one(move(env, relation.Location{}), nil)
}
