package markov

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
)

// Hit tells, for each starting state, of the first visit to a set of targets.
type Hit struct {
	// Probability is that of ever arriving.
	Probability []float64
	// Time is the mean time to arrive, which is infinite unless arrival is certain.
	Time []float64
	// Residual is zero where elimination fits, and every entry is then accurate.
	// Otherwise it is the relative residual of the equations.
	Residual float64
}

// Absorption tells how the chain leaves its transient states.
type Absorption struct {
	// States are the transient states, in rising order.
	States []int
	// Time is the mean time from each of them to a closed class.
	Time []float64
	// Probability holds for each closed class, in order, the chance of ending
	// there from each transient state. It is nil past 100 closed classes.
	Probability [][]float64
	// Residual is as in [Hit].
	Residual float64
}

const (
	maxAbsorbers       = 100
	maxHittingResidual = 1e-6
)

// Hitting returns the chance of reaching any of the targets from each state, and the mean time to do so.
func Hitting(ctx context.Context, c *Chain, targets []int, o Options) (Hit, error) {
	a, err := newAnalysis(ctx, c, o)
	if err == nil {
		err = c.checkStates(targets)
	}
	if err != nil {
		return Hit{}, err
	}
	if len(targets) == 0 {
		return Hit{}, fault.Invalid("there is no target to hit")
	}
	hit, err := a.hitting(targets)
	return hit, a.outcome(err)
}

func (a *analysis) hitting(targets []int) (hit Hit, err error) {
	n := a.chain.States()
	isTarget := marks(n, targets)
	arrives := a.chain.reaching(targets, isTarget)
	lost := statesWhere(n, func(i int) bool { return !arrives[i] })
	strays := a.chain.reaching(lost, isTarget)
	hit.Probability, hit.Time = make([]float64, n), make([]float64, n)
	for i := range n {
		if strays[i] {
			hit.Time[i] = math.Inf(1)
		} else {
			hit.Probability[i] = 1
		}
	}
	sure := statesWhere(n, func(i int) bool { return !strays[i] && !isTarget[i] })
	unsure := statesWhere(n, func(i int) bool { return strays[i] && arrives[i] })
	fill := func(answer []float64, states []int, rhs []float64) {
		var x [][]float64
		if len(states) > 0 && err == nil {
			x, err = a.solve(states, &hit.Residual, rhs)
		}
		for k := 0; x != nil && k < len(states); k++ {
			answer[states[k]] = x[0][k]
		}
	}
	fill(hit.Time, sure, slices.Repeat([]float64{1}, len(sure)))
	fill(hit.Probability, unsure, a.chain.flowInto(unsure, func(j int) bool { return !strays[j] }))
	if err != nil {
		return Hit{}, err
	}
	return hit, nil
}

func (a *analysis) absorption() (*Absorption, error) {
	ends := slices.Repeat([]int{-1}, a.chain.States())
	for k, class := range a.closed {
		for _, i := range class.States {
			ends[i] = k
		}
	}
	found := &Absorption{States: statesWhere(len(ends), func(i int) bool { return ends[i] < 0 })}
	if len(found.States) == 0 {
		return nil, nil
	}
	rhs := [][]float64{slices.Repeat([]float64{1}, len(found.States))}
	for k := 0; k < len(a.closed) && len(a.closed) > 1 && len(a.closed) <= maxAbsorbers; k++ {
		rhs = append(rhs, a.chain.flowInto(found.States, func(j int) bool { return ends[j] == k }))
	}
	x, err := a.solve(found.States, &found.Residual, rhs...)
	switch {
	case isTrap(err):
		a.fallShort("the time to absorption is beyond double precision")
		return nil, nil
	case err != nil:
		return nil, err
	case len(a.closed) == 1:
		found.Probability = rhs
	case len(x) > 1:
		found.Probability = x[1:]
	}
	found.Time = x[0]
	return found, nil
}

// solve solves the block on some states for each right-hand side, and raises residual to the largest.
func (a *analysis) solve(states []int, residual *float64, rhs ...[]float64) ([][]float64, error) {
	a.report("finding hitting times", 0)
	solve, err := a.block(states).solver()
	if err != nil {
		return nil, err
	}
	solutions := make([][]float64, len(rhs))
	for k := 0; k < len(rhs) && a.ctx.Err() == nil; k++ {
		var left float64
		solutions[k], left = solve(rhs[k])
		*residual = max(*residual, left)
	}
	if !(*residual <= maxHittingResidual) {
		a.fallShort("the hitting times or probabilities did not reach a residual of 1e-6")
	}
	return solutions, a.ctx.Err()
}

// reaching marks the states from which some goal can be reached without leaving a barrier.
func (c *Chain) reaching(goals []int, barrier []bool) []bool {
	m, in, reaches := c.moves, c.moves.In(), marks(c.States(), goals)
	for open := slices.Clone(goals); len(open) > 0; {
		i := open[len(open)-1]
		open = open[:len(open)-1]
		for e, j := range m.Edges(i) {
			if in[e] > 0 && !reaches[j] && !barrier[j] {
				reaches[j], open = true, append(open, int(j))
			}
		}
	}
	return reaches
}

// flowInto returns, for each of the given states, the weight of its moves into a set.
func (c *Chain) flowInto(states []int, inSet func(state int) bool) []float64 {
	m, flows := c.moves, make([]float64, len(states))
	for k, i := range states {
		for e, j := range m.Edges(i) {
			if inSet(int(j)) {
				flows[k] += m.Out[e]
			}
		}
	}
	return flows
}

func marks(n int, states []int) []bool {
	marked := make([]bool, n)
	for _, i := range states {
		marked[i] = true
	}
	return marked
}

func statesWhere(n int, holds func(state int) bool) (states []int) {
	for i := range n {
		if holds(i) {
			states = append(states, i)
		}
	}
	return states
}
