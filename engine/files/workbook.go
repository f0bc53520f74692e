package files

import (
	"archive/zip"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/klauspost/compress/flate"
)

// The limits on a workbook, unpacked.
const (
	MaxUnpackedBytes   = 4 << 30
	MaxSharedTextBytes = 1 << 30 // of the table that holds its texts, which is kept in memory
	maxIndexBytes      = 64 << 20
)

// A workbook is an open .xlsx file. Package excelize will not do for reading: its row iterator takes
// damaged XML for the sheet's end, and tells neither a cell's type nor its format.
type workbook struct {
	ctx      context.Context
	archive  *zip.ReadCloser
	sheets   []sheetEntry
	from1904 bool
	// uncomputed says that the writer asked for every formula to be computed on opening, as those do that cannot compute.
	uncomputed bool
	formats    []numberFormat // by style
	textsPart  string

	texts string
	ends  []uint32 // of each shared text, and 0 before the first
}

type sheetEntry struct {
	Name  string `xml:"name,attr"`
	State string `xml:"state,attr"`
	Part  string `xml:"id,attr"` // a relationship's id, until it is looked up
}

func (s sheetEntry) visible() bool { return s.State == "" || s.State == "visible" }

func damaged(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	return fmt.Errorf("the workbook is damaged (%w). Open it in a spreadsheet program, and save it as .xlsx.", err)
}

func openWorkbook(ctx context.Context, file string) (*workbook, error) {
	if old := extension(file); old != ".xlsx" && old != ".xlsm" {
		return nil, fmt.Errorf("the %s format is not read. Open it in a spreadsheet program, and save it as .xlsx.", old)
	}
	archive, err := zip.OpenReader(file)
	switch {
	case errors.Is(err, zip.ErrFormat) && isCompound(file):
		return nil, errors.New("the workbook has a password, or is in the old .xls format. Remove the password, and save it as .xlsx.")
	case errors.Is(err, zip.ErrFormat):
		return nil, errors.New("this is not a workbook, or only a part of one. Open it in a spreadsheet program, and save it as .xlsx.")
	case err != nil:
		return nil, err
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	b := &workbook{ctx: ctx, archive: archive}
	var size uint64
	for _, part := range archive.File { // package zip holds each part to its stated size
		if size += min(part.UncompressedSize64, MaxUnpackedBytes+1); size > MaxUnpackedBytes {
			return nil, errors.Join(errTooLarge, archive.Close())
		}
	}
	if err := b.readIndex(); err != nil {
		return nil, errors.Join(damaged(err), archive.Close())
	}
	return b, nil
}

var errTooLarge = fmt.Errorf("the workbook unpacks to more than the limit of %d GiB. Split it, or save the sheet as CSV.", MaxUnpackedBytes>>30)

// isCompound reports whether a file begins as Microsoft's compound files do.
func isCompound(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 4))
	return string(start) == "\xd0\xcf\x11\xe0"
}

func (b *workbook) close() { _ = b.archive.Close() }

func (b *workbook) sheetNames() []string {
	names := make([]string, len(b.sheets))
	for i, sheet := range b.sheets {
		names[i] = sheet.Name
	}
	return names
}

