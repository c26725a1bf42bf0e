package markov

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

// Chain is a finite Markov chain. It never changes, so it is safe for concurrent use.
type Chain struct {
	// moves is I − P, or −Q in continuous time. Its diagonal is the sum of the
	// moves away, which stays accurate when P's own diagonal rounds to one.
	moves *mmatrix.Matrix
	// stay is the chance of staying put for one step, and step is its duration.
	// Continuous time is cut into steps so short that the cut does not show.
	stay       []float64
	step       float64
	continuous bool
	name       func(state int) string
	notes      []string
	// observed is nil unless the chain was fitted to counts.
	observed *observation
}

// States returns the number of states.
func (c *Chain) States() int { return len(c.stay) }

// Name returns a state's label, which by default is its number counted from one.
func (c *Chain) Name(state int) string {
	if c.name == nil {
		return strconv.Itoa(state + 1)
	}
	return c.name(state)
}

// Continuous reports whether the chain was made from rates.
func (c *Chain) Continuous() bool { return c.continuous }

// Notes says what was assumed in making the chain.
func (c *Chain) Notes() []string { return slices.Clone(c.notes) }

// WithNotes returns the chain with more notes, such as those of a file's reader.
func (c *Chain) WithNotes(notes ...string) *Chain {
	noted := *c
	noted.notes = slices.Concat(notes, c.notes)
	return &noted
}

func (c *Chain) note(format string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(format, args...))
}

// andMore continues a note that has named one state.
func andMore(others int, one, many string) string {
	if others == 0 {
		return " " + one
	}
	return fmt.Sprintf(" and %d more %s", others, many)
}

// At returns the probability, or the rate, of a move from one state to another.
func (c *Chain) At(from, to int) float64 {
	switch {
	case from == to && c.continuous:
		return -c.moves.Diagonal[from]
	case from == to:
		return c.stay[from]
	case c.moves.Full():
		return c.moves.Row(c.moves.Out, from)[to]
	}
	if k, found := slices.BinarySearch(c.moves.Neighbours(from), int32(to)); found {
		return c.moves.Row(c.moves.Out, from)[k]
	}
	return 0
}

// Lazy returns the chain that stays put half the time, and otherwise moves as c does.
func (c *Chain) Lazy() *Chain {
	lazy := *c
	halved := func(weights []float64) []float64 { return floats.ScaleTo(make([]float64, len(weights)), 0.5, weights) }
	lazy.moves, lazy.stay = c.moves.With(halved(c.moves.Out), halved(c.moves.In()), c.moves.Exit), halved(c.stay)
	floats.AddConst(0.5, lazy.stay)
	if c.observed != nil {
		lazy.observed = &observation{c.observed.fitted, c.observed.halvings + 1, c.observed.totals}
	}
	return &lazy
}

// Metropolis returns the chain that proposes c's moves and accepts them by the
// rule of Metropolis and Hastings, so that it is reversible for the law in
// proportion to the given positive weights.
func (c *Chain) Metropolis(weights []float64) (*Chain, error) {
	if len(weights) != c.States() || slices.ContainsFunc(weights, func(w float64) bool { return !(w > 0 && w <= math.MaxFloat64) }) {
		return nil, fault.Invalid("the target needs a positive, finite weight for each of the %d states", c.States())
	}
	m, in, kind := c.moves, c.moves.In(), Weights
	accepted := sparseMatrix(c.States(), m.Entries()+c.States())
	for i, stay := range c.stay {
		for e, j := range m.Edges(i) {
			move := min(m.Out[e], in[e]*weights[j]/weights[i])
			accepted.add(i, int(j), move)
			stay += m.Out[e] - move
		}
		if !c.continuous {
			accepted.add(i, i, stay)
		}
	}
	if c.continuous {
		kind = Rates
	}
	filtered, err := New(accepted, kind)
	if err == nil {
		filtered.name = c.name
	}
	return filtered, err
}

// RandomWalk returns the chain that leaves each vertex by one of its edges,
// chosen in proportion to weight. A vertex with no edge is absorbing.
func RandomWalk(g *graph.Graph) (*Chain, error) {
	if err := g.Validate(); err != nil {
		return nil, err
	}
	m := sparseMatrix(g.Vertices, 2*len(g.Edges))
	m.Names = g.Names
	for _, e := range g.Edges {
		if e.Weight < 0 {
			return nil, fault.Invalid("the edge from %s to %s has the weight %g, but a random walk needs weights of 0 or more", g.Name(e.U), g.Name(e.V), e.Weight)
		}
		m.add(e.U, e.V, e.Weight)
		if e.U != e.V {
			m.add(e.V, e.U, e.Weight)
		}
	}
	return New(m, Weights)
}

// checkStates refuses a list that names a state which the chain does not have.
func (c *Chain) checkStates(states []int) error {
	for _, state := range states {
		if state < 0 || state >= c.States() {
			return fault.Invalid("there is no state %d: they are numbered 0 to %d", state, c.States()-1)
		}
	}
	return nil
}
