package markov_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/testing/testkit"
	"github.com/carom-mc/carom/markov"
)

// circulation has a random flow around each of a few random cycles through all
// states. Each state's inflow equals its outflow, which is then its stationary weight.
func circulation(n, cycles int, loops func(i int) float64) (*markov.Chain, []float64) {
	rng, m, law := random.New(1, n), markov.Matrix{Order: n}, make([]float64, n)
	add := func(i, j int, flow float64) {
		m.Rows, m.Columns, m.Values = append(m.Rows, i), append(m.Columns, j), append(m.Values, flow)
		law[i] += flow
	}
	for range cycles {
		order, flow := rng.Perm(n), 1+rng.Float64()
		for k, i := range order {
			add(i, order[(k+1)%n], flow)
		}
	}
	total := 0.0
	for i := range n {
		add(i, i, loops(i))
		total += law[i]
	}
	for i := range law {
		law[i] /= total
	}
	return must(markov.New(m, markov.Counts)), law
}

func TestLawIsAccurateInEveryEntry(t *testing.T) {
	for n, method := range map[int]markov.Method{30: markov.Elimination, 1500: markov.Elimination, 40_000: markov.Iteration} {
		c, want := circulation(n, 3, func(i int) float64 { return math.Pow(10, float64(i%200)) })
		class := must(markov.Stationary(t.Context(), c, quick))[0]
		if class.Method != method || class.Reversible {
			t.Errorf("%d states: the method is %s and reversibility %v", n, class.Method, class.Reversible)
		}
		for i := 0; i < n && !t.Failed(); i++ {
			near(t, "a mass", class.Stationary[i], want[i], 1e-11)
		}
	}
}

func TestLawOfALargePeriodicChain(t *testing.T) {
	// Each of three layers feeds the one before it, so undamped sweeps would never settle.
	const layer = 8000
	rng := random.New(1)
	shuffles := [][]int{rng.Perm(layer), rng.Perm(layer), rng.Perm(layer), rng.Perm(layer)}
	c := weighted(3*layer, func(i int, add func(int, float64)) {
		for _, shuffle := range shuffles {
			add((i/layer+2)%3*layer+shuffle[i%layer], 1)
		}
	})
	class := must(markov.Stationary(t.Context(), c, quick))[0]
	if class.Period != 3 || class.Method != markov.Iteration {
		t.Errorf("the period is %d and the method %s", class.Period, class.Method)
	}
	near(t, "the least mass", slices.Min(class.Stationary), 1.0/(3*layer), 1e-12)
}

func TestIterationIsNotFooledByASlowMode(t *testing.T) {
	// Two trees, between which the flow is too small to show in a residual.
	const half = 12_000
	c := weighted(2*half, func(i int, add func(int, float64)) {
		root, k := i/half*half, i%half
		add(root, 1)
		add(root+min(2*k+1, half-1), 0.5)
		add(root+min(2*k+2, half-1), 0.5)
		add(half-root, map[int]float64{0: 1e-20, half: 3e-20}[root])
	})
	law := must(markov.Stationary(t.Context(), c, quick))[0].Stationary
	near(t, "the mass of the first tree", floats.Sum(law[:half]), 0.75, 1e-12)
}

func TestLawBeyondTheRangeOfAFloat(t *testing.T) {
	const n, mode = 3000, 2000
	for _, jump := range []int{1, 2} {
		c := weighted(n, func(i int, add func(int, float64)) {
			drift := map[bool]float64{true: 30, false: 1.0 / 30}[i < mode]
			add(min(i+jump, n-1), drift)
			add(max(i-1, 0), 1)
		})
		law := must(markov.Stationary(t.Context(), c, quick))[0].Stationary
		for j := mode - 100; j < mode+100; j++ {
			inflow := 0.0
			for i := j - 2; i <= j+2; i++ {
				inflow += law[i] * c.At(i, j)
			}
			near(t, "the inflow", inflow, law[j], 1e-13)
		}
		if law[mode] < 0.1 || law[0] != 0 {
			t.Errorf("jumps of %d: the masses at the mode and the end are %g and %g", jump, law[mode], law[0])
		}
	}
}

