package polytope

import (
	"context"

	"github.com/carom-mc/carom/internal/geometry/linprog"
)

// Shape is what a body's constraints imply about it.
type Shape struct {
	// Dimension is that of the affine hull.
	Dimension int
	// Varies says of each variable whether it takes more than one value.
	Varies []bool
	// Point lies inside the body, and so holds the values of those that do not.
	Point []float64
	// Dropped lists the coefficients that were taken to be round-off.
	Dropped []Entry
	// Notes tell the user of anything that was decided numerically.
	Notes []string
}

// Inspect finds the body's affine hull, without the cost of rounding it. It
// returns an [*EmptyError] for an empty body, and for an unbounded one both its
// shape and an [*UnboundedError].
func (s *System) Inspect(ctx context.Context, options RoundOptions) (*Shape, error) {
	p, region, err := s.findHull(ctx, options)
	if err != nil {
		return nil, err
	}
	return p.shape(region), p.checkIntegrable(ctx, region)
}

func (p *standard) shape(region *linprog.Region) *Shape {
	shape := &Shape{Dimension: region.Dimension(), Varies: make([]bool, len(p.system.Variables)), Dropped: p.dropped, Notes: p.notes(region)}
	for _, j := range region.Variables {
		if j < len(shape.Varies) {
			shape.Varies[j] = true
		}
	}
	for _, value := range p.values(region, region.Point) {
		shape.Point = append(shape.Point, plain(value.Hi))
	}
	return shape
}
