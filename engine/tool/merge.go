package tool

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/enum"
	"mescla/engine/exactcast"
	"mescla/engine/relation"
	"mescla/engine/schema"
)

// Merge is how Write Data In-DB matches rows. Its mapping also serves the other modes that keep the table.
type Merge struct {
	Keys       []KeyPair          `key:"keys"`
	Matched    relation.Matched   `key:"matched"`
	Mapping    Mapping            `key:"mapping"`
	Fields     []FieldMap         `key:"fields"`
	Unmatched  relation.Unmatched `key:"unmatched"`
	Missing    relation.Missing   `key:"missing_from_source"`
	DeleteWhen string             `key:"delete_when" edit:"formula"`
	KeepLastBy string             `key:"keep_last_by" edit:"column"`
	NullKeys   relation.NullKeys  `key:"null_keys"`
	MaxUpdated string             `key:"max_updated"`
	MaxDeleted string             `key:"max_deleted"`
}

// KeyPair is a pair of merge fields.
type KeyPair struct {
	Source string `key:"source" edit:"column"`
	Target string `key:"target" edit:"output_column"`
}

// FieldMap says where a target field's values come from.
type FieldMap struct {
	Target string `key:"target" edit:"output_column"`
	Source string `key:"source" edit:"column"`
	Keep   bool   `key:"keep"`
}

// Mapping is how target fields find their source fields.
type Mapping int

// The mappings.
const (
	ByName Mapping = iota
	Custom
)

// Options implements enum.Setting.
func (Mapping) Options() []enum.Option {
	return []enum.Option{{Name: "by_name", Label: "Auto-configure by name"}, {Name: "custom", Label: "Custom"}}
}

// WritesValues reports whether a merge sets any field, and so needs a mapping.
func (m *Merge) WritesValues() bool {
	return m.Matched == relation.UpdateMatched || m.Unmatched == relation.InsertUnmatched
}

// resolve fills in a write's assignments and, for a merge, its keys and actions.
func (m *Merge) resolve(env Env, write *relation.Write) error {
	merging := write.Mode == relation.MergeTables
	if merging {
		if err := m.resolveMatching(env, write); err != nil {
			return err
		}
	}
	if !merging || m.WritesValues() {
		if err := m.resolveMapping(write); err != nil {
			return err
		}
	}
	hasText := attachOriginalText(write)
	var refusals []error
	for _, pair := range slices.Concat(write.Merge.Keys, write.Assignments) {
		refusals = append(refusals, checkConvertible(pair, hasText))
	}
	return cmp.Or(refusals...)
}

func (m *Merge) resolveMatching(env Env, write *relation.Write) error {
	if len(m.Keys) == 0 {
		return errors.New("a merge needs at least one pair of merge fields. Choose the fields that identify a row.")
	}
	write.Merge = relation.Merge{Matched: m.Matched, Unmatched: m.Unmatched, Missing: m.Missing, NullKeys: m.NullKeys}
	for _, pair := range m.Keys {
		source, sourceErr := find(write.Source.Columns, pair.Source, "the source")
		target, targetErr := find(write.Target.Columns, pair.Target, write.Target.Name.String())
		if err := cmp.Or(sourceErr, targetErr); err != nil {
			return fmt.Errorf("merge fields: %w", err)
		}
		CheckTextComparison(env, source, false)
		write.Merge.Keys = append(write.Merge.Keys, relation.Assignment{Source: source, Target: target})
	}
	if m.KeepLastBy != "" {
		column, err := find(write.Source.Columns, m.KeepLastBy, "the source")
		if err != nil {
			return fmt.Errorf("keep_last_by: %w", err)
		}
		CheckTextComparison(env, column, true)
		write.Merge.KeepLastBy = column.Name
	}
	var err error
	if write.Merge.MaxUpdated, err = relation.ParseBound(m.MaxUpdated); err != nil {
		return fmt.Errorf("max_updated: %w", err)
	}
	if write.Merge.MaxDeleted, err = relation.ParseBound(m.MaxDeleted); err != nil {
		return fmt.Errorf("max_deleted: %w", err)
	}
	write.Merge.DeleteWhen, err = optionalCondition(env, "delete_when", m.DeleteWhen, write.Source.Columns)
	return err
}

