package sweep

import (
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

// After rebuildEvery sweeps every wall coordinate is computed afresh from the
// free ones, so that rounding errors cannot add up.
const rebuildEvery = 16

// Chains are chains that sweep together.
type Chains interface {
	// Sweep makes the moves of the plan's next sweep.
	Sweep(source *rand.PCG)
	// Positions fills dst with all the lanes of each wall coordinate in turn, from the first on.
	Positions(dst []float64)
	// State returns all that the chains' future depends on, for reading or writing:
	// the count of sweeps, and a slice of numbers.
	State() (sweeps *int, positions any)
}

// Plan is the sweeps of a body in double precision.
type Plan struct {
	*frame.Frame
	mix Mix
	*program[float64]
}

// NewPlan returns the plan that follows a mix.
func NewPlan(f *frame.Frame, mix Mix, threads int) *Plan {
	p := &Plan{f, mix, new(program[float64])}
	p.follow(f, mix, threads)
	return p
}

// Work returns the cost of a sweep, in crossings.
func (p *Plan) Work() float64 { return p.mix.Work() + float64(len(p.Pulls))/2 }

// Lanes is one chain in each vector lane.
type Lanes struct {
	// Y holds every wall coordinate of each chain.
	Y []simd.Lanes
	// Sweeps counts the sweeps made.
	Sweeps int

	plan        *Plan
	free, exact []simd.Lanes
	dice        dice[float64]
}

// NewLanes puts chains at the body's centre.
func (p *Plan) NewLanes() *Lanes {
	return &Lanes{plan: p, Y: simd.MakeAligned[simd.Lanes](len(p.Walls)), free: simd.MakeAligned[simd.Lanes](p.Dimension())}
}

// Sweep makes the moves of the plan's next sweep.
func (l *Lanes) Sweep(source *rand.PCG) {
	l.plan.sweep(simd.Flatten(l.Y), l.Sweeps, &l.dice, source)
	l.endSweep()
}

// Positions implements [Chains].
func (l *Lanes) Positions(dst []float64) {
	if len(l.plan.lines) == l.plan.Dimension() {
		copy(dst, simd.Flatten(l.Y))
		return
	}
	// A sum of directions leaves out what cancels to round-off, which adds up faster.
	if l.exact == nil {
		l.exact = simd.MakeAligned[simd.Lanes](len(l.Y))
	}
	l.rebuild(l.exact)
	copy(dst, simd.Flatten(l.exact))
}

// State implements [Chains].
func (l *Lanes) State() (sweeps *int, positions any) { return &l.Sweeps, simd.Flatten(l.Y) }

func (l *Lanes) endSweep() {
	if l.Sweeps++; l.Sweeps%rebuildEvery == 0 {
		l.rebuild(l.Y)
	}
}

func (l *Lanes) rebuild(walls []simd.Lanes) {
	for k, wall := range l.plan.Free {
		l.free[k] = l.Y[wall]
	}
	l.plan.Basis.Multiply(walls, l.free)
}
