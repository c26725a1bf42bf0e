package transitions

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/carom-mc/carom/format/internal/words"
	"github.com/carom-mc/carom/internal/fileio/table"
)

// Sequences collects the sequences of states of one or more files.
type Sequences struct {
	Names []string
	// Runs holds the stretches without a gap, as places in Names.
	Runs  [][]int
	Notes []string
	// OneColumn says that the states of the last file stood in one column.
	OneColumn bool

	index map[string]int
}

// The headings by which columns are known.
var (
	stateHeadings    = []string{"state", "states", "status"}
	sequenceHeadings = []string{"sequence", "trajectory", "run", "chain", "id", "subject", "patient", "user", "session"}
	remarkHeadings   = []string{"", "note", "notes", "remark", "remarks", "comment", "comments"}
	timeHeadings     = []string{"time", "t", "step", "index", "iteration", "date", "day", "week", "month", "year", "period"}
)

// mostTitles is the number of lines that may stand above a heading.
const mostTitles = 4

// ErrWide is for a table whose first row is unlike the others.
var ErrWide = errors.New(`head the column of states "state", or remove the headings if each row is a sequence, or say that each column is one`)

// Read adds the sequences of a text. In a sheet, a space is part of a name.
func (s *Sequences) Read(r io.Reader, sheet, byColumns bool) error {
	text, err := words.Read(r)
	if err != nil {
		return err
	}
	l := layoutOf(string(text), sheet)
	if l.headed {
		return s.ReadTable(strings.NewReader(string(text)), byColumns)
	}
	if s.OneColumn = l.oneColumn; l.oneColumn {
		s.addColumn(l.column(string(text)), sheet)
		return nil
	}
	var rows [][]string
	for line := range strings.Lines(string(text)) {
		if cells := l.cells(line); len(cells) > 0 {
			rows = append(rows, cells)
		}
	}
	return s.addRows(rows, byColumns)
}

// layout is how a text holds its states.
type layout struct {
	// separator is a space for any run of blanks, and 0 if each line is one name.
	separator rune
	// headed is set for a table with a column of states among others.
	headed, oneColumn bool
}

func layoutOf(text string, sheet bool) (l layout) {
	l.separator = ' '
	most := 0
	for _, separator := range ",;\t" {
		count := 0
		for line := range strings.Lines(text) {
			if !isRemark(line) {
				count += strings.Count(line, string(separator))
			}
		}
		if count > most {
			l.separator, most = separator, count
		}
	}
	lines, lone, longest, numbers := 0, 0, 0, 0
	for line := range strings.Lines(text) {
		cells := l.cells(line)
		if len(cells) == 0 {
			continue
		}
		if lines++; len(cells) == 1 {
			lone++
		} else if lines <= mostTitles+1 && (slices.ContainsFunc(cells, isStateHeading) && (l.separator != ' ' || len(cells) <= 3) || cells[0] == "" && lines == 1) {
			l.headed = true
		} else if isNumber(cells[0]) {
			numbers++
		}
		longest = max(longest, len(cells))
	}
	// A few words on a line are one name, if other lines have a word alone.
	const longestName = 4
	if l.separator == ' ' && !l.headed && (sheet && longest <= longestName || lone > 0 && longest <= longestName) && numbers == 0 {
		l.separator, lone = 0, lines
	}
	l.oneColumn = lines-lone <= mostTitles && lone > lines-lone
	return l
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	rest, marked := strings.CutPrefix(line, "#")
	return marked && (rest == "" || rest != strings.TrimLeftFunc(rest, unicode.IsSpace)) || table.IsFence(line)
}

func isStateHeading(cell string) bool {
	return len(cell) < 12 && slices.Contains(stateHeadings, plain(cell))
}

func isNumber(cell string) bool {
	return cell != "" && areNumbers([]string{cell}) && strings.ContainsAny(cell, "0123456789")
}

