package task

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/chains"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/heed"
	"github.com/carom-mc/carom/markov"
)

// Chain says how a file becomes a chain.
type Chain struct {
	// Given reports whether the user gave a flag.
	Given func(flag string) bool

	Kind                                                        string
	Transpose, Trajectory, Graph, Lazy, Metropolis, Independent bool
	Colours                                                     int
	Fugacity, Beta                                              float64
}

func (f *Chain) update() markov.Update {
	if f.Metropolis {
		return markov.Metropolis
	}
	return markov.Glauber
}

// load returns a file's chain, and the model behind it if there is one.
func (f *Chain) load(ctx context.Context, paths []string) (chain *markov.Chain, model *discrete.Model, err error) {
	source, err := heed.Do(ctx, func() (chains.Source, error) { return f.read(paths) })
	if err != nil {
		return nil, nil, err
	}
	if chain, model = source.Matrix, source.Model; model != nil {
		chain, err = markov.OfModel(ctx, model, f.update())
	} else if err = f.refuse("a discrete model", "metropolis"); err == nil && chain == nil {
		chain, err = heed.Do(ctx, func() (*markov.Chain, error) { return markov.RandomWalk(source.Graph) })
	}
	if err != nil {
		return nil, model, fmt.Errorf("%s: %w", paths[0], err)
	}
	if f.Lazy {
		chain = chain.Lazy()
	}
	return chain, model, nil
}

// refuse fails if a flag was given that only another sort of input can use.
func (f *Chain) refuse(sort string, flags ...string) error {
	if k := slices.IndexFunc(flags, f.Given); k >= 0 {
		return fault.Invalid("--%s is for %s", flags[k], sort)
	}
	return nil
}

// read returns what a file holds, with the model that the flags put on a graph.
func (f *Chain) read(paths []string) (chains.Source, error) {
	if f.Trajectory {
		if err := f.refuse("another sort of input than --trajectory", "kind", "graph", "colourings", "independent-sets", "ising", "fugacity"); err != nil {
			return chains.Source{}, err
		}
		chain, err := chains.ReadSequences(paths, f.Transpose)
		return chains.Source{Matrix: chain}, err
	}
	if len(paths) > 1 {
		return chains.Source{}, fault.Invalid("give one chain, not %d; several files of observed states are read with --trajectory", len(paths))
	}
	notGraph, notMatrix := f.refuse("a graph", "graph", "colourings", "independent-sets", "ising"), f.refuse("a matrix", "kind", "transpose")
	if !f.Independent && f.Given("fugacity") {
		return chains.Source{}, f.refuse("--independent-sets", "fugacity")
	}
	source, err := chains.ReadFile(paths[0], chains.Options{Kind: markov.Kind(strings.ToLower(f.Kind)), Transpose: f.Transpose, Graph: notGraph != nil})
	switch {
	case err != nil:
	case source.Graph != nil:
		source.Model, err = f.modelOn(source.Graph)
	case source.Model != nil:
		err = cmp.Or(notGraph, notMatrix)
	default:
		err = notGraph
	}
	return source, err
}

func (f *Chain) modelOn(g *graph.Graph) (*discrete.Model, error) {
	switch {
	case f.Given("colourings") && (f.Colours < 1 || f.Colours > discrete.MaxColours):
		return nil, fault.Invalid("--colourings takes from 1 to %d colours", discrete.MaxColours)
	case !(f.Fugacity > 0):
		return nil, fault.Invalid("--fugacity must be above 0")
	case f.Given("colourings"):
		return discrete.Colourings(g, f.Colours), nil
	case f.Independent:
		return discrete.IndependentSets(g, f.Fugacity), nil
	case f.Given("ising"):
		return discrete.Ising(g, f.Beta, 0), nil
	}
	return nil, nil
}
