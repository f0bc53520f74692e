package codec_test

import (
	"testing"

	"mescla/engine/schema"
	"mescla/engine/sqltext"
	"mescla/engine/warehouse/codec"
)

func TestTranslate(t *testing.T) {
	for _, test := range []struct{ described, duckDB, back string }{
		{"array<array<decimal(5,2)>>", "DECIMAL(5,2)[][]", "array<array<decimal(5,2)>>"},
		{"map<varchar(3),timestamp_ntz>", "MAP(VARCHAR, TIMESTAMP)", "map<string,timestamp_ntz>"},
		{`struct<a "b":variant,c:struct<d:binary>>`, `STRUCT("a ""b""" JSON, "c" STRUCT("d" BLOB))`, "struct<`a \"b\"`:variant,c:struct<d:binary>>"},
		{"interval day", "string", "string"},
		{"struct<a:int,... 5 more fields>", "string", "string"},
	} {
		out := codec.Translate(schema.Type{Kind: schema.Other, Native: test.described}, sqltext.Databricks, sqltext.DuckDB)
		if back := codec.Translate(out, sqltext.DuckDB, sqltext.Databricks); out.String() != test.duckDB || back.String() != test.back {
			t.Errorf("%s goes out as %s, and comes back as %s", test.described, out, back)
		}
	}
}
