package screen

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/compare"
	"github.com/carom-mc/carom/internal/app/batch"
	"github.com/carom-mc/carom/internal/app/result"
)

// The effects that a condition can have, beside its reference.
const (
	Lethal   = "lethal"
	Slower   = "slower"
	Changed  = "changed"
	NoChange = "no change"
)

// Effect sums up a condition whose body differs from its reference's. As in COBRApy, it
// is lethal if it has no solution or keeps under 1% of a positive optimum.
func Effect(reference, own *batch.Figures) string {
	switch share := own.Optimum / reference.Optimum; {
	case own.Empty:
		return Lethal
	case !reference.Maximizes || !(reference.Optimum > 0):
	case share < 0.01:
		return Lethal
	case share < 0.99:
		return Slower
	}
	return Changed
}

// LargestChanges returns the variables whose means have moved most, one of each set that
// moves as one. With only statistics to go by, it takes each law to be normal.
func LargestChanges(reference, own *batch.Figures) (largest []result.Moved) {
	const most, leastErrors = 5, 5
	inReference := make(map[string]batch.Statistics, len(reference.Variables))
	for _, v := range reference.Variables {
		inReference[v.Name] = v
	}
	isLoop := make(map[string]bool)
	for _, v := range reference.Loops {
		isLoop[v.Name] = true
	}
	type change struct {
		result.Moved
		size, effect float64
		loop         bool
	}
	var changes []change
	for _, b := range own.Variables {
		a, shared := inReference[b.Name]
		shift := math.Abs(b.Mean - a.Mean)
		if !shared || !(shift > leastErrors*math.Hypot(a.Error, b.Error)+1e-9*max(math.Abs(a.Mean), 1)) {
			continue
		}
		overlap := math.Erfc(shift / (a.SD + b.SD) / math.Sqrt2)
		size := compare.Size(compare.Side{Mean: a.Mean, SD: a.SD}, compare.Side{Mean: b.Mean, SD: b.SD}, overlap)
		changes = append(changes, change{result.Moved{Name: b.Name, Reference: a.Mean, Mean: b.Mean}, size, shift / math.Hypot(a.SD, b.SD), isLoop[b.Name]})
	}
	if slices.ContainsFunc(changes, func(c change) bool { return !c.loop }) {
		changes = slices.DeleteFunc(changes, func(c change) bool { return c.loop })
	}
	slices.SortStableFunc(changes, func(x, y change) int { return cmp.Compare(y.size, x.size) })
	var effects []float64
	for _, c := range changes {
		// Only proportional variables agree in their Monte Carlo noise too.
		if len(largest) < most && !slices.ContainsFunc(effects, func(effect float64) bool { return math.Abs(effect-c.effect) < 1e-7*effect }) {
			largest, effects = append(largest, c.Moved), append(effects, c.effect)
		}
	}
	return largest
}
