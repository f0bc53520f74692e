package storage

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.etcd.io/bbolt"

	"mescla/engine"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/schema"
)

// Run is one run of a flow.
type Run struct {
	Number uint64 `json:"number"`
	// Version is 0 for a flow file.
	Version  int                  `json:"version,omitempty"`
	User     string               `json:"user"`
	Started  time.Time            `json:"started"`
	Took     time.Duration        `json:"nanoseconds"`
	Outcomes []engine.WriteResult `json:"writes"`
	Error    string               `json:"error,omitempty"`
	Values   []parameter.Value    `json:"values,omitempty"`
	// Warnings are in English, in the order in which the run gave them.
	Warnings []string `json:"warnings,omitempty"`
	// Undone lists the writes that have been undone since.
	Undone []Undoing `json:"undone,omitempty"`
	// Steps are kept apart, and only PastRun gives them.
	Steps []engine.Record `json:"-"`
	// Snapshot is the digest of the flow as it ran, and Folder is its directory.
	Snapshot string `json:"snapshot"`
	Dir      string `json:"folder"`
	// Lock names the run's lock file, and is empty in a final record. WritingNode is the node whose write had begun
	// and had not been reported as committed.
	Lock        string `json:"lock,omitempty"`
	WritingNode string `json:"writing_node,omitempty"`
	// Running says that the run has not ended. Only PastRun gives such a run.
	Running bool `json:"-"`
}

// Summary says in one line what the run wrote, why it stopped, and its warnings.
func (r Run) Summary() string {
	var parts []string
	for _, outcome := range r.Outcomes {
		parts = append(parts, r.Describe(outcome))
	}
	if r.Error != "" {
		parts = append(parts, "failed: "+strings.ReplaceAll(r.Error, "\n", " "))
	}
	if r.Running {
		parts = append(parts, "still running")
	}
	if len(parts) == 0 {
		parts = append(parts, "nothing to write")
	}
	for _, warning := range r.Warnings {
		parts = append(parts, "warning: "+strings.ReplaceAll(warning, "\n", " "))
	}
	return strings.Join(parts, "; ")
}

// Describe says what one of the run's writes did, with the versions of a Delta table, and who has undone it.
func (r Run) Describe(write engine.WriteResult) string {
	text := write.String()
	if write.Commit != nil {
		text += " (" + write.Commit.String() + ")"
	}
	if undoing, undone := r.undoing(write.Node); undone {
		text += ", " + undoing.String()
	}
	return text
}

// StepRows lists a run's steps for a person.
func (r Run) StepRows() schema.Rows {
	rows := make([][]string, len(r.Steps))
	for i, step := range r.Steps {
		count := ""
		if step.Failed {
			count = "failed"
		} else if step.Rows != nil {
			count = schema.Thousands(*step.Rows)
		}
		rows[i] = []string{step.Node, step.Title, cmp.Or(step.Connection, "this computer"), step.Took.Round(time.Millisecond).String(), count}
	}
	return schema.TextRows([]string{"node", "step", "where", "took", "rows"}, rows)
}

// Script is the SQL that a run sent.
func (r Run) Script() string {
	steps := make([]engine.Step, len(r.Steps))
	for i, step := range r.Steps {
		steps[i] = engine.Step{Node: step.Node, Title: step.Title, Connection: step.Connection, Statements: step.Statements}
	}
	return engine.Script(steps)
}

// RunRows lists runs for a person.
func RunRows(runs []Run) schema.Rows {
	rows := make([][]string, len(runs))
	for i, run := range runs {
		rows[i] = []string{
			strconv.FormatUint(run.Number, 10), run.Started.Local().Format(time.DateTime), run.User, map[bool]string{true: strconv.Itoa(run.Version)}[run.Version > 0],
			run.Took.Round(time.Millisecond).String(), run.Summary(), parameter.Values{List: run.Values}.String(),
		}
	}
	return schema.TextRows([]string{"run", "started", "user", "version", "took", "result", "values"}, rows)
}

// RunHistoryKey names the runs of one stored flow or flow file, and the version that is about to run.
type RunHistoryKey struct {
	Flow    uint64
	Version int
	File    string
}

// History names the runs of a stored flow.
func (e Entry) History() RunHistoryKey { return RunHistoryKey{Flow: e.ID, Version: e.Version().Number} }

