package redundancy

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/run/random"
)

// walk runs a coordinate walk, and marks each side that ends a chord clearly
// before any other does. It stops when a side costs more to find than to seek.
func (b *body) walk(ctx context.Context) {
	const (
		sweepsPerSide = 4  // about what one search costs
		stride        = 10 // the longest step, for chords with no end
	)
	y, stream := make([]float64, b.normals.Rows()), random.New(0)
	for credit := sweepsPerSide; credit > 0 && ctx.Err() == nil; credit-- {
		for k := range b.columns.Rows() {
			walls, rates := b.columns.Row(k)
			behind, ahead := newEnd(), newEnd()
			for e, wall := range walls {
				side := 2 * int(wall)
				if rates[e] > 0 {
					side++
				}
				height, rate := sign(side)*y[wall], math.Abs(rates[e])
				ahead.meet(side, b.limits[side], height, rate)
				behind.meet(side^1, b.limits[side^1], -height, rate)
			}
			for _, end := range []*end{&behind, &ahead} {
				if end.passed < end.second && b.verdicts[end.side] == Undecided {
					b.verdicts[end.side], credit = Needed, min(credit+sweepsPerSide, 4*sweepsPerSide)
				}
			}
			from, to := -min(behind.first, stride), min(ahead.first, stride)
			step := from + (to-from)*stream.Float64()
			for e, wall := range walls {
				y[wall] += step * rates[e]
			}
		}
	}
}

// end is one end of a chord: the times at which it meets its first two sides,
// and the time at which it has clearly passed the first.
type end struct {
	side                  int
	first, second, passed float64
}

func newEnd() end { return end{0, math.Inf(1), math.Inf(1), math.Inf(1)} }

func (e *end) meet(side int, limit, height, rate float64) {
	if gap := limit - height; gap < e.second*rate {
		if e.second = gap / rate; e.second < e.first {
			*e = end{side, e.second, e.first, (gap + clearance*limit) / rate}
		}
	}
}
