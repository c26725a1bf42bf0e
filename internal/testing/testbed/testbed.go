// Package testbed makes selection problems whose best system is known, for the
// tests and the benchmark of package selection.
package testbed

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/selection"
)

// Case is a problem with delta 1 in which system 0 is the best.
type Case struct {
	Systems int
	// Monotone puts each mean 1 below the one before. Otherwise all the others
	// trail the best by exactly 1, which is called slippage.
	Monotone bool
	// Sigma is the standard deviation of the middle system.
	Sigma float64
	// Tilt is the best system's standard deviation over the last one's. They
	// change by equal ratios. Zero stands for 1.
	Tilt  float64
	Noise Noise
	// Known tells the procedure Sigma.
	Known bool
	// Symmetric tells it that the noise is symmetric.
	Symmetric bool
}

// Noise is the joint law of the systems' errors. All have mean 0 and variance 1.
type Noise string

// The laws of noise. All but Skewed are normal.
const (
	Independent Noise = "independent"
	// Shared has a correlation of 0.5 between any two systems.
	Shared Noise = "shared"
	// Opposed has a correlation of 0.5 within the odd and the even systems, and
	// of -0.5 between them.
	Opposed Noise = "opposed"
	// Clustered has a correlation of 0.9 within each ten systems, and none between.
	Clustered Noise = "clustered"
	// Identical is the same for all systems, but for their standard deviations.
	Identical Noise = "identical"
	// Skewed is independent and exponential.
	Skewed Noise = "skewed"
)

// Outcome sums up repeated runs.
type Outcome struct {
	Runs int
	// Correct is the share of runs that chose the best system.
	Correct float64
	// Void is the share in which the replications contradicted an assumption.
	Void float64
	// Cost is the mean number of replications per system, and CostError its
	// standard error.
	Cost, CostError float64
}

// Shortfall is the number of standard errors by which the share of correct runs
// is below 1 - alpha.
func (o Outcome) Shortfall(alpha float64) float64 {
	return (1 - alpha - o.Correct) / math.Sqrt(alpha*(1-alpha)/float64(o.Runs))
}

// Run is [Repeat] for the case.
func (c Case) Run(runs int, options selection.Options) (Outcome, error) {
	options.CommonSeeds = c.Noise.correlated()
	return Repeat(c.Problem(), runs, options)
}

// Repeat solves a problem whose best system is 0 many times, with seeds that follow
// from that of the options.
func Repeat(p selection.Problem, runs int, options selection.Options) (Outcome, error) {
	correct, void, costs := make([]float64, runs), make([]float64, runs), make([]float64, runs)
	err := parallel.For(context.Background(), options.Threads, runs, func(_, run int) error {
		o := options
		o.Seed, o.Threads = random.New(options.Seed, run).Uint64(), 1
		result, err := selection.Select(context.Background(), p, o)
		if result.Best == 0 {
			correct[run] = 1
		}
		costs[run] = float64(result.Replications) / float64(p.Systems)
		if result.Guarantee == selection.Void {
			void[run], err = 1, nil
		}
		return err
	})
	cost, deviation := stat.MeanStdDev(costs, nil)
	return Outcome{runs, stat.Mean(correct, nil), stat.Mean(void, nil), cost, stat.StdErr(deviation, float64(runs))}, err
}

// Problem returns the case as a problem. Its noise is correlated only under
// common seeds.
func (c Case) Problem() selection.Problem {
	means, sigmas := make([]float64, c.Systems), make([]float64, c.Systems)
	for i := range means {
		means[i], sigmas[i] = -float64(min(i, 1)), c.Sigma
		if c.Monotone {
			means[i] = -float64(i)
		}
		if c.Tilt != 0 {
			sigmas[i] *= math.Pow(c.Tilt, 0.5-float64(i)/float64(c.Systems-1))
		}
	}
	p := selection.Problem{Systems: c.Systems, Delta: 1, Symmetric: c.Symmetric}
	if c.Known {
		p.Sigma = c.Sigma
	}
	p.Simulate = simulator(func(r selection.Replication, source *rand.PCG, rng *rand.Rand) float64 {
		return means[r.System] + sigmas[r.System]*c.Noise.draw(r, source, rng)
	})
	return p
}

func (n Noise) correlated() bool { return n != "" && n != Independent && n != Skewed }

func (n Noise) draw(r selection.Replication, source *rand.PCG, rng *rand.Rand) float64 {
	stream := func(key int) *rand.Rand {
		*source = *random.NewSource(r.Seed, key)
		return rng
	}
	mix := func(share, common float64) float64 {
		return math.Sqrt(share)*common + math.Sqrt(1-share)*stream(r.System).NormFloat64()
	}
	switch n {
	case Shared:
		return mix(0.5, stream(-1).NormFloat64())
	case Opposed:
		return mix(0.5, float64(1-r.System%2*2)*stream(-1).NormFloat64())
	case Clustered:
		return mix(0.9, stream(-1-r.System/10).NormFloat64())
	case Identical:
		return stream(-1).NormFloat64()
	case Skewed:
		return stream(r.System).ExpFloat64() - 1
	default:
		return stream(r.System).NormFloat64()
	}
}
