package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine/dataspace"
	"mescla/engine/schema"
	"mescla/storage"
)

func spacesCommand() *cobra.Command {
	return group("spaces", "Manage data spaces, and see data through one",
		listSpacesCommand(), showObjectCommand(), querySpaceCommand(), applySpacesCommand(), exportSpacesCommand(),
		addSpaceCommand(), addLakeCommand(), memberCommand(), addModelCommand(), mapCommand(), removeItemCommand(), spacesSampleCommand())
}

func spaceFlag(command *cobra.Command) *string {
	name := command.Flags().String("space", "", "the space")
	cobra.CheckErr(command.MarkFlagRequired("space"))
	return name
}

func listSpacesCommand() *cobra.Command {
	command := &cobra.Command{Use: "list", Short: "List the spaces and their objects, and count the rows that each filter keeps", Args: cobra.NoArgs}
	only := command.Flags().String("space", "", "list only this space")
	uncounted := command.Flags().Bool("no-counts", false, "ask no database")
	format := formatFlag(command)
	command.RunE = inWorkspace(func(c call) error {
		catalog, err := c.Spaces()
		if err == nil && *only != "" {
			_, err = catalog.Space(*only)
		}
		if err != nil {
			return err
		}
		var rows [][]string
		var failures error
		for _, item := range catalog.Items() {
			if *only != "" && !strings.EqualFold(item.Space, *only) {
				continue
			}
			kind, definition, member := define(catalog, item)
			share := ""
			if member != nil && !*uncounted {
				share, err = c.share(item.Space, *member)
				failures = errors.Join(failures, err)
			}
			rows = append(rows, []string{item.Space, item.Object, kind, definition, share})
		}
		return errors.Join(format.list([]string{"space", "object", "kind", "definition", "rows"}, rows), failures)
	})
	return command
}

// define describes an item that the catalogue has.
func define(catalog *dataspace.Catalog, item dataspace.Item) (kind, definition string, member *dataspace.Member) {
	if item.Space == "" {
		lake, _ := catalog.Lake(item.Object)
		return "DLO", lake.String(), nil
	}
	s, _ := catalog.Space(item.Space)
	if model := s.Model(item.Object); model != nil {
		return "DMO", model.Definition(), nil
	} else if member = s.Member(item.Object); member != nil {
		return "member", member.Filter, member
	}
	return "space", s.TimeZone, nil
}

func (c call) share(name string, member dataspace.Member) (string, error) {
	share, err := c.Engine.CountMember(c.ctx, name, member)
	if err != nil {
		return "error", err
	}
	return share.String(), nil
}

// readingCommand makes a command that prints rows as one space sees them.
func readingCommand(command *cobra.Command, most uint32, read func(c call, name string, limit int, sink schema.Sink) error) *cobra.Command {
	name, format := spaceFlag(command), formatFlag(command)
	rows := command.Flags().Uint32("rows", most, "how many rows to print; 0 is all")
	command.Args = cobra.ExactArgs(1)
	command.RunE = inWorkspace(func(c call) error {
		out := format.printer(c.output())
		if err := read(c, *name, int(*rows), out); err != nil {
			return errors.Join(err, out.Flush())
		}
		return out.End()
	})
	return command
}

func showObjectCommand() *cobra.Command {
	command := &cobra.Command{Use: "show OBJECT --space SPACE", Short: "Print a DLO or a DMO as one space sees it"}
	return readingCommand(command, 100, func(c call, name string, limit int, sink schema.Sink) error {
		return c.Engine.ReadObject(c.ctx, dataspace.Item{Space: name, Object: c.args[0]}, limit, sink)
	})
}

func querySpaceCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "query SELECT --space SPACE", Short: "Run a SELECT over one space's objects",
		Example: "  mescla spaces query --space sample_europe 'SELECT city, sum(amount) AS total FROM sample_sale GROUP BY city'",
	}
	return readingCommand(command, 0, func(c call, name string, limit int, sink schema.Sink) error {
		return c.Engine.QuerySpace(c.ctx, name, c.args[0], limit, sink)
	})
}

func applySpacesCommand() *cobra.Command {
	command := &cobra.Command{Use: "apply FILE", Short: "Replace the catalogue with a file's; the transforms' outputs stay", Args: cobra.ExactArgs(1)}
	command.RunE = removing(command, func(c call, force bool) error {
		file, err := os.Open(c.args[0])
		if err != nil {
			return err
		}
		defer file.Close()
		catalog, err := dataspace.Decode(file)
		if err == nil {
			err = c.ApplySpaces(catalog, force)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", c.args[0], err)
		}
		fmt.Printf("The catalogue has %s and %s\n", schema.Count(int64(len(catalog.Spaces)), "space"), schema.Count(int64(len(catalog.LakeObjects)), "DLO"))
		return nil
	})
	return command
}

// removing is for a command that may take away what something uses.
func removing(command *cobra.Command, action func(c call, force bool) error) func(*cobra.Command, []string) error {
	force := command.Flags().Bool("force", false, "go ahead even if something uses what is removed")
	return inWorkspace(func(c call) error {
		err := action(c, *force)
		if _, inUse := errors.AsType[*storage.InUse](err); inUse {
			return fmt.Errorf("%w\nAdd --force to go ahead.", err)
		}
		return err
	})
}

func exportSpacesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "export", Short: "Print the catalogue's file", Args: cobra.NoArgs,
		RunE: inWorkspace(func(c call) error {
			catalog, err := c.Spaces()
			if err != nil {
				return err
			}
			return catalog.Encode(os.Stdout)
		}),
	}
}

func spacesSampleCommand() *cobra.Command {
	return &cobra.Command{
		Use: "sample", Short: "Add two sample spaces, and a transform of each kind", Args: cobra.NoArgs,
		RunE: inWorkspace(func(c call) error {
			_, err := c.InstallSpacesSample(c.ctx)
			if err == nil {
				fmt.Printf("Both %s and %s preview the space sample_europe. The first writes every city, and the second only that space's.\n",
					storage.SampleDLOTransform, storage.SampleDMOTransform)
			}
			return err
		}),
	}
}
