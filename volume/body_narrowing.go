package volume

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/simd"
)

// narrowing is a family of laws that closes in on the origin of a rounded region
// as its parameter rises from 0.
type narrowing interface {
	// newView returns a function, for one thread, that turns a point of the region
	// into the one that the other methods are given.
	newView() func(y []float64)
	// start returns a place to start a law's walk, for a point of positive weight under it.
	start(parameter float64, y []float64) []float64
	// logDensity is the region's own.
	logDensity(y []float64) float64
	// logFactor is the law's log-density less the region's own, at a point of that.
	logFactor(parameter float64, y []float64) float64
	// narrow applies the factor to the region, in coordinates of the given unit.
	narrow(region *convex.Set, parameter, unit float64) *convex.Set
	// next returns a parameter whose law overlaps the one that gave the points.
	next(parameter float64, points [][]float64) float64
	// reference returns a law that is like the one that gave the points.
	reference(parameter float64, points [][]float64) exactLaw
}

// familyFor returns the fastest family that a rounded region allows.
func familyFor(region *convex.Set) narrowing {
	switch plain := (plainView{region}); {
	case region.Density() != nil:
		return dampings{plain}
	case region.HasNormals() && region.Contains(make([]float64, region.Dimension())):
		return rays{balls{plain}}
	default:
		return balls{plain}
	}
}

// plainView takes points as they are.
type plainView struct{ region *convex.Set }

func (plainView) newView() func([]float64)               { return func([]float64) {} }
func (plainView) start(_ float64, y []float64) []float64 { return y }
func (v plainView) logDensity(y []float64) float64       { return v.region.LogDensity(y) }

// exactLaw needs no walk, and has a known integral.
type exactLaw interface {
	Dimension() int
	Draw(dst []float64, rng *rand.Rand)
	// LogVolume is the logarithm of the integral of exp(logDensity).
	LogVolume() float64
	logDensity(y []float64) float64
}

// squaredRadii returns the points' squared distances from the origin, in order.
func squaredRadii(points [][]float64) []float64 {
	squares := make([]float64, len(points))
	for i, y := range points {
		squares[i] = simd.Dot64(y, y)
	}
	slices.Sort(squares)
	return squares
}

// balls cuts the region by the ball whose radius is the parameter's inverse.
type balls struct{ plainView }

func (balls) logFactor(parameter float64, y []float64) float64 {
	if square(parameter)*simd.Dot64(y, y) > 1 {
		return math.Inf(-1)
	}
	return 0
}

func (balls) narrow(region *convex.Set, parameter, unit float64) *convex.Set {
	return region.With(convex.Ball(make([]float64, region.Dimension()), 1/(parameter*unit)).Set)
}

// next keeps a quarter of the volume, which gives about the least error for the work.
func (balls) next(_ float64, points [][]float64) float64 {
	return 1 / math.Sqrt(squaredRadii(points)[len(points)/4])
}

func (balls) reference(parameter float64, points [][]float64) exactLaw {
	if parameter == 0 {
		return nil
	}
	return ballLaw{convex.Ball(make([]float64, len(points[0])), 1/parameter)}
}

type ballLaw struct{ *convex.Solid }

func (ballLaw) logDensity([]float64) float64 { return 0 }

// dampings multiplies the density by exp(−parameter·|y|²/2). That takes about √n
// times fewer phases than balls would.
type dampings struct{ plainView }

func (dampings) logFactor(parameter float64, y []float64) float64 {
	return -parameter * simd.Dot64(y, y) / 2
}

func (dampings) narrow(region *convex.Set, parameter, unit float64) *convex.Set {
	return region.WithDensity(region.Density().Damped(region.Dimension(), parameter*square(unit)))
}

// next makes the logarithms of the quartiles' weights differ by 2.
func (dampings) next(parameter float64, points [][]float64) float64 {
	squares := squaredRadii(points)
	return parameter + 4/(squares[len(squares)*3/4]-squares[len(squares)/4])
}

func (dampings) reference(_ float64, points [][]float64) exactLaw {
	g, variance := normalLaw{mean: make([]float64, len(points[0]))}, 0.0
	values := make([]float64, len(points))
	for k := range g.mean {
		for i, y := range points {
			values[i] = y[k]
		}
		g.mean[k], variance = stat.Mean(values, nil), variance+stat.Variance(values, nil)
	}
	g.sd = math.Sqrt(variance / float64(len(g.mean)))
	return g
}

type normalLaw struct {
	mean []float64
	sd   float64
}

func (g normalLaw) Dimension() int { return len(g.mean) }

func (g normalLaw) Draw(dst []float64, rng *rand.Rand) {
	convex.Gaussian(dst, rng)
	floats.AddScaledTo(dst, g.mean, g.sd, dst)
}

func (g normalLaw) LogVolume() float64 {
	return float64(len(g.mean)) * math.Log(math.Sqrt(2*math.Pi)*g.sd)
}

func (g normalLaw) logDensity(y []float64) float64 {
	total := 0.0
	for k, mean := range g.mean {
		total += square(y[k] - mean)
	}
	return -total / (2 * square(g.sd))
}
