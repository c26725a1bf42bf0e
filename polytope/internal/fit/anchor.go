package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Anchor is a wall that very many others follow, such as a growth rate. If it were
// a dependent coordinate, each of those would depend on all that it depends on.
type Anchor struct {
	Wall int
	// Line holds the covariance of each wall with it, given the earlier anchors. Both
	// are in standard deviations, and the line has unit length under the fit.
	Line []float64
}

// Anchors returns the walls of as many of some variables as can be free together.
// For each wall it also returns its standard deviation given those, as a share of its
// whole one. That is 0 for the anchors, and for those of the variables that they determine.
func (f *Fit) Anchors(variables []int) (anchors []Anchor, spreads []float64) {
	// Keeping free what is so nearly determined would cost digits.
	const distinct, determined = 1e-6, 1e-12
	left := slices.Repeat([]float64{1}, len(f.Walls))
	for _, j := range variables {
		wall := f.Members[j].Wall
		if left[wall] < distinct {
			continue
		}
		line := f.correlations(wall)
		for _, earlier := range anchors {
			floats.AddScaled(line, -earlier.Line[wall], earlier.Line)
		}
		if !(line[wall] > distinct) {
			continue
		}
		floats.Scale(1/math.Sqrt(line[wall]), line)
		for i, rate := range line {
			left[i] -= rate * rate
		}
		anchors, left[wall] = append(anchors, Anchor{wall, line}), 0
	}
	spreads = make([]float64, len(left))
	for i, share := range left {
		spreads[i] = math.Sqrt(max(share, distinct))
	}
	for _, j := range variables {
		if wall := f.Members[j].Wall; left[wall] < determined {
			spreads[wall] = 0
		}
	}
	return anchors, spreads
}

// correlations returns the fitted correlation of each wall with one.
func (f *Fit) correlations(wall int) []float64 {
	force := make([]float64, len(f.Members))
	force[f.Walls[wall].Leader] = 1 / f.Walls[wall].SD
	covariances, line := f.null.Mean(force), make([]float64, len(f.Walls))
	for i, w := range f.Walls {
		line[i] = covariances[w.Leader].Hi / w.SD
	}
	return line
}
