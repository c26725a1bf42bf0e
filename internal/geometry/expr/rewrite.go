package expr

import "math"

// The functions here know the likelihoods that users type, and build forms of
// them that neither overflow nor hide their curvature.

// sigmoid says that a curve is lo + (hi − lo)·F(rate·a), for a law F that is symmetric about zero.
type sigmoid struct {
	lo, hi, rate float64
	logLaw       func(a *node) *node
}

var sigmoids = map[*curve]sigmoid{
	logisticCurve: {0, 1, 1, logLogistic},
	tanhCurve:     {-1, 1, 2, logLogistic},
	normalCurve:   {0, 1, 1, logNormal},
	erfCurve:      {-1, 1, math.Sqrt2, logNormal},
	erfcCurve:     {0, 2, -math.Sqrt2, logNormal},
}

func logLogistic(a *node) *node { return affine(0, -1, apply(softplusCurve, affine(0, -1, a))) }

func logNormal(a *node) *node { return apply(logNormalCurve, a) }

func logarithm(a *node) *node {
	if exponents, ok := a.exponents(); ok {
		return logSumExp(exponents)
	}
	if offset, weight, inner := a.single(); inner != nil {
		s, ok := sigmoids[inner.curve]
		if weight < 0 {
			s.lo, s.hi, s.rate = s.hi, s.lo, -s.rate
		}
		if ok && weight != 0 && offset+weight*s.lo == 0 {
			return affine(math.Log(weight*(s.hi-s.lo)), 1, s.logLaw(affine(0, s.rate, inner.args[0])))
		}
	}
	return apply(logCurve, a)
}

func logarithmOfOnePlus(a *node) *node {
	if exponents, ok := a.exponents(); ok {
		return logSumExp(append(exponents, constant(0)))
	}
	return apply(log1pCurve, a)
}

// exponents writes n as a sum of exponentials, if it is one.
func (n *node) exponents() (exponents []*node, ok bool) {
	value, weights, args := n.summands()
	for i, arg := range args {
		if arg.curve != expCurve || weights[i] <= 0 {
			return nil, false
		}
		exponents = append(exponents, affine(math.Log(weights[i]), 1, arg.args[0]))
	}
	if value > 0 {
		exponents = append(exponents, constant(math.Log(value)))
	}
	return exponents, len(args) > 0 && value >= 0
}

// quotient returns a/b as a logistic function, where a is nil for 1 or is the
// exponential in b = c + w·exp(g). Otherwise it returns nil.
func quotient(a, b *node) *node {
	c, w, inner := b.single()
	if inner == nil || inner.curve != expCurve || !(c > 0 && w > 0) || a != nil && !a.equals(inner) {
		return nil
	}
	odds := affine(math.Log(w/c), 1, inner.args[0])
	if a == nil {
		return affine(0, 1/c, apply(logisticCurve, affine(0, -1, odds)))
	}
	return affine(0, 1/w, apply(logisticCurve, odds))
}
