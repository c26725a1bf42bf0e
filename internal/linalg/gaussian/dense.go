package gaussian

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/linalg/nullspace"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

// Dense is the core for many inequalities on few variables. It keeps a basis
// of the null space that is orthonormal under the precisions, which may be zero.
// Each factorisation whitens the last one's basis again, so it meets only the
// change in the precisions, and float64 suffices however far they spread.
type Dense struct {
	basis   dense.Matrix
	logCell float64
	// skewed says that the basis has not been whitened by the factor in gram.
	skewed bool

	a           *sparse.Matrix
	slacks      []int
	slackRates  []float64 // the coefficient of each row's slack
	equalRows   []int     // the rows with no slack
	equalities  *Sparse   // on those rows
	precision   []float64
	gram, chunk dense.Matrix
	threads     int
}

// NewDense returns the dense core of a matrix.
func NewDense(ctx context.Context, a *sparse.Matrix, threads int) (*Dense, error) {
	d := &Dense{a: a, slacks: a.Slacks(), slackRates: make([]float64, a.Rows()), threads: threads}
	isSlack := make([]bool, a.Columns())
	for i, j := range d.slacks {
		if j >= 0 {
			columns, values := a.Row(i)
			isSlack[j], d.slackRates[i] = true, values[slices.Index(columns, int32(j))]
		}
	}
	others := sparse.Where(a.Columns(), func(j int) bool { return !isSlack[j] })
	var err error
	if d.equalRows, err = ThinOut(ctx, a, slackless(a), others); err != nil {
		return nil, err
	}
	d.equalities = NewSparse(a.Select(d.equalRows, sparse.All(a.Columns())))
	independent := a.Select(sparse.Gather(d.equalRows, d.equalities.Independent()), others)
	null, err := nullspace.New(ctx, independent, ones(len(others)))
	if err != nil {
		return nil, err
	}
	d.span(null, others)
	d.Factor(ones(a.Columns()))
	return d, nil
}

// span fills in the basis from a tableau on the variables that are not slacks.
func (d *Dense) span(null *nullspace.Tableau, others []int) {
	const chunkRows, cancelled = 2048, 1e-14
	dimension := len(null.Free)
	d.basis, d.logCell = dense.New(d.a.Columns(), dimension), null.LogCell
	d.gram, d.chunk = dense.New(dimension, dimension), dense.New(min(chunkRows, d.a.Columns()), dimension)
	place := make([]int, d.a.Columns())
	for k, j := range others {
		place[j] = k
		null.Terms(k, func(c int, rate float64) { d.basis.Set(j, c, rate) })
	}
	for i, slack := range d.slacks {
		if slack < 0 {
			continue
		}
		d.logCell -= math.Log(math.Abs(d.slackRates[i]))
		row := d.basis.Row(slack)
		columns, values := d.a.Row(i)
		for k, j := range columns {
			if int(j) == slack {
				continue
			}
			null.Terms(place[j], func(c int, rate float64) {
				term := rate * values[k] / d.slackRates[i]
				if row[c] -= term; math.Abs(row[c]) < cancelled*math.Abs(term) {
					row[c] = 0
				}
			})
		}
	}
}

// Independent implements [Core].
func (d *Dense) Independent() []int {
	rows := sparse.Where(len(d.slacks), func(i int) bool { return d.slacks[i] >= 0 })
	rows = append(rows, sparse.Gather(d.equalRows, d.equalities.Independent())...)
	slices.Sort(rows)
	return rows
}

// Factor implements [Core] by Cholesky QR, repeated until it is accurate. A
// mean needs only the factor, so after a mild change the whitening, which is
// half the work, waits until it is asked for.
func (d *Dense) Factor(precision []float64) float64 {
	const passes, accurate, mild = 12, 1e-7, 0.1
	d.precision, d.skewed = slices.Clone(precision), false
	for range passes {
		least := d.factorGram(0)
		for shift := 1e-13; least == 0 && shift < 1; shift *= 100 {
			least = min(d.factorGram(shift), accurate)
		}
		if least == 0 {
			break
		}
		if d.skewed = true; least < mild {
			d.whiten()
		}
		if least > accurate {
			return 1
		}
	}
	return 0
}