// cells splits a line, and leaves out the empty cells at its end.
func (l layout) cells(line string) (cells []string) {
	switch line = strings.TrimRight(line, " \t\n"); {
	case isRemark(line):
		return nil
	case l.separator == 0:
		cells = []string{strings.Trim(line, ` "`)}
	case strings.Contains(line, `"`):
		reader := csv.NewReader(strings.NewReader(line))
		reader.Comma, reader.LazyQuotes, reader.TrimLeadingSpace = l.separator, true, true
		cells, _ = reader.Read() // lazy quotes take any line
	case l.separator == ' ':
		return strings.Fields(line)
	default:
		cells = strings.Split(line, string(l.separator))
	}
	for j := range cells {
		cells[j] = strings.TrimSpace(cells[j])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// column returns the lines of a text of one column, empty where a sequence ends.
func (l layout) column(text string) (column []string) {
	pairs := false
	for line := range strings.Lines(text) {
		if !isRemark(line) {
			column = append(column, strings.Join(l.cells(line), " "))
			pairs = pairs || len(column) > 1 && column[len(column)-1] != "" && column[len(column)-2] != ""
		}
	}
	if !pairs { // the text is double spaced
		return slices.DeleteFunc(column, func(name string) bool { return name == "" })
	}
	return column
}

// addColumn passes over titles and a heading. These are known as words above numbers, or by
// the word "state", or in a sheet as a first cell that never recurs.
func (s *Sequences) addColumn(column []string, sheet bool) {
	top, below := column[:min(len(column), 2*mostTitles)], column[min(len(column), 2*mostTitles):]
	numbers := slices.ContainsFunc(column, isNumber) && !slices.ContainsFunc(below, func(name string) bool { return !isGap(name) && !isNumber(name) })
	first := 0
	for k, name := range top {
		if name == "" || slices.Contains(column[k+1:], name) || slices.Contains(column[:k], name) {
			continue
		}
		if isStateHeading(name) || numbers && !isNumber(name) && !slices.ContainsFunc(top[:k], isNumber) {
			first = k + 1
		} else if sheet && k == 0 && !isNumber(name) {
			first = 1
		}
	}
	if first > 0 && !isStateHeading(column[first-1]) {
		s.Notes = append(s.Notes, fmt.Sprintf("%.60q was taken for a heading", column[first-1]))
	}
	s.add(column[first:])
}

func (s *Sequences) addRows(rows [][]string, byColumns bool) error {
	if len(rows) > 1 && isUnlikeTheRest(rows) {
		if !byColumns && len(rows[0]) == len(rows[1]) {
			return fmt.Errorf("the first row, which starts with %.60q, holds no state that the others do: %w", rows[0][0], ErrWide)
		}
		s.Notes, rows = append(s.Notes, fmt.Sprintf("the line that starts with %.60q was taken for a heading", rows[0][0])), rows[1:]
	}
	if byColumns {
		var columns [][]string
		for i, row := range rows {
			for j, cell := range row {
				if j == len(columns) {
					columns = append(columns, nil)
				}
				if len(columns[j]) > 0 && len(rows[i-1]) <= j {
					columns[j] = append(columns[j], "")
				}
				columns[j] = append(columns[j], cell)
			}
		}
		rows = columns
	}
	if !byColumns && len(rows) > mostTitles && areLabels(rows) {
		return fmt.Errorf("each row starts with a label of its own, such as %.60q: head the columns \"sequence\" or \"time\", and \"state\", or remove the labels", rows[len(rows)-1][0])
	}
	for _, row := range rows {
		s.add(row)
	}
	return nil
}

// isUnlikeTheRest reports whether the cells of the first row all differ, and none recurs below.
func isUnlikeTheRest(rows [][]string) bool {
	first := map[string]bool{}
	for _, cell := range rows[0] {
		first[cell] = true
	}
	recurs := func(row []string) bool {
		return slices.ContainsFunc(row, func(cell string) bool { return first[cell] })
	}
	return len(first) == len(rows[0]) && !slices.ContainsFunc(rows[1:], recurs)
}

// areLabels reports whether the first cells of the rows all differ, and outnumber the other states.
func areLabels(rows [][]string) bool {
	first, others := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		if first[row[0]] {
			return false
		}
		first[row[0]] = true
		for _, cell := range row[1:] {
			others[cell] = true
		}
	}
	return len(others) < len(first)
}

func isGap(name string) bool { return name == "" || name == "NA" || strings.EqualFold(name, "nan") }

// add takes in a sequence, which a missing value breaks in two.
func (s *Sequences) add(names []string) {
	const gapNote = "no move was counted across a missing value (NA or NaN)"
	var run []int
	for k, name := range names {
		if !isGap(name) {
			run = append(run, s.state(name))
		} else if name != "" && !slices.Contains(s.Notes, gapNote) {
			s.Notes = append(s.Notes, gapNote)
		}
		if run != nil && (isGap(name) || k+1 == len(names)) {
			s.Runs, run = append(s.Runs, run), nil
		}
	}
}

// state numbers a name. NumPy and pandas write the whole number 2 as 2.0 or 2.000e+00.
func (s *Sequences) state(name string) int {
	if state, known := s.index[name]; known {
		return state
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	shown := name
	if x, err := strconv.ParseFloat(name, 64); err == nil && strings.Contains(name, ".") && x == math.Trunc(x) && math.Abs(x) < 1e15 {
		shown = strconv.FormatInt(int64(x), 10)
	}
	state, known := s.index[table.Spelling(shown)]
	if !known {
		state, s.Names = len(s.Names), append(s.Names, strings.Clone(shown))
	}
	s.index[table.Spelling(shown)], s.index[strings.Clone(name)] = state, state
	return state
}

// Finish notes what may surprise, and puts the states in order if all are numbers.
func (s *Sequences) Finish() {
	if len(s.Runs) > 1 {
		s.Notes = append(s.Notes, fmt.Sprintf("%d sequences were read, and no move is counted from one to the next", len(s.Runs)))
	}
	first := map[string]string{}
	for _, name := range s.Names {
		if other, found := first[loosely(name)]; found {
			s.Notes = append(s.Notes, fmt.Sprintf("%.60q and %.60q are two states", other, name))
			break
		}
		first[loosely(name)] = name
	}
	s.sortNumbers()
}

func (s *Sequences) sortNumbers() {
	values, order, place := make([]float64, len(s.Names)), make([]int, len(s.Names)), make([]int, len(s.Names))
	for state, name := range s.Names {
		var err error
		if values[state], err = strconv.ParseFloat(name, 64); err != nil {
			return
		}
		order[state] = state
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	names := slices.Clone(s.Names)
	for k, state := range order {
		s.Names[k], place[state] = names[state], k
	}
	for _, run := range s.Runs {
		for k, state := range run {
			run[k] = place[state]
		}
	}
}
