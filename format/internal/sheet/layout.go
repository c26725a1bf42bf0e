package sheet

import (
	"errors"
	"slices"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/table"
)

// grid shows a table with its constraints as lines and its variables as
// columns, whichever way round the file has them. Line 0 is the header.
type grid struct {
	table  *table.Table
	turned bool
	// names is the table's column of names, which the grid shows as the first.
	names int
}

func (g grid) turn() grid { return grid{g.table, !g.turned, g.names} }

func (g grid) lines() int {
	if g.turned {
		return g.table.Width()
	}
	return len(g.table.Rows)
}

func (g grid) columns() int { return g.turn().lines() }

// place returns the row and column of the table where a cell of the grid is.
func (g grid) place(i, j int) (int, int) {
	if g.turned {
		i, j = j, i
	}
	switch {
	case j == 0:
		return i, g.names
	case j <= g.names:
		return i, j - 1
	}
	return i, j
}

// nameColumn returns the first column that holds mostly names, or else 0.
func nameColumn(t *table.Table) int {
	for j := range t.Width() {
		names := 0
		for i := 1; i < len(t.Rows); i++ {
			if _, isComparison := comparisonOf(t.Cell(i, j)); t.IsText(i, j) && !isComparison {
				names++
			}
		}
		if r := roleOf(t.Cell(0, j)); r == named && 2*names >= len(t.Rows)-1 || r >= ofVariables && names > 0 {
			return j
		}
	}
	return 0
}

func (g grid) cell(i, j int) string { return g.table.Cell(g.place(i, j)) }

func (g grid) isText(i, j int) bool { return g.table.IsText(g.place(i, j)) }

func (g grid) number(i, j int) (float64, error) { return g.table.Number(g.place(i, j)) }

func (g grid) limit(i, j int, none, blank float64) (float64, error) {
	i, j = g.place(i, j)
	return limit(g.table, i, j, none, blank)
}

func (g grid) errorf(i, j int, format string, args ...any) error {
	i, j = g.place(i, j)
	return g.table.Errorf(i, j, format, args...)
}

// relationColumn returns the column that holds <=, >= and =, or -1. It is known
// by its heading, or by holding more comparisons than anything else. The letters
// L, G and E need the heading, as they may be units.
func (g grid) relationColumn() int {
	for j := 1; j < g.columns(); j++ {
		balance := 0
		for i := 1; i < g.lines() && balance+g.lines()-i > 0; i++ {
			if cell := g.cell(i, j); isPlainComparison(cell) {
				balance++
			} else if cell != "" {
				balance--
			}
		}
		if heading := g.heading(j); heading == relation || balance > 0 && heading != remark {
			return j
		}
	}
	return -1
}

// heading returns the role that a column's heading gives it. One that promises
// words, such as Notes or Sign, is only a name if it stands above numbers.
func (g grid) heading(j int) role {
	r := roleOf(g.cell(0, j))
	if j == 0 || r != remark && r != relation {
		return r
	}
	balance := 0
	for i := 1; i < g.lines(); i++ {
		if cell := g.cell(i, j); g.isText(i, j) && !meansNoLimit(cell) {
			balance--
		} else if cell != "" && !strings.EqualFold(cell, "none") {
			balance++
		}
	}
	if balance > 0 {
		return named
	}
	return r
}

// headings returns the role of each column.
func (g grid) headings() []role {
	roles := make([]role, g.columns())
	for j := range roles {
		roles[j] = g.heading(j)
		if j > 0 && g.cell(0, j) == "" && g.holdsOnlyWords(j) {
			roles[j] = remark // such as the units below a header
		}
	}
	return roles
}

// holdsOnlyWords reports whether a column has no number and no comparison.
func (g grid) holdsOnlyWords(j int) bool {
	for i := 1; i < g.lines(); i++ {
		if cell := g.cell(i, j); cell != "" && (!g.isText(i, j) || isPlainComparison(cell)) {
			return false
		}
	}
	return true
}

// orient finds out whether the variables run across the table or down it.
func orient(t *table.Table) (grid, error) {
	across := grid{table: t, names: nameColumn(t)}
	down := across.turn()
	top, side := across.headings(), down.headings()
	switch {
	case len(top) < 2 || len(side) < 2:
		return across, errors.New("a sheet of constraints needs a header and at least two columns; see examples/mixture.csv")
	case top[0] == ofVariables:
		return down, nil
	case top[0] == ofConstraints:
		return across, nil
	case across.relationColumn() >= 0:
		return across, nil
	case down.relationColumn() >= 0:
		return down, nil
	case !slices.Contains(top[1:], named):
		return down, nil // nothing but limits beside the names
	case !slices.Contains(side[1:], named), down.addsUp(slices.Index(side, total), top):
		return across, nil
	case across.addsUp(slices.Index(top, total), side):
		return down, nil
	}
	return across, across.errorf(0, 0, `it is not clear which way round the sheet is: write "variable" in this cell `+
		`if the names below it are variables, or "constraint" if they are constraints`)
}

// addsUp reports whether column j has a 1 on every named line, as the
// coefficients of a total do.
func (g grid) addsUp(j int, lines []role) bool {
	for i := 1; i < g.lines() && j > 0; i++ {
		if x, _ := g.number(i, j); lines[i] == named && x != 1 {
			return false
		}
	}
	return j > 0
}
