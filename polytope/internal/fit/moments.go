package fit

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/integrate/quad"
)

// cavity is the fit's view of one coordinate u without that coordinate's own
// site: the density exp(slope·u − ½ curvature·u²), with positive curvature.
type cavity struct{ slope, curvature float64 }

const nodes = 24

var legendre = sync.OnceValues(func() (points, weights []float64) {
	points, weights = make([]float64, nodes), make([]float64, nodes)
	quad.Legendre{}.FixedLocations(points, weights, 0, 1)
	return points, weights
})

// truncated returns the mean and variance of the cavity between two limits.
// The closed forms cancel badly when it is nearly flat or the limits lie far in
// its tail, so it is integrated over the stretch where it has any mass.
func (c cavity) truncated(lower, upper float64) (mean, variance float64) {
	_, mean, variance = c.integrate(lower, upper)
	return mean, variance
}

// integrate is [cavity.truncated] with the logarithm of the mass too.
func (c cavity) integrate(lower, upper float64) (logMass, mean, variance float64) {
	const drop = 18 // of the log density over that stretch
	peak := min(max(c.slope/c.curvature, lower), upper)
	top, slope := peak*(c.slope-c.curvature*peak/2), c.slope-c.curvature*peak
	reach := 2 * drop / (math.Abs(slope) + math.Sqrt(slope*slope+2*drop*c.curvature))
	from, to := max(lower-peak, -reach), min(upper-peak, reach)
	if from == -reach && to == reach {
		return top + math.Log(2*math.Pi/c.curvature)/2, peak, 1 / c.curvature
	}
	points, weights := legendre()
	var mass, first, second float64
	for k, point := range points {
		u := from + point*(to-from)
		weight := weights[k] * math.Exp(u*(slope-c.curvature*u/2))
		mass, first, second = mass+weight, first+weight*u, second+weight*u*u
	}
	mean = first / mass
	return top + math.Log(mass*(to-from)), peak + mean, second/mass - mean*mean
}
