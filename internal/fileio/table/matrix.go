package table

import (
	"errors"
	"math"
	"slices"
)

// Matrix is the numbers of a table, with the labels that stand around them.
type Matrix struct {
	Rows, Columns int
	// Values holds the rows end to end. Each is finite, or NaN for an empty cell.
	Values []float64
	// RowNames and ColumnNames are nil where the table has none.
	RowNames, ColumnNames []string

	table     *Table
	top, left int
}

// Matrix reads the table as numbers, under an optional header and beside an
// optional column of labels. Labels may be numbers if the corner is not one.
func (t *Table) Matrix() (*Matrix, error) {
	m := &Matrix{table: t}
	m.findLabels()
	m.Rows, m.Columns = len(t.Rows)-m.top, t.Width()-m.left
	if m.Rows == 0 || m.Columns == 0 {
		return nil, errors.New("the table has labels but no numbers")
	}
	m.Values = make([]float64, 0, m.Rows*m.Columns)
	for i := m.top; i < len(t.Rows); i++ {
		for j := m.left; j < t.Width(); j++ {
			x, err := t.Finite(i, j)
			if err != nil {
				return nil, err
			}
			m.Values = append(m.Values, x)
		}
	}
	return m, nil
}

// Errorf formats an error that starts with the place in the file of entry (i, j).
func (m *Matrix) Errorf(i, j int, format string, args ...any) error {
	return m.table.Errorf(m.top+i, m.left+j, format, args...)
}

// Finite is [Table.Number] for a cell that may be empty, which gives NaN, but not infinite.
func (t *Table) Finite(i, j int) (float64, error) {
	if t.Cell(i, j) == "" {
		return math.NaN(), nil
	}
	x, err := t.Number(i, j)
	if math.IsInf(x, 0) {
		err = t.Errorf(i, j, "%.60q is not a finite number", t.Cell(i, j))
	}
	return x, err
}

func (m *Matrix) findLabels() {
	t := m.table
	header := t.Rows[0].Cells
	side := make([]string, len(t.Rows))
	for i := range side {
		side[i] = t.Cell(i, 0)
	}
	corner, above, beside := header[0], header[1:], side[1:]
	hasHeader, hasSide := mostlyText(above), mostlyText(beside)
	switch {
	case isText(corner) && areLabels(above) && slices.Equal(above, beside):
		hasHeader, hasSide = true, true
	case isText(corner) && !hasHeader && !hasSide:
		// A lone word among numbers is a label only if nothing else could be.
		hasHeader, hasSide = len(above) == 0, len(beside) == 0
	case corner == "" && areLabels(above) && areLabels(beside):
		// With gaps among the numbers, an empty corner may be one more gap.
		if hasHeader || hasSide || slices.Equal(above, beside) || !t.hasGaps() {
			hasHeader, hasSide = true, true
		}
	}
	if hasHeader {
		m.top = 1
	}
	if hasSide {
		m.left, m.RowNames = 1, side[m.top:]
	}
	switch last := len(header) - 1; {
	case hasSide && isText(corner) && header[last] == "" && areLabels(header[:last]) && slices.Equal(header[:last], beside):
		// R leaves out the corner, so that its header is one cell short.
		m.top, m.RowNames, m.ColumnNames = 1, beside, header[:last]
	case hasHeader:
		m.ColumnNames = header[m.left:]
	}
}

// mostlyText tells labels from numbers among which one is mistyped.
func mostlyText(cells []string) bool {
	balance := 0
	for _, cell := range cells {
		if isText(cell) {
			balance++
		} else if cell != "" {
			balance--
		}
	}
	return balance > 0
}

// areLabels reports whether cells are all filled and all different.
func areLabels(cells []string) bool {
	sorted := slices.Sorted(slices.Values(cells))
	return len(cells) > 0 && sorted[0] != "" && len(slices.Compact(sorted)) == len(cells)
}

func (t *Table) hasGaps() bool {
	return slices.ContainsFunc(t.Rows[1:], func(row Row) bool { return slices.Contains(row.Cells, "") })
}
