package task

import (
	"cmp"
	"context"
	"time"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/normal"
)

// Probability finds a normal law's probability of a model's region.
type Probability struct {
	Common
	Region
	Law     NormalLaw
	Options normal.Options
}

// Run weighs the model that inputs names.
func (t *Probability) Run(ctx context.Context, inputs []string) (result.Result, error) {
	start, o := time.Now(), &t.Options
	o.Seed, o.Threads, o.Progress = t.Seed, t.Threads, t.Progress
	if err := cmp.Or(t.checkResultOutput(), o.Validate()); err != nil {
		return nil, err
	}
	r, err := t.load(ctx, inputs[0])
	if err != nil {
		return nil, err
	}
	law, err := t.Law.read(ctx, r)
	if err != nil {
		return nil, err
	}
	found, err := law.RegionProbability(ctx, r.Region, t.Options)
	if found == nil {
		return nil, err
	}
	summary := result.NewProbability(found, law.Rank())
	summary.Model, summary.Seed, summary.Seconds = r.System.Name, t.Seed, time.Since(start).Seconds()
	return t.store(summary, err)
}
