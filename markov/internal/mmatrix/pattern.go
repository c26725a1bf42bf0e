package mmatrix

import (
	"iter"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Pattern lists each state's neighbours in rising order. In a sparse one, no state is its own
// neighbour. In a full one every state is the neighbour of all, so that its weights are a plain
// square, with zeros on the diagonal and wherever else there is no move.
type Pattern struct {
	start []int
	to    []int32 // a full pattern has one row for all
	full  bool
}

// SparsePattern keeps the rows of p.
func SparsePattern(p sparse.Pattern) Pattern { return Pattern{start: p.Start, to: p.To} }

// FullPattern returns the full pattern of n states.
func FullPattern(n int) Pattern {
	p := Pattern{make([]int, n+1), make([]int32, n), true}
	for i := range n {
		p.start[i+1], p.to[i] = (i+1)*n, int32(i)
	}
	return p
}

// Crowded reports whether so many moves among n states are served faster by the full pattern.
func Crowded(n, moves int) bool { return moves/n >= n/12+16 }

// Full reports whether the pattern is full.
func (p *Pattern) Full() bool { return p.full }

// Order returns the number of states.
func (p *Pattern) Order() int { return len(p.start) - 1 }

// Entries returns the number of neighbours in all rows.
func (p *Pattern) Entries() int { return p.start[p.Order()] }

// Neighbours returns those of state i.
func (p *Pattern) Neighbours(i int) []int32 {
	if p.full {
		return p.to
	}
	return p.to[p.start[i]:p.start[i+1]]
}

// Edges yields the number of each entry in row i, with its neighbour.
func (p *Pattern) Edges(i int) iter.Seq2[int, int32] {
	return func(yield func(int, int32) bool) {
		first := p.start[i]
		for k, j := range p.Neighbours(i) {
			if !yield(first+k, j) {
				return
			}
		}
	}
}

// Row returns the part of values, which has one for each entry, that lies in row i.
func (p *Pattern) Row(values []float64, i int) []float64 { return values[p.start[i]:p.start[i+1]] }
