package task

import (
	"cmp"
	"context"
	"time"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/volume"
)

// Volume measures a region's volume or area, or the integral of its density.
type Volume struct {
	Common
	Region
	Options volume.Options
	Surface bool
}

// Run measures the model that inputs names.
func (t *Volume) Run(ctx context.Context, inputs []string) (result.Result, error) {
	start := time.Now()
	r, err := t.prepare(ctx, inputs[0])
	if err != nil {
		return nil, err
	}
	found, err := t.measure(ctx, r)
	if found == nil {
		return nil, err
	}
	summary := result.NewVolume(found, t.measureName(r))
	summary.Model, summary.Seed, summary.Seconds = r.System.Name, t.Seed, time.Since(start).Seconds()
	return t.store(summary, err)
}

// prepare checks the settings and reads the region.
func (t *Volume) prepare(ctx context.Context, path string) (*region, error) {
	o := &t.Options
	o.Seed, o.Threads, o.Progress, o.Checkpoint = t.Seed, t.Threads, t.Progress, t.Checkpoint
	if err := cmp.Or(t.checkResultOutput(), o.Validate()); err != nil {
		return nil, err
	}
	return t.load(ctx, path)
}

// measure finds a region's volume or area, or the integral of its density.
func (t *Volume) measure(ctx context.Context, r *region) (*volume.Result, error) {
	if t.Surface {
		return volume.BodySurface(ctx, r.Region, t.Options)
	}
	return volume.Body(ctx, r.Region, t.Options)
}

func (t *Volume) measureName(r *region) string {
	switch {
	case t.Surface:
		return "area"
	case r.LogDensity.Value != nil:
		return "integral of the density"
	default:
		return "volume"
	}
}
