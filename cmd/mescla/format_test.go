package main

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestWhatFormat1WroteOpensWhole reads files that Mescla wrote in that format. Never write them again.
func TestWhatFormat1WroteOpensWhole(t *testing.T) {
	d := newDesk(t)
	fixtures, err := filepath.Abs(filepath.Join("testdata", "format1"))
	d.must(err)
	workspace, err := zip.OpenReader(filepath.Join(fixtures, "workspace.zip"))
	d.must(err)
	defer workspace.Close()
	d.must(os.CopyFS(d.path("home"), workspace))
	for command, requested := range map[string][]string{
		"test " + filepath.Join(fixtures, "prices.flow.yaml"): {"passed: the latest price wins"},
		"test prices":                     {"passed: the latest price wins"},
		"export prices":                   {"The latest price wins.", "No longer used", "env: prod"},
		"flows":                           {"change_feed", "analyst since", "city_sales_dlo", "daily_orders"},
		"versions list daily_orders":      {"A draft"},
		"export daily_orders --version 2": {"samples.sales.orders"},
		"runs daily_orders":               {"analyst", "40 updated, 14 inserted, 0 deleted, 8 unchanged"},
		"runs daily_orders 1":             {"Writing samples.sales.orders"},
		"runs city_sales_dmo 2 --sql":     {"CREATE OR REPLACE TABLE"},
		"connections list":                {"databricks://workspace.invalid/sql/1.0/warehouses/0"},
		"spaces list":                     {"125 of 254 rows", "4 of 6 rows"},
		"run city_sales_dmo":              {"written"},
	} {
		verb, rest, _ := strings.Cut(command, " ")
		args := append([]string{verb}, strings.Fields(rest)...)
		if filepath.IsAbs(rest) {
			args = []string{verb, rest}
		}
		out := d.mescla(args...)
		for _, want := range requested {
			if !strings.Contains(out, want) {
				t.Errorf("mescla %s lacks %q:\n%s", command, want, out)
			}
		}
	}
	if got := d.query("FROM kinds"); got != `1,1.50,İş,2026-12-31,2026-12-31 10:00:00,"[1,2]"` {
		t.Errorf("a local table holds %s", got)
	}
	if got := d.query("SELECT sum(length(note)) FROM notes"); got != "18003" {
		t.Errorf("the compressed notes have %s characters", got)
	}
}
