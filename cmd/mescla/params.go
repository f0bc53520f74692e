package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine/enum"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/storage"
)

func paramsCommand() *cobra.Command {
	return group("params", "List and edit a flow's parameters", listParams(), setParams(), renameParam(), removeParam())
}

func listParams() *cobra.Command {
	command := &cobra.Command{Use: "list FLOW", Short: "List the parameters, what they come to, and where they are used", Args: cobra.ExactArgs(1)}
	format := formatFlag(command)
	command.RunE = withFlow(command, func(c call, f *flow.Flow, _ storage.RunHistoryKey) error {
		f, err := c.Engine.Compute(c.ctx, f)
		if err != nil {
			return err
		}
		var rows [][]string
		users := f.References()
		for _, p := range f.Parameters {
			now, _ := f.Values().Find(p.Name)
			if now.Err != nil {
				warn(now.Err.Error())
			}
			rows = append(rows, []string{p.Name, enum.Of(p.Type).Name, p.Value, now.Text, strings.Join(users[p.Name], ", "), p.Description})
		}
		return format.list([]string{"name", "type", "value", "now", "used by", "description"}, rows)
	})
	return command
}

// editing completes a command that changes a stored flow's parameters. What change returns is a warning, once it is saved.
func editing(command *cobra.Command, change func(f *flow.Flow, args []string) (warning string, err error)) *cobra.Command {
	version := versionFlag(command)
	command.RunE = withStored(func(c call, entry storage.Entry) error {
		f, entry, err := c.LoadVersion(entry.ID, int(*version))
		if err != nil {
			return err
		}
		warning, err := change(f, c.args[1:])
		if err == nil {
			_, err = c.Save(entry, f)
		}
		if err == nil && warning != "" {
			warn(warning)
		}
		return err
	})
	return command
}

func setParams() *cobra.Command {
	typed := assignments{}
	command := &cobra.Command{
		Use: "set FLOW NAME=VALUE...", Short: "Add parameters to a stored flow, or change them",
		Example: "  mescla params set daily_orders env=dev\n  mescla params set daily_orders env=prod --set prod\n" +
			"  mescla params set daily_orders 'since=date_sub(current_date(), 7)' --expression",
		Args: cobra.MatchAll(cobra.MinimumNArgs(2), func(_ *cobra.Command, args []string) error {
			for _, arg := range args[1:] {
				if err := typed.Set(arg); err != nil {
					return fmt.Errorf("%q: %w", arg, err)
				}
			}
			return nil
		}),
	}
	flags := command.Flags()
	expression := flags.Bool("expression", false, "the value is a formula; without this flag a parameter keeps its type")
	description := flags.String("description", "", "what the parameter is for")
	set := flags.String("set", "", "save the values in this named set, and leave the parameters' own")
	command.MarkFlagsMutuallyExclusive("set", "expression")
	command.MarkFlagsMutuallyExclusive("set", "description")
	return editing(command, func(f *flow.Flow, _ []string) (string, error) {
		if *set != "" {
			return "", f.SaveSet(*set, parameter.Given(typed))
		}
		for _, name := range parameter.Given(typed).Names() {
			if f.Parameter(name) == nil {
				f.Parameters = append(f.Parameters, parameter.Parameter{Name: name})
			}
			p := f.Parameter(name)
			if p.Value = typed[name]; flags.Changed("expression") {
				p.Type = map[bool]parameter.Type{true: parameter.Expression}[*expression]
			}
			if flags.Changed("description") {
				p.Description = *description
			}
		}
		return "", f.SetParameters(f.Parameters, nil)
	})
}

func position(f *flow.Flow, name string) (int, error) {
	at := slices.Index(f.Values().Names(), name)
	if at < 0 {
		return 0, fmt.Errorf("%s has no parameter %q. Run mescla params list to see them.", f.Name, name)
	}
	return at, nil
}

func renameParam() *cobra.Command {
	command := &cobra.Command{Use: "rename FLOW NAME NEW_NAME", Short: "Rename a parameter, and rewrite its references", Args: cobra.ExactArgs(3)}
	return editing(command, func(f *flow.Flow, args []string) (string, error) {
		at, err := position(f, args[0])
		if err != nil {
			return "", err
		}
		parameters := slices.Clone(f.Parameters)
		parameters[at].Name = args[1]
		return "", f.SetParameters(parameters, map[string]string{args[0]: args[1]})
	})
}

func removeParam() *cobra.Command {
	command := &cobra.Command{Use: "remove FLOW NAME", Short: "Remove a parameter; its references are no longer replaced", Args: cobra.ExactArgs(2)}
	return editing(command, func(f *flow.Flow, args []string) (warning string, err error) {
		at, err := position(f, args[0])
		if err != nil {
			return "", err
		}
		if users := f.References()[args[0]]; len(users) > 0 {
			warning = "These still refer to " + args[0] + ", which is no longer replaced: " + strings.Join(users, ", ")
		}
		return warning, f.SetParameters(slices.Delete(slices.Clone(f.Parameters), at, at+1), nil)
	})
}
