package discrete

import (
	"context"
	"errors"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/discrete/internal/perfect"
	"github.com/carom-mc/carom/discrete/internal/sampler"
	"github.com/carom-mc/carom/discrete/internal/temper"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
)

// Count is the size of a set of structures on a graph.
type Count struct {
	// Method is Exact or Tempering.
	Method Method
	// LogCount and its error are NaN if a run found no structure.
	LogCount, StandardError float64
	// Draws gives each vertex its colour from 0, or 1 if it is in the set.
	Draws [][]int
	// Stream stands in for Draws if the method is Exact and [Options.Streamed] is set.
	Stream *Stream
	// ExactDraws says that the draws are independent and exactly uniform, from
	// elimination or coupling from the past. Otherwise they are nearly so.
	ExactDraws bool
}

// MaxColours limits the colours of [CountColourings].
const MaxColours = 2048

// CountIndependentSets counts the sets of vertices, the empty one included,
// that have no edge inside them. Its errors are those of [Infer].
func CountIndependentSets(ctx context.Context, g *graph.Graph, opts Options) (Count, error) {
	if err := validateCount(g, opts); err != nil {
		return Count{}, err
	}
	// A vertex with a loop is in no set, and has no place in the reduced graph.
	return count(ctx, g, IndependentSets(g, 1), opts, func(reduced *factor.Graph) (temper.Path, *perfect.Chain) {
		return sampler.IndependentSets(neighboursIn(reduced)), perfect.Binary(reduced)
	})
}

// CountColourings counts the ways to give each vertex one of q colours so that
// the ends of every edge differ. Its errors are those of [Infer]; where there is
// no colouring but that cannot be proved, the run does not converge.
func CountColourings(ctx context.Context, g *graph.Graph, q int, opts Options) (Count, error) {
	if err := validateCount(g, opts); err != nil {
		return Count{}, err
	}
	if q < 1 || q > MaxColours {
		return Count{}, fault.Invalid("the number of colours must be from 1 to %d, not %d", MaxColours, q)
	}
	if err := refuteColouring(g, q); err != nil {
		return Count{}, err
	}
	if q == 2 {
		forest, bipartite := spanningForest(g)
		if !bipartite {
			return Count{}, fault.NoAnswer("the graph has no colouring with 2 colours: it has a cycle of odd length")
		}
		if opts.Method != Sampling {
			g = forest // which has the same colourings, and is never too wide to eliminate
		}
	}
	c, err := count(ctx, g, Colourings(g, q), opts, func(reduced *factor.Graph) (temper.Path, *perfect.Chain) {
		neighbours := neighboursIn(reduced)
		return sampler.Colourings(neighbours, q), perfect.Colourings(neighbours, q)
	})
	if errors.Is(err, errImpossible) {
		err = fault.NoAnswer("the graph has no colouring with %d colours", q)
	}
	return c, err
}

func validateCount(g *graph.Graph, opts Options) error {
	if err := g.Validate(); err != nil {
		return err
	}
	if !slices.Contains([]Method{Auto, Exact, Sampling}, opts.Method) {
		return fault.Invalid("the method should be exact or sampling, not %q", opts.Method)
	}
	return opts.validate(g.Vertices)
}

// chainsOn returns the tempering path of a counting problem on a reduced
// graph, and its bounding chain or nil.
type chainsOn func(reduced *factor.Graph) (temper.Path, *perfect.Chain)

