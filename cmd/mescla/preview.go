package main

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/schema"
	"mescla/storage"
)

func previewCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "preview FLOW NODE[.OUTPUT]",
		Short: "Print the data at one output, and write nothing",
		Example: "  mescla preview daily_orders changes\n  mescla preview daily_orders save --rows 0 --format csv\n" +
			"  mescla preview daily_orders changes --count\n  mescla preview daily_orders changes --profile amount",
		Args: cobra.ExactArgs(2),
	}
	rows := command.Flags().Uint32("rows", 100, "how many rows to print; 0 is all")
	count := command.Flags().Bool("count", false, "print only the number of all rows")
	field := command.Flags().String("profile", "", "print a `field`'s nulls, distinct values, range, commonest values and histogram")
	command.MarkFlagsMutuallyExclusive("rows", "count", "profile")
	format := formatFlag(command)
	command.PreRun = expectWork
	command.RunE = withFlow(command, func(c call, f *flow.Flow, _ storage.RunHistoryKey) error {
		if *count || command.Flags().Changed("profile") {
			facts, err := factsOf(c, f, *count, *field)
			if err != nil {
				return err
			}
			return format.print(facts)
		}
		out := format.printer(c.output())
		wire, err := c.Engine.Preview(c.ctx, f, flow.ParseRef(c.args[1]), int(*rows), out)
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		warnOf(wire.Warnings)
		if wire.Provisional {
			defer warn("The types are provisional: only the start of the file has been read.")
		}
		return out.End()
	})
	return command
}

// factsOf returns an output's count, or else a field's profile.
func factsOf(c call, f *flow.Flow, count bool, field string) (schema.Rows, error) {
	outputs, err := c.Engine.Outputs(c.ctx, f)
	if err != nil {
		return schema.Rows{}, err
	}
	ref := flow.ParseRef(c.args[1])
	if count {
		rows, err := outputs.Count(c.ctx, ref)
		return schema.Rows{Columns: schema.Columns{{Name: "rows", Type: schema.Of(schema.BigInt)}}, Values: [][]schema.Value{{countValue(rows)}}}, err
	}
	profile, err := outputs.Profile(c.ctx, ref, field)
	return profileRows(profile), err
}

func countValue(count int64) schema.Value { return schema.Text(strconv.FormatInt(count, 10)) }

func profileRows(profile engine.Profile) schema.Rows {
	rows := schema.Rows{Columns: schema.Columns{
		{Name: "fact", Type: schema.Of(schema.String)}, {Name: "least", Type: profile.Column.Type},
		{Name: "greatest", Type: profile.Column.Type}, {Name: "count", Type: schema.Of(schema.BigInt)},
	}}
	add := func(fact string, least, greatest schema.Value, count int64) {
		rows.Values = append(rows.Values, []schema.Value{schema.Text(fact), least, greatest, countValue(count)})
	}
	add("rows", profile.Least, profile.Greatest, profile.Rows)
	add("nulls", schema.Null, schema.Null, profile.Nulls)
	add("distinct", schema.Null, schema.Null, profile.Distinct)
	for _, bin := range profile.Top {
		add("top", schema.Text(bin.Least), schema.Text(bin.Greatest), bin.Rows)
	}
	for _, bin := range profile.Bins {
		add("bin", schema.Text(bin.Least), schema.Text(bin.Greatest), bin.Rows)
	}
	return rows
}
