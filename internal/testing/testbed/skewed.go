package testbed

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/selection"
)

// Model is a simulator of the kind that users bring. System 0 is the best, and leads
// by about Delta.
type Model struct {
	Name     string
	Systems  int
	Delta    float64
	Minimize bool
	// Draw makes one replication. Under common seeds all systems get the same stream.
	Draw func(system int, rng *rand.Rand) float64
}

// Problem returns the model as a problem.
func (m Model) Problem() selection.Problem {
	return selection.Problem{Systems: m.Systems, Delta: m.Delta, Minimize: m.Minimize, Simulate: simulator(
		func(r selection.Replication, source *rand.PCG, rng *rand.Rand) float64 {
			*source = *random.NewSource(r.Seed)
			return m.Draw(r.System, rng)
		})}
}

// Run is [Repeat] for the model.
func (m Model) Run(runs int, options selection.Options) (Outcome, error) {
	return Repeat(m.Problem(), runs, options)
}

func simulator(draw func(selection.Replication, *rand.PCG, *rand.Rand) float64) selection.Simulator {
	return func(_ context.Context, _ int, replications []selection.Replication) error {
		source := new(rand.PCG)
		rng := rand.New(source)
		for i, r := range replications {
			replications[i].Value = draw(r, source, rng)
		}
		return nil
	}
}

func pick(system int, best, rest float64) float64 {
	if system == 0 {
		return best
	}
	return rest
}

func lognormal(mean, sigma float64, rng *rand.Rand) float64 {
	return mean * math.Exp(sigma*(rng.NormFloat64()-sigma/2))
}

// Newsvendor stocks 46 or 35 units against an exponential demand of mean 10, and pays
// dearly for the one or three days in 100 on which it runs out.
func Newsvendor(systems int) Model {
	return Model{"stock-outs", systems, 0.7, true, func(system int, rng *rand.Rand) float64 {
		stock := pick(system, 46, 35)
		return 0.1*stock + 9*max(10*rng.ExpFloat64()-stock, 0)
	}}
}

// Lognormal has a best system of that law, with median 1, and nearly steady rivals.
func Lognormal(systems int, sigma, delta float64) Model {
	mean := math.Exp(sigma * sigma / 2)
	return Model{fmt.Sprintf("lognormal gains, σ = %v", sigma), systems, delta, false, func(system int, rng *rand.Rand) float64 {
		if system == 0 {
			return lognormal(mean, sigma, rng)
		}
		return mean - delta + 0.01*rng.NormFloat64()
	}}
}

// LognormalCosts has a steady best system, and rivals whose costs have that law.
func LognormalCosts(systems int, sigma, delta float64) Model {
	mean := math.Exp(sigma * sigma / 2)
	return Model{fmt.Sprintf("lognormal costs, σ = %v", sigma), systems, delta, true, func(system int, rng *rand.Rand) float64 {
		return pick(system, mean-delta, lognormal(mean, sigma, rng))
	}}
}

// Shops sell to 3% or 2% of their visitors a lognormal basket of mean 50.
func Shops(systems int) Model {
	return Model{"rare sales", systems, 0.5, false, func(system int, rng *rand.Rand) float64 {
		if rng.Float64() < pick(system, 0.03, 0.02) {
			return lognormal(50, 0.5, rng)
		}
		return 0
	}}
}

// Jackpot has a best system that pays 100 once in 50 and else nothing, and steady rivals.
func Jackpot(systems int, delta float64) Model {
	return Model{"0 or 100", systems, delta, false, func(system int, rng *rand.Rand) float64 {
		return pick(system, 100*math.Floor(rng.Float64()+0.02), 2-delta)
	}}
}

// Disasters has a steady best system, and rivals that cost 100 once in 50, beside a
// little normal noise.
func Disasters(systems int, delta float64) Model {
	return Model{"rare disasters", systems, delta, true, func(system int, rng *rand.Rand) float64 {
		return pick(system, 2-delta, 100*math.Floor(rng.Float64()+0.02)) + 0.1*rng.NormFloat64()
	}}
}

// Queue gives the wait of one customer in the steady state of a single server at 90%
// load. The best system has half the variance of service, and so three quarters of the
// wait; by Pollaczek and Khinchine a wait is a geometric sum of residual services.
func Queue(systems int) Model {
	return Model{"queue at 90% load", systems, 2.25, true, func(system int, rng *rand.Rand) (wait float64) {
		for rng.Float64() < 0.9 {
			if system > 0 {
				wait += rng.ExpFloat64()
			} else {
				wait += (rng.ExpFloat64() + float64(rng.IntN(2))*rng.ExpFloat64()) / 2
			}
		}
		return wait
	}}
}
