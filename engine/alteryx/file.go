package alteryx

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mescla/engine/alteryx/expression"
	"mescla/engine/enum"
	"mescla/engine/files"
	"mescla/engine/lazy"
	"mescla/engine/parameter"
	"mescla/engine/schema"
	"mescla/engine/tool"
)

// Alteryx's numbers for the formats that convert.
const (
	csvFormat   = "0"
	excelFormat = "25"
)

var (
	workflowDir = lazy.Regexp(`(?i)^%Engine\.WorkflowDirectory%[\\/]?`)
	drive       = lazy.Regexp(`^[A-Za-z]:/`)
	wholeSheet  = lazy.Regexp("^`'?([^`$]+)\\$'?`$")
	separators  = map[string]string{"": "comma", ",": "comma", ";": "semicolon", `\t`: "tab", "|": "pipe"}
	codePages   = map[string]string{"": "utf-8", "65001": "utf-8", "28591": "windows-1252", "1252": "windows-1252", "1254": "windows-1254", "1250": "windows-1250", "1251": "windows-1251"}
)

// option returns the value of a choice that has a name in the flow file.
func option[T interface {
	~int
	enum.Setting
}](name string) T {
	return T(slices.IndexFunc(T(0).Options(), func(o enum.Option) bool { return o.Name == name }))
}

// translated looks a setting up in a table.
func translated(settings *element, path string, table map[string]string) string {
	value := settings.text(path)
	if _, known := table[value]; !known {
		among(path, value)
	}
	return table[value]
}

