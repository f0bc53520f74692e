package dataspace

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/formula"
)

// Default is the space that every catalogue has.
const Default = "default"

// Catalog is a workspace's data objects and spaces.
type Catalog struct {
	LakeObjects []LakeObject `yaml:"lake_objects,omitempty"`
	Spaces      []Space      `yaml:"spaces,omitempty"`
}

// Location is where an object's table is.
type Location struct {
	Connection string `yaml:"connection,omitempty"`
	Table      string `yaml:"table,omitempty"`
	// MadeBy names the transform whose output the table is, if it is one.
	MadeBy string `yaml:"made_by,omitempty"`
	// Mark is what that transform wrote on the table as it created it.
	Mark string `yaml:"mark,omitempty"`
}

// IsOutput reports whether a transform makes the object.
func (l Location) IsOutput() bool { return l.MadeBy != "" }

// LakeObject is a DLO.
type LakeObject struct {
	Name     string `yaml:"name"`
	Location `yaml:",inline"`
}

// Space is one view of the data.
type Space struct {
	Name string `yaml:"name"`
	// TimeZone is the one in which the filters are read, whichever flow uses them. Empty is UTC.
	TimeZone     string        `yaml:"time_zone,omitempty"`
	Members      []Member      `yaml:"members,omitempty"`
	ModelObjects []ModelObject `yaml:"model_objects,omitempty"`
}

// Member is a DLO in a space.
type Member struct {
	Object string `yaml:"object"`
	Filter string `yaml:"filter,omitempty"`
}

// Filtered reports whether the member has a filter.
func (m Member) Filtered() bool { return strings.TrimSpace(m.Filter) != "" }

// ModelObject is a DMO. It has columns and mappings, or else it is an output and has a location.
type ModelObject struct {
	Name     string    `yaml:"name"`
	Columns  []Column  `yaml:"columns,omitempty,flow"`
	Mappings []Mapping `yaml:"mappings,omitempty"`
	Location `yaml:",inline"`
}

// Column is a field of a DMO.
type Column struct {
	Name string `yaml:"name"`
	Type string `yaml:"type"`
}

// Mapping puts a member's rows into a DMO.
type Mapping struct {
	Object string  `yaml:"object"`
	Fields []Field `yaml:"fields,omitempty,flow"`
}

// Field fills a DMO's field from a DLO's.
type Field struct {
	Source string `yaml:"source"`
	Target string `yaml:"target"`
}

type named interface{ name() string }

func (o LakeObject) name() string  { return o.Name }
func (s Space) name() string       { return s.Name }
func (m Member) name() string      { return m.Object }
func (o ModelObject) name() string { return o.Name }
func (c Column) name() string      { return c.Name }
func (m Mapping) name() string     { return m.Object }
func (f Field) name() string       { return f.Target }

func is[T named](name string) func(T) bool {
	return func(item T) bool { return strings.EqualFold(item.name(), name) }
}

func find[T named](items []T, name string) *T {
	if at := slices.IndexFunc(items, is[T](name)); at >= 0 {
		return &items[at]
	}
	return nil
}

// put replaces the item that has the new one's name, or adds the new one.
func put[T named](items []T, item T) []T {
	if old := find(items, item.name()); old != nil {
		*old = item
		return items
	}
	return append(items, item)
}

func names[T named](items []T) []string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = item.name()
	}
	return list
}

func remedy(name string, known []string, otherwise string) string {
	if near := formula.Nearest(name, known); near != "" {
		return "Did you mean " + near + "?"
	}
	return otherwise
}

// SpaceNames lists the spaces.
func (c *Catalog) SpaceNames() []string { return names(c.Spaces) }

// LakeNames lists the DLOs.
func (c *Catalog) LakeNames() []string { return names(c.LakeObjects) }

// Space returns the space that has a name.
func (c *Catalog) Space(name string) (*Space, error) {
	if name == "" {
		return nil, errors.New("choose a space.")
	} else if s := find(c.Spaces, name); s != nil {
		return s, nil
	}
	return nil, fmt.Errorf("there is no space %q. %s", name, remedy(name, c.SpaceNames(), "Choose another, or add it under Spaces."))
}

// Lake returns the DLO that has a name.
func (c *Catalog) Lake(name string) (*LakeObject, error) {
	if object := find(c.LakeObjects, name); object != nil {
		return object, nil
	}
	return nil, fmt.Errorf("there is no DLO %q. %s", name, remedy(name, c.LakeNames(), "Add it under Spaces, or run the transform that makes it."))
}

// Owner returns the first space that has a DMO of a name, or nil.
func (c *Catalog) Owner(model string) *Space {
	if at := slices.IndexFunc(c.Spaces, func(s Space) bool { return s.Model(model) != nil }); at >= 0 {
		return &c.Spaces[at]
	}
	return nil
}

// Member returns a DLO's membership, or nil.
func (s *Space) Member(object string) *Member { return find(s.Members, object) }

// Model returns a DMO, or nil.
func (s *Space) Model(name string) *ModelObject { return find(s.ModelObjects, name) }

// MemberNames lists the space's DLOs.
func (s *Space) MemberNames() []string { return names(s.Members) }

// ModelNames lists the space's DMOs.
func (s *Space) ModelNames() []string { return names(s.ModelObjects) }

// Lacks is the error for an object that is not in the space.
func (s *Space) Lacks(object string) error {
	known := append(s.MemberNames(), s.ModelNames()...)
	return fmt.Errorf("%s is not in the space %s. %s", object, s.Name, remedy(object, known, "Add it to the space, or choose another."))
}

// Mapping returns how a DLO is mapped onto the DMO, or nil.
func (o *ModelObject) Mapping(object string) *Mapping { return find(o.Mappings, object) }

// Source returns the field that fills one of the DMO's, or nothing.
func (m *Mapping) Source(target string) string {
	if field := find(m.Fields, target); field != nil {
		return field.Source
	}
	return ""
}

// Connections returns those that an object's rows come from. Only a DMO needs its space.
func (c *Catalog) Connections(space, object string) []string {
	if lake := find(c.LakeObjects, object); lake != nil {
		return []string{lake.Connection}
	}
	s := find(c.Spaces, space)
	if s == nil || s.Model(object) == nil {
		return nil
	} else if model := s.Model(object); model.IsOutput() {
		return []string{model.Connection}
	}
	var connections []string
	for _, mapping := range s.Model(object).Mappings {
		connections = append(connections, c.Connections("", mapping.Object)...)
	}
	return connections
}

// String describes the location to a person.
func (l Location) String() string {
	if l.IsOutput() {
		return l.Table + " in " + l.Connection + ", the output of " + l.MadeBy
	}
	return l.Table + " in " + l.Connection
}

// Definition says to a person where the DMO's rows come from.
func (o *ModelObject) Definition() string {
	switch {
	case o.IsOutput():
		return o.String()
	case len(o.Mappings) == 0:
		return "nothing is mapped yet"
	}
	return strings.Join(names(o.Mappings), " + ")
}
