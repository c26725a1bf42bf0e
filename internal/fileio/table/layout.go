package table

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
)

// findSeparator picks the tab, semicolon or comma that splits most of the first
// rows. Commas come last, since they also stand in numbers and in prose. Spaces
// separate only bare numbers.
func findSeparator(content []byte) rune {
	sample := content[:min(len(content), 1<<20)]
	candidates := []rune{'\t', ';', ','}
	splits := make([]int, len(candidates))
	for k, separator := range candidates {
		reader := newReader(sample, separator)
		reader.LazyQuotes = true
		for range 50 {
			if cells, _ := reader.Read(); len(cells) > 1 && strings.TrimSpace(strings.Join(cells, "")) != "" {
				splits[k]++
			}
		}
	}
	for k, count := range splits {
		if 2*count > slices.Max(splits) {
			return candidates[k]
		}
	}
	sample = bytes.TrimSpace(sample)
	if isNumberList(string(sample[bytes.LastIndexByte(sample, '\n')+1:])) {
		return ' '
	}
	return ','
}

// noSeparator stands in no text that people write.
const noSeparator = '\x1f'

// hasLoneHeading reports whether one of the first lines is a heading and nothing
// else, while none has a heading among other cells.
func hasLoneHeading(content []byte, separator rune, headings []string) (found bool) {
	reader := newReader(content[:min(len(content), 1<<16)], separator)
	reader.LazyQuotes = true
	for range 5 {
		cells, _ := reader.Read()
		if slices.ContainsFunc(cells, func(cell string) bool { return indexOfHeading(headings, cell) >= 0 }) {
			if len(cells) > 1 {
				return false
			}
			found = true
		}
	}
	return found
}

func isNumberList(line string) bool {
	words := strings.Fields(line)
	return len(words) > 1 && !slices.ContainsFunc(words, isText)
}

// isWellQuoted reports whether content follows the strict rules of quoting.
func isWellQuoted(content []byte, separator rune) bool {
	reader := newReader(content, separator)
	reader.ReuseRecord = true
	for {
		if _, err := reader.Read(); err != nil {
			return errors.Is(err, io.EOF)
		}
	}
}

// extent counts the filled cells, and returns the first and one past the last.
func extent(cells []string) (filled, first, end int) {
	for j, cell := range cells {
		if cell != "" {
			if filled++; filled == 1 {
				first = j
			}
			end = j + 1
		}
	}
	return filled, first, end
}

// bodyExtent returns the columns that the later half of the rows spans, which
// no title reaches.
func bodyExtent(rows []Row) (first, end int) {
	first = MaxCells
	for _, row := range rows[len(rows)/2:] {
		_, from, to := extent(row.Cells)
		first, end = min(first, from), max(end, to)
	}
	return first, end
}

// withoutComments drops the remarks that start with #. NumPy writes its header
// that way too, so a first row that spans the table is kept. commented holds
// those that span the table or have a number, and so may be rows put aside.
func withoutComments(rows []Row) (kept, commented []Row) {
	_, width := bodyExtent(rows)
	kept = rows[:0]
	for i, row := range rows {
		text, marked := strings.CutPrefix(row.Cells[0], "#")
		filled, _, end := extent(row.Cells)
		switch isRemark := marked && (filled == 1 || strings.HasPrefix(text, " ")); {
		case !isRemark:
			kept = append(kept, row)
		case len(kept) == 0 && filled > 1 && end == width && i+1 < len(rows) && !slices.ContainsFunc(rows[i+1].Cells[1:], isText):
			row.Cells[0] = strings.TrimSpace(text)
			kept = append(kept, row)
		case filled > 1 && (end == width || len(row.Cells) == width || slices.ContainsFunc(row.Cells, isNumber)):
			commented = append(commented, row)
		}
	}
	return kept, commented
}

// withoutTitles drops what stands above the table: lines of prose, and short
// rows such as "Author, Kim" that an empty row sets apart from a wider table.
func withoutTitles(rows []Row) []Row {
	left, right := bodyExtent(rows)
	start := 0
	for i, row := range rows[:max(len(rows)-1, 0)] {
		filled, first, end := extent(row.Cells)
		if !isText(row.Cells[first]) || first > left || filled > 1 && end >= right || right-left < 2 {
			break
		}
		isSetApart := rows[i+1].Line > row.Line+1
		if filled == 1 && start == i || isSetApart {
			start = i + 1
		} else if filled > 2 && end >= right-1 {
			break
		}
	}
	return rows[start:]
}
