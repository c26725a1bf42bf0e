package optimize

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// ray is the objective along a half-line.
type ray struct {
	*search
	origin, direction []float64
	// times are the distances at which it has a value that can be trusted.
	times, values []float64
	// isEndless says that the ray never left the region.
	isEndless bool
}

// newRay doubles the distance, and then squares it, so that the fall of log(log(x)) shows as steady.
func (s *search) newRay(origin, direction []float64) *ray {
	r := &ray{search: s, origin: origin, direction: direction, times: []float64{0}, values: []float64{s.objective.Value(origin)}}
	if math.IsNaN(r.values[0]) {
		r.values[0] = math.Inf(1)
	}
	for exponent := -4.0; exponent <= 1000; exponent++ {
		if exponent > 62 {
			exponent = 125 * math.Exp2(math.Ceil(math.Log2(exponent/125)))
		}
		t := math.Exp2(exponent)
		x := r.point(t)
		if !s.contains(x) {
			// A constraint that is met this far out fails only by overflow.
			r.isEndless = exponent > 62
			return r
		}
		if value := s.objective.Value(x); !math.IsNaN(value-value) && s.isTrusted(x, value) {
			r.times, r.values = append(r.times, t), append(r.values, value)
		}
	}
	r.isEndless = true
	return r
}

func (r *ray) point(t float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(r.origin)), r.origin, t, r.direction)
}

// lastFalls returns how much the value fell in each of the last three steps.
func (r *ray) lastFalls() (falls [3]float64) {
	for k, last := 0, len(r.values)-1; k < 3 && last > 3; k++ {
		falls[2-k] = r.values[last-k-1] - r.values[last-k]
	}
	return falls
}

// plunges reports whether the ray ends in falls that do not shrink.
func (r *ray) plunges() bool {
	falls := r.lastFalls()
	return r.isEndless && falls[0] > 0 && falls[1] > 0 && falls[2] > 0.95*falls[1] && r.values[len(r.values)-1] < r.values[0]
}

func (r *ray) rises() bool {
	falls := r.lastFalls()
	return r.isEndless && slices.Max(falls[:]) < 0
}

// levelsOff reports whether the ray ends at its lowest, as far as rounding shows.
func (r *ray) levelsOff() bool {
	const noise = 2e-7
	least := floats.Min(r.values)
	ending := r.values[max(len(r.values)-2, 0):]
	return r.isEndless && len(r.values) > 4 &&
		(floats.MinIdx(r.values) == len(r.values)-1 || floats.Max(ending) <= least+noise*max(math.Abs(least), 1))
}

// isGradual tells a limit that is only approached from a floor that is reached. It
// finds where the excess over the limit has fallen to 1e-3, 1e-6 and 1e-9 of what
// it was. Those places crowd together at the edge of a floor, and only there.
func (r *ray) isGradual() bool {
	limit := floats.Min(r.values)
	excess := func(t float64) float64 { return r.objective.Value(r.point(t)) - limit }
	start, greatest := 0.0, excess(0)
	for t := -1.0 / 16; t > -1e19 && greatest < 1e-2*max(math.Abs(limit), 1) && r.contains(r.point(t)); t *= 2 {
		if here := excess(t); here > greatest {
			start, greatest = t, here
		}
	}
	if !(greatest > 1e-6*math.Abs(limit)) {
		return false
	}
	var places [3]float64
	for k := range places {
		level := min(greatest, max(math.Abs(limit), 1)) * math.Pow(1e-3, float64(k+1))
		// The search is in asinh(t), since it may span hundreds of orders of magnitude.
		above, below := math.Asinh(start), math.Asinh(r.times[floats.MinIdx(r.values)])
		for range 80 {
			if middle := (above + below) / 2; excess(math.Sinh(middle)) > level {
				above = middle
			} else {
				below = middle
			}
		}
		places[k] = math.Sinh(below)
	}
	return places[2]-places[1] > 0.55*(places[1]-places[0]) && places[1] > places[0]
}
