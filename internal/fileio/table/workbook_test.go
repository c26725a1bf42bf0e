package table_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
)

// workbook saves a small table under a title, after edit has changed it.
func workbook(t testing.TB, edit func(*excelize.File)) []byte {
	book := excelize.NewFile()
	for cell, row := range map[string][]any{"A1": {"Weather"}, "B3": {"from", "a", "b"}, "B4": {"a", 0.125, "1/2"}, "B6": {"b", -1, 45660}} {
		_ = book.SetSheetRow("Sheet1", cell, &row)
	}
	edit(book)
	content, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func TestWorkbooks(t *testing.T) {
	const plain = "[a b] [a b] 2 [0.125 0.5 -1 45660]"
	formatted := func(cell string, format int) func(*excelize.File) {
		return func(book *excelize.File) {
			style, _ := book.NewStyle(&excelize.Style{NumFmt: format})
			_ = book.SetCellStyle("Sheet1", cell, cell, style)
		}
	}
	second := func(book *excelize.File) {
		_, _ = book.NewSheet("June")
		_ = book.SetCellValue("June", "A1", 7)
	}
	for _, c := range []struct {
		name, part string
		edit       func(*excelize.File)
		want       string
	}{
		{"an empty sheet", "", func(book *excelize.File) { _, _ = book.NewSheet("Sheet2") }, plain},
		{"a sheet of prose", "", func(book *excelize.File) {
			second(book)
			_ = book.SetCellValue("June", "A1", "Ask before you change this.")
		}, plain},
		{"shown as 13%", "", formatted("C4", 9), plain},
		{"grouped digits", "", formatted("D6", 3), plain},
		{"a date", "", formatted("D6", 16), `line 6, column 4: "3-Jan" is not a number`},
		{"no result", "", func(book *excelize.File) { _ = book.SetCellFormula("Sheet1", "C5", "1+1") }, "cell C5 has never been calculated"},
		{"two sheets", "", second, "as in .xlsx:Sheet1"},
		{"one of two", ":june", second, "[] [] 1 [7]"},
		{"a wrong name", ":May", second, `no sheet "May"`},
	} {
		path := filepath.Join(t.TempDir(), "book.xlsx")
		if err := os.WriteFile(path, workbook(t, c.edit), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := input.Read(path+c.part, func(r io.Reader) (string, error) { return describeFrom(r), nil })
		if err != nil || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, %v", c.name, got, err)
		}
	}
}

// withSheet returns a workbook whose sheet has the given XML.
func withSheet(book []byte, xml string) []byte {
	var packed bytes.Buffer
	from, _ := zip.NewReader(bytes.NewReader(book), int64(len(book)))
	to := zip.NewWriter(&packed)
	for _, file := range from.File {
		if file.Name != "xl/worksheets/sheet1.xml" {
			_ = to.Copy(file)
		} else if w, err := to.Create(file.Name); err == nil {
			_, _ = fmt.Fprintf(w, "<worksheet><sheetData>%s</sheetData></worksheet>", xml)
		}
	}
	_ = to.Close()
	return packed.Bytes()
}

func TestWideWorkbookIsRefused(t *testing.T) {
	book := withSheet(workbook(t, func(*excelize.File) {}), strings.Repeat(`<row><c r="XFD1"><v>1</v></c></row>`, 1000))
	if _, err := table.Read(bytes.NewReader(book)); err == nil || !strings.Contains(err.Error(), "limit") {
		t.Errorf("got %v", err)
	}
}

// FuzzWorkbook varies the sheet inside the archive, where no checksum stops it.
func FuzzWorkbook(f *testing.F) {
	book := workbook(f, func(*excelize.File) {})
	f.Add(`<row r="2"><c r="B2" t="s" s="0"><v>1</v></c><c t="inlineStr"><is><t>a</t></is></c><c t="b"><f>1</f><v>1</v></c></row>`)
	f.Fuzz(func(t *testing.T, xml string) {
		if found, err := table.Read(bytes.NewReader(withSheet(book, xml))); err == nil && len(found.Rows[0].Cells) != found.Width() {
			t.Error("the table is not a rectangle")
		}
	})
}
