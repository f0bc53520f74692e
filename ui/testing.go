package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/ui/i18n"
	"mescla/ui/results"
	"mescla/ui/testpanel"
	"mescla/ui/widgets"
)

func (d *Designer) tryOut() { d.withChosen(d.tryOutFlow) }

func (d *Designer) tryOutFlow(f *flow.Flow) {
	d.start(i18n.Text("Local test"), func(ctx context.Context, progress func(engine.Progress)) func() error {
		testResult := d.Engine().RunWithFixtures(ctx, f, progress)
		return func() error {
			d.tests.StandIns = testResult.StandIns
			d.showTests()
			result := results.Result{Outcomes: testResult.Outcomes, Err: testResult.Err, Note: i18n.Text("A local test: no real table or file has changed.")}
			result.Actions = []results.Action{{Label: i18n.Text("Stand-ins"), Do: func() { d.results.Select(results.TestsTab) }}}
			if testResult.Err == nil {
				result.Actions = append(result.Actions, results.Action{Label: i18n.Text("Save as test…"), Do: func() { d.askToSaveTest(testResult) }})
			}
			if d.showResult(result); errors.Is(testResult.Err, engine.ErrNoFixture) {
				d.results.Select(results.TestsTab)
			}
			return testResult.Err
		}
	})
}

func (d *Designer) showTests() {
	failed := 0
	for _, result := range d.tests.Results {
		if result.Err != nil {
			failed++
		}
	}
	d.tests.Show(d.Flow().Tests)
	d.results.CountFailures(failed)
}

// MakeStandIn implements testpanel.Host.
func (d *Designer) MakeStandIn(standIn engine.Fixture) {
	change := func(to func(flow.Tables) flow.Tables) bool {
		return d.edit("", func(f *flow.Flow) error {
			f.StandIns = to(f.StandIns)
			return nil
		})
	}
	// A snapshot stands in only while the flow names nothing else.
	unname := func() bool {
		return d.Flow().StandIns.Index(standIn.Key) < 0 || change(func(tables flow.Tables) flow.Tables { return tables.Without(standIn.Key) })
	}
	testpanel.Ask(testpanel.Request{
		Window: d.window, Flow: d.Flow(), Values: d.Values, For: standIn,
		Give: func(table flow.Table) {
			if change(func(tables flow.Tables) flow.Tables { return tables.With(table) }) {
				d.tryOut()
			}
		},
		Pull: func(pull engine.SnapshotOptions) { d.pull(standIn, pull, unname) },
		Remove: func() {
			if err := d.Engine().RemoveSnapshot(standIn); err != nil {
				widgets.ShowError(d.window, i18n.Text("The snapshot cannot be removed"), err)
			} else if unname() {
				d.tryOut()
			}
		},
	})
}

func (d *Designer) pull(standIn engine.Fixture, pull engine.SnapshotOptions, adopt func() bool) {
	f := d.Flow()
	d.start(i18n.Text("Snapshot"), func(ctx context.Context, progress func(engine.Progress)) func() error {
		_, err := d.Engine().PullSnapshot(ctx, f, standIn, pull, progress)
		return func() error {
			if err != nil {
				widgets.ShowError(d.window, i18n.Text("No snapshot was pulled"), worded(err))
			} else if adopt() {
				d.tryOut()
			}
			return err
		}
	})
}

func (d *Designer) askToSaveTest(testResult engine.TestResult) {
	var pulled []string
	for _, standIn := range testResult.StandIns {
		if standIn.Snapshot {
			pulled = append(pulled, standIn.Key)
		}
	}
	widgets.Ask(d.window, i18n.Text("Save as test"), i18n.Text("Its name. The input files, stand-ins and results are copied to the folder tests."), "", i18n.Text("Save"), func(name string) error {
		name = strings.TrimSpace(name)
		if err := d.Flow().CheckTestName(name); err != nil {
			return fmt.Errorf("%w.", err)
		} else if len(pulled) == 0 {
			d.saveTest(name, false)
			return nil
		}
		d.later(func() {
			widgets.Confirm(d.window, i18n.Text("Put warehouse rows into files?"), i18n.Format("The test would hold the rows that you pulled from %s, in files under %s. Whoever gets that folder can read them.", strings.Join(pulled, ", "), d.Flow().Dir), i18n.Text("Save the rows"), func() { d.saveTest(name, true) })
		})
		return nil
	})
}

// later does something once the event at hand, which may close a dialog, has been handled.
func (d *Designer) later(do func()) {
	new(widgets.Task).Start(0, func(context.Context) func() { return do })
}

func (d *Designer) saveTest(name string, withSnapshots bool) {
	f, owner := d.Flow(), d.document
	d.start(i18n.Text("Saving the test"), func(ctx context.Context, progress func(engine.Progress)) func() error {
		test, err := d.Engine().SaveTest(ctx, f, name, withSnapshots, progress)
		return func() error {
			if err != nil {
				widgets.ShowError(d.window, i18n.Text("The test was not saved"), worded(err))
				return err
			}
			if d.document != owner || !d.edit("", func(f *flow.Flow) error {
				f.Tests = append(f.Tests, test)
				return nil
			}) {
				return os.RemoveAll(engine.GetTestDir(f, test))
			}
			d.RunTests()
			return nil
		}
	})
}

// RunTests implements testpanel.Host. The tests have their own values, so no set of values applies.
func (d *Designer) RunTests() {
	f := d.document.Flow()
	d.start(i18n.Text("Tests"), func(ctx context.Context, progress func(engine.Progress)) func() error {
		fared := map[string]engine.TestResult{}
		for _, test := range f.Tests {
			if testResult := d.Engine().Test(ctx, f, test, progress); ctx.Err() == nil {
				fared[test.Name] = testResult
			}
		}
		cancelled := ctx.Err()
		return func() error {
			if d.document.Flow() == f {
				d.tests.Results = fared
			}
			d.showTests()
			d.results.Select(results.TestsTab)
			return cancelled
		}
	})
}

// ShowTest implements testpanel.Host.
func (d *Designer) ShowTest(testResult engine.TestResult) {
	d.showResult(results.Result{Outcomes: testResult.Outcomes, Mismatches: testResult.Mismatches, Err: testResult.Err, Note: i18n.Format("The test “%s”.", widgets.OneLine(testResult.Name))})
}

// RemoveTest implements testpanel.Host. Its files stay, so that undo brings it back whole.
func (d *Designer) RemoveTest(name string) {
	d.edit("", func(f *flow.Flow) error {
		f.Tests = slices.DeleteFunc(f.Tests, func(test flow.Test) bool { return test.Name == name })
		return nil
	})
}
