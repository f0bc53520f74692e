package dataspace

import (
	"fmt"
	"strings"

	"mescla/engine/lazy"
)

// Output is the object that a transform writes: a DMO if it has a Space, and else a DLO.
type Output struct {
	Item
	Location
}

var notInTableName = lazy.Regexp(`[ -]`)

// OutputOf returns what a transform would write as an item in a connection. Its Mark is empty if it is not registered yet.
// It fails if the name is another's.
func (c *Catalog) OutputOf(transform string, item Item, connection string) (Output, error) {
	fresh := Output{item, Location{Connection: connection, Table: item.Object, MadeBy: transform}}
	if item.Space != "" {
		fresh.Table = notInTableName().ReplaceAllString(item.Space, "_") + "__" + item.Object
	}
	old, err := c.locate(item)
	switch {
	case err != nil || old == nil:
		return fresh, err
	case !old.IsOutput():
		return fresh, fmt.Errorf("%s exists, and no transform made it. Give the output another name.", item)
	case !strings.EqualFold(old.MadeBy, transform):
		return fresh, fmt.Errorf("%s is the output of the transform %s. Give this output another name.", item, old.MadeBy)
	case !strings.EqualFold(old.Connection, connection):
		return fresh, fmt.Errorf("%s lives in %s, and these rows are in %s. Give the output another name, or remove the object under Spaces.", item, old.Connection, connection)
	}
	return Output{item, *old}, nil
}

// locate returns the location of the object that has an output's name, or nil if the name is free.
func (c *Catalog) locate(item Item) (*Location, error) {
	if err := CheckObjectName(item.Object); err != nil {
		return nil, err
	}
	lake, owner := find(c.LakeObjects, item.Object), c.Owner(item.Object)
	switch {
	case item.Space == "" && lake != nil:
		return &lake.Location, nil
	case item.Space == "" && owner != nil:
		return nil, fmt.Errorf("%s is a DMO of the space %s, and a DLO transform writes DLOs. Give the output another name.", item.Object, owner.Name)
	case item.Space == "":
		return nil, nil
	case lake != nil:
		return nil, fmt.Errorf("%s is a DLO, and a DMO transform writes DMOs. Give the output another name.", lake.Name)
	}
	s, err := c.Space(item.Space)
	if err != nil || s.Model(item.Object) == nil {
		return nil, err
	}
	return &s.Model(item.Object).Location, nil
}

// Register enters an output whose table has been written. A new DLO is in no space.
func (c *Catalog) Register(output Output) error {
	if _, err := c.OutputOf(output.MadeBy, output.Item, output.Connection); err != nil {
		return err
	} else if output.Space == "" {
		c.LakeObjects = put(c.LakeObjects, LakeObject{output.Object, output.Location})
	} else {
		find(c.Spaces, output.Space).PutModel(ModelObject{Name: output.Object, Location: output.Location})
	}
	return nil
}
