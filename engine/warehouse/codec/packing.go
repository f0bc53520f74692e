package codec

import (
	"fmt"
	"strconv"
	"strings"

	"mescla/engine/relation"
	"mescla/engine/schema"
	"mescla/engine/sqltext"
)

// Pack prints x, a column of the type t, as a boolean, a number or a string.
func Pack(flavor sqltext.Flavor, x string, t schema.Type) string {
	p, s := packer{Flavor: flavor, column: x}, shapeOf(t, flavor)
	if s.form < list {
		return p.packLeaf(x, s)
	}
	json := p.either("CAST(to_json($) AS VARCHAR)", "to_json($, map('ignoreNullFields', 'false'))", p.pack(x, s))
	return "CASE WHEN " + x + " IS NOT NULL THEN " + json + " END"
}

// Unpack prints x, a column that Pack made on the other engine or the text of one, as the type t.
func Unpack(flavor sqltext.Flavor, x string, t schema.Type) string {
	p, s := packer{Flavor: flavor}, shapeOf(t, flavor)
	switch {
	case s.form < list:
		return p.unpackLeaf(x, s)
	case flavor == sqltext.DuckDB:
		return p.Cast(p.unpack("CAST(CAST("+x+" AS JSON) AS "+s.packed().format(flavor)+")", s), t)
	}
	return p.unpack("from_json("+x+", "+p.QuoteLiteral(s.packed().format(flavor))+", map('mode', 'FAILFAST'))", s)
}

// packed is the shape of the JSON: fields are numbered, a dictionary is a list of pairs, and all else is text.
func (s shape) packed() shape {
	if s.form < list {
		return shape{plain: text}
	}
	packed := shape{form: record}
	for i, part := range s.parts {
		packed.parts, packed.names = append(packed.parts, part.packed()), append(packed.names, fieldName(i))
	}
	switch s.form {
	case list:
		return shape{form: list, parts: packed.parts}
	case dictionary:
		return shape{form: list, parts: []shape{packed}}
	}
	return packed
}

func fieldName(index int) string { return "f" + strconv.Itoa(index+1) }

type packer struct {
	sqltext.Flavor
	depth  int
	column string // quoted, for errors
}

// either picks the engine's template, in which $ stands for x.
func (p packer) either(duckDB, databricks, x string) string {
	if p.Flavor == sqltext.DuckDB {
		return strings.ReplaceAll(duckDB, "$", x)
	}
	return strings.ReplaceAll(databricks, "$", x)
}

// requireFinite prints packed, which fails in DuckDB where the date or time stamp x is infinite.
func (p packer) requireFinite(x, packed string) string {
	if p.Flavor != sqltext.DuckDB {
		return packed
	}
	message := fmt.Sprintf("column %s holds %s, which Databricks cannot hold. Filter out or replace the value.", p.column, sqltext.ValuePlaceholder)
	return "CASE WHEN isinf(" + x + ") THEN " + p.ValueError(message, x) + " ELSE " + packed + " END"
}

func (p packer) packLeaf(x string, s shape) string {
	switch {
	case s.form == variant:
		return p.either("CAST($ AS VARCHAR)", "to_json($)", x)
	case s.form == opaque, s.plain.Kind == schema.Void:
		return p.Cast(x, text)
	case s.plain.Kind == schema.Binary:
		return "hex(" + x + ")"
	case s.plain.Kind == schema.Date:
		return p.requireFinite(x, p.either("$ - DATE '1970-01-01'", "unix_date($)", x))
	case s.plain.IsTemporal():
		return p.requireFinite(x, p.either("epoch_us($)", "unix_micros(CAST($ AS TIMESTAMP))", x))
	}
	return x
}

func (p packer) unpackLeaf(x string, s shape) string {
	switch {
	case s.form == variant:
		return p.either("CAST($ AS JSON)", "parse_json($)", x)
	case s.form == opaque, s.plain.Kind == schema.Void:
		return p.Cast(x, text)
	case s.plain.Kind == schema.Binary:
		return "unhex(" + x + ")"
	case s.plain.Kind == schema.Date:
		return p.either("(DATE '1970-01-01' + CAST($ AS INTEGER))", "date_from_unix_date(CAST($ AS INT))", x)
	case s.plain.Kind == schema.Timestamp:
		return p.either("make_timestamptz(CAST($ AS BIGINT))", "timestamp_micros(CAST($ AS BIGINT))", x)
	case s.plain.Kind == schema.TimestampNTZ:
		return p.either("make_timestamp(CAST($ AS BIGINT))", "CAST(timestamp_micros(CAST($ AS BIGINT)) AS TIMESTAMP_NTZ)", x)
	}
	return p.Cast(x, s.plain)
}

func (p packer) pack(x string, s shape) string {
	switch s.form {
	case list:
		return p.each(x, func(p packer, item string) string { return p.pack(item, s.parts[0]) })
	case dictionary:
		return p.each("map_entries("+x+")", func(p packer, entry string) string { return p.pack(entry, s.entry()) })
	case record:
		return p.rebuild(x, s.names, s.packed().names, func(i int, field string) string { return p.pack(field, s.parts[i]) })
	}
	return p.Cast(p.packLeaf(x, s), text)
}

func (p packer) unpack(x string, s shape) string {
	switch s.form {
	case list:
		return p.each(x, func(p packer, item string) string { return p.unpack(item, s.parts[0]) })
	case dictionary:
		return "map_from_entries(" + p.each(x, func(p packer, entry string) string { return p.unpack(entry, s.entry()) }) + ")"
	case record:
		return p.rebuild(x, s.packed().names, s.names, func(i int, field string) string { return p.unpack(field, s.parts[i]) })
	}
	return p.unpackLeaf(x, s)
}

func (s shape) entry() shape {
	return shape{form: record, parts: s.parts, names: []string{"key", "value"}}
}

// each prints a list with every item converted.
func (p packer) each(x string, convert func(p packer, item string) string) string {
	p.depth++
	item := relation.Reserved + "item" + strconv.Itoa(p.depth)
	return p.either("list_transform(", "transform(", "") + x + p.either(", lambda $: ", ", $ -> ", item) + convert(p, item) + ")"
}

// rebuild prints a struct with its fields renamed and converted.
func (p packer) rebuild(x string, from, to []string, convert func(index int, field string) string) string {
	fields := make([]string, len(from))
	for i := range from {
		value := convert(i, "("+x+")."+p.QuoteIdentifier(from[i]))
		if fields[i] = p.QuoteLiteral(to[i]) + ", " + value; p.Flavor == sqltext.DuckDB {
			fields[i] = p.QuoteIdentifier(to[i]) + " := " + value
		}
	}
	return "CASE WHEN " + x + " IS NOT NULL THEN " + p.either("struct_pack(", "named_struct(", "") + strings.Join(fields, ", ") + ") END"
}
