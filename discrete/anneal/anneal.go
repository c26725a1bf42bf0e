package anneal

import (
	"context"
	"math"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/dd"
)

// Options are the settings of a search. By default it makes runs of growing
// length, for a few seconds' work at most on thousands of variables.
type Options struct {
	// Sweeps fixes the length of every run, and Runs their number.
	Sweeps, Runs int
	// Endless makes runs until the context's deadline, which is then no error.
	Endless bool
	// Target, unless nil, ends the search at a value that is at least as good. If
	// none is found the error matches carom.ErrNotConverged.
	Target *float64

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

// Result is the best state that a search found.
type Result struct {
	// Value is the weight of the cut, or the energy.
	Value      float64
	Assignment []int
	// Runs holds the best value of each independent run, and Hits counts those that
	// reached Value. Many hits are a sign, not a proof, that there is nothing better.
	Runs []float64
	Hits int
	// Updates counts the flips that were offered, over all replicas.
	Updates int64
	// Trace follows the first run that reached Value.
	Trace []Stage
}

// Stage is a run's progress after its sweeps at one temperature.
type Stage struct {
	// Sweeps counts from the start of the run.
	Sweeps int
	// Temperature, Best (so far) and Mean (over the replicas) are in the units of Value.
	Temperature, Best, Mean float64
}

// MaxCut splits the vertices into sides 0 and 1 so that the edges between them
// weigh most. Weights may be negative.
func MaxCut(ctx context.Context, g *graph.Graph, opts Options) (Result, error) {
	if err := validate(g, opts); err != nil {
		return Result{}, err
	}
	p := problem{system: newSystem(g, 0.5), graph: g, sign: -1}
	p.term = func(_ bool, u, v int) int { return u ^ v }
	return p.solve(ctx, opts)
}

// Ising assigns spins s of -1 and +1 to minimise the sum of w s(u) s(v) over the
// edges and of w s(v) over the loops, which stand for fields.
func Ising(ctx context.Context, g *graph.Graph, opts Options) (Result, error) {
	if err := validate(g, opts); err != nil {
		return Result{}, err
	}
	p := problem{system: isingSystem(g), graph: g, sign: 1, down: -1, term: product}
	return p.solve(ctx, opts)
}

// QUBO assigns bits x to minimise the sum of w x(u) x(v) over all edges. A loop
// is thus a linear term.
func QUBO(ctx context.Context, g *graph.Graph, opts Options) (Result, error) {
	if err := validate(g, opts); err != nil {
		return Result{}, err
	}
	// With x = (1 + s)/2, a product is (1 + s + s' + s s')/4.
	p := problem{system: newSystem(g, 0.25), graph: g, sign: 1, term: product}
	for _, e := range g.Edges {
		p.addField(e.U, e.Weight/4)
		p.addField(e.V, e.Weight/4)
	}
	return p.solve(ctx, opts)
}

func product(loop bool, u, v int) int {
	if loop {
		return u
	}
	return u * v
}

func validate(g *graph.Graph, opts Options) error {
	if err := g.Validate(); err != nil {
		return err
	}
	const maxWeight = 1e290
	for _, e := range g.Edges {
		if math.Abs(e.Weight) > maxWeight {
			return fault.Invalid("the weight %g is beyond the limit of %g", e.Weight, maxWeight)
		}
	}
	if opts.Sweeps < 0 || opts.Sweeps > maxSweeps || opts.Runs < 0 {
		return fault.Invalid("a run has from 1 to %d sweeps, and the number of runs must be positive", maxSweeps)
	}
	if opts.Target != nil && math.IsNaN(*opts.Target) {
		return fault.Invalid("the target is not a number")
	}
	return nil
}

// problem ties a user's objective to a system. Its score, which is sign times the
// objective, is a constant plus the system's energy.
type problem struct {
	*system
	graph *graph.Graph
	sign  float64
	// members, unless nil, has the place of each variable in the system.
	members []member
	// down is the value that a spin of -1 stands for.
	down int
	// term is what multiplies an edge's weight in the objective.
	term func(loop bool, u, v int) int
}

// variable returns the value that the system's spins give one of the user's variables.
func (p problem) variable(spins []int8, v int) int {
	if p.members != nil {
		return max(int(p.members[v].sign*spins[p.members[v].group]), p.down)
	}
	return max(int(spins[v]), p.down)
}

// score sums the user's own terms, and rounds only the total.
func (p problem) score(spins []int8) float64 {
	var sum dd.Sum
	for _, e := range p.graph.Edges {
		sum = sum.Add(dd.Sum{Hi: e.Weight * float64(p.term(e.U == e.V, p.variable(spins, e.U), p.variable(spins, e.V)))})
	}
	return p.sign * sum.Total().Hi
}

// objective turns a score into the user's value. Adding 0 keeps the sign off a zero.
func (p problem) objective(score float64) float64 { return p.sign*score + 0 }

// tolerance returns how far the rounding of decimal weights may part a score from its equal.
func (p problem) tolerance() func(score float64) float64 {
	var size float64
	for _, e := range p.graph.Edges {
		if e.Weight != math.Trunc(e.Weight) {
			size = math.Hypot(size, e.Weight)
		}
	}
	return func(score float64) float64 {
		if size == 0 {
			return 0
		}
		return 0x1p-51 * (size + math.Abs(score))
	}
}

func (p problem) solve(ctx context.Context, opts Options) (Result, error) {
	if least, most := p.extremeWeights(); most > mended*least {
		p.system, p.members = p.grouped()
	}
	s := newSearch(p, opts)
	err := s.run(ctx)
	if len(s.values) == 0 {
		return Result{}, err
	}
	r := Result{Value: p.objective(s.best.score), Runs: s.values, Hits: s.hits, Updates: s.updates(), Trace: s.best.trace}
	r.Assignment = make([]int, p.graph.Vertices)
	for v := range r.Assignment {
		r.Assignment[v] = p.variable(s.best.spins, v)
	}
	for i, stage := range r.Trace {
		r.Trace[i].Best, r.Trace[i].Mean = p.objective(stage.Best), p.objective(stage.Mean)
	}
	return r, err
}
