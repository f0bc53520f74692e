package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine/dataspace"
)

func addSpaceCommand() *cobra.Command {
	command := &cobra.Command{Use: "add SPACE", Short: "Add an empty space", Args: cobra.ExactArgs(1)}
	zone := command.Flags().String("time-zone", "", "the time zone in which its filters are read (default UTC)")
	command.RunE = inWorkspace(func(c call) error {
		return c.EditSpaces(func(catalog *dataspace.Catalog) error {
			catalog.Spaces = append(catalog.Spaces, dataspace.Space{Name: c.args[0], TimeZone: *zone})
			return nil
		})
	})
	return command
}

func addLakeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "add-dlo NAME CONNECTION TABLE", Short: "Make a table a DLO, which is in no space yet", Args: cobra.ExactArgs(3),
		RunE: inWorkspace(func(c call) error {
			return c.AddLakeObject(c.ctx, dataspace.LakeObject{Name: c.args[0], Location: dataspace.Location{Connection: c.args[1], Table: c.args[2]}})
		}),
	}
}

func memberCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "member DLO --space SPACE --filter CONDITION", Short: "Put a DLO in a space, or change its filter there", Args: cobra.ExactArgs(1),
		Example: "  mescla spaces member web_customers --space europe --filter \"region = 'EU'\"",
	}
	name, filter := spaceFlag(command), command.Flags().String("filter", "", "the rows that the space sees; '' is all")
	cobra.CheckErr(command.MarkFlagRequired("filter"))
	command.RunE = inWorkspace(func(c call) error {
		member := dataspace.Member{Object: c.args[0], Filter: *filter}
		share, err := c.share(*name, member)
		if err == nil {
			err = c.SetMember(c.ctx, *name, member)
		}
		if err == nil {
			fmt.Printf("space %s: %s\n", *name, share)
		}
		return err
	})
	return command
}

// pairs splits arguments at their last equals sign.
func pairs(form string, args []string, take func(left, right string)) error {
	for _, arg := range args {
		at := strings.LastIndexByte(arg, '=')
		if at < 0 {
			return fmt.Errorf("%q has no equals sign. Write %s.", arg, form)
		}
		take(arg[:at], arg[at+1:])
	}
	return nil
}

func addModelCommand() *cobra.Command {
	command := &cobra.Command{Use: "add-dmo NAME FIELD=TYPE... --space SPACE", Short: "Add a DMO to a space", Args: cobra.MinimumNArgs(2)}
	name := spaceFlag(command)
	command.RunE = inWorkspace(func(c call) error {
		return c.EditObject(c.ctx, dataspace.Item{Space: *name, Object: c.args[0]}, func(s *dataspace.Space) error {
			model := dataspace.ModelObject{Name: c.args[0]}
			err := pairs("FIELD=TYPE", c.args[1:], func(field, kind string) {
				model.Columns = append(model.Columns, dataspace.Column{Name: field, Type: kind})
			})
			s.ModelObjects = append(s.ModelObjects, model)
			return err
		})
	})
	return command
}

func mapCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "map DLO DMO SOURCE=TARGET... --space SPACE", Short: "Map a member's fields onto a DMO's, in place of any earlier mapping of it", Args: cobra.MinimumNArgs(3),
	}
	name := spaceFlag(command)
	command.RunE = inWorkspace(func(c call) error {
		return c.EditObject(c.ctx, dataspace.Item{Space: *name, Object: c.args[1]}, func(s *dataspace.Space) error {
			model, mapping := s.Model(c.args[1]), dataspace.Mapping{Object: c.args[0]}
			if model == nil {
				return fmt.Errorf("the space %s has no DMO %q. Add it with mescla spaces add-dmo.", s.Name, c.args[1])
			}
			err := pairs("SOURCE=TARGET", c.args[2:], func(source, target string) {
				mapping.Fields = append(mapping.Fields, dataspace.Field{Source: source, Target: target})
			})
			model.PutMapping(mapping)
			return err
		})
	})
	return command
}

func removeItemCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "remove [OBJECT] [--space SPACE]", Short: "Remove a DLO, a space, or one object of a space. No table is dropped",
		Args: func(command *cobra.Command, args []string) error {
			name := command.Flag("space")
			if len(args) > 1 || len(args) == 1 && args[0] == "" || name.Value.String() == "" && (name.Changed || len(args) == 0) {
				return errors.New("name one object, one space, or both")
			}
			return nil
		},
	}
	name := command.Flags().String("space", "", "the space to remove, or to remove the object from")
	command.RunE = removing(command, func(c call, force bool) error {
		return c.RemoveFromSpaces(dataspace.Item{Space: *name, Object: strings.Join(c.args, "")}, force)
	})
	return command
}
