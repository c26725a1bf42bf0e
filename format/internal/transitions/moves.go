package transitions

import (
	"errors"

	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/markov"
)

// readMoves reads a list of moves, whose states are in order of first appearance.
func readMoves(t *table.Table, from, to int) (m markov.Matrix, err error) {
	weights := t.Column("count", "counts", "probability", "rate", "weight")
	switch {
	case len(t.Rows) == 1:
		return m, errors.New("the list of moves is empty")
	case t.Width() == 3:
		weights = 3 - from - to
	case t.Width() > 3 && weights < 0:
		return m, errors.New(`the list of moves has further columns, so the one with their weights must be headed "count", "probability", "rate" or "weight"`)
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
	m.Order = len(m.Names)
	return m, nil
}
