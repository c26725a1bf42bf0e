package linprog

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// scaling holds binary logarithms of factors for the rows and columns of a matrix.
type scaling struct{ rows, columns []float64 }

func unscaled(a *sparse.Matrix) scaling {
	return scaling{make([]float64, a.Rows()), make([]float64, a.Columns())}
}

// of returns the binary logarithm of the size of an entry, once it is scaled.
func (s scaling) of(i int, j int32, value float64) float64 {
	return exponent(value) + s.rows[i] + s.columns[j]
}

// exponent is log₂|v|, interpolated linearly between the powers of two.
func exponent(v float64) float64 {
	return float64(int64(math.Float64bits(v)&math.MaxInt64))/(1<<52) - 1023
}

// equilibrate returns factors that bring the entries near 1, in the least-squares
// sense of Curtis and Reid, to within a tolerance in bits. Of the many that do, it
// takes those that leave the columns most alone.
func equilibrate(a *sparse.Matrix, tolerance float64) scaling {
	return unscaled(a).refit(a, nil, tolerance)
}

// refit minimises Σ weight·(scaled logarithm)² by conjugate gradients on the columns'
// factors, since each row's follows from those. Weights go by entry; nil stands for ones.
func (s scaling) refit(a *sparse.Matrix, weights []float64, tolerance float64) scaling {
	const iterations = 1000
	fitted := scaling{make([]float64, a.Rows()), slices.Clone(s.columns)}
	gradient, totals := fitted.pull(a, weights, 1)
	direction, step := unscaled(a), make([]float64, len(totals))
	for k, previous := 0, math.Inf(1); k < iterations; k++ {
		for j, total := range totals {
			step[j] = -gradient[j] / max(total, math.SmallestNonzeroFloat64)
		}
		if len(step) == 0 || floats.Norm(step, math.Inf(1)) < tolerance {
			break
		}
		energy := -floats.Dot(step, gradient)
		floats.AddScaledTo(direction.columns, step, energy/previous, direction.columns)
		change, _ := direction.pull(a, weights, 0)
		length := energy / floats.Dot(direction.columns, change)
		floats.AddScaled(fitted.columns, length, direction.columns)
		floats.AddScaled(fitted.rows, length, direction.rows)
		floats.AddScaled(gradient, length, change)
		previous = energy
	}
	return fitted
}

// pull gives each row its best factor, and returns each column's weighted sum of
// scaled logarithms, and of weights. The entries' own logarithms count by a share.
func (s scaling) pull(a *sparse.Matrix, weights []float64, share float64) (sums, totals []float64) {
	sums, totals = make([]float64, len(s.columns)), make([]float64, len(s.columns))
	weight := func(k int) float64 {
		if weights == nil {
			return 1
		}
		return weights[k]
	}
	first := 0
	for i := range s.rows {
		columns, values := a.Row(i)
		sum, total := 0.0, math.SmallestNonzeroFloat64
		for k, j := range columns {
			sum, total = sum+weight(first+k)*(share*exponent(values[k])+s.columns[j]), total+weight(first+k)
		}
		s.rows[i] = -sum / total
		for k, j := range columns {
			sums[j] += weight(first+k) * (share*exponent(values[k]) + s.columns[j] + s.rows[i])
			totals[j] += weight(first + k)
		}
		first += len(columns)
	}
	return sums, totals
}

// equilibrateRobustly lets a few entries lie far from 1 if that suits the rest. It
// reweights least squares by Cauchy's rule, ever more sharply.
func equilibrateRobustly(a *sparse.Matrix) scaling {
	const tolerance = 0.01
	s, weights := equilibrate(a, tolerance), make([]float64, 0, a.Entries())
	for _, spread := range []float64{8, 4, 4, 2, 2, 2, 2, 2} {
		weights = weights[:0]
		for i := range s.rows {
			columns, values := a.Row(i)
			for k, j := range columns {
				misfit := s.of(i, j, values[k]) / spread
				weights = append(weights, 1/(1+misfit*misfit))
			}
		}
		s = s.refit(a, weights, tolerance)
	}
	return s
}
