package markov

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// Cover is the mean time to visit every state, by simulation.
type Cover struct {
	Mean, StandardError float64
	Runs                int
}

const (
	coverError = 0.01
	// Runs double from firstRuns until there are enoughRuns and the error is met, or coverJumps have been made.
	firstRuns  = 32
	enoughRuns = 1024
	coverJumps = 1e9
)

// CoverTime simulates an irreducible chain from [Options.Start], or else from its
// first state. Each stay counts as its mean length, which saves time and variance.
func CoverTime(ctx context.Context, c *Chain, o Options) (Cover, error) {
	found := Cover{Mean: math.NaN(), StandardError: math.NaN()}
	a, err := newAnalysis(ctx, c, o)
	if err != nil {
		return found, err
	}
	if _, count := components(c.moves); count > 1 {
		return found, fault.NoAnswer("the chain has %d communicating classes; a cover time needs each state to reach every other", count)
	}
	tour := tour{newJumps(c), []float64{1}, cmp.Or(o.MaxSteps, coverJumps)}
	if a.Start != nil {
		tour.starts = floats.CumSum(a.Start, a.Start)
	}
	var times, jumps []float64
	for runs := cmp.Or(o.Runs, firstRuns); ; runs *= 2 {
		a.report("simulating the cover time", max(float64(len(times))/(4*enoughRuns), floats.Sum(jumps)/coverJumps))
		done := len(times)
		times, jumps = append(times, make([]float64, runs-done)...), append(jumps, make([]float64, runs-done)...)
		err := parallel.For(ctx, o.Threads, runs-done, func(_, task int) (err error) {
			run := done + task
			times[run], jumps[run], err = tour.run(ctx, random.New(o.Seed, run))
			return err
		})
		if err != nil {
			return found, a.outcome(err)
		}
		mean, deviation := stat.MeanStdDev(times, nil)
		found = Cover{mean, deviation / math.Sqrt(float64(runs)), runs}
		precise, spent := found.StandardError <= coverError*mean, floats.Sum(jumps) > coverJumps/2 || 2*runs > maxRuns
		if o.Runs > 0 || precise && (runs >= enoughRuns || spent) {
			return found, nil
		} else if spent {
			return found, fault.NotConverged("the cover time did not reach a standard error of 1%% in %d runs", runs)
		}
	}
}

type tour struct {
	jumps
	starts   []float64 // as a running sum
	maxJumps int
}

func (t tour) run(ctx context.Context, rng *rand.Rand) (time, jumps float64, err error) {
	state, visited := draw(t.starts, rng), make([]bool, t.States())
	visited[state] = true
	count := 0
	for left := t.States() - 1; left > 0; count++ {
		if count == t.maxJumps {
			return 0, 0, fault.NotConverged("a run had not visited every state after %d moves", count)
		}
		if count%stepsPerCheck == 0 && ctx.Err() != nil {
			return 0, 0, ctx.Err()
		}
		time += 1 / t.moves.Diagonal[state]
		if state = t.away(state, rng); !visited[state] {
			visited[state], left = true, left-1
		}
	}
	return time, float64(count), nil
}
