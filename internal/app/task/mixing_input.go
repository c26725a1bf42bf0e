package task

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/bif"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/format/matrixmarket"
	"github.com/carom-mc/carom/format/transitions"
	"github.com/carom-mc/carom/format/uai"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/markov"
)

// Chain says how a file becomes a chain.
type Chain struct {
	// Given reports whether the user gave a flag.
	Given func(flag string) bool

	Kind                                            string
	Transpose, Graph, Lazy, Metropolis, Independent bool
	Colours                                         int
	Fugacity, Beta                                  float64
}

func (f *Chain) update() markov.Update {
	if f.Metropolis {
		return markov.Metropolis
	}
	return markov.Glauber
}

// load returns a file's chain, and the model behind it if there is one.
func (f *Chain) load(ctx context.Context, path string) (chain *markov.Chain, model *discrete.Model, err error) {
	build, model, err := f.read(path)
	if err != nil {
		return nil, nil, err
	}
	if model != nil {
		chain, err = markov.OfModel(ctx, model, f.update())
	} else if err = f.refuse("a discrete model", "metropolis"); err == nil {
		chain, err = build()
	}
	if err != nil {
		return nil, model, fmt.Errorf("%s: %w", path, err)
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

// read returns a file's model, or else the way to build its chain.
func (f *Chain) read(path string) (build func() (*markov.Chain, error), model *discrete.Model, err error) {
	graphFlags := []string{"graph", "colourings", "independent-sets", "ising"}
	notGraph, notMatrix := f.refuse("a graph", graphFlags...), f.refuse("a matrix", "kind", "transpose")
	if !f.Independent && f.Given("fugacity") {
		return nil, nil, f.refuse("--independent-sets", "fugacity")
	}
	var matrix markov.Matrix
	switch extension := input.Extension(path); {
	case extension == ".uai":
		model, err = uai.ReadFile(path)
		return nil, model, cmp.Or(notGraph, notMatrix, err)
	case extension == ".bif":
		model, err = bif.ReadFile(path)
		return nil, model, cmp.Or(notGraph, notMatrix, err)
	case extension == ".mtx" || extension == ".mm":
		matrix, err = input.Read(path, matrixmarket.Read)
	case notMatrix != nil || notGraph == nil && (extension == ".csv" || extension == ".tsv"):
		matrix, err = input.Read(path, transitions.Read)
	default:
		g, err := graphs.ReadFile(path)
		if notGraph == nil && (extension == ".txt" || extension == ".dat") {
			if grid, ok := asMatrix(path, g); ok {
				return func() (*markov.Chain, error) { return markov.New(grid, "") }, nil, nil
			}
		}
		if err != nil {
			return nil, nil, err
		}
		model, err = f.modelOn(g)
		return func() (*markov.Chain, error) { return markov.RandomWalk(g) }, model, err
	}
	if f.Transpose {
		matrix = matrix.T()
	}
	return func() (*markov.Chain, error) { return markov.New(matrix, markov.Kind(strings.ToLower(f.Kind))) }, nil, cmp.Or(notGraph, err)
}

// asMatrix reads a text file as the square of numbers that NumPy or MATLAB saves,
// given the graph that it was read as, or nil. Up to three rows could be either,
// and count as a matrix only if they would give a vertex a fraction for a name.
func asMatrix(path string, g *graph.Graph) (markov.Matrix, bool) {
	isFraction := func(name string) bool {
		_, notNumber := strconv.ParseFloat(name, 64)
		return notNumber == nil && strings.Contains(name, ".")
	}
	if g != nil && !slices.ContainsFunc(g.Names, isFraction) {
		return markov.Matrix{}, false
	}
	m, err := input.Read(path, transitions.Read)
	return m, err == nil && m.Rows == nil && (m.Order > 3 || slices.ContainsFunc(m.Values, func(x float64) bool { return x != math.Trunc(x) }))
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
