package tool

import (
	"fmt"
	"slices"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
)

// findDefinition returns the definition that the target has when the write begins.
func (t *Write) findDefinition(env Env, write *relation.Write, target schema.Table) (schema.Definition, error) {
	for earlier := write.PreviousWrite; earlier != nil; earlier = earlier.Op.(*relation.Write).PreviousWrite {
		if earlier.Op.(*relation.Write).TargetRows == nil { // which makes the table from columns alone
			return schema.Definition{}, nil
		}
	}
	if !target.Exists || t.DropDefinition {
		return schema.Definition{}, nil
	}
	return env.Definition(write.Source.Location, target, t.Mode == relation.Overwrite)
}

// chooseMode returns the mode that does the write. An overwrite that would drop a part of the table's definition
// replaces only the rows if the columns stay the same, and is rejected if they do not.
func (t *Write) chooseMode(source *relation.Relation, target schema.Table) (relation.Mode, error) {
	if t.Mode != relation.Overwrite || !target.Exists || t.DropDefinition {
		return t.Mode, nil
	}
	if len(target.Definition.Clauses) == 0 {
		// A remote catalog may not show all of a definition, and replacing rows costs no more there.
		created, _ := NewColumns(source.Columns)
		if source.Location.Remote() && !target.NonTransactional && slices.EqualFunc(created, target.Columns, func(a, b schema.Column) bool { return a.Name == b.Name && a.Type == b.Type }) {
			return relation.ReplaceRows, nil
		}
		return t.Mode, nil
	}
	stored := slices.DeleteFunc(slices.Clone(target.Columns), func(column schema.Column) bool {
		return (column.Generated || column.Identity) && source.Columns.Index(column.Name) < 0
	})
	if slices.EqualFunc(source.Columns, stored, func(from, to schema.Column) bool {
		return strings.EqualFold(from.Name, to.Name) && !to.Generated && (from.Type == to.Type || from.Inferred)
	}) {
		return relation.ReplaceRows, nil
	}
	return t.Mode, fmt.Errorf("the source's columns differ from those of %s, so overwrite would create it again and drop %s. Set the mode to replace_rows, or set drop_definition.",
		target.Name, listed(target.Definition.Clauses))
}
