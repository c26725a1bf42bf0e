package batch

import (
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/internal/suggest"
)

// kind says how a column's cells are read.
type kind int

const (
	ignored kind = iota
	name
	model
	text
	number
	filePath
	list     // values between semicolons
	pathList // the same, of files
)

type column struct {
	kind kind
	flag string
}

// headings are the columns that a table may have, in lower case with hyphens.
var headings = map[string]column{
	"name": {kind: name}, "condition": {kind: name}, "id": {kind: name},
	"model": {kind: model}, "file": {kind: model},
	"note": {}, "notes": {}, "comment": {}, "comments": {}, "remarks": {}, "description": {},
	"knockout": {list, "knockout"}, "knockouts": {list, "knockout"}, "knock-out": {list, "knockout"},
	"bound": {list, "bound"}, "where": {list, "where"},
	"bounds": {pathList, "bounds"}, "medium": {filePath, "medium"}, "objective": {text, "objective"},
	"fraction": {number, "fraction"}, "clip": {number, "clip"}, "seed": {text, "seed"},
	"draws": {number, "draws"}, "n": {number, "draws"}, "ess": {number, "ess"}, "chains": {number, "chains"},
	"parsimony": {number, "parsimony"}, "measured": {filePath, "measured"},
	"walk": {text, "walk"}, "log-density": {text, "log-density"},
}

// Row is a row of a table of conditions. Any part of it may be empty.
type Row struct {
	Line        int
	Name, Model string
	Flags       []string
}

// ReadTable reads a table with one condition in each row. Paths in it start from
// its own folder. The notes name any rows that are commented out.
func ReadTable(path string) (rows []Row, notes []string, err error) {
	rows, err = input.Read(path, func(r io.Reader) ([]Row, error) {
		t, err := table.Read(r)
		if err != nil {
			return nil, err
		}
		notes = t.Notes()
		columns, err := readHeader(t)
		if err != nil {
			return nil, err
		}
		rows := make([]Row, len(t.Rows)-1)
		for i := range rows {
			if rows[i], err = readRow(t, i+1, columns, filepath.Dir(path)); err != nil {
				return nil, err
			}
		}
		return rows, nil
	})
	return rows, notes, err
}

func readHeader(t *table.Table) ([]column, error) {
	columns, known := make([]column, t.Width()), slices.Sorted(maps.Keys(headings))
	for j := range columns {
		heading := strings.Join(table.Words(t.Cell(0, j)), "-")
		var ok bool
		switch columns[j], ok = headings[heading]; {
		case heading == "":
			return nil, t.Errorf(0, j, "this column has no heading; put quotation marks around a cell that holds the separator")
		case !ok:
			return nil, t.Errorf(0, j, "the heading %q is not name, model, note or an edit such as knockout or bound%s", t.Cell(0, j), suggest.Hint(heading, known))
		case !slices.Contains([]kind{ignored, list, pathList}, columns[j].kind) && slices.Contains(columns[:j], columns[j]):
			return nil, t.Errorf(0, j, "the column %q says the same as an earlier one", t.Cell(0, j))
		}
	}
	if len(t.Rows) == 1 {
		return nil, errors.New("the table has no conditions under its header")
	}
	return columns, nil
}

func readRow(t *table.Table, i int, columns []column, folder string) (Row, error) {
	row := Row{Line: t.Rows[i].Line}
	locate := func(file string) string {
		if filepath.IsAbs(file) {
			return file
		}
		return filepath.Join(folder, file)
	}
	for j, column := range columns {
		cell := t.Cell(i, j)
		if cell == "" {
			continue
		}
		add := func(value string) { row.Flags = append(row.Flags, "--"+column.flag+"="+value) }
		switch column.kind {
		case name:
			if row.Name = cell; len(table.Words(cell)) == 0 {
				return Row{}, t.Errorf(i, j, "the name %q has no letter or digit", cell)
			}
		case model:
			row.Model = locate(cell)
		case text:
			add(cell)
		case filePath:
			add(locate(cell))
		case number:
			value, err := t.Number(i, j)
			if err != nil {
				return Row{}, err
			}
			add(strconv.FormatFloat(value, 'f', -1, 64))
		case list, pathList:
			for value := range strings.SplitSeq(cell, ";") {
				if value = strings.TrimSpace(value); value != "" && column.kind == pathList {
					add(locate(value))
				} else if value != "" {
					add(value)
				}
			}
		}
	}
	return row, nil
}
