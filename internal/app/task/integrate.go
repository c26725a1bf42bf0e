package task

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/volume"
)

// Integrate finds the mean and the integral of an expression over a region.
type Integrate struct {
	Volume
	Law      NormalLaw
	Of       string
	MeanOnly bool
}

// Run integrates over the model that inputs names.
func (t *Integrate) Run(ctx context.Context, inputs []string) (result.Result, error) {
	start := time.Now()
	if t.Of == "" {
		return nil, fault.Invalid("say what to integrate, as in --of 'x^2'")
	}
	if t.MeanOnly && t.Checkpoint != "" {
		return nil, fault.Invalid("--checkpoint keeps the volume's run, which --mean-only skips")
	}
	r, err := t.prepare(ctx, inputs[0])
	if err == nil {
		err = t.Law.weigh(ctx, r)
	}
	if err != nil {
		return nil, err
	}
	mean, verdict := t.average(ctx, r)
	if mean == nil {
		return nil, verdict
	}
	s := result.NewIntegral(t.Of, mean)
	if !t.MeanOnly {
		found, err := t.measure(ctx, r)
		switch {
		case found != nil:
			s.IntegralPart = result.NewIntegralPart(mean.Integral(found), found, t.measureName(r))
		case ctx.Err() != nil:
			err = fault.NotConverged("stopped with no volume, and so no integral: %w", context.Cause(ctx))
		case !errors.Is(err, carom.ErrNotConverged):
			return nil, err
		}
		if verdict == nil && err != nil {
			s.Converged, s.Reason = false, err.Error()
		}
		verdict = cmp.Or(verdict, err)
	}
	s.Seed, s.Seconds = t.Seed, time.Since(start).Seconds()
	return t.store(s, verdict)
}

func (t *Integrate) average(ctx context.Context, r *region) (*volume.Average, error) {
	of, err := r.parse(ctx, "--of", t.Of)
	if err != nil {
		return nil, err
	}
	return volume.BodyMean(ctx, r.Region, body.Function(convex.Define(of)), t.Options)
}
