package files

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// CheckReplaceable rejects an existing workbook that Output Data did not write, or that another program has saved since.
func (d Destination) CheckReplaceable(ctx context.Context) error {
	if d.format != "" || !mayBeWorkbook(d.Path) {
		return nil
	}
	name := filepath.Base(d.Path)
	book, err := openWorkbook(ctx, d.Path)
	if err != nil {
		return fmt.Errorf("%s exists, and its sheets cannot be listed, so it is not replaced. Choose another path, or delete the file.", name)
	}
	defer book.close()
	switch {
	case len(book.sheets) > 1:
		return fmt.Errorf("%s has the sheets %s, and replacing it would lose them. Choose another path, or delete the file.", name, listed(book.sheetNames()))
	case !book.isOwnOutput():
		return fmt.Errorf("%s has the sheet %s, which Output Data did not write or another program has saved since. Choose another path, or delete the file.", name, book.sheets[0].Name)
	}
	return nil
}

// mayBeWorkbook reports whether a file is a ZIP archive or a compound file, or exists and cannot be opened.
func mayBeWorkbook(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer file.Close()
	signature, err := io.ReadAll(io.LimitReader(file, 2))
	return err != nil || string(signature) == "PK" || isCompound(path)
}

// outputParts are all the parts of a workbook that WriteSheet makes. It has no shared strings.
var outputParts = []string{
	"[Content_Types].xml", "_rels/.rels", "docProps/app.xml", "docProps/core.xml",
	"xl/_rels/workbook.xml.rels", "xl/styles.xml", "xl/theme/theme1.xml", "xl/workbook.xml", "xl/worksheets/sheet1.xml",
}

// isOwnOutput recognizes WriteSheet's workbooks by their structure, since those of release 0.1.0 carry no marker.
// A spreadsheet program that saves one changes its parts and its application name.
func (b *workbook) isOwnOutput() bool {
	if b.sheets[0].Name != "Sheet1" || slices.ContainsFunc(b.archive.File, func(part *zip.File) bool { return !slices.Contains(outputParts, part.Name) }) {
		return false
	}
	properties, err := decodePart[struct{ Application string }](b, "docProps/app.xml")
	return err == nil && properties.Application == "Go Excelize" && b.hasOutputHeader()
}

// hasOutputHeader reports whether the sheet sets column widths and then starts with an inline string.
func (b *workbook) hasOutputHeader() bool {
	xml, err := b.scan(b.sheets[0].Part, MaxUnpackedBytes)
	if err != nil {
		return false
	}
	defer xml.close()
	for hasWidths := false; xml.step() == nil; {
		if xml.opens("c") {
			return hasWidths && xml.step() == nil && xml.opens("is")
		}
		hasWidths = hasWidths || xml.opens("cols")
	}
	return false
}
