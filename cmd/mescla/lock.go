package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"mescla/storage"
)

func lockCommand() *cobra.Command {
	command := &cobra.Command{Use: "lock FLOW", Short: "Keep other users from editing a stored flow until you unlock it", Args: cobra.ExactArgs(1)}
	takeOver := command.Flags().Bool("take-over", false, "take the lock from the user who holds it")
	command.RunE = withStored(func(c call, entry storage.Entry) (err error) {
		if *takeOver {
			entry, err = c.TakeOver(entry.ID, true)
		} else {
			entry, err = c.Lock(entry.ID)
		}
		if err == nil {
			fmt.Printf("%s is locked by %s.\n", entry.Name, entry.Lock)
		}
		return err
	})
	return command
}

func unlockCommand() *cobra.Command {
	return &cobra.Command{Use: "unlock FLOW", Short: "Free your lock on a stored flow", Args: cobra.ExactArgs(1), RunE: withStored(func(c call, entry storage.Entry) error {
		_, err := c.Unlock(entry.ID)
		if err == nil {
			fmt.Println(entry.Name + " is not locked.")
		}
		return err
	})}
}
