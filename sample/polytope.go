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
		Density: opts.Density, Threads: opts.Threads, Progress: opts.Progress, Checkpoint: opts.Checkpoint,
	})
	if err != nil {
		return Target{}, err
	}
	target := Target{
		Variables: system.Variables, Readouts: body.Variables,
		Subject: Subject{Model: system.Name, Dimension: body.Dimension(), Notes: slices.Concat(system.Notes, body.Notes)},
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
		return walk.NewCoordinate(body), nil
	case "billiard":
		return walk.NewBilliard(ctx, body, opts.Threads)
	default:
		return nil, fault.Invalid("there is no polytope walk %q; choose billiard or coordinate", opts.Walk)
	}
}

// fastestKernel chooses between the two walks. A flight mixes about equally well
// on every rounded body, whereas a sweep can be held back by a few slow
// directions. So it tries sweeps for as long as they could still be the cheaper.
func fastestKernel(ctx context.Context, body *polytope.Rounded, opts Options) (walk.Kernel, error) {
	coordinate := sync.OnceValue(func() walk.Kernel { return walk.NewCoordinate(body) })
	sweepsWin, err := checkpoint.Reuse(checkpoint.Record{Folder: opts.Checkpoint, Name: "walk"}, func() (bool, error) {
		affordable := billiard.BreakEvenSweeps(body)
		if fits := billiard.Fits(body); !fits || affordable < 0.5 {
			return !fits, nil
		}
		memory, err := Memory(ctx, Target{Kernel: coordinate(), Readouts: body.Variables}, int(affordable/2), Options{Threads: opts.Threads})
		return memory < affordable, err
	})
	switch {
	case err != nil:
		return nil, err
	case sweepsWin:
		return coordinate(), nil
	default:
		return walk.NewBilliard(ctx, body, opts.Threads)
	}
}
