package mmatrix

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// Inflows returns a function that multiplies two laws by W from the left, which on a full pattern takes no longer than one.
func (m *Matrix) Inflows(threads int) func(dst, laws [2][]float64) {
	const mostBands, entriesPerBand = 16, 1 << 19
	n := m.Order()
	if !m.full {
		none := make([]float64, n)
		return func(dst, laws [2][]float64) {
			m.Multiply(threads, dst[0], none, 1, m.In(), laws[0])
			m.Multiply(threads, dst[1], none, 1, m.In(), laws[1])
		}
	}
	// Each band of rows has sums of its own, so the result does not depend on the threads.
	bands := min(mostBands, 1+m.Entries()/entriesPerBand)
	parts := dense.New(2*bands, n)
	return func(dst, laws [2][]float64) {
		parallel.Each(threads, bands, func(_, k int) {
			m.mixRows([2][]float64{parts.Row(2 * k), parts.Row(2*k + 1)}, laws, n*k/bands, n*(k+1)/bands)
		})
		clear(dst[0])
		clear(dst[1])
		for k := range parts.Rows {
			simd.AddScaled64(dst[k%2], 1, parts.Row(k))
		}
	}
}

// mixRows sets sums to the flows from the states first to end.
func (m *Matrix) mixRows(sums, laws [2][]float64, first, end int) {
	const rows = simd.MixedRows
	clear(sums[0])
	clear(sums[1])
	for ; first+rows <= end; first += rows {
		shares := [2][rows]float64{[rows]float64(laws[0][first:]), [rows]float64(laws[1][first:])}
		simd.MixRows(sums, &shares, m.Out[m.start[first]:])
	}
	for i := first; i < end; i++ {
		simd.AddScaled64(sums[0], laws[0][i], m.Row(m.Out, i))
		simd.AddScaled64(sums[1], laws[1][i], m.Row(m.Out, i))
	}
}

// MultiplyLeft sets dst to x·(diag(diagonal) + sign·W).
func (m *Matrix) MultiplyLeft(threads int, dst, diagonal []float64, sign float64, x []float64) {
	if !m.full {
		m.Multiply(threads, dst, diagonal, sign, m.In(), x)
		return
	}
	m.Inflows(threads)([2][]float64{dst, make([]float64, len(x))}, [2][]float64{x, x})
	for i, inflow := range dst {
		dst[i] = diagonal[i]*x[i] + sign*inflow
	}
}

// Imbalance returns each state's inflow less its outflow, under a law that nearly balances them. A flow
// is rounded alike at both its ends and summed without error, which only changes the chain in its last digits.
func (m *Matrix) Imbalance(law []float64) []float64 {
	n := m.Order()
	net := make([]float64, n)
	if !m.full {
		in := m.In()
		for i, mass := range law {
			var sum dd.Sum
			for e, j := range m.Edges(i) {
				sum = sum.Add(dd.Sum{Hi: float64(law[j]*in[e]) - float64(mass*m.Out[e])})
			}
			net[i] = sum.Total().Hi
		}
		return net
	}
	ceilings, rests, low := make([]float64, n), make([]float64, n), make([]float64, n)
	for i, mass := range law {
		_, exponent := math.Frexp(mass * m.Diagonal[i])
		ceilings[i] = math.Ldexp(2, exponent)
	}
	high := slices.Clone(ceilings)
	for i, mass := range law {
		net[i], rests[i] = simd.AddScaledExactly(high, low, mass, m.Row(m.Out, i), ceilings[i])
	}
	for i, outflow := range net {
		net[i] = (high[i] - ceilings[i] - outflow) + (low[i] - rests[i])
	}
	return net
}
