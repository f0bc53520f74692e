package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"mescla/engine/flow"
	"mescla/storage"
)

func importCommand() *cobra.Command {
	command := &cobra.Command{Use: "import FILE", Short: "Store a flow file in the workspace, as a further version if its name exists", Args: cobra.ExactArgs(1)}
	asDefault := command.Flags().Bool("default", false, "make a further version the default")
	connections, dirs := assignments{}, assignments{}
	command.Flags().Var(connections, "connection", "use the connection VALUE where the flow names NAME")
	command.Flags().Var(dirs, "folder", "use the folder VALUE for the missing folder NAME")
	command.RunE = inWorkspace(func(c call) error {
		f, err := c.readFlow(c.args[0])
		if err == nil {
			err = redirect(f, connections, dirs)
		}
		if err != nil {
			return err
		}
		entry, err := c.Import(f, "Imported from "+filepath.Base(c.args[0]))
		if err == nil && *asDefault {
			_, err = c.SetDefault(entry.ID, entry.Loaded)
		}
		if err != nil {
			return err
		}
		if fmt.Printf("Imported %s as version %d\n", entry.Name, entry.Loaded); !entry.IsDefault() && !*asDefault {
			warn(fmt.Sprintf("Version %d still runs by default. To change that: mescla versions default %s %d", entry.Default, entry.Name, entry.Loaded))
		}
		c.askForMissing(f)
		return nil
	})
	return command
}

func redirect(f *flow.Flow, connections, dirs assignments) error {
	for from, to := range connections {
		if !f.ReplaceConnection(from, to) {
			return fmt.Errorf("the flow names no connection %q. Check --connection.", from)
		}
	}
	for from, to := range dirs {
		to, err := filepath.Abs(to)
		if err != nil {
			return err
		} else if !f.ReplaceDir(f.Absolute(from), to) {
			return fmt.Errorf("the flow has no file in %s. Check --folder.", from)
		}
	}
	return nil
}

func (c call) askForMissing(f *flow.Flow) {
	for _, name := range c.MissingConnections(f) {
		warn(fmt.Sprintf("The connection %[1]s is missing. Add it with mescla connections add, or import again with --connection %[1]s=OTHER.", name))
	}
	for _, missing := range c.MissingObjects(f) {
		warn("Warning: " + missing.Error())
	}
	for _, dir := range f.MissingDirs() {
		warn(fmt.Sprintf("The folder %[1]s is missing. Create it, or import again with --folder %[1]s=OTHER.", dir))
	}
}

func linkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "link FLOW FILE", Short: "Keep a flow file in step with a stored flow's default version", Args: cobra.ExactArgs(2),
		RunE: withStored(func(c call, entry storage.Entry) error {
			path, err := filepath.Abs(c.args[1])
			if err == nil {
				_, err = c.Link(entry.ID, path)
			}
			return err
		}),
	}
}

func unlinkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unlink FLOW", Short: "Stop keeping a flow file in step; the file stays", Args: cobra.ExactArgs(1),
		RunE: withStored(func(c call, entry storage.Entry) error {
			_, err := c.Link(entry.ID, "")
			return err
		}),
	}
}

// checkLink warns of a linked file that is not in step, with what differs.
func (c call) checkLink(id uint64) {
	theirs, err := c.ReadExternalChange(id)
	if err != nil {
		warn("Warning: " + err.Error())
	} else if theirs == nil {
		return
	} else if own, entry, err := c.Load(id); err == nil {
		warn(fmt.Sprintf("Warning: %[1]s has changed outside, and is not used. To take it as a version: mescla import %[1]s --default", entry.Link.Path))
		for _, d := range flow.Compare(own, theirs) {
			warn(printable(fmt.Sprintf("  %s %s: %q here, %q in the file", d.Subject, d.Setting, d.Before, d.After)))
		}
	}
}
