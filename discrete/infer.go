package discrete

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/sampler"
	"github.com/carom-mc/carom/internal/fault"
)

// Posterior is the law of a model given evidence.
type Posterior struct {
	Method Method
	// Marginals holds the probability of each value of each variable, and Errors
	// their standard errors. Both are nil if no chain found a possible state.
	Marginals, Errors [][]float64
	// LogZ is the logarithm of the total weight of the states that agree with the
	// evidence: in a Bayesian network, of the evidence's probability. It and its
	// error are NaN where they were not found.
	LogZ, StandardError float64
	// Draws are independent if the method is Exact, and otherwise nearly so.
	Draws [][]int
	// Stream stands in for Draws if the method is Exact and [Options.Streamed] is set.
	Stream *Stream
	// MinESS and MaxRHat are the worst over the marginals that vary, taken on
	// means of batches of steps. They are zero if the method is Exact.
	MinESS, MaxRHat float64
	// Updates counts the single-site updates of the independent chains.
	Updates int64
}

var kernels = map[Method]sampler.Kernel{
	Auto: sampler.Joint, Sampling: sampler.Joint, PlainGlauber: sampler.Glauber, PlainMetropolis: sampler.Metropolis,
}

// Infer returns the marginals and the total weight of a model given evidence,
// which may be nil.
//
// The error matches carom.ErrNoAnswer if the evidence is proved impossible. It
// matches carom.ErrNotConverged, and comes with the last estimates, if the
// chains disagree or are too noisy when the effort is spent or ctx ends.
func Infer(ctx context.Context, m *Model, evidence Evidence, opts Options) (Posterior, error) {
	if err := validateQuery(m, evidence, opts); err != nil {
		return Posterior{}, err
	}
	p, err := infer(ctx, m, evidence, opts)
	if errors.Is(err, errImpossible) && len(evidence) > 0 {
		err = fault.NoAnswer("the evidence is impossible: every state that agrees with it has weight zero")
	}
	return p, stopped(ctx, err)
}

func validateQuery(m *Model, evidence Evidence, opts Options) error {
	if err := m.Validate(); err != nil {
		return err
	}
	for v, value := range evidence {
		if v < 0 || v >= len(m.Sizes) || value < 0 || value >= m.Sizes[v] {
			return fault.Invalid("the evidence gives variable %d the value %d, which the model does not have", v, value)
		}
	}
	if _, samples := kernels[opts.Method]; !samples && opts.Method != Exact {
		return fault.Invalid("the method should be exact, sampling, glauber or metropolis, not %q", opts.Method)
	}
	return opts.validate(len(m.Sizes))
}

func infer(ctx context.Context, m *Model, evidence Evidence, opts Options) (Posterior, error) {
	r, err := reduce(ctx, m, evidence)
	if err != nil {
		return Posterior{}, err
	}
	if opts.Method == Auto || opts.Method == Exact || len(r.Sizes) == 0 {
		if p, err := inferExactly(ctx, m, r, opts); !shouldSample(opts.Method, err) {
			return p, err
		}
	}
	if err := cmp.Or(checkTally(r.Graph), opts.checkRoom(len(m.Sizes))); err != nil {
		return Posterior{}, err
	}
	const defaultError = 0.0025
	name := func(place int) string { return m.Name(slices.Index(r.Place, place)) }
	e, err := sampler.Infer(ctx, r.Graph, kernels[opts.Method], opts.settings(defaultError), name)
	p := Posterior{
		Method: opts.Method, LogZ: e.LogZ, StandardError: e.StandardError,
		Draws: expandAll(r, e.Draws), MinESS: e.MinESS, MaxRHat: e.MaxRHat, Updates: e.Updates,
	}
	if e.Tempered {
		p.Method = Tempering
	} else if opts.Method == Auto {
		p.Method = Sampling
	}
	if e.Marginals != nil {
		p.Marginals, p.Errors = spread(m, r, e.Marginals, 1), spread(m, r, e.Errors, 0)
	}
	return p, err
}

// checkTally refuses a graph whose batch means would not fit in memory.
func checkTally(g *factor.Graph) error {
	if states := factor.Offsets(g.Sizes)[len(g.Sizes)]; states > MaxSampledStates {
		return fault.Invalid("the variables have %d states in all, over the limit of %d for sampling", states, MaxSampledStates)
	}
	return nil
}

func inferExactly(ctx context.Context, m *Model, r *factor.Reduced, opts Options) (Posterior, error) {
	e, err := eliminate(ctx, r.Graph, opts)
	if err != nil {
		return Posterior{}, err
	}
	marginals, err := e.pass.Marginals(ctx)
	if err != nil {
		return Posterior{}, err
	}
	draws, stream, err := e.stream(r, opts).deliver(ctx, opts)
	if err != nil {
		return Posterior{}, err
	}
	return Posterior{
		Method: Exact, LogZ: e.logZ(), Draws: draws, Stream: stream,
		Marginals: spread(m, r, marginals, 1), Errors: spread(m, r, make([]float64, len(marginals)), 0),
	}, nil
}

// spread lays out figures for the reduced graph's values by the model's own.
// The one value of a fixed variable gets certain, and a value ruled out gets 0.
func spread(m *Model, r *factor.Reduced, figures []float64, certain float64) [][]float64 {
	rows := make([][]float64, len(m.Sizes))
	for v, values := range r.Values {
		rows[v] = make([]float64, m.Sizes[v])
		if r.Place[v] < 0 {
			rows[v][values[0]] = certain
			continue
		}
		for _, value := range values {
			rows[v][value], figures = figures[0], figures[1:]
		}
	}
	return rows
}
