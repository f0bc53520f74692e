package storage

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"

	"go.etcd.io/bbolt"

	"mescla/engine/dataspace"
	"mescla/engine/flow"
)

var (
	spacesKey   = []byte("spaces") // the catalogue's file
	identityKey = []byte("identity")
)

func readSpaces(tx *bbolt.Tx) (*dataspace.Catalog, error) {
	if data, err := getBucket(tx, metaBucket).getBytes(spacesKey); err != nil {
		return nil, err
	} else if data != nil {
		return dataspace.Decode(bytes.NewReader(data))
	}
	return dataspace.New(), nil
}

// editSpaces stores a changed catalogue only if it is valid, and can be read back.
func editSpaces(tx *bbolt.Tx, change func(*dataspace.Catalog) error) error {
	catalog, err := readSpaces(tx)
	if err != nil {
		return err
	} else if err := change(catalog); err != nil {
		return err
	} else if err := catalog.Check(); err != nil {
		return err
	}
	var file bytes.Buffer
	if err := catalog.Encode(&file); err != nil {
		return err
	} else if _, err := dataspace.Decode(bytes.NewReader(file.Bytes())); err != nil {
		return err
	}
	return getBucket(tx, metaBucket).putBytes(spacesKey, file.Bytes())
}

// Spaces implements engine.ObjectStore.
func (s *Store) Spaces() (*dataspace.Catalog, error) {
	catalog := dataspace.New()
	err := s.view(func(tx *bbolt.Tx) (err error) {
		catalog, err = readSpaces(tx)
		return err
	})
	return catalog, err
}

// EditSpaces implements engine.ObjectStore.
func (s *Store) EditSpaces(change func(*dataspace.Catalog) error) error {
	return s.update(func(tx *bbolt.Tx) error { return editSpaces(tx, change) })
}

// Identity implements engine.ObjectStore.
func (s *Store) Identity() (identity string, err error) {
	err = s.view(func(tx *bbolt.Tx) (err error) {
		identity, _, err = get[string](getBucket(tx, metaBucket), identityKey)
		return err
	})
	if err != nil || identity != "" {
		return identity, err
	}
	err = s.update(func(tx *bbolt.Tx) (err error) {
		if identity, _, err = get[string](getBucket(tx, metaBucket), identityKey); err != nil || identity != "" {
			return err
		}
		identity = rand.Text()
		return put(getBucket(tx, metaBucket), identityKey, identity)
	})
	return identity, err
}

// InUse rejects a removal, and lists what rests on what would go.
type InUse struct{ Uses []string }

func (e *InUse) Error() string {
	return "nothing has been removed, since that would affect:\n  " + strings.Join(e.Uses, "\n  ")
}

// RemoveFromSpaces takes an item out of the catalogue. Unless forced, it fails with *InUse if anything rests on the item.
func (s *Store) RemoveFromSpaces(item dataspace.Item, force bool) error {
	return s.shrinkSpaces(force, removal(item))
}

// ApplySpaces replaces the catalogue, but for the outputs that runs have registered.
// Unless forced, it fails with *InUse if a stored flow uses something that would go.
func (s *Store) ApplySpaces(applied *dataspace.Catalog, force bool) error {
	return s.shrinkSpaces(force, func(catalog *dataspace.Catalog) ([]string, error) {
		applied.KeepOutputs(catalog)
		*catalog = *applied
		return nil, catalog.Check()
	})
}

// UsesOf lists what rests on an item of the catalogue.
func (s *Store) UsesOf(item dataspace.Item) (uses []string, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		catalog, err := readSpaces(tx)
		if err == nil {
			uses, err = affected(tx, catalog, removal(item))
		}
		return err
	})
	return uses, err
}

// A shrinking is a change to the catalogue that lists what it takes along.
type shrinking func(*dataspace.Catalog) (lost []string, err error)

func removal(item dataspace.Item) shrinking {
	return func(catalog *dataspace.Catalog) ([]string, error) { return catalog.Remove(item) }
}

func (s *Store) shrinkSpaces(force bool, change shrinking) error {
	return s.update(func(tx *bbolt.Tx) error {
		return editSpaces(tx, func(catalog *dataspace.Catalog) error {
			uses, err := affected(tx, catalog, change)
			if err == nil && len(uses) > 0 && !force {
				return &InUse{uses}
			}
			return err
		})
	})
}

