package tempering

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// settle fits a part to walks on its share of the density, until neither the fit nor the
// height of its particles changes.
func (p *Plan) settle(ctx context.Context, k, round int) error {
	const snapshots, patience, maxPasses = 4, 8, 100
	n, own := float64(p.Dimension()), &p.parts[k]
	if own.particles == nil {
		return nil
	}
	for pass := range maxPasses / (1 + 9*min(round, 1)) {
		before := heights(own.particles)
		own.trail = nil
		for snapshot := range snapshots + 1 {
			if err := p.sweep(ctx, own.particles, 1, k, 1); err != nil {
				return err
			}
			for i := 0; i < len(own.particles) && snapshot > 0; i++ {
				own.trail = append(own.trail, own.particles[i].clone())
			}
		}
		change, size := moments(own.locateAll(places(own.trail)), p.Threads)
		if own.reframe(own.frame.After(change, p.Threads)); !p.Bounded && isNeedle(own.frame) {
			return p.Endless(own.particles[0].z)
		}
		floats.Sub(before, heights(own.particles))
		drift, scatter := stat.MeanStdDev(before, nil)
		still := math.Abs(drift) <= 2.5*scatter/math.Sqrt(float64(len(before)))+1e-6
		if still && (size < 0.3+0.05*n || (pass >= patience || round > 0) && size < 2+0.2*n) {
			break
		}
	}
	if err := p.checkScatter(ctx, k); err != nil {
		return err
	}
	return p.tuck(ctx, k)
}

func heights(particles []particle) (logDensities []float64) {
	for _, own := range particles {
		logDensities = append(logDensities, own.logDensity)
	}
	return logDensities
}

func places(particles []particle) (points [][]float64) {
	for _, own := range particles {
		points = append(points, own.z)
	}
	return points
}

// isNeedle reports whether a frame has grown so far along a slant that its width is
// about to be lost in round-off.
func isNeedle(frame convex.Map) bool {
	for k := range frame.Offset {
		if floats.Norm(frame.Row(k, len(frame.Offset)), 2) > 1e12*frame.Axes.At(k, k) {
			return true
		}
	}
	return false
}

// moments returns the triangular frame that fits some points, and a measure of how far
// it is from the identity. Correlations that chance explains are shrunk away.
func moments(points [][]float64, threads int) (frame convex.Map, size float64) {
	centre, covariance := population.RobustMoments(points, threads)
	n, signal := len(centre), 0.0
	for k := range n {
		covariance.Set(k, k, max(covariance.At(k, k), 1e-12))
		for j := range k {
			signal += covariance.At(k, j) * covariance.At(k, j) / covariance.At(k, k) / covariance.At(j, j)
		}
	}
	noise := float64(n*(n-1)) / float64(len(points))
	trust := max(1-noise/(signal+1e-300), 0) * (1 - 1e-6)
	for k := range n {
		floats.Scale(trust, covariance.Row(k)[:k])
	}
	frame = convex.Scaling(centre, 1)
	if !dense.Cholesky(threads, covariance) {
		return frame, math.Inf(1)
	}
	size = simd.Dot64(centre, centre)
	for k := range n {
		for j := range k + 1 {
			frame.Axes.Set(j, k, covariance.At(k, j))
		}
		logWidth := math.Log(covariance.At(k, k))
		size += 4 * logWidth * logWidth
	}
	return frame, size
}

// tuck narrows a part until a fair share of it lies where the density is positive. If
// its centre does not, it moves that to one of its particles.
func (p *Plan) tuck(ctx context.Context, k int) error {
	const draws, fair, narrowing, maxTries = 128, 0.2, 0.85, 120
	inside := slices.Clone(p.parts[k].particles[0].z)
	for try := range maxTries {
		fresh, err := p.draws(ctx, k, draws)
		if err != nil || weigh(fresh, 1).alive >= fair/float64(1+try/8) {
			return err
		}
		frame := p.parts[k].frame.After(convex.Scaling(make([]float64, len(inside)), narrowing), p.Threads)
		if try >= 4 && math.IsInf(p.Set.LogDensity(frame.Offset), -1) {
			frame.Offset = inside
		}
		p.parts[k].reframe(frame)
	}
	return nil
}
