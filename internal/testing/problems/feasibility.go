package problems

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/random"
)

// HiddenCube returns a cube of side inner at a random place in the cube of side
// outer about the origin. Its oracle gives the face that is broken by the most.
func HiddenCube(n int, outer, inner float64, seed uint64) body.Separator {
	rng, lower, upper := random.New(seed), make([]float64, n), make([]float64, n)
	for i := range n {
		lower[i] = (outer-inner)*rng.Float64() - outer/2
		upper[i] = lower[i] + inner
	}
	return convex.Box(lower, upper)
}

// HiddenBall is like [HiddenCube], for the least ball that holds a cube of side inner.
func HiddenBall(n int, outer, inner float64, seed uint64) body.Separator {
	return convex.Ball(hide(n, outer, inner, random.New(seed)))
}

func hide(n int, outer, inner float64, rng *rand.Rand) (centre []float64, radius float64) {
	radius = inner * math.Sqrt(float64(n)) / 2
	for range n {
		centre = append(centre, (outer-2*radius)*(rng.Float64()-0.5))
	}
	return centre, radius
}

// HiddenPolytope is like [HiddenCube], for the body between random planes that
// touch the ball of [HiddenBall]. With n+1 facets it is a simplex. It need not
// lie wholly in the outer cube.
func HiddenPolytope(n, facets int, outer, inner float64, seed uint64) body.Separator {
	rng := random.New(seed)
	centre, radius := hide(n, outer, inner, rng)
	rows, limits, total := make([][]float64, facets), make([]float64, facets), make([]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
		if convex.OnSphere(rows[i], rng); i == facets-1 {
			// The last facet closes the body.
			convex.Normalise(floats.ScaleTo(rows[i], -1, total))
		}
		floats.Add(total, rows[i])
		limits[i] = floats.Dot(rows[i], centre) + radius
	}
	return convex.Halfspaces(n, rows, limits)
}

// EllipsoidCalls returns the number of calls in which the central-cut ellipsoid
// method finds a point of a body that has an interior, in two dimensions or more.
func EllipsoidCalls(oracle body.Separator, outer float64) int64 {
	n, size := oracle.Dimension(), float64(oracle.Dimension())
	ellipsoid := convex.Scaling(make([]float64, n), outer*math.Sqrt(size)/2)
	normal, local, step := make([]float64, n), make([]float64, n), make([]float64, n)
	along, across := size/(size+1), size/math.Sqrt(size*size-1)
	calls := int64(1)
	for ; !oracle.Separate(normal, ellipsoid.Offset); calls++ {
		ellipsoid.Pull(local, normal)
		convex.Normalise(local)
		ellipsoid.Push(step, local)
		floats.AddScaled(ellipsoid.Offset, -1/(size+1), step)
		for k, share := range local {
			floats.Scale(across, ellipsoid.Axes.Row(k))
			floats.AddScaled(ellipsoid.Axes.Row(k), (along-across)*share, step)
		}
	}
	return calls
}
