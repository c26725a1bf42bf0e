// Package shapes builds the standard polytopes that tests and benchmarks use.
package shapes

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/polytope"
)

var infinity = math.Inf(1)

// Box returns [lower, upper]^n.
func Box(n int, lower, upper float64) *polytope.System {
	s := &polytope.System{Variables: make([]polytope.Variable, n)}
	for i := range s.Variables {
		s.Variables[i] = polytope.Variable{Name: "x" + strconv.Itoa(i+1), Lower: lower, Upper: upper}
	}
	return s
}

// Cube returns [0, 1]^n.
func Cube(n int) *polytope.System { return Box(n, 0, 1) }

// Simplex returns the n weights that are not negative and sum to at most 1.
func Simplex(n int) *polytope.System {
	s := Box(n, 0, infinity)
	s.Rows = []polytope.Row{{Terms: sum(0, n, 1), Lower: -infinity, Upper: 1}}
	return s
}

// WithHubs adds to a system of small variables some rows whose limits are so far that they
// leave its body as it is. Like a metabolic model's busiest reactions, each involves
// most variables and is ruled by a few. Variables whose indices are equal modulo
// kinds have proportional columns.
func WithHubs(s *polytope.System, hubs, kinds int) *polytope.System {
	const far = 1e6
	rng, weights := random.New(1), make([]float64, len(s.Variables))
	for range hubs {
		for j := range weights {
			if weights[j] = rng.Float64(); j >= kinds {
				weights[j] = weights[j%kinds] / float64(8+j)
			}
		}
		s.Rows = append(s.Rows, polytope.Row{Terms: denseTerms(weights), Lower: -far, Upper: far})
	}
	return s
}

// Birkhoff returns the doubly stochastic n × n matrices, row after row.
func Birkhoff(n int) *polytope.System { return Transport(n, n) }

// Transport returns the tables whose entries are not negative, whose rows each
// sum to 1 and whose columns have equal sums.
func Transport(rows, columns int) *polytope.System {
	s := Box(rows*columns, 0, infinity)
	for i := range rows {
		s.Rows = append(s.Rows, polytope.Row{Terms: sum(i*columns, columns, 1), Lower: 1, Upper: 1})
	}
	share := float64(rows) / float64(columns)
	for j := range columns {
		s.Rows = append(s.Rows, polytope.Row{Terms: sum(j, rows, columns), Lower: share, Upper: share})
	}
	return s
}

func sum(first, count, stride int) []polytope.Term {
	terms := make([]polytope.Term, count)
	for i := range terms {
		terms[i] = polytope.Term{Variable: first + i*stride, Coefficient: 1}
	}
	return terms
}

// Tangent returns the body between random planes that touch the unit ball.
func Tangent(dimension, facets int, seed uint64) *polytope.System {
	rng := random.New(seed)
	s := Box(dimension, -infinity, infinity)
	normal := make([]float64, dimension)
	for range facets {
		for j := range normal {
			normal[j] = rng.NormFloat64()
		}
		floats.Scale(1/floats.Norm(normal, 2), normal)
		s.Rows = append(s.Rows, polytope.Row{Terms: denseTerms(normal), Lower: -infinity, Upper: 1})
	}
	return s
}

func denseTerms(coefficients []float64) []polytope.Term {
	terms := make([]polytope.Term, len(coefficients))
	for j, coefficient := range coefficients {
		terms[j] = polytope.Term{Variable: j, Coefficient: coefficient}
	}
	return terms
}

// Skew returns the image of a body under a random linear map that stretches some
// directions the given number of times more than others. The matrix takes a
// point of the image back to the body.
func Skew(body *polytope.System, stretch float64, seed uint64) (image *polytope.System, back *mat.Dense) {
	n := len(body.Variables)
	scales := floats.LogSpan(make([]float64, n), 1/math.Sqrt(stretch), math.Sqrt(stretch))
	back = new(mat.Dense)
	back.Product(rotation(n, seed, 0), mat.NewDiagDense(n, scales), rotation(n, seed, 1))

	image = Box(n, -infinity, infinity)
	for i, v := range body.Variables {
		image.Rows = append(image.Rows, polytope.Row{Terms: denseTerms(back.RawRowView(i)), Lower: v.Lower, Upper: v.Upper})
	}
	for _, row := range body.Rows {
		coefficients := make([]float64, n)
		for _, term := range row.Terms {
			floats.AddScaled(coefficients, term.Coefficient, back.RawRowView(term.Variable))
		}
		image.Rows = append(image.Rows, polytope.Row{Terms: denseTerms(coefficients), Lower: row.Lower, Upper: row.Upper})
	}
	return image, back
}

func rotation(n int, seed uint64, key int) *mat.Dense {
	rng := random.New(seed, key)
	normals := mat.NewDense(n, n, nil)
	normals.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, normals)
	var qr mat.QR
	qr.Factorize(normals)
	var q mat.Dense
	qr.QTo(&q)
	return &q
}

// Community returns a growth rate g, then fluxes that lie within ±40 g, and then wastes that
// share a budget of 1 with g. So g has the law Beta(fluxes + 1, wastes + 1). As in a
// metabolic model, bounds of 1000 stand for none.
func Community(fluxes, wastes int) *polytope.System {
	s := Box(1+fluxes+wastes, 0, 1000)
	s.Rows = []polytope.Row{{Terms: append(sum(0, 1, 1), sum(1+fluxes, wastes, 1)...), Lower: -infinity, Upper: 1}}
	for j := 1; j <= fluxes; j++ {
		s.Variables[j].Lower = -1000
		for _, sign := range []float64{1, -1} {
			s.Rows = append(s.Rows, polytope.Row{Terms: []polytope.Term{{Variable: j, Coefficient: sign}, {Coefficient: -40}}, Lower: -infinity})
		}
	}
	return s
}
