package tool

import (
	"slices"

	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/warehouse/codec"
)

// StreamIn carries rows from the embedded engine into a warehouse.
type StreamIn struct {
	Connection string     `key:"connection" label:"Connection" edit:"connection"`
	Mode       StreamMode `key:"mode" label:"Load into"`
	Table      string     `key:"table" label:"Table" edit:"table" hint:"catalog.schema.table"`
	AllowEmpty bool       `key:"allow_empty" label:"Allow an empty source"`
	// DropDefinition is that of Write.
	DropDefinition bool `key:"drop_definition" label:"Drop keys, constraints and comments"`
}

// StreamMode is the kind of table that Data Stream In fills.
type StreamMode int

var streamModes = []relation.Mode{relation.Temporary, relation.Create, relation.Overwrite}

// Options implements enum.Setting.
func (StreamMode) Options() []enum.Option {
	options := make([]enum.Option, len(streamModes))
	for i, mode := range streamModes {
		options[i] = enum.Of(mode)
	}
	return options
}

// Spec implements Tool.
func (*StreamIn) Spec() Spec {
	return Spec{
		ID: "stream_in", Title: "Data Stream In", Help: "Loads rows into a database", Group: InDB,
		Inputs: input(DesktopRows), Outputs: output(WarehouseRows),
	}
}

func (t *StreamIn) write() *Write {
	return &Write{Mode: streamModes[t.Mode], Table: t.Table, AllowEmpty: t.AllowEmpty, DropDefinition: t.DropDefinition}
}

// Summary implements Tool.
func (t *StreamIn) Summary() string { return t.write().Summary() }

// Hides implements ConditionalSettings.
func (t *StreamIn) Hides(key string) bool { return t.write().Hides(key) }

// Normalize implements Normalizer.
func (t *StreamIn) Normalize() { clearSettings(findHiddenSettings(t)) }

// Build implements Tool.
func (t *StreamIn) Build(env Env) ([]*relation.Relation, error) {
	if err := t.write().checkApplicable(); err != nil {
		return nil, err
	}
	location, err := env.Connect(t.Connection)
	if err != nil {
		return nil, err
	}
	moved := move(env, location)
	if streamModes[t.Mode] == relation.Temporary {
		return one(moved, nil)
	}
	return one(t.write().into(env, moved))
}

func move(env Env, to relation.Location) *relation.Relation {
	return carried(env, env.Input("input"), to)
}

func carried(env Env, rows *relation.Relation, to relation.Location) *relation.Relation {
	moved := rows.Derive(env.Node(), &relation.Transfer{Unary: relation.Unary{Input: rows}})
	moved.Location = to
	if from := rows.Location; from.Flavor != to.Flavor {
		moved.Columns = slices.Clone(rows.Columns)
		for i, column := range rows.Columns {
			moved.Columns[i].Type = codec.Translate(column.Type, from.Flavor, to.Flavor)
		}
		if len(rows.Order) > 0 { // rows travel with their numbers
			moved.Order = relation.AsRead()
		}
	}
	return moved
}
