package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/carom-mc/carom/discrete/anneal"
	"github.com/carom-mc/carom/format/coo"
	"github.com/carom-mc/carom/format/draws"
	"github.com/carom-mc/carom/format/graphs"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/app/result"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/fileio/input"
	"github.com/carom-mc/carom/internal/run/heed"
)

// Anneal looks for a maximum cut or a ground state.
type Anneal struct {
	Common
	Options anneal.Options
	Target  Optional
	// Ising and QUBO say how a coordinate file is read.
	Ising, QUBO bool
}

// Run anneals the problem that inputs names.
func (t *Anneal) Run(ctx context.Context, inputs []string) (result.Result, error) {
	if err := t.checkDrawsOutput(); err != nil {
		return nil, err
	}
	var kind coo.Kind
	g, err := heed.Do(ctx, func() (g *graph.Graph, err error) {
		kind, g, err = t.readProblem(inputs[0])
		return g, err
	})
	if err != nil {
		return nil, err
	}
	t.Options.Seed, t.Options.Threads, t.Options.Progress, t.Options.Endless = t.Seed, t.Threads, t.Progress, t.TimeLimited
	if t.Target.Given {
		t.Options.Target = &t.Target.Value
	}
	found, verdict := solvers[kind](ctx, g, t.Options)
	if found.Assignment == nil {
		return nil, verdict
	}
	r := result.NewAnnealing(kind, g, found, verdict == nil, t.Seed)
	if t.Output == "" {
		return r, verdict
	}
	info := draws.Info{Converged: verdict == nil, Walk: "annealing", Model: inputs[0]}
	if verdict != nil {
		info.Reason = verdict.Error()
	}
	r.Output, verdict = t.writeStates(ctx, stateTable{variables: g.Vertices, name: g.Name, states: [][]int{found.Assignment}}, info, verdict)
	return r, verdict
}

var solvers = map[coo.Kind]func(context.Context, *graph.Graph, anneal.Options) (anneal.Result, error){
	result.MaxCut: anneal.MaxCut, coo.Ising: anneal.Ising, coo.QUBO: anneal.QUBO,
}

func (t *Anneal) readProblem(path string) (coo.Kind, *graph.Graph, error) {
	asked := coo.Unstated
	switch {
	case t.Ising:
		asked = coo.Ising
	case t.QUBO:
		asked = coo.QUBO
	case !slices.Contains([]string{".ising", ".qubo", ".coo"}, input.Extension(path)):
		g, err := graphs.ReadFile(path)
		if err == nil && slices.ContainsFunc(g.Edges, func(e graph.Edge) bool { return e.U == e.V }) {
			err = fault.Invalid("%s: a vertex is joined to itself, which no cut can use; if that is a linear term, add --ising or --qubo", path)
		}
		return result.MaxCut, g, err
	}
	switch p, err := coo.ReadFile(path); {
	case err != nil:
		return "", nil, err
	case p.Kind == coo.Unstated && asked == coo.Unstated:
		return "", nil, fault.Invalid("%s: the file does not say which values its variables take; add --ising or --qubo", path)
	case p.Kind != coo.Unstated && asked != coo.Unstated && p.Kind != asked:
		return "", nil, fault.Invalid("%s: the file is marked as %s, but --%s was given", path, p.Kind, asked)
	default:
		return cmp.Or(p.Kind, asked), p.Terms, nil
	}
}
