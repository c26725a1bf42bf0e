package sample

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/surface"
	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/walk"
)

const coneWalk = "cone"

// Boundary draws from the boundary of a region within its affine hull, uniformly
// by surface area in the region's own coordinates. The walk may be billiard or
// shake-and-bake, and on a polytope also cone, which is the default for a sparse one.
func Boundary(ctx context.Context, region body.Region, opts Options) (*Run, error) {
	return prepareAndWalk(ctx, opts, func() (Target, error) { return BoundaryTarget(ctx, region, opts) })
}

// BoundaryTarget is to [Boundary] as [BodyTarget] is to [Body].
func BoundaryTarget(ctx context.Context, region body.Region, opts Options) (Target, error) {
	if opts.Loopless {
		return Target{}, errLoopless
	}
	return describedTarget(ctx, region, opts, boundaryTarget)
}

func boundaryTarget(ctx context.Context, region body.Region, opts Options) (target Target, err error) {
	if takesCones(region, opts) {
		target, err = coneTarget(ctx, region.System, opts)
	}
	if err == nil && target.Kernel == nil {
		target, err = chartTarget(ctx, region, opts, boundaryWalks)
	}
	target.Law = "boundary"
	return target, err
}

// takesCones is false for a checkpoint that another walk began.
func takesCones(region body.Region, opts Options) bool {
	if density, ok := region.AsPolytope(); !ok || density != nil || opts.Density != nil {
		return false
	}
	if name := cmp.Or(opts.Walk, begunWalk(opts.Checkpoint)); name != "" {
		return strings.EqualFold(name, coneWalk)
	}
	// Sweeps are cheap enough to wait for only where a variable is in few rows.
	const fewRows = 20
	entries := 0
	for _, row := range region.System.Rows {
		entries += len(row.Terms)
	}
	return entries <= fewRows*len(region.System.Variables)
}

// coneTarget has no kernel where the body does not suit the cone walk.
func coneTarget(ctx context.Context, system *polytope.System, opts Options) (Target, error) {
	if err := opts.validate(); err != nil {
		return Target{}, err
	}
	system = system.AsKeptIn(opts.Checkpoint)
	rounded, err := system.Round(ctx, polytope.RoundOptions{Threads: opts.Threads, Progress: opts.Progress, Checkpoint: opts.Checkpoint})
	if err != nil || rounded.Dimension() < 2 {
		return Target{}, err
	}
	cones, err := surface.NewCones(ctx, system, rounded)
	if opts.Walk == "" && (errors.Is(err, linprog.ErrPrecision) || errors.Is(err, simplex.ErrPrecision)) {
		return Target{}, nil
	} else if err != nil {
		return Target{}, err
	}
	// A draw waits for many sweeps, which repays more tuning.
	const sweepsPerDraw = 30
	opts.ESS = sweepsPerDraw * opts.request().ess()
	tuning, err := tune(ctx, rounded, opts)
	if err != nil {
		return Target{}, err
	}
	target := newPolytopeTarget(system, rounded)
	target.Kernel = walk.NewCone(rounded, tuning, cones, opts.Threads)
	return target, nil
}
