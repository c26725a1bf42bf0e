package replications

import (
	"bytes"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carom-mc/carom/internal/fileio/spreadsheet"
	"github.com/carom-mc/carom/selection"
)

// headings start the header of the files that Carom writes. Only the first row fills in run_seed.
var headings = []string{"system", "replication", "seed", "value", "run_seed"}

// remarkMark starts a line that is no row.
const remarkMark = "# "

// Writer appends replications to a file.
type Writer struct {
	file    io.Writer
	log     *Log
	runSeed string
}

// Copy writes the log in the long form, with the user's remarks and own columns, as
// that of the run with this seed. More replications can follow.
func (l *Log) Copy(file io.Writer, runSeed uint64) (*Writer, error) {
	var top bytes.Buffer
	for _, remark := range l.remarks {
		top.WriteString(asRemark(remark) + "\n")
	}
	_ = csv.NewWriter(&top).WriteAll([][]string{slices.Concat(headings, l.ownHeadings)}) // a buffer takes everything
	w := &Writer{file: file, log: l, runSeed: strconv.FormatUint(runSeed, 10)}
	if _, err := top.WriteTo(file); err != nil {
		return nil, err
	}
	_, err := w.write(l.Rows, l.own)
	return w, err
}

// asRemark marks a line so that it cannot read as a row. Before an empty cell the mark would
// be a heading, and a quotation mark that opens a cell could take in the lines after it.
func asRemark(line string) string {
	line = strings.TrimLeftFunc(strings.TrimPrefix(line, remarkMark), func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	cells := csv.NewReader(strings.NewReader(remarkMark + line + "\nnext"))
	cells.LazyQuotes, cells.TrimLeadingSpace, cells.FieldsPerRecord = true, true, -1
	if rows, _ := cells.ReadAll(); len(rows) != 2 {
		line = strings.ReplaceAll(line, `"`, "″")
	}
	return remarkMark + line
}

// nameCell keeps a system's name from reading as a formula, or its row as a remark.
func nameCell(name string) string {
	if likeRemark(name) {
		return "'" + name
	}
	return spreadsheet.Guard(name)
}

// nameIn undoes [nameCell].
func nameIn(cell string) string {
	if likeRemark(cell) {
		return strings.TrimPrefix(cell, "'")
	}
	return spreadsheet.Restore(cell)
}

func likeRemark(name string) bool { return strings.HasPrefix(strings.TrimLeft(name, "'"), remarkMark) }

// Write appends rows, with an empty cell for a value of NaN, and returns how many the
// file took. It passes on only whole lines.
func (w *Writer) Write(rows []selection.Replication) (int, error) { return w.write(rows, nil) }

func (w *Writer) write(rows []selection.Replication, own [][]string) (stored int, err error) {
	const mostAtOnce = 4096
	var pending bytes.Buffer
	lines, cells := csv.NewWriter(&pending), make([]string, len(headings)+len(w.log.ownHeadings))
	for i, r := range rows {
		clear(cells)
		cells[0], cells[1] = nameCell(w.log.Names[r.System]), strconv.Itoa(r.Number+1)
		if r.Seed != NoSeed {
			cells[2] = strconv.FormatUint(r.Seed, 10)
		}
		if !math.IsNaN(r.Value) {
			cells[3] = strconv.FormatFloat(r.Value, 'g', -1, 64)
		}
		if i == 0 {
			cells[4] = w.runSeed
		}
		if own != nil {
			copy(cells[len(headings):], own[i])
		}
		_ = lines.Write(cells) // a buffer takes everything
		if i+1 == len(rows) || i+1-stored == mostAtOnce {
			lines.Flush()
			if _, err := pending.WriteTo(w.file); err != nil {
				return stored, err
			}
			stored, w.runSeed = i+1, ""
		}
	}
	return stored, nil
}
