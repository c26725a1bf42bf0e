package convex

import "math"

const (
	// edgeTolerance is the relative width to which an edge is bracketed.
	edgeTolerance = 1e-12
	// horizon is the distance at which a ray counts as never leaving.
	horizon = 1e30
)

// edge brackets the place where a ray leaves a body.
type edge struct {
	inside, outside float64
	// jumps says that the excess is not continuous there.
	jumps bool
}

// findEdge finds where excess turns positive on (0, limit], or returns limit as
// inside. The start is taken to be inside and is never tested, since it often
// lies on the boundary. An excess of ±Inf, which is all that a membership oracle
// can say, leads to bisection; finite values lead to the Anderson–Björck rule.
func findEdge(excess func(t float64) float64, limit float64) edge {
	lo, hi := 0.0, min(limit, 1)
	atLo, atHi := math.Inf(-1), excess(hi)
	for atHi <= 0 {
		if hi >= min(limit, horizon) {
			return edge{inside: limit}
		}
		lo, atLo, hi = hi, atHi, min(limit, 4*hi)
		atHi = excess(hi)
	}
	tolerance, span := edgeTolerance*hi, atHi
	weightLo, weightHi := atLo, atHi
	for try, lastInside := 0, false; hi-lo > tolerance; try++ {
		t := lo + (hi-lo)*weightLo/(weightLo-weightHi)
		if slow := try >= 16 && try%2 == 0; slow || math.IsInf(atHi-atLo, 0) || math.IsNaN(t) {
			t = (lo + hi) / 2
		}
		t = min(max(t, lo+tolerance/2), hi-tolerance/2)
		value := excess(t)
		if value <= 0 {
			if lastInside {
				weightHi *= damping(value, atLo)
			}
			lo, atLo, weightLo = t, value, value
		} else {
			if !lastInside {
				weightLo *= damping(value, atHi)
			}
			hi, atHi, weightHi = t, value, value
		}
		if lastInside = value <= 0; math.IsInf(span, 1) {
			span = atHi
		}
	}
	return edge{lo, hi, math.IsInf(atHi, 1) || lo > 0 && atHi-atLo > 1e-3*span && span > atHi}
}

// damping shrinks the value at the end of a bracket that has not moved.
func damping(value, previous float64) float64 {
	if factor := 1 - value/previous; factor > 0 {
		return factor
	}
	return 0.5
}
