package tempering

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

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
	// Up to mostUnfitted hills keep a part each if they are so nearly normal as to need no fit.
	mostUnfitted = 512
	// trialDraws judge how well a reference fits. One of goodWorth is left as it is, and one
	// of fairWorth gets no more parts.
	trialDraws, goodWorth, fairWorth = 1024, 0.6, 0.4
)

// fit gives the reference a part for each peak that matters.
func (p *Plan) fit(ctx context.Context, peaks []terrain.Peak) error {
	n, lonely := p.Dimension(), 0
	peaks = slices.DeleteFunc(peaks, func(peak terrain.Peak) bool { return peak.LogMass < peaks[0].LogMass-float64(25+2*n) })
	for _, peak := range peaks {
		if peak.Visits == 1 {
			lonely++
		}
	}
	// Where many hills were met only once, many were not met at all (Good, 1953).
	p.crowded = len(peaks) > mostUnfitted || lonely >= fewParts/2 && len(peaks) > fewParts || n <= terrain.CellDimensions && len(peaks) > 2*fewParts
	if !p.crowded {
		p.chooseParts(peaks)
		if good, err := p.isGood(ctx); good || err != nil {
			return err
		}
	}
	p.parts, p.crowded = nil, p.crowded || len(peaks) > mostParts
	p.chooseParts(peaks)
	return p.refine(ctx)
}

// isGood weighs the parts as they are, and reports whether they fit well.
func (p *Plan) isGood(ctx context.Context) (bool, error) {
	const scouts, sweeps = 32, 8
	if err := p.weighParts(ctx, false); err != nil {
		return false, err
	}
	trial, err := p.draws(ctx, anyPart, trialDraws)
	if err != nil {
		return false, err
	}
	w := weigh(trial, 1)
	if w.worth < goodWorth || p.Bounded {
		return w.worth >= goodWorth, nil
	}
	// Only a walk can tell that the mass goes on without end.
	return true, p.sweep(ctx, w.resample(trial, scouts), 1, anyPart, sweeps)
}

// refine fits each part to its hill, and gives more parts to a hill that is far from normal.
func (p *Plan) refine(ctx context.Context) error {
	const maxRounds = 12
	for k := range p.parts {
		p.parts[k].logWeight = -math.Log(float64(len(p.parts)))
	}
	for round := range maxRounds {
		for k := range p.parts {
			p.Progress.Report(carom.Progress{Stage: "fitting the modes", Detail: fmt.Sprintf("%d of %d", k+1, len(p.parts))})
			if err := p.settle(ctx, k, round); err != nil {
				return err
			}
		}
		if err := p.weighParts(ctx, true); err != nil {
			return err
		}
		trial, err := p.draws(ctx, anyPart, trialDraws)
		if err != nil {
			return err
		}
		// Cells follow a bend or a pole better than more parts would.
		if round+1 == maxRounds || p.worth >= fairWorth/10 || p.HasLoosePole || p.crowded || p.worthOf(weigh(trial, 1)) >= fairWorth || !p.splitParts() {
			break
		}
	}
	return nil
}

func (p *Plan) chooseParts(peaks []terrain.Peak) {
	n, broad := p.Dimension(), newPart(peaks[0].Frame)
	var tops [][]float64
	for _, peak := range peaks {
		tops = append(tops, peak.Frame.Offset)
	}
	if p.crowded {
		total := math.Inf(-1)
		for _, peak := range peaks {
			total = logAdd(total, peak.LogMass)
		}
		peaks = slices.DeleteFunc(peaks, func(peak terrain.Peak) bool { return peak.LogMass < total-math.Log(fewParts) })
	}
	for k, peak := range peaks {
		p.addPart(peak.Frame, tops[k:k+1])
	}
	if p.crowded {
		change, _ := moments(broad.locateAll(tops), p.Threads)
		for k := range n {
			change.Axes.Set(k, k, math.Hypot(change.Axes.At(k, k), 1))
		}
		p.addPart(broad.frame.After(change, p.Threads), tops[len(peaks):])
	}
}

// addPart gives the new part particles at some points.
func (p *Plan) addPart(frame convex.Map, points [][]float64) {
	n, own := p.Dimension(), newPart(frame)
	var sound []particle
	for _, z := range points {
		if logDensity := p.Set.LogDensity(z); logDensity > math.Inf(-1) {
			sound = append(sound, particle{z: z, logDensity: logDensity})
		}
	}
	own.adopt(sound, min(48+2*n, 256+n/2))
	own.isHeavy = len(p.parts) < fewParts
	p.parts = append(p.parts, own)
}

// adopt gives the part count particles, spread evenly over the given ones.
func (p *part) adopt(particles []particle, count int) {
	p.particles = nil
	for i := 0; i < count && len(particles) > 0; i++ {
		p.particles = append(p.particles, particles[i*len(particles)/count].clone())
	}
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
