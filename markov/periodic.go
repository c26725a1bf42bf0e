package markov

import (
	"math"
	"slices"
)

// obstructedTime returns the mixing time of a chain that has an obstacle. It is
// infinite, unless a chosen start is spread well over the phases of a period.
func (a *analysis) obstructedTime() Bracket {
	if a.Start == nil || len(a.closed) > 1 || !a.mixed(a.phaseImbalance()) {
		return exactly(math.Inf(1))
	}
	const mostSteps = 1e6
	steps := min(mostSteps, a.stepsWithin(pickedStartWork))
	distance := a.follow(a.Start, int(steps)).distance
	if first := slices.IndexFunc(distance, a.mixed); first >= 0 {
		return exactly(float64(first))
	}
	return Bracket{Value: math.NaN(), Lower: float64(len(distance)), Upper: math.Inf(1)}
}

// phaseImbalance returns the starting mass that the phases of the closed class
// hold beyond their equal shares. It moves round for ever, so no distance is less.
func (a *analysis) phaseImbalance() (excess float64) {
	m, class := a.chain.moves, a.closed[0]
	mass, level := make([]float64, class.Period), make([]int, a.chain.States())
	level[class.States[0]] = 1
	for queue := []int{class.States[0]}; len(queue) > 0; queue = queue[1:] {
		i := queue[0]
		mass[level[i]%class.Period] += a.Start[i]
		for e, j := range m.Edges(i) {
			if m.Out[e] > 0 && level[j] == 0 {
				level[j], queue = level[i]+1, append(queue, int(j))
			}
		}
	}
	for _, held := range mass {
		excess += max(0, held-1/float64(class.Period))
	}
	return excess
}
