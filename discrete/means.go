package discrete

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// Chain begins a Markov chain on a random stream. Each call of next makes one
// step and returns the state, which the step after may overwrite.
//
// Starts should be random and far apart, or a trapped chain will not show.
type Chain[S any] func(rng *rand.Rand) (next func() S)

// MeanOptions are the settings of [Means].
type MeanOptions struct {
	// ESS is the least effective sample size to reach, by default 1,000.
	ESS int
	// Chains is the number of chains, by default 8.
	Chains int
	// MaxSteps is the length at which a chain gives up, by default ten million.
	MaxSteps int

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

// Means runs copies of a chain until they agree on every quantity and each has
// its effective sample size, and returns the statistics of each quantity.
//
// The run goes in rounds that double in length, and reports the last. If it does
// not converge, or no quantity ever changes, the error matches
// carom.ErrNotConverged. The quantities are called from several goroutines.
func Means[S any](ctx context.Context, chain Chain[S], quantities []func(S) float64, opts MeanOptions) ([]diagnose.Stats, error) {
	if len(quantities) == 0 || min(opts.ESS, opts.Chains, opts.MaxSteps) < 0 {
		return nil, fault.Invalid("there must be a quantity to measure, and no setting may be negative")
	}
	ess, maxSteps := cmp.Or(opts.ESS, 1000), cmp.Or(opts.MaxSteps, 10_000_000)
	chains := make([]func() S, cmp.Or(opts.Chains, 8))
	for i := range chains {
		chains[i] = chain(random.New(opts.Seed, i))
	}
	var stats []diagnose.Stats
	length := max(128, 3*ess/len(chains))
	for spacing := 1; ; spacing *= 2 {
		latest, err := measure(ctx, chains, quantities, length, spacing, opts.Threads)
		if err != nil {
			return stats, fault.NotConverged("%w", context.Cause(ctx))
		}
		stats = latest
		verdict := diagnose.Judge(stats, len(chains), length)
		lack := lacking(verdict, float64(ess))
		if lack == "" {
			return stats, nil
		}
		if 4*spacing*length > maxSteps {
			return stats, fault.NotConverged("the limit on steps was reached, and %s", lack)
		}
		opts.Progress.Report(carom.Progress{Stage: "sampling", Done: min(verdict.MinESS/float64(ess), 1), Detail: lack})
	}
}

// measure warms the chains up, then records length states of each, spaced apart.
func measure[S any](ctx context.Context, chains []func() S, quantities []func(S) float64, length, spacing, threads int) ([]diagnose.Stats, error) {
	series := make([][][]float64, len(quantities))
	for q := range series {
		series[q] = make([][]float64, len(chains))
	}
	err := parallel.For(ctx, threads, len(chains), func(_, i int) error {
		for step := -length * spacing / 4; step < length*spacing && ctx.Err() == nil; step++ {
			if x := chains[i](); step >= 0 && step%spacing == 0 {
				for q, quantity := range quantities {
					series[q][i] = append(series[q][i], quantity(x))
				}
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	stats, analyzers := make([]diagnose.Stats, len(series)), make([]diagnose.Analyzer, parallel.Workers(threads, len(series)))
	parallel.Each(threads, len(series), func(w, q int) { stats[q] = analyzers[w].Of(series[q]) })
	return stats, nil
}

// lacking says why a round is not enough, or returns "".
func lacking(verdict diagnose.Verdict, ess float64) string {
	switch {
	case !verdict.Converged:
		return fmt.Sprintf("on quantity %d, %s", verdict.Worst, verdict.Reason)
	case verdict.Worst < 0:
		return "no quantity has changed"
	case verdict.MinESS < ess:
		return fmt.Sprintf("quantity %d has an effective sample size of %.0f", verdict.Worst, verdict.MinESS)
	default:
		return ""
	}
}