func TestStiffChainsKeepTheirGap(t *testing.T) {
	const size, leak = 150, 1e-25
	for _, turn := range []float64{1, 3} {
		// Two rings, between which each state passes with the same tiny chance.
		c := weighted(2*size, func(i int, add func(int, float64)) {
			ring := i / size * size
			add(i, 4-turn)
			add(ring+(i+1)%size, turn)
			add(ring+(i+size-1)%size, 1)
			add((i+size)%(2*size), 5*leak)
		})
		r := must(markov.Analyze(t.Context(), c, quick))
		exact(t, "the gap", r.Gap, 2*leak)
		exact(t, "the absolute gap", r.AbsoluteGap, 2*leak)
		exact(t, "the conductance", r.Conductance, leak)
		exact(t, "the mixing time", r.Time, math.Ln2/(2*leak))
	}
}

func TestGapsOfLargeReversibleChains(t *testing.T) {
	// An odd torus is nearly periodic, so its least eigenvalue sets the absolute gap.
	for _, side := range []int{31, 201} {
		s := must(markov.Gap(t.Context(), must(markov.RandomWalk(graph.Torus(side, side))), quick))
		exact(t, "the gap", s.Gap, math.Pow(math.Sin(math.Pi/float64(side)), 2))
		exact(t, "the absolute gap", s.AbsoluteGap, 1-math.Cos(math.Pi/float64(side)))
	}
}

func TestQueueInAnyOrder(t *testing.T) {
	// A stride of one keeps the states in line, which has methods of its own.
	for n, stride := range map[int]int{50: 7, 1000: 7, 100_000: 1} {
		queue := weighted(n, func(state int, add func(int, float64)) {
			i := state * stride % n
			for j, weight := range map[int]float64{min(i+1, n-1): 1, max(i-1, 0): 9} {
				next := j
				for next%stride != 0 {
					next += n
				}
				add(next/stride, weight)
			}
		})
		r := must(markov.Analyze(t.Context(), queue, markov.Options{Runs: quick.Runs, ExactStates: 1}))
		exact(t, "the gap", r.Gap, 1-0.6*math.Cos(math.Pi/float64(n)))
		exact(t, "the absolute gap", r.AbsoluteGap, 1-0.6*math.Cos(math.Pi/float64(n)))
		near(t, "the best cut", r.Conductance.Upper, 0.8, 1e-12)
		// Every long tail has that conductance, to rounding, but only the heaviest tells much.
		near(t, "the bottleneck's mass", r.Bottleneck.Mass, 1.0/9, 1e-13)
		if stride == 1 && !r.Conductance.Exact {
			t.Errorf("the conductance of a line is only bracketed: %+v", r.Conductance)
		}
	}
}

func TestStiffLineKeepsItsGap(t *testing.T) {
	const n, leak = 40, 1e-30
	rate := map[bool]float64{true: leak, false: 1}
	c := must(markov.New(moves(n, func(i int, add func(int, float64)) {
		if i > 0 {
			add(i-1, rate[i == n/2])
		}
		if i < n-1 {
			add(i+1, rate[i+1 == n/2])
		}
	}), markov.Rates))
	r := must(markov.Analyze(t.Context(), c, quick))
	exact(t, "the gap", r.Gap, 4*leak/n)
	exact(t, "the conductance", r.Conductance, 2*leak/n)
}

