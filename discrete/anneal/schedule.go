package anneal

import (
	"math"
	"slices"
)

// schedule is one cooling: sweeps shared evenly among stages of falling temperature.
type schedule struct {
	hot, cold      float64
	sweeps, stages int
}

// temperature falls by the same factor at every stage, since a problem may have
// structure at any scale between the ends.
func (s schedule) temperature(stage int) float64 {
	return s.hot * math.Pow(s.cold/s.hot, float64(stage)/float64(s.stages-1))
}

// temperatures takes the ends of a schedule from a system's own scale. Spins begin
// to freeze near the typical size of a local field in a random state, and have all
// stopped well below the size of the weak couplings.
func temperatures(s *system) (hot, cold float64) {
	weights := slices.Sorted(s.weights)
	if len(weights) == 0 {
		return 1, 1
	}
	var fields []float64
	for v, links := range s.links {
		field := math.Abs(s.fields[v].Hi)
		for _, l := range links {
			field = math.Hypot(field, l.weight)
		}
		if field > 0 {
			fields = append(fields, field)
		}
	}
	slices.Sort(fields)
	return 0.6 * fields[len(fields)*9/10], 0.3 * weights[len(weights)/20]
}

func (s schedule) withSweeps(sweeps int) schedule {
	const sweepsPerStage, fewest, most = 16, 16, 128
	s.sweeps, s.stages = sweeps, max(fewest, min(sweeps/sweepsPerStage, most))
	return s
}
