package tool

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Write changes a table in the warehouse that its input lives in.
type Write struct {
	Mode       relation.Mode `key:"mode" label:"Output mode"`
	Table      string        `key:"table" label:"Target table" edit:"table" hint:"catalog.schema.table"`
	Merge      Merge         `key:"merge" edit:"merge"`
	Scope      string        `key:"scope" label:"Remove only rows where" edit:"formula" hint:"Every row"`
	AllowEmpty bool          `key:"allow_empty" label:"Allow an empty source"`
	// DropDefinition lets overwrite replace a table that has more than columns.
	DropDefinition bool `key:"drop_definition" label:"Drop keys, constraints and comments"`
}

// Spec implements Tool.
func (*Write) Spec() Spec {
	return Spec{
		ID: "write", Title: "Write Data In-DB", Help: "Changes a table in the warehouse", Group: InDB,
		Inputs: input(WarehouseRows), Outputs: output(WarehouseRows),
	}
}

// Summary implements Tool.
func (t *Write) Summary() string {
	verb := strings.ReplaceAll(enum.Of(t.Mode).Name, "_", " ")
	if t.Mode == relation.Temporary {
		return verb
	}
	return verb + " " + cmp.Or(t.Table[strings.LastIndexByte(t.Table, '.')+1:], "…")
}

// Hides implements ConditionalSettings.
func (t *Write) Hides(key string) bool {
	switch key {
	case "table":
		return t.Mode == relation.Temporary
	case "merge":
		return !t.keepsTable()
	case "scope":
		return !t.removesMissing() || !t.keepsTable()
	case "allow_empty":
		return !t.removesMissing()
	case "drop_definition":
		return t.Mode != relation.Overwrite
	}
	return false
}

// keepsTable reports whether the mode writes into a table that is already there.
func (t *Write) keepsTable() bool {
	return t.Mode == relation.Append || t.Mode == relation.ReplaceRows || t.Mode == relation.MergeTables
}

// removesMissing reports whether the write removes rows because the source lacks them.
func (t *Write) removesMissing() bool {
	return t.Mode == relation.Overwrite || t.Mode == relation.ReplaceRows ||
		t.Mode == relation.MergeTables && t.Merge.Missing == relation.DeleteMissing
}

// Build implements Tool.
func (t *Write) Build(env Env) ([]*relation.Relation, error) {
	if err := t.checkApplicable(); err != nil {
		return nil, err
	}
	source := env.Input("input")
	if t.Mode == relation.Temporary {
		return one(source.Derive(env.Node(), &relation.Materialize{Unary: relation.Unary{Input: source}}), nil)
	}
	return one(t.into(env, source))
}

func (t *Write) into(env Env, source *relation.Relation) (*relation.Relation, error) {
	if t.Table == "" {
		return nil, errors.New("name the target table.")
	}
	target, err := lookUp(env, source.Location, t.Table)
	if err != nil {
		return nil, err
	}
	write := &relation.Write{Source: source, Mode: t.Mode, PreviousWrite: env.EarlierWrite(source.Location, target)}
	if write.PreviousWrite != nil {
		target.Exists, target.Columns = true, write.PreviousWrite.Columns
	}
	if err := t.accepts(target); err != nil {
		return nil, err
	}
	if target.Definition, err = t.findDefinition(env, write, target); err != nil {
		return nil, err
	}
	write.Target, write.RefuseEmpty = target, t.removesMissing() && target.Exists && !t.AllowEmpty
	if write.Mode, err = t.chooseMode(source, target); err != nil {
		return nil, err
	}
	if write.Mode == relation.Create || write.Mode == relation.Overwrite {
		write.Target.Definition = schema.Definition{}
		write.Replaced = target.Columns
		write.Target.Columns, write.Assignments = NewColumns(source.Columns)
	} else {
		write.TargetRows = cmp.Or(write.PreviousWrite, scan(env.Node(), source.Location, target))
		if err := t.Merge.resolve(env, write); err != nil {
			return nil, err
		}
		if err := t.resolveScope(env, write); err != nil {
			return nil, err
		}
	}
	return &relation.Relation{Node: env.Node(), Location: source.Location, Columns: write.Target.Columns, Op: write}, nil
}

func (t *Write) resolveScope(env Env, write *relation.Write) (err error) {
	if write.Scope, err = optionalCondition(env, "scope", t.Scope, write.Target.Columns); write.Scope == nil {
		return err
	}
	if write.Scope.Volatile() {
		return errors.New("scope: a random condition cannot say which rows to remove.")
	}
	for _, field := range write.Scope.Fields() {
		if _, filled := write.AssignmentFor(field); !filled {
			return fmt.Errorf("scope: no source field fills %q, so source rows cannot be checked against the scope. Map it.", field)
		}
	}
	return nil
}

func (t *Write) accepts(target schema.Table) error {
	switch {
	case target.IsView:
		return fmt.Errorf("%s is a view, and only a table can be written to. Name a table.", target.Name)
	case t.Mode == relation.Create && target.Exists:
		return fmt.Errorf("the table %s exists, and the mode create never overwrites. Choose another name or mode.", target.Name)
	case t.keepsTable() && !target.Exists:
		return fmt.Errorf("there is no table %s. Check the name, or create the target from the source first.", target.Name)
	case t.Mode == relation.MergeTables && target.MergeUnsupportedReason != "":
		return fmt.Errorf("%s cannot be merged into: %s", target.Name, target.MergeUnsupportedReason)
	}
	return nil
}

// NewColumns makes a table's columns from a source's, with room for larger values where the types were inferred.
func NewColumns(source schema.Columns) (schema.Columns, []relation.Assignment) {
	columns, assignments := make(schema.Columns, len(source)), make([]relation.Assignment, len(source))
	for i, from := range source {
		columns[i] = schema.Column{Name: from.Name, Type: from.Type, PreferZstd: from.PreferZstd}
		switch {
		case from.Type.Kind == schema.Void:
			columns[i].Type = schema.Of(schema.String)
		case from.Inferred && from.Type.Kind == schema.Decimal:
			columns[i].Type.Precision = schema.MaxPrecision
		}
		assignments[i] = relation.Assignment{Source: from, Target: columns[i]}
	}
	return columns, assignments
}
