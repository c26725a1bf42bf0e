package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/carom-mc/carom/internal/lazy"
)

// A workbook is a zip archive. Its binary forerunner, .xls, is a compound file.
const (
	workbookMagic    = "PK\x03\x04"
	oldWorkbookMagic = "\xd0\xcf\x11\xe0"
)

var errNotWorkbook = errors.New("this is not an .xlsx workbook, or it is damaged or has a password; save it again as .xlsx or CSV")

// workbookRecords returns the rows that are not empty of the sheet of that name,
// or of the only visible sheet that has any and is not prose.
func workbookRecords(content []byte, sheet string) (rows []Row, err error) {
	defer func() {
		if recover() != nil { // the library trusts some indices that the file gives
			rows, err = nil, errNotWorkbook
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(content), excelize.Options{UnzipSizeLimit: MaxBytes, UnzipXMLSizeLimit: MaxBytes})
	if err != nil && strings.Contains(err.Error(), "unzip size") {
		return nil, errTooLarge
	} else if err != nil || book.SheetCount == 0 {
		return nil, errNotWorkbook
	}
	defer book.Close()
	if sheet, err = chooseSheet(book, sheet); err != nil {
		return nil, err
	}
	if err := checkCalculated(book); err != nil {
		return nil, err
	}
	return sheetRecords(book, sheet, MaxRows+1)
}

func chooseSheet(book *excelize.File, wanted string) (string, error) {
	const mostSheets = 1000
	names := book.GetSheetList()
	switch {
	case len(names) > mostSheets:
		return "", fmt.Errorf("the workbook has more than the limit of %d sheets", mostSheets)
	case wanted != "" && !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }):
		return "", fmt.Errorf("the workbook has no sheet %.80q, only %.200q", wanted, names)
	case wanted != "":
		return wanted, nil
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		visible, _ := book.GetSheetVisible(name)
		first, err := sheetRecords(book, name, 1)
		return !visible || err == nil && len(first) == 0
	})
	if tables := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return isProse(book, name) }); len(tables) > 0 {
		names = tables
	}
	if len(names) > 1 {
		return "", fmt.Errorf("the workbook has the sheets %.200q; add the name of one to the file's, as in .xlsx:%s", names, names[0])
	} else if len(names) == 0 {
		return "", errEmpty
	}
	return names[0], nil
}

// isProse knows a sheet of explanations: one text on each of a few lines, with a sentence among them.
func isProse(book *excelize.File, sheet string) bool {
	const mostLines, sentenceWords = 100, 3
	rows, _ := sheetRecords(book, sheet, mostLines)
	hasSentence := false
	for _, row := range rows {
		filled, first, _ := extent(row.Cells)
		if filled > 1 || !isText(row.Cells[first]) {
			return false
		}
		hasSentence = hasSentence || len(strings.Fields(row.Cells[first])) >= sentenceWords
	}
	return hasSentence && len(rows) < mostLines
}

// uncalculated matches a cell with a formula and no result, as a script writes it.
var uncalculated = lazy.Regexp(`<c r="(\w+)"(?: s="\d+")?(?:(?: t="n")?><f[^<]*</f>(?:<v ?/>|<v></v>)?| t="str"><f[^<]*</f>)</c>`)

// checkCalculated looks at the sheets' XML, as the library gives such a cell as empty.
func checkCalculated(book *excelize.File) (err error) {
	book.Pkg.Range(func(_, part any) bool {
		if xml, _ := part.([]byte); bytes.Contains(xml, []byte("</f>")) {
			if match := uncalculated().FindSubmatch(xml); match != nil {
				err = fmt.Errorf("the formula in cell %.20s has never been calculated; open the workbook in a spreadsheet and save it", match[1])
			}
		}
		return err == nil
	})
	return err
}

// sheetRecords reads a sheet's cells both as they are stored and as they are shown.
func sheetRecords(book *excelize.File, sheet string, most int) (rows []Row, err error) {
	stored, err1 := book.Rows(sheet)
	shown, err2 := book.Rows(sheet)
	if cmp.Or(err1, err2) != nil {
		return nil, errNotWorkbook
	}
	for line, size, length := 1, 0, 0; len(rows) < most && stored.Next() && shown.Next(); line++ {
		cells, err1 := stored.Columns(excelize.Options{RawCellValue: true})
		looks, err2 := shown.Columns()
		if cmp.Or(err1, err2) != nil {
			return nil, errNotWorkbook
		}
		for j, cell := range cells {
			if j < len(looks) && isStoredAsCode(cell, looks[j]) {
				cell = looks[j]
			}
			cells[j], length = strings.TrimSpace(cell), length+len(cell)
		}
		if size += len(cells); size > MaxCells || len(rows) == MaxRows {
			return nil, errTooManyCells
		} else if length > MaxBytes { // many cells may share one long text
			return nil, errTooLarge
		}
		if filled, _, _ := extent(cells); filled > 0 {
			rows = append(rows, Row{line, cells})
		}
	}
	if stored.Error() != nil {
		return nil, errNotWorkbook
	}
	return rows, nil
}

var dateLook = lazy.Regexp(`^\d+[-/]\w|^\d+\.\d+\.\d+$|^\pL{3,}[- ]\d+(,|$)|^\d+ \pL{3,} \d`)

// isStoredAsCode knows a truth value and a date. A spreadsheet turns a typed 1/3
// into a date and stores its count of days, which must not pass for the number.
func isStoredAsCode(stored, shown string) bool {
	if stored == shown {
		return false
	}
	const year1927 = 10_000
	days, _ := strconv.ParseFloat(stored, 64)
	return shown == "TRUE" || shown == "FALSE" || days >= year1927 && dateLook().MatchString(shown)
}
