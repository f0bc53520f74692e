// Package merge is the dialog that sets up Write Data In-DB: the Merge Tables mode,
// and the field mapping of the other modes that keep their table.
package merge

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/ui/i18n"
)

// The entries of a mapping's menu that are not source fields.
const (
	none = "[none]"
	keep = "[keep current value]"
)

// A draft is the dialog's state and rules, apart from its widgets.
type draft struct {
	*tool.Write
	source schema.Columns
	target schema.Table
	// decided says that the user has said what happens to new rows. A new merge has no default for that.
	decided bool
}

func newDraft(write *tool.Write, source schema.Columns) *draft {
	d := &draft{Write: tool.Clone(write), source: source, decided: len(write.Merge.Keys) > 0}
	if d.merging() && len(d.Merge.Keys) == 0 {
		d.Merge.Keys = []tool.KeyPair{{}}
	}
	return d
}

func (d *draft) merging() bool { return d.Mode == relation.MergeTables }

// maps reports whether the write sets any field.
func (d *draft) maps() bool { return !d.merging() || d.Merge.WritesValues() }

// usable reports whether the target's fields are known and it can be written to.
func (d *draft) usable() bool {
	return d.target.Exists && !d.target.IsView && (!d.merging() || d.target.MergeUnsupportedReason == "")
}

// setKeySource also fills in an empty target field that has the same name.
func (d *draft) setKeySource(pair int, name string) {
	key := &d.Merge.Keys[pair]
	key.Source = name
	if column, found := d.target.Columns.Find(name); found && key.Target == "" {
		key.Target = column.Name
	}
}

// setMapping starts a custom mapping from what the names give.
func (d *draft) setMapping(mapping tool.Mapping) {
	if mapping == d.Merge.Mapping {
		return
	}
	var fields []tool.FieldMap
	for _, column := range d.target.Columns {
		if mapping == tool.Custom {
			fields = append(fields, fieldMap(column.Name, d.mapped(column)))
		}
	}
	d.Merge.Mapping, d.Merge.Fields = mapping, fields
}

func fieldMap(target, entry string) tool.FieldMap {
	field := tool.FieldMap{Target: target, Keep: entry == i18n.Text(keep)}
	if entry != i18n.Text(keep) && entry != i18n.Text(none) {
		field.Source = entry
	}
	return field
}

func (d *draft) setField(target, entry string) {
	if at := d.Merge.FieldFor(target); at >= 0 {
		d.Merge.Fields[at] = fieldMap(target, entry)
	} else {
		d.Merge.Fields = append(d.Merge.Fields, fieldMap(target, entry))
	}
}

// mapped is what a target field's menu shows.
func (d *draft) mapped(target schema.Column) string {
	if at := d.Merge.FieldFor(target.Name); d.Merge.Mapping == tool.Custom && at >= 0 && d.Merge.Fields[at].Source != "" {
		return d.Merge.Fields[at].Source
	} else if at >= 0 && d.Merge.Fields[at].Keep {
		return i18n.Text(keep)
	}
	switch source, err := d.Merge.SourceFor(target, d.source, ""); {
	case err != nil:
		return i18n.Text(none)
	case source == nil:
		return i18n.Text(keep)
	default:
		return source.Name
	}
}

// unfinished returns what the user has yet to choose, or nil.
func (d *draft) unfinished() error {
	incomplete := func(pair tool.KeyPair) bool { return pair.Source == "" || pair.Target == "" }
	switch {
	case d.Table == "":
		return errors.New("enter the target table, and press Apply.")
	case d.merging() && (len(d.Merge.Keys) == 0 || slices.ContainsFunc(d.Merge.Keys, incomplete)):
		return errors.New("choose the merge fields: at least one pair, with a source and a target in each.")
	case d.merging() && !d.decided:
		return errors.New("choose whether source rows with no match are ignored or inserted.")
	}
	for _, column := range d.target.Columns {
		if d.maps() && d.Merge.Mapping == tool.Custom && d.mapped(column) == i18n.Text(none) {
			return fmt.Errorf("the field %q has no source. Every target field must be mapped or kept.", column.Name)
		}
	}
	return nil
}

// settings returns the draft without what its menus no longer show.
func (d *draft) settings() *tool.Write {
	write := tool.Clone(d.Write)
	write.Table = strings.TrimSpace(write.Table)
	write.Merge.Fields = slices.DeleteFunc(write.Merge.Fields, func(field tool.FieldMap) bool {
		return d.usable() && d.target.Columns.Index(field.Target) < 0
	})
	write.Normalize()
	return write
}
