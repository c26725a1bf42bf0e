// Package truncated describes the standard normal law on an interval, to full
// relative precision however narrow the interval is or however far out it lies.
package truncated

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mathext"
)

// Interval has ends that may be infinite. It keeps its width, which a shift of the ends would blur.
type Interval struct{ Lower, Upper, Width float64 }

// Between returns the interval with the given ends.
func Between(lower, upper float64) Interval { return Interval{lower, upper, upper - lower} }

// Standardised returns the range of (x − centre)/scale. The scale may be negative.
func (v Interval) Standardised(centre, scale float64) Interval {
	a, b := (v.Lower-centre)/scale, (v.Upper-centre)/scale
	return Interval{min(a, b), max(a, b), v.Width / math.Abs(scale)}
}

// Meet returns the intersection, whose width is not positive if it is empty.
func (v Interval) Meet(other Interval) Interval {
	switch {
	case other.Lower <= v.Lower && v.Upper <= other.Upper:
		return v
	case v.Lower <= other.Lower && other.Upper <= v.Upper:
		return other
	}
	return Between(max(v.Lower, other.Lower), min(v.Upper, other.Upper))
}

const (
	// farOut is where tails change from erfc to a continued fraction.
	farOut = 8
	// logRoot is ln √(2π).
	logRoot = 0.91893853320467274178
)

// Tail returns the probability above x.
func Tail(x float64) float64 { return math.Erfc(x/math.Sqrt2) / 2 }

// upright mirrors an interval whose middle is negative, and gives the sign that undoes that.
func (v Interval) upright() (Interval, float64) {
	if v.Lower+v.Upper < 0 {
		return Interval{-v.Upper, -v.Lower, v.Width}, -1
	}
	return v, 1
}

// isNarrow reports whether the density is nearly flat on an upright interval.
func (v Interval) isNarrow() bool { return v.Width*max(1, v.Upper) < 0.5 }

// LogMass returns the logarithm of the interval's probability.
func (v Interval) LogMass() float64 {
	v, _ = v.upright()
	switch {
	case !(v.Width > 0):
		return math.Inf(-1)
	case v.isNarrow() || v.Lower > farOut:
		logMass, _, _ := v.Moments()
		return logMass
	case v.Lower < 0:
		return math.Log1p(-Tail(-v.Lower) - Tail(v.Upper))
	}
	return math.Log(Tail(v.Lower) - Tail(v.Upper))
}

// Moments returns the logarithm of the probability of an interval that is not
// empty, and the mean and variance within it.
func (v Interval) Moments() (logMass, mean, variance float64) {
	v, sign := v.upright()
	var origin, first, second float64
	switch {
	case v.isNarrow():
		origin = v.Lower + v.Width/2
		logMass, first, second = narrowMoments(origin, v.Width)
	case v.Lower > farOut:
		origin = v.Lower
		logMass, first, second = v.farMoments()
	default:
		logMass, second = v.LogMass(), 1
		for side, end := range [2]float64{v.Lower, v.Upper} {
			if density := float64(1-2*side) * math.Exp(-end*end/2-logRoot-logMass); density != 0 {
				first, second = first+density, second+end*density
			}
		}
	}
	return logMass, sign * (origin + first), second - first*first
}

var nodes, weights = func() (x, w [8]float64) {
	quad.Legendre{}.FixedLocations(x[:], w[:], -0.5, 0.5)
	return x, w
}()

// narrowMoments takes moments about the middle, by quadrature.
func narrowMoments(middle, width float64) (logMass, first, second float64) {
	var total float64
	for i, node := range nodes {
		t := node * width
		w := weights[i] * math.Exp(-t*(middle+t/2))
		total, first, second = total+w, first+w*t, second+w*t*t
	}
	return math.Log(total*width) - middle*middle/2 - logRoot, first / total, second / total
}

// excess returns the first two moments of x − a above a large a, by Laplace's
// continued fraction. The tail there is φ(a)/(a + first).
func excess(a float64) (first, second float64) {
	var rest float64
	for k := math.Floor(6 + 160/a); k > 1; k-- {
		rest = k / (a + rest)
	}
	first = 1 / (a + rest)
	return first, first * rest
}

// logFall returns ln(Tail(a + t)/Tail(a)) for a large a.
func logFall(a, t float64) float64 {
	if math.IsInf(t, 1) {
		return -t
	}
	near, _ := excess(a)
	far, _ := excess(a + t)
	return -t*(a+t/2) - math.Log1p((t+far-near)/(a+near))
}

// farMoments takes moments about the lower end.
func (v Interval) farMoments() (logMass, first, second float64) {
	a, w := v.Lower, v.Width
	first, second = excess(a)
	logMass = -a*a/2 - logRoot - math.Log(a+first)
	beyond := math.Exp(logFall(a, w))
	if beyond == 0 {
		return logMass, first, second
	}
	outFirst, outSecond := excess(v.Upper)
	return logMass + math.Log1p(-beyond), (first - beyond*(w+outFirst)) / (1 - beyond), (second - beyond*(w*(w+2*outFirst)+outSecond)) / (1 - beyond)
}

// Quantile returns the point below which the share u of the interval's probability lies.
func (v Interval) Quantile(u float64) float64 {
	v, sign := v.upright()
	if sign < 0 {
		u = 1 - u
	}
	u = min(max(u, 0x1p-53), 1-0x1p-53)
	if v.Lower <= farOut {
		x := -mathext.NormalQuantile((1-u)*Tail(v.Lower) + u*Tail(v.Upper))
		return sign * min(max(x, v.Lower), v.Upper)
	}
	a, t := v.Lower, 0.0
	goal := math.Log1p(u * math.Expm1(logFall(a, v.Width)))
	for range 8 { // Newton's method, on a concave function that is nearly straight
		beyond, _ := excess(a + t)
		step := (logFall(a, t) - goal) / (a + t + beyond)
		if t += step; math.Abs(step) <= 1e-9*t {
			break
		}
	}
	return sign * (a + t)
}
