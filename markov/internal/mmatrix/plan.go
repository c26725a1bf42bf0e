package mmatrix

import (
	"context"

	"github.com/carom-mc/carom/internal/linalg/ordering"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

const none = -1

// Plan is an order in which to eliminate the states.
type Plan struct{ *ordering.Forest }

// NewPlan orders the states of m, and of any matrix with no other moves. It returns nil if
// elimination would take more than a few seconds and gigabytes, or if ctx ends.
func NewPlan(ctx context.Context, m *Matrix) *Plan {
	forest := ordering.OfGraph(ctx, m.graph(), ordering.Limit{Flops: 4e11, Entries: 1e8})
	if forest == nil {
		return nil
	}
	return &Plan{forest}
}

// graph returns the pairs of states that have a move between them.
func (m *Matrix) graph() *sparse.Pattern {
	if !m.full {
		return &sparse.Pattern{Start: m.start, To: m.to}
	}
	g, in := &sparse.Pattern{Start: []int{0}, To: make([]int32, 0, m.Entries())}, m.In()
	for i := range m.Order() {
		for e, j := range m.Edges(i) {
			if m.Out[e] != 0 || in[e] != 0 {
				g.To = append(g.To, j)
			}
		}
		g.EndRow()
	}
	return g
}
