package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func queryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "query CONNECTION SQL",
		Short:   "Run one SQL statement",
		Example: "  mescla query local 'SELECT status, count(*) FROM samples.sales.orders GROUP BY status'",
		Args:    cobra.ExactArgs(2),
	}
	format := formatFlag(command)
	command.PreRun = expectWork
	command.RunE = inWorkspace(func(c call) error {
		out := format.printer(c.output())
		if err := c.Engine.Query(c.ctx, c.args[0], c.args[1], out); err != nil {
			return errors.Join(err, out.Flush())
		}
		return out.End()
	})
	return command
}
