package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/storage"
)

func runCommand() *cobra.Command {
	return reporting("run FLOW", "Run a flow", "  mescla run daily_orders\n  mescla run flows/prices.flow.yaml --json",
		func(c call, f *flow.Flow, history storage.RunHistoryKey, progress func(engine.Progress)) ([]engine.WriteResult, error) {
			run, err := c.Run(c.ctx, f, history, progress)
			if len(run.Values) > 0 {
				showStatus("")
				warn("Parameters: " + printable(parameter.Values{List: run.Values}.String()))
			}
			if err != nil && len(run.Outcomes) > 0 {
				err = fmt.Errorf("%w\n%s", err, engine.Committed(run.Outcomes))
			}
			return run.Outcomes, err
		})
}

func planCommand() *cobra.Command {
	var rows uint16
	command := reporting("plan FLOW", "Show what a run would change, and change nothing", "  mescla plan daily_orders\n  mescla plan daily_orders --rows 100 --json",
		func(c call, f *flow.Flow, _ storage.RunHistoryKey, progress func(engine.Progress)) ([]engine.WriteResult, error) {
			outcomes, err := c.Engine.PlanRows(c.ctx, f, int(rows), progress)
			return outcomes, errors.Join(err, printRefused(err, int(rows)))
		})
	command.Flags().Uint16Var(&rows, "rows", shownRows, "how many rows of each kind of change to show")
	return command
}

func expectWork(*cobra.Command, []string) { engine.ExpectWork() }

type operation func(call, *flow.Flow, storage.RunHistoryKey, func(engine.Progress)) ([]engine.WriteResult, error)

// reporting makes a command that prints the outcome of each write, also of those before a failure.
func reporting(use, short, example string, operate operation) *cobra.Command {
	command := &cobra.Command{Use: use, Short: short, Example: example, Args: cobra.ExactArgs(1)}
	asJSON := command.Flags().Bool("json", false, "print the result as JSON")
	command.PreRun = expectWork
	command.RunE = withFlow(command, func(c call, f *flow.Flow, history storage.RunHistoryKey) error {
		outcomes, err := operate(c, f, history, showProgress)
		showStatus("")
		if *asJSON {
			return errors.Join(err, printJSON(f, outcomes, err))
		}
		err = errors.Join(err, printOutcomes(outcomes, math.MaxInt))
		if err == nil && len(outcomes) == 0 {
			warn("The flow writes nothing. Add Write Data In-DB or Output Data, or use mescla preview.")
		}
		return err
	})
	return command
}

func printJSON(f *flow.Flow, outcomes []engine.WriteResult, failure error) error {
	result := struct {
		Flow   string      `json:"flow"`
		Writes []jsonWrite `json:"writes"`
		Error  string      `json:"error,omitempty"`
	}{Flow: f.Name, Writes: []jsonWrite{}}
	for _, outcome := range outcomes {
		result.Writes = append(result.Writes, jsonWrite{outcome, jsonChanges(outcome.Changes)})
	}
	if failure != nil {
		result.Error = failure.Error()
	}
	return json.NewEncoder(os.Stdout).Encode(result)
}

func showProgress(p engine.Progress) {
	showStatus(fmt.Sprintf("[%d/%d] %s: %s", p.Done+1, p.Of, p.Node, p.Title))
}

// showStatus replaces the last line of a terminal, and prints nothing anywhere else.
func showStatus(text string) {
	if term.IsTerminal(int(os.Stderr.Fd())) {
		fmt.Fprint(os.Stderr, "\r\x1b[K"+printable(text))
	}
}
