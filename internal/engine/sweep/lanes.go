package sweep

import (
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/simd"
)

const (
	// After rebuildEvery sweeps every wall coordinate is computed afresh from the
	// free ones, so that rounding errors cannot add up.
	rebuildEvery = 16
	// Random numbers are drawn for batchVisits at a time, which stay in the cache.
	batchVisits = 128
)

// Lanes is one chain in each vector lane.
type Lanes struct {
	// Y holds every wall coordinate of each chain.
	Y []simd.Lanes
	// Sweeps counts the sweeps made.
	Sweeps int

	plan  *Plan
	free  []simd.Lanes
	noise []simd.Noise
	drops []simd.Lanes
	// fetched keeps the compiler from dropping the loads of fetch.
	fetched float64
}

// NewLanes puts chains at the body's centre.
func (p *Plan) NewLanes() *Lanes {
	l := &Lanes{
		plan:  p,
		Y:     simd.MakeAligned[simd.Lanes](len(p.Walls)),
		free:  simd.MakeAligned[simd.Lanes](p.Dimension()),
		noise: make([]simd.Noise, min(batchVisits, len(p.Visits))),
	}
	if p.Tilted {
		l.drops = make([]simd.Lanes, len(l.noise))
	}
	return l
}

// Sweep makes every move of the plan.
func (l *Lanes) Sweep(source *rand.PCG) {
	for visits := range l.plan.batches(source) {
		l.fetch(visits)
		l.drawRandom(source, len(visits), 1)
		simd.Sweep(l.Y, visits, l.noise, l.drops)
	}
	l.endSweep()
}

func (l *Lanes) endSweep() {
	if l.Sweeps++; l.Sweeps%rebuildEvery == 0 {
		for k, wall := range l.plan.Free {
			l.free[k] = l.Y[wall]
		}
		l.plan.Basis.Multiply(l.Y, l.free)
	}
}

// drawRandom readies moves on the target's density to the power 1/temperature.
func (l *Lanes) drawRandom(source *rand.PCG, visits int, temperature float64) {
	if l.drops != nil {
		l.drawNoise(source, visits)
		simd.Exponentials(l.drops[:visits], l.noise, temperature)
	}
	l.drawNoise(source, visits)
}

func (l *Lanes) drawNoise(source *rand.PCG, visits int) {
	local := *source // which the compiler can keep in registers
	for k := range l.noise[:visits] {
		l.noise[k] = simd.Noise{local.Uint64(), local.Uint64(), local.Uint64(), local.Uint64()}
	}
	*source = local
}
