package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/storage"
)

func testCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "test FLOW", Short: "Run a flow's tests on this computer, with stand-ins for its tables", Args: cobra.ExactArgs(1),
		Long: "Run a flow's tests on this computer, with stand-ins for its tables. No warehouse is asked, and no table or file is changed.\n\n" +
			"A flow with no tests is run once with its stand-ins and your snapshots, and its changes are shown.",
		Example: "  mescla test prices.flow.yaml --junit results.xml\n  mescla test daily_orders --given orders=before.csv\n  mescla test daily_orders --save 'late orders are kept'",
	}
	flags, given := command.Flags(), assignments{}
	junit := flags.String("junit", "", "also write the results to this file, as JUnit XML")
	only := flags.String("only", "", "run only the test with this name")
	try := flags.Bool("try", false, "run with the stand-ins and show the changes, even if the flow has tests")
	flags.Var(given, "given", "a table or node, and the file that stands in for it; implies --try, and may be repeated")
	save := flags.String("save", "", "run with the stand-ins, and save the result as a test with this name")
	withSnapshots := flags.Bool("with-warehouse-rows", false, "let --save put the rows of snapshots into files")
	command.MarkFlagsMutuallyExclusive("only", "try", "save")
	command.MarkFlagsMutuallyExclusive("only", "given")
	command.RunE = withFlow(command, func(c call, f *flow.Flow, history storage.RunHistoryKey) error {
		tests := f.Tests
		for _, key := range parameter.Given(given).Names() {
			path, _ := filepath.Abs(given[key])
			f.StandIns = f.StandIns.With(flow.Table{Key: key, Path: parameter.Escape(path)})
		}
		switch {
		case flags.Changed("save"):
			test, err := c.saveTest(f, history, *save, *withSnapshots)
			if tests = []flow.Test{test}; err != nil {
				return err
			}
		case *only != "" && f.Test(*only) == nil:
			return fmt.Errorf("the flow has no test %q. Run mescla test without --only to see them all.", *only)
		case *only != "":
			tests = []flow.Test{*f.Test(*only)}
		case *try || len(given) > 0 || len(tests) == 0:
			testResult := c.Engine.RunWithFixtures(c.ctx, f, showProgress)
			return errors.Join(printTryOut(testResult), writeJUnit(*junit, f.Name, []engine.TestResult{testResult}))
		}
		testResults, err := c.runTests(f, tests)
		return errors.Join(err, writeJUnit(*junit, f.Name, testResults))
	})
	return command
}

func printTryOut(testResult engine.TestResult) error {
	showStatus("")
	for _, standIn := range testResult.StandIns {
		if standIn.Source != "" {
			warn(printable("For " + standIn.Key + ": " + standIn.Source))
		}
	}
	if errors.Is(testResult.Err, engine.ErrNoFixture) {
		return fmt.Errorf("%w\nUse --given NAME=FILE, or mescla snapshot.", testResult.Err)
	}
	return errors.Join(testResult.Err, printOutcomes(testResult.Outcomes, shownRows), printRefused(testResult.Err, shownRows))
}

func (c call) runTests(f *flow.Flow, tests []flow.Test) (testResults []engine.TestResult, err error) {
	failures := 0
	for _, test := range tests {
		testResult := c.Engine.Test(c.ctx, f, test, showProgress)
		if showStatus(""); c.ctx.Err() != nil {
			return testResults, c.ctx.Err()
		}
		if testResults = append(testResults, testResult); testResult.Err == nil {
			fmt.Println("passed:", printable(test.Name))
			continue
		}
		failures++
		fmt.Print("FAILED: ", printable(test.Name), "\n", explanation(testResult))
	}
	if failures > 0 {
		return testResults, fmt.Errorf("%d of %s failed.", failures, schema.Count(int64(len(tests)), "test"))
	}
	return testResults, nil
}

// explanation says why a test failed, with the rows behind that.
func explanation(testResult engine.TestResult) string {
	var text strings.Builder
	for line := range strings.SplitSeq(testResult.Err.Error(), "\n") {
		text.WriteString("  " + printable(line) + "\n")
	}
	for _, mismatch := range testResult.Mismatches {
		_ = printIndented(&text, mismatch.Rows.First(shownRows).Table()) // a Builder never fails
	}
	for _, reason := range engine.Reasons(testResult.Err) {
		reason.Rows.Values = reason.Rows.Values[:min(len(reason.Rows.Values), shownRows)]
		_ = printIndented(&text, reason.Rows)
	}
	return text.String()
}

func (c call) saveTest(f *flow.Flow, history storage.RunHistoryKey, name string, withSnapshots bool) (flow.Test, error) {
	test, err := c.Engine.SaveTest(c.ctx, f, name, withSnapshots, showProgress)
	if showStatus(""); errors.Is(err, engine.ErrWarehouseRows) {
		return test, fmt.Errorf("%w. If they may be shared with it, add --with-warehouse-rows.", err)
	} else if err != nil {
		return test, err
	}
	if err := c.addTest(history, test); err != nil {
		return test, errors.Join(err, os.RemoveAll(engine.GetTestDir(f, test)))
	}
	warn("The test's files are in " + engine.GetTestDir(f, test))
	return test, nil
}

func (c call) addTest(history storage.RunHistoryKey, test flow.Test) error {
	if history.File != "" {
		return flow.AddTestTo(history.File, test)
	}
	f, entry, err := c.LoadVersion(history.Flow, history.Version)
	if err == nil {
		f.Tests = append(f.Tests, test)
		_, err = c.Save(entry, f)
	}
	return err
}

func snapshotCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "snapshot FLOW [TABLE]", Short: "Pull a table's rows for local tests, or list what stands in for each", Args: cobra.RangeArgs(1, 2),
		Example: "  mescla snapshot daily_orders\n  mescla snapshot daily_orders sales.orders --matching\n  mescla snapshot daily_orders customers --where \"region = 'EU'\" --first 1000",
	}
	var pull engine.SnapshotOptions
	command.Flags().StringVar(&pull.Where, "where", "", "only the rows that meet this formula")
	command.Flags().BoolVar(&pull.Matching, "matching", false, "only the rows that the merge's source would match")
	first := command.Flags().Uint32("first", 0, "only the first N rows")
	remove := command.Flags().Bool("remove", false, "delete the snapshot")
	format := formatFlag(command)
	command.RunE = withFlow(command, func(c call, f *flow.Flow, _ storage.RunHistoryKey) error {
		testResult := c.Engine.StandIns(c.ctx, f)
		if testResult.Err != nil && len(testResult.StandIns) == 0 {
			return testResult.Err
		}
		var listing [][]string
		for _, standIn := range testResult.StandIns {
			listing = append(listing, []string{standIn.Key, standIn.Connection, cmp.Or(standIn.Source, "none")})
			if len(c.args) == 1 || !strings.EqualFold(standIn.Key, c.args[1]) {
				continue
			} else if *remove {
				return c.Engine.RemoveSnapshot(standIn)
			}
			pull.First = int(*first)
			snapshot, err := c.Engine.PullSnapshot(c.ctx, f, standIn, pull, showProgress)
			if showStatus(""); err == nil {
				fmt.Println(printable(standIn.Key + ": " + snapshot.String()))
			}
			return err
		}
		if len(c.args) > 1 {
			return fmt.Errorf("the flow needs no stand-in named %q. Run mescla snapshot without a table to list them.", c.args[1])
		}
		return format.list([]string{"table", "connection", "stand-in"}, listing)
	})
	return command
}
