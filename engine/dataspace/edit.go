package dataspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// PutMember adds a member, or replaces its filter.
func (s *Space) PutMember(member Member) { s.Members = put(s.Members, member) }

// PutModel adds a DMO, or replaces the one that has its name.
func (s *Space) PutModel(model ModelObject) { s.ModelObjects = put(s.ModelObjects, model) }

// PutMapping maps a DLO, or replaces its mapping.
func (o *ModelObject) PutMapping(mapping Mapping) { o.Mappings = put(o.Mappings, mapping) }

// PutField chooses the source of one of the DMO's fields. An empty source leaves that NULL.
func (m *Mapping) PutField(field Field) {
	m.Fields = slices.DeleteFunc(put(m.Fields, field), func(field Field) bool { return field.Source == "" })
}

// Item names a space, a DLO (with no Space), or a member or DMO of a space.
type Item struct{ Space, Object string }

func (i Item) String() string {
	switch {
	case i.Object == "":
		return "the space " + i.Space
	case i.Space == "":
		return "the DLO " + i.Object
	}
	return i.Object + " in the space " + i.Space
}

// Covers reports whether another item goes when this one does.
func (i Item) Covers(other Item) bool {
	return (i.Space == "" || strings.EqualFold(i.Space, other.Space)) && (i.Object == "" || strings.EqualFold(i.Object, other.Object))
}

// Items lists all that can be removed.
func (c *Catalog) Items() []Item {
	var items []Item
	for _, object := range c.LakeObjects {
		items = append(items, Item{Object: object.Name})
	}
	for _, s := range c.Spaces {
		items = append(items, Item{Space: s.Name})
		for _, object := range append(s.MemberNames(), s.ModelNames()...) {
			items = append(items, Item{s.Name, object})
		}
	}
	return items
}

// Has returns why the catalogue lacks an item, or nil.
func (c *Catalog) Has(item Item) error {
	if item.Space == "" {
		_, err := c.Lake(item.Object)
		return err
	}
	s, err := c.Space(item.Space)
	if err == nil && item.Object != "" && s.Member(item.Object) == nil && s.Model(item.Object) == nil {
		return s.Lacks(item.Object)
	}
	return err
}

// Remove takes an item out, with the memberships, mappings and DMOs that rest on it, which it lists. No table is dropped.
func (c *Catalog) Remove(item Item) (lost []string, err error) {
	if err := c.Has(item); err != nil {
		return nil, err
	} else if item.Object == "" && strings.EqualFold(item.Space, Default) {
		return nil, errors.New("the space default always exists. Remove its members instead.")
	}
	for i := range c.Spaces {
		lost = append(lost, c.Spaces[i].remove(item)...)
	}
	if item.Space == "" {
		c.LakeObjects = slices.DeleteFunc(c.LakeObjects, is[LakeObject](item.Object))
	} else if item.Object == "" {
		c.Spaces = slices.DeleteFunc(c.Spaces, is[Space](item.Space))
	}
	return lost, nil
}

func (s *Space) remove(item Item) (lost []string) {
	goes := func(object string, listed bool, as string) bool {
		covered := item.Covers(Item{s.Name, object})
		if covered && listed {
			lost = append(lost, as)
		}
		return covered
	}
	s.Members = slices.DeleteFunc(s.Members, func(m Member) bool {
		return goes(m.Object, item.Space == "" || item.Object == "", fmt.Sprintf("the member %s of the space %s", m.Object, s.Name))
	})
	s.ModelObjects = slices.DeleteFunc(s.ModelObjects, func(o ModelObject) bool { return goes(o.Name, item.Object == "", "the DMO "+o.Name) })
	for i, model := range s.ModelObjects {
		s.ModelObjects[i].Mappings = slices.DeleteFunc(model.Mappings, func(m Mapping) bool {
			return goes(m.Object, true, fmt.Sprintf("the mapping onto the DMO %s of the space %s", model.Name, s.Name))
		})
	}
	return lost
}

// Locations returns those of the DLOs and of the DMOs that are outputs.
func (c *Catalog) Locations() []*Location {
	var locations []*Location
	for i := range c.LakeObjects {
		locations = append(locations, &c.LakeObjects[i].Location)
	}
	for _, s := range c.Spaces {
		for i, model := range s.ModelObjects {
			if model.IsOutput() {
				locations = append(locations, &s.ModelObjects[i].Location)
			}
		}
	}
	return locations
}

// KeepOutputs adds what runs have registered in an older catalogue, which a file need not list.
func (c *Catalog) KeepOutputs(old *Catalog) {
	for _, object := range old.LakeObjects {
		switch listed := find(c.LakeObjects, object.Name); {
		case !object.IsOutput():
		case listed == nil:
			c.LakeObjects = append(c.LakeObjects, object)
		case !listed.IsOutput() && strings.EqualFold(listed.Connection, object.Connection) && strings.EqualFold(listed.Table, object.Table):
			listed.Location = object.Location
		}
	}
	for _, before := range old.Spaces {
		for _, model := range before.ModelObjects {
			if s := find(c.Spaces, before.Name); s != nil && model.IsOutput() && s.Model(model.Name) == nil {
				s.PutModel(model)
			}
		}
	}
}
