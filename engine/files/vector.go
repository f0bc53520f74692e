package files

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"mescla/engine/schema"
)

// maxWords is how many distinct texts a row group's dictionary takes. DuckDB filters and groups those, not each row's.
const maxWords = 4096

// A vector is one column of a row group, in Parquet's own layout.
// The library's writers take a value at a time, which costs more than parsing it.
type vector struct {
	name string
	// own is its place in the CSV file, or -1 if that lacks it.
	own int
	as  schema.Type // Void for text
	// neat says that a text which is not neat makes the row not plain.
	neat bool
	// converter is nil for text, and for values that a rowCheck has checked.
	converter *converter

	present []uint8
	nulls   int64
	// plain holds the values or, while there are words, the dictionary's.
	plain       []byte
	least, most int64
	// codes are the rows' indexes in the dictionary.
	codes []int32
	words map[string]int32
	// recent spares most look-ups of a text that is shorter than a machine word.
	recent [256]struct {
		key  uint64
		code int32
	}
	// varied says that the column has had too many texts for a dictionary.
	varied bool
}

// reserve makes room for so many times what the vector holds.
func (v *vector) reserve(times float64) {
	room := func(held int) int { return int(times * float64(held)) }
	v.present, v.codes, v.plain = slices.Grow(v.present, room(len(v.present))), slices.Grow(v.codes, room(len(v.codes))), slices.Grow(v.plain, room(len(v.plain)))
}

func (v *vector) addNull() { v.present, v.nulls = append(v.present, 0), v.nulls+1 }

func (v *vector) addNumber(number int64) {
	if len(v.plain) == 0 {
		v.least, v.most = number, number
	}
	v.present, v.least, v.most = append(v.present, 1), min(v.least, number), max(v.most, number)
	v.plain = v.appendNumber(v.plain, number)
}

func (v *vector) addStored(value stored) {
	if !wide(v.as) {
		v.addNumber(int64(value.low))
		return
	}
	v.present, v.plain = append(v.present, 1), binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(v.plain, value.high), value.low)
}

func (v *vector) appendNumber(to []byte, number int64) []byte {
	if v.as.Kind == schema.Date {
		return binary.LittleEndian.AppendUint32(to, uint32(number))
	}
	return binary.LittleEndian.AppendUint64(to, uint64(number))
}

func appendText(to, text []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(to, uint32(len(text))), text...)
}

// addText takes a text that is not empty.
func (v *vector) addText(text []byte) {
	v.present = append(v.present, 1)
	switch {
	case v.varied:
		v.plain = appendText(v.plain, text)
	case len(text) < 8 && cap(text) >= 8:
		key := wordAt(text[:8], 0)&(1<<(8*len(text))-1) | uint64(len(text))<<56
		slot := &v.recent[key*0x9e3779b97f4a7c15>>56]
		if slot.key != key {
			slot.key, slot.code = key, v.codeOf(text)
		}
		v.codes = append(v.codes, slot.code)
	default:
		v.codes = append(v.codes, v.codeOf(text))
	}
	if len(v.words) > maxWords {
		v.expandDictionary()
	}
}

func (v *vector) codeOf(text []byte) int32 {
	code, known := v.words[string(text)]
	if !known {
		if v.words == nil {
			v.words = map[string]int32{}
		}
		code, v.plain = int32(len(v.words)), appendText(v.plain, text)
		v.words[string(text)] = code
	}
	return code
}

// expandDictionary gives up the dictionary.
func (v *vector) expandDictionary() {
	texts := make([][]byte, len(v.words))
	for word, code := range v.words {
		texts[code] = []byte(word)
	}
	v.plain = v.plain[:0]
	for _, code := range v.codes {
		v.plain = appendText(v.plain, texts[code])
	}
	v.varied, v.words, v.codes = true, nil, nil
}

func (v *vector) element() format.SchemaElement {
	element := format.SchemaElement{Name: v.name, RepetitionType: thrift.New(format.Optional), Type: thrift.New(format.Int64)}
	switch v.as.Kind {
	case schema.Void:
		element.Type, element.ConvertedType = thrift.New(format.ByteArray), thrift.New(deprecated.UTF8)
	case schema.Decimal:
		element.ConvertedType, element.Precision, element.Scale = thrift.New(deprecated.Decimal), thrift.New(int32(v.as.Precision)), thrift.New(int32(v.as.Scale))
		if wide(v.as) {
			element.Type, element.TypeLength = thrift.New(format.FixedLenByteArray), thrift.New(int32(16))
		}
	case schema.Double:
		element.Type = thrift.New(format.Double)
	case schema.Date:
		element.Type, element.ConvertedType = thrift.New(format.Int32), thrift.New(deprecated.Date)
	case schema.TimestampNTZ, schema.Timestamp:
		element.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: v.as.Kind == schema.Timestamp, Unit: format.TimeUnit{Value: &format.MicroSeconds{}}}
	}
	return element
}

// A page is written as its header, and then its parts.
type page struct {
	header format.PageHeader
	parts  [][]byte
}

// pages returns the row group's dictionary, if it has one, and then its values. They hold until reset.
func (v *vector) pages() (pages []page, err error) {
	levels, err := (&rle.Encoding{BitWidth: 1}).EncodeLevels(nil, v.present)
	values, encoding := v.plain, format.Plain
	if len(v.words) > 0 && err == nil {
		header := format.DictionaryPageHeader{NumValues: int32(len(v.words)), Encoding: format.Plain}
		pages = []page{{format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(header)}, [][]byte{v.plain}}}
		encoding = format.RLEDictionary
		values, err = new(rle.DictionaryEncoding).EncodeInt32(nil, v.codes)
	}
	header := format.DataPageHeader{
		NumValues: int32(len(v.present)), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE, Statistics: v.statistics(),
	}
	return append(pages, page{format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(header)}, [][]byte{appendText(nil, levels), values}}), err
}

func (v *vector) statistics() format.Statistics {
	statistics := format.Statistics{NullCount: v.nulls}
	if v.as.Kind != schema.Void && v.as.Kind != schema.Double && !wide(v.as) && len(v.plain) > 0 {
		statistics.MinValue, statistics.MaxValue = v.appendNumber(nil, v.least), v.appendNumber(nil, v.most)
	}
	return statistics
}

func (v *vector) reset() {
	*v = vector{name: v.name, own: v.own, as: v.as, neat: v.neat, converter: v.converter, varied: v.varied, present: v.present[:0], plain: v.plain[:0], codes: v.codes[:0]}
}
