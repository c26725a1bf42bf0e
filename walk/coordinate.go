package walk

import (
	"context"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// NewCoordinate returns coordinate hit-and-run on a polytope of positive
// dimension. A step moves along every direction of the body's basis, with one
// chain in each vector lane. Its positions are the body's wall coordinates, or the
// quotients of its projection if it has one.
//
// Its memory is that of the basis, and it is the faster walk on nearly every
// sparse body. On a large one, [NewTunedCoordinate] is many times faster still.
func NewCoordinate(body *polytope.Rounded) Kernel {
	f := frame.New(body)
	return inDoubles(body, sweep.NewPlan(f, sweep.BasisMix(f), 1))
}

// NewBoxCoordinate returns a faster form of [NewCoordinate] for a dense Gaussian
// whose only limits are bounds. It moves one variable at a time, and keeps only
// their wall coordinates. It is nil for any other body, and where the variables
// are so correlated that this would be slow.
func NewBoxCoordinate(body *polytope.Rounded, threads int) Kernel {
	if plan := sweep.NewBoxPlan(body, threads); plan != nil {
		return inDoubles(body, plan)
	}
	return nil
}

// Tuning fits the coordinate walk to one body. It decides the speed, never the law.
type Tuning struct {
	// Lines are directions to move along besides those of the basis.
	Lines []polytope.Direction
	// Rates has the mean number of moves in a step along each direction of the
	// basis, and then along each of the Lines.
	Rates []float64
	// Single has sixteen chains move in single precision, in place of eight in
	// double. Their positions are rebuilt in double precision.
	Single bool
	// Time is about the number of steps that are worth one independent draw of the
	// slowest variable, and PlainTime is that of [NewCoordinate].
	Time, PlainTime float64
	// Work is the cost of a step, in entries of directions.
	Work float64
}

// TuneCoordinate looks for short directions and for how often to take each, for as
// long as a run to the given effective sample size would repay that. Its result
// does not depend on the number of threads.
func TuneCoordinate(ctx context.Context, body *polytope.Rounded, ess, threads int) (Tuning, error) {
	const warmUp = 20 // in effective draws of a group
	t, err := sweep.Tune(ctx, frame.New(body), float64(ess)/simd.LaneCount+warmUp, threads)
	if err != nil {
		return Tuning{}, err
	}
	return Tuning{t.Lines[body.Dimension():], t.Rates, t.Single, t.Time, t.BasisTime, t.Work()}, nil
}

// NewTunedCoordinate returns [NewCoordinate] with a tuning of the same body.
func NewTunedCoordinate(body *polytope.Rounded, tuning Tuning, threads int) Kernel {
	f := frame.New(body)
	mix := sweep.Additions{Lines: tuning.Lines, Rates: tuning.Rates}.To(f)
	if !tuning.Single {
		return inDoubles(body, sweep.NewPlan(f, mix, threads))
	}
	plan := sweep.NewSinglePlan(f, mix, threads)
	return newCoordinateKernel(body, sweep.SingleLanes, mix.Work(), func() sweep.Chains { return plan.NewSingles() })
}

func inDoubles(body *polytope.Rounded, plan *sweep.Plan) Kernel {
	return newCoordinateKernel(body, simd.LaneCount, plan.Work(), func() sweep.Chains { return plan.NewLanes() })
}

func newCoordinateKernel(body *polytope.Rounded, width int, work float64, newChains func() sweep.Chains) Kernel {
	if p := body.Projection; p != nil {
		return &coordinateKernel{len(p.Quotients), width, work, func() sweep.Chains { return sweep.Quotients(newChains(), body, width) }}
	}
	return &coordinateKernel{len(body.Walls), width, work, newChains}
}

type coordinateKernel struct {
	coordinates, width int
	work               float64
	newChains          func() sweep.Chains
}

func (k *coordinateKernel) Name() string     { return "coordinate" }
func (k *coordinateKernel) Coordinates() int { return k.coordinates }
func (k *coordinateKernel) Width() int       { return k.width }

func (k *coordinateKernel) StepPrice() float64 {
	return sweep.CrossingPrice * k.work / float64(k.width)
}

func (k *coordinateKernel) NewGroup(seed uint64, number int) Group {
	return &coordinateGroup{k.newChains(), seed, number}
}

// coordinateGroup keys its random streams by the sweep's number, so that this
// number and the positions are all of its state.
type coordinateGroup struct {
	sweep.Chains
	seed   uint64
	number int
}

func (g *coordinateGroup) Step() error {
	sweeps, _ := g.State()
	g.Sweep(random.NewSource(g.seed, g.number, *sweeps))
	return nil
}

func (g *coordinateGroup) MarshalBinary() ([]byte, error) {
	sweeps, positions := g.State()
	return saveSteps(*sweeps, positions)
}

func (g *coordinateGroup) UnmarshalBinary(data []byte) (err error) {
	sweeps, positions := g.State()
	*sweeps, err = loadSteps(data, positions)
	return err
}
