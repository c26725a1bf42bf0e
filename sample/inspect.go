package sample

import (
	"context"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/curved"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

// Inspect is [polytope.System.Inspect] for a region, which may be curved or a hull.
// It finds the dimension and the variables that vary as [Body] does, but draws nothing.
func Inspect(ctx context.Context, r body.Region, opts polytope.RoundOptions) (*polytope.Shape, error) {
	switch {
	case r.Body == nil && r.System == nil:
		return nil, fault.Invalid("a region needs a body or a system")
	case r.Body == nil:
		return r.System.Inspect(ctx, opts)
	case r.System == nil:
		r.System = rounding.FreeSystem(r.Body.Dimension())
	}
	if cut, err := curved.New(ctx, r.System, convex.SetOf(r.Body), opts); err != nil {
		return nil, err
	} else if cut != nil {
		shape := &polytope.Shape{Dimension: cut.Dimension, Notes: cut.Notes}
		for _, readout := range cut.Readouts {
			shape.Point, shape.Varies = append(shape.Point, readout.Offset), append(shape.Varies, readout.Wall >= 0)
		}
		return shape, nil
	}
	problem, err := rounding.NewProblem(r, population.Settings{Threads: opts.Threads, Progress: opts.Progress})
	if err != nil {
		return nil, err
	}
	rounded, err := problem.Round(ctx)
	if err != nil {
		return nil, err
	}
	shape := &polytope.Shape{Dimension: rounded.Dimension(), Point: rounded.Map.Offset, Notes: rounded.Notes[len(r.System.Notes):]}
	for _, readout := range rounded.Readouts() {
		shape.Varies = append(shape.Varies, readout.Wall >= 0)
	}
	return shape, nil
}
