package task

import (
	"context"

	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/survey"
)

// Diagnose judges a file of draws, from Carom or any other sampler.
type Diagnose struct{ Common }

// Run judges the file that inputs names.
func (t *Diagnose) Run(ctx context.Context, inputs []string) (result.Result, error) {
	run, err := draws.Read(ctx, inputs[0])
	if err != nil {
		return nil, err
	}
	s, err := survey.Of(ctx, run, t.Threads)
	if err != nil {
		return nil, err
	}
	if !s.Verdict.Converged {
		err = fault.NotConverged("%s has not converged: %s", inputs[0], s.Verdict.Reason)
	}
	return result.NewDiagnosis(s), err
}
