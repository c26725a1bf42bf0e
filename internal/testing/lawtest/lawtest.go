// Package lawtest tests draws against exact laws, and holds bodies whose laws are known.
package lawtest

import (
	"math"

	"github.com/carom-mc/carom/diagnose"
)

// Limit is the score that a right sampler passes in all but about one test in 10,000.
const Limit = 4.5

// Statistic maps a draw to a value that is uniform on [0, 1] under the right law.
type Statistic func(x []float64) float64

// Score returns the most standard errors by which one of the first Fourier
// coefficients of a statistic differs from zero, over draws[chain][step]. Draws
// that are worth too little to reveal a bias score +Inf.
func Score(draws [][][]float64, statistics ...Statistic) (score float64) {
	const leastESS = 100
	for _, statistic := range statistics {
		for k := 1.0; k <= 3; k++ {
			estimate := Mean(draws, func(x []float64) float64 { return math.Cos(k * math.Pi * statistic(x)) })
			if !(estimate.ESS >= leastESS) {
				return math.Inf(1)
			}
			score = max(score, math.Abs(estimate.Mean)/estimate.MCSE)
		}
	}
	return score
}

// Mean estimates the mean of f over draws[chain][step].
func Mean(draws [][][]float64, f func(x []float64) float64) diagnose.Estimate {
	values := make([][]float64, len(draws))
	for c, chain := range draws {
		for _, x := range chain {
			values[c] = append(values[c], f(x))
		}
	}
	return diagnose.MeanOf(values)
}

// Near reports whether the mean of f is within [Limit] standard errors of want.
func Near(draws [][][]float64, f func(x []float64) float64, want float64) (got float64, ok bool) {
	estimate := Mean(draws, f)
	return estimate.Mean, math.Abs(estimate.Mean-want) <= Limit*estimate.MCSE
}

// Share turns a condition into a function whose mean is its probability.
func Share(holds func(x []float64) bool) func(x []float64) float64 {
	return func(x []float64) float64 {
		if holds(x) {
			return 1
		}
		return 0
	}
}
