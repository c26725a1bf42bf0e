package terrain

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	knotsPerUnit = 8
	knotReach    = 6
)

// quantile is a smooth rising map that takes a standard normal value to about the
// log-odds of a Beta one. It is a quadratic spline on evenly spaced knots, and is
// straight beyond them. Any rising map keeps the law, so its error costs only speed.
type quantile []float64

func newQuantile(a, b float64) quantile {
	const middle = knotsPerUnit * knotReach
	q := make(quantile, 2*middle+1)
	for i := range middle + 1 {
		logShare := math.Log(distuv.UnitNormal.CDF(float64(i-middle) / knotsPerUnit))
		q[i], q[2*middle-i] = logOddsAt(a, b, logShare), -logOddsAt(b, a, logShare)
	}
	for i := 1; i < len(q); i++ {
		if !(q[i] > q[i-1]) {
			q[i] = q[i-1] + 1e-6
		}
	}
	return q
}

// logOddsAt returns the log-odds below which a Beta law has the given share. The
// logarithm of the share is concave in them, so Newton's method rises to the root
// from that of its asymptote.
func logOddsAt(a, b, logShare float64) float64 {
	logBeta := mathext.Lbeta(a, b)
	t := (logShare + math.Log(a) + logBeta) / a
	for range 100 {
		logPart, logRest := logFractions(t)
		logBelow := a*logPart - math.Log(a) - logBeta
		switch {
		case t > 30:
			logBelow = math.Log1p(-math.Exp(b*logRest - math.Log(b) - logBeta))
		case t > -30:
			logBelow = max(math.Log(mathext.RegIncBeta(a, b, math.Exp(logPart))), logBelow+b*logRest)
		}
		step := (logShare - logBelow) / math.Exp(a*logPart+b*logRest-logBeta-logBelow)
		if !(step > 1e-6) || math.IsInf(step, 1) {
			break
		}
		t += step
	}
	return t
}

// logFractions returns the logarithms of the two parts of 1 that have the log-odds t.
func logFractions(t float64) (logPart, logRest float64) {
	spare := 0.0
	if math.Abs(t) < 40 {
		spare = math.Log1p(math.Exp(-math.Abs(t)))
	}
	return min(t, 0) - spare, min(-t, 0) - spare
}

func (q quantile) at(z float64) (value, slope float64) {
	position := (z + knotReach) * knotsPerUnit
	i := int(min(max(position+0.5, 1), float64(len(q)-2)))
	offset, before, after := position-float64(i), q[i]-q[i-1], q[i+1]-q[i]
	near := min(max(offset, -0.5), 0.5)
	slope = before + (after-before)*(near+0.5)
	value = q[i] - before/2 + (before+slope)/2*(near+0.5) + slope*(offset-near)
	return value, slope * knotsPerUnit
}

func (q quantile) inverse(value float64) float64 {
	lo, hi := -1e3, 1e3
	for range 60 {
		if middle, _ := q.at((lo + hi) / 2); middle < value {
			lo = (lo + hi) / 2
		} else {
			hi = (lo + hi) / 2
		}
	}
	return lo
}
