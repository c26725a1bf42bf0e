// Package mmatrix solves the sparse linear systems of a Markov chain.
//
// Their matrix is A = D − W, where W ≥ 0 holds the moves between distinct states
// and each entry of the diagonal D is its row's sum of W plus a rate of exit.
// Since the diagonal is always rebuilt from such sums, as Grassmann, Taksar and
// Heyman proposed, elimination never subtracts, and every entry of a solution
// keeps its relative accuracy however stiff the chain is.
package mmatrix

import (
	"math/bits"
	"slices"
	"sync"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

// Matrix is D − W on a symmetric pattern: a one-way move has weight zero going back.
type Matrix struct {
	Pattern
	// Out holds W(i,j) for each entry (i,j), and In returns W(j,i). On a full pattern
	// its first call makes them, which most work there can do without.
	Out      []float64
	In       func() []float64
	Exit     []float64
	Diagonal []float64
}

// New returns the matrix with the given moves, whose pattern need not be symmetric,
// and no exit. It is given the sum of each row's weights, and keeps its arguments.
func New(moves Pattern, weights, sums []float64) *Matrix {
	n := moves.Order()
	m := &Matrix{Pattern: moves, Out: weights, Exit: make([]float64, n), Diagonal: sums}
	if !m.full && Crowded(n, len(weights)) {
		m.Pattern, m.Out = FullPattern(n), simd.MakeAligned[float64](n*n)
		for i := range n {
			for e, j := range moves.Edges(i) {
				m.Out[i*n+int(j)] = weights[e]
			}
		}
	}
	if m.full {
		m.In = sync.OnceValue(func() []float64 { return transposed(n, m.Out) })
		return m
	}
	forth := sparse.Pattern{Start: m.start, To: m.to}
	back, in := forth.Transposed(n, weights)
	if !slices.Equal(back.Start, forth.Start) || !slices.Equal(back.To, forth.To) {
		m.Pattern, m.Out, in = unite(forth, back, weights, in)
	}
	m.In = func() []float64 { return in }
	return m
}

// transposed works on a few rows at a time.
func transposed(n int, square []float64) []float64 {
	const band = 64
	moved := simd.MakeAligned[float64](len(square))
	for first := 0; first < n; first += band {
		for j := range n {
			part := moved[j*n+first : j*n+min(first+band, n)]
			for k := range part {
				part[k] = square[(first+k)*n+j]
			}
		}
	}
	return moved
}

// unite merges two patterns, and spreads the weights of each over the result.
func unite(forth, back sparse.Pattern, forthWeights, backWeights []float64) (p Pattern, out, in []float64) {
	most := 2 * len(forth.To)
	start, to := make([]int, len(forth.Start)), simd.MakeAligned[int32](most)
	out, in = simd.MakeAligned[float64](most), simd.MakeAligned[float64](most)
	size := 0
	for i := range forth.Rows() {
		a, b, aEnd, bEnd := forth.Start[i], back.Start[i], forth.Start[i+1], back.Start[i+1]
		for ; a < aEnd && b < bEnd; size++ {
			// Each is one if its list has the lesser state. A branch could not be predicted.
			ahead := int(forth.To[a] - back.To[b])
			outward, inward := int(uint(ahead-1)>>(bits.UintSize-1)), int(uint(-ahead-1)>>(bits.UintSize-1))
			to[size], out[size], in[size] = min(forth.To[a], back.To[b]), forthWeights[a]*float64(outward), backWeights[b]*float64(inward)
			a, b = a+outward, b+inward
		}
		for ; a < aEnd; a, size = a+1, size+1 {
			to[size], out[size] = forth.To[a], forthWeights[a]
		}
		for ; b < bEnd; b, size = b+1, size+1 {
			to[size], in[size] = back.To[b], backWeights[b]
		}
		start[i+1] = size
	}
	return Pattern{start: start, to: to[:size]}, out[:size], in[:size]
}

// Column returns the moves into state i, of which that from neighbour k is at k·stride.
// It spares a look at a few of them the cost of In.
func (m *Matrix) Column(i int) (weights []float64, stride int) {
	if m.full {
		return m.Out[i:], m.Order()
	}
	return m.Row(m.In(), i), 1
}

// With returns a matrix of the same pattern with other weights and exits.
func (p *Pattern) With(out, in, exit []float64) *Matrix {
	m := &Matrix{Pattern: *p, Out: out, In: func() []float64 { return in }, Exit: exit, Diagonal: slices.Clone(exit)}
	for i := range m.Diagonal {
		sum, _ := simd.SumAndLeast(m.Row(out, i))
		m.Diagonal[i] += sum
	}
	return m
}

// Pinned returns a copy with an exit from one state, which makes the matrix of
// an irreducible chain regular. The solution of y·A = e(state) is then a
// multiple of the stationary law π, and A·x = b is the unpinned system if π·b = 0.
func (m *Matrix) Pinned(state int) *Matrix {
	pinned := *m
	pinned.Exit, pinned.Diagonal = slices.Clone(m.Exit), slices.Clone(m.Diagonal)
	pinned.Exit[state] += m.Diagonal[state]
	pinned.Diagonal[state] *= 2
	return &pinned
}

// Restrict returns the matrix on the given states, in rising order; moves to
// the others become exits. It uses place, of length Order, as scratch space.
func (m *Matrix) Restrict(states []int, place []int32) *Matrix {
	if len(states) == m.Order() {
		return m
	}
	most := 0
	for k, i := range states {
		place[i] = int32(k)
		most += min(len(m.Neighbours(i)), len(states))
	}
	kept := sparse.Pattern{Start: make([]int, 1, len(states)+1), To: make([]int32, 0, most)}
	out, in, exit, back := make([]float64, 0, most), make([]float64, 0, most), make([]float64, len(states)), m.In()
	// What is kept of a full pattern is full too, unless the states have few moves among them.
	full := m.full && Crowded(len(states), m.movesAmong(states))
	for k, i := range states {
		exit[k] = m.Exit[i]
		for e, j := range m.Edges(i) {
			if at := place[j]; int(at) >= len(states) || states[at] != int(j) {
				exit[k] += m.Out[e]
			} else if full || m.Out[e] != 0 || back[e] != 0 {
				kept.To, out, in = append(kept.To, at), append(out, m.Out[e]), append(in, back[e])
			}
		}
		kept.EndRow()
	}
	p := SparsePattern(kept)
	if full {
		p = FullPattern(len(states))
	}
	return p.With(out, in, exit)
}

// movesAmong counts those between some states of a full pattern.
func (m *Matrix) movesAmong(states []int) (count int) {
	for _, i := range states {
		row := m.Row(m.Out, i)
		for _, j := range states {
			if row[j] != 0 {
				count++
			}
		}
	}
	return count
}
