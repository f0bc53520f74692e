package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"mescla/engine/flow"
	"mescla/storage"
)

func versionsCommand() *cobra.Command {
	return group("versions", "List, add, choose and compare a stored flow's versions", listVersions(), newVersion(), compareVersions(), restoreVersion(),
		changingVersion("default FLOW N", "Choose the version that runs", "Version %d of %s is the default.\n", (*storage.Store).SetDefault),
		changingVersion("delete FLOW N", "Delete a version that is not the default", "Deleted version %d of %s.\n", (*storage.Store).DeleteVersion))
}

// numbered accepts a FLOW and then a version for each of numbers.
func numbered(numbers ...*versionNumber) cobra.PositionalArgs {
	return cobra.MatchAll(cobra.ExactArgs(1+len(numbers)), func(_ *cobra.Command, args []string) (err error) {
		for i, number := range numbers {
			err = cmp.Or(err, number.Set(args[1+i]))
		}
		return err
	})
}

func listVersions() *cobra.Command {
	command := &cobra.Command{Use: "list FLOW", Short: "List the versions", Args: cobra.ExactArgs(1)}
	format := formatFlag(command)
	command.RunE = withStored(func(_ call, entry storage.Entry) error { return format.print(entry.VersionRows()) })
	return command
}

func sayAdded(entry storage.Entry, err error) error {
	if err == nil {
		fmt.Printf("Added version %d of %s. The default is version %d.\n", entry.Loaded, entry.Name, entry.Default)
	}
	return err
}

func newVersion() *cobra.Command {
	command := &cobra.Command{Use: "new FLOW", Short: "Copy the default version, or the one that --version names", Args: cobra.ExactArgs(1)}
	version, note := versionFlag(command), command.Flags().String("note", "", "what the version is for")
	command.RunE = withStored(func(c call, entry storage.Entry) error {
		f, entry, err := c.LoadVersion(entry.ID, int(*version))
		if err != nil {
			return err
		}
		return sayAdded(c.AddVersion(entry.ID, f, cmp.Or(*note, fmt.Sprint("Copy of version ", entry.Loaded))))
	})
	return command
}

func restoreVersion() *cobra.Command {
	command := &cobra.Command{Use: "restore FLOW --run N", Short: "Add a version that is the flow as it was in a run", Args: cobra.ExactArgs(1)}
	run := command.Flags().Uint64("run", 0, "the run's number, from mescla runs")
	cobra.CheckErr(command.MarkFlagRequired("run"))
	command.RunE = withStored(func(c call, entry storage.Entry) error { return sayAdded(c.RestoreRun(entry.ID, *run)) })
	return command
}

func changingVersion(use, short, done string, change func(*storage.Store, uint64, int) (storage.Entry, error)) *cobra.Command {
	var version versionNumber
	return &cobra.Command{Use: use, Short: short, Args: numbered(&version), RunE: withStored(func(c call, entry storage.Entry) error {
		_, err := change(c.Store, entry.ID, int(version))
		if err == nil {
			fmt.Printf(done, version, entry.Name)
		}
		return err
	})}
}

func compareVersions() *cobra.Command {
	var first, second versionNumber
	command := &cobra.Command{Use: "compare FLOW N M", Short: "List the nodes, settings and parameters that differ", Args: numbered(&first, &second)}
	format := formatFlag(command)
	command.RunE = withStored(func(c call, entry storage.Entry) error {
		before, _, err := c.LoadVersion(entry.ID, int(first))
		after, _, other := c.LoadVersion(entry.ID, int(second))
		if err := cmp.Or(err, other); err != nil {
			return err
		}
		return format.print(flow.DifferenceRows(flow.Compare(before, after), "version "+first.String(), "version "+second.String()))
	})
	return command
}
