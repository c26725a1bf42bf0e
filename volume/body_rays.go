package volume

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
)

// rays cuts a convex body by balls, but compares only the laws of the points'
// directions. How far along its ray a point lies is pure noise, and without that
// the pieces overlap far more.
//
// It views a point as the end e of its ray from the origin. Within the ball of
// radius R, the direction has a density of min(|e|, R)ⁿ/n.
type rays struct{ balls }

func (r rays) newView() func([]float64) {
	probe := r.region.NewProbe()
	probe.MoveTo(make([]float64, r.region.Dimension()))
	return func(y []float64) {
		copy(probe.Direction, y)
		probe.Aim()
		floats.Scale(probe.Exit(math.Inf(1)), y)
	}
}

// start is at the mean distance along the ray.
func (rays) start(parameter float64, end []float64) []float64 {
	n := float64(len(end))
	return floats.ScaleTo(make([]float64, len(end)), n/(n+1)/max(parameter*length(end), 1), end)
}

func (rays) logDensity(end []float64) float64 { return float64(len(end)) * math.Log(length(end)) }

func (rays) logFactor(parameter float64, end []float64) float64 {
	return -float64(len(end)) * math.Log(max(parameter*length(end), 1))
}

// next shrinks the ball until the points' weights are worth only a small share of them.
func (r rays) next(parameter float64, ends [][]float64) float64 {
	const leastWorth = 0.2
	n, radii := float64(len(ends[0])), valuesAt(ends, length)
	weights, radius := make([]float64, len(ends)), min(1/parameter, slices.Max(radii))
	for least := slices.Min(radii); ; {
		radius *= math.Exp(-0.25 / n)
		for i, own := range radii {
			weights[i] = math.Pow(min(own, radius)/min(own, 1/parameter), n)
		}
		if worth := square(floats.Sum(weights)) / floats.Dot(weights, weights); !(worth > leastWorth*float64(len(ends)) && radius > least) {
			return 1 / radius
		}
	}
}

// reference is the unit ball, whose directions are uniform like those of any other.
func (rays) reference(_ float64, ends [][]float64) exactLaw {
	return ballLaw{convex.Ball(make([]float64, len(ends[0])), 1)}
}

func length(y []float64) float64 { return math.Sqrt(floats.Dot(y, y)) }
