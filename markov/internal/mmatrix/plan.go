package mmatrix

import (
	"context"

	"github.com/carom-mc/carom/internal/linalg/ordering"
)

const none = -1

// Plan is an order in which to eliminate the states.
type Plan struct{ *ordering.Forest }

// NewPlan orders a symmetric pattern. It returns nil if elimination would take
// more than a few seconds and gigabytes, or if ctx ends.
func NewPlan(ctx context.Context, pattern Pattern) *Plan {
	forest := ordering.OfGraph(ctx, &pattern.Pattern, ordering.Limit{Flops: 4e11, Entries: 1e8})
	if forest == nil {
		return nil
	}
	return &Plan{forest}
}
