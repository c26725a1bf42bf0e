package sample_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/testing/shapes"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/polytope"
)

type densityLaw struct {
	exactLaw
	density polytope.Density
}

func measurement(variable int, mean, sd float64) polytope.Residual {
	return polytope.Residual{Terms: []polytope.Term{{Variable: variable, Coefficient: 1 / sd}}, Constant: -mean / sd}
}

// truncatedNormals has means inside, on the edge of and far outside the unit cube.
func truncatedNormals() densityLaw {
	normals := []distuv.Normal{{Mu: 0.5, Sigma: 1e-3}, {Mu: 0.3, Sigma: 0.2}, {Mu: 0, Sigma: 1}, {Mu: 3, Sigma: 0.3}, {Mu: 1, Sigma: 50}}
	law := densityLaw{exactLaw: exactLaw{"truncated normals", shapes.Cube(len(normals)), func(x []float64) (u []float64) {
		for i, n := range normals {
			u = append(u, (n.CDF(x[i])-n.CDF(0))/(n.CDF(1)-n.CDF(0)))
		}
		return u
	}}}
	for i, n := range normals {
		law.density.Residuals = append(law.density.Residuals, measurement(i, n.Mu, n.Sigma))
	}
	return law
}

func exponentialOrthant(n int) densityLaw {
	law := densityLaw{exactLaw: exactLaw{"exponentials", shapes.Box(n, 0, math.Inf(1)), func(x []float64) (u []float64) {
		total := 0.0
		for i, value := range x {
			u, total = append(u, math.Exp(-float64(i+1)*value)), total+float64(i+1)*value
		}
		return append(u, distuv.Gamma{Alpha: float64(n), Beta: 1}.CDF(total))
	}}}
	for i := range n {
		law.density.Slope = append(law.density.Slope, polytope.Term{Variable: i, Coefficient: -float64(i + 1)})
	}
	return law
}

// gaussianSteps is a path with standard normal steps, on all of space.
func gaussianSteps(n int) densityLaw {
	law := densityLaw{exactLaw: exactLaw{"a Gaussian path", shapes.Box(n, math.Inf(-1), math.Inf(1)), func(x []float64) (u []float64) {
		for i, value := range x {
			u = append(u, distuv.UnitNormal.CDF(value/math.Sqrt(float64(i+1))))
		}
		return u
	}}}
	law.density.Residuals = []polytope.Residual{measurement(0, 0, 1)}
	for i := 1; i < n; i++ {
		law.density.Residuals = append(law.density.Residuals,
			polytope.Residual{Terms: []polytope.Term{{Variable: i, Coefficient: 1}, {Variable: i - 1, Coefficient: -1}}})
	}
	return law
}

// gaussianOnAPlane is a standard normal whose coordinates are held to sum to n.
func gaussianOnAPlane(n int) densityLaw {
	ones := make([]float64, n)
	floats.AddConst(1, ones)
	plane := withRow(shapes.Box(n, math.Inf(-1), math.Inf(1)), float64(n), float64(n), ones...)
	law := densityLaw{exactLaw: exactLaw{"a Gaussian on a plane", plane, func(x []float64) (u []float64) {
		for _, value := range x {
			u = append(u, distuv.Normal{Mu: 1, Sigma: math.Sqrt(1 - 1/float64(n))}.CDF(value))
		}
		return u
	}}}
	for i := range n {
		law.density.Residuals = append(law.density.Residuals, measurement(i, 0, 1))
	}
	return law
}

func TestWalksFollowGaussianAndExponentialDensities(t *testing.T) {
	laws := []densityLaw{truncatedNormals(), exponentialOrthant(20), gaussianSteps(6), gaussianOnAPlane(5)}
	testkit.EachKernel(t, func(t *testing.T) {
		for _, law := range laws {
			for _, walk := range polytopeWalks {
				opts := lawOptions(walk)
				opts.Density = &law.density
				if z := deviation(t, mustSample(t, law.system, opts), law.uniforms); !(z < allowedDeviation) {
					t.Errorf("%s walk, %s: %.1f standard errors off", walk, law.name, z)
				}
			}
		}
	})
}
