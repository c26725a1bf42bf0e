package tempering

import (
	"cmp"
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/terrain"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

const (
	// fitStream keys the fit's random numbers apart from those of numbered chains.
	fitStream = -13
	// blocks is the number of tasks that particles are shared among, whatever the threads.
	blocks = 16
	// A step in β keeps stepWorth of the particles' worth, and the last one lastWorth.
	stepWorth, lastWorth = 0.5, 0.3
	maxRungs             = 400
	// rungParticles find the way, and are where chains start.
	rungParticles = 256
)

// each visits particles in parallel, with random numbers that no other call gets.
func (p *Plan) each(ctx context.Context, particles []particle, visit func(w *walker, i int) error) error {
	p.rounds++
	return parallel.For(ctx, p.Threads, blocks, func(_, block int) error {
		w := p.newWalker(random.New(p.Seed, fitStream, p.rounds, block))
		for i := block * len(particles) / blocks; i < (block+1)*len(particles)/blocks; i++ {
			if err := visit(w, i); err != nil {
				return err
			}
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
}

// draws returns fresh particles of one part of the reference, or of any.
func (p *Plan) draws(ctx context.Context, part, count int) ([]particle, error) {
	particles := make([]particle, count)
	return particles, p.each(ctx, particles, func(w *walker, i int) error {
		particles[i].z = make([]float64, p.Dimension())
		w.draw(&particles[i], part)
		return nil
	})
}

func (p *Plan) sweep(ctx context.Context, particles []particle, beta float64, part, sweeps int) error {
	return p.each(ctx, particles, func(w *walker, i int) error {
		var err error
		for left := sweeps * (p.Dimension() + 1); left > 0 && err == nil; left -= p.mostLines() {
			err = cmp.Or(w.move(&particles[i], beta, part, min(left, p.mostLines())), ctx.Err())
		}
		return err
	})
}

// weights are those of some particles for a rise in β.
type weights struct {
	shares []float64
	// logMean estimates the logarithm of the ratio of the two laws' integrals.
	logMean float64
	// worth is the effective share of the particles, and alive the share that counts at all.
	worth, alive float64
}

func weigh(particles []particle, rise float64) weights {
	count := float64(len(particles))
	w := weights{shares: make([]float64, len(particles))}
	for i := range particles {
		if w.shares[i] = rise * particles[i].logRatio(); w.shares[i] > math.Inf(-1) {
			w.alive += 1 / count
		}
	}
	total := floats.LogSumExp(w.shares)
	if w.logMean = total - math.Log(count); w.alive > 0 {
		for i, logWeight := range w.shares {
			w.shares[i] = math.Exp(logWeight - total)
		}
		w.worth = 1 / floats.Dot(w.shares, w.shares) / count
	}
	return w
}

// resample returns copies of the particles, evenly by their weights.
func (w weights) resample(particles []particle, count int) (copies []particle) {
	sum := 0.0
	for i, p := range particles {
		for sum += w.shares[i]; sum*float64(count) > float64(len(copies))+0.5; {
			copies = append(copies, p.clone())
		}
	}
	return copies
}

// nextRise returns how far β can rise, up to the given rest of the way.
func nextRise(particles []particle, rest float64) float64 {
	if w := weigh(particles, rest); w.worth >= lastWorth*w.alive {
		return rest
	}
	lo, hi := math.Log(rest)-200, math.Log(rest)
	for range 18 {
		if w := weigh(particles, math.Exp((lo+hi)/2)); w.worth >= stepWorth*w.alive {
			lo = (lo + hi) / 2
		} else {
			hi = (lo + hi) / 2
		}
	}
	return math.Exp(lo)
}

// Rung is one law on the way from the reference to the density.
type Rung struct {
	Beta float64
	// LogRatio is a rough value for the logarithm of its integral over the last one's.
	LogRatio float64
	// starts are draws from it.
	starts []particle
}

// anneal takes fresh particles of one part, or of any, from the reference to the
// density, and goes on with count of them. It returns no rungs if they find no mass.
func (p *Plan) anneal(ctx context.Context, particles []particle, part, count int) (rungs []Rung, err error) {
	sweeps := 2
	if p.closingIn {
		sweeps = 8 // particles must find the pieces for themselves
	}
	for beta := 0.0; beta < 1; {
		if len(rungs) == maxRungs {
			return nil, fault.NotConverged("%d steps of tempering do not lead to the density from the modes that were found", maxRungs)
		}
		if len(rungs) > 0 {
			if err := p.sweep(ctx, particles, beta, part, sweeps); err != nil {
				return nil, err
			}
		}
		rise := nextRise(particles, 1-beta)
		w := weigh(particles, rise)
		if w.alive == 0 || p.closingIn && hasStalled(rungs) {
			return nil, nil
		}
		if beta += rise; beta > 1-1e-15 {
			beta = 1
		}
		particles = w.resample(particles, count)
		rungs = append(rungs, Rung{beta, w.logMean, particles})
	}
	return rungs, nil
}

// hasStalled reports whether the particles of a softened density are gathering at a
// point that falls short of its condition.
func hasStalled(rungs []Rung) bool {
	const back, slight = 8, 1e-4
	if len(rungs) <= back {
		return false
	}
	now, before := heights(rungs[len(rungs)-1].starts), heights(rungs[len(rungs)-1-back].starts)
	top := floats.Max(now)
	return top < terrain.Unmet && top-floats.Min(now) < min(-slight*top, (floats.Max(before)-floats.Min(before))/2)
}

func logMassOf(rungs []Rung) (total float64) {
	if rungs == nil {
		return math.Inf(-1)
	}
	for _, r := range rungs {
		total += r.LogRatio
	}
	return total
}
