package ui

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"github.com/xuri/excelize/v2"
)

// xdotool cannot drop a file. A designer that is started with this variable takes its drops from the file that it names.
const dropsVariable = "MESCLA_TEST_DROPS"

type droppedFiles struct {
	At    fyne.Position
	Paths []string
}

func init() {
	mailbox := os.Getenv(dropsVariable)
	if mailbox == "" || os.Getenv(probeVariable) == "" {
		return
	}
	if err := run(context.Background(), "", func(d *Designer) {
		go answerProbes(d)
		go deliverDrops(d, mailbox)
	}); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(0)
}

func deliverDrops(d *Designer, mailbox string) {
	for range time.Tick(20 * time.Millisecond) {
		var dropped droppedFiles
		if content, _ := os.ReadFile(mailbox); json.Unmarshal(content, &dropped) == nil && os.Remove(mailbox) == nil {
			fyne.Do(func() { d.dropFiles(dropped.At, dropped.Paths) })
		}
	}
}

func newDropScreen(t *testing.T) *windowHarness {
	s := newWindowHarness(t)
	t.Setenv(dropsVariable, filepath.Join(s.home, "drops"))
	return s
}

func (s *windowHarness) dropOn(at mark, names ...string) {
	dropped := droppedFiles{At: fyne.NewPos(at.X, at.Y)}
	for _, name := range names {
		dropped.Paths = append(dropped.Paths, filepath.Join(s.home, name))
	}
	content, err := json.Marshal(dropped)
	s.must(err)
	s.file("drops", string(content))
}

func TestDroppedFilesAreSetUpAndRemembered(t *testing.T) {
	s := newDropScreen(t)
	s.file("June sales.csv", "Sales\n\ncity;price;day\nOslo;1,50;01/02/2026\nBursa;9,00;03/02/2026\n")
	s.file("stock.json", `[{"item": "bolt"}]`)
	s.file("photo.png", "")
	s.opening("- {name: first, tool: text_input, at: [0, 0], columns: [{name: id, type: int}]}")
	s.dropOn(s.onCanvas(160, 90), "photo.png", "stock.json", "June sales.csv")
	s.waitForText("box stock")
	s.click("Day first*")
	s.waitForText("Remembers 3 columns*")
	s.shoot("files-panel")
	s.click("box stock")
	s.waitForText("Remembers 1 column*")

	s.file("July.csv", "city;price;day\nLyon;2;04/05/2026\n")
	s.file("August.csv", "city;day\nLyon;04/06/2026\n")
	s.click("box June_sales", "June sales.csv")
	s.write("July.csv")
	s.waitForText("2026-05-04")
	s.waitForText("2.00")
	s.write("August.csv")
	s.click("Accept the file's columns")
	s.waitForText("Remembers 2 columns*")
	s.waitForText("2026-06-04")
}

func TestTheInputDialog(t *testing.T) {
	s := newWindowHarness(t)
	s.file("sales.csv", "Sales\n\ncity;quantity;price;day\nOslo;2;1,50;01/02/2026\nBursa;many;9,00;03/02/2026\nLyon;5;0,20;04/02/2026\nTotal;7;10,70;\n")
	s.opening("- {name: sales, tool: input, path: sales.csv}")
	s.click("box sales", "Layout and columns…")
	s.waitForText("Found: semicolon")
	s.waitForText("Found: 3")
	s.waitForText("10,70")
	s.shoot("files-question")
	s.click("Skip a total and notes", "Month first*")
	s.waitForText("2026-03-02")
	s.waitForText("Found: Decimal comma*")
	s.shoot("files-dialog")

	s.click("Found: string", "int")
	s.waitForText("sales.csv: on line 5*")
	s.click("Send bad rows to a second output")
	s.waitForText("sales.csv: the output bad_rows gets 1 row.")
	s.click("Save")
	s.waitForText("Remembers 4 columns*")
	s.click("out sales.bad_rows")
	s.waitForText(`column "quantity" holds "many"*`)
	s.shoot("files-bad-rows")
}

func TestChoosingASheet(t *testing.T) {
	s, book := newWindowHarness(t), excelize.NewFile()
	_, err := book.NewSheet("Orders")
	s.must(errors.Join(err, book.SetCellStr("Sheet1", "A1", "Read me"), book.SetSheetRow("Orders", "B2", &[]string{"id", "city"}),
		book.SetSheetRow("Orders", "B3", &[]string{"007", "Oslo"}), book.SaveAs(filepath.Join(s.home, "report.xlsx"))))
	s.opening("- {name: report, tool: input, path: report.xlsx}")
	s.click("box report", "Layout and columns…", "Read the sheet Orders")
	s.waitForText("Oslo")
	s.shoot("files-workbook")
	s.click("Cancel")
	s.waitForTextAbsent("Cancel")
	s.click("Read the sheet Orders")
	s.waitForText("007")
	s.click("Remember the columns")
	s.waitForText("Remembers 2 columns*")
}
