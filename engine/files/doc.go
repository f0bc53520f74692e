// Package files reads and writes data files so that every value arrives
// exactly, or the read stops and says why.
//
// [Open] looks at the start of a file and returns a [Source]: columns, and the
// DuckDB query that reads them. Parquet carries its own types. Every other format
// is a container of rows of text, each file is a part of one table, and the table's
// types are a guess from a sample. The query checks every value against the guess
// and fails on the first that does not fit; [Source.Settle] then looks at the whole
// file and returns a Source that is right, or the reason why there is none.
// [Prove] makes those checks needless for plain CSV, and [Hasten] also keeps its columns, parsed.
//
// What only the user can know is a [Question], which carries its answers.
//
// Rows pass through Go only for a file that DuckDB's strict CSV reader cannot take
// as it is, such as a workbook. That is first copied into a tidy one.
package files
