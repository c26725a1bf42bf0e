package volume

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/linalg/dense"
)

// reference is the top of the path: a tempered law so narrow that the walls cut
// off next to nothing, which leaves a Gaussian integral.
type reference struct {
	Top, LogIntegral float64
	// Spill bounds the share of the Gaussian that lies outside the body.
	Spill float64
}

func newReference(family *sweep.Tempered, negligible float64, threads int) (reference, error) {
	means := make([]float64, len(family.Walls))
	top := 1.0
	for spill(family, means, top) > negligible {
		top *= 1.1
	}
	// A density's slope moves the mean off the origin, by less as β grows.
	for ; ; top *= 1.5 {
		logIntegral, ok := gaussianAt(family, top, means, threads)
		if !ok {
			return reference{}, errors.New("the Gaussian fitted to the body is degenerate")
		}
		if outside := spill(family, means, top); outside <= negligible {
			return reference{top, logIntegral, outside}, nil
		}
	}
}

// spill is a union bound. No wall coordinate has a variance above 1/β.
func spill(family *sweep.Tempered, means []float64, beta float64) (share float64) {
	for i, wall := range family.Walls {
		law := distuv.Normal{Mu: means[i], Sigma: 1 / math.Sqrt(beta)}
		share += law.CDF(wall.Lower) + law.Survival(wall.Upper)
	}
	return share
}

// gaussianAt integrates a tempered law over all of space, and sets the mean of
// each wall coordinate.
func gaussianAt(family *sweep.Tempered, beta float64, means []float64, threads int) (logIntegral float64, ok bool) {
	f := *family.Frame
	f.Walls = slices.Clone(f.Walls)
	for i := range f.Walls {
		f.Walls[i].Precision *= beta
	}
	z := make([]float64, f.Dimension()) // the force on each free coordinate, and then its mean
	for i, wall := range family.Density {
		f.Walls[i].Precision += wall.Curvature
		columns, rates := f.Row(i)
		for e, k := range columns {
			z[k] -= wall.Slope * rates[e]
		}
	}
	factor := f.Precision(threads)
	if !dense.Cholesky(threads, factor) {
		return 0, false
	}
	dense.SolveLower(threads, factor, dense.Of(len(z), 1, z))
	for k, force := range z {
		logIntegral += (math.Log(2*math.Pi)+square(force))/2 - math.Log(factor.At(k, k))
	}
	dense.SolveUpper(threads, factor.T(), dense.Of(len(z), 1, z))
	clear(means)
	for k, direction := range f.Directions {
		for e, wall := range direction.Walls {
			means[wall] += direction.Rates[e] * z[k]
		}
	}
	return logIntegral, !math.IsNaN(logIntegral - logIntegral)
}