// FileHistory names the runs of the flow file at an absolute path.
func FileHistory(path string) RunHistoryKey { return RunHistoryKey{File: path} }

func (h RunHistoryKey) key() []byte { return append(number(h.Flow), h.File...) }

// AddRun records a run that has ended, and the flow as it ran.
func (s *Store) AddRun(history RunHistoryKey, run Run, f *flow.Flow) error {
	document := flow.Encode(f)
	run.Number, run.Snapshot, run.Dir = 0, digest(document), f.Dir
	return s.update(func(tx *bbolt.Tx) error { return putRun(tx, history, &run, document) })
}

// putRun stores a run, and numbers it unless it has a number. Runs of one flow document share a snapshot.
func putRun(tx *bbolt.Tx, history RunHistoryKey, run *Run, document []byte) error {
	runs, err := getBucket(tx, runsBucket).ensureChild(history.key())
	snapshots, other := getBucket(tx, snapshotsBucket).ensureChild(history.key())
	if err = cmp.Or(err, other); err == nil && run.Number == 0 {
		run.Number, err = runs.nextSequence()
	}
	if err != nil {
		return err
	}
	return cmp.Or(snapshots.putBytesIfAbsent([]byte(run.Snapshot), func() []byte { return document }), put(runs, number(run.Number), *run), putSteps(snapshots, *run))
}

func runIn(tx *bbolt.Tx, history RunHistoryKey, runNumber uint64) (Run, error) {
	run, found, err := get[Run](getBucket(tx, runsBucket).getChild(history.key()), number(runNumber))
	if !found && err == nil {
		err = fmt.Errorf("the flow has no run %d. Choose one from its list of runs.", runNumber)
	}
	return run, err
}

// PastRun returns one run, with its steps.
func (s *Store) PastRun(history RunHistoryKey, runNumber uint64) (run Run, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		if run, err = runIn(tx, history, runNumber); err == nil {
			s.resolveState(&run)
			run.Steps, err = stepsOf(getBucket(tx, snapshotsBucket).getChild(history.key()), runNumber)
		}
		return err
	})
	if err == nil && run.Number == 0 { // the workspace has no store yet
		err = errors.New("the flow has not run yet.")
	}
	return run, err
}

// RestoreRun adds a version that is the flow as it ran. The run's values are in it as the set "run N".
func (s *Store) RestoreRun(id, runNumber uint64) (Entry, error) {
	return s.edit(id, func(tx *bbolt.Tx, entry *Entry) error {
		key, name := entry.History().key(), fmt.Sprint("run ", runNumber)
		run, err := runIn(tx, entry.History(), runNumber)
		if err != nil {
			return err
		}
		document, err := getBucket(tx, snapshotsBucket).getChild(key).getBytes([]byte(run.Snapshot))
		if err != nil {
			return err
		}
		f, err := flow.Decode(document)
		if err != nil {
			return fmt.Errorf("the flow of %s cannot be read: %w.", name, err)
		}
		used := parameter.Set{Name: name, Values: parameter.Given{}}
		for _, value := range run.Values {
			used.Values[value.Name] = value.Text
		}
		if f.Dir = run.Dir; len(used.Values) > 0 {
			f.Sets = append(slices.DeleteFunc(f.Sets, func(set parameter.Set) bool { return set.Name == name }), used)
		}
		return s.addVersion(tx, entry, f, "Restored from "+name)
	})
}

// Runs returns a flow's latest runs that have ended or were killed, the newest first.
func (s *Store) Runs(history RunHistoryKey, most int) (runs []Run, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		for r, err := range getBucket(tx, runsBucket).getChild(history.key()).scanBackward() {
			if len(runs) >= most {
				break
			}
			var run Run
			if err := cmp.Or(err, json.Unmarshal(r.value, &run)); err != nil {
				return err
			}
			if s.resolveState(&run); !run.Running {
				runs = append(runs, run)
			}
		}
		return nil
	})
	return runs, err
}

func dropRuns(tx *bbolt.Tx, history RunHistoryKey) error {
	return errors.Join(getBucket(tx, runsBucket).deleteChild(history.key()), getBucket(tx, snapshotsBucket).deleteChild(history.key()))
}
