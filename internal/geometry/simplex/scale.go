package simplex

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/lu"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// model is a problem's matrix in units that bring its entries near 1. It has a
// column −1 for each row's variable, so that the constraints are A x = 0. Solvers
// share it and never change it.
type model struct {
	columns, rows lu.Lines
	// The sizes of these entries are what round-off is measured against.
	columnSizes, rowSizes lu.Lines
	units                 []float64 // of each variable: a power of two, so that scaling is exact
	// The variables before firstRow are the problem's columns.
	firstRow, height int
	mostFill         int
}

func newModel(p Problem) *model {
	m := &model{units: p.units(), firstRow: p.A.Columns(), height: p.A.Rows(), mostFill: cmp.Or(p.MostFill, math.MaxInt)}
	m.rows, m.columns = m.scaled(p.A)
	if m.rowSizes, m.columnSizes = m.rows, m.columns; p.sizes != nil {
		m.rowSizes, m.columnSizes = m.scaled(p.sizes)
	}
	return m
}

func (m *model) scaled(a *sparse.Matrix) (rows, columns lu.Lines) {
	rows.Entries = make([]entry, 0, a.Entries()+m.height)
	rows.Clear()
	for i := range m.height {
		index, values := a.Row(i)
		for k, j := range index {
			if values[k] != 0 {
				rows.Entries = append(rows.Entries, entry{At: j, Value: values[k] * m.units[j] / m.units[m.firstRow+i]})
			}
		}
		rows.Entries = append(rows.Entries, entry{At: int32(m.firstRow + i), Value: -1})
		rows.End()
	}
	columns.Transpose(&rows, len(m.units))
	return rows, columns
}

// units returns a unit for each variable, which does not depend on the units that
// the problem is written in. The entries settle the ratios within a block, and the
// block's limits settle its size.
func (p Problem) units() []float64 {
	logs, n := p.equilibrate(), p.A.Columns()
	blocks, blockOf := p.A.Blocks(), make([]int, n)
	for b, block := range blocks {
		for _, j := range block {
			blockOf[j] = b
		}
	}
	for i := range p.A.Rows() {
		if columns, _ := p.A.Row(i); len(columns) > 0 {
			b := blockOf[columns[0]]
			blocks[b] = append(blocks[b], n+i)
		} else {
			blocks = append(blocks, []int{n + i})
		}
	}
	units := make([]float64, len(logs))
	for _, block := range blocks {
		size := p.logSize(block, logs)
		for _, j := range block {
			units[j] = math.Ldexp(1, int(math.Round(logs[j]+size)))
		}
	}
	return units
}

// logSize guesses the binary logarithm of a block's values. Most limits are idle, and
// the least may be a trace, so it lies between the two.
func (p Problem) logSize(block []int, logs []float64) float64 {
	const widest = 20
	var sizes []float64
	for _, j := range block {
		for _, limit := range [2]float64{p.Lower[j], p.Upper[j]} {
			if limit != 0 && !math.IsInf(limit, 0) {
				sizes = append(sizes, math.Log2(math.Abs(limit))-logs[j])
			}
		}
	}
	if sizes == nil {
		return 0
	}
	slices.Sort(sizes)
	median := sizes[(len(sizes)-1)/2]
	return median - min((median-sizes[0])/2, widest)
}

// equilibrate returns the binary logarithms u of units that minimise the sum of
// (log₂|aᵢⱼ| + uⱼ − uᵢ)² over the entries, by conjugate gradients (Curtis and Reid,
// Journal of the Institute of Mathematics and its Applications 10, 1972).
func (p Problem) equilibrate() []float64 {
	const most, settled = 200, 1e-3
	n, size := p.A.Columns(), len(p.Lower)
	vector := func() []float64 { return make([]float64, size) }
	logs, residual, degree, step, scaled, image := vector(), vector(), vector(), vector(), vector(), vector()
	for i := range p.A.Rows() {
		columns, values := p.A.Row(i)
		for k, j := range columns {
			if values[k] != 0 {
				log := math.Log2(math.Abs(values[k]))
				residual[j], residual[n+i] = residual[j]-log, residual[n+i]+log
			}
			degree[j], degree[n+i] = degree[j]+1, degree[n+i]+1
		}
	}
	previous := math.Inf(1)
	for range most {
		for j, r := range residual {
			scaled[j] = r / max(degree[j], 1)
		}
		energy := floats.Dot(scaled, residual)
		if energy <= settled*settled*float64(size) {
			break
		}
		floats.AddScaledTo(step, scaled, energy/previous, step)
		floats.MulTo(image, degree, step)
		for i := range p.A.Rows() {
			columns, _ := p.A.Row(i)
			own, sum := step[n+i], 0.0
			for _, j := range columns {
				image[j] -= own
				sum += step[j]
			}
			image[n+i] -= sum
		}
		length := energy / floats.Dot(step, image)
		floats.AddScaled(logs, length, step)
		floats.AddScaled(residual, -length, image)
		previous = energy
	}
	return logs
}
