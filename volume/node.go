package volume

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

// The first key of a random stream keeps the stages of a measurement independent
// of each other, and of a sampler with the same seed.
const (
	annealingStream = -1 - iota
	surfaceStream
)

// node is one β of the path, with the chains that measure the mean energy there.
type node struct {
	Place  int
	Groups []*group
}

// group is one chain in each vector lane. Its random streams are keyed by the
// number of the sweep, so its exported fields are all of its state.
type group struct {
	Lanes  *sweep.Lanes
	Number int
	Beta   float64
	// Start is the sweep at which the warm-up ends, and End the one at which the
	// present round does.
	Start, End int
	// Energy and Imbalance sum the sweeps of the unfinished batch.
	Energy, Imbalance simd.Lanes
	Chains            [simd.LaneCount]moments
}

// advance sweeps until the given count is reached.
func (g *group) advance(ctx context.Context, family *sweep.Tempered, seed uint64, batch, until int) error {
	law := family.At(g.Beta)
	for g.Lanes.Sweeps < until {
		if err := ctx.Err(); err != nil {
			return err
		}
		energy, imbalance := law.Sweep(g.Lanes, random.NewSource(seed, annealingStream, g.Number, g.Lanes.Sweeps))
		recorded := g.Lanes.Sweeps - g.Start
		if recorded <= 0 {
			continue
		}
		for lane := range g.Chains {
			g.Energy[lane] += energy[lane]
			g.Imbalance[lane] += imbalance[lane]
		}
		if recorded%batch == 0 {
			for lane := range g.Chains {
				e, x := g.Energy[lane]/float64(batch), g.Imbalance[lane]/float64(batch)
				g.Chains[lane] = g.Chains[lane].plus(1, moments{1, e, x, e * e, e * x, x * x})
			}
			g.Energy, g.Imbalance = simd.Lanes{}, simd.Lanes{}
		}
	}
	return nil
}

// moments sums N batches' mean energy E and mean imbalance X, and their products.
type moments struct{ N, E, X, EE, EX, XX float64 }

func (m moments) plus(times float64, o moments) moments {
	return moments{m.N + times*o.N, m.E + times*o.E, m.X + times*o.X, m.EE + times*o.EE, m.EX + times*o.EX, m.XX + times*o.XX}
}

// regress returns the slope of the energy on the imbalance, and the variance of
// one batch's energy about that line.
func (m moments) regress() (slope, variance float64) {
	ee, ex, xx := m.EE-m.E*m.E/m.N, m.EX-m.E*m.X/m.N, m.XX-m.X*m.X/m.N
	slope = ex / xx
	return slope, max(ee-slope*ex, 0) / (m.N - 2)
}

// reading is what a node's chains have measured.
type reading struct {
	energy, imbalance estimate
	// batches counts those of all chains, and spread is the standard deviation of one.
	batches, spread float64
}

func (n *node) read() reading {
	var chains []moments
	for _, g := range n.Groups {
		if g.Chains[0].N > 0 {
			chains = append(chains, g.Chains[:]...)
		}
	}
	total := pool(chains)
	_, variance := total.regress()
	return reading{jackknife(chains, meanEnergy), jackknife(chains, meanImbalance), total.N, math.Sqrt(variance)}
}

func pool(chains []moments) (total moments) {
	for _, chain := range chains {
		total = total.plus(1, chain)
	}
	return total
}

// meanEnergy takes the imbalance, whose mean is known to be zero, as a control
// variate. Each chain uses the slope that the others give, so that fitting it
// does not bias the mean.
func meanEnergy(chains []moments) (mean float64) {
	total := pool(chains)
	for _, chain := range chains {
		slope, _ := total.plus(-1, chain).regress()
		mean += (chain.E - slope*chain.X) / total.N
	}
	return mean
}

func meanImbalance(chains []moments) float64 {
	total := pool(chains)
	return total.X / total.N
}
