package main

import (
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/xuri/excelize/v2"
)

// writeWorkbook is the script command "workbook PATH SHEET". It saves a workbook as another program would.
func writeWorkbook(script *testscript.TestScript, _ bool, args []string) {
	book := excelize.NewFile()
	script.Check(book.SetSheetName("Sheet1", args[1]))
	script.Check(book.SetSheetRow(args[1], "A1", &[]string{"item", "cost"}))
	script.Check(book.SaveAs(script.MkAbs(args[0])))
}
