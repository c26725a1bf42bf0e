// Package ordering chooses the order in which to eliminate the unknowns of a
// sparse symmetric pattern, so that its factors stay sparse.
//
// The rule is approximate minimum degree: Amestoy, Davis and Duff, SIAM Journal on
// Matrix Analysis and Applications 17 (1996). Each step takes a node with about the
// fewest neighbours, and keeps the clique that it leaves as one list.
package ordering

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

const none = -1

// Rule says which node goes next.
type Rule int

const (
	// LeastDegree takes the one with the fewest neighbours.
	LeastDegree Rule = iota
	// LeastFill takes the one that joins about the fewest pairs of them anew, after
	// Rothberg and Eisenstat (1998). It is far better where many blocks share a border.
	LeastFill
)

// Limit is the cost past which an ordering is given up.
type Limit struct{ Flops, Entries float64 }

// Forest is an order of elimination, as a forest of dense fronts.
type Forest struct {
	Fronts []Front // each straight after its descendants
	// Nodes holds those of each front, each by its rank in the order of
	// elimination, so that a front's pivots are adjacent in memory.
	Nodes       []int32
	Order, Rank []int32 // the node at each rank, and the reverse
	Entries     int     // in one triangle of the factors
	Widest      int
	Flops       float64 // of an unsymmetric factorisation
}

// Front eliminates the first Pivots of its nodes, and passes an update on the
// others to its parent.
type Front struct {
	First, Size, Pivots int32 // its nodes are Forest.Nodes[First:First+Size]
	Parent, Children    int32
}

// NodesOf returns the nodes of a front.
func (p *Forest) NodesOf(f *Front) []int32 { return p.Nodes[f.First : f.First+f.Size] }

// Entries returns the front's share of one triangle of the factors.
func (f *Front) Entries() int { return int(f.Pivots) * int(2*f.Size-f.Pivots-1) / 2 }

// OfGraph orders a symmetric pattern with no diagonal. It returns nil if
// elimination would pass the limit, or if ctx ends.
func OfGraph(ctx context.Context, graph *sparse.Pattern, limit Limit) *Forest {
	n := graph.Rows()
	crowd := int32(10 * math.Sqrt(float64(n)))
	g := newQuotient(n, min(graph.Entries(), n*int(crowd)), 0, limit)
	for i := range n {
		v, degree := &g.nodes[i], int32(len(graph.Neighbours(i)))
		v.first, v.links, v.degree, v.hub = len(g.links), degree, degree, degree > crowd
		if !v.hub {
			g.links = append(g.links, graph.Neighbours(i)...)
			g.push(int32(i), 0)
		}
	}
	return g.run(ctx)
}

// OfProduct is [OfGraph] for the pattern of A Aᵀ, which it never forms: each
// column of A is a clique of rows from the start.
func OfProduct(ctx context.Context, a *sparse.Matrix, rule Rule, limit Limit) *Forest {
	n, columns := a.Rows(), a.Transpose()
	g := newQuotient(n, a.Entries(), a.Columns(), limit)
	g.rule = rule
	g.links, g.cliques = append(g.links, a.To...), append(g.cliques, columns.To...)
	for j := range a.Columns() {
		size := int32(len(columns.Neighbours(j)))
		g.elements = append(g.elements, element{first: int32(columns.Start[j]), size: size, weight: size})
	}
	for i := n - 1; i >= 0; i-- {
		degree, cliques := 0, a.Neighbours(i)
		for _, j := range cliques {
			degree += int(g.elements[j].size) - 1
		}
		v := &g.nodes[i]
		v.first, v.links, v.elements, v.degree = a.Start[i], int32(len(cliques)), int32(len(cliques)), int32(min(degree, n-1))
		g.push(int32(i), 0)
	}
	return g.run(ctx)
}

func (g *quotient) run(ctx context.Context) *Forest {
	for pivot := g.pop(); pivot != none; pivot = g.pop() {
		if !g.eliminate(pivot) || len(g.forest.Fronts)%1024 == 0 && ctx.Err() != nil {
			return nil
		}
	}
	if !g.eliminateHubs() {
		return nil
	}
	forest := g.forest
	forest.postorder()
	forest.renumber(len(g.nodes))
	return &forest
}

// add appends a front, and reports whether the cost is still bearable, given
// that the clique it leaves has yet to be eliminated.
func (g *quotient) add(f Front) bool {
	size, rest := float64(f.Size), float64(f.Size-f.Pivots)
	p := &g.forest
	p.Fronts, p.Widest = append(p.Fronts, f), max(p.Widest, int(f.Size))
	p.Entries += f.Entries()
	bearable := p.Flops+2*size*size*size/3 <= g.limit.Flops && float64(p.Entries) <= g.limit.Entries
	p.Flops += 2 * (size*size*size - rest*rest*rest) / 3
	return bearable
}

// postorder puts each front straight after its descendants, so that their updates form a stack.
func (p *Forest) postorder() {
	span := make([]int32, len(p.Fronts))
	for i, f := range p.Fronts {
		span[i]++
		if f.Parent != none {
			span[f.Parent] += span[i]
			p.Fronts[f.Parent].Children++
		}
	}
	// free[i] ends the places that are still open to the children of Front i.
	sorted, free, roots := make([]Front, len(span)), make([]int32, len(span)), int32(len(span))
	for i, f := range slices.Backward(p.Fronts) {
		end := &roots
		if f.Parent != none {
			end = &free[f.Parent]
		}
		sorted[*end-1], free[i] = f, *end-1
		*end -= span[i]
	}
	p.Fronts = sorted
}

// renumber turns nodes into ranks, and stores them in the order of the fronts.
func (p *Forest) renumber(n int) {
	nodes := simd.MakeAligned[int32](len(p.Nodes))[:0]
	p.Order, p.Rank = make([]int32, 0, n), make([]int32, n)
	for i := range p.Fronts {
		f := &p.Fronts[i]
		own := p.NodesOf(f)
		for _, v := range own[:f.Pivots] {
			p.Rank[v], p.Order = int32(len(p.Order)), append(p.Order, v)
		}
		f.First, nodes = int32(len(nodes)), append(nodes, own...)
	}
	for k, v := range nodes {
		nodes[k] = p.Rank[v]
	}
	p.Nodes = nodes
}
