// Package bench holds the benchmarks that `make bench` runs. Each times Mescla beside plain DuckDB
// on generated orders, fails if their answers differ, and reports both times.
package bench
