package walk

import (
	"context"
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Projection takes the points of a body, in wall coordinates that lie a stride apart, to its boundary.
type Projection interface {
	// Chance returns that of keeping a uniform point.
	Chance(y []float64, stride int) float64
	// Project moves a point that was kept.
	Project(y []float64, stride int)
}

// NewCone returns a walk on the boundary of a polytope. A step sweeps each chain through
// the interior until its point is kept, and its position is that point's projection.
func NewCone(body *polytope.Rounded, tuning Tuning, projection Projection, threads int) Kernel {
	f := frame.New(body)
	plan := sweep.NewPlan(f, sweep.Additions{Lines: tuning.Lines, Rates: tuning.Rates}.To(f), threads)
	return &coneKernel{plan, projection, len(body.Walls)}
}

type coneKernel struct {
	plan *sweep.Plan
	Projection
	coordinates int
}

func (k *coneKernel) Name() string     { return "cone" }
func (k *coneKernel) Coordinates() int { return k.coordinates }
func (k *coneKernel) Width() int       { return simd.LaneCount }

func (k *coneKernel) NewGroup(seed uint64, number int) Group {
	return &coneGroup{coordinateGroup{k.plan.NewLanes(), seed, number}, k, k.plan.NewLanes(), context.Background()}
}

// coneGroup's own chains are where they were last kept, and count steps in place of sweeps.
type coneGroup struct {
	coordinateGroup
	kernel *coneKernel
	moving *sweep.Lanes
	ctx    context.Context
}

func (g *coneGroup) Watch(ctx context.Context) { g.ctx = ctx }

// Step lets a chain that was kept wait for the others. To take it up anywhere else would
// favour the points that end a long wait.
func (g *coneGroup) Step() error {
	lanes := g.Chains.(*sweep.Lanes)
	source := random.NewSource(g.seed, g.number, lanes.Sweeps)
	rng, kept := rand.New(source), make([]simd.Lanes, len(lanes.Y))
	copy(g.moving.Y, lanes.Y)
	var done [simd.LaneCount]bool
	for left := len(done); left > 0; {
		if err := g.ctx.Err(); err != nil {
			return err
		}
		// Sweeps differ, so which one comes next must not depend on the wait either.
		g.moving.Sweeps = rng.IntN(1 << 30)
		g.moving.Sweep(source)
		for lane := range done {
			if done[lane] || rng.Float64() >= g.kernel.Chance(simd.Flatten(g.moving.Y)[lane:], len(done)) {
				continue
			}
			for i := range kept {
				kept[i][lane] = g.moving.Y[i][lane]
			}
			done[lane] = true
			left--
		}
	}
	copy(lanes.Y, kept)
	lanes.Sweeps++
	return nil
}

func (g *coneGroup) Positions(dst []float64) {
	g.Chains.Positions(dst)
	for lane := range simd.LaneCount {
		g.kernel.Project(dst[lane:], simd.LaneCount)
	}
}
