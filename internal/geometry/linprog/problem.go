package linprog

import (
	"cmp"
	"errors"
	"math"

	"github.com/carom-mc/carom/internal/fault"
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
	// Digits is the most decimal digits that a datum has, or 0 if that is not known.
	Digits int
}

var (
	// ErrEmpty says that no point meets the constraints; [Problem.Clash] says why.
	ErrEmpty = errors.New("the body is empty")
	// ErrPrecision says that no answer could be certified.
	ErrPrecision = fault.Invalid("the constraints are too ill-conditioned to resolve, even with 32 digits")
)

// Tolerances, as shares of the terms that a quantity is the sum of.
const (
	// storing is the most by which a float64 misses the number that it stands for.
	storing = 0x1p-53
	// roundOff is what computing the data in float64 can account for.
	roundOff = 4e-15
	// cancelled is the most that is left of a sum that counts as zero.
	cancelled = 1e-14
	// thin is the width below which a direction is pinned.
	thin = 1e-13
	// touching is the most by which constraints can miss each other and still meet.
	touching = 1e-11
	// plainly is a share that no round-off reaches.
	plainly = 1e-6
)

// typed says that the data's only round-off is that of storing them. A number that was
// computed seldom has so few digits, even if it was printed with 15.
func (p *Problem) typed() bool { return 0 < p.Digits && p.Digits < 15 }

// dataRoundOff is the share by which the data may miss what their author meant.
func (p *Problem) dataRoundOff() float64 {
	if p.typed() {
		return storing
	}
	return roundOff
}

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
// zero is measured as if one variable were 1, of those that are not exactly zero.
func (p *Problem) tolerance(i int, x []dd.Float) float64 {
	const largestFloor = 10 // keeps such a row within 1e-10 in its author's units
	floor := 0.0
	columns, values := p.A.Row(i)
	for k, j := range columns {
		if x[j].Hi != 0 {
			floor = max(floor, math.Abs(values[k]))
		}
	}
	largest := p.largestEntry(i)
	return touching * (p.magnitude(i, x) + max(min(cmp.Or(floor, largest), largestFloor), storing*largest))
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