func (b *workbook) open(name string, limit uint64) (io.ReadCloser, error) {
	for _, part := range b.archive.File {
		if !strings.EqualFold(strings.ReplaceAll(part.Name, `\`, "/"), name) {
			continue
		}
		if part.UncompressedSize64 > limit {
			return nil, fmt.Errorf("%s unpacks to more than the limit of %d MiB", name, limit>>20)
		}
		return part.Open()
	}
	return nil, fmt.Errorf("it lacks %s", name)
}

func decodePart[T any](b *workbook, name string) (decoded T, err error) {
	part, err := b.open(name, maxIndexBytes)
	if err != nil {
		return decoded, err
	}
	defer part.Close()
	return decoded, xml.NewDecoder(part).Decode(&decoded)
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// related returns the parts that a part refers to, with their full names and the last word of their types.
func (b *workbook) related(name string) ([]relationship, error) {
	dir, base := path.Split(name)
	list, err := decodePart[struct{ Relationship []relationship }](b, dir+"_rels/"+base+".rels")
	for i, r := range list.Relationship {
		if !path.IsAbs(r.Target) {
			r.Target = path.Join("/", dir, r.Target)
		}
		list.Relationship[i] = relationship{ID: r.ID, Type: path.Base(r.Type), Target: r.Target[1:]}
	}
	return list.Relationship, err
}

func targetOf(related []relationship, kind, id string) string {
	if at := slices.IndexFunc(related, func(r relationship) bool { return r.Type == kind && (id == "" || r.ID == id) }); at >= 0 {
		return related[at].Target
	}
	return ""
}

type workbookIndex struct {
	Sheets     []sheetEntry `xml:"sheets>sheet"`
	Properties struct {
		From1904 bool `xml:"date1904,attr"`
	} `xml:"workbookPr"`
	Calculation struct {
		OnLoad bool `xml:"fullCalcOnLoad,attr"`
	} `xml:"calcPr"`
}

func (b *workbook) readIndex() error {
	related, err := b.related("")
	if err != nil {
		return err
	}
	main := targetOf(related, "officeDocument", "")
	index, err := decodePart[workbookIndex](b, main)
	if err != nil {
		return err
	}
	if related, err = b.related(main); err != nil {
		return err
	}
	b.from1904, b.uncomputed, b.textsPart = index.Properties.From1904, index.Calculation.OnLoad, targetOf(related, "sharedStrings", "")
	for _, sheet := range index.Sheets {
		if sheet.Part = targetOf(related, "worksheet", sheet.Part); sheet.Part != "" { // and not a chart
			b.sheets = append(b.sheets, sheet)
		}
	}
	if len(b.sheets) == 0 {
		return errors.New("it has no sheet")
	}
	if styles := targetOf(related, "styles", ""); styles != "" {
		return b.readFormats(styles)
	}
	return nil
}

type styleSheet struct {
	Formats []struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	} `xml:"numFmts>numFmt"`
	Styles []struct {
		Format int `xml:"numFmtId,attr"`
	} `xml:"cellXfs>xf"`
}

func (b *workbook) readFormats(part string) error {
	styles, err := decodePart[styleSheet](b, part)
	formats := map[int]numberFormat{}
	for _, format := range styles.Formats {
		formats[format.ID] = parseNumberFormat(format.Code)
	}
	for _, style := range styles.Styles {
		if _, known := formats[style.Format]; !known {
			formats[style.Format] = parseNumberFormat(builtInFormat(style.Format))
		}
		b.formats = append(b.formats, formats[style.Format])
	}
	return err
}

// readTexts loads the shared texts, once.
func (b *workbook) readTexts() error {
	if b.textsPart == "" || b.ends != nil {
		return nil
	}
	x, err := b.scan(b.textsPart, MaxSharedTextBytes)
	if err != nil {
		return damaged(err)
	}
	defer x.close()
	var texts strings.Builder
	ends := []uint32{0}
	for {
		err := x.step()
		if x.opens("si") {
			x.input.renew()
			var text string
			text, err = x.richText("si")
			texts.WriteString(text)
			ends = append(ends, uint32(texts.Len()))
		}
		if errors.Is(err, io.EOF) {
			b.texts, b.ends = texts.String(), ends
			return nil
		} else if err != nil {
			return damaged(err)
		}
	}
}

func (b *workbook) text(index string) (string, error) {
	at, err := strconv.Atoi(strings.TrimSpace(index))
	if err != nil || at < 0 || at+1 >= len(b.ends) {
		return "", fmt.Errorf("it has no text number %.20s", index)
	}
	return b.texts[b.ends[at]:b.ends[at+1]], nil
}
