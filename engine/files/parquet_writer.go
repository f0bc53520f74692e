package files

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"os"
	"time"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"mescla/engine/schema"
)

// groupBytes is how much CSV makes one row group, which is held in memory.
const groupBytes = 8 << 20

const parquetMark = "PAR1"

// A span is where a value lies in a text, without its quotes.
type span struct {
	start, end int
	quoted     bool
}

// A parquetWriter writes some columns of plain rows to a Parquet file. Numbers and times are converted, and the rest stays text.
type parquetWriter struct {
	out *os.File
	// durable says that a later process will take the file on trust.
	durable bool
	written int64
	err     error
	footer  format.FileMetaData
	// filled is how much CSV the vectors hold.
	filled  int
	vectors []vector
}

// direct reports whether a plain column of a type needs no converter.
func direct(t schema.Type) bool {
	return t.Kind == schema.BigInt || t.Kind == schema.Date || t.Kind == schema.TimestampNTZ || t.Kind == schema.Decimal && !wide(t)
}

func wide(t schema.Type) bool { return t.Kind == schema.Decimal && t.Precision > fastPrecision }

func newParquetWriter(path string, vectors []vector, durable bool) (*parquetWriter, error) {
	out, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	c := &parquetWriter{out: out, durable: durable, vectors: vectors, footer: format.FileMetaData{Version: 1}}
	c.footer.Schema = append(c.footer.Schema, format.SchemaElement{Name: "rows", NumChildren: thrift.New(int32(len(vectors)))})
	for i := range vectors {
		c.footer.Schema = append(c.footer.Schema, vectors[i].element())
	}
	c.write([]byte(parquetMark), nil)
	return c, nil
}

// add takes a row that a rowCheck has passed. It reports false for a value that does not fit, and for an untidy key.
func (c *parquetWriter) add(text []byte, fields []span) bool {
	for i := range c.vectors {
		v := &c.vectors[i]
		if v.own < 0 || fields[v.own].start == fields[v.own].end {
			v.addNull()
			continue
		}
		field := &fields[v.own]
		switch raw, kind := text[field.start:field.end], v.as.Kind; {
		case kind == schema.Void:
			if field.quoted && bytes.IndexByte(raw, '"') >= 0 {
				raw = bytes.ReplaceAll(raw, []byte(`""`), []byte(`"`))
			}
			if v.addText(raw); v.neat && !isNormalized(raw) {
				return false
			}
		case v.converter != nil:
			if value, taken := v.converter.convert(raw); taken {
				v.addStored(value)
			} else if v.addNull(); !blank(string(raw)) {
				return false
			}
		case kind == schema.BigInt || kind == schema.Decimal:
			v.addNumber(scaledUp(text, field, v.as.Scale))
		default:
			number, exists := moment(raw)
			if v.addNumber(number); !exists {
				return false
			}
		}
	}
	return true
}

var powersOfTen = [fastPrecision + 1]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// scaledUp returns the plain number at a field times ten to a power, which is at least its decimals.
func scaledUp(text []byte, field *span, scale int) int64 {
	start, sign := field.start, int64(1)
	if text[start] == '-' {
		start, sign = start+1, -1
	}
	if scale == 0 {
		return sign * digitsValue(text, start, field.end)
	}
	point := min(digitsEnd(text, start), field.end)
	number := digitsValue(text, start, point) * powersOfTen[scale]
	if point < field.end {
		number += digitsValue(text, point+1, field.end) * powersOfTen[scale-(field.end-point-1)]
	}
	return sign * number
}

// digitsValue converts eight digits at a time: it sums them in pairs, then in fours, and then all.
func digitsValue(text []byte, start, end int) (number int64) {
	for count := (end-start-1)&7 + 1; start < end; start, count = start+count, 8 {
		word := (wordAt(text, start) ^ zeros) << ((64 - 8*count) & 63)
		word = (word*10 + word>>8) & 0x00ff00ff00ff00ff
		word = (word*100 + word>>16) & 0x0000ffff0000ffff
		number = number*1e8 + int64(uint32(word*10000+word>>32))
	}
	return number
}

