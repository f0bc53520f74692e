package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/diskcache"
	"mescla/engine/fingerprint"
	"mescla/engine/warehouse"
)

// A smaller table is read sooner than it is looked up, and one of more files would need too many of its own.
const (
	minParsed = 1 << 20
	maxParsed = 64
	// maxAtOnce is the size up to which all of a table is kept at its first reading.
	maxAtOnce = 16 << 20
)

const parsedList = "columns.json"

// unparsedMark begins the error of a query that read a column which was not requested.
const unparsedMark = "a column has not been parsed"

// IsUnparsedColumn reports whether a query failed because it needs more columns than Hasten was told.
func IsUnparsedColumn(err error) bool { return warehouse.HasMessagePrefix(err, unparsedMark) }

// parsedColumns are some of a table's columns, as Parquet: provenShares files for each part.
type parsedColumns struct {
	dir string
	// Holds says which columns, and Sizes how large each file is.
	Holds []bool  `json:"holds"`
	Sizes []int64 `json:"sizes"`
}

func (p *parsedColumns) path(number int) string {
	return filepath.Join(p.dir, strconv.Itoa(number)+".parquet")
}

func (p *parsedColumns) measure(count int) (sizes []int64) {
	for number := range count {
		if info, err := os.Stat(p.path(number)); err == nil {
			sizes = append(sizes, info.Size())
		}
	}
	return sizes
}

// A Need is what a flow wants of a file.
type Need struct {
	Columns []bool
	// Frozen says that the flow would copy the rows as they are into a table, which FrozenSQL may spare it.
	Frozen bool
}

// MayOptimizeScan reports whether Hasten may return a Source with other SQL.
func MayOptimizeScan(source Source) bool {
	t, is := source.(*table)
	return is && !t.proven && t.raw()
}

// OptimizeScan returns a Source with the same rows, in the needed columns, that is faster to read to its end.
// Those of plain CSV are parsed, and kept in a disk cache for as long as the files stay as they are. Keeping most of a large file
// costs more than reading it once, so that waits for its second reading, unless DuckDB would be slow to convert it.
// Release the item after use.
func OptimizeScan(ctx context.Context, source Source, need Need, kept *diskcache.Cache) (Source, *diskcache.Item) {
	if !MayOptimizeScan(source) {
		return source, nil
	}
	t := source.(*table)
	size := fingerprint.VersionOf(t.Paths()).Size
	if size < minParsed || len(t.parts) > maxParsed || float64(size)*t.shareOf(need.Columns) > float64(kept.Budget) {
		return ValidateCanonical(ctx, source), nil
	}
	t = t.withConverters()
	optimized := t.asProven()
	optimized.parsed = &parsedColumns{Holds: slices.Clone(need.Columns[:len(t.columns)])}
	holds := optimized.parsed.Holds
	holds[0] = holds[0] || !slices.Contains(holds, true) // which counts the rows
	switch item, err := t.obtain(ctx, kept, optimized.parsed, func() bool { return need.Frozen && optimized.verbatim() }); {
	case err != nil:
		return source, nil // whose query checks each value, and needs no room on the disk
	case item == nil:
		return ValidateCanonical(ctx, source), nil
	default:
		optimized.parsed.dir = item.Dir
		return optimized, item
	}
}

// obtain finds or makes an item with the parsed columns, or returns none if that would not pay.
// It may add to the columns, after which it asks whether they would spare the flow a copy of the rows.
func (t *table) obtain(ctx context.Context, kept *diskcache.Cache, parsed *parsedColumns, sparesCopy func() bool) (*diskcache.Item, error) {
	key, size, lasting := t.version()
	item, seen := t.find(kept, key, parsed)
	if item != nil {
		return item, nil
	}
	converts := t.convertsAny(parsed.Holds)
	keeps := lasting && (seen || converts || size <= maxAtOnce || t.shareOf(parsed.Holds) <= 0.5)
	fill := func(dir string) error {
		parsed.dir = dir
		return t.parse(ctx, key, parsed, keeps)
	}
	if keeps {
		return kept.Add(key, fill)
	} else if lasting {
		mark, _ := kept.Add(key, func(string) error { return nil }) // without it, the next reading is like this one
		mark.Release()
	}
	if converts || sparesCopy() {
		return kept.Draft(fill)
	}
	return nil, nil
}

func (t *table) withConverters() *table {
	next := *t
	next.columns = slices.Clone(t.columns)
	for i, values := range t.sampled() {
		c := &next.columns[i]
		c.converted = !c.keepsText && (!c.plain || !direct(c.readings[0].as)) && c.readings[0].converts(values)
	}
	return &next
}

// convertsAny reports whether one of some columns has a converter, in place of SQL that is slow.
func (t *table) convertsAny(columns []bool) bool {
	for i, c := range t.columns {
		if columns[i] && c.converted && (!c.plain || wide(c.readings[0].as)) {
			return true
		}
	}
	return false
}

