package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"mescla/storage"
)

// The exit statuses.
const (
	done    = 0
	failed  = 1
	misused = 2
)

// A failure is an error of the flow or the data. Any other error is a misuse of the command.
type failure struct{ error }

func execute(ctx context.Context) int {
	root := &cobra.Command{
		Use:           "mescla",
		Short:         "Check, preview and run Mescla flows",
		Long:          "Check, preview and run Mescla flows.\n\nFLOW is the path of a flow file, or the name of a flow in the workspace.",
		Version:       versionText(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().String("workspace", "", "the workspace's folder (default $MESCLA_HOME, else your data folder)")
	root.AddCommand(runCommand(), planCommand(), previewCommand(), checkCommand(), sqlCommand(), queryCommand(), runsCommand(),
		testCommand(), snapshotCommand(), undoCommand(),
		importCommand(), convertCommand(), exportCommand(), flowsCommand(), connectionsCommand(), sampleCommand(),
		paramsCommand(), versionsCommand(), lockCommand(), unlockCommand(), linkCommand(), unlinkCommand(), spacesCommand(),
		restoreCommand(), cacheCommand(), versionCommand())
	addHelp(root)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return done
	}
	if _, is := errors.AsType[failure](err); is {
		fmt.Fprintln(os.Stderr, err)
		return failed
	}
	fmt.Fprintf(os.Stderr, "%v\nRun '%s --help' for how to use it.\n", err, command.CommandPath())
	return misused
}

// A call is one use of a command.
type call struct {
	*storage.Workspace
	ctx  context.Context
	args []string
}

func inWorkspace(action func(call) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		workspace, err := storage.Open(command.Flag("workspace").Value.String(), warn, signInOptions()...)
		if err == nil {
			workspace.GiveUp = command.Context().Done()
			if warning := workspace.Warning(); warning != "" {
				warn(warning)
			}
			err = errors.Join(action(call{workspace, command.Context(), args}), workspace.Close())
		}
		if errors.Is(err, context.Canceled) {
			err = errors.New("cancelled.")
		}
		if err != nil {
			return failure{err}
		}
		return nil
	}
}

func (c call) find(name string) (storage.Entry, error) {
	entry, found, err := c.Find(name)
	if err == nil && !found {
		err = fmt.Errorf("the workspace has no flow %q. Run mescla flows to list them.", name)
	}
	return entry, err
}

func warn(message string) { fmt.Fprintln(os.Stderr, message) }
