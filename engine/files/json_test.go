package files_test

import (
	"strings"
	"testing"

	"mescla/engine/files"
)

func TestWaysOfSavingJSON(t *testing.T) {
	const first, second = `{"id":1,"name":"São","price":1234.50,"day":"2026-12-31"}`, `{"day": "2026-02-01", "price": 2.5e-1, "name": "a, \"b\"\u007d", "id": 2}`
	const want = "id bigint|name string|price decimal(18,2)|day date\n1|São|1234.50|2026-12-31\n2|a, \"b\"}|0.25|2026-02-01"
	for name, content := range map[string]string{
		"lines.jsonl":    first + "\n" + second + "\n",
		"windows.ndjson": "\ufeff" + first + "\r\n\r\n" + second,
		"lines.json":     first + "\n" + second,
		"array.json":     "[\n  " + first + ",\n  " + second + "\n]\n",
		"array.jsonl":    "[" + first + "," + second + "]",
		"wrapped.json":   `{"result": {"orders" : [ ` + first + "," + second + "]}}",
		"packed.json.gz": gzipped(t, "["+first+","+second+"]"),
	} {
		t.Run(name, func(t *testing.T) { expect(t, saved(t, name, content), files.Options{}, want) })
	}
}

func TestJSONValuesArriveExactly(t *testing.T) {
	many := strings.Repeat(`{"v":1}`+"\n", 9000)
	for content, want := range map[string]string{
		`[{"v":""},{"v":null},{}]`:                  "v string\n\n∅\n∅",
		`{"v":12345678901234567890}`:                "v string\n12345678901234567890",
		`{"v":0.1234567890123456789}`:               "v decimal(20,19)\n0.1234567890123456789",
		`{"v":1e5}`:                                 "v bigint\n100000",
		`{"v":1.234}`:                               "v decimal(18,3)\n1.234",
		`{"v":"007","w":true,"V":"\ud83d\ude00"}`:   "v string|w boolean|V_2 string\n007|true|😀",
		`[{"v": {"a": [1, "]"]}, "w": [ ]}]`:        "v string|w string\n{\"a\":[1,\"]\"]}|[]",
		`[{"k":"a","v":1},{"k":"Total","v":1}]`:     "k string|v bigint\na|1\nTotal|1",
		`{"count":1,"tags":["x"],"rows":[{"v":1}]}`: "v bigint\n1\n! count, tags is not read",
		many + `{"v":1.5,"late":"x"}`:               "v decimal(18,1)|late string\n9001 rows\n1.5|x",
	} {
		t.Run(content[:min(len(content), 30)], func(t *testing.T) { expect(t, saved(t, "in.json", content), files.Options{}, want) })
	}
	expect(t, saved(t, "in.json", "[]"), files.Options{Remembered: []files.Override{{Name: "v", Type: "date"}}}, "v date")
	path := saved(t, "in.json", `{"a":[{"v":1}],"b":[{"v":2}]}`)
	expect(t, path, answered(t, path, files.Options{}, "several lists", "Read b"), "v bigint\n2")
}

func TestJSONRefusals(t *testing.T) {
	for content, want := range map[string]string{
		`[{"v":1},{"v":NaN}]`:  "record 2 is not valid JSON",
		`[{"v":1},]`:           "is not valid JSON",
		`[{"v":1},{"v":2}`:     "ends in the middle",
		`{"rows":[{"v":1}]`:    "ends in the middle",
		`[{"v":1}][{"v":2}]`:   "more follows the array",
		`[{"v":1,"v":2}]`:      `record 1 has the key "v" twice`,
		`[[1,2]]`:              "record 1 is not an object",
		`[{"v":"\ud83d"}]`:     "half of a character",
		"[{\"v\":\"S\xe3o\"}]": "record 1 is not UTF-8",
		`[]`:                   "no records",
		`[{"v":"` + strings.Repeat("x", 2*files.MaxRowBytes) + `"}]`: "record 1 is longer than the limit",
	} {
		t.Run(want, func(t *testing.T) { _ = refused(t, saved(t, "in.json", content), files.Options{}, want) })
	}
	_ = refused(t, saved(t, "in.json", `[{"v":1},{"v":2.5}]`), fixed("v", "int", files.Detect), `on record 2, column "v" holds "2.5"`)
}
