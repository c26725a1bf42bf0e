package task

import (
	"cmp"
	"context"
	"math"

	"golang.org/x/sync/errgroup"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// describedTarget prepares the walk and, meanwhile, what the file will keep of the model.
func (t *Sample) describedTarget(ctx context.Context, r *region) (target sample.Target, err error) {
	var description polytope.Description
	var describing errgroup.Group
	describing.Go(func() (err error) {
		description, err = t.describe(ctx, r)
		return err
	})
	target, err = t.target(ctx, r)
	err = cmp.Or(err, describing.Wait())
	target.Description = description
	return target, err
}

func (t *Sample) describe(ctx context.Context, r *region) (polytope.Description, error) {
	if t.inBatch && t.Output == "" && t.Shards == 0 {
		return polytope.Description{}, nil // nothing would keep it
	}
	d, err := t.describeLoops(ctx, r.System)
	if err != nil {
		// The draws are worth having without their loops, which the file then says are unknown.
		d = r.System.Describe()
	}
	if !t.ranges {
		return d, nil
	}
	if r.Body != nil {
		return d, fault.Invalid("--ranges needs a model whose constraints are all linear")
	}
	ranges, err := r.System.Ranges(ctx, polytope.RangeOptions{Threads: t.Threads})
	return d.WithRanges(ranges), err
}

// describeLoops marks the fluxes that only artificial bounds hold under the law that is sampled.
func (t *Sample) describeLoops(ctx context.Context, system *polytope.System) (polytope.Description, error) {
	if t.opts.Parsimony > 0 {
		return system.DescribeLoops(ctx, math.Inf(1))
	}
	d, err := system.DescribeLoops(ctx, 0)
	if err != nil || !t.opts.Loopless {
		return d, err
	}
	cycles, err := system.Loops(ctx)
	d.Variables = d.Of(system.Names())
	for j, isRemoved := range cycles {
		d.Variables[j].Loop = d.Variables[j].Loop && !isRemoved
	}
	return d, err
}
