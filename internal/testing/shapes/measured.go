package shapes

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/polytope"
)

// Measured is a body whose volume is known.
type Measured struct {
	Name string
	*polytope.System
	LogVolume float64
}

// MeasuredCube returns [Cube] with its volume.
func MeasuredCube(n int) Measured { return Measured{fmt.Sprint("cube-", n), Cube(n), 0} }

// MeasuredSimplex returns [Simplex] with its volume.
func MeasuredSimplex(n int) Measured {
	logFactorial, _ := math.Lgamma(float64(n + 1))
	return Measured{fmt.Sprint("simplex-", n), Simplex(n), -logFactorial}
}

// MeasuredBirkhoff returns [Birkhoff] with the volume that Beck and Pixton give,
// for an n of 3, 4, 5 or 10.
func MeasuredBirkhoff(n int) Measured {
	volumes := map[int]float64{3: 9.0 / 8, 4: 176.0 / 2835, 5: 23590375.0 / 167382319104, 10: 8.782005031e-46}
	return Measured{fmt.Sprint("Birkhoff-", n), Birkhoff(n), math.Log(volumes[n])}
}

// Times returns the Cartesian product of two bodies.
func (m Measured) Times(other Measured) Measured {
	product := Box(len(m.Variables)+len(other.Variables), 0, 0)
	for j, v := range slices.Concat(m.Variables, other.Variables) {
		product.Variables[j].Lower, product.Variables[j].Upper = v.Lower, v.Upper
	}
	product.Rows = slices.Clone(m.Rows)
	for _, row := range other.Rows {
		row.Terms = slices.Clone(row.Terms)
		for k := range row.Terms {
			row.Terms[k].Variable += len(m.Variables)
		}
		product.Rows = append(product.Rows, row)
	}
	return Measured{m.Name + " × " + other.Name, product, m.LogVolume + other.LogVolume}
}

// Skewed returns the image of a body under [Skew]. The map has determinant ±1, so
// only a body with equalities changes its volume: by the factor on their normals.
func (m Measured) Skewed(stretch float64) Measured {
	image, back := Skew(m.System, stretch, 1)
	skewed := Measured{"skewed " + m.Name, image, m.LogVolume}
	normals := mat.NewDense(len(m.Rows)+1, len(m.Variables), nil)
	for i, row := range m.Rows {
		for _, term := range row.Terms {
			if row.Lower == row.Upper {
				normals.Set(i, term.Variable, term.Coefficient)
			}
		}
	}
	var before, after mat.SVD
	var mapped mat.Dense
	mapped.Mul(normals, back)
	before.Factorize(normals, mat.SVDNone)
	after.Factorize(&mapped, mat.SVDNone)
	for k, value := range before.Values(nil) {
		if value > 1e-9 {
			skewed.LogVolume += math.Log(after.Values(nil)[k] / value)
		}
	}
	return skewed
}