// moment returns a plain date as days since 1970, and a date and time as microseconds.
func moment(raw []byte) (number int64, exists bool) {
	pair := func(at int) int { return int(raw[at]-'0')*10 + int(raw[at+1]-'0') }
	month, day := time.Month(pair(5)), pair(8)
	midnight := time.Date(pair(0)*100+pair(2), month, day, 0, 0, 0, 0, time.UTC)
	if number = midnight.Unix() / secondsInDay; len(raw) > len(time.DateOnly) {
		number = midnight.UnixMicro() + int64((pair(11)*60+pair(14))*60+pair(17))*1e6
	}
	return number, month >= time.January && month <= time.December && day > 0 && (day <= 28 || midnight.Day() == day)
}

// took follows the rows of so many bytes, of which more are left.
func (c *parquetWriter) took(size int, left int64) error {
	if c.filled == 0 && c.footer.NumRows == 0 { // growing step by step would take as long as parsing
		for i := range c.vectors {
			c.vectors[i].reserve(1.1 * float64(min(left, groupBytes)) / float64(max(size, provenBuffer/2)))
		}
	}
	if c.filled += size; c.filled >= groupBytes {
		c.writeGroup()
	}
	return c.err
}

// write does nothing after a failure.
func (c *parquetWriter) write(data []byte, err error) {
	if c.err = cmp.Or(c.err, err); c.err == nil {
		_, c.err = c.out.Write(data)
		c.written += int64(len(data))
	}
}

func (c *parquetWriter) writeGroup() {
	group := format.RowGroup{NumRows: int64(len(c.vectors[0].present))}
	for i := range c.vectors {
		chunk := c.writeChunk(&c.vectors[i])
		group.Columns, group.TotalByteSize = append(group.Columns, format.ColumnChunk{MetaData: chunk}), group.TotalByteSize+chunk.TotalCompressedSize
		c.vectors[i].reset()
	}
	c.footer.RowGroups, c.footer.NumRows, c.filled = append(c.footer.RowGroups, group), c.footer.NumRows+group.NumRows, 0
}

func (c *parquetWriter) writeChunk(v *vector) format.ColumnMetaData {
	chunk, start := format.ColumnMetaData{Type: v.element().Type.V, PathInSchema: []string{v.name}, NumValues: int64(len(v.present)), Statistics: v.statistics()}, c.written
	pages, err := v.pages()
	c.err, chunk.Encoding = cmp.Or(c.err, err), []format.Encoding{format.Plain, format.RLE}
	if len(pages) > 1 {
		chunk.DictionaryPageOffset, chunk.Encoding = start, append(chunk.Encoding, format.RLEDictionary)
	}
	for _, page := range pages {
		for _, part := range page.parts {
			page.header.CompressedPageSize += int32(len(part))
		}
		chunk.DataPageOffset, page.header.UncompressedPageSize = c.written, page.header.CompressedPageSize
		c.write(thrift.Marshal(new(thrift.CompactProtocol), &page.header))
		for _, part := range page.parts {
			c.write(part, nil)
		}
	}
	chunk.TotalCompressedSize, chunk.TotalUncompressedSize = c.written-start, c.written-start
	return chunk
}

func (c *parquetWriter) close() error {
	if len(c.vectors[0].present) > 0 {
		c.writeGroup()
	}
	footer, err := thrift.Marshal(new(thrift.CompactProtocol), &c.footer)
	c.write(append(binary.LittleEndian.AppendUint32(footer, uint32(len(footer))), parquetMark...), err)
	if c.durable && c.err == nil {
		c.err = c.out.Sync()
	}
	return errors.Join(c.err, c.out.Close())
}
