package sweep

import (
	"math"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

// NewTolledPlan returns a plan whose tolls add up over a sweep, on average, to the
// walls' virial: the sum over all limits of |limit| times the density of the
// wall's coordinate there. The mix's rates must be whole.
//
// A point is uniform on its chord, so any line that crosses a wall at some rate
// sees that density as 1/(|rate|·length) whenever its chord ends on the wall.
// The lines share out each wall by how squarely they cross it.
func NewTolledPlan(f *frame.Frame, mix Mix) *Plan {
	p := NewPlan(f, mix, 1)
	p.Tolls = make([]simd.Toll, len(p.Crossings))
	totals, precisions := make([]float64, len(p.Walls)), make([]float64, len(p.lines))
	for k, line := range p.lines {
		precisions[k] = resistanceOf(p.Walls, p.mix.Lines[k]).precision
		for _, c := range p.crossings(line) {
			totals[wallOf(c)] += p.mix.Rates[k] * c.Rate * c.Rate / precisions[k]
		}
	}
	for k, line := range p.lines {
		for i, c := range p.crossings(line) {
			share := c.Rate * c.Rate / precisions[k] / totals[wallOf(c)]
			p.Tolls[int(line.First)+i] = simd.Toll{Behind: -share * c.Behind, Ahead: share * c.Ahead}
		}
	}
	return p
}

func (p *Plan) crossings(line simd.Visit) []simd.Crossing[float64] {
	return p.Crossings[line.First:][:line.Count]
}

func wallOf(c simd.Crossing[float64]) int { return int(c.At / simd.LaneCount) }

// AddVirials adds to each limit the tolls that it charges on the chords through
// the chains' points, which must be uniform. The lower limit of wall i is item 2i,
// and the upper one follows it.
func (l *Lanes) AddVirials(virials []simd.Lanes) {
	for k, line := range l.plan.lines {
		crossings, tolls := l.plan.crossings(line), l.plan.Tolls[line.First:]
		var behind, ahead simd.Lanes
		var back, front [simd.LaneCount]int // the crossings that end each chord
		for lane := range behind {
			behind[lane], ahead[lane] = math.Inf(-1), math.Inf(1)
		}
		for i, c := range crossings {
			for lane, y := range &l.Y[wallOf(c)] {
				if t := c.Behind - y*c.Inverse; t > behind[lane] {
					behind[lane], back[lane] = t, i
				}
				if t := c.Ahead - y*c.Inverse; t < ahead[lane] {
					ahead[lane], front[lane] = t, i
				}
			}
		}
		for lane := range behind {
			weight := l.plan.mix.Rates[k] / (ahead[lane] - behind[lane])
			virials[limitMet(crossings[back[lane]], -1)][lane] += tolls[back[lane]].Behind * weight
			virials[limitMet(crossings[front[lane]], 1)][lane] += tolls[front[lane]].Ahead * weight
		}
	}
}

func limitMet(c simd.Crossing[float64], heading float64) int {
	if c.Rate*heading > 0 {
		return 2*wallOf(c) + 1
	}
	return 2 * wallOf(c)
}
