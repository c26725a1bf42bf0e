package normal

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// covarianceRoot is x − mean = scale·L·z, block by block.
type covarianceRoot struct {
	scale  []float64
	blocks []block
	// rows[j] is variable j's row of L, which starts at coordinate firsts[j] of z.
	rows      [][]float64
	firsts    []int
	dimension int
}

func newCovarianceRoot(ctx context.Context, s *symmetric) (*covarianceRoot, error) {
	n := len(s.scale)
	r, scratch := &covarianceRoot{scale: s.scale, rows: make([][]float64, n), firsts: make([]int, n)}, make([]int, n)
	for _, variables := range s.entries.Blocks() {
		b, err := s.factorDense(ctx, variables, scratch)
		if err != nil {
			return nil, err
		}
		for k, j := range b.variables {
			r.rows[j], r.firsts[j] = b.lower.Row(k)[:min(k+1, b.lower.Cols)], r.dimension
		}
		r.blocks, r.dimension = append(r.blocks, b), r.dimension+b.lower.Cols
	}
	return r, nil
}

func (r *covarianceRoot) rank() int { return r.dimension }

func (r *covarianceRoot) project(terms []polytope.Term) (normal []float64, size float64) {
	normal = make([]float64, r.dimension)
	for _, term := range terms {
		weight := term.Coefficient * r.scale[term.Variable]
		simd.AddScaled64(normal[r.firsts[term.Variable]:], weight, r.rows[term.Variable])
		size += math.Abs(weight)
	}
	return normal, size
}

// whitening inverts each block's triangle. The rows below it tie the other variables to those.
func (r *covarianceRoot) whitening() (w whitening) {
	for _, b := range r.blocks {
		rank, tied := b.lower.Cols, b.lower.Rows-b.lower.Cols
		if rank == 0 {
			w.ties = append(w.ties, []polytope.Term{{Variable: b.variables[0], Coefficient: 1}})
			continue
		}
		inverse := b.lower.View(0, 0, rank, rank).Clone()
		dense.InvertLower(0, inverse)
		for k, j := range b.variables[:rank] {
			w.residuals = append(w.residuals, r.terms(b, inverse.Row(k)[:k+1], 1))
			w.logDeterminant += math.Log(inverse.At(k, k) / r.scale[j])
		}
		if tied == 0 {
			continue
		}
		slopes := dense.New(tied, rank)
		dense.Gemm(0, 1, b.lower.View(rank, 0, tied, rank), inverse, 0, slopes)
		for k, j := range b.variables[rank:] {
			row := slopes.Row(k)
			w.ties = append(w.ties, append(r.terms(b, row, -r.scale[j]), polytope.Term{Variable: j, Coefficient: 1}))
			for c := range row {
				row[c] *= r.scale[j] / r.scale[b.variables[c]]
			}
		}
		w.logDeterminant -= logStretch(slopes)
	}
	return w
}

// terms puts weights on a block's scaled variables into the user's units. It drops
// round-off, so that a Markov chain's covariance has its sparse precision.
func (r *covarianceRoot) terms(b block, weights []float64, factor float64) (terms []polytope.Term) {
	roundOff := 1e-13 * floats.Norm(weights, math.Inf(1))
	for k, weight := range weights {
		if j := b.variables[k]; math.Abs(weight) > roundOff {
			terms = append(terms, polytope.Term{Variable: j, Coefficient: factor * weight / r.scale[j]})
		}
	}
	return terms
}

// logStretch returns ln √det(I + T·Tᵀ), by which the graph of a linear map T is larger
// than its domain. It takes the norms of Gram and Schmidt, as forming the product would
// lose the identity beside large slopes.
func logStretch(slopes dense.Matrix) (sum float64) {
	if slopes.Rows > slopes.Cols {
		slopes = slopes.T().Clone()
	}
	graph := dense.New(slopes.Rows, slopes.Rows+slopes.Cols)
	for i := range graph.Rows {
		row := graph.Row(i)
		copy(row, slopes.Row(i))
		row[slopes.Cols+i] = 1
		for k := range i {
			simd.AddScaled64(row, -simd.Dot64(row, graph.Row(k)), graph.Row(k))
		}
		norm := floats.Norm(row, 2)
		floats.Scale(1/norm, row)
		sum += math.Log(norm)
	}
	return sum
}
