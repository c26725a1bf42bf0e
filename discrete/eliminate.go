package discrete

import (
	"context"
	"errors"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/jointree"
	"github.com/carom-mc/carom/internal/fault"
)

var (
	errTooWide    = fault.Invalid("the model is too densely connected for an exact answer")
	errImpossible = fault.NoAnswer("every state has weight zero")
)

// reduce returns the model's graph without what the evidence and the zeros settle. It fails
// with errImpossible or the error of ctx.
func reduce(ctx context.Context, m *Model, evidence Evidence) (*factor.Reduced, error) {
	r := factor.Reduce(ctx, m.Sizes, m.sources(), evidence)
	if ctx.Err() == nil && r == nil {
		return nil, errImpossible
	}
	return r, ctx.Err()
}

// elimination is a graph whose variables have all been summed out.
type elimination struct {
	graph *factor.Graph
	pass  jointree.Pass
}

// eliminate fails with errTooWide, errImpossible or the error of ctx.
func eliminate(ctx context.Context, g *factor.Graph, opts Options) (*elimination, error) {
	// Messages take 512 MiB at most, and as much again for marginals.
	const maxEntries, maxCost = 1 << 26, 1e10
	opts.Progress.Report(carom.Progress{Stage: "ordering variables"})
	order, fits := jointree.Order(ctx, g, maxEntries)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if !fits {
		return nil, errTooWide
	}
	tree := jointree.NewTree(g, order)
	if tree.Cost > maxCost {
		return nil, errTooWide
	}
	opts.Progress.Report(carom.Progress{Stage: "eliminating variables"})
	e := &elimination{graph: g}
	if possible := e.pass.Collect(ctx, tree, &g.Weights, nil); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if !possible {
		return nil, errImpossible
	}
	return e, nil
}

// shouldSample reports whether an attempt at elimination leaves the job to chains.
func shouldSample(method Method, err error) bool {
	return method == Auto && errors.Is(err, errTooWide)
}

func (e *elimination) logZ() float64 { return e.graph.LogScale + e.pass.LogTotal() }

func (e *elimination) stream(r *factor.Reduced, opts Options) *Stream {
	return &Stream{r, &e.pass, opts.Seed}
}

// stopped marks the error of a context that ended before there was any answer.
func stopped(ctx context.Context, err error) error {
	if err != nil && errors.Is(err, ctx.Err()) && !errors.Is(err, carom.ErrNotConverged) {
		return fault.NotConverged("stopped with no result: %w", context.Cause(ctx))
	}
	return err
}

func (m *Model) sources() []factor.Source {
	sources := make([]factor.Source, len(m.Factors))
	for i, f := range m.Factors {
		sources[i] = factor.Source{Scope: f.Scope, Weights: f.Table}
	}
	return sources
}

func expandAll(r *factor.Reduced, states [][]int) [][]int {
	for i, state := range states {
		states[i] = make([]int, len(r.Place))
		r.Expand(states[i], state)
	}
	return states
}
