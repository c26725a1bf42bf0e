package sample

import (
	"cmp"
	"context"
	"math"

	"golang.org/x/sync/errgroup"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
)

// describedTarget prepares a region's walk and, meanwhile, studies its model: for what a
// run keeps of that, and for the removal of loops.
func describedTarget(ctx context.Context, region body.Region, opts Options, prepare func(context.Context, body.Region, Options) (Target, error)) (Target, error) {
	switch isLinear := region.Body == nil && region.System != nil; {
	case opts.Loopless && !isLinear:
		return Target{}, errLoopless
	case opts.Ranges && !isLinear:
		return Target{}, fault.Invalid("exact ranges need a model whose constraints are all linear")
	case region.System == nil:
		return prepare(ctx, region, opts)
	}
	studyCtx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var studying errgroup.Group
	var remover *polytope.LoopRemover
	var description polytope.Description
	studying.Go(func() (err error) {
		if err = region.System.Validate(); err == nil && opts.Loopless {
			remover, err = region.System.NewLoopRemover(studyCtx, opts.Measurements...)
		}
		if err == nil && !opts.Undescribed {
			description, err = describe(studyCtx, region.System, remover, opts)
		}
		return err
	})
	target, err := prepare(ctx, region, opts)
	if err != nil {
		giveUp()
	}
	if err = cmp.Or(err, studying.Wait()); err != nil {
		return Target{}, err
	}
	if target.Description = description; opts.Loopless {
		return withoutLoops(ctx, target, remover, opts.Threads)
	}
	return target, nil
}

// describe marks the fluxes that only artificial bounds hold under the law that is sampled.
func describe(ctx context.Context, system *polytope.System, remover *polytope.LoopRemover, opts Options) (polytope.Description, error) {
	describeLoops, artificial := system.DescribeLoops, 0.0
	if remover != nil {
		describeLoops = remover.Describe
	}
	if opts.Parsimony > 0 {
		artificial = math.Inf(1) // the law holds every flux
	}
	d, err := describeLoops(ctx, artificial)
	if err != nil {
		// The draws are worth having without their loops, which are then said to be unknown.
		d = system.Describe()
	}
	if !opts.Ranges {
		return d, nil
	}
	ranges, err := system.Ranges(ctx, polytope.RangeOptions{Threads: opts.Threads})
	return d.WithRanges(ranges), err
}
