package task

import (
	"context"
	"sync"

	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/sample"
)

// Inspect describes a model's region, or says why it is empty or unbounded.
type Inspect struct {
	Common
	Region
}

// Run inspects the model that inputs names.
func (t *Inspect) Run(ctx context.Context, inputs []string) (result.Result, error) {
	r, err := t.load(ctx, inputs[0])
	if err != nil {
		// An edit such as --fraction may be the first to find that there is no answer.
		return new(result.Inspection).Explain(err)
	}
	// The optimum is found beside the shape, and given up if there turns out to be none.
	var solving sync.WaitGroup
	defer solving.Wait()
	solvingCtx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	var optimum float64
	var failure error
	hasOptimum := r.Body == nil && len(r.System.Objective.Terms) > 0
	if hasOptimum {
		solving.Go(func() { optimum, _, failure = r.System.Optimize(solvingCtx) })
	}
	shape, err := sample.Inspect(ctx, r.Region, t.roundOptions())
	found := result.NewInspection(r.System, shape)
	if hasOptimum && shape != nil {
		if solving.Wait(); failure != nil && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		found.SetOptimum(r.System.Objective, optimum, failure)
	}
	return found.Explain(err)
}
