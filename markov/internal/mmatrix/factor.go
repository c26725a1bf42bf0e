package mmatrix

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// leastPivot keeps quotients by a pivot well inside the range of a float64.
const leastPivot = 1e-290

// TrapError reports a state that the chain all but never leaves for an exit or
// a state that is yet to be eliminated.
type TrapError struct{ State int }

func (e TrapError) Error() string {
	return fmt.Sprintf("a chance of escape is below %g, beyond double precision", leastPivot)
}

// Factors holds A = (I − L)·D·(I − U).
type Factors struct {
	plan          *Plan
	lower, upper  []float64 // for each pivot, the rest of its column or row in its front
	pivots        []float64 // by rank
	ranked, local []float64 // scratch space for a solution, and for one front's part of it
}

// Factor eliminates every state of m.
func (p *Plan) Factor(ctx context.Context, threads int, m *Matrix) (*Factors, error) {
	return p.factor(ctx, threads, m, false)
}

// FactorSymmetrized is for a matrix in detailed balance. It returns the factors
// of the similar matrix whose weights are √(W(i,j)·W(j,i)).
func (p *Plan) FactorSymmetrized(ctx context.Context, threads int, m *Matrix) (*Factors, error) {
	return p.factor(ctx, threads, m, true)
}

// multifrontal is the state of one factorisation. It knows states by their ranks.
type multifrontal struct {
	*Factors
	edges   []edge
	starts  []int // of each state's edges
	exit    []float64
	place   []int32   // of each state in the present front
	waiting [][]int32 // the states of each update on the stack
	stack   []float64
	places  []int32
	stored  int
}

func (p *Plan) factor(ctx context.Context, threads int, m *Matrix, symmetrize bool) (*Factors, error) {
	f := &Factors{plan: p, upper: simd.MakeAligned[float64](p.Entries), pivots: make([]float64, m.Order())}
	f.ranked, f.local = make([]float64, m.Order()), make([]float64, p.Widest)
	if f.lower = f.upper; !symmetrize {
		f.lower = simd.MakeAligned[float64](p.Entries)
	}
	s := multifrontal{Factors: f, exit: make([]float64, m.Order()), place: make([]int32, m.Order())}
	s.sortEdges(m)
	s.stack = simd.MakeAligned[float64](p.stackSize())[:0]
	buffer := simd.MakeAligned[float64](p.Widest * (p.Widest + 1))
	b := &block{ones: slices.Repeat([]float64{1}, p.Widest+1), threads: threads}
	for i := range p.Fronts {
		front := &p.Fronts[i]
		if (i%1024 == 0 || front.Size > 256) && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		states, pivots := p.NodesOf(front), int(front.Pivots)
		b.data, b.width = buffer[:len(states)*(len(states)+1)], len(states)+1
		s.assemble(b, states, pivots)
		for range front.Children {
			s.popUpdate(b)
		}
		if trap := b.factorRows(0, pivots); trap != none {
			return nil, TrapError{int(p.Order[states[trap]])}
		}
		b.reduceRows(0, pivots, len(states))
		s.store(b, states, pivots, symmetrize)
		s.pushUpdate(b, states, pivots)
	}
	return f, nil
}

// stackSize returns the most entries that wait on the stack at one time.
func (p *Plan) stackSize() (most int) {
	tops := []int{0}
	for _, f := range p.Fronts {
		tops = tops[:len(tops)-int(f.Children)]
		if rest := int(f.Size - f.Pivots); rest > 0 {
			tops = append(tops, tops[len(tops)-1]+rest*rest)
		}
		most = max(most, tops[len(tops)-1])
	}
	return most
}

// assemble fills a front with the rows and columns of its pivots.
func (s *multifrontal) assemble(b *block, states []int32, pivots int) {
	clear(b.data)
	for k, i := range states {
		s.place[i] = int32(k)
	}
	for k, rank := range states[:pivots] {
		row := b.row(k)
		row[len(states)] = -s.exit[rank]
		for _, e := range s.edges[s.starts[rank]:s.starts[rank+1]] {
			at := int(s.place[e.to])
			row[at], b.data[at*b.width+k] = -e.out, -e.in
		}
	}
}

// edge holds the moves between a state and one that is eliminated later.
type edge struct {
	to      int32
	out, in float64
}

