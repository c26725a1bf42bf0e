package draws

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/format/internal/text"
	"github.com/carom-mc/carom/internal/fileio/nullable"
	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// notPlain marks what stops the reading of a plain table, but may be no fault in
// one that a spreadsheet has saved.
type notPlain struct{ error }

// readEditedTable takes any table that people save, but holds all its text in memory.
func readEditedTable(r io.Reader) (*Run, error) {
	t, err := table.Read(r)
	if err != nil {
		return nil, err
	}
	m, err := t.Matrix()
	if err != nil {
		return nil, err
	}
	names := restored(m.ColumnNames)
	if names == nil {
		names = numberedNames(m.Columns)
	}
	if at := slices.IndexFunc(m.Values, math.IsNaN); at >= 0 {
		return nil, m.Errorf(at/m.Columns, at%m.Columns, "a value is missing")
	}
	if j := slices.Index(names, ""); j >= 0 {
		return nil, m.Errorf(0, j, "this column has no name")
	}
	run, err := newRun(names, m.Rows)
	if err != nil {
		return nil, err
	}
	return run, run.addRows(m.Values)
}

func restored(names []string) []string {
	for j, name := range names {
		names[j] = spreadsheet.Restore(name)
	}
	return names
}

// plainTable is a table as programs write it, of any size: a line of names, and
// then nothing but numbers.
type plainTable struct {
	separator byte
	// indexed says that the first column numbers the rows, as pandas writes it.
	indexed bool
	names   []string
}

func readPlainTable(ctx context.Context, r io.Reader, separator byte) (*Run, error) {
	pieces := &text.Pieces{Source: r}
	content := bufio.NewReaderSize(pieces, 64<<10)
	t := plainTable{separator: separator}
	if err := t.readHeader(content); err != nil {
		return nil, notPlain{err}
	}
	run, err := newRun(t.names, 0)
	if err != nil {
		return nil, notPlain{err}
	}
	var rows []float64
	for ctx.Err() == nil {
		pieces.Next()
		lines, err := readLines(content)
		if err != nil || len(lines) == 0 {
			return run, err
		}
		if rows, err = t.parseLines(rows, lines, run.columns[0].count); err != nil {
			return nil, notPlain{err}
		}
		if err := run.addRows(rows); err != nil {
			return nil, err
		}
	}
	return nil, ctx.Err()
}

func (t *plainTable) readHeader(content *bufio.Reader) error {
	header := csv.NewReader(content)
	header.Comma = rune(t.separator)
	names, err := header.Read()
	if err != nil {
		return err
	}
	if t.indexed = len(names) > 1 && names[0] == ""; t.indexed {
		names = names[1:]
	}
	for j, name := range names {
		_, err := strconv.ParseFloat(name, 64)
		// pandas numbers the columns that have no names.
		isNumber := err == nil && name != strconv.Itoa(j)
		if isNumber || !isTidy(name) {
			return fmt.Errorf("column %d is headed %.60q, which is no name", j+1, name)
		}
	}
	t.names = restored(names)
	return nil
}

// isTidy is false for a name that may hold padding, a byte-order mark or the mark of a remark.
func isTidy(name string) bool {
	return name != "" && name == strings.Trim(name, " \u00a0\ufeff") && name[0] != '#' && strings.ToValidUTF8(name, "") == name
}

// readLines returns a few megabytes of whole lines, and none at the end.
func readLines(content *bufio.Reader) (lines [][]byte, err error) {
	for size := 0; size < 4<<20 && err == nil; {
		var line []byte
		line, err = content.ReadBytes('\n')
		size += len(line)
		if line = bytes.TrimRight(line, "\r\n"); len(line) > 0 {
			lines = append(lines, line)
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return lines, err
}

// parseLines reports the first bad line, whichever thread finds it.
func (t *plainTable) parseLines(rows []float64, lines [][]byte, before int) ([]float64, error) {
	width := len(t.names)
	if short := slices.IndexFunc(lines, func(line []byte) bool { return len(line) < width }); short >= 0 {
		return nil, fmt.Errorf("draw %d has too few values", before+short+1)
	}
	rows = slices.Grow(rows[:0], len(lines)*width)[:len(lines)*width]
	failures := make([]error, parallel.Workers(0, len(lines)))
	parallel.Each(0, len(failures), func(_, part int) {
		for i := part * len(lines) / len(failures); i < (part+1)*len(lines)/len(failures); i++ {
			if err := t.parse(rows[i*width:][:width], lines[i]); err != nil {
				failures[part] = fmt.Errorf("draw %d: %w", before+i+1, err)
				return
			}
		}
	})
	return rows, cmp.Or(failures...)
}

func (t *plainTable) parse(row []float64, line []byte) error {
	if t.indexed {
		_, line, _ = bytes.Cut(line, []byte{t.separator})
	}
	for j := range row {
		end := bytes.IndexByte(line, t.separator)
		if (end < 0) != (j == len(row)-1) {
			return fmt.Errorf("the number of values is not %d, as that of the names", len(row))
		}
		cell := line
		if end >= 0 {
			cell, line = line[:end], line[end+1:]
		}
		if string(cell) == "0" {
			row[j] = 0
			continue
		}
		x, err := strconv.ParseFloat(string(cell), 64)
		if err != nil || !nullable.Float(x).Finite() {
			return fmt.Errorf("the value of %.60q is %.40q, not a finite number", t.names[j], cell)
		}
		row[j] = x
	}
	return nil
}
