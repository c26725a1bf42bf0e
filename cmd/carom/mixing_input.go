package main

import (
	"cmp"
	"context"
	"encoding/csv"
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
	"github.com/carom-mc/carom/internal/suggest"
	"github.com/carom-mc/carom/markov"
)

// chainFlags say how a file becomes a chain.
type chainFlags struct {
	given func(flag string) bool

	kind                                            string
	transpose, graph, lazy, metropolis, independent bool
	colours                                         int
	fugacity, beta                                  float64
}

func (f *chainFlags) addChainFlags(c *command) {
	flags := c.Flags()
	f.given = flags.Changed
	flags.StringVar(&f.kind, "kind", "", "what a matrix holds: transitions, counts or rates (default: whichever fits)")
	flags.BoolVar(&f.transpose, "transpose", false, "a matrix's columns are the states moved from")
	flags.BoolVar(&f.graph, "graph", false, "read a .csv or .tsv as a list of undirected edges")
	flags.BoolVar(&f.lazy, "lazy", false, "stay put half the time")
	flags.IntVar(&f.colours, "colourings", 0, "the chain on a graph's proper colourings with `Q` colours")
	flags.BoolVar(&f.independent, "independent-sets", false, "the chain on a graph's independent sets")
	flags.Float64Var(&f.fugacity, "fugacity", 1, "weight of each vertex in an independent set")
	flags.Float64Var(&f.beta, "ising", 0, "the chain of the Ising model on a graph at inverse temperature `BETA`")
	flags.BoolVar(&f.metropolis, "metropolis", false, "update a model by Metropolis proposals rather than Glauber's redraws")
	c.MarkFlagsMutuallyExclusive("colourings", "independent-sets", "ising")
}

func (f *chainFlags) update() markov.Update {
	if f.metropolis {
		return markov.Metropolis
	}
	return markov.Glauber
}

// load returns a file's chain, and the model behind it if there is one.
func (f *chainFlags) load(ctx context.Context, path string) (chain *markov.Chain, model *discrete.Model, err error) {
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
	if f.lazy {
		chain = chain.Lazy()
	}
	return chain, model, nil
}

// refuse fails if a flag was given that only another sort of input can use.
func (f *chainFlags) refuse(sort string, flags ...string) error {
	if k := slices.IndexFunc(flags, f.given); k >= 0 {
		return fault.Invalid("--%s is for %s", flags[k], sort)
	}
	return nil
}

// read returns a file's model, or else the way to build its chain.
func (f *chainFlags) read(path string) (build func() (*markov.Chain, error), model *discrete.Model, err error) {
	graphFlags := []string{"graph", "colourings", "independent-sets", "ising"}
	notGraph, notMatrix := f.refuse("a graph", graphFlags...), f.refuse("a matrix", "kind", "transpose")
	if !f.independent && f.given("fugacity") {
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
	if f.transpose {
		matrix = matrix.T()
	}
	return func() (*markov.Chain, error) { return markov.New(matrix, markov.Kind(strings.ToLower(f.kind))) }, nil, cmp.Or(notGraph, err)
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

func (f *chainFlags) modelOn(g *graph.Graph) (*discrete.Model, error) {
	switch {
	case f.given("colourings") && (f.colours < 1 || f.colours > discrete.MaxColours):
		return nil, fault.Invalid("--colourings takes from 1 to %d colours", discrete.MaxColours)
	case !(f.fugacity > 0):
		return nil, fault.Invalid("--fugacity must be above 0")
	case f.given("colourings"):
		return discrete.Colourings(g, f.colours), nil
	case f.independent:
		return discrete.IndependentSets(g, f.fugacity), nil
	case f.given("ising"):
		return discrete.Ising(g, f.beta, 0), nil
	}
	return nil, nil
}

// findStates turns the flags that name states into options, and returns the targets.
func (m *mixingCommand) findStates(chain *markov.Chain) (targets []int, err error) {
	if m.start == "" && m.set == "" && m.target == "" {
		return nil, nil
	}
	names := stateNames(allNames(chain))
	if m.options.Start, err = names.law(m.start); err != nil {
		return nil, fault.Invalid("--start: %w", err)
	}
	if m.options.Set, err = names.list(m.set); err != nil {
		return nil, fault.Invalid("--set: %w", err)
	}
	if targets, err = names.list(m.target); err != nil {
		return nil, fault.Invalid("--target: %w", err)
	}
	return targets, nil
}

// stateNames finds states by the names that a user types.
type stateNames []string

func (n stateNames) find(name string) (int, error) {
	if state := slices.Index(n, name); state >= 0 {
		return state, nil
	}
	return 0, fmt.Errorf("no state is named %q%s", name, cmp.Or(suggest.Hint(name, n), fmt.Sprintf("; the first is %q", n[0])))
}

// split cuts a list at its commas, unless the whole of it names a state.
func (n stateNames) split(text string) ([]string, error) {
	if slices.Contains(n, text) {
		return []string{text}, nil
	}
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	return reader.Read()
}

func (n stateNames) list(text string) (states []int, err error) {
	if text == "" {
		return nil, nil
	}
	items, err := n.split(text)
	for _, item := range items {
		state, err := n.find(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	return states, err
}

// law reads "uniform", or a list of states that may each have "=weight".
func (n stateNames) law(text string) ([]float64, error) {
	if text == "" {
		return nil, nil
	}
	if strings.EqualFold(text, "uniform") && !slices.Contains(n, text) {
		return slices.Repeat([]float64{1}, len(n)), nil
	}
	law := make([]float64, len(n))
	items, err := n.split(text)
	for _, item := range items {
		name, weight := strings.TrimSpace(item), 1.0
		if at := strings.LastIndex(name, "="); at >= 0 && !slices.Contains(n, name) {
			if weight, err = strconv.ParseFloat(strings.TrimSpace(name[at+1:]), 64); err != nil {
				return nil, fmt.Errorf("%q does not end in a weight", item)
			}
			name = strings.TrimSpace(name[:at])
		}
		state, err := n.find(name)
		if err != nil {
			return nil, err
		}
		law[state] += weight
	}
	return law, err
}
