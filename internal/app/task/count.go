package task

import (
	"context"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/heed"
)

// Count counts the independent sets or the colourings of a graph.
type Count struct {
	Discrete
	IndependentSets bool
	Colours         int
}

// Run counts on the graph that inputs names.
func (t *Count) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if t.IndependentSets == (t.Colours != 0) {
		return nil, fault.Invalid("say what to count: either --independent-sets or --colourings Q")
	}
	opts, err := t.options()
	if err != nil {
		return nil, err
	}
	g, err := heed.Do(ctx, func() (*graph.Graph, error) { return graphs.ReadFile(inputs[0]) })
	if err != nil {
		return nil, err
	}
	r := &result.Count{Vertices: g.Vertices, Edges: len(g.Edges), Colours: t.Colours}
	var found discrete.Count
	if t.IndependentSets {
		found, err = discrete.CountIndependentSets(ctx, g, opts)
	} else {
		found, err = discrete.CountColourings(ctx, g, t.Colours, opts)
	}
	if found.Method == discrete.Auto {
		return nil, err
	}
	r.LogCount, r.StandardError = result.Number(found.LogCount), result.Number(found.StandardError)
	r.ExactDraws = found.ExactDraws && opts.Draws > 0
	r.DiscreteRun, err = t.finish(ctx, inputs[0], found.Method, stateTable{g.Vertices, g.Name, found.Draws, found.Stream, opts.Draws}, err)
	if r.States != nil {
		r.Names = g.Names
	}
	return r, err
}
