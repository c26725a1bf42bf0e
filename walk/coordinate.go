package walk

import (
	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

type coordinateKernel struct {
	*sweep.Plan
	coordinates int
}

// NewCoordinate returns coordinate hit-and-run on a polytope of positive
// dimension. A step moves along every direction of the body's basis, with one
// chain in each vector lane. Its positions are the body's wall coordinates.
//
// Its memory is that of the basis, and it is the faster walk on nearly every
// sparse body.
func NewCoordinate(body *polytope.Rounded) Kernel {
	return &coordinateKernel{sweep.NewPlan(frame.New(body)), len(body.Walls)}
}

// NewBoxCoordinate returns a faster form of [NewCoordinate] for a dense Gaussian
// whose only limits are bounds. It moves one variable at a time, and keeps only
// their wall coordinates. It is nil for any other body, and where the variables
// are so correlated that this would be slow.
func NewBoxCoordinate(body *polytope.Rounded, threads int) Kernel {
	if plan := sweep.NewBoxPlan(body, threads); plan != nil {
		return &coordinateKernel{plan, len(body.Walls)}
	}
	return nil
}

func (k *coordinateKernel) Name() string     { return "coordinate" }
func (k *coordinateKernel) Coordinates() int { return k.coordinates }
func (k *coordinateKernel) Width() int       { return simd.LaneCount }

func (k *coordinateKernel) NewGroup(seed uint64, number int) Group {
	return &coordinateGroup{coordinates: k.coordinates, seed: seed, number: number, lanes: k.NewLanes()}
}

// coordinateGroup keys its random streams by the sweep's number, so that this
// number and the positions are all of its state.
type coordinateGroup struct {
	coordinates int
	seed        uint64
	number      int
	lanes       *sweep.Lanes
}

func (g *coordinateGroup) Step() error {
	g.lanes.Sweep(random.NewSource(g.seed, g.number, g.lanes.Sweeps))
	return nil
}

func (g *coordinateGroup) Positions(dst []float64) {
	copy(dst, simd.Flatten(g.lanes.Y[:g.coordinates]))
}

func (g *coordinateGroup) MarshalBinary() ([]byte, error) {
	return saveSteps(g.lanes.Sweeps, simd.Flatten(g.lanes.Y))
}

func (g *coordinateGroup) UnmarshalBinary(data []byte) (err error) {
	g.lanes.Sweeps, err = loadSteps(data, simd.Flatten(g.lanes.Y))
	return err
}
