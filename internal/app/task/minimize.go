package task

import (
	"context"
	"errors"
	"time"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/optimize"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// Minimize finds the least value of an expression over a region.
type Minimize struct {
	Common
	Region
	Of      string
	Options optimize.Options
}

// Run minimises over the model that inputs names.
func (t *Minimize) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if err := t.checkDrawsOutput(); err != nil {
		return nil, err
	}
	start := time.Now()
	r, err := t.load(ctx, inputs[0])
	if err != nil {
		return nil, err
	}
	objective, err := r.parse(ctx, "--of", t.Of)
	if err != nil {
		return nil, err
	}
	t.Options.Seed, t.Options.Threads, t.Options.Progress = t.Seed, t.Threads, t.Progress
	found, err := optimize.Minimize(ctx, r.Region, body.Function(convex.Define(objective)), t.Options)
	if found.Point == nil || err != nil && !errors.Is(err, carom.ErrNotConverged) {
		return nil, err
	}
	if failure := t.writePoint(ctx, r.System, found.Point); failure != nil {
		return nil, failure
	}
	summary := result.NewMinimum(r.System.Names(), objective.Variables(), found, err)
	summary.Seed, summary.Seconds, summary.Output = t.Seed, time.Since(start).Seconds(), t.Output
	return summary, err
}

// writePoint writes a point as the one draw from a body in which nothing varies.
func (t *Minimize) writePoint(ctx context.Context, system *polytope.System, point []float64) error {
	if t.Output == "" {
		return nil
	}
	target := sample.Target{Variables: system.Variables, Subject: sample.Subject{Model: system.Name, Law: "minimiser of " + t.Of}}
	for _, value := range point {
		target.Readouts = append(target.Readouts, polytope.Readout{Wall: -1, Offset: value})
	}
	run, err := sample.Walk(ctx, target, sample.Options{Draws: 1, Seed: t.Seed})
	if err != nil {
		return err
	}
	defer run.Close()
	return run.WriteFile(context.WithoutCancel(ctx), t.Output)
}
