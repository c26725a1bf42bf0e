// Package table reads CSV, TSV and .xlsx as spreadsheets save them and people
// type them. It finds the separator and the decimal mark, sets titles aside,
// drops empty rows and columns, and remembers where each cell stood for messages.
package table

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/lazy"
)

// The limits of a table's size.
const (
	MaxBytes = 128 << 20
	MaxCells = 10_000_000
	MaxRows  = 1_000_000
)

// Table is a rectangle of cells with at least one row.
type Table struct {
	// Rows all have the same number of cells. A header, if any, is the first.
	Rows []Row

	// columns holds each column's position in the file, from 1.
	columns []int
	mark    decimalMark
	// commented holds the comments that would pass for rows.
	commented []Row
}

// Row is one record, with the space around its cells trimmed.
type Row struct {
	Line  int
	Cells []string
}

// HasExtension reports whether a path's extension is that of a table.
func HasExtension(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx"}, input.Extension(path))
}

// Read reads a table. Pass it to input.Read, which names the file in errors.
func Read(r io.Reader) (*Table, error) { return read(r, findSeparator) }

// ReadCommas is [Read] for a text that is known to be separated by commas.
func ReadCommas(r io.Reader) (*Table, error) { return read(r, func([]byte) rune { return ',' }) }

// ReadList is [Read] for a table that may be a single column under one of the
// headings. Its lines are then whole cells, whatever separators they hold.
func ReadList(r io.Reader, headings ...string) (*Table, error) {
	return read(r, func(content []byte) rune {
		if separator := findSeparator(content); !hasLoneHeading(content, separator, headings) {
			return separator
		}
		return noSeparator
	})
}

func read(r io.Reader, separatorOf func([]byte) rune) (*Table, error) {
	source := bufio.NewReader(r)
	magic, _ := source.Peek(len(workbookMagic))
	isWorkbook := string(magic) == workbookMagic || string(magic) == oldWorkbookMagic
	var decoded io.Reader = source
	if !isWorkbook {
		decoded = input.Text(source)
	}
	var rows []Row
	switch content, err := io.ReadAll(io.LimitReader(decoded, MaxBytes+1)); {
	case err != nil:
		return nil, err
	case len(content) > MaxBytes:
		return nil, errTooLarge
	case isWorkbook:
		if rows, err = workbookRecords(content, input.Part(r)); err != nil {
			return nil, err
		}
	default:
		if rows, err = textRecords(content, separatorOf); err != nil {
			return nil, err
		}
	}
	rows, commented := withoutComments(rows)
	t, err := tidy(withoutTitles(rows))
	if err == nil {
		t.commented = commented
	}
	return t, err
}

func textRecords(content []byte, separatorOf func([]byte) rune) ([]Row, error) {
	if bytes.IndexByte(content, '\r') >= 0 {
		content = bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))
		content = bytes.ReplaceAll(content, []byte("\r"), []byte("\n"))
	}
	// Excel's hint is blanked, not cut, so that lines keep their numbers.
	if hint := separatorHint().FindSubmatch(content); hint != nil {
		return records(content[len(hint[0])-1:], rune(hint[1][0]))
	}
	return records(content, separatorOf(content))
}

var separatorHint = lazy.Regexp(`^(?i:sep)=([,;|\t])\n`)

var (
	errEmpty        = errors.New("the table is empty")
	errTooLarge     = fmt.Errorf("the table is larger than the limit of %d MiB", MaxBytes>>20)
	errTooManyCells = fmt.Errorf("the table has more than the limit of %d cells or %d rows", MaxCells, MaxRows)
)

func newReader(content []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(content))
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// records returns the rows that are not empty.
func records(content []byte, separator rune) ([]Row, error) {
	if bytes.Count(content, []byte{byte(separator)}) > MaxCells || bytes.Count(content, []byte("\n")) > 2*MaxRows {
		return nil, errTooManyCells
	}
	reader := newReader(content, separator)
	// Lenient quoting lets an inch mark be, but an odd one could swallow the file.
	reader.LazyQuotes = true
	wellQuoted := sync.OnceValue(func() bool { return isWellQuoted(content, separator) })
	var rows []Row
	for len(rows) <= MaxRows {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		for j, cell := range cells {
			if strings.Contains(cell, "\n") && !wellQuoted() {
				return nil, fmt.Errorf("line %d: a quotation mark is never closed", line)
			}
			cells[j] = strings.TrimSpace(cell)
		}
		if filled, _, _ := extent(cells); filled > 0 {
			rows = append(rows, Row{line, cells})
		}
	}
	return nil, errTooManyCells
}

// tidy pads the rows to one width and drops the columns that are empty.
func tidy(rows []Row) (*Table, error) {
	if len(rows) == 0 {
		return nil, errEmpty
	}
	var used []bool
	for _, row := range rows {
		used = append(used, make([]bool, max(0, len(row.Cells)-len(used)))...)
		for j, cell := range row.Cells {
			used[j] = used[j] || cell != ""
		}
	}
	if len(rows)*len(used) > MaxCells {
		return nil, errTooManyCells
	}
	t := &Table{Rows: rows}
	for j := range used {
		if used[j] {
			t.columns = append(t.columns, j+1)
		}
	}
	for i := range rows {
		cells := rows[i].Cells
		cells = append(cells, make([]string, len(used)-len(cells))...)
		for to, from := range t.columns {
			cells[to] = cells[from-1]
		}
		rows[i].Cells = cells[:len(t.columns)]
	}
	t.mark = findDecimalMark(rows)
	return t, nil
}

// Notes names the rows that were skipped because they are commented out, for
// the summary of whatever the table shapes.
func (t *Table) Notes() []string {
	const shown = 6
	var rows []string
	for _, row := range t.commented[:min(len(t.commented), shown)] {
		rows = append(rows, fmt.Sprintf("%.60q on line %d", row.Cells[0], row.Line))
	}
	if more := len(t.commented) - shown; more > 0 {
		rows = append(rows, fmt.Sprintf("and %d more", more))
	}
	if rows == nil {
		return nil
	}
	return []string{`rows that start with "# " are skipped as comments: ` + strings.Join(rows, ", ")}
}

// Width returns the number of columns.
func (t *Table) Width() int { return len(t.columns) }

// Cell returns the text in row i and column j.
func (t *Table) Cell(i, j int) string { return t.Rows[i].Cells[j] }

// Errorf formats an error that starts with the cell's place in the file.
func (t *Table) Errorf(i, j int, format string, args ...any) error {
	return fmt.Errorf("line %d, column %d: %w", t.Rows[i].Line, t.columns[j], fmt.Errorf(format, args...))
}

// Column returns the first column whose heading is one of names, or -1.
// Headings are compared by their [Words], unless one is the name exactly.
func (t *Table) Column(names ...string) int {
	for j, heading := range t.Rows[0].Cells {
		if k := indexOfHeading(names, heading); k >= 0 {
			return max(j, slices.Index(t.Rows[0].Cells, names[k]))
		}
	}
	return -1
}

func indexOfHeading(names []string, heading string) int {
	words := Words(heading)
	return slices.IndexFunc(names, func(name string) bool { return slices.Equal(words, Words(name)) })
}

// Words splits a heading into lower-case words, whatever stands between them.
func Words(heading string) []string {
	return strings.FieldsFunc(strings.ToLower(heading), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
