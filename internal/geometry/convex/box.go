package convex

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/simd"
)

// box is the shape lower ≤ y ≤ upper.
type box struct{ lower, upper []float64 }

// Polyhedron returns the points whose forms lie within the limits, which may be infinite.
func Polyhedron(forms Map, lower, upper []float64) *Set {
	if len(lower) == 0 {
		return Space(forms.Axes.Rows)
	}
	return single(forms.Axes.Rows, forms, &box{lower, upper})
}

// Halfspaces returns the points x with rows·x ≤ limits.
func Halfspaces(n int, rows [][]float64, limits []float64) *Set {
	return Polyhedron(MapOfRows(n, rows), slices.Repeat([]float64{math.Inf(-1)}, len(rows)), limits)
}

func (b *box) Dimension() int { return len(b.lower) }

func (b *box) Contains(y []float64) bool {
	for i, value := range y {
		if !(b.lower[i] <= value && value <= b.upper[i]) {
			return false
		}
	}
	return true
}

// Separate returns the wall that is broken by the most.
func (b *box) Separate(normal, y []float64) bool {
	wall, most := -1, 0.0
	for i, value := range y {
		if excess := max(b.lower[i]-value, value-b.upper[i]); excess > most {
			wall, most = i, excess
		}
	}
	if wall >= 0 {
		clear(normal)
		normal[wall] = math.Copysign(1, y[wall]-b.upper[wall])
	}
	return wall < 0
}

func (b *box) Chord(y, u []float64) (behind, ahead float64) {
	behind, ahead, _ = simd.Reach(y, u, b.lower, b.upper)
	return behind, ahead
}

// flat is the shape y = 0, but for rounding. It keeps a body of lower dimension
// within its affine hull.
type flat int

const flatTolerance = 1e-8

func (f flat) Dimension() int { return int(f) }

func (f flat) Contains(y []float64) bool { return f.Separate(make([]float64, len(y)), y) }

func (f flat) Separate(normal, y []float64) bool {
	copy(normal, y)
	return simd.Dot64(y, y) <= flatTolerance*flatTolerance
}
