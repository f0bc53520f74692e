package engine

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"mescla/engine/dialect"
	"mescla/engine/enum"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/warehouse/databricks"
)

// Counts say how many rows met each action. Inserted and Ignored count source rows, the others target rows.
type Counts struct {
	Updated   int64 `json:"updated"`
	Inserted  int64 `json:"inserted"`
	Deleted   int64 `json:"deleted"`
	Unchanged int64 `json:"unchanged"`
	Ignored   int64 `json:"ignored"`
}

// WriteResult is what one write did, or would do.
type WriteResult struct {
	Node       string `json:"node"`
	Connection string `json:"connection,omitempty"` // empty for a file
	Target     string `json:"target"`
	Mode       string `json:"mode,omitempty"`
	Counts
	Took time.Duration `json:"nanoseconds"`
	// Commit is the version that the write gave a Delta table, if it made one.
	Commit *databricks.Commit `json:"commit,omitempty"`
	// Files are those whose rows the write put in its table, unless it is a merge.
	Files []LoadedFile `json:"-"`
	// ReplacedAllRows says that the write left none of the rows that the table had.
	ReplacedAllRows bool `json:"-"`
	// Changes are filled in by a plan or a local test that shows rows.
	Changes Changes `json:"-"`
}

func newWriteResult(r *relation.Relation, w *relation.Write) WriteResult {
	return WriteResult{Node: r.Node, Connection: r.Location.Connection, Target: w.Target.Name.String(), Mode: enum.Of(w.Mode).Name, ReplacedAllRows: w.Mode != relation.MergeTables && replaces(w)}
}

// IsMerge reports whether all five counts have a meaning.
func (o WriteResult) IsMerge() bool { return o.Mode == enum.Of(relation.MergeTables).Name }

func (o WriteResult) String() string {
	counts := schema.Count(o.Inserted, "row") + " written"
	if o.IsMerge() {
		counts = fmt.Sprintf("%d updated, %d inserted, %d deleted, %d unchanged, %d ignored", o.Updated, o.Inserted, o.Deleted, o.Unchanged, o.Ignored)
	} else if o.Deleted > 0 {
		counts += ", " + schema.Thousands(o.Deleted) + " deleted"
	}
	return o.Node + ": " + o.Target + ": " + counts
}

// Of returns how many rows met an action.
func (c Counts) Of(action RowAction) int64 { return *c.at(action) }

func (c *Counts) at(action RowAction) *int64 {
	return map[RowAction]*int64{Updated: &c.Updated, Inserted: &c.Inserted, Deleted: &c.Deleted, Unchanged: &c.Unchanged, Ignored: &c.Ignored}[action]
}

// Committed says which writes of a run that failed were made.
func Committed(outcomes []WriteResult) string {
	if len(outcomes) == 0 {
		return ""
	}
	names := make([]string, len(outcomes))
	for i, outcome := range outcomes {
		names[i] = outcome.Node + " (" + outcome.Target + ")"
	}
	return "Committed before the failure: " + strings.Join(names, ", ") + "."
}

// queryRowCounts runs one of the dialect's counting queries.
func (s *session) queryRowCounts(ctx context.Context, location relation.Location, query string, counts *Counts) error {
	rows, err := s.rows(ctx, location, query, dialect.CountColumns())
	for _, row := range rows {
		err = cmp.Or(err, counts.set(dialect.Action(row[0].Text), row[1].Text))
	}
	return err
}

func (c *Counts) set(action dialect.Action, total string) (err error) {
	*c.at(RowAction(action)), err = strconv.ParseInt(total, 10, 64)
	return err
}

// correct puts the warehouse's own counts in a forecast's place. They differ if another write came between the two.
// Rows that the forecast would have written and the merge did not are then taken to be unchanged, and the reverse.
func (c *Counts) correct(written databricks.Written) {
	unchanged := c.Unchanged + c.Updated + c.Inserted - written.Updated - written.Inserted
	*c = Counts{
		Updated: written.Updated, Inserted: written.Inserted, Deleted: written.Deleted,
		Unchanged: max(unchanged, 0), Ignored: max(c.Ignored+min(unchanged, 0), 0),
	}
}
