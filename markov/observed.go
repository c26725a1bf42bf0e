package markov

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/carom-mc/carom/internal/fault"
)

// observation is the counts of moves that a chain was fitted to.
type observation struct {
	// fitted is the chain before it was made lazy, which it was halvings times.
	fitted   *Chain
	halvings int
	// totals holds the moves seen from each state, those that stay included.
	totals []float64
}

// Observed returns the number of moves that the chain was fitted to, or zero if it was
// given exactly. [Analyze] takes any chain as it is, and [Estimate] allows for the fit.
func (c *Chain) Observed() (moves float64) {
	if c.observed != nil {
		for _, total := range c.observed.totals {
			moves += total
		}
	}
	return moves
}

// FromSequences fits a chain to sequences of states, which are places in names. Each move
// gets its share of those seen from its state.
//
// A state in which just one sequence ends, and that is never seen to be left, says nothing
// of the chain and is left out. If several end there, it is absorbing.
func FromSequences(names []string, sequences ...[]int) (*Chain, error) {
	leaving, entering := make([]int, len(names)), make([]int, len(names))
	for _, sequence := range sequences {
		for k, state := range sequence {
			if state < 0 || state >= len(names) {
				return nil, fault.Invalid("there is no state %d: they are numbered 0 to %d", state, len(names)-1)
			}
			if k > 0 {
				leaving[sequence[k-1]]++
				entering[state]++
			}
		}
	}
	counts := map[[2]int]float64{}
	for _, sequence := range sequences {
		end := len(sequence) - 1
		for ; end > 0 && leaving[sequence[end]] == 0 && entering[sequence[end]] == 1; end-- {
			entering[sequence[end]]--
			leaving[sequence[end-1]]--
		}
		for k := range max(end, 0) {
			counts[[2]int{sequence[k], sequence[k+1]}]++
		}
	}
	m, place := sparseMatrix(0, len(counts)), make([]int, len(names))
	var omitted []string
	for state, name := range names {
		if place[state] = m.Order; leaving[state]+entering[state] > 0 {
			m.Order, m.Names = m.Order+1, append(m.Names, name)
		} else {
			omitted = append(omitted, name)
		}
	}
	if m.Order == 0 {
		return nil, fault.Invalid("no state is seen twice, so there is no chain to fit")
	}
	for move, count := range counts {
		m.add(place[move[0]], place[move[1]], count)
	}
	c, err := New(m, Counts)
	if err == nil && omitted != nil {
		c.note("state %s%s left out, as the end of a sequence from which no move was seen", omitted[0], andMore(len(omitted)-1, "was", "were"))
	}
	return c, err
}

// mayBeMemoryless reports whether Pearson's test lets every row be the same.
func (o *observation) mayBeMemoryless() bool {
	c, in, sum := o.fitted, o.fitted.moves.In(), 0.0
	for j, stay := range c.stay {
		arrivals, squares := o.totals[j]*stay, o.totals[j]*stay*stay
		for e, i := range c.moves.Edges(j) {
			chance := in[e]
			arrivals, squares = arrivals+o.totals[i]*chance, squares+o.totals[i]*chance*chance
		}
		if o.totals[j] == 0 || arrivals == 0 {
			return false
		}
		sum += squares / arrivals
	}
	freedom := math.Pow(float64(c.States()-1), 2)
	return freedom > 0 && c.Observed()*(sum-1) < distuv.ChiSquared{K: freedom}.Quantile(IntervalLevel)
}

// resampler draws chains that the counts could as well have come from. Each row is
// Dirichlet in its counts, which is the Bayesian bootstrap (Rubin, 1981).
type resampler struct {
	*observation
	// company lists, for each state, those to which it might make a move that was never seen.
	company [][]int
	// trap is the closed class of a chain that has just one, and transient states too.
	trap []int
}

// unseenCount is the prior count of a kind of move that was not seen.
const unseenCount = 0.5

func newResampler(o *observation, classes []Class) resampler {
	r := resampler{observation: o, company: make([][]int, len(o.totals))}
	closed := 0
	for _, class := range classes {
		for _, i := range class.States {
			r.company[i] = class.States
		}
		if class.Closed {
			closed, r.trap = closed+1, class.States
		}
	}
	// A state that was never seen to move was meant to be absorbing.
	if closed > 1 || len(classes) == 1 || o.totals[r.trap[0]] == 0 {
		r.trap = nil
	}
	return r
}

// draw returns a chain with the classes of the fitted one, and another in which the trap
// may be left, or else the same.
func (r resampler) draw(rng *rand.Rand) (closed, open *Chain, err error) {
	c := r.fitted
	gamma := func(shape float64) float64 { return max(distuv.Gamma{Alpha: shape, Beta: 1, Src: rng}.Rand(), 1e-100) }
	m := sparseMatrix(c.States(), c.moves.Entries()+2*c.States())
	for i, total := range r.totals {
		rarest := math.Inf(1)
		add := func(j int, chance float64) {
			if count := chance * total; count > 0 {
				m.add(i, j, gamma(count))
				rarest = min(rarest, count)
			}
		}
		add(i, c.stay[i])
		for k, chance := range c.moves.Row(c.moves.Out, i) {
			add(int(c.moves.Neighbours(i)[k]), chance)
		}
		// By Good and Turing's argument, a move seen just once betrays others not seen at all.
		if company := r.company[i]; rarest < 1.5 {
			m.add(i, company[rng.IntN(len(company))], gamma(unseenCount))
		}
	}
	if closed, err = r.chainOf(m); err != nil || r.trap == nil {
		return closed, closed, err
	}
	exit := rng.IntN(c.States())
	for slices.Contains(r.trap, exit) {
		exit = rng.IntN(c.States())
	}
	m.add(r.trap[rng.IntN(len(r.trap))], exit, gamma(unseenCount))
	open, err = r.chainOf(m)
	return closed, open, err
}

func (r resampler) chainOf(m Matrix) (*Chain, error) {
	c, err := New(m, Weights)
	for k := 0; k < r.halvings && err == nil; k++ {
		c = c.Lazy()
	}
	return c, err
}
