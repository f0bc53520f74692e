package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/storage"
)

func checkCommand() *cobra.Command {
	return checking("check FLOW", "List a flow's problems", func(f *flow.Flow, _ *engine.Report) {
		fmt.Println(f.Name + ": no problems")
	})
}

func sqlCommand() *cobra.Command {
	return checking("sql FLOW", "Print the statements that a run would execute", func(f *flow.Flow, report *engine.Report) {
		steps := report.Steps
		for _, node := range f.Nodes {
			if len(report.Steps) == 0 && f.Readers(node.Name) == 0 {
				steps = append(steps, report.StepsOf(node.Output(0))...)
			}
		}
		fmt.Print(engine.Script(steps))
	})
}

func checking(use, short string, show func(*flow.Flow, *engine.Report)) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(1)}
	command.RunE = withFlow(command, func(c call, f *flow.Flow, _ storage.RunHistoryKey) error {
		report, err := c.Engine.Check(c.ctx, f)
		if err != nil {
			return err
		}
		warnOf(report.Warnings)
		if err := report.Err(); err != nil {
			return err
		}
		show(f, report)
		return nil
	})
	return command
}

func warnOf(warnings []*engine.Problem) {
	for _, warning := range warnings {
		warn("Warning: " + warning.Error())
	}
}
