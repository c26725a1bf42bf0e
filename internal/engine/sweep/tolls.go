package sweep

import (
	"math"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

// NewTolledPlan returns a plan whose tolls add up over a sweep, on average, to the
// walls' virial: the sum over all limits of |limit| times the density of the
// wall's coordinate there.
//
// A point is uniform on its chord, so any line that crosses a wall at some rate
// sees that density as 1/(|rate|·length) whenever its chord ends on the wall.
// The lines share out each wall by how squarely they cross it.
func NewTolledPlan(f *frame.Frame) *Plan {
	p := NewPlan(f)
	totals := make([]float64, len(p.Walls))
	for _, line := range p.Visits {
		precision := p.precisionAlong(line)
		for _, c := range line.Crossings {
			totals[c.Coordinate] += c.Rate * c.Rate / precision
		}
	}
	tolls := make([]simd.Toll, 0, len(p.Basis.Values))
	for _, line := range p.Visits {
		if line.Tolls != nil {
			continue
		}
		precision := p.precisionAlong(line)
		for _, c := range line.Crossings {
			share := c.Rate * c.Rate / precision / totals[c.Coordinate]
			tolls = append(tolls, simd.Toll{Behind: -share * c.Behind, Ahead: share * c.Ahead})
		}
		line.Tolls = tolls[len(tolls)-len(line.Crossings):]
	}
	return p
}

func (p *Plan) precisionAlong(line *simd.Line) (precision float64) {
	for _, c := range line.Crossings {
		precision += p.Walls[c.Coordinate].Precision * c.Rate * c.Rate
	}
	return precision
}

// AddVirials adds to each limit the tolls that it charges on the chords through
// the chains' points, which must be uniform. The lower limit of wall i is item 2i,
// and the upper one follows it.
func (l *Lanes) AddVirials(virials []simd.Lanes) {
	for _, line := range l.plan.Visits {
		var behind, ahead simd.Lanes
		var back, front [simd.LaneCount]int // the crossings that end each chord
		for lane := range behind {
			behind[lane], ahead[lane] = math.Inf(-1), math.Inf(1)
		}
		for i, c := range line.Crossings {
			for lane, y := range &l.Y[c.Coordinate] {
				if t := c.Behind - y*c.Inverse; t > behind[lane] {
					behind[lane], back[lane] = t, i
				}
				if t := c.Ahead - y*c.Inverse; t < ahead[lane] {
					ahead[lane], front[lane] = t, i
				}
			}
		}
		for lane := range behind {
			length := ahead[lane] - behind[lane]
			virials[limitMet(&line.Crossings[back[lane]], -1)][lane] += line.Tolls[back[lane]].Behind / length
			virials[limitMet(&line.Crossings[front[lane]], 1)][lane] += line.Tolls[front[lane]].Ahead / length
		}
	}
}

func limitMet(c *simd.Crossing, heading float64) int {
	if c.Rate*heading > 0 {
		return 2*c.Coordinate + 1
	}
	return 2 * c.Coordinate
}
