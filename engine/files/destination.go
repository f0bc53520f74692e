package files

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Destination is a file to be replaced whole. It is written as a draft beside its path, and renamed into place.
type Destination struct {
	Path, Draft string
	format      string // of DuckDB's COPY; empty for a workbook
	forExcel    bool
}

var copyFormats = map[string]string{
	".csv":     "FORMAT csv, HEADER true",
	".txt":     "FORMAT csv, HEADER true",
	".tsv":     "FORMAT csv, HEADER true, DELIMITER '\t'",
	".parquet": "FORMAT parquet",
	".jsonl":   "FORMAT json",
	".ndjson":  "FORMAT json",
	".json":    "FORMAT json, ARRAY true",
	".xlsx":    "",
}

// NewDestination checks a path, follows its links, and touches nothing. The extension gives the format.
func NewDestination(path string) (Destination, error) {
	format, known := copyFormats[strings.ToLower(filepath.Ext(path))]
	if !known {
		return Destination{}, fmt.Errorf("the name %s does not say which format to write. End it in .csv, .tsv, .xlsx, .parquet, .jsonl or .json.", filepath.Base(path))
	}
	link := path
	path, err := resolvePath(link)
	if err != nil {
		return Destination{}, err
	}
	if targetFormat, known := copyFormats[strings.ToLower(filepath.Ext(path))]; !known || targetFormat != format {
		return Destination{}, fmt.Errorf("%s is a link to %s, whose name stands for another format. Choose another path, or remove the link.", filepath.Base(link), path)
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return Destination{}, fmt.Errorf("%s exists and is not a file. Choose another path.", path)
	} else if err == nil && info.Mode().Perm()&0o222 == 0 {
		return Destination{}, fmt.Errorf("%s is read-only. Choose another path, or make it writable.", path)
	}
	return Destination{Path: path, Draft: filepath.Join(filepath.Dir(path), ".mescla-"+rand.Text()+".draft"), format: format}, nil
}

// ForExcel returns a destination of delimited text whose file a spreadsheet program opens safely. Other formats need no such care.
func (d Destination) ForExcel() Destination {
	d.forExcel = strings.HasPrefix(d.format, "FORMAT csv")
	return d
}

// IsSheet reports whether the file is meant for a spreadsheet program. Its draft is filled by WriteSheet, and not by CopySQL.
func (d Destination) IsSheet() bool { return d.format == "" || d.forExcel }

// CopySQL is the DuckDB statement that fills the draft. Its result is the number of rows.
func (d Destination) CopySQL(query string, columns schema.Columns) string {
	var replacements []string
	for _, column := range columns {
		if name := duck.QuoteIdentifier(column.Name); column.Type.IsFloating() && strings.HasPrefix(d.format, "FORMAT json") { // JSON has no NaN
			replacements = append(replacements, "CASE WHEN isfinite("+name+") THEN to_json("+name+") WHEN isnan("+name+`) THEN '"NaN"' WHEN `+name+` > 0 THEN '"Infinity"' WHEN `+name+` < 0 THEN '"-Infinity"' END::JSON AS `+name)
		}
	}
	if len(replacements) > 0 {
		query = "SELECT * REPLACE (" + strings.Join(replacements, ", ") + ") FROM (\n" + query + "\n)"
	}
	options := d.format
	if d.format == copyFormats[".parquet"] {
		query = ParquetSQL(query, columns)
	} else if len(columns) == 1 && strings.HasPrefix(d.format, "FORMAT csv") {
		query, options = singleColumnSQL(query, columns[0]), options+singleColumnOptions
	}
	return "COPY (\n" + query + "\n) TO " + sqltext.DuckDB.QuoteLiteral(d.Draft) + " (" + options + ", USE_TMP_FILE false)"
}

// Prepare creates missing directories, and an empty draft that is as private as the file it will replace.
func (d Destination) Prepare() error {
	if err := os.MkdirAll(filepath.Dir(d.Path), 0o777); err != nil {
		return err
	}
	draft, err := os.OpenFile(d.Draft, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o666)
	if err != nil {
		return fmt.Errorf("the folder %s cannot be written to: %w", filepath.Dir(d.Path), errors.Unwrap(err))
	}
	if old, missing := os.Stat(d.Path); missing == nil {
		err = draft.Chmod(old.Mode().Perm())
	}
	return errors.Join(err, draft.Close())
}

// Publish puts the finished draft in the file's place.
func (d Destination) Publish() error {
	draft, err := os.OpenFile(d.Draft, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	if err := errors.Join(draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(d.Draft, d.Path)
}
