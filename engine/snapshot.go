package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/flow"
	"mescla/engine/parameter"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/tool"
	"mescla/engine/warehouse/schemacache"
)

// SnapshotOptions says which of a table's rows a snapshot takes. With nothing set, it takes all.
type SnapshotOptions struct {
	// Where is a formula.
	Where string `json:"where,omitempty"`
	// Matching keeps the rows of a merge's target that its source would match.
	Matching bool `json:"matching,omitempty"`
	First    int  `json:"first,omitempty"`
}

// Snapshot is a copy of a warehouse's rows in the workspace. It is private to the user who pulled it.
type Snapshot struct {
	SnapshotOptions
	At   time.Time `json:"at"`
	Rows int64     `json:"rows"`
	// Merge is the node whose source the rows match.
	Merge string `json:"merge,omitempty"`

	path string
}

func (s Snapshot) String() string {
	parts := []string{"a snapshot of " + s.At.Local().Format("2006-01-02 15:04"), schema.Count(s.Rows, "row")}
	if s.Matching {
		parts = append(parts, "those that "+s.Merge+" matches")
	}
	if s.Where != "" {
		parts = append(parts, "where "+s.Where)
	}
	if s.First > 0 {
		parts = append(parts, "the first "+schema.Thousands(int64(s.First)))
	}
	return strings.Join(parts, ", ")
}

func (e *Engine) snapshotPath(of Fixture) string {
	name := sha256.Sum256([]byte(strings.ToLower(of.Connection) + "\x00" + of.identity))
	return filepath.Join(e.config.Workspace, "snapshots", strconv.Itoa(os.Getuid()), fmt.Sprintf("%.16x.parquet", name))
}

func notePath(snapshot string) string { return snapshot + ".json" }

func (e *Engine) snapshotOf(of Fixture) (Snapshot, bool) {
	snapshot := Snapshot{path: e.snapshotPath(of)}
	note, err := os.ReadFile(notePath(snapshot.path))
	return snapshot, err == nil && json.Unmarshal(note, &snapshot) == nil
}

// RemoveSnapshot deletes the rows that were pulled for a stand-in, if there are any.
func (e *Engine) RemoveSnapshot(of Fixture) error {
	path := e.snapshotPath(of)
	return errors.Join(os.RemoveAll(notePath(path)), os.RemoveAll(path))
}

// PullSnapshot reads a table, or a node's rows, from the warehouse for later local tests. It changes no table.
func (e *Engine) PullSnapshot(ctx context.Context, f *flow.Flow, of Fixture, pull SnapshotOptions, progress func(Progress)) (Snapshot, error) {
	snapshot := Snapshot{SnapshotOptions: pull, At: time.Now(), path: e.snapshotPath(of)}
	switch {
	case of.Connection == "":
		return snapshot, fmt.Errorf("%s reads no warehouse, so there is nothing to pull.", of.Key)
	case pull.Matching && of.Merge == "":
		return snapshot, fmt.Errorf("the flow does not merge into %s, so no rows match. Pull all rows, or filter them.", of.Key)
	case pull.Matching:
		snapshot.Merge = of.Merge + " of " + f.Name
	}
	dir := filepath.Dir(snapshot.path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o777), os.MkdirAll(dir, 0o700)); err != nil {
		return snapshot, err
	}
	err := e.withSession(func(s *session) error {
		s.trust = schemacache.Fresh
		pulling, table := pullFlow(s.computed(ctx, f), of, snapshot)
		return s.retryOnSchemaMismatch(ctx, func() error {
			c, err := s.compileWhole(ctx, pulling)
			if err != nil {
				return err
			}
			p, rehearsed, file := s.program(c, planning), map[*relation.Relation]bool{}, c.outputs[pulling.Nodes[len(pulling.Nodes)-1].Name][0]
			if pull.Matching {
				merge := c.outputs[of.Merge][0]
				write := merge.Op.(*relation.Write)
				p.prepareSimulatedWrites(write.Source, rehearsed)
				p.printer.Stored[c.outputs[table.Name][0]] = dialect.Stored{From: "(\n" + p.must(p.printer.Matched(merge, write)) + "\n)"}
			}
			p.prepareSimulatedWrites(file, rehearsed)
			p.addExportSteps(file, file.Op.(*relation.Export))()
			if err = p.execute(ctx, progress); err == nil {
				snapshot.Rows = p.outcomes[0].Inserted
			}
			return err
		})
	})
	if problem, is := errors.AsType[*Problem](err); is && f.Node(problem.Node) == nil {
		return snapshot, problem.Err
	} else if err != nil {
		return snapshot, err
	}
	note, err := json.Marshal(snapshot)
	return snapshot, cmp.Or(err, os.WriteFile(notePath(snapshot.path), note, 0o600))
}

// pullFlow returns a flow whose last node writes the snapshot, and the node that its rows come from.
func pullFlow(f *flow.Flow, of Fixture, snapshot Snapshot) (pulling *flow.Flow, rows *flow.Node) {
	pulling = chain(f)
	if of.Table == "" {
		rows = f.Node(of.Node)
		pulling.Nodes, _ = f.Upstream(rows)
	} else {
		if snapshot.Matching {
			pulling.Nodes, _ = f.Upstream(f.Node(of.Merge))
		}
		rows = extend(pulling, nil, &tool.Connect{Connection: of.Connection, Table: parameter.Escape(of.Table)})
	}
	last := rows
	if strings.TrimSpace(snapshot.Where) != "" {
		last = extend(pulling, last, &tool.Filter{Condition: snapshot.Where})
	}
	if snapshot.First > 0 {
		last = extend(pulling, last, &tool.Sample{N: snapshot.First})
	}
	extend(pulling, last, &tool.StreamOut{}, &tool.Output{Path: parameter.Escape(snapshot.path)})
	return pulling, rows
}
