package anneal

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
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
	score  float64
	sweeps int
	trace  []Stage
}

// search makes numbered runs on several threads, but takes in their outcomes in
// order, so that where it stops does not depend on which thread was faster.
type search struct {
	Options
	problem problem
	// target is the score at which to stop. Scores within tolerance are equal.
	target    float64
	tolerance func(score float64) float64

	mutex   sync.Mutex
	waiting map[int]outcome
	done    bool

	best   outcome
	values []float64 // of the runs taken in
	hits   int
	// sweeps counts those of all runs, and sweepsToBest those up to the best run.
	sweeps, sweepsToBest int
}

func newSearch(p problem, opts Options) *search {
	s := &search{Options: opts, problem: p, target: math.Inf(-1), tolerance: p.tolerance(), waiting: map[int]outcome{}}
	if opts.Target != nil {
		s.target = p.sign**opts.Target + s.tolerance(*opts.Target)
	}
	return s
}

func (s *search) updates() int64 {
	return int64(s.sweeps) * int64(len(s.problem.fields)) * simd.Replicas
}

// sweepsOf returns the length of run i. Lengths double after a few runs: more
// on a small problem, where luck matters, than on a large one, where time does.
func (s *search) sweepsOf(i int) int {
	const shortest, doublings = 128, 13
	if s.Sweeps > 0 {
		return s.Sweeps
	}
	return shortest << min(i/max(2, min((1<<14)/len(s.problem.fields), 8)), doublings)
}

// plannedRuns returns how many runs to make at most.
func (s *search) plannedRuns(nanosPerSweep float64) (runs int) {
	const budget, leastLongRun, most = 8e9, 512, 1000
	if s.Runs > 0 {
		return s.Runs
	}
	if s.Endless {
		return math.MaxInt
	}
	for spent := 0.0; runs < most; runs++ {
		spent += float64(s.sweepsOf(runs)) * nanosPerSweep
		if spent > budget && runs >= 2 && (s.Sweeps > 0 || s.sweepsOf(runs) > leastLongRun) {
			break
		}
	}
	return runs
}

func (s *search) run(ctx context.Context) error {
	m := newMethod(ctx, s.problem, s.target, s.Seed)
	planned := s.plannedRuns(m.nanosPerSweep())
	running, stop := context.WithCancel(ctx)
	defer stop()
	_ = parallel.For(running, s.Threads, planned, func(_, i int) error { // it fails only by ending
		if s.submit(i, m.run(running, s.sweepsOf(i), random.New(s.Seed, i)), planned) {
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
		detail := fmt.Sprintf("best %.15g, in %d of %d runs", s.problem.objective(s.best.score), s.hits, len(s.values))
		s.Progress.Report(carom.Progress{Stage: "annealing", Done: float64(len(s.values)) / float64(planned), Detail: detail})
	}
	return s.done
}

func (s *search) absorb(o outcome) {
	const enoughHits, patience = 16, 500
	s.values = append(s.values, s.problem.objective(o.score))
	s.sweeps += o.sweeps
	if len(s.values) == 1 || o.score < s.best.score-s.tolerance(o.score) {
		s.best, s.hits, s.sweepsToBest = o, 1, s.sweeps
	} else if o.score <= s.best.score+s.tolerance(o.score) {
		if s.hits++; o.score < s.best.score {
			s.best = o
		}
	}
	settled := s.hits >= enoughHits && s.sweeps >= patience*s.sweepsToBest
	s.done = s.best.score <= s.target || settled && s.Runs == 0 && !s.Endless && s.Target == nil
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
