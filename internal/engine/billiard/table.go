// Package billiard flies balls inside a rounded polytope: the billiard walk of
// Gryazina and Polyak (2014), with the cached reflections of Chalkis, Fisikopoulos,
// Tsigaridas and Zafeiropoulos (2021).
//
// A ball is kept as its gap to each side of the body and its speed towards that
// side, in single precision. Velocities have the fitted Gaussian's covariance G,
// so that bouncing off side i is u ← u − 2 (u_i / G_ii) G_i: one pass over one
// cached row moves the ball, turns it and finds the next side.
//
// A table may leave sides out. Its flights are then those of a larger body, and
// refusing the ones that end outside the true body keeps the law exact.
package billiard

import (
	"context"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

// Side is the half-space Sign·y[Wall] ≤ Limit. A Sign of zero marks padding.
type Side struct {
	Wall        int
	Sign, Limit float64
}

// reach is the distance from the centre, in fitted standard deviations, beyond
// which a side is too seldom hit to be worth a place on the table.
const reach = 12

// Table holds what balls need to fly in one body. Flights do not change it.
type Table struct {
	*frame.Frame
	// Sides lists the solid sides, and then sides that balls pass through and
	// that only keep track of free coordinates.
	Sides []Side
	Solid int

	tracker []int // the side that keeps track of each free coordinate
	rows    rows
	density density
	basis   multiplier
	factor  dense.Matrix // of the covariance of the free coordinates
}

// NewTable builds the table with every side that is within reach.
func NewTable(ctx context.Context, f *frame.Frame, threads int) (*Table, error) {
	t := &Table{Frame: f, basis: newMultiplier(f)}
	t.arrange(nearSides(f))
	m, err := newMetric(f, threads)
	if err != nil {
		return nil, err
	}
	if t.rows, err = newRows(ctx, m, t.Sides, t.Solid, threads); err != nil {
		return nil, err
	}
	if t.factor, err = m.factor(threads); err != nil {
		return nil, err
	}
	t.density = newDensity(f, t.factor)
	return t, nil
}

func nearSides(f *frame.Frame) []Side {
	var sides []Side
	if f.Tilt >= 0 {
		sides = append(sides, Side{Wall: f.Tilt, Sign: 1, Limit: unreachable})
	}
	for i, wall := range f.Walls {
		for _, side := range []Side{{i, -1, -wall.Lower}, {i, 1, wall.Upper}} {
			if min(side.Limit, sliceRadius(wall, 0, 1)) < reach {
				sides = append(sides, side)
			}
		}
	}
	return sides
}

// arrange lays out the given solid sides and a tracker for each free coordinate
// that none of them covers.
func (t *Table) arrange(solid []Side) {
	t.Sides = pad(solid)
	t.Solid = len(t.Sides)
	sideOf := make(map[int]int, len(solid))
	for i, side := range solid {
		sideOf[side.Wall] = i
	}
	t.tracker = make([]int, t.Dimension())
	for k, wall := range t.Free {
		i, covered := sideOf[int(wall)]
		if !covered {
			i = len(t.Sides)
			t.Sides = append(t.Sides, Side{Wall: int(wall), Sign: 1})
		}
		t.tracker[k] = i
	}
	t.Sides = pad(t.Sides)
}

func pad(sides []Side) []Side {
	for len(sides)%simd.BounceBlock != 0 {
		sides = append(sides, Side{Limit: 1})
	}
	return sides
}

// Narrow keeps only the solid sides that were hit, which shortens every pass.
// Fleets made before it must not be used again.
func (t *Table) Narrow(hits []int) {
	old, oldTracker := t.Sides, t.tracker
	var solid []Side
	var from []int
	for i, count := range hits {
		if count > 0 || old[i].Wall == t.Tilt {
			solid, from = append(solid, old[i]), append(from, i)
		}
	}
	t.arrange(solid)
	from = append(from, slices.Repeat([]int{-1}, len(t.Sides)-len(from))...)
	for k, i := range t.tracker {
		if i >= t.Solid {
			from[i], t.Sides[i] = oldTracker[k], old[oldTracker[k]]
		}
	}
	t.rows = t.rows.choose(from, len(solid))
}
