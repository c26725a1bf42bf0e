package testbed

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// FixedSample returns the least number of replications of every system after which
// the greatest mean is the best system's with probability 1 - alpha, in slippage
// with independent normal noise. It is the cost of dropping nothing.
func FixedSample(systems int, sigma, alpha float64) int {
	return sort.Search(math.MaxInt32, func(n int) bool {
		lead := math.Sqrt(float64(n)) / sigma
		wins := func(z float64) float64 {
			return distuv.UnitNormal.Prob(z) * math.Pow(distuv.UnitNormal.CDF(z+lead), float64(systems-1))
		}
		return quad.Fixed(wins, -9, 9, 200, nil, 0) >= 1-alpha
	})
}
