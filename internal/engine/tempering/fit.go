package tempering

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/geometry/convex"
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
	if p.canCloseIn() && (!p.crowded && 2*lonely >= len(peaks) || p.HasCount()) {
		return p.closeIn(ctx)
	}
	if !p.crowded {
		p.chooseParts(peaks)
		if good, err := p.isGood(ctx); good || err != nil {
			return err
		}
	}
	p.parts, p.crowded = nil, p.crowded || len(peaks) > mostParts
	p.chooseParts(peaks)
	if err := p.refine(ctx); !errors.Is(err, errScattered) {
		return err
	}
	return p.closeIn(ctx)
}

func (p *Plan) canCloseIn() bool {
	return (p.Dimension() > terrain.CellDimensions || p.envelope != nil) && p.Softened() != nil
}

var errScattered = errors.New("a part's particles lie in thin pieces, with nothing between them")

// checkScatter returns errScattered if no normal law can stand for a part, and closeIn can.
func (p *Plan) checkScatter(ctx context.Context, k int) error {
	const draws, fair = 256, 0.05
	particles, gaps, middle := p.parts[k].particles, 0, make([]float64, p.Dimension())
	for i := 1; i < len(particles); i++ {
		floats.Scale(0.5, floats.AddTo(middle, particles[i-1].z, particles[i].z))
		if math.IsInf(p.Set.LogDensity(middle), -1) {
			gaps++
		}
	}
	if 2*gaps < len(particles) || !p.canCloseIn() {
		return nil
	}
	fresh, err := p.draws(ctx, k, draws)
	if err == nil && weigh(fresh, 1).alive < fair {
		return errScattered
	}
	return err
}

// closeIn starts from the whole region, and leaves it to tempering on a softened density to
// find every piece where the condition is met.
func (p *Plan) closeIn(ctx context.Context) error {
	p.Set, p.parts, p.crowded, p.closingIn = p.Softened(), nil, true, true
	if p.addPart(p.Frame, p.Starts); p.parts[0].particles == nil {
		p.parts = nil
		return nil
	}
	return p.tuck(ctx, 0)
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
