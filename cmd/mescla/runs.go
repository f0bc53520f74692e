package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/storage"
)

func runsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "runs FLOW [RUN]", Short: "List a flow's past runs, the newest first, or show the steps of one", Args: cobra.RangeArgs(1, 2),
		Example: "  mescla runs daily_orders\n  mescla runs daily_orders 12 --sql",
	}
	most := command.Flags().Uint32("last", 20, "how many runs to list")
	asSQL := command.Flags().Bool("sql", false, "print the SQL that the run sent, in place of its steps")
	format := formatFlag(command)
	command.RunE = withFlow(command, func(c call, _ *flow.Flow, history storage.RunHistoryKey) error {
		if len(c.args) == 1 {
			runs, err := c.Runs(history, int(*most))
			if err != nil {
				return err
			}
			return format.print(storage.RunRows(runs))
		}
		run, err := c.pastRun(history)
		if err != nil {
			return err
		}
		if warn(printable(run.Summary())); *asSQL {
			fmt.Print(run.Script())
			return nil
		}
		return format.print(run.StepRows())
	})
	return command
}

func (c call) pastRun(history storage.RunHistoryKey) (storage.Run, error) {
	number, err := strconv.ParseUint(c.args[1], 10, 64)
	if err != nil {
		return storage.Run{}, fmt.Errorf("%q is not a run's number. Run mescla runs to list them.", c.args[1])
	}
	return c.PastRun(history, number)
}

func undoCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "undo FLOW RUN NODE", Short: "Restore a Delta table to its version before a write", Args: cobra.ExactArgs(3),
		Example: "  mescla undo daily_orders 12 save --yes",
	}
	confirmed := command.Flags().Bool("yes", false, "restore the table; without this, only say what would be restored")
	command.RunE = withFlow(command, func(c call, f *flow.Flow, history storage.RunHistoryKey) error {
		run, err := c.pastRun(history)
		if err != nil {
			return err
		}
		at := slices.IndexFunc(run.Outcomes, func(write engine.WriteResult) bool { return strings.EqualFold(write.Node, c.args[2]) })
		if at < 0 {
			return fmt.Errorf("run %d has no write by %s. It was: %s", run.Number, c.args[2], run.Summary())
		}
		write := run.Outcomes[at]
		if err := run.Undoable(write); err != nil {
			return err
		} else if !*confirmed {
			return fmt.Errorf("this would restore %s in %s to version %d. Add --yes to do it.", write.Target, write.Connection, write.Commit.Version-1)
		} else if err := c.Undo(c.ctx, f.Name, history, run, write); err != nil {
			return err
		}
		fmt.Printf("%s is back at the rows of version %d\n", write.Target, write.Commit.Version-1)
		return nil
	})
	return command
}
