package sweep

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/run/random"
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
	m := Mix{slices.Concat(f.Directions, f.Conjugates), make([]float64, f.Dimension()+len(f.Conjugates))}
	var work float64
	for k, line := range m.Lines {
		m.Rates[k] = resistanceOf(f.Walls, line).slowness()
		work += cost(line)
	}
	// A direction that is slower than the conjugates has them to do its work.
	for k := 0; k < f.Dimension() && len(f.Conjugates) > 0; k++ {
		m.Rates[k] = min(m.Rates[k], slices.Max(m.Rates[f.Dimension():]))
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

// Whole returns a like mix whose rates are whole, so that all its sweeps make the same
// moves. Each visits every direction of the basis, and is long enough to afford that.
func (m Mix) Whole(dimension int) Mix {
	basis := Mix{m.Lines[:dimension], slices.Repeat([]float64{1}, dimension)}
	if !slices.ContainsFunc(m.Rates, func(rate float64) bool { return rate != math.Floor(rate) }) {
		return m
	}
	scale, whole, rng := 1.5*basis.Work()/m.Work(), Mix{m.Lines, make([]float64, len(m.Rates))}, random.Quick(0)
	for k, rate := range m.Rates {
		whole.Rates[k] = max(math.Floor(scale*rate+rng.Float64()), float64(count(k < dimension)))
	}
	return whole.withoutIdleLines()
}

// Additions are a mix without the directions of the basis, which the body has.
type Additions struct {
	Lines []polytope.Direction
	// Rates are those of the basis, and then those of the Lines.
	Rates []float64
}

// Beyond returns what the mix adds to a basis of the given dimension.
func (m Mix) Beyond(dimension int) Additions { return Additions{m.Lines[dimension:], m.Rates} }

// To undoes [Mix.Beyond].
func (a Additions) To(f *frame.Frame) Mix { return Mix{slices.Concat(f.Directions, a.Lines), a.Rates} }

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
