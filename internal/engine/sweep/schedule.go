package sweep

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/run/random"
)

// visitCost is the fixed cost of a move, in crossings.
const visitCost = 15

// schedule returns the directions in the order of one sweep.
//
// A run is as slow as its slowest variable, so directions are visited in
// proportion to their slowness, and the quicker ones once. The order is
// scattered, because neighbours in a model tend to push on the same walls and
// would get in each other's way.
func schedule(f *frame.Frame) []int {
	slow := make([]float64, f.Dimension())
	var work, weighted float64
	for k := range slow {
		slow[k] = slowness(f, k)
		cost := float64(len(f.Directions[k].Walls) + visitCost)
		work, weighted = work+cost, weighted+cost*slow[k]
	}
	type visit struct {
		direction int
		time      float64
	}
	var visits []visit
	rng := random.New(0)
	for k := range slow {
		count, phase := max(math.Round(slow[k]*work/weighted), 1), rng.Float64()
		for j := range int(count) {
			visits = append(visits, visit{k, (float64(j) + phase) / count})
		}
	}
	slices.SortStableFunc(visits, func(a, b visit) int { return cmp.Compare(a.time, b.time) })
	order := make([]int, len(visits))
	for i, v := range visits {
		order[i] = v.direction
	}
	return order
}

// slowness is about the number of moves that direction k needs to cross a fitted
// standard deviation. Its chord ends at the nearest of many walls, whose hazards
// add up, or is as narrow as the fit makes it. The constants come from metabolic
// models, and affect only the speed.
func slowness(f *frame.Frame, k int) float64 {
	var hazard, precision float64
	for e, wall := range f.Directions[k].Walls {
		weight, rate := f.Walls[wall].Precision, f.Directions[k].Rates[e]
		hazard += weight * math.Abs(rate)
		precision += weight * rate * rate
	}
	const least = 1e-3 // keeps a sweep finite where a fit has no precision at all
	return least + hazard*hazard/7 + precision*(1+min(precision, 8))/5
}
