package redundancy

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/run/random"
)

// line holds the sides that a coordinate moves towards as it rises, and how fast.
type line struct {
	sides []int32
	rates []float64
}

func (b *body) lines() []line {
	lines := make([]line, b.columns.Rows())
	for k := range lines {
		walls, rates := b.columns.Row(k)
		l := line{make([]int32, len(walls)), make([]float64, len(walls))}
		for e, rate := range rates {
			if l.sides[e], l.rates[e] = 2*walls[e], math.Abs(rate); rate > 0 {
				l.sides[e]++
			}
		}
		lines[k] = l
	}
	return lines
}

// walk runs a coordinate walk, and marks each side that ends a chord clearly
// before any other does. It stops when a side costs more to find than to seek.
func (b *body) walk(ctx context.Context) {
	const (
		sweepsPerSide = 2  // about what one search costs
		stride        = 10 // the longest step, for chords with no end
	)
	lines := b.lines()
	slacks, stream := slices.Clone(b.limits), random.New(0)
	for credit := 2 * sweepsPerSide; credit > 0 && ctx.Err() == nil; credit-- {
		for _, l := range lines {
			var times [2]float64
			for way := range int32(2) {
				time, first := l.nearest(slacks, way, -1)
				if times[way] = min(time, stride); first < 0 {
					continue
				}
				if side := l.sides[first] ^ way; b.verdicts[side] == Undecided {
					if second, _ := l.nearest(slacks, way, first); time+clearance*b.limits[side]/l.rates[first] < second {
						b.verdicts[side], credit = Needed, min(credit+sweepsPerSide, 4*sweepsPerSide)
					}
				}
			}
			step := (times[0]+times[1])*stream.Float64() - times[1]
			for e, side := range l.sides {
				move := step * l.rates[e]
				slacks[side] -= move
				slacks[side^1] += move
			}
		}
	}
}

// nearest returns the time to the first side ahead, or for way 1 behind, and its place
// in the line, or −1. It passes over the place but.
func (l line) nearest(slacks []float64, way int32, but int) (time float64, first int) {
	time, first = math.Inf(1), -1
	rates := l.rates[:len(l.sides)]
	for e, side := range l.sides {
		if slack := slacks[side^way]; slack < time*rates[e] && e != but {
			time, first = slack/rates[e], e
		}
	}
	return time, first
}
