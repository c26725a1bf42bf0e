package linprog

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Balance rescales the variables in place, so that the tolerances mean the same
// whatever units a model is written in. It returns the unit of each, a power of
// two. Rows are left alone, since nothing here depends on their scale. The columns
// from firstSlack on hold the values of rows.
//
// A tiny coefficient may show a small unit, or be round-off that stands for zero
// and shows nothing. The reading that brings the limits nearest to 1 is taken.
func (p *Problem) Balance(firstSlack int) (units []float64) {
	logs, misfit := p.unitLogs()
	// Among scattered entries a small one shows nothing, unless the units run wild.
	const wild = 100
	left, written := 0, unitShare(p.A, firstSlack) > 0.1 || floats.Norm(logs, math.Inf(1)) > wild
	for _, share := range []float64{1e-20, 1e-14} {
		small, pruned := smallInRow(p.A, share, firstSlack), *p
		if len(small) == left || !written {
			continue
		}
		left, pruned.A = len(small), Without(p.A, small)
		if other, otherMisfit := pruned.unitLogs(); otherMisfit <= misfit {
			logs, misfit = other, otherMisfit
		}
	}
	units = make([]float64, len(logs))
	for j := range units {
		units[j] = math.Exp2(math.Round(logs[j]))
		p.Lower[j] /= units[j]
		p.Upper[j] /= units[j]
	}
	for i := range p.B {
		columns, values := p.A.Row(i)
		for k, j := range columns {
			values[k] *= units[j]
		}
	}
	return units
}

// unitLogs returns the binary logarithm of each variable's unit, and how far in
// all the limits are from 1 in those units.
func (p *Problem) unitLogs() (logs []float64, misfit float64) {
	const settled = 0.05
	s := equilibrate(p.A, settled)
	rowLogs, logs := s.rows, s.columns
	blocks := p.A.BlockLabels(sparse.All(len(p.B)))
	sizes := p.blockSizes(blocks, rowLogs, logs)
	measure := func(limit, shift float64) {
		if limit != 0 && finite(limit) {
			misfit += math.Abs(exponent(limit) + shift)
		}
	}
	for j := range logs {
		logs[j] += sizes[blocks[j]].unit()
		measure(p.Lower[j], -logs[j])
		measure(p.Upper[j], -logs[j])
	}
	for i, b := range p.B {
		if columns, _ := p.A.Row(i); len(columns) > 0 {
			measure(b.Hi, rowLogs[i]-sizes[blocks[columns[0]]].unit())
		}
	}
	return logs, misfit
}

// smallInRow lists the entries that are under a share of their row's largest, slacks apart.
func smallInRow(a *sparse.Matrix, share float64, firstSlack int) (small []Entry) {
	rows, _ := largest(a, firstSlack, unscaled(a))
	bits := math.Log2(share)
	eachEntry(a, firstSlack, func(e Entry, value float64) {
		if exponent(value) < rows[e.Row]+bits {
			small = append(small, e)
		}
	})
	return small
}

// blockSize holds binary logarithms of the numbers that say how large a
// block's values are, which its coefficients cannot.
type blockSize struct {
	least, most float64 // of its limits other than zero
	forced      float64 // the most of those that keep it from zero
}

func (p *Problem) blockSizes(blocks []int32, rowLogs, logs []float64) []blockSize {
	sizes := slices.Repeat([]blockSize{{math.Inf(1), math.Inf(-1), math.Inf(-1)}}, len(blocks))
	for j, block := range blocks {
		sizes[block].note(p.Lower[j], -logs[j], p.Lower[j] > 0)
		sizes[block].note(p.Upper[j], -logs[j], p.Upper[j] < 0)
	}
	for i, b := range p.B {
		if columns, _ := p.A.Row(i); len(columns) > 0 {
			sizes[blocks[columns[0]]].note(b.Hi, rowLogs[i], true)
		}
	}
	return sizes
}

func (s *blockSize) note(limit, shift float64, forces bool) {
	if limit == 0 || !finite(limit) {
		return
	}
	size := exponent(limit) + shift
	s.least, s.most = min(s.least, size), max(s.most, size)
	if forces {
		s.forced = max(s.forced, size)
	}
}

// unit keeps the author's unit unless the limits show it to be far off. A wide
// bound says little, as it often stands for no bound at all.
func (s blockSize) unit() float64 {
	const forcedSpan, boundSpan = 7, 20
	if s.least > s.most {
		return 0
	}
	return min(max(0, s.forced-forcedSpan, s.least-boundSpan), s.most)
}
