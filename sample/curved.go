package sample

import (
	"cmp"
	"context"
	"slices"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/curved"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/polytope"
)

// curvedTarget prepares the sparse walk for a network that formulas cut. It reports
// false for any other region, which the dense walks take.
func curvedTarget(ctx context.Context, region body.Region, opts Options) (target Target, ok bool, err error) {
	uncut := region
	uncut.Body = nil
	density, isPolytope := uncut.AsPolytope()
	if region.Body == nil || !isPolytope || density != nil && opts.Density != nil || opts.Walk != "" {
		return Target{}, false, nil
	}
	if begun := begunWalk(opts.Checkpoint); begun != "" && begun != curved.Name {
		return Target{}, false, nil
	}
	if err := opts.validate(); err != nil {
		return Target{}, true, err
	}
	b, err := curved.New(ctx, region.System, convex.SetOf(region.Body), polytope.RoundOptions{
		Density: cmp.Or(density, opts.Density), Threads: opts.Threads, Progress: opts.Progress,
	})
	if b == nil {
		return Target{}, err != nil, err
	}
	if opts.suitsWideGroups(b.Coordinates()) {
		b.Widen()
	}
	system := region.System
	target = Target{
		Variables: system.Variables, Readouts: b.Readouts, restrictions: system.Notes,
		Subject: Subject{Model: system.Name, Dimension: b.Dimension, Notes: slices.Concat(system.Notes, b.Notes)},
	}
	if b.Dimension > 0 {
		target.Kernel = b
	}
	if density != nil {
		target.Law = "log-density " + region.LogDensity.Name
	}
	return target, true, nil
}
