// Package transitions reads the matrix of a Markov chain from a spreadsheet, and the
// sequences of states that one was seen to pass through.
package transitions

import (
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/markov"
)

// Read reads CSV or TSV as spreadsheets save it: a matrix, or a list of moves
// under the headings "from", "to" and perhaps another for their weights. That
// heading, or the corner of a matrix, may say what kind the entries are.
//
// In a matrix, an empty cell is zero. Labels may stand above, beside or both.
// Columns are then matched to rows by label, a state that lacks a row or a column
// gets one of zeros, and a last row or column headed "Total" is left out.
func Read(r io.Reader) (markov.Matrix, error) {
	t, err := table.Read(r)
	if err != nil {
		return markov.Matrix{}, err
	}
	if from, to := t.Column("from"), t.Column("to"); from >= 0 && to >= 0 {
		return readMoves(t, from, to)
	}
	m, err := t.Matrix()
	if err != nil {
		return markov.Matrix{}, err
	}
	dropFootnotes(m)
	liftNumbering(m)
	width := m.Columns
	dropTotals(m)
	names, columns, err := matchLabels(m)
	if err != nil {
		return markov.Matrix{}, err
	}
	n := max(m.Rows, m.Columns)
	if n > table.MaxCells/n {
		return markov.Matrix{}, fmt.Errorf("a matrix of %d states is over the limit of %d cells; use Matrix Market", n, table.MaxCells)
	}
	values := make([]float64, n*n)
	for i := range m.Rows {
		for j, value := range m.Values[i*width:][:m.Columns] {
			if !math.IsNaN(value) {
				values[i*n+columns[j]] = value
			}
		}
	}
	return markov.Matrix{Order: n, Values: values, Names: names, Kind: cornerKind(t, m), Notes: t.Notes()}, nil
}

// cornerKind returns what the corner of a matrix with both labels says of its entries.
func cornerKind(t *table.Table, m *table.Matrix) markov.Kind {
	if m.RowNames == nil || m.ColumnNames == nil || t.Cell(0, 0) == m.ColumnNames[0] {
		return markov.Detect
	}
	return kindOf(t.Cell(0, 0))
}

// dropFootnotes leaves out the lines below the matrix that hold nothing but text.
func dropFootnotes(m *table.Matrix) {
	filled := func(value float64) bool { return !math.IsNaN(value) }
	for last := m.Rows - 1; m.RowNames != nil && last >= m.Columns; last-- {
		if slices.ContainsFunc(m.Values[last*m.Columns:][:m.Columns], filled) {
			return
		}
		m.Rows, m.RowNames = last, m.RowNames[:last]
	}
}

// dropTotals leaves out the margins that spreadsheets and pandas add.
func dropTotals(m *table.Matrix) {
	endsInTotal := func(names []string) bool {
		totals := []string{"total", "totals", "sum", "all", "grand total", "row total", "row sum", "column total", "column sum"}
		return len(names) > 1 && slices.Contains(totals, plain(names[len(names)-1]))
	}
	rowTotal, columnTotal := endsInTotal(m.RowNames), endsInTotal(m.ColumnNames)
	// A square table could have a state of that name, so its figures must bear the heading out.
	if m.Rows == m.Columns && !lastColumnIsSum(m) {
		return
	}
	if rowTotal || columnTotal && m.Rows == m.Columns && m.RowNames == nil {
		m.Rows--
		m.RowNames = m.RowNames[:min(m.Rows, len(m.RowNames))]
	}
	if columnTotal || rowTotal && m.Rows+1 == m.Columns && m.ColumnNames == nil {
		m.Columns--
		m.ColumnNames = m.ColumnNames[:min(m.Columns, len(m.ColumnNames))]
	}
}

func lastColumnIsSum(m *table.Matrix) bool {
	for i := range m.Rows - 1 {
		row, sum := m.Values[i*m.Columns:][:m.Columns], 0.0
		for _, value := range row[:len(row)-1] {
			if !math.IsNaN(value) {
				sum += value
			}
		}
		if math.Abs(sum-row[len(row)-1]) > 0.02*math.Abs(sum) {
			return false
		}
	}
	return true
}
