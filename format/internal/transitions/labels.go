package transitions

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/internal/fileio/table"
)

// liftNumbering takes a spare first row that counts up from 0 or 1, as pandas writes it, for labels.
func liftNumbering(m *table.Matrix) {
	if m.RowNames != nil || m.ColumnNames != nil || m.Rows != m.Columns+1 || m.Values[0] != 0 && m.Values[0] != 1 {
		return
	}
	var names []string
	for j, value := range m.Values[:m.Columns] {
		if value != m.Values[0]+float64(j) {
			return
		}
		names = append(names, strconv.Itoa(int(value)))
	}
	m.Rows, m.Values, m.ColumnNames = m.Columns, m.Values[m.Columns:], names
}

// matchLabels returns the names of the states, and the state of each column.
func matchLabels(m *table.Matrix) (names []string, columns []int, err error) {
	if names = m.RowNames; names == nil {
		names = m.ColumnNames
	}
	index := map[string]int{}
	for i, name := range names {
		if _, repeated := index[name]; repeated {
			return nil, nil, fmt.Errorf("two states are labelled %.60q", name)
		}
		index[name] = i
	}
	matched, labelled := 0, m.RowNames != nil && m.ColumnNames != nil
	columns = make([]int, m.Columns)
	for j := 0; labelled && j < m.Columns; j++ {
		if columns[j] = find(index, names, m.ColumnNames[j], j); columns[j] >= 0 {
			matched++
		}
	}
	switch {
	case matched >= min(m.Rows, m.Columns):
		return addUnmatched(m, columns)
	case matched > 0:
		row := 0
		for slices.Contains(columns, row) {
			row++
		}
		return nil, nil, fmt.Errorf("row %.60q has no column, and column %.60q has no row; spell them alike if they are one state, or else add the missing row",
			names[row], m.ColumnNames[slices.Index(columns, -1)])
	case m.Rows != m.Columns:
		return nil, nil, fmt.Errorf("the table has %d rows and %d columns of numbers, but a chain's matrix is square; a list of edges is read with --graph", m.Rows, m.Columns)
	case labelled && areNumbers(m.RowNames) && areNumbers(m.ColumnNames):
		return nil, nil, errors.New("the first row and column hold numbers that do not match as labels; if they are entries, put 0 in the empty corner")
	}
	for j := range columns {
		columns[j] = j
	}
	return names, columns, nil
}

// find returns the row that a column's label names, or −1. Failing an exact match, it
// ignores the letter case, and in the column's own row the punctuation, which R rewrites.
func find(index map[string]int, names []string, label string, column int) int {
	if i, found := index[label]; found {
		return i
	}
	if i := slices.IndexFunc(names[:min(len(names), 1<<12)], func(name string) bool { return strings.EqualFold(name, label) }); i >= 0 {
		return i
	}
	if column < len(names) && slices.Equal(table.Words(names[column]), table.Words(label)) {
		return column
	}
	return -1
}

// addUnmatched makes a state of each column that has no row.
func addUnmatched(m *table.Matrix, columns []int) ([]string, []int, error) {
	names, taken := slices.Clone(m.RowNames), make([]bool, m.Rows)
	for j, state := range columns {
		switch {
		case state < 0:
			columns[j], names = len(names), append(names, m.ColumnNames[j])
		case taken[state]:
			return nil, nil, fmt.Errorf("two columns are labelled %.60q", m.ColumnNames[j])
		default:
			taken[state] = true
		}
	}
	return names, columns, nil
}

func areNumbers(labels []string) bool {
	return !slices.ContainsFunc(labels, func(label string) bool { return strings.Trim(label, "0123456789.,%/+-eE") != "" })
}