func (m *Merge) resolveMapping(write *relation.Write) error {
	if m.Mapping == ByName && len(m.Fields) > 0 {
		return errors.New("fields are listed, but the mapping is by name. Set the mapping to custom, or remove them.")
	}
	for i, field := range m.Fields {
		if _, err := find(write.Target.Columns, field.Target, write.Target.Name.String()); err != nil {
			return fmt.Errorf("field mapping: %w", err)
		}
		if m.FieldFor(field.Target) != i {
			return fmt.Errorf("the field %q is mapped twice. Remove one of them.", field.Target)
		}
	}
	for _, target := range write.Target.Columns {
		source, err := m.SourceFor(target, write.Source.Columns, write.Target.Name.Table)
		if err != nil {
			return err
		}
		if source != nil {
			write.Assignments = append(write.Assignments, relation.Assignment{Source: *source, Target: target})
		}
	}
	if len(write.Assignments) == 0 {
		return errors.New("every field is kept, so there is nothing to write. Map at least one.")
	}
	return nil
}

// FieldFor returns the position in Fields of a target field, or -1.
func (m *Merge) FieldFor(target string) int {
	return slices.IndexFunc(m.Fields, func(field FieldMap) bool { return strings.EqualFold(field.Target, target) })
}

// SourceFor returns the source field that fills a field of the named table, or nil if the field is left alone.
func (m *Merge) SourceFor(target schema.Column, source schema.Columns, table string) (*schema.Column, error) {
	key := slices.IndexFunc(m.Keys, func(pair KeyPair) bool { return strings.EqualFold(pair.Target, target.Name) })
	if m.Mapping == Custom {
		return m.customSource(target, source, key >= 0)
	}
	column, found := source.Find(target.Name)
	if key >= 0 {
		paired, hasPair := source.Find(m.Keys[key].Source)
		if found && hasPair && paired != column {
			return nil, fmt.Errorf("the field %q could be filled from %q, its merge field, or from %q. Map the fields by hand.", target.Name, paired.Name, column.Name)
		} else if hasPair {
			column, found = paired, true
		}
	}
	switch {
	case target.Generated, target.Identity && !found:
		return nil, nil
	case !found:
		return nil, missingField{fmt.Errorf("the source has no field %q, which %s needs. Add it, or map the fields by hand.", target.Name, table), target.Name}
	}
	return &column, nil
}

func (m *Merge) customSource(target schema.Column, source schema.Columns, isKey bool) (*schema.Column, error) {
	var field FieldMap
	if at := m.FieldFor(target.Name); at >= 0 {
		field = m.Fields[at]
	}
	switch {
	case field.Keep && field.Source != "":
		return nil, fmt.Errorf("the field %q is both kept and mapped. Choose one.", target.Name)
	case target.Generated && field.Source != "":
		return nil, fmt.Errorf("the table computes %q itself. Keep that field.", target.Name)
	case target.Generated:
		return nil, nil
	case field.Keep && isKey && m.Unmatched == relation.InsertUnmatched && !target.Identity:
		return nil, fmt.Errorf("the merge field %q is kept, so new rows would lack their key and be inserted again on every run. Map it.", target.Name)
	case field.Keep:
		return nil, nil
	case field.Source == "":
		return nil, fmt.Errorf("the field %q has no source. Every target field must be mapped or kept.", target.Name)
	}
	column, err := find(source, field.Source, "the source")
	return &column, err
}

// checkConvertible rejects a pair whose types have no value in common, or that needs a file's text if hasText is false.
func checkConvertible(pair relation.Assignment, hasText bool) error {
	from, to := pair.Source, pair.Target
	if needsOriginalText(pair) && !hasText && !from.Type.IsInteger() {
		return fmt.Errorf("the field %q was read from its file as %s, and %q holds text. Set its type in Input Data: string keeps the file's spelling.", from.Name, from.Type, to.Name)
	}
	if !exactcast.Possible(from.Type, to.Type) {
		return fmt.Errorf("the field %q is %s, and cannot be written to %q, which is %s. Change its type first.", from.Name, from.Type, to.Name, to.Type)
	}
	return nil
}