func (d *Dense) whiten() {
	if !d.skewed {
		return
	}
	for k := range d.gram.Rows {
		d.logCell -= math.Log(d.gram.At(k, k))
	}
	dense.SolveLower(d.threads, d.gram, d.basis.T())
	d.skewed = false
}

// Basis returns the orthonormal basis, with a row for each variable and a column
// for each dimension, and the logarithm of ∫ δ(A x) dx over the cell that it spans.
func (d *Dense) Basis() (basis dense.Matrix, logCell float64) {
	d.whiten()
	return d.basis, d.logCell
}

// factorGram factors Bᵀ P B with its diagonal raised by the given share. It
// returns the least relative pivot, or 0 if it fails.
func (d *Dense) factorGram(shift float64) float64 {
	n := d.gram.Rows
	for first := 0; first < d.basis.Rows; first += d.chunk.Rows {
		chunk := d.chunk.View(0, 0, min(d.chunk.Rows, d.basis.Rows-first), n)
		for i := range chunk.Rows {
			floats.ScaleTo(chunk.Row(i), math.Sqrt(d.precision[first+i]), d.basis.Row(first+i))
		}
		dense.Syrk(d.threads, 1, chunk.T(), float64(min(first, 1)), d.gram)
	}
	diagonal := make([]float64, n)
	for k := range diagonal {
		diagonal[k] = d.gram.At(k, k) * (1 + shift)
		d.gram.Set(k, k, diagonal[k])
	}
	if !dense.Cholesky(d.threads, d.gram) {
		return 0
	}
	least := 1.0
	for k, entry := range diagonal {
		least = min(least, d.gram.At(k, k)*d.gram.At(k, k)/entry)
	}
	return least
}

// Mean implements [Core].
func (d *Dense) Mean(force []float64, r []dd.Float) (x, y []dd.Float) {
	if force == nil {
		force = make([]float64, len(d.precision))
	}
	x = d.anyPoint(r)
	along := make([]float64, d.gram.Rows)
	for j, p := range d.precision {
		simd.AddScaled64(along, force[j]-p*x[j].Hi, d.basis.Row(j))
	}
	if d.skewed {
		column := dense.Of(len(along), 1, along)
		dense.SolveLower(1, d.gram, column)
		dense.SolveUpper(1, d.gram.T(), column)
	}
	pull := make([]float64, len(x))
	for j, p := range d.precision {
		x[j] = x[j].Add(dd.Of(simd.Dot64(along, d.basis.Row(j))))
		pull[j] = p*x[j].Hi - force[j]
	}
	return x, d.multipliers(pull)
}

// anyPoint returns a solution of A x = r.
func (d *Dense) anyPoint(r []dd.Float) []dd.Float {
	if r == nil {
		return make([]dd.Float, len(d.precision))
	}
	x, _ := d.equalities.Mean(nil, sparse.Gather(r, d.equalRows))
	for i, j := range d.slacks {
		if j < 0 {
			continue
		}
		if x[j] = r[i].Div(dd.Of(d.slackRates[i])); len(d.equalRows) > 0 {
			x[j] = x[j].Add(r[i].Sub(d.a.Dot(i, x)).Div(dd.Of(d.slackRates[i])))
		}
	}
	return x
}

// multipliers solves Aᵀy = pull.
func (d *Dense) multipliers(pull []float64) []dd.Float {
	y := make([]dd.Float, len(d.slacks))
	for i, j := range d.slacks {
		if j >= 0 {
			y[i] = dd.Of(pull[j] / d.slackRates[i])
		}
	}
	if len(d.equalRows) == 0 {
		return y
	}
	rest := dd.Round(d.a.Combine(y))
	floats.Sub(rest, pull)
	_, equal := d.equalities.Mean(rest, nil)
	for k, i := range d.equalRows {
		y[i] = equal[k]
	}
	return y
}

// Variances implements [Core].
func (d *Dense) Variances() []float64 {
	d.whiten()
	variances := make([]float64, len(d.precision))
	for j := range variances {
		variances[j] = simd.Dot64(d.basis.Row(j), d.basis.Row(j))
	}
	return variances
}
