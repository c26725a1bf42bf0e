package mmatrix

import (
	"context"
	"slices"

	"github.com/carom-mc/carom/internal/simd"
)

// Elimination is refused past these counts, which take a few seconds and gigabytes.
const (
	maxFlops   = 4e11
	maxEntries = 1e8
)

const none = -1

// Plan is an order of elimination, as a forest of dense fronts.
type Plan struct {
	fronts []front // children come before their parent
	// states holds those of each front, each by its rank in the order of
	// elimination, so that a front's pivots are adjacent in memory.
	states      []int32
	order, rank []int32 // the state at each rank, and the reverse
	entries     int     // in one triangle of the factors
	widest      int
}

// front eliminates the first pivots of its states, and passes an update on the
// others to its parent.
type front struct {
	first, size, pivots int32 // its states are Plan.states[first:first+size]
	parent, children    int32
}

func (p *Plan) statesOf(f *front) []int32 { return p.states[f.first : f.first+f.size] }

// entries returns the front's share of one triangle of the factors.
func (f *front) entries() int { return int(f.pivots) * int(2*f.size-f.pivots-1) / 2 }

// NewPlan orders a symmetric pattern by approximate minimum degree. It returns
// nil if elimination would cost too much, or if ctx ends.
func NewPlan(ctx context.Context, pattern Pattern) *Plan {
	g := newQuotient(pattern)
	for pivot := g.pop(); pivot != none; pivot = g.pop() {
		if !g.eliminate(pivot) || len(g.plan.fronts)%1024 == 0 && ctx.Err() != nil {
			return nil
		}
	}
	if !g.eliminateHubs() {
		return nil
	}
	plan := g.plan
	plan.postorder()
	plan.renumber(pattern.Order())
	return &plan
}

// add appends a front, and reports whether the cost is still bearable, given
// that the clique it leaves has yet to be eliminated.
func (g *quotient) add(f front) bool {
	size, rest := float64(f.size), float64(f.size-f.pivots)
	p := &g.plan
	p.fronts, p.widest = append(p.fronts, f), max(p.widest, int(f.size))
	p.entries += f.entries()
	bearable := g.flops+2*size*size*size/3 <= maxFlops && p.entries <= maxEntries
	g.flops += 2 * (size*size*size - rest*rest*rest) / 3
	return bearable
}

// postorder puts each front straight after its descendants, so that their updates form a stack.
func (p *Plan) postorder() {
	span := make([]int32, len(p.fronts))
	for i, f := range p.fronts {
		span[i]++
		if f.parent != none {
			span[f.parent] += span[i]
			p.fronts[f.parent].children++
		}
	}
	// free[i] ends the places that are still open to the children of front i.
	sorted, free, roots := make([]front, len(span)), make([]int32, len(span)), int32(len(span))
	for i, f := range slices.Backward(p.fronts) {
		end := &roots
		if f.parent != none {
			end = &free[f.parent]
		}
		sorted[*end-1], free[i] = f, *end-1
		*end -= span[i]
	}
	p.fronts = sorted
}

// renumber turns states into ranks, and stores them in the order of the fronts.
func (p *Plan) renumber(n int) {
	states := simd.MakeAligned[int32](len(p.states))[:0]
	p.order, p.rank = make([]int32, 0, n), make([]int32, n)
	for i := range p.fronts {
		f := &p.fronts[i]
		own := p.statesOf(f)
		for _, state := range own[:f.pivots] {
			p.rank[state], p.order = int32(len(p.order)), append(p.order, state)
		}
		f.first, states = int32(len(states)), append(states, own...)
	}
	for k, state := range states {
		states[k] = p.rank[state]
	}
	p.states = states
}
