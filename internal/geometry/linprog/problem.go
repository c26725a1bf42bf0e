// Package linprog answers the linear-programming questions about a body: its
// affine hull and a point inside, its centre, an optimum, and why it is empty or
// unbounded. One primal-dual interior-point method serves them all.
package linprog

import (
	"cmp"
	"errors"
	"math"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Problem is the body A x = B, Lower ≤ x ≤ Upper. Its variables should be in
// units of their likely size, as [Problem.Balance] leaves them.
type Problem struct {
	A            *sparse.Matrix
	B            []dd.Float
	Lower, Upper []float64
	Threads      int
}

var (
	// ErrEmpty says that no point meets the constraints; [Problem.Clash] says why.
	ErrEmpty = errors.New("the body is empty")
	// ErrPrecision says that no answer could be certified.
	ErrPrecision = errors.New("the constraints are too ill-conditioned to resolve, even with 32 digits")
)

// Tolerances, as shares of the terms that a quantity is the sum of.
const (
	// roundOff is what storing the data as float64 can account for.
	roundOff = 4e-15
	// thin is the width below which a direction is pinned.
	thin = 1e-13
	// touching is the most by which constraints can miss each other and still meet.
	touching = 1e-11
)

func (p *Problem) residual(x []dd.Float) []dd.Float {
	r := make([]dd.Float, len(p.B))
	for i, b := range p.B {
		r[i] = b.Sub(p.A.Dot(i, x))
	}
	return r
}

// magnitude is the size of the terms of row i at x.
func (p *Problem) magnitude(i int, x []dd.Float) float64 {
	return p.A.Magnitude(i, x) + math.Abs(p.B[i].Hi)
}

// tolerance is how far row i may be missed at x. A row whose terms are all near
// zero is measured as if one variable were 1.
func (p *Problem) tolerance(i int, x []dd.Float) float64 {
	const largestFloor = 10 // keeps such a row within 1e-10 in its author's units
	return touching * (p.magnitude(i, x) + min(p.largestEntry(i), largestFloor))
}

// largestEntry returns the scale of row i, which is 1 if it is empty.
func (p *Problem) largestEntry(i int) float64 {
	_, values := p.A.Row(i)
	largest := 0.0
	for _, v := range values {
		largest = max(largest, math.Abs(v))
	}
	return cmp.Or(largest, 1)
}

func (p *Problem) clamp(j int, v dd.Float) dd.Float {
	switch {
	case v.Minus(p.Lower[j]) <= 0:
		return dd.Of(p.Lower[j])
	case v.Minus(p.Upper[j]) >= 0:
		return dd.Of(p.Upper[j])
	}
	return v
}

func finite(v float64) bool { return !math.IsInf(v, 0) }