func TestGapsOfChainsThatAreNotReversible(t *testing.T) {
	closed, _ := circulation(260, 3, func(i int) float64 { return float64(i % 3) })
	leaking := weighted(261, func(i int, add func(int, float64)) {
		for j := 0; j < 260 && i < 260; j++ {
			add(j, closed.At(i, j))
		}
		add(260, float64(i%2)/100)
	})
	for _, c := range []*markov.Chain{closed, leaking} {
		gap, absolute := gapsOf(matrixOf(c))
		s := must(markov.Gap(t.Context(), c, quick))
		exact(t, "the gap", s.Gap, gap)
		exact(t, "the absolute gap", s.AbsoluteGap, absolute)
	}
	const n = 5000
	ring := weighted(n, func(i int, add func(int, float64)) {
		add(i, 1)
		add((i+1)%n, 1)
	})
	s := must(markov.Gap(t.Context(), ring, quick))
	exact(t, "the ring's gap", s.Gap, math.Pow(math.Sin(math.Pi/n), 2))
	holds(t, "the ring's absolute gap", s.AbsoluteGap, 2*math.Pow(math.Sin(math.Pi/(2*n)), 2))
}

func TestBoundsHoldWhereTheMatrixIsNotSquared(t *testing.T) {
	wandering, _ := circulation(300, 2, func(int) float64 { return 0 })
	for _, c := range []*markov.Chain{must(markov.RandomWalk(graph.Grid(15, 20))).Lazy(), wandering} {
		o := quick
		want := must(markov.MixingTime(t.Context(), c, o))
		o.ExactStates = 10
		got := must(markov.MixingTime(t.Context(), c, o))
		if holds(t, "the mixing time", got, want.Value); got.Lower < 0.8*want.Value {
			t.Errorf("the lower bound %v is far from %v", got.Lower, want.Value)
		}
		o.Start = pointMass(300, 7)
		stepped := must(markov.MixingTime(t.Context(), c, o))
		o.ExactStates = 0
		exact(t, "the time from one state", stepped, must(markov.MixingTime(t.Context(), c, o)).Value)
	}
}

func TestHittingWhereEliminationDoesNotFit(t *testing.T) {
	c, law := circulation(40_000, 3, func(i int) float64 { return float64(i % 5) })
	hit := must(markov.Hitting(t.Context(), c, []int{0}, quick))
	back := 1.0
	for j, time := range hit.Time {
		back += c.At(0, j) * time
	}
	if near(t, "the time to return, by Kac's lemma", back, 1/law[0], 1e-7); hit.Residual == 0 {
		t.Error("the residual should show that iteration was used")
	}
}

func TestThreadsLeaveTheReportAlone(t *testing.T) {
	c, _ := circulation(230, 20, func(i int) float64 { return float64(i % 7) })
	analyze := func(threads int) markov.Report {
		return must(markov.Analyze(t.Context(), c, markov.Options{Threads: threads, Seed: 1, Runs: 20, Coupling: true, Times: []float64{3, 9}}))
	}
	if one, three := analyze(1), analyze(3); !reflect.DeepEqual(one, three) {
		t.Error("one thread and three give different reports")
	}
}

func TestStopsWhenAsked(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	o := markov.Options{Progress: func(p carom.Progress) {
		if p.Stage == "squaring the matrix" {
			cancel()
		}
	}}
	r, err := markov.Analyze(ctx, must(markov.RandomWalk(graph.Cycle(64))).Lazy(), o)
	if !errors.Is(err, carom.ErrNotConverged) || r.Time.Exact || !r.Gap.Exact {
		t.Errorf("got the time %+v, the gap %+v and %v", r.Time, r.Gap, err)
	}
	holds(t, "the mixing time", r.Time, 389)
}

func TestMillionStates(t *testing.T) {
	testkit.Long(t)
	const side = 1000
	r := must(markov.Analyze(t.Context(), must(markov.RandomWalk(graph.Torus(side, side))).Lazy(), quick))
	near(t, "the least mass", slices.Min(r.Classes[0].Stationary), 1e-6, 1e-12)
	exact(t, "the gap", r.Gap, math.Pow(math.Sin(math.Pi/side), 2)/2)
	holds(t, "the conductance", r.Conductance, 0.5/side)
	if !(r.Time.Lower > 1e5 && r.Time.Upper < 2e6) {
		t.Errorf("the mixing time is %+v", r.Time)
	}
}
