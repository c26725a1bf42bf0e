package anneal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
)

const maxSweeps = 1 << 30

// outcome is what one run found.
type outcome struct {
	spins  []int8
	energy float64
	sweeps int
	trace  []Stage
}

// search makes numbered runs on several threads, but takes in their outcomes in
// order, so that where it stops does not depend on which thread was faster.
type search struct {
	Options
	system *system
	// value turns an energy into the user's objective.
	value func(energy float64) float64
	// target is the energy at which to stop. Energies within tolerance are equal.
	target, tolerance float64

	mutex   sync.Mutex
	waiting map[int]outcome
	done    bool

	best   outcome
	values []float64 // of the runs taken in
	hits   int
	// sweeps counts those of all runs, and sweepsToBest those up to the best run.
	sweeps, sweepsToBest int
}

func newSearch(sys *system, opts Options, value func(float64) float64) *search {
	s := &search{Options: opts, system: sys, value: value, target: math.Inf(-1), waiting: map[int]outcome{}}
	for weight := range sys.weights {
		s.tolerance += 1e-14 * weight
	}
	return s
}

func (s *search) updates() int64 {
	return int64(s.sweeps) * int64(len(s.system.fields)) * simd.Replicas
}

// sweepsOf returns the length of run i. Lengths double after a few runs: more
// on a small problem, where luck matters, than on a large one, where time does.
func (s *search) sweepsOf(i int) int {
	const shortest, doublings = 128, 13
	if s.Sweeps > 0 {
		return s.Sweeps
	}
	return shortest << min(i/max(2, min((1<<14)/len(s.system.fields), 8)), doublings)
}

// plannedRuns returns how many runs to make at most.
func (s *search) plannedRuns() (runs int) {
	const budget, leastLongRun, most = 8e9, 512, 1000
	if s.Runs > 0 {
		return s.Runs
	}
	if s.Endless {
		return math.MaxInt
	}
	nanosPerSweep := 300.0
	for _, links := range s.system.links {
		nanosPerSweep += 6 + 0.7*float64(len(links))
	}
	for spent := 0.0; runs < most; runs++ {
		spent += float64(s.sweepsOf(runs)) * nanosPerSweep
		if spent > budget && runs >= 2 && (s.Sweeps > 0 || s.sweepsOf(runs) > leastLongRun) {
			break
		}
	}
	return runs
}

// cooler returns the function that makes a run, in the narrowest integers that will do.
func (s *search) cooler() func(context.Context, schedule, *rand.Rand) outcome {
	unit, narrow := unitOf(s.system)
	if narrow {
		p := compile[int16](s.system, unit, math.MaxInt16)
		return func(ctx context.Context, c schedule, rng *rand.Rand) outcome { return p.cool(ctx, c, s.target, rng) }
	}
	// Rounded energies cannot tell when the target is met, so these runs go to their end.
	p := compile[int32](s.system, unit, math.MaxInt32)
	return func(ctx context.Context, c schedule, rng *rand.Rand) outcome {
		return p.cool(ctx, c, math.Inf(-1), rng)
	}
}

func (s *search) run(ctx context.Context) error {
	var cooling schedule
	cooling.hot, cooling.cold = temperatures(s.system)
	cool, planned := s.cooler(), s.plannedRuns()
	running, stop := context.WithCancel(ctx)
	defer stop()
	_ = parallel.For(running, s.Threads, planned, func(_, i int) error { // it fails only by ending
		o := cool(running, cooling.withSweeps(s.sweepsOf(i)), random.New(s.Seed, i))
		s.system.descend(o.spins)
		o.energy = s.system.energy(o.spins)
		if s.submit(i, o, planned) {
			stop()
		}
		return nil
	})
	for _, i := range slices.Sorted(maps.Keys(s.waiting)) {
		if !s.done {
			s.absorb(s.waiting[i])
		}
	}
	return s.verdict(ctx)
}

// submit hands in the outcome of run i, and reports whether the search is over.
func (s *search) submit(i int, o outcome, planned int) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.waiting[i] = o
	for o, ready := s.waiting[len(s.values)]; ready && !s.done; o, ready = s.waiting[len(s.values)] {
		delete(s.waiting, len(s.values))
		s.absorb(o)
		detail := fmt.Sprintf("best %.10g, in %d of %d runs", s.value(s.best.energy), s.hits, len(s.values))
		s.Progress.Report(carom.Progress{Stage: "annealing", Done: float64(len(s.values)) / float64(planned), Detail: detail})
	}
	return s.done
}

func (s *search) absorb(o outcome) {
	const enoughHits, patience = 16, 500
	s.values = append(s.values, s.value(o.energy))
	s.sweeps += o.sweeps
	if len(s.values) == 1 || o.energy < s.best.energy-s.tolerance {
		s.best, s.hits, s.sweepsToBest = o, 1, s.sweeps
	} else if o.energy <= s.best.energy+s.tolerance {
		s.hits++
	}
	settled := s.hits >= enoughHits && s.sweeps >= patience*s.sweepsToBest
	s.done = s.best.energy <= s.target || settled && s.Runs == 0 && !s.Endless && s.Target == nil
}

func (s *search) verdict(ctx context.Context) error {
	timeUsed := s.Endless && errors.Is(ctx.Err(), context.DeadlineExceeded)
	switch {
	case len(s.values) == 0:
		return fault.NotConverged("stopped with no result: %w", context.Cause(ctx))
	case s.done:
		return nil
	case ctx.Err() != nil && !timeUsed:
		return fault.NotConverged("the search was cut short: %w", context.Cause(ctx))
	case s.Target != nil:
		return fault.NotConverged("the target of %v was not reached", *s.Target)
	default:
		return nil
	}
}
