package sample

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/engine/billiard"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

// Polytope draws from the body of a system of linear constraints, uniformly
// unless opts has a density. Its results are those of [Walk]. An empty body, or an
// unbounded one with no finite mass, is an error that matches [carom.ErrNoAnswer].
func Polytope(ctx context.Context, system *polytope.System, opts Options) (*Run, error) {
	return prepareAndWalk(ctx, opts, func() (Target, error) { return PolytopeTarget(ctx, system, opts) })
}

// PolytopeTarget reduces and rounds a system's body and chooses its walk. The
// target can serve any number of runs.
func PolytopeTarget(ctx context.Context, system *polytope.System, opts Options) (Target, error) {
	if err := opts.validate(); err != nil {
		return Target{}, err
	}
	body, err := system.Round(ctx, polytope.RoundOptions{
		Density: opts.Density, Parsimony: opts.Parsimony, Measurements: opts.Measurements,
		Threads: opts.Threads, Progress: opts.Progress, Checkpoint: opts.Checkpoint,
	})
	if err == nil {
		body, err = corrected(ctx, system, body, opts)
	}
	if err != nil {
		return Target{}, err
	}
	target := Target{
		Variables: system.Variables, Readouts: body.Variables,
		Subject: Subject{
			Model: system.Name, Law: lawOf(body.Calibration), Calibration: body.Calibration,
			Dimension: body.Dimension() - body.Auxiliary, Notes: slices.Concat(system.Notes, body.Notes),
		},
	}
	if body.Dimension() > 0 {
		opts.Progress.Report(carom.Progress{Stage: "setting up the walk"})
		target.Kernel, err = polytopeKernel(ctx, body, opts)
	}
	return target, err
}

func polytopeKernel(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
	name := strings.ToLower(opts.Walk)
	if name == "" || name == "coordinate" {
		if kernel := walk.NewBoxCoordinate(body, opts.Threads); kernel != nil {
			return kernel, nil
		}
	}
	switch name {
	case "":
		return fastestKernel(ctx, body, opts)
	case "coordinate":
		tuning, err := tune(ctx, body, opts)
		if err != nil {
			return nil, err
		}
		return walk.NewTunedCoordinate(body, tuning, opts.Threads), nil
	case "billiard":
		return walk.NewBilliard(ctx, body, opts.Threads)
	default:
		return nil, fault.Invalid("there is no polytope walk %q; choose billiard or coordinate", opts.Walk)
	}
}

// fastestKernel chooses between the two walks. A flight mixes about equally well
// on every rounded body, whereas a sweep can be held back by a few slow
// directions. So it tries sweeps wherever they could be the cheaper.
func fastestKernel(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
	tuning := sync.OnceValues(func() (walk.Tuning, error) { return tune(ctx, body, opts) })
	sweepsWin, err := checkpoint.Reuse(checkpoint.Record{Folder: opts.Checkpoint, Name: "walk"}, func() (bool, error) {
		if !billiard.Fits(body) {
			return true, nil
		}
		ess := float64(opts.request().ess())
		affordable := billiard.Cost(body, ess) / ess
		if affordable < leastSweepCost(body) {
			return false, nil
		}
		t, err := tuning()
		return sweepCost(t) < affordable, err
	})
	if err != nil {
		return nil, err
	}
	if !sweepsWin {
		return walk.NewBilliard(ctx, body, opts.Threads)
	}
	t, err := tuning()
	if err != nil {
		return nil, err
	}
	return walk.NewTunedCoordinate(body, t, opts.Threads), nil
}
