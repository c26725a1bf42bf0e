package sample

import (
	"context"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// Stream moves every chain of the run on by a number of draws, at the run's
// spacing, and passes each to visit without storing it. One chain's draws come in
// order, but different chains may be visited at once. A visit must not keep the
// draw, and an error from it ends the stream.
func (r *Run) Stream(ctx context.Context, draws int, visit func(chain int, draw []float64) error) error {
	return parallel.For(ctx, r.threads, len(r.groups), func(_, number int) error {
		group, width := r.groups[number], r.kernel.Width()
		positions := make([]float64, r.kernel.Coordinates()*width)
		y, draw := make([]float64, len(r.coordinates)), make([]float64, len(r.variables))
		for range draws {
			if err := advance(ctx, group, r.Spacing); err != nil {
				return err
			}
			if err := drawPositions(ctx, group, positions); err != nil {
				return err
			}
			for lane := range width {
				for i, coordinate := range r.coordinates {
					y[i] = positions[coordinate*width+lane]
				}
				r.readOut(draw, y)
				if err := visit(number*width+lane, draw); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
