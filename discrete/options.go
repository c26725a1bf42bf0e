package discrete

import (
	"cmp"
	"math"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete/internal/sampler"
	"github.com/carom-mc/carom/internal/fault"
)

// Method is a way of finding an answer.
type Method string

// The methods. A result names the one that gave it.
const (
	// Auto is Exact where that fits in time and memory, and otherwise Sampling.
	Auto Method = ""
	// Exact eliminates the variables one at a time, and fails if a model is too
	// densely connected for that.
	Exact Method = "exact"
	// Sampling runs chains that redraw blocks and flip clusters, and tempers for
	// the total weight.
	Sampling Method = "sampling"
	// Tempering names a result of Sampling that all came from tempering: a count,
	// or marginals on which independent chains disagreed.
	Tempering Method = "tempering"
	// PlainGlauber and PlainMetropolis run single-site chains alone. They give no
	// log Z, and do not converge where such chains get stuck.
	PlainGlauber    Method = "glauber"
	PlainMetropolis Method = "metropolis"
)

// Options are the settings of [Infer] and of counting.
type Options struct {
	Method Method
	// Error is the standard error at which sampling stops: of every marginal in
	// [Infer], by default 0.0025, and of the log count, by default 0.05.
	Error float64
	// Draws is the number of random states to return, by default none.
	Draws int
	// Streamed leaves the draws of an exact answer to a [Stream], with no limit on their number.
	Streamed bool
	// Effort multiplies the work after which sampling gives up, which by default
	// takes about a minute of one core. With +Inf only the context ends a run.
	Effort float64

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

// maxDrawnValues limits the number of draws in memory times the number of variables.
const maxDrawnValues = 1 << 28

// The keys of the random streams, apart from the sampler's.
const (
	keyExactDraws = -1 - iota
	keyPerfectDraws
)

func (o Options) validate(variables int) error {
	switch {
	case !(o.Error >= 0) || math.IsInf(o.Error, 1):
		return fault.Invalid("the standard error to reach must be a positive number, not %v", o.Error)
	case !(o.Effort >= 0):
		return fault.Invalid("the effort must be a positive number, not %v", o.Effort)
	case o.Streamed && o.Draws >= 0:
		return nil
	default:
		return o.checkRoom(variables)
	}
}

func (o Options) checkRoom(variables int) error {
	if o.Draws < 0 || o.Draws > maxDrawnValues/variables {
		return fault.Invalid("the number of draws must be from 0 to %d for this model, not %d", maxDrawnValues/variables, o.Draws)
	}
	return nil
}

func (o Options) settings(defaultError float64) sampler.Settings {
	return sampler.Settings{
		Error: cmp.Or(o.Error, defaultError), Draws: o.Draws, Budget: cmp.Or(o.Effort, 1) * sampler.UsualBudget,
		Seed: o.Seed, Threads: o.Threads, Progress: o.Progress,
	}
}
