package transitions

import (
	"errors"
	"slices"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/markov"
)

// kinds gives the words of a heading that say what lies under it.
var kinds = []struct {
	kind  markov.Kind
	words []string
}{
	{markov.Transitions, []string{"probability", "probabilities", "prob", "percent", "percentage"}},
	{markov.Rates, []string{"rate", "rates", "intensity", "intensities"}},
	{markov.Counts, []string{"count", "counts"}},
	{markov.Weights, []string{"weight", "weights"}},
}

func kindOf(heading string) markov.Kind {
	for _, k := range kinds {
		if slices.ContainsFunc(table.Words(heading), func(word string) bool { return slices.Contains(k.words, word) }) {
			return k.kind
		}
	}
	return markov.Detect
}

// weightColumn returns the column that says how much of each move there is, or -1.
func weightColumn(t *table.Table, from, to int) (int, error) {
	var named, others []int
	for j, heading := range t.Rows[0].Cells {
		switch {
		case j == from || j == to:
		case kindOf(heading) != markov.Detect:
			named = append(named, j)
		case !slices.Contains(timeHeadings, plain(heading)) && !slices.Contains(sequenceHeadings, plain(heading)) && (heading != "" || j > 0):
			others = append(others, j)
		}
	}
	if named != nil {
		return named[0], nil
	}
	if others != nil && t.Width() > 3 {
		return 0, errors.New(`the list of moves has further columns, so the one with their weights must be headed "count", "probability", "rate" or "weight"`)
	}
	return append(others, -1)[0], nil
}

// readMoves reads a list of moves, whose states are in order of first appearance.
func readMoves(t *table.Table, from, to int) (m markov.Matrix, err error) {
	if len(t.Rows) == 1 {
		return m, errors.New("the list of moves is empty")
	}
	weights, err := weightColumn(t, from, to)
	if err != nil {
		return m, err
	}
	if m.Kind = markov.Counts; weights >= 0 {
		m.Kind = kindOf(t.Cell(0, weights))
	}
	index := map[string]int{}
	state := func(name string) int {
		key := table.Spelling(name)
		if _, known := index[key]; !known {
			index[key], m.Names = len(m.Names), append(m.Names, name)
		}
		return index[key]
	}
	for i := 1; i < len(t.Rows); i++ {
		if t.Cell(i, from) == "" || t.Cell(i, to) == "" {
			return m, t.Errorf(i, from, "a move needs the names of two states")
		}
		weight := 1.0
		if weights >= 0 {
			if weight, err = t.Number(i, weights); err != nil {
				return m, err
			}
		}
		m.Rows, m.Columns, m.Values = append(m.Rows, state(t.Cell(i, from))), append(m.Columns, state(t.Cell(i, to))), append(m.Values, weight)
	}
	m.Order, m.Notes = len(m.Names), t.Notes()
	return m, nil
}
