package storage

import (
	"path/filepath"
	"slices"
	"testing"

	"mescla/engine"
	"mescla/engine/dataspace"
	"mescla/engine/flow"
	"mescla/engine/schema"
)

func TestATransformOutlivesRenaming(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := Open(t.TempDir(), func(string) {})
	must(err)
	defer w.Close()
	db, err := engine.NewConnection("db", "duckdb:"+filepath.Join(t.TempDir(), "db.duckdb"))
	must(err)
	must(w.AddConnection(db, ""))
	must(w.Engine.Query(t.Context(), "db", "CREATE TABLE web AS SELECT 1 AS id", &schema.Rows{}))
	must(w.AddLakeObject(t.Context(), dataspace.LakeObject{Name: "web", Location: dataspace.Location{Connection: "db", Table: "web"}}))
	f, err := flow.Decode([]byte("{mescla: 1, name: old, transform: dlo, nodes: [{name: a, tool: object_input, object: web}, {name: b, tool: object_output, input: a, object: result}]}"))
	must(err)
	run := func() error {
		_, err := w.Engine.Run(t.Context(), f, func(engine.Progress) {})
		return err
	}
	_, err = w.Add(f, Refuse)
	must(err)
	must(run())
	if flows, err := w.FlowsUsing("db"); err != nil || !slices.Equal(flows, []string{"old"}) {
		t.Errorf("the flows that use db: %v, %v", flows, err)
	}

	db.Name = "lake"
	_, err = w.EditConnection("db", db, "")
	must(err)
	must(w.RenameTransform("old", "new"))
	if run() == nil {
		t.Error("a flow with the old name wrote the output")
	}
	f.Name = "new"
	must(run())
}
