package sample

import "math"

// Swelling tells how much of a run's flux is there only because the model writes "no
// limit" as a large bound.
type Swelling struct {
	// Cycles counts the swollen fluxes that lie on internal cycles, and Routes the others,
	// which run between unlimited exchanges.
	Cycles int `json:"cycles"`
	Routes int `json:"routes"`
	// Share is their part of the sum of all fluxes' root mean squares.
	Share float64 `json:"share"`
}

// Swelling returns nil unless artificial bounds account for half of the flux or more. A flux
// is swollen if nothing else holds it, by the exact rule of the run's Description (see
// [polytope.System.DescribeLoops]), and its
// draws do spread on the scale of its bounds, which a density may prevent.
func (r *Run) Swelling() *Swelling {
	const wide, dominant = 0.01, 0.5
	var found Swelling
	total, isNetwork := 0.0, false
	for j, known := range r.Description.Of(r.Names()) {
		stats, v := r.Stats[j], r.variables[j]
		size := math.Hypot(stats.Mean, stats.SD)
		total, isNetwork = total+size, isNetwork || known.Exchange || known.Cycle
		if !known.Loop || stats.SD < wide*max(-v.Lower, v.Upper) {
			continue
		}
		if found.Share += size; known.Cycle && !r.Loopless {
			found.Cycles++
		} else {
			found.Routes++
		}
	}
	if found.Share /= total; !isNetwork || !(found.Share >= dominant) {
		return nil
	}
	return &found
}
