// Package mmatrix solves the sparse linear systems of a Markov chain.
//
// Their matrix is A = D − W, where W ≥ 0 holds the moves between distinct states
// and each entry of the diagonal D is its row's sum of W plus a rate of exit.
// Since the diagonal is always rebuilt from such sums, as Grassmann, Taksar and
// Heyman proposed, elimination never subtracts, and every entry of a solution
// keeps its relative accuracy however stiff the chain is.
package mmatrix

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

// Pattern lists each state's neighbours in rising order. No state is its own neighbour.
type Pattern struct{ sparse.Pattern }

// Order returns the number of states.
func (p *Pattern) Order() int { return p.Rows() }

// Row returns the part of values, which has an entry for each of To, that lies in row i.
func (p *Pattern) Row(values []float64, i int) []float64 { return values[p.Start[i]:p.Start[i+1]] }

// Matrix is D − W on a symmetric pattern: a one-way move has weight zero going back.
type Matrix struct {
	Pattern
	Out, In  []float64 // W(i,j) and W(j,i) for each entry (i,j)
	Exit     []float64
	Diagonal []float64
}

// New returns the matrix with the given moves, whose pattern need not be
// symmetric, and no exit. It keeps its arguments.
func New(moves Pattern, weights []float64) *Matrix {
	m := &Matrix{Pattern: moves, Out: weights, Exit: make([]float64, moves.Order())}
	if n := moves.Order(); len(weights) == n*(n-1) {
		m.In = transposeFull(n, weights)
		return m.summed()
	}
	var back sparse.Pattern
	back, m.In = moves.Transposed(moves.Order(), weights)
	if !slices.Equal(back.Start, moves.Start) || !slices.Equal(back.To, moves.To) {
		m.unite(back)
	}
	return m.summed()
}

func (m *Matrix) summed() *Matrix {
	m.Diagonal = slices.Clone(m.Exit)
	for i := range m.Diagonal {
		m.Diagonal[i] += floats.Sum(m.Row(m.Out, i))
	}
	return m
}

// transposeFull transposes a matrix that has every entry off its diagonal, a few rows at a time.
func transposeFull(n int, values []float64) []float64 {
	const band = 64
	moved := simd.MakeAligned[float64](len(values))
	for first := 0; first < n; first += band {
		for j := range n {
			// A row has no place for its diagonal, so entries past it lie one to the left.
			row, end := moved[j*(n-1):][:n-1], min(first+band, n)
			for i := first; i < min(end, j); i++ {
				row[i] = values[i*(n-1)+j-1]
			}
			for i := max(first, j+1); i < end; i++ {
				row[i-1] = values[i*(n-1)+j]
			}
		}
	}
	return moved
}

// unite merges the pattern of Out with back, which is that of In.
func (m *Matrix) unite(back sparse.Pattern) {
	most := 2 * len(m.To)
	both := sparse.Pattern{Start: make([]int, 1, len(m.Start)), To: simd.MakeAligned[int32](most)[:0]}
	out, in := simd.MakeAligned[float64](most), simd.MakeAligned[float64](most)
	for i := range m.Order() {
		for a, b := m.Start[i], back.Start[i]; a < m.Start[i+1] || b < back.Start[i+1]; {
			outward := a < m.Start[i+1] && (b == back.Start[i+1] || m.To[a] <= back.To[b])
			inward := b < back.Start[i+1] && (!outward || back.To[b] == m.To[a])
			var j int32
			if outward {
				j, out[len(both.To)] = m.To[a], m.Out[a]
				a++
			}
			if inward {
				j, in[len(both.To)] = back.To[b], m.In[b]
				b++
			}
			both.To = append(both.To, j)
		}
		both.EndRow()
	}
	m.Pattern, m.Out, m.In = Pattern{both}, out[:len(both.To)], in[:len(both.To)]
}

// With returns a matrix of the same pattern with other weights and exits.
func (m *Matrix) With(out, in, exit []float64) *Matrix {
	return (&Matrix{Pattern: m.Pattern, Out: out, In: in, Exit: exit}).summed()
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
		most += len(m.Neighbours(i))
	}
	r := &Matrix{
		Pattern: Pattern{sparse.Pattern{Start: make([]int, 1, len(states)+1), To: make([]int32, 0, most)}},
		Out:     make([]float64, 0, most), In: make([]float64, 0, most), Exit: make([]float64, len(states)),
	}
	for k, i := range states {
		r.Exit[k] = m.Exit[i]
		for e := m.Start[i]; e < m.Start[i+1]; e++ {
			if at := place[m.To[e]]; int(at) < len(states) && states[at] == int(m.To[e]) {
				r.To, r.Out, r.In = append(r.To, at), append(r.Out, m.Out[e]), append(r.In, m.In[e])
			} else {
				r.Exit[k] += m.Out[e]
			}
		}
		r.EndRow()
	}
	return r.summed()
}
