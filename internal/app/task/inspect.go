package task

import (
	"context"

	"github.com/carom-mc/carom/internal/app/result"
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
	shape, err := r.inspect(ctx, t.roundOptions())
	return result.NewInspection(r.System, shape).Explain(err)
}
