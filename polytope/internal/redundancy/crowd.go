package redundancy

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const leastCrowd = 4

// crowds pushes against many far sides at once. A side's share is the part that a point has gone
// of the way to it, from the farthest that the body reaches on the opposite side. No share is
// negative, so if their sum cannot reach one, no side of the crowd is touched.
type crowds struct {
	size int
	// credit counts the pushes that crowds have spared or could have, less the cost of their failures.
	credit int
	// alone marks the sides that were seen too near to be in a crowd.
	alone []bool
}

// dropCrowds goes on while there are crowds to be had, and they pay.
func (t *trial) dropCrowds(ctx context.Context, queue []int) {
	const failure, near = 4, 0.5
	for c := &t.crowds; c.credit > 0; {
		sides, widths := t.gather(queue)
		if len(sides) < leastCrowd || !t.pusher.push(ctx, sides, widths) {
			return
		}
		shares := make([]float64, len(sides))
		for k, side := range sides {
			shares[k] = (t.pusher.height(side, t.pusher.bounds[side]) + t.known.walls[side^1]) / widths[k]
			c.alone[side] = shares[k] > near
		}
		if spare := 1 - clearance - floats.Sum(shares); spare > clearance {
			for k, side := range sides {
				t.record(side, proof{verdict: Dropped, bound: t.limits[side] - spare*widths[k]})
			}
			t.known.settle()
			c.size, c.credit = max(c.size, 2*len(sides)), c.credit+len(sides)
		} else if c.credit -= failure; slices.Max(shares) <= near {
			c.size = max(leastCrowd, len(sides)/2)
		}
	}
}

// gather picks a crowd of sides whose shares start small, and returns the widths of their walls.
func (t *trial) gather(queue []int) (sides []int, widths []float64) {
	const lopsided = 8
	for _, side := range queue {
		limit, behind := t.limits[side], t.known.walls[side^1]
		if t.verdicts[side] == Undecided && !t.crowds.alone[side] && limit > max(far, lopsided*behind) && t.pusher.sharp(side) {
			if sides, widths = append(sides, side), append(widths, limit+behind); len(sides) == t.crowds.size {
				break
			}
		}
	}
	return sides, widths
}
