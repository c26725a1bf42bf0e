package selection

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
)

const (
	// knFirstStage is the number of rounds from which KN estimates the variances.
	knFirstStage = 20
	// knMaxSystems keeps the table of pairs within 200 MB.
	knMaxSystems = 5000
)

// knownKN drops a system whose sum trails the leader's by more than an allowance
// that shrinks by 1/2 a round, so that every race ends.
type knownKN struct {
	lockstep
	allowance float64
}

// pairedKN gives each pair an allowance of its own, in proportion to the variance
// of its differences in the first stage.
type pairedKN struct {
	lockstep
	depth      float64     // the allowance for a variance of 1
	first      [][]float64 // by system, the observations of the first stage
	allowances [][]float64 // by pair
	least      []float64   // by system, its smallest allowance
	means      []float64   // scratch space: the survivors' means
}

func newKN(systems int, alpha, variance float64) (rule, error) {
	if variance > 0 {
		return knownKN{allowance: -2 * variance * math.Log(2*stageRisk(systems, alpha))}, nil
	}
	if systems > knMaxSystems {
		return nil, fault.Invalid("procedure %s compares all pairs, and takes at most %d systems, not %d", KN, knMaxSystems, systems)
	}
	// Bonferroni's split of the risk holds under any correlation.
	risk := alpha / float64(systems-1)
	return &pairedKN{depth: widened(-math.Log(2*risk), knFirstStage-1), first: make([][]float64, systems)}, nil
}

func (knownKN) guarantee() (Guarantee, string) { return Proved, knownNoise }

func (knownKN) firstStage() int { return 0 }

func (k knownKN) screen(f *field) {
	margin := k.allowance/float64(f.round) - 0.5
	if margin <= 0 {
		f.choose()
		return
	}
	top := f.systems[f.leader()].mean
	for _, i := range f.alive {
		if top-f.systems[i].mean > margin {
			f.drop(i)
		}
	}
	f.sweep()
}

func (*pairedKN) guarantee() (Guarantee, string) {
	return Proved, "normal noise, with any variances and correlations"
}

func (*pairedKN) firstStage() int { return knFirstStage }

func (k *pairedKN) screen(f *field) {
	if f.round <= knFirstStage {
		for i := range k.first {
			k.first[i] = append(k.first[i], f.systems[i].latest)
		}
		if f.round < knFirstStage {
			return
		}
		k.setAllowances(f)
	}
	k.means = k.means[:0]
	for _, i := range f.alive {
		k.means = append(k.means, f.systems[i].mean)
	}
	top := floats.Max(k.means)
	for _, i := range f.alive {
		if k.beaten(f, i, top) {
			f.drop(i)
		}
	}
	f.sweep()
}

func (k *pairedKN) setAllowances(f *field) {
	for i, stage := range k.first {
		floats.AddConst(-f.systems[i].mean, stage)
		k.allowances = append(k.allowances, make([]float64, len(k.first)))
		k.least = append(k.least, math.Inf(1))
		for j := range i {
			var squares float64
			for n, x := range stage {
				squares += square(x - k.first[j][n])
			}
			allowance := k.depth * squares / (knFirstStage - 1)
			k.allowances[i][j], k.allowances[j][i] = allowance, allowance
			k.least[i], k.least[j] = min(k.least[i], allowance), min(k.least[j], allowance)
		}
	}
}

// beaten reports whether some survivor leads a system by their allowance. An
// exact tie with no allowance left goes to the earlier system.
func (k *pairedKN) beaten(f *field, system int, top float64) bool {
	n, mean, allowances := float64(f.round), f.systems[system].mean, k.allowances[system]
	if n*(top-mean+0.5) <= k.least[system] {
		return false
	}
	for place, rival := range f.alive {
		lead := k.means[place] - mean
		if n*(lead+0.5) > allowances[rival] && (lead > 0 || lead == 0 && rival < system) {
			return true
		}
	}
	return false
}
