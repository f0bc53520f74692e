package duckdb

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"mescla/engine/schema"
)

var errOutOfMemory = errors.New("the embedded engine has run out of memory for what it cannot spill to disk. Set MESCLA_MEMORY_LIMIT higher, or work on fewer rows at once.")

const limitVariable = "MESCLA_MEMORY_LIMIT"

const presentLimit = "parse_formatted_bytes(current_setting('memory_limit'))"

// operatorLimitSQL keeps a join from taking nearly all, which would leave none for the rows that are being written or deleted.
const operatorLimitSQL = "SET operator_memory_limit = CAST(greatest(0.5 * " + presentLimit + ", " + presentLimit + " - 1e9) AS BIGINT) || 'B'"

// limitSQL replaces DuckDB's own memory limit.
func limitSQL() string {
	if limit := os.Getenv(limitVariable); limit != "" {
		return "SET memory_limit = " + duck.QuoteLiteral(limit)
	}
	return "SET memory_limit = " + defaultLimitSQL(presentLimit+" / 0.8")
}

// defaultLimitSQL is half of the memory, since DuckDB's own 80% would leave a desktop no room.
// Where that is under the 1.4 GB that a merge into 100 million rows needs, it is up to 70%.
func defaultLimitSQL(memory string) string {
	return "CAST(greatest(0.5 * " + memory + ", least(0.7 * " + memory + ", 1.4e9)) AS BIGINT) || 'B'"
}

// Match runs a statement that looks up some rows in a table. It must be one that can run twice, outside a transaction.
//
// DuckDB keeps each block that it reads for as long as it has room, and taking new memory costs as much as the reading.
// So few rows are sought in a long table under a low limit, at which blocks are reused, and again without it if that fails.
func (db *Database) Match(ctx context.Context, statement string, rows int64, table schema.Table) error {
	if rows > rowGroup/4 || table.StoredRows < 8*rowGroup {
		return db.Exec(ctx, statement)
	}
	err := db.Exec(ctx, fmt.Sprintf("SET VARIABLE held = (SELECT sum(memory_usage_bytes) FROM duckdb_memory()); SET memory_limit = CAST(least(%s, "+
		"2 * getvariable('held') + current_setting('threads') * (8 + %d) * 1e6) AS BIGINT) || 'B'; %s", presentLimit, len(table.Columns), statement))
	if failure := db.Exec(context.WithoutCancel(ctx), "RESET memory_limit; "+limitSQL()); failure != nil || !errors.Is(err, errOutOfMemory) {
		return cmp.Or(err, failure)
	}
	return db.Exec(ctx, statement)
}
