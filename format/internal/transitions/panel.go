package transitions

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/carom-mc/carom/internal/fileio/table"
)

// ReadTable adds the sequences of a table with a column of states, and perhaps others that
// say whose they are and when. Any other table has a sequence in each row or column.
func (s *Sequences) ReadTable(r io.Reader, byColumns bool) error {
	t, err := table.Read(r)
	if err != nil {
		return err
	}
	s.Notes = append(s.Notes, t.Notes()...)
	state, indexed := t.Column(stateHeadings...), t.Width() > 1 && t.Cell(0, 0) == ""
	if state < 0 && indexed && t.Width() == 2 {
		state = 1
	}
	if s.OneColumn = state >= 0 || t.Width() == 1; state >= 0 {
		return s.addPanel(t, state)
	}
	var rows [][]string
	for _, row := range t.Rows {
		rows = append(rows, row.Cells)
	}
	switch {
	case t.Width() == 1:
		s.addColumn(slices.Concat(rows...), true)
		return nil
	case indexed && !byColumns:
		return ErrWide
	case indexed: // a data frame's index and header are no states
		rows = rows[1:]
		for i := range rows {
			rows[i] = rows[i][1:]
		}
	}
	return s.addRows(rows, byColumns)
}

func (s *Sequences) addPanel(t *table.Table, state int) error {
	who, when := t.Column(sequenceHeadings...), t.Column(timeHeadings...)
	for j, heading := range t.Rows[0].Cells {
		if who < 0 && j != state && j != when && !slices.Contains(remarkHeadings, plain(heading)) {
			return t.Errorf(0, j, `if the column %.60q tells the sequences apart, head it "sequence"; if it orders them, "time"; otherwise remove it`, heading)
		}
	}
	var groups [][]int
	places := map[string]int{}
	for i := 1; i < len(t.Rows); i++ {
		owner := ""
		if who >= 0 {
			owner = t.Cell(i, who)
		}
		if _, known := places[owner]; !known {
			places[owner], groups = len(groups), append(groups, nil)
		}
		groups[places[owner]] = append(groups[places[owner]], i)
	}
	times := timesOf(t, when)
	for _, rows := range groups {
		if times != nil {
			slices.SortStableFunc(rows, func(i, j int) int { return cmp.Compare(times[i], times[j]) })
		}
		var names []string
		for k, i := range rows {
			if times != nil && k > 0 && times[i] == times[rows[k-1]] {
				return t.Errorf(i, when, `the time %.60q comes twice in one sequence: tell the sequences apart in a column headed "sequence"`, t.Cell(i, when))
			}
			names = append(names, t.Cell(i, state))
		}
		s.add(names)
	}
	return nil
}

// timesOf returns each row's time, or nil unless all are numbers or ISO dates. Rows then count in their order.
func timesOf(t *table.Table, when int) []float64 {
	if when < 0 {
		return nil
	}
	times := make([]float64, len(t.Rows))
	for i := 1; i < len(t.Rows); i++ {
		date, err := time.Parse(time.DateOnly, t.Cell(i, when))
		if times[i] = float64(date.Unix()); err == nil {
			continue
		}
		if times[i], err = t.Number(i, when); err != nil {
			return nil
		}
	}
	return times
}
