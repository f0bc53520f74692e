package databricks

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"mescla/engine/schema"
)

// Open-source Delta Lake shows none of these, so no warehouse test reaches them.
func TestDefinitionIsReadFromDescribeAndShowCreateTable(t *testing.T) {
	rows := schema.TextRows([]string{"col_name", "data_type", "comment"}, [][]string{
		{"id", "bigint", ""}, {"a`b", "varchar(5)", ""}, {"address", "struct<zip:int>", ""}, {"note", "string", ""}, {"", "", ""},
		{"# Detailed Table Information", "", ""}, {"Type", "MANAGED", ""}, {"Provider", "delta", ""},
		{"Table Properties", "[delta.enableDeletionVectors=true,delta.minReaderVersion=3,mescla.output=x]", ""},
	})
	table := readDescription(rows.Values).table(schema.TableName{Table: "t"})
	err := addConstraints(&table.Definition, table.Columns, "CREATE TABLE main.s.t (\n  id BIGINT NOT NULL,\n  `a``b` VARCHAR(5) NOT NULL,\n"+
		"  address STRUCT<zip: INT NOT NULL>,\n  note STRING COMMENT 'NOT NULL, or PRIMARY KEY (note)',\n  CONSTRAINT `pk` PRIMARY KEY (`id`, `a``b`))\nUSING delta")
	expected := schema.Definition{
		NotNull: []string{"id", "a`b"}, MaxLengths: []schema.MaxLength{{Column: "a`b", Characters: 5}}, UniqueKeys: [][]string{{"id", "a`b"}},
		Clauses: []string{"a`b VARCHAR(5)", "PRIMARY KEY (`id`, `a``b`)", "id NOT NULL", "a`b NOT NULL"},
	}
	if diff := cmp.Diff(expected, table.Definition); err != nil || diff != "" {
		t.Errorf("error %v, and (-expected +got):\n%s", err, diff)
	}
}
