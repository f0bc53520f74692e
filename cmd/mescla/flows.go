package main

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"mescla/engine/flow"
	"mescla/storage"
)

func exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "export FLOW", Short: "Print a flow as a flow file", Args: cobra.ExactArgs(1),
		Example: "  mescla export daily_orders > daily_orders.flow.yaml",
	}
	command.RunE = withFlow(command, func(_ call, f *flow.Flow, _ storage.RunHistoryKey) error {
		_, err := os.Stdout.Write(flow.Encode(f))
		return err
	})
	return command
}

func flowsCommand() *cobra.Command {
	command := &cobra.Command{Use: "flows", Short: "List the workspace's flows", Args: cobra.NoArgs}
	trash := command.Flags().Bool("trash", false, "list those in the trash instead")
	format := formatFlag(command)
	command.RunE = inWorkspace(func(c call) error {
		entries, err := c.Flows()
		if err != nil {
			return err
		}
		var rows [][]string
		for _, entry := range entries {
			if entry.Trashed == *trash {
				rows = append(rows, []string{
					entry.Name, strconv.Itoa(entry.Default), entry.Modified.Local().Format(time.DateTime), entry.Version().Dir, entry.Lock.String(), entry.Link.Path,
				})
			}
		}
		return format.list([]string{"name", "default", "modified", "folder", "locked by", "linked to"}, rows)
	})
	return command
}

func sampleCommand() *cobra.Command {
	samples := storage.Samples()
	command := &cobra.Command{Use: "sample [NAME]", Short: "Add a sample flow and its tables to the workspace", Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs)}
	command.Long = command.Short + ". The first is the default.\n"
	for _, sample := range samples {
		command.ValidArgs = append(command.ValidArgs, sample.Flow)
		command.Long += fmt.Sprintf("\n  %-16s%s", sample.Flow, sample.Help)
	}
	command.RunE = inWorkspace(func(c call) error {
		sample := samples[0]
		if len(c.args) > 0 {
			sample = samples[slices.Index(command.ValidArgs, c.args[0])]
		}
		entry, err := sample.Install(c.Workspace, c.ctx)
		if err == nil {
			fmt.Printf("The workspace has the flow %s. %s\n", entry.Name, sample.Help)
		}
		return err
	})
	return command
}
