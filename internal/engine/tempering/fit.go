package tempering

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// Past mostParts hills, only the fewParts or fewer that stand out keep a part of their
	// own, and the rest share one. Heavy tails are costly, and fewParts have them.
	mostParts, fewParts = 64, 8
	// trialDraws judge how well a reference fits, and goodWorth is a fit that is left as it is.
	trialDraws, goodWorth = 1024, 0.5
)

// fit gives the reference a part for each peak that matters.
func (p *Plan) fit(ctx context.Context, peaks []terrain.Peak) error {
	starts := p.chooseParts(peaks)
	if err := p.weighParts(ctx, false); err != nil {
		return err
	}
	trial, err := p.draws(ctx, anyPart, trialDraws)
	// Only a walk can tell that the mass goes on without end.
	if err != nil || p.Bounded && weigh(trial, 1).worth >= goodWorth {
		return err
	}
	for k := range p.parts {
		p.parts[k].logWeight = -math.Log(float64(len(p.parts)))
	}
	for k := range p.parts {
		p.Progress.Report(carom.Progress{Stage: "fitting the modes", Detail: fmt.Sprintf("%d of %d", k+1, len(p.parts))})
		if starts[k], err = p.settle(ctx, k, starts[k]); err != nil {
			return err
		}
	}
	for k := range p.parts {
		if err := p.tuck(ctx, k, starts[k][0]); err != nil {
			return err
		}
	}
	return p.weighParts(ctx, true)
}

// chooseParts makes the parts, and returns points from which to fit each.
func (p *Plan) chooseParts(peaks []terrain.Peak) (starts [][][]float64) {
	n := p.Dimension()
	peaks = slices.DeleteFunc(peaks, func(peak terrain.Peak) bool { return peak.LogMass < peaks[0].LogMass-float64(25+2*n) })
	broad := newPart(peaks[0].Frame)
	var tops [][]float64
	for _, peak := range peaks {
		tops = append(tops, peak.Frame.Offset)
	}
	if p.crowded = len(peaks) > mostParts || n <= terrain.CellDimensions && len(peaks) > 2*fewParts; p.crowded {
		total := math.Inf(-1)
		for _, peak := range peaks {
			total = logAdd(total, peak.LogMass)
		}
		peaks = slices.DeleteFunc(peaks, func(peak terrain.Peak) bool { return peak.LogMass < total-math.Log(fewParts) })
	}
	for k, peak := range peaks {
		p.parts, starts = append(p.parts, newPart(peak.Frame)), append(starts, tops[k:k+1])
	}
	if p.crowded {
		change, _ := moments(broad.locateAll(tops), p.Threads)
		for k := range n {
			change.Axes.Set(k, k, math.Hypot(change.Axes.At(k, k), 1))
		}
		p.parts, starts = append(p.parts, newPart(broad.frame.After(change, p.Threads))), append(starts, tops[len(peaks):])
	}
	for k := range p.parts {
		p.parts[k].isHeavy = k < fewParts
	}
	return starts
}

func (p *part) locateAll(points [][]float64) (located [][]float64) {
	scratch := make([]float64, len(points[0]))
	for _, z := range points {
		u := make([]float64, len(z))
		p.locate(u, z, scratch)
		located = append(located, u)
	}
	return located
}

// weighParts gives each part the mass of its share of the density, but never too
// little to be visited. If it is to be thorough, it drops those with next to none.
func (p *Plan) weighParts(ctx context.Context, thorough bool) error {
	const draws, particles, leastShare, negligible = 256, 96, 0.03, 1e-10
	if len(p.parts) == 1 {
		p.parts[0].logWeight = 0
		return nil
	}
	masses := make([]float64, len(p.parts))
	for k := range p.parts {
		fresh, err := p.draws(ctx, k, draws)
		if masses[k] = weigh(fresh, 1).logMean; thorough && err == nil {
			var rungs []Rung
			rungs, err = p.anneal(ctx, fresh, k, particles)
			masses[k] = logMassOf(rungs)
		}
		if masses[k] += p.parts[k].logWeight; err != nil {
			return err
		}
	}
	total, even := floats.LogSumExp(masses), 1/float64(len(masses))
	var kept []part
	var shares []float64
	for k, own := range p.parts {
		share := math.Exp(masses[k] - total)
		if math.IsNaN(share) {
			share = even
		}
		if !thorough || share > negligible {
			kept, shares = append(kept, own), append(shares, share+leastShare*even)
		}
	}
	for k := range kept {
		kept[k].logWeight = math.Log(shares[k] / floats.Sum(shares))
	}
	p.parts = kept
	return nil
}

// settle fits a part to walks on its share of the density, and returns where they end.
func (p *Plan) settle(ctx context.Context, k int, starts [][]float64) (ends [][]float64, err error) {
	const snapshots, patience, maxPasses = 4, 8, 60
	n := p.Dimension()
	particles := make([]particle, min(48+2*n, 256+n/2))
	for i := range particles {
		z := starts[i%len(starts)]
		particles[i] = particle{z: slices.Clone(z), logDensity: p.Set.LogDensity(z)}
	}
	if particles = slices.DeleteFunc(particles, func(own particle) bool { return math.IsInf(own.logDensity, -1) }); len(particles) == 0 {
		return starts, nil
	}
	for pass := range maxPasses {
		var points [][]float64
		for snapshot := range snapshots + 1 {
			if err := p.sweep(ctx, particles, 1, k, 1); err != nil {
				return nil, err
			}
			ends = nil
			for _, own := range particles {
				ends = append(ends, own.z)
			}
			if snapshot > 0 {
				points = append(points, p.parts[k].locateAll(ends)...)
			}
		}
		change, size := moments(points, p.Threads)
		p.parts[k].reframe(p.parts[k].frame.After(change, p.Threads))
		if !p.Bounded && isNeedle(p.parts[k].frame) {
			return nil, p.Endless(ends[0])
		}
		if size < 0.3+0.05*float64(n) || pass >= patience && size < 2+0.2*float64(n) {
			break
		}
	}
	return ends, nil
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
// its centre does not, it moves that to the given point.
func (p *Plan) tuck(ctx context.Context, k int, inside []float64) error {
	const draws, fair, narrowing, maxTries = 128, 0.2, 0.85, 120
	for try := range maxTries {
		fresh, err := p.draws(ctx, k, draws)
		if err != nil || weigh(fresh, 1).alive >= fair/float64(1+try/8) {
			return err
		}
		frame := p.parts[k].frame.After(convex.Scaling(make([]float64, len(inside)), narrowing), p.Threads)
		if math.IsInf(p.Set.LogDensity(frame.Offset), -1) {
			frame.Offset = inside
		}
		p.parts[k].reframe(frame)
	}
	return nil
}
