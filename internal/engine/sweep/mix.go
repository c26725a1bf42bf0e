package sweep

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/polytope"
)

// CrossingPrice is about the nanoseconds that a group of chains takes over one
// crossing in a whole run, as measured with AVX-512.
const CrossingPrice = 1.4

// visitCost is the fixed cost of a move, in crossings.
const visitCost = 8

// Mix is a set of lines that spans a body, and how often a sweep visits each.
// Any such mix keeps the law; it decides only the speed.
type Mix struct {
	// Lines starts with the directions of the basis.
	Lines []polytope.Direction
	// Rates has the mean number of visits to each line in a sweep.
	Rates []float64
}

// BasisMix visits the directions of the basis in proportion to their slowness,
// and the quicker ones once.
func BasisMix(f *frame.Frame) Mix {
	m := Mix{slices.Clip(f.Directions), make([]float64, f.Dimension())}
	var work float64
	for k, line := range m.Lines {
		m.Rates[k] = resistanceOf(f.Walls, line).slowness()
		work += cost(line)
	}
	scale := work / m.Work()
	for k, slowness := range m.Rates {
		m.Rates[k] = max(math.Round(slowness*scale), 1)
	}
	return m
}

// Work returns the cost of a sweep, in crossings.
func (m Mix) Work() (work float64) {
	for k, line := range m.Lines {
		work += m.Rates[k] * cost(line)
	}
	return work
}

func (m Mix) withoutIdleLines() (busy Mix) {
	for k, rate := range m.Rates {
		if rate > 0 {
			busy.Lines, busy.Rates = append(busy.Lines, m.Lines[k]), append(busy.Rates, rate)
		}
	}
	return busy
}

func cost(line polytope.Direction) float64 { return float64(len(line.Walls)) + visitCost }

// resistance is what holds a line back. Its chord ends at the nearest of many
// walls, whose hazards add up, or is as narrow as the fit's precision makes it.
type resistance struct{ hazard, precision float64 }

func resistanceOf(walls []polytope.Wall, line polytope.Direction) (r resistance) {
	for e, wall := range line.Walls {
		weight, rate := walls[wall].Precision, line.Rates[e]
		r.hazard += weight * math.Abs(rate)
		r.precision += weight * rate * rate
	}
	return r
}

// slowness is about the number of moves in which a line's coordinate goes a unit
// distance. The constants come from metabolic models, and affect only the speed.
func (r resistance) slowness() float64 {
	const least = 1e-3 // keeps a sweep finite where a fit has no precision at all
	return least + r.hazard*r.hazard/7 + r.precision*(1+min(r.precision, 8))/5
}

// jump is about the mean square of a move.
func (r resistance) jump() float64 { return 1 / (1e-3 + 0.4*r.hazard*r.hazard + 0.5*r.precision) }

func precisions(walls []polytope.Wall) []float64 {
	values := make([]float64, len(walls))
	for i, wall := range walls {
		values[i] = wall.Precision
	}
	return values
}
