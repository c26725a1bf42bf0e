package sample

import (
	"context"
	"fmt"
	"math"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/walk"
)

const (
	// firstSteps take the chains away from their common start.
	firstSteps = 8
	// A window of warm-up has at least windowDraws draws in all, and
	// windowLength in each chain.
	windowDraws  = 400
	windowLength = 24
	// settled is the correlation between successive draws at which a window spans
	// enough of the chains' memory both to end the warm-up and to measure it.
	settled = 0.7
	// maxSpacing is the number of steps between draws at which a run gives up.
	maxSpacing = 1 << 16
)

// warmUp records windows of draws, widening their spacing until the slowest
// coordinate has settled or the spacing would pass the limit. It returns the
// chains' memory: the number of steps in which that coordinate's correlation
// falls by a factor of e, which is infinite if it never settled.
func (c *chains) warmUp(ctx context.Context, draws, limit int, progress carom.ProgressFunc) (memory float64, err error) {
	length := max(parallel.Chunks(draws, c.store.Chains()), windowLength)
	if c.Restarts == 0 {
		if err := c.skip(ctx, firstSteps); err != nil {
			return 0, err
		}
		c.respace(1)
	}
	for {
		err := c.extend(ctx, length, func(done float64) {
			progress.Report(carom.Progress{Stage: fmt.Sprintf("warming up (%d steps a draw)", c.Spacing), Done: done})
		})
		if err != nil {
			return 0, err
		}
		var correlation float64
		correlation, c.Suspects, err = worstCorrelation(ctx, c.store, c.threads)
		switch {
		case err != nil:
			return 0, err
		case correlation <= settled:
			return float64(c.Spacing) / -math.Log(correlation), nil
		}
		// A window that is too short understates the memory, so this seldom overshoots.
		growth := min(max(math.Log(settled)/math.Log(min(correlation, 0.99)), 1.5), 8)
		wider := int(math.Ceil(growth * float64(c.Spacing)))
		if wider > limit {
			return math.Inf(1), nil
		}
		c.respace(wider)
	}
}

// endTuning fixes the settings of walks that adapt, and lets their chains forget
// the time when they did.
func (c *chains) endTuning(ctx context.Context) error {
	if _, tunes := c.groups[0].(walk.Tuner); !tunes {
		return nil
	}
	for _, group := range c.groups {
		group.(walk.Tuner).EndTuning()
	}
	return c.skip(ctx, windowLength*c.Spacing)
}
