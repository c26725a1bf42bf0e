package markov

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
)

// Cut is a set S of states, seen in the stationary chain.
type Cut struct {
	States []int
	// Mass is π(S).
	Mass float64
	// Escape is the chance of leaving S in one step from π restricted to S.
	Escape float64
	// Conductance is the flow out of S over the mass of the lighter side. It equals Escape if Mass ≤ 1/2.
	Conductance float64
}

const (
	// The best cut is always found up to surelyCut states. Up to searchedCut it
	// is found if pruning lets the search end within searchWork edge visits.
	surelyCut   = 24
	searchedCut = 256
	searchWork  = 2e7
	// cutTie is the share by which two conductances may differ through rounding.
	cutTie = 1e-13
)

func (a *analysis) cut(states []int) Cut {
	inside := marks(a.chain.States(), states)
	c := Cut{States: statesWhere(len(inside), func(i int) bool { return inside[i] })}
	flow, rest := 0.0, 0.0
	for k, away := range a.chain.flowInto(c.States, func(j int) bool { return !inside[j] }) {
		mass := a.law[c.States[k]]
		c.Mass, flow = c.Mass+mass, flow+mass*away
	}
	for i, mass := range a.law {
		if !inside[i] {
			rest += mass
		}
	}
	c.Escape, c.Conductance = flow/c.Mass, flow/min(c.Mass, rest)
	return c
}

func (a *analysis) namedCut() (Cut, error) {
	if len(a.Set) == 0 {
		return Cut{}, nil
	}
	if len(a.closed) > 1 {
		return Cut{}, fault.NoAnswer("the chain has %d closed classes and so no single stationary law, by which a set's conductance is defined", len(a.closed))
	}
	c := a.cut(a.Set)
	if math.IsNaN(c.Conductance) || math.IsInf(c.Conductance, 0) {
		return Cut{}, fault.NoAnswer("the set holds none or all of the stationary law, so it has no conductance")
	}
	return c, nil
}

// conductance brackets the Cheeger constant between half the gap and the best cut found.
func (a *analysis) conductance() (Bracket, Cut) {
	if len(a.closed) > 1 {
		return exactly(0), Cut{States: a.closed[0].States, Mass: math.NaN()}
	}
	b := a.recurrent
	if b.Order() == 1 {
		return exactly(math.NaN()), Cut{}
	}
	a.report("finding the bottleneck", 0)
	best := cutSearch{block: b, in: b.In(), ratio: math.Inf(1)}
	flow := a.slow.flowEdge()
	proven := best.search(flow.vector)
	if best.states == nil {
		return Bracket{Value: math.NaN(), Lower: flow.Lower / 2, Upper: b.span() / 2}, Cut{}
	}
	for k, i := range best.states {
		best.states[k] = a.closed[0].States[i]
	}
	c := a.cut(best.states)
	if proven || flow.Lower/2 >= (1-2*exactResidual)*c.Conductance {
		return exactly(c.Conductance), c
	}
	return Bracket{Value: c.Conductance, Lower: flow.Lower / 2, Upper: c.Conductance}, c
}

// cutSearch keeps the lighter side of the best cut of a closed class.
type cutSearch struct {
	*block
	in          []float64
	states      []int
	ratio, mass float64

	side []int8 // 1 inside, −1 outside, 0 not yet placed
	work float64
}

// search finds a good cut, and reports whether it is surely the best. Slowest, unless nil, computes an eigenvector.
func (s *cutSearch) search(slowest func() []float64) (proven bool) {
	if line := s.asBirthDeath(); line != nil {
		states, conductance := line.bottleneck()
		// The set cannot be measured if its mass underflows.
		if s.try(states); math.Abs(s.ratio-conductance) <= exactResidual*conductance {
			return true
		}
	}
	// The states' own order often follows a coordinate, which an eigenvector blurs if its eigenvalue is repeated.
	s.sweep(floats.Span(make([]float64, s.Order()), 0, 1))
	if slowest != nil {
		height := slowest()
		for i, log := range s.logLaw {
			height[i] *= math.Exp(-max(log, math.Log(leastMass)) / 2)
		}
		s.sweep(height)
	}
	if !s.sharp || s.Order() <= searchedCut || slices.Min(s.law) < leastMass {
		s.sweep(s.logLaw)
	}
	return s.Order() <= searchedCut && slices.Min(s.law) > leastMass && s.exhaust()
}

