package billiard

import "github.com/carom-mc/carom/polytope"

// Fits reports whether the billiard walk's tables for a body stay within
// about 2 GB.
func Fits(body *polytope.Rounded) bool {
	m, d := float64(len(body.Walls)), float64(body.Dimension())
	return 6*m*m+8*d*d < 2<<30
}

// Cost estimates the nanoseconds that the billiard walk takes to set up and to
// reach an effective sample size, as measured with AVX-512. It goes by counts and
// not by a clock, so that a choice made from it is the same in every run.
func Cost(body *polytope.Rounded, ess float64) float64 {
	m, d := float64(len(body.Walls)), float64(body.Dimension())
	entries := 0.0
	for _, direction := range body.Basis {
		entries += float64(len(direction.Walls))
	}
	sharp := sharpness(body)
	bounces := (0.15 + 0.25*sharp) * FlightTime(body) * d
	flight := bounces*(30+0.12*m) + 0.08*entries + 0.02*d*d + 10*d + 4*m + 100
	table := 4*m*m + 0.03*m*entries + 0.03*d*d*d
	return table + (400+ess*(1+2.5*sharp*sharp))*flight
}

// sharpness is near 1 where each direction is held by one wall, as in a simplex,
// and near 0 where many walls share the work, as around a ball.
func sharpness(body *polytope.Rounded) float64 {
	var sum, squares float64
	for _, wall := range body.Walls {
		sum, squares = sum+wall.Precision, squares+wall.Precision*wall.Precision
	}
	if sum == 0 {
		return 1
	}
	return min(squares/sum, 1)
}

// FlightTime is the mean duration of a billiard flight, in units in which a ball
// crosses one fitted standard deviation. In a round body a ball swings to the far
// side in about π. Near a sharp corner it comes back to where it was, so a fresh
// velocity is worth having sooner.
func FlightTime(body *polytope.Rounded) float64 { return 3.2 - 1.2*sharpness(body) }
