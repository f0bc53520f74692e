package tool

import "mescla/engine/relation"

// AppendFields puts the fields of each source row beside each target row.
type AppendFields struct{}

// Spec implements Tool.
func (*AppendFields) Spec() Spec {
	spec := transform("append_fields", "Append Fields", "Adds each source row to every row", Combine)
	spec.Inputs = ports("target", "source")
	return spec
}

// Summary implements Tool.
func (*AppendFields) Summary() string { return "every pair of rows" }

// Build implements Tool. An empty source adds NULLs, and loses no target row.
func (*AppendFields) Build(env Env) ([]*relation.Relation, error) {
	target := from(env, "target")
	return target.join(target.at(env.Input("source")), relation.LeftOuter, nil, "source_").done()
}
