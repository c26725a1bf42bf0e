package sample

import (
	"context"
	"os"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

// tune fits the coordinate walk to a body and a run. A checkpoint keeps the
// tuning, so that its chains go on as they began even if the run grows.
func tune(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Tuning, error) {
	return checkpoint.Reuse(checkpoint.Record{Folder: opts.Checkpoint, Name: "tuning"}, func() (walk.Tuning, error) {
		t, err := walk.TuneCoordinate(ctx, body, opts.request().ess(), opts.Threads)
		t.Single = t.Single && opts.suitsWideGroups(len(body.Walls))
		if err == nil && hasChains(opts.Checkpoint) {
			// Chains that release 0.1.0 saved have no tuning. They are in double
			// precision, and their draws are spaced for the plain walk's steps.
			shorter := min(t.Time/t.PlainTime, 1)
			floats.Scale(shorter, t.Rates)
			t.Single, t.Time, t.Work = false, t.Time/shorter, t.Work*shorter
		}
		return t, err
	})
}

func hasChains(folder string) bool {
	_, err := os.Stat(checkpoint.Record{Folder: folder, Name: chainsRecord}.Path())
	return folder != "" && err == nil
}

// suitsWideGroups reports whether a run can do with twice as many chains in a group.
// It cannot if their number was chosen, or if it is quick anyway and its draws
// would no longer divide among them.
func (o Options) suitsWideGroups(coordinates int) bool {
	const narrow, wide = simd.LaneCount, 2 * simd.LaneCount
	divides := func(width int) bool { return o.request().Size%(width*o.groups(width, coordinates)) == 0 }
	return o.Chains == 0 && (coordinates >= costly || o.ESS > 0 || divides(wide) || !divides(narrow))
}

// sweepCost returns the nanoseconds that the tuned walk takes for an effective draw.
func sweepCost(t walk.Tuning) float64 {
	cost := sweep.CrossingPrice * t.Time * t.Work / simd.LaneCount
	if t.Single {
		return cost / 2
	}
	return cost
}

// leastSweepCost is a cost that no tuning is likely to beat.
func leastSweepCost(body *polytope.Rounded) float64 {
	entries := 0
	for _, direction := range body.Basis {
		entries += len(direction.Walls)
	}
	return sweep.CrossingPrice * float64(entries) / simd.LaneCount
}
