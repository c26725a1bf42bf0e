package markov

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// Coupling is a way to run copies of a chain together so that they meet. Each
// copy, seen alone, must move as the chain does. The distance at time t is then
// at most the chance that copies from the worst pair of starts have not yet met.
type Coupling interface {
	// Starts returns the number of ways to start. The bound holds for every
	// start of the chain if the pair that is slowest to meet is among them.
	Starts() int
	// Begin returns fresh copies that draw their randomness from rng. It is called concurrently.
	Begin(start int, rng *rand.Rand) Copies
}

// Copies are the chains of one run of a [Coupling].
type Copies interface {
	// Step moves each copy once.
	Step()
	// Met reports whether the copies are at one state.
	Met() bool
}

// Meeting is what the runs of a coupling show.
type Meeting struct {
	// Time bounds the mixing time from above, at the level Confidence.
	Time, Confidence float64
	// Mean is the mean time to meet from the start that was slowest. It is infinite if a run was cut off.
	Mean, StandardError float64
	// Runs were made from each start.
	Runs int

	// slowest holds each order statistic of the meeting times, at its greatest over the starts.
	slowest []float64
}

// Distance bounds the distance at one time from above, at the level Confidence.
func (m Meeting) Distance(time float64) float64 {
	return m.upperChance(len(m.slowest) - sort.Search(len(m.slowest), func(k int) bool { return m.slowest[k] > time }))
}

// upperChance is the Clopper–Pearson bound on the chance of an event that was seen the given number of times.
func (m Meeting) upperChance(seen int) float64 {
	if seen >= len(m.slowest) {
		return 1
	}
	return mathext.InvRegIncBeta(float64(seen+1), float64(m.Runs-seen), m.Confidence)
}

const (
	maxRuns = 50_000_000
	// pilotRuns that all fail to meet end the simulation.
	pilotRuns = 8
	// stepsPerCheck is how often a simulation looks at its context.
	stepsPerCheck = 1 << 12
)

func (o Options) couplingRuns() float64 { return cmp.Or(float64(o.Runs), math.Ceil(50/o.Epsilon)) }

// Couple simulates a coupling, and bounds the mixing time by an order statistic
// of the meeting times. That needs no assumption about their law, and no
// correction for the number of starts, since only the worst one has to be covered.
// If too many runs have not met after MaxSteps, the time is infinite and the
// error matches [carom.ErrNotConverged].
func Couple(ctx context.Context, c Coupling, o Options) (Meeting, error) {
	m := Meeting{Time: math.Inf(1), Mean: math.Inf(1), StandardError: math.NaN()}
	o, err := o.completed()
	if err != nil {
		return m, err
	}
	if all := o.couplingRuns() * float64(c.Starts()); all < 1 || all > maxRuns {
		return m, fault.Invalid("the coupling needs %.0f runs from each of %d starts, outside the limits of 1 and %d in all", o.couplingRuns(), c.Starts(), maxRuns)
	}
	m.Runs, m.Confidence, o.MaxSteps = int(o.couplingRuns()), o.Confidence, cmp.Or(o.MaxSteps, 1e6)
	m.slowest = slices.Repeat([]float64{math.Inf(1)}, m.Runs)
	// At the bound, fewer than this many runs are still apart.
	apart := sort.Search(m.Runs, func(seen int) bool { return m.upperChance(seen) > o.Epsilon })
	if apart == 0 {
		return m, fault.Invalid("%d runs are too few to show a chance below %g at the level %g", m.Runs, o.Epsilon, o.Confidence)
	}
	slowest, mean, standardError := make([]float64, m.Runs), 0.0, 0.0
	for start := range c.Starts() {
		times, err := meetingTimes(ctx, c, start, m.Runs, o)
		if err != nil {
			return m, stopped(ctx)
		}
		if math.IsInf(times[m.Runs-apart], 1) {
			return m, fault.NotConverged("the coupled copies too often failed to meet within %d steps, so they give no bound", o.MaxSteps)
		}
		for k, t := range times {
			slowest[k] = max(slowest[k], t)
		}
		if average, deviation := stat.MeanStdDev(times, nil); average > mean {
			mean, standardError = average, deviation/math.Sqrt(float64(m.Runs))
		}
	}
	m.slowest, m.Time, m.Mean, m.StandardError = slowest, slowest[m.Runs-apart], mean, standardError
	return m, nil
}

// meetingTimes returns the sorted times of the runs from one start; a run that was cut off or not made has an infinite one.
func meetingTimes(ctx context.Context, c Coupling, start, runs int, o Options) ([]float64, error) {
	times := slices.Repeat([]float64{math.Inf(1)}, runs)
	var reporting sync.Mutex
	simulate := func(first, end int) error {
		return parallel.For(ctx, o.Threads, end-first, func(_, task int) error {
			run := first + task
			if o.Progress != nil && reporting.TryLock() {
				o.Progress(carom.Progress{Stage: "coupling", Done: (float64(start) + float64(run)/float64(runs)) / float64(c.Starts())})
				reporting.Unlock()
			}
			copies := c.Begin(start, random.New(o.Seed, start, run))
			for step := 0; step <= o.MaxSteps && (step%stepsPerCheck > 0 || ctx.Err() == nil); step++ {
				if copies.Met() {
					times[run] = float64(step)
					break
				}
				copies.Step()
			}
			return ctx.Err()
		})
	}
	pilot := min(pilotRuns, runs)
	err := simulate(0, pilot)
	if err == nil && !math.IsInf(slices.Min(times), 1) {
		err = simulate(pilot, runs)
	}
	slices.Sort(times)
	return times, err
}