func count(ctx context.Context, g *graph.Graph, m *Model, opts Options, chains chainsOn) (Count, error) {
	r, err := reduce(ctx, m, nil)
	if err != nil {
		return Count{}, stopped(ctx, err)
	}
	if opts.Method != Sampling || len(r.Sizes) == 0 {
		if c, err := countExactly(ctx, r, opts); !shouldSample(opts.Method, err) {
			return c, stopped(ctx, err)
		}
	}
	if err := opts.checkRoom(g.Vertices); err != nil {
		return Count{}, err
	}
	const defaultError = 0.05
	settings := opts.settings(defaultError)
	path, bounding := chains(r.Graph)
	c := Count{Method: Tempering}
	if opts.Draws > 0 && bounding != nil && bounding.Coalesces(ctx, opts.Seed, keyPerfectDraws) {
		opts.Progress.Report(carom.Progress{Stage: "coupling from the past"})
		draws, err := bounding.Draw(ctx, opts.Draws, opts.Threads, opts.Seed, keyPerfectDraws)
		if err != nil {
			return Count{}, stopped(ctx, err)
		}
		c.Draws, c.ExactDraws, settings.Draws = draws, true, 0
	}
	if err := checkTally(r.Graph); err != nil && settings.Draws > 0 {
		return Count{}, err
	}
	name := func(place int) string { return g.Name(slices.Index(r.Place, place)) }
	e, err := sampler.Count(ctx, path, r.Sizes[0], settings, name)
	c.LogCount, c.StandardError, c.Draws = e.LogZ, e.StandardError, expandAll(r, append(c.Draws, e.Draws...))
	return c, err
}

func countExactly(ctx context.Context, r *factor.Reduced, opts Options) (Count, error) {
	e, err := eliminate(ctx, r.Graph, opts)
	if err != nil {
		return Count{}, err
	}
	draws, stream, err := e.stream(r, opts).deliver(ctx, opts)
	if err != nil {
		return Count{}, err
	}
	return Count{Method: Exact, LogCount: e.logZ(), Draws: draws, Stream: stream, ExactDraws: true}, nil
}

func neighboursIn(pairs *factor.Graph) [][]int {
	g := graph.Graph{Vertices: len(pairs.Sizes)}
	for _, f := range pairs.Factors {
		g.Edges = append(g.Edges, graph.Edge{U: f.Scope[0], V: f.Scope[len(f.Scope)-1]})
	}
	return g.Neighbours()
}

// refuteColouring looks for a plain reason why q colours cannot do: a loop, or a
// clique of more than q vertices.
func refuteColouring(g *graph.Graph, q int) error {
	for _, e := range g.Edges {
		if e.U == e.V {
			return fault.NoAnswer("the graph has no colouring: vertex %s is joined to itself", g.Name(e.U))
		}
	}
	neighbours := g.Neighbours()
	for v := range neighbours {
		if len(neighbours[v]) >= q && greedyClique(neighbours, v) > q {
			return fault.NoAnswer("the graph has no colouring with %d colours: vertex %s is in a clique of more than %[1]d vertices", q, g.Name(v))
		}
	}
	return nil
}

// greedyClique returns the size of a clique that it grows from v.
func greedyClique(neighbours [][]int, v int) (size int) {
	candidates := slices.Clone(neighbours[v])
	for size = 1; len(candidates) > 0; size++ {
		next := slices.MaxFunc(candidates, func(a, b int) int { return len(neighbours[a]) - len(neighbours[b]) })
		candidates = slices.DeleteFunc(candidates, func(u int) bool {
			_, joined := slices.BinarySearch(neighbours[next], u)
			return !joined
		})
	}
	return size
}

// spanningForest returns a tree for each connected part of a bipartite graph.
func spanningForest(g *graph.Graph) (forest *graph.Graph, bipartite bool) {
	forest = &graph.Graph{Vertices: g.Vertices, Names: g.Names}
	neighbours, side := g.Neighbours(), make([]int, g.Vertices)
	for start := range neighbours {
		if side[start] != 0 {
			continue
		}
		side[start] = 1
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			for _, u := range neighbours[queue[0]] {
				if side[u] == side[queue[0]] {
					return nil, false
				}
				if side[u] == 0 {
					side[u], queue = -side[queue[0]], append(queue, u)
					forest.Edges = append(forest.Edges, graph.Edge{U: queue[0], V: u, Weight: 1})
				}
			}
		}
	}
	return forest, true
}