// find returns the item that has the requested columns, if there is one, and reports whether the files have been read before.
// It adds those that another item holds to the requested ones, so that two flows do not take turns at replacing it.
func (t *table) find(kept *diskcache.Cache, key string, required *parsedColumns) (item *diskcache.Item, seen bool) {
	item = kept.Find(key, func(dir string) bool {
		seen = true
		found := parsedColumns{dir: dir}
		list, err := os.ReadFile(filepath.Join(dir, parsedList))
		if err != nil || json.Unmarshal(list, &found) != nil || len(found.Holds) != len(required.Holds) {
			return false
		}
		for i, held := range found.Holds {
			required.Holds[i] = required.Holds[i] || held
		}
		return slices.Equal(required.Holds, found.Holds) && slices.Equal(found.Sizes, found.measure(len(t.parts)*provenShares))
	})
	return item, seen
}

// verbatim reports whether every column is parsed, and none is converted or checked after that.
func (t *table) verbatim() bool {
	return t.parsed != nil && !slices.Contains(t.parsed.Holds, false) &&
		!slices.ContainsFunc(t.columns, func(c column) bool { return t.valueSQL(c, "raw", "") != "raw" })
}

// FrozenSQL is NumberedSQL for a source that is as good as a table: its query is cheap, cannot fail on a value, and always gives the same rows.
func FrozenSQL(source Source, name string) (query string, frozen bool) {
	if t, is := source.(*table); is && t.verbatim() {
		return t.NumberedSQL("", name)
	}
	return "", false
}

// shareOf returns how much of the sample's text is in some columns.
func (t *table) shareOf(columns []bool) float64 {
	var within, all float64
	for i, values := range t.sampled() {
		for _, value := range values {
			if all += float64(len(value) + 1); columns[i] {
				within += float64(len(value) + 1)
			}
		}
	}
	return within / all
}

// version tells apart all that the parsed columns depend on. It lasts if any change to the files would show in it.
func (t *table) version() (key string, size int64, lasting bool) {
	var description strings.Builder
	for i, p := range t.parts {
		fmt.Fprintf(&description, "%q %d %v %v\n", p.layout.separator, p.layout.header, t.columnIndexes[i], t.plainTypes(i))
	}
	for _, c := range t.columns {
		if fmt.Fprint(&description, c.watchesKey()); c.converted {
			description.WriteString(c.readings[0].carefulSQL("", "", ""))
		}
	}
	files := fingerprint.VersionOf(t.Paths())
	return "parsed columns 1\n" + files.Text + description.String(), files.Size, files.Conclusive
}

func (t *table) parse(ctx context.Context, key string, into *parsedColumns, durable bool) error {
	err := t.pass(ctx, func(part, share int) (*parquetWriter, error) {
		var vectors []vector
		for at, required := range into.Holds {
			if required {
				vectors = append(vectors, t.columns[at].vector(rawName(at), slices.Index(t.columnIndexes[part], at)))
			}
		}
		return newParquetWriter(into.path(part*provenShares+share), vectors, durable)
	})
	if now, _, _ := t.version(); err != nil || now != key {
		return errors.Join(err, errUnproven)
	}
	into.Sizes = into.measure(len(t.parts) * provenShares)
	list, err := json.Marshal(into)
	return errors.Join(err, os.WriteFile(filepath.Join(into.dir, parsedList), list, 0o600))
}

func (c *column) vector(name string, own int) vector {
	v, r := vector{name: name, own: own, neat: c.watchesKey()}, c.readings[0]
	if c.converted {
		v.as, v.converter = r.as, newConverter(r)
	} else if c.plain && direct(r.as) {
		v.as = r.as
	}
	return v
}

// parsedSQL is fromSQL for parsed columns. A row's line is a number that only gives its order.
// With union_by_name DuckDB reads the statistics of every file, and knows the range of a join's keys.
func (t *table) parsedSQL() string {
	items := []string{"CAST(file_index AS BIGINT) // " + strconv.Itoa(provenShares) + " AS file_number",
		"CAST(file_index AS BIGINT) % " + strconv.Itoa(provenShares) + " * " + strconv.Itoa(1<<36) + " + file_row_number AS line"}
	for i, held := range t.parsed.Holds {
		value := rawName(i)
		if !held {
			value = "error(" + duck.QuoteLiteral(unparsedMark) + ")"
		}
		items = append(items, duck.Cast(value, t.rawType(i))+" AS "+rawName(i))
	}
	paths := make([]string, len(t.parts)*provenShares)
	for number := range paths {
		paths[number] = t.parsed.path(number)
	}
	return "FROM (SELECT " + strings.Join(items, ", ") + "\nFROM read_parquet(" + pathsSQL(paths) + ", hive_partitioning = false, union_by_name = true)) AS file"
}
