package linprog

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Entry is a place in A.
type Entry struct{ Row, Column int }

// RoundOff lists the entries that are at the level of round-off beside their
// neighbours, in order. The columns from firstSlack on hold the values of rows.
func (p *Problem) RoundOff(firstSlack int) []Entry {
	const roundOff, roughly = 2e-14, 1e-11
	units, asWritten := p.reading(firstSlack)
	switch {
	case !asWritten: // these units are rough, and only say where to look
		return p.outliers(firstSlack, units, 1e4*roundOff, roundOff)
	case unitShare(p.A, firstSlack) > 0.5: // nothing was rescaled, so the entry as written is most of the evidence
		return p.outliers(firstSlack, units, cancelled, roughly)
	}
	return p.outliers(firstSlack, units, cancelled, roundOff)
}

// Strays lists the entries that are so far below their neighbours that they may be
// mistakes, in order.
func (p *Problem) Strays(firstSlack int) []Entry {
	const share, shareAmongEnzymes, few, many = 2e-7, 1e-12, 8, 100
	units, _ := p.reading(firstSlack)
	seeming := share
	if len(smallEntries(p.A, firstSlack, units, share)) > max(many, p.A.Entries()/many) { // so many are no accident
		seeming = shareAmongEnzymes
	}
	strays := p.outliers(firstSlack, units, seeming, share)
	// Units would explain an entry on no cycle, but are a poor excuse for a few among many of ±1.
	rows, columns := largest(p.A, firstSlack, unscaled(p.A))
	var tiny []Entry
	eachEntry(p.A, firstSlack, func(e Entry, value float64) {
		if exponent(value) < max(rows[e.Row], columns[e.Column])+math.Log2(cancelled) && math.Abs(value) < share {
			tiny = append(tiny, e)
		}
	})
	if len(tiny) <= max(few, p.A.Entries()/1000) && unitShare(p.A, firstSlack) > 0.25 {
		strays = append(strays, tiny...)
	}
	slices.SortFunc(strays, func(a, b Entry) int { return cmp.Or(a.Row-b.Row, a.Column-b.Column) })
	return slices.Compact(strays)
}

// outliers lists the entries that in the given units are under one share of the largest
// in both their row and their column, and that no change of units raises above another.
//
// Units cancel round a cycle of entries, from row to column to row. So an entry is
// measured in the units that suit all the unsuspected ones, and only if those join
// its row to its column. A lone coefficient of 1e-17 is just a choice of unit.
func (p *Problem) outliers(firstSlack int, units scaling, seeming, proved float64) []Entry {
	const converged = 1e-4
	suspects := smallEntries(p.A, firstSlack, units, seeming)
	if len(suspects) == 0 {
		return nil
	}
	rest := Problem{A: Without(p.A, suspects)}
	blocks := rest.A.BlockLabels(sparse.All(rest.A.Rows()))
	suspects = slices.DeleteFunc(suspects, func(e Entry) bool {
		columns, _ := rest.A.Row(e.Row)
		return blocks[columns[0]] != blocks[e.Column]
	})
	if len(suspects) == 0 {
		return nil
	}
	s := equilibrate(rest.A, converged)
	rows, columns := largest(rest.A, firstSlack, s)
	return slices.DeleteFunc(suspects, func(e Entry) bool {
		return s.of(e.Row, int32(e.Column), at(p.A, e)) > min(rows[e.Row], columns[e.Column])+math.Log2(proved)
	})
}

