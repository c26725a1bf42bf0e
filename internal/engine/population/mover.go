package population

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/walk"
)

// Blocks is the number of parts into which a cloud is split for the threads. It
// is fixed, so that the result does not depend on how many there are.
const Blocks = 8

// mover walks a cloud's points about one set.
type mover struct {
	cloud *Cloud
	// chains has, for each block, the chain that moves its points in turn.
	chains [Blocks]*walk.Chain
	// patience is the most steps that one unit of travel may take.
	patience int
}

// newMover uses the default walk or, for a set whose scale is still unknown,
// slices along the axes, which need none.
func (c *Cloud) newMover(local *convex.Set, unscaled bool) (*mover, error) {
	kernel, err := DefaultWalk(local, c.Points)
	if unscaled {
		kernel, err = walk.NewAxisHitAndRun(walk.Oracle{Body: local, Starts: c.Points})
	}
	if err != nil {
		return nil, err
	}
	m, seed := &mover{cloud: c, patience: 2}, c.Rand.Uint64()
	if !unscaled && kernel.Name() != "billiard" {
		m.patience += c.Dimension() / 2
	}
	for block := range m.chains {
		m.chains[block] = kernel.NewChain(seed, block)
	}
	return m, nil
}

// run steps until the mean squared jumps add up to travel times the cloud's
// total variance, or until its patience ends.
func (m *mover) run(ctx context.Context, travel float64) error {
	covered := 0.0
	for range int(float64(m.patience) * max(travel, 1)) {
		jump, err := m.step(ctx)
		if err != nil {
			return err
		}
		if covered += jump; covered > travel*min(m.variance(), float64(m.cloud.Dimension())) {
			break
		}
	}
	return nil
}

// step moves each point once, and returns the mean squared jump.
func (m *mover) step(ctx context.Context) (float64, error) {
	points := m.cloud.Points
	var jumps [Blocks]float64
	err := parallel.For(ctx, m.cloud.Threads, Blocks, func(_, block int) error {
		for _, point := range points[block*len(points)/Blocks : (block+1)*len(points)/Blocks] {
			chain, before := m.chains[block], slices.Clone(point)
			chain.MoveTo(point)
			chain.Watch(ctx)
			if err := chain.Step(); err != nil {
				return err
			}
			chain.Positions(point)
			floats.Sub(before, point)
			jumps[block] += simd.Dot64(before, before)
			if err := ctx.Err(); err != nil {
				return err
			}
		}
		return nil
	})
	return floats.SumCompensated(jumps[:]) / float64(len(points)), err
}

func (m *mover) variance() float64 {
	points := m.cloud.Points
	centre, total := mean(points), 0.0
	for _, point := range points {
		total += simd.Dot64(point, point)
	}
	return total/float64(len(points)) - simd.Dot64(centre, centre)
}
