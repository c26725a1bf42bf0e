package lawtest

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/mathext"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
)

// Case is a body of about unit variance, with the origin inside.
type Case struct {
	Name      string
	Body      body.Body
	LogVolume float64
	// Gauge is 0 at the origin and 1 on the boundary, and linear along rays.
	Gauge func(x []float64) float64
	// Marginal is the distribution function of some coordinate.
	Marginal Statistic
}

// Interior returns statistics of the uniform law on the body.
func (c Case) Interior() []Statistic {
	return []Statistic{c.Marginal, func(x []float64) float64 { return math.Pow(c.Gauge(x), float64(len(x))) }}
}

// Must returns a value that cannot have failed.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func logFactorial(n float64) float64 {
	value, _ := math.Lgamma(n + 1)
	return value
}

// BallMarginal is the distribution function of a coordinate of the unit n-ball,
// which is also that of the unit sphere in n+2 dimensions.
func BallMarginal(n int, x float64) float64 {
	return mathext.RegIncBeta(float64(n+1)/2, float64(n+1)/2, min(max((1+x)/2, 0), 1))
}

// Ball returns a ball.
func Ball(n int) Case {
	r := math.Sqrt(float64(n + 2))
	return Case{
		"ball", Must(body.Ball(make([]float64, n), r)), convex.LogBallVolume(n, r),
		func(x []float64) float64 { return floats.Norm(x, 2) / r },
		func(x []float64) float64 { return BallMarginal(n, x[0]/r) },
	}
}

// Ellipsoid returns an ellipsoid whose axis along (1, …, 1) is the given number
// of times the others.
func Ellipsoid(n int, stretch float64) Case {
	r2, size := float64(n+2), float64(n)
	shape := mat.NewSymDense(n, slices.Repeat([]float64{r2 * (stretch*stretch - 1) / size}, n*n))
	for i := range n {
		shape.SetSym(i, i, shape.At(i, i)+r2)
	}
	return Case{
		"ellipsoid", Must(body.Ellipsoid(make([]float64, n), shape)), convex.LogBallVolume(n, math.Sqrt(r2)) + math.Log(stretch),
		func(x []float64) float64 {
			y := slices.Clone(x)
			floats.AddConst((1/stretch-1)*floats.Sum(x)/size, y)
			return floats.Norm(y, 2) / math.Sqrt(r2)
		},
		func(x []float64) float64 { return BallMarginal(n, x[0]/math.Sqrt(shape.At(0, 0))) },
	}
}

// signedAxes returns the 2n points ±length on the axes.
func signedAxes(n int, length float64) (points [][]float64) {
	for i := range 2 * n {
		points = append(points, make([]float64, n))
		points[i][i/2] = length * float64(1-i%2*2)
	}
	return points
}

// Cube returns [−2, 2]ⁿ as a polyhedron.
func Cube(n int) Case {
	return Case{
		"polyhedron", Must(body.Polyhedron(signedAxes(n, 1), slices.Repeat([]float64{2}, 2*n))), float64(n) * math.Log(4),
		func(x []float64) float64 { return floats.Norm(x, math.Inf(1)) / 2 },
		func(x []float64) float64 { return (x[0] + 2) / 4 },
	}
}

// Simplex returns the points with every x_i ≥ −1 and Σ x_i ≤ 1.
func Simplex(n int) Case {
	size := float64(n)
	vertices := make([][]float64, n+1)
	for i := range vertices {
		vertices[i] = slices.Repeat([]float64{-1}, n)
		if i < n {
			vertices[i][i] = size
		}
	}
	return Case{
		"simplex", Must(body.Simplex(vertices)), size*math.Log(size+1) - logFactorial(size),
		func(x []float64) float64 { return max(-floats.Min(x), floats.Sum(x)) },
		func(x []float64) float64 { return math.Pow(1-(x[0]+1)/(size+1), size) },
	}
}

// CrossPolytope returns the hull of points on the axes.
func CrossPolytope(n int) Case {
	size := float64(n)
	return Case{
		"hull", Must(body.Hull(signedAxes(n, size))), size*math.Log(2*size) - logFactorial(size),
		func(x []float64) float64 { return floats.Norm(x, 1) / size },
		func(x []float64) float64 { return 0.5 + math.Copysign(1-math.Pow(1-math.Abs(x[0])/size, size), x[0])/2 },
	}
}

// Cylinder returns the intersection of a slab across the first axis with a typed
// quadratic constraint on the others.
func Cylinder(n int) Case {
	names, text := Names(n), "0"
	for _, name := range names[1:] {
		text += " + " + name + "^2"
	}
	r := math.Sqrt(float64(n))
	tube := Must(convex.OfConstraint(Must(expr.ParseConstraints(text+" <= "+strconv.Itoa(n), names))[0], n))
	slab := Must(body.Polyhedron(signedAxes(n, 1)[:2], []float64{2, 2}))
	return Case{
		"intersection", Must(body.Intersect(tube, slab)), math.Log(4) + convex.LogBallVolume(n-1, r),
		func(x []float64) float64 { return max(math.Abs(x[0])/2, floats.Norm(x[1:], 2)/r) },
		func(x []float64) float64 { return (x[0] + 2) / 4 },
	}
}

// Quartic returns the sublevel set Σ x_i⁴ ≤ 2n.
func Quartic(n int) Case {
	size := float64(n)
	f := body.Function{
		Value: func(x []float64) (sum float64) {
			for _, v := range x {
				sum += v * v * v * v
			}
			return sum
		},
		Gradient: func(dst, x []float64) {
			for i, v := range x {
				dst[i] = 4 * v * v * v
			}
		},
	}
	return Case{
		"sublevel", Must(body.Sublevel(n, f, 2*size)), size*(math.Ln2+logFactorial(0.25)+math.Log(2*size)/4) - logFactorial(size/4),
		func(x []float64) float64 { return math.Pow(f.Value(x)/(2*size), 0.25) },
		func(x []float64) float64 {
			return 0.5 + math.Copysign(mathext.RegIncBeta(0.25, (size+3)/4, min(math.Pow(x[0], 4)/(2*size), 1)), x[0])/2
		},
	}
}

// Membership hides every ability of a case's body but membership.
func Membership(c Case) Case {
	c.Name, c.Body = "membership", struct{ body.Body }{c.Body}
	return c
}

// Separation hides every ability of a case's body but separation.
func Separation(c Case) Case {
	c.Name, c.Body = "separation", struct{ body.Separator }{c.Body.(body.Separator)}
	return c
}

// Names returns x1 to xn.
func Names(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = "x" + strconv.Itoa(i+1)
	}
	return names
}
