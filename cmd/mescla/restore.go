package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"mescla/storage"
)

func restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use: "restore", Short: "Replace a damaged or missing workspace store by its latest intact backup, and keep the damaged file", Args: cobra.NoArgs,
		RunE: inWorkspace(func(c call) error {
			err := c.Verify()
			damaged, is := errors.AsType[*storage.CorruptionError](err)
			if !is {
				return cmp.Or(err, errors.New("the workspace is not damaged, so nothing was restored."))
			}
			kept, err := damaged.Restore()
			if err != nil {
				return err
			}
			message := "The workspace is as it was at " + damaged.Backup.Local().Format(time.DateTime) + "."
			if kept != "" {
				message += " The damaged file is " + kept
			}
			fmt.Println(message)
			return nil
		}),
	}
}
