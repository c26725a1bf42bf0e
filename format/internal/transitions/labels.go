package transitions

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carom-mc/carom/internal/fileio/table"
)

// ErrNotSquare is for a table that may be something else, such as a list of edges.
var ErrNotSquare = errors.New("a chain's matrix is square")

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
	if columns = make([]int, m.Columns); labelled {
		columns = match(names, m.ColumnNames)
		matched = len(slices.DeleteFunc(slices.Clone(columns), func(row int) bool { return row < 0 }))
	}
	switch {
	case matched >= min(m.Rows, m.Columns):
		return addUnmatched(m, columns)
	case matched > 0 || labelled && !areNumbers(names) && slices.Contains(mapped(names, plain), plain(m.ColumnNames[0])):
		row := 0
		for slices.Contains(columns, row) {
			row++
		}
		return nil, nil, fmt.Errorf("row %.60q has no column, and column %.60q has no row; spell them alike if they are one state, or else add the missing row",
			names[row], m.ColumnNames[slices.Index(columns, -1)])
	case m.Rows != m.Columns:
		return nil, nil, fmt.Errorf("the table has %d rows and %d columns of numbers, but %w", m.Rows, m.Columns, ErrNotSquare)
	case labelled && areNumbers(m.RowNames) && areNumbers(m.ColumnNames):
		return nil, nil, errors.New("the first row and column hold numbers that do not match as labels; if they are entries, put 0 in the empty corner")
	}
	for j := range columns {
		columns[j] = j
	}
	return names, columns, nil
}

// match returns the row that each column's label names, or −1. Each looser way to compare
// them is tried only on the labels that are left, and only where it keeps all names apart.
func match(rows, columns []string) []int {
	found, taken := slices.Repeat([]int{-1}, len(columns)), make([]bool, len(rows))
	for pass, keys := range [][2][]string{
		{rows, columns},
		{mapped(rows, table.Spelling), mapped(columns, table.Spelling)},
		{mapped(rows, asInR), columns},
		{mapped(rows, loosely), mapped(columns, loosely)},
	} {
		places, uses, labels := map[string][]int{}, map[string]int{}, keys[1]
		for i, name := range keys[0] {
			places[name] = append(places[name], i)
		}
		for _, label := range labels {
			uses[label]++
		}
		for j, label := range labels {
			if same := places[label]; found[j] < 0 && len(same) == 1 && (pass == 0 || uses[label] == 1 && !taken[same[0]]) {
				found[j], taken[same[0]] = same[0], true
			}
		}
	}
	return found
}

func mapped(names []string, key func(string) string) (keys []string) {
	for _, name := range names {
		keys = append(keys, key(name))
	}
	return keys
}

// loosely ignores the letter case, what stands for a space, and a leading "from" or "to".
func loosely(name string) string {
	words := strings.FieldsFunc(strings.ToLower(table.Spelling(name)), func(r rune) bool { return r == ' ' || r == '_' || r == '.' })
	if len(words) > 1 && (words[0] == "from" || words[0] == "to") {
		words = words[1:]
	}
	return strings.Join(words, " ")
}

// asInR spells a name as R's make.names does when it reads a heading.
func asInR(name string) string {
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) && first != '.' {
		name = "X" + name
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '.'
	}, name)
}

// plain keeps the words of a heading.
func plain(heading string) string { return strings.Join(table.Words(heading), " ") }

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
