package sample

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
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
	return describedTarget(ctx, body.Region{System: system}, opts, polytopeTarget)
}

func polytopeTarget(ctx context.Context, region body.Region, opts Options) (Target, error) {
	if err := opts.validate(); err != nil {
		return Target{}, err
	}
	system := region.System.AsKeptIn(opts.Checkpoint)
	body, err := system.Round(ctx, polytope.RoundOptions{
		Density: opts.Density, Parsimony: opts.Parsimony, Measurements: opts.Measurements,
		Threads: opts.Threads, Progress: opts.Progress, Checkpoint: opts.Checkpoint,
		Projective: !strings.EqualFold(opts.Walk, "billiard"),
	})
	if err == nil {
		body, err = corrected(ctx, system, body, opts)
	}
	if err != nil {
		return Target{}, err
	}
	target := newPolytopeTarget(system, body)
	if body.Dimension() > 0 {
		opts.Progress.Report(carom.Progress{Stage: "setting up the walk"})
		target.Kernel, err = polytopeKernel(ctx, body, opts)
	}
	return target, err
}

func newPolytopeTarget(system *polytope.System, body *polytope.Rounded) Target {
	return Target{
		Variables: system.Variables, Readouts: body.Variables,
		Subject: Subject{
			Model: system.Name, Law: lawOf(body.Calibration), Calibration: body.Calibration,
			Dimension: body.Dimension() - body.Auxiliary, Notes: slices.Concat(system.Notes, body.Notes),
		},
	}
}

type polytopeWalk func(context.Context, *polytope.Rounded, Options) (walk.Kernel, error)

// polytopeWalks are the walks that have a fast form on a polytope. The one with no
// name is the default.
var polytopeWalks = map[string]polytopeWalk{
	"":           orBox(fastestKernel),
	"coordinate": orBox(tunedKernel),
	"billiard": func(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
		return walk.NewBilliard(ctx, body, opts.Threads)
	},
}

func polytopeKernel(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
	newKernel, known := polytopeWalks[strings.ToLower(opts.Walk)]
	if !known {
		names := slices.Sorted(maps.Keys(polytopeWalks))[1:]
		return nil, fault.Invalid("there is no polytope walk %q; choose %s", opts.Walk, strings.Join(names, " or "))
	}
	if body.Projection != nil {
		return tunedKernel(ctx, body, opts)
	}
	return newKernel(ctx, body, opts)
}

// orBox prefers moving one variable at a time, where that suits the body.
func orBox(other polytopeWalk) polytopeWalk {
	return func(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
		if kernel := walk.NewBoxCoordinate(body, opts.Threads); kernel != nil {
			return kernel, nil
		}
		return other(ctx, body, opts)
	}
}

func tunedKernel(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
	tuning, err := tune(ctx, body, opts)
	if err != nil {
		return nil, err
	}
	return walk.NewTunedCoordinate(body, tuning, opts.Threads), nil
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
