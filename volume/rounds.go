package volume

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

const (
	// A round aims this far past the work that seems needed, and makes no chain
	// more than maxGrowth times as long.
	margin    = 1.1
	maxGrowth = 16
)

// measurement runs in rounds until it is precise enough. A round is cut into legs,
// after any of which it can be saved. The cut has no effect on the result.
type measurement interface {
	// legs returns the number of legs in what is left of the present round.
	legs() int
	// advance makes the first of so many legs.
	advance(ctx context.Context, legs int) error
	// judge ends a round, and plans the next unless the measurement is done.
	judge() (standardError float64, done bool, err error)
}

// runRounds saves the measurement after every round, however that ends.
func runRounds(ctx context.Context, m measurement, keeper *checkpoint.Keeper, stage string, progress carom.ProgressFunc) error {
	for {
		var err error
		for leg, legs := 0, m.legs(); leg < legs && err == nil; leg++ {
			progress.Report(carom.Progress{Stage: stage, Done: float64(leg) / float64(legs)})
			if err = m.advance(ctx, legs-leg); err == nil {
				err = keeper.SaveIfDue()
			}
		}
		if err = cmp.Or(keeper.Save(), err); err != nil {
			return err
		}
		standardError, done, err := m.judge()
		if done || err != nil {
			return err
		}
		stage = fmt.Sprintf("cutting the error of %.2g", standardError)
	}
}

// lengthened returns the length at which chains should have an error that is now too great by a factor.
func lengthened(length int, excess float64) int {
	return int(math.Ceil(float64(length) * min(margin*square(excess), maxGrowth)))
}