// sortEdges lays out m by rank, so that the fronts read it in the order of memory.
func (s *multifrontal) sortEdges(m *Matrix) {
	ranks, in := s.plan.Rank, m.In()
	leadsOn := func(e int, from, to int32) bool { return to > from && (!m.full || m.Out[e] != 0 || in[e] != 0) }
	s.starts = make([]int, len(ranks)+1)
	for i, rank := range ranks {
		later := 0
		for e, j := range m.Edges(i) {
			if leadsOn(e, rank, ranks[j]) {
				later++
			}
		}
		s.starts[rank+1], s.exit[rank] = later, m.Exit[i]
	}
	for rank := range ranks {
		s.starts[rank+1] += s.starts[rank]
	}
	s.edges = simd.MakeAligned[edge](s.starts[len(ranks)])
	for i, rank := range ranks {
		at := s.starts[rank]
		for e, j := range m.Edges(i) {
			if to := ranks[j]; leadsOn(e, rank, to) {
				s.edges[at], at = edge{to, m.Out[e], in[e]}, at+1
			}
		}
	}
}

func (s *multifrontal) popUpdate(b *block) {
	states := s.waiting[len(s.waiting)-1]
	s.waiting, s.places = s.waiting[:len(s.waiting)-1], s.places[:0]
	for _, i := range states {
		s.places = append(s.places, s.place[i])
	}
	rest := len(s.stack) - len(states)*len(states)
	places := s.places
	for k, at := range places {
		row, update := b.row(int(at)), s.stack[rest+k*len(places):][:len(places)]
		for c, to := range places {
			row[to] += update[c]
		}
	}
	s.stack = s.stack[:rest]
}

func (s *multifrontal) pushUpdate(b *block, states []int32, pivots int) {
	if pivots < len(states) {
		s.waiting = append(s.waiting, states[pivots:])
	}
	for k := pivots; k < len(states); k++ {
		row := b.row(k)
		s.stack = append(s.stack, row[pivots:len(states)]...)
		s.exit[states[k]] -= row[len(states)]
	}
}

func (s *multifrontal) store(b *block, states []int32, pivots int, symmetrize bool) {
	for k, i := range states[:pivots] {
		row := b.row(k)
		s.pivots[i] = row[k]
		scale, rest := -1/row[k], row[k+1:len(states)]
		lower, upper := s.lower[s.stored:][:len(rest)], s.upper[s.stored:][:len(rest)]
		for j := range lower {
			lower[j] = -b.data[(k+1+j)*b.width+k]
		}
		for j, value := range rest {
			u := value * scale
			if symmetrize { // and then lower is upper
				u = math.Copysign(math.Sqrt(math.Abs(lower[j]*u)), u)
			}
			upper[j] = u
		}
		s.stored += len(rest)
	}
}

// block is a dense front. Its last column holds the exits, negated like the
// weights, so that a pivot is minus the sum of what lies to its right.
type block struct {
	data, ones []float64
	width      int
	threads    int
}

func (b *block) row(i int) []float64 { return b.data[i*b.width:][:b.width] }

// factorRows finishes rows first to end, in which the columns before first are
// already eliminated. It returns the row of a pivot that is too small, or none.
func (b *block) factorRows(first, end int) (trap int) {
	if end-first > 1 {
		middle := (first + end) / 2
		if trap = b.factorRows(first, middle); trap != none {
			return trap
		}
		b.reduceRows(first, middle, end)
		return b.factorRows(middle, end)
	}
	row := b.row(first)
	pivot := -simd.Dot64(row[end:], b.ones)
	if row[first] = pivot; pivot >= leastPivot {
		return none
	}
	return first
}

// reduceRows eliminates the finished pivots first to middle from rows middle to end.
func (b *block) reduceRows(first, middle, end int) {
	const fewPivots, littleWork, shortRow = 4, 1 << 14, 12
	pivots, rows, rest := middle-first, end-middle, b.width-middle
	if pivots > fewPivots && pivots*rows*rest > littleWork {
		a := dense.Of(b.width-1, b.width, b.data)
		multipliers := a.View(middle, first, rows, pivots)
		dense.SolveLower(b.threads, a.View(first, first, pivots, pivots).T(), multipliers.T())
		dense.Gemm(b.threads, -1, multipliers, a.View(first, middle, pivots, rest), 1, a.View(middle, middle, rows, rest))
		return
	}
	for k := first; k < middle; k++ {
		pivot := b.row(k)
		scale := 1 / pivot[k]
		for i := middle; i < end; i++ {
			row := b.row(i)
			row[k] *= scale
			factor, from, to := -row[k], pivot[k+1:], row[k+1:len(pivot)]
			if len(from) > shortRow {
				simd.AddScaled64(to, factor, from)
				continue
			}
			for j, value := range from {
				to[j] += factor * value
			}
		}
	}
}
