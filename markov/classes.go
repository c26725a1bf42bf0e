package markov

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

// Class is a communicating class: a largest set of states that can all reach one another.
type Class struct {
	// States are in rising order.
	States []int
	// Closed is set if the chain never leaves the class.
	Closed bool
	// Period divides the time of every return. It is zero for a state that is never returned to.
	Period int

	// The rest is set for closed classes only.

	// Stationary is the stationary law on States.
	Stationary []float64
	// Method says how the law was found.
	Method Method
	// Residual is the 1-norm of π·P − π. For rates it is that of π·Q over the largest rate of leaving.
	Residual float64
	// Reversible is set if the flow along each edge equals the flow back.
	Reversible bool
}

// classes returns the communicating classes in the order of their first states.
func (c *Chain) classes() []Class {
	component, count := components(c.moves)
	sizes := make([]int, count)
	for _, k := range component {
		sizes[k]++
	}
	classes, place := make([]Class, 0, count), slices.Repeat([]int{-1}, count)
	room := make([]int, c.States())
	for i, k := range component {
		if place[k] < 0 {
			place[k], classes = len(classes), append(classes, Class{States: room[:0:sizes[k]], Closed: true})
			room = room[sizes[k]:]
		}
		class := &classes[place[k]]
		class.States = append(class.States, i)
		if count > 1 && class.Closed {
			for e, j := range c.moves.Edges(i) {
				class.Closed = class.Closed && (c.moves.Out[e] == 0 || component[j] == k)
			}
		}
	}
	level := make([]int32, c.States())
	for k := range classes {
		classes[k].Period = c.period(classes[k].States, component, level)
	}
	return classes
}

// components numbers the strongly connected components.
func components(m *mmatrix.Matrix) (component []int32, count int) {
	if slices.Contains(m.Out, 0) {
		if plainlyIrreducible(m) {
			return make([]int32, m.Order()), 1
		}
		return strongComponents(m)
	}
	// Every move has a move back, so it is enough to merge sets, which reads the rows in order.
	parent, sets := make([]int32, m.Order()), m.Order()
	for i := range parent {
		parent[i] = int32(i)
	}
	root := func(i int32) int32 {
		for ; parent[i] != i; i = parent[i] {
			parent[i] = parent[parent[i]]
		}
		return i
	}
	for i := 0; i < m.Order() && sets > 1; i++ {
		own := root(int32(i))
		for _, j := range m.Neighbours(i) {
			if other := root(j); other != own {
				parent[max(own, other)], own, sets = min(own, other), min(own, other), sets-1
			}
		}
	}
	// A parent comes before its child, so it has been turned into a number by then.
	for i, above := range parent {
		if parent[i] = parent[above]; int(above) == i {
			parent[i], count = int32(count), count+1
		}
	}
	return parent, count
}

// plainlyIrreducible reports whether a few passes over the rows show that every state leads
// to the first and back. On an expander they do, far sooner than a search that jumps about.
func plainlyIrreducible(m *mmatrix.Matrix) bool {
	const passes, leadsThere, comesFrom = 12, 1, 2
	marks, passedOn, missing := make([]uint8, m.Order()), make([]uint8, m.Order()), 2*(m.Order()-1)
	marks[0] = leadsThere | comesFrom
	// Tests of bits compile to no branch.
	nonzero := func(weight float64) (all uint8) {
		if math.Float64bits(weight)<<1 != 0 {
			all = 0xff
		}
		return all
	}
	for range passes {
		for i, mark := range marks {
			if mark == passedOn[i] {
				continue
			}
			out := m.Row(m.Out, i)
			in, stride := m.Column(i)
			for k, j := range m.Neighbours(i) {
				gained := mark & (comesFrom&nonzero(out[k]) | leadsThere&nonzero(in[k*stride])) &^ marks[j]
				marks[j] |= gained
				missing -= int(gained+1) >> 1
			}
			if passedOn[i] = mark; missing == 0 {
				return true
			}
		}
	}
	return false
}

// strongComponents is Tarjan's search, with a stack of its own.
func strongComponents(m *mmatrix.Matrix) (component []int32, count int) {
	type call struct {
		state, number, edge int32
	}
	const finished = MaxStates + 1
	component = make([]int32, m.Order())
	low := make([]int32, m.Order()) // the least number that a state is known to reach; zero until it is visited
	calls, open := make([]call, 0, m.Order()), make([]int32, 0, m.Order())
	visit := func(state int32) {
		open = append(open, state)
		low[state] = int32(len(open))
		calls = append(calls, call{state, low[state], 0})
	}
	for root := range low {
		if low[root] == 0 {
			visit(int32(root))
		}
		for len(calls) > 0 {
			top := &calls[len(calls)-1]
			to, out := m.Neighbours(int(top.state)), m.Row(m.Out, int(top.state))
			k, least := int(top.edge), low[top.state]
			for ; k < len(to) && (out[k] == 0 || low[to[k]] != 0); k++ {
				if out[k] != 0 {
					least = min(least, low[to[k]])
				}
			}
			if top.edge, low[top.state] = int32(k), least; k < len(to) {
				visit(to[k])
				continue
			}
			if calls = calls[:len(calls)-1]; least == top.number {
				for _, state := range open[least-1:] {
					component[state], low[state] = int32(count), finished
				}
				open, count = open[:least-1], count+1
			}
		}
	}
	return component, count
}

// period is the greatest common divisor, over a class's edges, of how far each
// falls short of leading one level further from the first state.
func (c *Chain) period(states []int, component, level []int32) int {
	if slices.ContainsFunc(states, func(i int) bool { return c.stay[i] > 0 }) {
		return 1
	}
	m, period := c.moves, int32(0)
	queue := append(make([]int32, 0, len(states)), int32(states[0]))
	level[states[0]] = 1
	for head := 0; head < len(queue) && period != 1; head++ {
		i := queue[head]
		for e, j := range m.Edges(int(i)) {
			switch {
			case m.Out[e] == 0 || component[j] != component[i]:
			case level[j] == 0:
				level[j], queue = level[i]+1, append(queue, j)
			default:
				for rest := level[i] + 1 - level[j]; rest != 0; {
					period, rest = rest, period%rest
				}
			}
		}
	}
	return int(period)
}
