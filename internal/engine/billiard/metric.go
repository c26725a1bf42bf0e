package billiard

import (
	"context"
	"errors"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

var errFlatFit = errors.New("the fitted Gaussian is degenerate, so the billiard walk cannot use it")

// metric is the covariance of the fitted Gaussian. It sets both the law of a
// ball's velocity and the direction in which each wall throws the ball back.
type metric struct {
	*frame.Frame
	covariance dense.Matrix // of the free coordinates
	// denseBasis is set where matrix products beat sparse ones.
	denseBasis *dense.Matrix
}

func newMetric(f *frame.Frame, threads int) (*metric, error) {
	m := &metric{Frame: f, covariance: f.Precision(threads)}
	if f.IsDense() {
		basis := f.DenseBasis()
		m.denseBasis = &basis
	}
	if !dense.Cholesky(threads, m.covariance) {
		return nil, errFlatFit
	}
	dense.InvertCholesky(threads, m.covariance)
	return m, nil
}

// eachCovariance calls use, from several threads, with the covariance between
// each of the given walls and every wall.
func (m *metric) eachCovariance(ctx context.Context, threads int, walls []int, use func(worker, index int, covariances []float64)) error {
	batch, compute := simd.LaneCount, m.sparseCovariances
	if m.denseBasis != nil {
		batch, compute = 128, m.denseCovariances
	}
	batches := (len(walls) + batch - 1) / batch
	workers := make([]func([]int) dense.Matrix, parallel.Workers(threads, batches))
	for i := range workers {
		workers[i] = compute(batch)
	}
	return parallel.For(ctx, threads, batches, func(worker, task int) error {
		own := walls[task*batch : min((task+1)*batch, len(walls))]
		covariances := workers[worker](own)
		for i := range own {
			use(worker, task*batch+i, covariances.Row(i))
		}
		return nil
	})
}

func (m *metric) denseCovariances(batch int) func([]int) dense.Matrix {
	chosen, spread := dense.New(batch, m.Dimension()), dense.New(batch, m.Dimension())
	result := dense.New(batch, len(m.Walls))
	return func(walls []int) dense.Matrix {
		for i, wall := range walls {
			copy(chosen.Row(i), m.denseBasis.Row(wall))
		}
		dense.Gemm(1, 1, chosen, m.covariance, 0, spread)
		dense.Gemm(1, 1, spread, m.denseBasis.T(), 0, result)
		return result
	}
}

func (m *metric) sparseCovariances(batch int) func([]int) dense.Matrix {
	spread := make([]float64, m.Dimension())
	free, all := make([]simd.Lanes, m.Dimension()), make([]simd.Lanes, len(m.Walls))
	result := dense.New(batch, len(m.Walls))
	return func(walls []int) dense.Matrix {
		for lane, wall := range walls {
			clear(spread)
			columns, rates := m.Row(wall)
			for e, column := range columns {
				floats.AddScaled(spread, rates[e], m.covariance.Row(int(column)))
			}
			for k, value := range spread {
				free[k][lane] = value
			}
		}
		m.Basis.Multiply(all, free)
		dense.Copy(result, dense.Of(len(all), batch, simd.Flatten(all)).T())
		return result
	}
}

// factor turns the covariance into its Cholesky factor, with zeros above the
// diagonal. The metric cannot be used afterwards.
func (m *metric) factor(threads int) (dense.Matrix, error) {
	if !dense.Cholesky(threads, m.covariance) {
		return dense.Matrix{}, errFlatFit
	}
	for k := range m.Dimension() {
		clear(m.covariance.Row(k)[k+1:])
	}
	return m.covariance, nil
}