// file returns the path that a tool reads or writes, the sheet after it, and its format.
func (s *step) file() (path, sheet, format string) {
	file := s.config.at("File")
	path, sheet, _ = strings.Cut(file.value(), "|")
	format = file.attribute("FileFormat")
	if kind, known := map[string]files.Kind{csvFormat: files.Delimited, excelFormat: files.Workbook}[format]; !known || !files.IsData(path) || files.KindOf(path) != kind {
		if extension := filepath.Ext(path); len(extension) > 1 && len(extension) <= 8 && !strings.ContainsAny(path, "=;@") {
			expression.Refuse("Files of the type %s are not converted. Save the data as .csv or .xlsx.", extension)
		}
		expression.Refuse("It uses a database. Put the In-DB tools in its place.")
	} else if strings.Contains(path, "://") {
		expression.Refuse("It uses a file on the web.")
	}
	s.config.ignore("Passwords")
	path = strings.ReplaceAll(s.substituted(workflowDir().ReplaceAllString(path, "")), `\`, "/")
	if drive().MatchString(path) && !filepath.IsAbs(path) { // so that it is a missing directory, and not a new one inside the flow's
		path = "/" + path
	}
	return filepath.FromSlash(path), strings.TrimLeft(sheet, "|"), format
}

func (s *step) inputData() {
	s.refuseRecordLimit()
	path, sheet, format := s.file()
	file, options := s.config.at("File"), s.config.at("FormatSpecificOptions")
	among("SearchSubDirs", file.attribute("SearchSubDirs"), "", "False")
	among("OutputFileName", file.attribute("OutputFileName"), "", "False")
	input := &tool.Input{Path: path}
	input.FirstRow, input.LastRow, input.HeaderRow = option[files.FirstRow]("data"), option[files.LastRow]("data"), max(1, options.number("ImportLine"))
	if format == csvFormat {
		s.readText(input, options)
	} else {
		readSheet(input, options, sheet)
	}
	if input.NoHeader && input.HeaderRow > 1 {
		expression.Refuse("It skips lines of a file that has no header.")
	} else if input.NoHeader {
		input.HeaderRow = 0
	}
	out := s.add(input)
	out.filed = true
	out = s.typeFile(out, input, format)
	if limit := whole("RecordLimit", file.attribute("RecordLimit")); limit > 0 {
		out = s.then(out, &tool.Sample{N: limit})
	}
	s.give(out)
}

func (s *step) readText(input *tool.Input, options *element) {
	options.ignore("AllowShareWrite", "SingleThreadRead", "QuoteRecordBreak")
	options.oneOf("IgnoreQuotes", "", "DoubleQuotes", "Auto")
	options.oneOf("IgnoreErrors", "", "False")
	input.Separator = option[files.Separator](translated(options, "Delimeter", separators))
	input.Encoding = option[files.Encoding](translated(options, "CodePage", codePages))
	input.NoHeader = options.oneOf("HeaderRow", "", "True", "False") == "False"
	s.note("Alteryx cut the file's values at " + cmp.Or(options.text("FieldLen"), "254") + " characters. Here they are read whole.")
}

func readSheet(input *tool.Input, options *element, sheet string) {
	name := wholeSheet().FindStringSubmatch(sheet)
	if name == nil || substitution().MatchString(sheet) {
		expression.Refuse("It reads %s of the workbook, and only a whole sheet converts.", sheet)
	}
	input.Sheet, input.NoHeader, input.MergedCells = parameter.Escape(name[1]), options.flag("FirstRowData"), option[files.MergedCells]("first")
}

// typeFile fixes the columns' types to Alteryx's, which are text throughout a delimited file.
func (s *step) typeFile(out stream, input *tool.Input, format string) stream {
	fields := s.recorded("Output")
	if fields == nil {
		fields = s.detected(out, input, format)
	}
	picks := make([]pick, len(fields))
	for i, f := range fields {
		if input.NoHeader {
			f.name = "column_" + strconv.Itoa(i+1)
		}
		f.name = strings.TrimSpace(f.name)
		picks[i], out.fields = pick{f.name, fields[i].name}, append(out.fields, f)
		if f.Kind() != expression.Unknown {
			input.Columns = append(input.Columns, files.Override{Name: f.name, Type: f.Held().String()})
		}
	}
	return s.keep(out, picks)
}

// detected returns the fields that Alteryx would find in a file.
func (s *step) detected(out stream, input *tool.Input, format string) (fields []field) {
	found := s.engine.InspectFile(s.ctx, s.Flow, *out.node, 1)
	if len(found.Names) == 0 || len(found.Names) > maxFields || format == excelFormat && found.Err != nil {
		expression.Refuse("The file cannot be read now, and the workflow has no record of its fields. Put the file in place, and convert again.")
	}
	for i, name := range found.Names {
		f := field{name, expression.AnyText}
		column, _ := found.Sample.Columns.Find(name)
		if input.NoHeader {
			f.name = map[string]string{csvFormat: "Field_", excelFormat: "F"}[format] + strconv.Itoa(i+1)
		}
		if name, typed := map[schema.Kind]string{schema.Boolean: "Bool", schema.Date: "Date", schema.TimestampNTZ: "DateTime"}[column.Type.Kind]; format == excelFormat && typed {
			f.Name = name
		} else if format == excelFormat && column.Type.IsNumeric() {
			f.Type = expression.Double
		}
		fields = append(fields, f)
	}
	return fields
}

func (s *step) outputData() {
	path, sheet, format := s.file()
	in, options := s.input(""), s.config.at("FormatSpecificOptions")
	s.config.ignore("Disable", "MultiFileType", "MultiFileField", "KeepField")
	s.config.oneOf("MultiFile", "", "False")
	options.oneOf("SuppressBlankFile", "", "False")
	if format == csvFormat {
		among("Delimeter", cmp.Or(options.text("Delimeter"), ","), map[string]string{".csv": ",", ".tsv": `\t`}[strings.ToLower(filepath.Ext(path))])
		options.oneOf("HeaderRow", "", "True")
		options.oneOf("ForceQuotes", "", "False", "Auto")
		options.ignore("LineEndStyle", "CodePage", "WriteBOM")
		s.note("The file is written in UTF-8 with plain line feeds, a whole double as 1.0, and a Bool as true or false.")
	} else {
		options.oneOf("OutputOption", "Overwrite", "OverwriteFile")
		options.oneOf("SkipFieldNames", "", "False")
		options.oneOf("PreserveFormat", "", "False")
		among("Sheet", strings.Trim(sheet, "`$"), "Sheet1")
	}
	s.add(&tool.Output{Path: path}, in)
}
