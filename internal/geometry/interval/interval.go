// Package interval is arithmetic on ranges of numbers: the result of an operation
// holds every value that the operation takes on its operands (R. E. Moore,
// Interval Analysis, 1966).
//
// Ends are rounded to nearest. Rounding is monotone, so a formula's range holds
// the values that the same formula computes, and an exact zero keeps its sign:
// 1 − x is not negative on [0, 1]. An infinite end is a limit, so 0·∞ is 0.
package interval

import (
	"math"
	"slices"
)

// Interval is the numbers from Lo to Hi, both included. Either may be infinite.
type Interval struct {
	Lo, Hi float64
	// Gaps says that some of the operands may lie outside a function's domain.
	Gaps bool
}

// Of returns the numbers from lo to hi.
func Of(lo, hi float64) Interval { return Interval{Lo: lo, Hi: hi} }

// Point returns the one number v.
func Point(v float64) Interval { return Of(v, v) }

// All returns every number.
func All() Interval { return Of(math.Inf(-1), math.Inf(1)) }

// Empty is the range of a function that is nowhere defined.
func Empty() Interval { return Interval{math.Inf(1), math.Inf(-1), true} }

// IsEmpty reports whether a holds no number.
func (a Interval) IsEmpty() bool { return a.Lo > a.Hi }

// IsPoint reports whether a is one number, with no gaps.
func (a Interval) IsPoint() bool { return a.Lo == a.Hi && !a.Gaps }

// IsFinite reports whether both ends are finite.
func (a Interval) IsFinite() bool { return !math.IsInf(a.Lo, 0) && !math.IsInf(a.Hi, 0) }

// Holds reports whether v is in a.
func (a Interval) Holds(v float64) bool { return a.Lo <= v && v <= a.Hi }

// Straddles reports whether v is in a, and at neither end.
func (a Interval) Straddles(v float64) bool { return a.Lo < v && v < a.Hi }

// Width returns Hi − Lo.
func (a Interval) Width() float64 { return a.Hi - a.Lo }

// Middle returns a finite point at which to split a. Towards an infinite end,
// repeated splits square the distance from zero.
func (a Interval) Middle() float64 {
	switch {
	case a.IsFinite():
		return a.Lo/2 + a.Hi/2
	case a.Straddles(0):
		return 0
	default:
		near := a.Abs().Lo
		return math.Copysign(min(max(1, 2*near, near*near), math.MaxFloat64), a.Lo+a.Hi)
	}
}

// Hull returns the least interval that holds a and b.
func (a Interval) Hull(b Interval) Interval {
	return Interval{min(a.Lo, b.Lo), max(a.Hi, b.Hi), a.Gaps || b.Gaps}
}

// Meet returns the part of a that is in b.
func (a Interval) Meet(b Interval) Interval {
	if a.Lo, a.Hi = max(a.Lo, b.Lo), min(a.Hi, b.Hi); a.IsEmpty() {
		return Empty()
	}
	return a
}

// Within returns the part of a that is in a function's domain, with gaps if that is not all of it.
func (a Interval) Within(domain Interval) Interval {
	a.Gaps = a.Gaps || a.Lo < domain.Lo || a.Hi > domain.Hi
	return a.Meet(domain)
}

// Add returns a + b.
func (a Interval) Add(b Interval) Interval {
	if a.IsEmpty() || b.IsEmpty() {
		return Empty()
	}
	sum := Interval{a.Lo + b.Lo, a.Hi + b.Hi, a.Gaps || b.Gaps}
	if math.IsNaN(sum.Lo) {
		sum.Lo = math.Inf(-1)
	}
	if math.IsNaN(sum.Hi) {
		sum.Hi = math.Inf(1)
	}
	return sum
}

// Sub returns a − b.
func (a Interval) Sub(b Interval) Interval { return a.Add(b.Scale(-1)) }

// Scale returns factor·a.
func (a Interval) Scale(factor float64) Interval {
	switch {
	case a.IsEmpty():
		return a
	case factor < 0:
		a.Lo, a.Hi = a.Hi, a.Lo
	}
	return Interval{times(factor, a.Lo), times(factor, a.Hi), a.Gaps}
}

// Mul returns a·b.
func (a Interval) Mul(b Interval) Interval {
	if a.IsEmpty() || b.IsEmpty() {
		return Empty()
	}
	p, q, r, s := times(a.Lo, b.Lo), times(a.Lo, b.Hi), times(a.Hi, b.Lo), times(a.Hi, b.Hi)
	return Interval{min(p, q, r, s), max(p, q, r, s), a.Gaps || b.Gaps}
}

func times(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return a * b
}

// Abs returns |a|.
func (a Interval) Abs() Interval {
	if a.IsEmpty() {
		return a
	}
	return Interval{max(a.Lo, -a.Hi, 0), max(-a.Lo, a.Hi, 0), a.Gaps}
}

// Square returns a².
func (a Interval) Square() Interval {
	size := a.Abs()
	return size.Mul(size)
}

// Image returns the range on a of a function that is monotone between the given
// turning points.
func (a Interval) Image(f func(float64) float64, turns ...float64) Interval {
	if a.IsEmpty() {
		return a
	}
	first, last := f(a.Lo), f(a.Hi)
	image := Interval{min(first, last), max(first, last), a.Gaps}
	for _, turn := range turns {
		if a.Straddles(turn) {
			image = image.Hull(Point(f(turn)))
		}
	}
	if math.IsNaN(image.Lo) {
		return Interval{math.Inf(-1), math.Inf(1), true}
	}
	return image
}

// Sides is Image for a function that is monotone on either side of zero, where
// it may have a pole. At a pole it takes the limits from within a.
func (a Interval) Sides(f func(float64) float64) Interval {
	above, below := Of(max(a.Lo, 0), math.Abs(a.Hi)), Of(-math.Abs(a.Lo), -math.Abs(min(a.Hi, 0)))
	above.Gaps, below.Gaps = a.Gaps, a.Gaps
	switch {
	case a.IsEmpty():
		return a
	case a.Lo >= 0 && a.Hi > 0:
		return above.Image(f)
	case a.Hi <= 0 && a.Lo < 0:
		return below.Image(f)
	default:
		return above.Image(f).Hull(below.Image(f))
	}
}

// Meets reports whether a may hold phase + k·period for a whole number k.
func (a Interval) Meets(phase, period float64) bool {
	const rounding = 1e-15
	lo, hi := (a.Lo-phase)/period, (a.Hi-phase)/period
	return !a.IsFinite() || math.Ceil(lo-rounding*math.Abs(lo)) <= hi+rounding*math.Abs(hi)
}

// Box gives each coordinate a range.
type Box []Interval

// Space returns the box of n coordinates with no limits.
func Space(n int) Box { return slices.Repeat(Box{All()}, n) }

// Middle returns the middle of each range.
func (b Box) Middle() []float64 {
	x := make([]float64, len(b))
	for i, side := range b {
		x[i] = side.Middle()
	}
	return x
}

// Split cuts the box in two, across the middle of one coordinate.
func (b Box) Split(coordinate int) (lower, upper Box) {
	lower, upper = slices.Clone(b), slices.Clone(b)
	lower[coordinate].Hi = b[coordinate].Middle()
	upper[coordinate].Lo = lower[coordinate].Hi
	return lower, upper
}
