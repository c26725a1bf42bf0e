package frame

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// IsDense reports whether matrix products with the basis beat sparse ones.
func (f *Frame) IsDense() bool { return f.Basis.Entries() > len(f.Walls)*f.Dimension()/8 }

// DenseBasis returns a copy of the basis, with one row for each wall.
func (f *Frame) DenseBasis() dense.Matrix {
	basis := dense.New(len(f.Walls), f.Dimension())
	for wall := range f.Walls {
		columns, rates := f.Row(wall)
		row := basis.Row(wall)
		for e, column := range columns {
			row[column] = rates[e]
		}
	}
	return basis
}

// Precision returns the lower triangle of the fit's precision matrix, over the
// free coordinates.
func (f *Frame) Precision(threads int) dense.Matrix {
	precision := dense.New(f.Dimension(), f.Dimension())
	if f.IsDense() {
		basis := f.DenseBasis()
		for i, wall := range f.Walls {
			floats.Scale(math.Sqrt(wall.Precision), basis.Row(i))
		}
		dense.Syrk(threads, 1, basis.T(), 0, precision)
		return precision
	}
	parallel.Each(threads, f.Dimension(), func(_, k int) {
		row := precision.Row(k)
		for e, wall := range f.Directions[k].Walls {
			weight := f.Walls[wall].Precision * f.Directions[k].Rates[e]
			columns, rates := f.Row(int(wall))
			for j := 0; j < len(columns) && int(columns[j]) <= k; j++ {
				row[columns[j]] += weight * rates[j]
			}
		}
	})
	return precision
}
