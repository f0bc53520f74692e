package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/engine/relation"
	"mescla/engine/tool"
)

// ObjectStore keeps the catalogue of data spaces.
type ObjectStore interface {
	// Spaces returns a copy of the catalogue.
	Spaces() (*dataspace.Catalog, error)
	// EditSpaces applies a change whole, or not at all.
	EditSpaces(change func(*dataspace.Catalog) error) error
	// Identity is the same for the life of a workspace, and differs from every other's.
	Identity() (string, error)
}

// Spaces returns the catalogue as it is now.
func (e *Engine) Spaces() (*dataspace.Catalog, error) {
	if e.config.Objects == nil {
		return nil, errors.New("this engine has no store of data spaces.")
	}
	return e.config.Objects.Spaces()
}

// spaces reads the catalogue once, so that all of a flow's nodes see the same.
func (c *compiler) spaces() (catalog *dataspace.Catalog, err error) {
	if c.catalog == nil {
		c.catalog, err = c.session.Spaces()
	}
	return c.catalog, err
}

func (c *compiler) InTransform() bool { return c.flow.Transform != flow.Plain }

func (c *compiler) ReadObject(object, previewSpace string) (*relation.Relation, error) {
	catalog, err := c.spaces()
	if err != nil {
		return nil, err
	} else if c.flow.Transform == flow.DMOTransform {
		return c.readModel(catalog, object, previewSpace)
	} else if owner := catalog.Owner(object); owner != nil {
		return nil, fmt.Errorf("%s is a DMO of the space %s, and a DLO transform reads only DLOs. Choose a DLO, or make a DMO transform.", object, owner.Name)
	}
	lake, err := catalog.Lake(object)
	if err != nil {
		return nil, err
	} else if c.session.previewing {
		return c.previewLake(catalog, lake.Name, previewSpace)
	}
	whole, err := tool.WholeTable(c, lake.Name, lake.Location)
	if err == nil && c.session.warnOnParameterMismatch {
		if _, unseen := c.previewLake(catalog, lake.Name, previewSpace); unseen != nil {
			c.warn(errors.New("there is no preview, though a run takes all rows: " + unseen.Error()))
		}
	}
	return whole, err
}

func (c *compiler) readModel(catalog *dataspace.Catalog, object, previewSpace string) (*relation.Relation, error) {
	s, err := catalog.Space(c.flow.Space)
	if _, notLake := catalog.Lake(object); notLake == nil {
		return nil, fmt.Errorf("%s is a DLO, and a DMO transform reads only the DMOs of its space. Map it onto one, or make a DLO transform.", object)
	} else if err != nil {
		return nil, err
	} else if previewSpace != "" {
		return nil, fmt.Errorf("a DMO transform has one space, here %s, and its nodes choose none. Remove preview_space.", s.Name)
	}
	return tool.View{Catalog: catalog, Space: s}.Rows(c, object)
}

func (c *compiler) previewLake(catalog *dataspace.Catalog, object, name string) (*relation.Relation, error) {
	if name == "" {
		return nil, fmt.Errorf("choose the space to preview %s in.", object)
	}
	s, err := catalog.Space(name)
	if err != nil {
		return nil, err
	}
	for _, other := range c.flow.ObjectInputs(c.flow.Nodes) {
		if other.Space != "" && !strings.EqualFold(other.Space, name) {
			return nil, fmt.Errorf("it is previewed in the space %s, and %s in %s. Choose one space for all inputs.", s.Name, other.Node, other.Space)
		}
	}
	rows, err := tool.View{Catalog: catalog, Space: s}.Rows(c, object)
	if err == nil && c.session.previewing && s.Member(object).Filtered() {
		c.warn(fmt.Errorf("space %s: only the rows where %s; a run processes all rows", s.Name, strings.Join(strings.Fields(s.Member(object).Filter), " ")))
	}
	return rows, err
}

// checkInputsUnwritten rejects each output whose table an input reads, by whatever name.
func (c *compiler) checkInputsUnwritten(nodes []*flow.Node) {
	for _, made := range c.made {
		at := slices.IndexFunc(nodes, func(node *flow.Node) bool {
			_, is := node.Tool.(*tool.ObjectInput)
			return is && c.outputs[node.Name] != nil && scans(c.outputs[node.Name][0], made.table)
		})
		if at >= 0 {
			delete(c.outputs, made.node)
			c.effects = slices.DeleteFunc(c.effects, func(effect *relation.Relation) bool { return effect.Node == made.node })
			c.problems = append(c.problems, &Problem{Node: made.node, Err: fmt.Errorf(
				"%s reads the table of %s, and a transform cannot write its own input. Give the output another name.", nodes[at].Name, made.Object)})
		}
	}
}

func scans(rows *relation.Relation, table string) (found bool) {
	rows.Walk(func(r *relation.Relation) {
		scan, is := r.Op.(*relation.Scan)
		found = found || is && strings.EqualFold(scan.Table.SQL, table)
	})
	return found
}
