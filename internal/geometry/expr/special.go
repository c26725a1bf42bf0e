package expr

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

func inverse(a float64) float64 { return 1 / a }

func zero(float64) float64 { return 0 }

func sign(a float64) float64 {
	if a == 0 || math.IsNaN(a) {
		return a
	}
	return math.Copysign(1, a)
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

func logGamma(a float64) float64 {
	value, _ := math.Lgamma(a)
	return value
}

func digamma(a float64) float64 {
	if a == 0 {
		return math.Inf(-1)
	}
	return mathext.Digamma(a)
}

// trigamma is the second derivative of log Γ, for a ≥ 0.
func trigamma(a float64) float64 {
	if a == 0 || a > 1e15 {
		return 1 / a
	}
	return mathext.Zeta(2, a)
}

func atanSlope(a float64) float64 { return 1 / (1 + a*a) }

func tanhSlope(a float64) float64 { return math.Pow(math.Cosh(a), -2) }

func erfSlope(a float64) float64 { return 2 / math.SqrtPi * math.Exp(-a*a) }

func logistic(a float64) float64 { return 1 / (1 + math.Exp(-a)) }

func logisticSlope(a float64) float64 { return logistic(a) * logistic(-a) }

// softplus is log(1 + exp(a)), without overflow.
func softplus(a float64) float64 { return max(a, 0) + math.Log1p(math.Exp(-math.Abs(a))) }

func normalDensity(a float64) float64 { return math.Exp(-a*a/2) / (math.Sqrt2 * math.SqrtPi) }

func normalCDF(a float64) float64 { return math.Erfc(-a/math.Sqrt2) / 2 }

// normalTail is where the normal law's functions change to a continued fraction.
const normalTail = -12

// millsExcess returns φ(a)/Φ(a) + a for a < normalTail, by Laplace's continued
// fraction 1/(t + 2/(t + 3/(t + …))) with t = −a.
func millsExcess(a float64) float64 {
	tail := 0.0
	for k := 16.0; k >= 1; k-- {
		tail = k / (tail - a)
	}
	return tail
}

func logNormalCDF(a float64) float64 {
	switch {
	case a > 0:
		return math.Log1p(-normalCDF(-a))
	case a < normalTail:
		return -a*a/2 - math.Log(math.Sqrt2*math.SqrtPi*logNormalSlope(a))
	default:
		return math.Log(normalCDF(a))
	}
}

func logNormalSlope(a float64) float64 {
	if a < normalTail {
		return millsExcess(a) - a
	}
	return normalDensity(a) / normalCDF(a)
}

func logNormalBend(a float64) float64 {
	switch slope := logNormalSlope(a); {
	case math.IsInf(a, 0):
		return -indicator(a < 0)
	case a < normalTail:
		return -slope * millsExcess(a)
	default:
		return -slope * (slope + a)
	}
}

// logSum gathers log Σ exp(a), without overflow.
type logSum struct{ top, total float64 }

func newLogSum() logSum { return logSum{top: math.Inf(-1)} }

func (s *logSum) add(a float64) {
	switch {
	case a == s.top:
		s.total++
	case a > s.top:
		s.top, s.total = a, 1+s.total*math.Exp(s.top-a)
	default:
		s.total += math.Exp(a - s.top)
	}
}

func (s *logSum) value() float64 { return s.top + math.Log(s.total) }
