package redundancy

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// span is the QR factorisation of a changing list of sparse vectors. It stores
// only the coordinates that they have used, in order of first use.
type span struct {
	used  []int32
	place []int32     // of each coordinate in used, from 1
	q     [][]float64 // orthonormal
	r     [][]float64 // each vector in terms of the q up to its own

	// These describe the last vector that was split.
	along, rest, weights []float64
}

func newSpan(dimension int) *span { return &span{place: make([]int32, dimension)} }

func (s *span) reset() {
	for _, j := range s.used {
		s.place[j] = 0
	}
	s.used, s.q, s.r = s.used[:0], s.q[:0], s.r[:0]
}

// split writes scale times a vector as a combination of the list, plus a rest
// that is orthogonal to it. The results last until the next call.
func (s *span) split(columns []int32, values []float64, scale float64) (weights, rest []float64) {
	s.include(columns)
	s.rest, s.along = zeros(s.rest, len(s.used)), zeros(s.along, len(s.q))
	for k, j := range columns {
		s.rest[s.place[j]-1] = scale * values[k]
	}
	// A second pass removes the round-off of a first that cancelled much.
	for pass := 0; pass == 0 || pass == 1 && simd.Dot64(s.rest, s.rest) < 0.1; pass++ {
		for i, q := range s.q {
			if part := simd.Dot64(q, s.rest); part != 0 {
				simd.AddScaled64(s.rest, -part, q)
				s.along[i] += part
			}
		}
	}
	s.weights = append(s.weights[:0], s.along...)
	for i, column := range slices.Backward(s.r) {
		if s.weights[i] != 0 {
			s.weights[i] /= column[i]
			simd.AddScaled64(s.weights, -s.weights[i], column[:i])
		}
	}
	return s.weights, s.rest
}

func (s *span) include(columns []int32) {
	before := len(s.used)
	for _, j := range columns {
		if s.place[j] == 0 {
			s.used = append(s.used, j)
			s.place[j] = int32(len(s.used))
		}
	}
	for i := 0; i < len(s.q) && len(s.used) > before; i++ {
		s.q[i] = append(s.q[i], make([]float64, len(s.used)-before)...)
	}
}

func zeros(store []float64, n int) []float64 { return append(store[:0], make([]float64, n)...) }

// extend adds the vector that was last split to the list.
func (s *span) extend() {
	length, n := math.Sqrt(simd.Dot64(s.rest, s.rest)), len(s.q)
	s.q, s.r = slices.Grow(s.q, 1)[:n+1], slices.Grow(s.r, 1)[:n+1] // with the storage of earlier lists
	s.q[n], s.r[n] = append(s.q[n][:0], s.rest...), append(append(s.r[n][:0], s.along...), length)
	floats.Scale(1/length, s.q[n])
}

// remove takes vector k out, and makes R triangular again by plane rotations.
func (s *span) remove(k int) {
	last := len(s.r) - 1
	for i := k; i < last; i++ {
		s.r[i], s.r[i+1] = s.r[i+1], s.r[i]
		a, b := s.r[i][i], s.r[i][i+1]
		length := math.Sqrt(a*a + b*b)
		cos, sin := a/length, b/length
		s.r[i] = append(s.r[i][:i], length)
		for _, column := range s.r[i+2:] {
			column[i], column[i+1] = cos*column[i]+sin*column[i+1], cos*column[i+1]-sin*column[i]
		}
		gonum.Implementation{}.Drot(len(s.used), s.q[i], 1, s.q[i+1], 1, cos, sin)
	}
	s.q, s.r = s.q[:last], s.r[:last]
}
