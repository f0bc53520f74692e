package main

import (
	"strings"

	"github.com/spf13/cobra"

	"mescla/storage"
)

// examples are those of the commands that have none of their own, by the words after "mescla".
var examples = map[string][]string{
	"":                   {"sample", "plan daily_orders", "run daily_orders", "completion bash --help"},
	"check":              {"check daily_orders"},
	"sql":                {"sql daily_orders > daily_orders.sql"},
	"import":             {"import prices.flow.yaml"},
	"flows":              {"flows", "flows --trash --format json"},
	"sample":             {"sample", "sample change_feed"},
	"lock":               {"lock daily_orders"},
	"unlock":             {"unlock daily_orders"},
	"link":               {"link daily_orders flows/daily_orders.flow.yaml"},
	"unlink":             {"unlink daily_orders"},
	"restore":            {"restore --workspace ~/mescla"},
	"cache":              {"cache size", "cache clear"},
	"version":            {"version"},
	"connections":        {"connections add archive duckdb:archive.duckdb", "connections test archive"},
	"connections rename": {"connections rename archive history"},
	"params":             {"params list daily_orders", "params set daily_orders env=dev"},
	"params rename":      {"params rename daily_orders env stage"},
	"versions":           {"versions list daily_orders", "versions new daily_orders", "versions compare daily_orders 1 2"},
	"versions restore":   {"versions restore daily_orders --run 12"},
	"spaces":             {"spaces sample", "spaces list"},
	"spaces add-dlo":     {"spaces add-dlo web_customers local shop.customers"},
	"spaces add-dmo":     {"spaces add-dmo customer id=bigint name=string --space europe"},
}

// addHelp gives a command and those under it their examples, and the completion of flows' and connections' names.
func addHelp(command *cobra.Command) {
	if lines := examples[strings.TrimSpace(strings.TrimPrefix(command.CommandPath(), "mescla"))]; lines != nil {
		command.Example = "  mescla " + strings.Join(lines, "\n  mescla ")
	}
	if words := strings.Fields(command.Use); len(words) > 1 && (words[1] == "FLOW" || words[1] == "CONNECTION") {
		command.ValidArgsFunction = func(command *cobra.Command, args []string, start string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return storedNames(command, words[1], start), cobra.ShellCompDirectiveDefault
		}
	}
	for _, child := range command.Commands() {
		addHelp(child)
	}
}

// storedNames has nowhere to report a failure, which the command itself will.
func storedNames(command *cobra.Command, kind, start string) (names []string) {
	workspace, err := storage.Open(command.Flag("workspace").Value.String(), func(string) {})
	if err != nil {
		return nil
	}
	defer workspace.Close()
	offer := func(name string) {
		if strings.HasPrefix(name, start) {
			names = append(names, name)
		}
	}
	if kind == "CONNECTION" {
		connections, _ := workspace.Engine.Connections()
		for _, connection := range connections {
			offer(connection.Name)
		}
		return names
	}
	entries, _ := workspace.Flows()
	for _, entry := range entries {
		if !entry.Trashed {
			offer(entry.Name)
		}
	}
	return names
}
