package convex

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// quadric is the shape Σ y_i² + y_last ≤ 0, where the sum leaves out the last
// entry. Every convex quadratic constraint has this form.
type quadric int

// Quadric returns the points at which the last form and the squares of the
// others add up to zero or less.
func Quadric(forms Map) *Set { return single(forms.Axes.Rows, forms, quadric(forms.Outputs())) }

func (q quadric) Dimension() int { return int(q) }

func (q quadric) Contains(y []float64) bool { return simd.Dot64(y[:q-1], y)+y[q-1] <= 0 }

func (q quadric) Separate(normal, y []float64) bool {
	q.Normal(normal, y)
	return q.Contains(y)
}

func (q quadric) Normal(dst, y []float64) {
	copy(dst, y)
	dst[q-1] = 0.5
}

func (q quadric) Chord(y, u []float64) (behind, ahead float64) {
	return Roots(simd.Dot64(u[:q-1], u), simd.Dot64(y[:q-1], u)+u[q-1]/2, simd.Dot64(y[:q-1], y)+y[q-1])
}

// Roots returns the range on which a·t² + 2b·t + c ≤ 0, for a ≥ 0. A positive c
// can only be rounding at the boundary, so it counts as zero.
func Roots(a, b, c float64) (behind, ahead float64) {
	c = min(c, 0)
	// Adding terms of one sign avoids cancellation in the nearer root.
	q := math.Abs(b) + math.Sqrt(b*b-a*c)
	switch {
	case q == 0 && a == 0:
		return math.Inf(-1), math.Inf(1)
	case q == 0:
		return 0, 0
	case b > 0:
		return -q / a, -c / q
	default:
		return c / q, q / a
	}
}

// ball is a quadric that needs no matrix.
type ball struct {
	centre []float64
	radius float64
}

func (b *ball) Dimension() int { return len(b.centre) }

func (b *ball) Contains(y []float64) bool {
	total := 0.0
	for i, c := range b.centre {
		total += (y[i] - c) * (y[i] - c)
	}
	return total <= b.radius*b.radius
}

func (b *ball) Separate(normal, y []float64) bool {
	b.Normal(normal, y)
	return b.Contains(y)
}

func (b *ball) Normal(dst, y []float64) { floats.SubTo(dst, y, b.centre) }

func (b *ball) Chord(y, u []float64) (behind, ahead float64) {
	var speed, drift, distance float64
	for i, c := range b.centre {
		speed += u[i] * u[i]
		drift += u[i] * (y[i] - c)
		distance += (y[i] - c) * (y[i] - c)
	}
	return Roots(speed, drift, distance-b.radius*b.radius)
}