// sweep tries the sets of states below, and above, each height. Each side is
// grown from its own end, so that its rounding errors are small against its mass.
func (s *cutSearch) sweep(height []float64) {
	type ranked struct {
		height float64
		state  int
	}
	order := make([]ranked, len(height))
	for i, h := range height {
		order[i] = ranked{h, i}
	}
	slices.SortFunc(order, func(p, q ranked) int { return cmp.Compare(p.height, q.height) })
	for range 2 {
		inside, mass, flow := make([]bool, len(order)), 0.0, 0.0
		size, least := 0, math.Inf(1)
		for k, next := range order {
			i := next.state
			if inside[i], mass = true, mass+s.law[i]; mass > 0.5+1e-12 {
				break
			}
			for e, j := range s.Edges(i) {
				if inside[j] {
					flow -= s.law[j] * s.in[e]
				} else {
					flow += s.law[i] * s.Out[e]
				}
			}
			if mass > leastMass && flow <= least*mass*(1+cutTie) {
				size, least = k+1, min(least, flow/mass)
			}
		}
		states := make([]int, size)
		for k := range states {
			states[k] = order[k].state
		}
		s.try(states)
		slices.Reverse(order)
	}
}

// try measures a set without subtracting, and keeps it if it is the best so far.
// Of sets that tie, the heavier tells more and gives the better bound.
func (s *cutSearch) try(states []int) {
	inside, mass, flow := marks(s.Order(), states), 0.0, 0.0
	for _, i := range states {
		mass += s.law[i]
		for e, j := range s.Edges(i) {
			if !inside[j] {
				flow += s.law[i] * s.Out[e]
			}
		}
	}
	ratio := flow / mass
	if mass > leastMass && (ratio < s.ratio*(1-cutTie) || ratio <= s.ratio*(1+cutTie) && mass > s.mass*(1+cutTie)) {
		s.states, s.ratio, s.mass = states, ratio, mass
	}
}

// exhaust searches all cuts by branch and bound, and reports whether it finished.
func (s *cutSearch) exhaust() bool {
	order := s.heaviestFirst()
	rest := make([]float64, len(order)+1)
	for k, i := range slices.Backward(order) {
		rest[k] = rest[k+1] + s.law[i]
	}
	s.side, s.work = make([]int8, len(order)), searchWork
	if len(order) <= surelyCut {
		s.work = math.Inf(1)
	}
	s.side[order[0]] = 1
	s.branch(order[1:], rest[1:], s.law[order[0]], 0, 0)
	return s.work > 0
}

// branch places the remaining states, whose masses from each on are in rest.
func (s *cutSearch) branch(order []int, rest []float64, in, out, flow float64) {
	lighter := min(0.5, in+rest[0], out+rest[0])
	if s.work <= 0 || lighter == 0 || flow >= s.ratio*lighter*(1-cutTie) {
		return
	}
	if len(order) == 0 {
		s.ratio, s.states = flow/lighter, statesWhere(len(s.side), func(i int) bool { return (s.side[i] > 0) == (in <= out) })
		return
	}
	i := order[0]
	var leaving, entering float64
	for e, j := range s.Edges(i) {
		if s.side[j] < 0 {
			leaving += s.Out[e]
		} else if s.side[j] > 0 {
			entering += s.law[j] * s.in[e]
		}
	}
	s.work -= float64(len(s.Neighbours(i)) + 4)
	s.side[i] = 1
	s.branch(order[1:], rest[1:], in+s.law[i], out, flow+s.law[i]*leaving)
	s.side[i] = -1
	s.branch(order[1:], rest[1:], in, out+s.law[i], flow+entering)
	s.side[i] = 0
}

// heaviestFirst orders the states so that each has the most flow to those before it, which makes pruning early.
func (s *cutSearch) heaviestFirst() (order []int) {
	pull := make([]float64, s.Order())
	for i := floats.MaxIdx(s.law); len(order) < len(pull); i = floats.MaxIdx(pull) {
		order, pull[i] = append(order, i), math.Inf(-1)
		for e, j := range s.Edges(i) {
			pull[j] += s.law[i]*s.Out[e] + s.law[j]*s.in[e]
		}
	}
	return order
}