// affected changes a copy of the stored catalogue, and lists what goes with that and the flows that lose something.
func affected(tx *bbolt.Tx, catalog *dataspace.Catalog, change shrinking) ([]string, error) {
	before, err := readSpaces(tx)
	if err != nil {
		return nil, err
	}
	uses, err := change(catalog)
	if err != nil {
		return nil, err
	}
	flows, err := eachVersion(tx, func(_ *Entry, _ *Version, f *flow.Flow) (bool, error) {
		return slices.ContainsFunc(f.Objects(), func(item dataspace.Item) bool { return loses(before, catalog, item) }), nil
	})
	for _, name := range flows {
		uses = append(uses, "the flow "+name)
	}
	return uses, err
}

// loses reports whether a change takes away an item that a flow uses, its DLO, or one that is mapped onto it.
func loses(before, after *dataspace.Catalog, used dataspace.Item) bool {
	needs := []dataspace.Item{used, {Object: used.Object}}
	if s, err := before.Space(used.Space); err == nil && s.Model(used.Object) != nil {
		for _, mapping := range s.Model(used.Object).Mappings {
			needs = append(needs, dataspace.Item{Space: s.Name, Object: mapping.Object})
		}
	}
	return slices.ContainsFunc(needs, func(item dataspace.Item) bool { return before.Has(item) == nil && after.Has(item) != nil })
}

// RenameTransform lets a flow that has a new name go on writing the objects that it made.
func (s *Store) RenameTransform(from, to string) error {
	return s.EditSpaces(func(catalog *dataspace.Catalog) error {
		for _, at := range catalog.Locations() {
			if strings.EqualFold(at.MadeBy, from) {
				at.MadeBy = to
			}
		}
		return nil
	})
}

func renameInSpaces(tx *bbolt.Tx, from, to string) error {
	return editSpaces(tx, func(catalog *dataspace.Catalog) error {
		for _, at := range catalog.Locations() {
			if strings.EqualFold(at.Connection, from) {
				at.Connection = to
			}
		}
		return nil
	})
}

// readsFrom reports whether any of a transform's objects lives in a connection.
func readsFrom(catalog *dataspace.Catalog, f *flow.Flow, connection string) bool {
	return slices.ContainsFunc(f.Objects(), func(item dataspace.Item) bool {
		return slices.ContainsFunc(catalog.Connections(item.Space, item.Object), func(name string) bool { return strings.EqualFold(name, connection) })
	})
}

// MissingObjects says, for each of a transform's inputs that the catalogue lacks, what is missing.
func (s *Store) MissingObjects(f *flow.Flow) (missing []error) {
	catalog, err := s.Spaces()
	if err != nil {
		return []error{err}
	}
	for _, input := range f.ObjectInputs(f.Nodes) {
		if err := catalog.Has(input.Item); err != nil {
			missing = append(missing, fmt.Errorf("%s: %w", input.Node, err))
		}
	}
	return missing
}

// AddLakeObject makes a table a DLO, if the table exists.
func (w *Workspace) AddLakeObject(ctx context.Context, object dataspace.LakeObject) error {
	if table, err := w.Engine.Describe(ctx, object.Connection, object.Table); err != nil {
		return err
	} else if !table.Exists {
		return fmt.Errorf("%s has no table %s. Check the name.", object.Connection, table.Name)
	}
	return w.EditSpaces(func(catalog *dataspace.Catalog) error {
		catalog.LakeObjects = append(catalog.LakeObjects, object)
		return nil
	})
}

// EditObject applies a change to a space, if one of its objects can then be read. It calls change twice, first for a local test.
func (w *Workspace) EditObject(ctx context.Context, item dataspace.Item, change func(*dataspace.Space) error) error {
	edit := func(catalog *dataspace.Catalog) error {
		s, err := catalog.Space(item.Space)
		if err != nil {
			return err
		}
		return cmp.Or(change(s), catalog.Check())
	}
	candidate, err := w.Spaces()
	if err != nil {
		return err
	} else if err := edit(candidate); err != nil {
		return err
	}
	if len(candidate.Connections(item.Space, item.Object)) > 0 { // a DMO may have no mapping yet
		if err := w.Engine.CheckObject(ctx, candidate, item); err != nil {
			return err
		}
	}
	return w.EditSpaces(edit)
}

// SetMember puts a DLO in a space or changes its filter there, if the filter compiles.
func (w *Workspace) SetMember(ctx context.Context, name string, member dataspace.Member) error {
	return w.EditObject(ctx, dataspace.Item{Space: name, Object: member.Object}, func(s *dataspace.Space) error {
		s.PutMember(member)
		return nil
	})
}