// reading returns the units in which to look for small entries: the author's, unless
// they scatter the entries widely.
func (p *Problem) reading(firstSlack int) (units scaling, asWritten bool) {
	const near, negligible, narrow = 10, -33, 20 // in bits
	a, written := p.A, unscaled(p.A)
	rows, columns := largest(a, firstSlack, written)
	ordinary, counted, least, most := 0, 0, math.Inf(1), math.Inf(-1)
	eachEntry(a, firstSlack, func(e Entry, value float64) {
		size := exponent(value)
		least, most = min(least, size), max(most, size)
		if math.Abs(size) < near {
			ordinary++
		}
		if math.Abs(size) < near || size > min(rows[e.Row], columns[e.Column], 0)+negligible {
			counted++
		}
	})
	if 4*ordinary >= 3*counted || most-least < narrow {
		return written, true
	}
	units = equilibrateRobustly(p.withBoundsRow())
	// The fit puts a row of two midway between them, but only the smaller can be round-off.
	rows, _ = largest(a, firstSlack, units)
	for i, most := range rows {
		units.rows[i] -= max(most, 0)
	}
	return units, false
}

// withBoundsRow returns A and one more row, of the reciprocals of the variables' widest
// finite bounds. Along a pathway of reactions the entries cannot show which of them is the
// small one, as units move it from one to the next. Bounds that were alike can.
func (p *Problem) withBoundsRow() *sparse.Matrix {
	a := Without(p.A, nil)
	for j, lower := range p.Lower {
		widest := 0.0
		for _, bound := range []float64{lower, p.Upper[j]} {
			if finite(bound) {
				widest = max(widest, math.Abs(bound))
			}
		}
		if finite(1 / widest) {
			a.Put(j, 1/widest)
		}
	}
	a.EndRow()
	return a
}

// unitShare returns the share of the entries that are ±1.
func unitShare(a *sparse.Matrix, firstSlack int) float64 {
	units, all := 0, 0
	eachEntry(a, firstSlack, func(_ Entry, value float64) {
		if all++; math.Abs(value) == 1 {
			units++
		}
	})
	return float64(units) / float64(max(all, 1))
}

// smallEntries lists the entries that, once scaled, are under a share of the largest
// in both their row and their column. A whole number was meant, however small.
func smallEntries(a *sparse.Matrix, firstSlack int, s scaling, share float64) (small []Entry) {
	rows, columns := largest(a, firstSlack, s)
	bits := math.Log2(share)
	eachEntry(a, firstSlack, func(e Entry, value float64) {
		if s.of(e.Row, int32(e.Column), value) <= min(rows[e.Row], columns[e.Column])+bits && value != math.Trunc(value) {
			small = append(small, e)
		}
	})
	return small
}

// largest returns the binary logarithm of each row's and each column's largest scaled entry.
func largest(a *sparse.Matrix, firstSlack int, s scaling) (rows, columns []float64) {
	rows, columns = slices.Repeat([]float64{math.Inf(-1)}, a.Rows()), slices.Repeat([]float64{math.Inf(-1)}, a.Columns())
	eachEntry(a, firstSlack, func(e Entry, value float64) {
		size := s.of(e.Row, int32(e.Column), value)
		rows[e.Row], columns[e.Column] = max(rows[e.Row], size), max(columns[e.Column], size)
	})
	return rows, columns
}

// eachEntry visits the entries in order, but for those of slacks.
func eachEntry(a *sparse.Matrix, firstSlack int, visit func(e Entry, value float64)) {
	for i := range a.Rows() {
		columns, values := a.Row(i)
		for k, j := range columns {
			if int(j) < firstSlack {
				visit(Entry{i, int(j)}, values[k])
			}
		}
	}
}

func at(a *sparse.Matrix, e Entry) float64 {
	columns, values := a.Row(e.Row)
	k, _ := slices.BinarySearch(columns, int32(e.Column))
	return values[k]
}

// Without returns a matrix without some entries, which are given in order.
func Without(a *sparse.Matrix, entries []Entry) *sparse.Matrix {
	kept := sparse.New(a.Columns(), a.Entries()-len(entries))
	for i := range a.Rows() {
		columns, values := a.Row(i)
		for k, j := range columns {
			if len(entries) > 0 && entries[0] == (Entry{i, int(j)}) {
				entries = entries[1:]
			} else {
				kept.Put(int(j), values[k])
			}
		}
		kept.EndRow()
	}
	return kept
}
