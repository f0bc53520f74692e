package engine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"mescla/engine/dialect"
	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/scratch"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/databricks"
	"mescla/engine/warehouse/schemacache"
)

// partSize is about how large each uploaded file is.
const partSize = "64MB"

// isCrossEngine reports whether a relation carries rows between the embedded engine and a remote warehouse.
func isCrossEngine(r *relation.Relation) bool {
	move, is := r.Op.(*relation.Transfer)
	return is && move.Input.Location.Flavor != r.Location.Flavor
}

// addTransferSteps adds the steps that bring a crossing relation.Transfer's rows to its location.
func (p *program) addTransferSteps(move *relation.Relation) {
	ordered := len(move.Order) > 0 && !p.compiled.onlyWritten(move)
	transfer, err := p.printer.Transfer(move, ordered)
	p.fail(err)
	bring := p.download
	if move.Location.Remote() {
		bring = p.load
	}
	p.printer.Stored[move] = dialect.Stored{From: transfer.ImportSQL(bring(move, transfer)), Ordered: ordered}
}

// onlyWritten reports whether nothing but writes reads a relation, so that its order is of no use.
func (c *compiled) onlyWritten(r *relation.Relation) bool {
	seen, only := map[*relation.Relation]bool{}, true
	for _, outputs := range c.outputs {
		for _, output := range outputs {
			output.WalkUntil(func(r *relation.Relation) bool { return seen[r] }, func(reader *relation.Relation) {
				seen[reader] = true
				only = only && (relation.Is[*relation.Write](reader) || !slices.Contains(reader.Op.Inputs(), r))
			})
		}
	}
	return only
}

// download adds the steps that fetch a warehouse's rows into a table of the embedded engine's, and returns its SQL.
func (p *program) download(move *relation.Relation, transfer dialect.Transfer) string {
	p.tables++
	input, name := move.Op.Inputs()[0], move.Node+" download "+strconv.Itoa(p.tables)
	table := sqltext.DuckDB.QuoteQualifiedName("temp", name)
	create := "CREATE OR REPLACE TEMP TABLE " + table + transfer.Definition()
	p.add(move, Step{Title: "Making room for the rows", Statements: []string{create}, run: func(ctx context.Context) error {
		return p.session.desktop.Exec(ctx, create)
	}})
	p.addAt(move, input.Location, Step{Title: "Downloading the rows", Statements: []string{transfer.ExportSQL}, run: func(ctx context.Context) error {
		return p.session.desktop.Load(ctx, name, func(sink schema.Sink) error {
			sent := transfer.Columns[:len(input.Columns)]
			counter := &rowCounter{Sink: sink, program: p, verb: "Downloading", numbers: len(sent) < len(transfer.Columns)}
			p.rows = &counter.rows
			return p.session.at(input.Location).Select(ctx, transfer.ExportSQL, sent, counter)
		})
	}})
	return table
}

// A rowCounter reports the progress of the rows that pass through it, and may add their numbers as a last column.
type rowCounter struct {
	schema.Sink
	program *program
	verb    string
	numbers bool
	rows    int64
}

func (c *rowCounter) Row(row []schema.Value) error {
	if c.rows++; c.rows%20_000 == 0 {
		c.program.advance(c.verb+": "+schema.Count(c.rows, "row"), 0)
	}
	if c.numbers {
		row = append(row, schema.Text(strconv.FormatInt(c.rows, 10)))
	}
	return c.Sink.Row(row)
}

// load adds the steps that stage the embedded engine's rows in a warehouse and count them there, and returns a FROM item for them.
func (p *program) load(move *relation.Relation, transfer dialect.Transfer) (from string) {
	var sent int64
	dir, err := p.session.remote(move.Location).Address().StagingDir(rand.Text())
	if errors.Is(err, databricks.ErrNoVolume) {
		from = p.insert(move, transfer, &sent)
	} else {
		p.fail(err)
		from = p.upload(move, transfer, dir, &sent)
	}
	query := "SELECT count(*) FROM " + from
	p.add(move, Step{Title: "Counting the loaded rows", Statements: []string{query}, run: func(ctx context.Context) error {
		var arrived int64
		p.rows = &arrived
		if err := p.session.countInto(ctx, move.Location, query, &arrived); err != nil || arrived == sent {
			return err
		}
		return fmt.Errorf("%s went to %s, and %s arrived, so none is used. Run the flow again.", schema.Count(sent, "row"), move.Location.Connection, schema.Thousands(arrived))
	}})
	return from
}

func (p *program) upload(move *relation.Relation, transfer dialect.Transfer, dir string, sent *int64) string {
	parts := p.session.desktop.ScratchFile(".parts")
	write := "COPY (\n" + transfer.ExportSQL + "\n) TO " + sqltext.DuckDB.QuoteLiteral(parts) + " (FORMAT parquet, FILE_SIZE_BYTES '" + partSize + "', PRESERVE_ORDER false)"
	p.addAt(move, relation.Location{}, Step{Title: "Writing Parquet parts", Statements: []string{write}, run: func(ctx context.Context) error {
		p.session.cleanups = append(p.session.cleanups, func() { _ = os.RemoveAll(parts) }) // else it goes with the scratch directory
		p.rows = sent
		return p.session.countInto(ctx, relation.Location{}, write, sent)
	}})
	p.add(move, Step{Title: "Uploading the rows", run: func(ctx context.Context) error {
		files, err := filesIn(parts)
		if err != nil {
			return err
		}
		connected, err := p.session.stagingIn(ctx, move.Location, scratch.Staged{Dir: dir})
		if err == nil {
			_, err = connected.Upload(ctx, dir, files, p.uploadMeter())
		}
		return err
	}})
	return "parquet." + sqltext.Databricks.QuoteIdentifier(dir)
}

func filesIn(dir string) ([]string, error) {
	entries, err := os.ReadDir(dir)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = filepath.Join(dir, entry.Name())
	}
	return paths, err
}

// uploadMeter reports each further hundredth of an upload.
func (p *program) uploadMeter() func(sent, total int64) {
	var shown int64
	return func(sent, total int64) {
		if percent := 100 * sent / total; percent > shown {
			shown = percent
			p.advance(fmt.Sprintf("Uploading: %.1f of %.1f MB", float64(sent)/1e6, float64(total)/1e6), float64(percent)/100)
		}
	}
}

func (p *program) insert(move *relation.Relation, transfer dialect.Transfer, sent *int64) string {
	table := p.stagingTable(move, move.Location, "Making a staging table", func(table string) string {
		return "CREATE TABLE " + table + transfer.Definition() + " USING DELTA"
	})
	// The two statements run together, in one step: the first feeds the second.
	p.addAt(move, relation.Location{}, Step{Title: "Reading the rows", Statements: []string{transfer.ExportSQL}, run: func(context.Context) error { return nil }})
	pattern := schemacache.InsertSQL(table) + "/* those rows, 2 MiB to a statement */"
	p.add(move, Step{Title: "Inserting the rows", Statements: []string{pattern}, run: func(ctx context.Context) error {
		inserter := p.session.remote(move.Location).Inserter(ctx, table)
		counter := &rowCounter{Sink: inserter, program: p, verb: "Inserting"}
		if err := p.session.desktop.Query(ctx, transfer.ExportSQL, counter); err != nil {
			return err
		}
		*sent, p.rows = counter.rows, sent
		return inserter.Flush()
	}})
	return table
}
