//go:build unix

// Command optimize compares feasibility by cutting with the ellipsoid method, in
// oracle calls, and annealing with SciPy's differential evolution, in CPU time.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"
	"strconv"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/testing/problems"
	"github.com/carom-mc/carom/optimize"
)

//go:embed evolution.py
var evolution string

var (
	seeds = flag.Int("seeds", 5, "runs of each problem")
	only  = flag.String("only", "", "run just feasibility or annealing")
)

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	for _, part := range []struct {
		name string
		run  func() error
	}{{"feasibility", feasibility}, {"annealing", annealing}} {
		if *only == "" || *only == part.name {
			if err := part.run(); err != nil {
				log.Fatal(err)
			}
		}
	}
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func feasibility() error {
	const n, outer, inner = 30, 1, 1e-6
	harness.Header("hidden body", "Carom's calls", "its most", "budget 2nL", "ellipsoid method's calls", "ratio")
	for _, hidden := range []struct {
		name string
		make func(seed uint64) body.Separator
	}{
		{"simplex", func(seed uint64) body.Separator { return problems.HiddenPolytope(n, n+1, outer, inner, seed) }},
		{"120 random facets", func(seed uint64) body.Separator { return problems.HiddenPolytope(n, 4*n, outer, inner, seed) }},
		{"cube", func(seed uint64) body.Separator { return problems.HiddenCube(n, outer, inner, seed) }},
		{"ball", func(seed uint64) body.Separator { return problems.HiddenBall(n, outer, inner, seed) }},
	} {
		var ours, theirs []float64
		for seed := range uint64(*seeds) {
			oracle := hidden.make(seed)
			found, err := optimize.Feasible(context.Background(), oracle, outer, inner, optimize.Options{Seed: seed})
			if err != nil {
				return err
			}
			ours, theirs = append(ours, float64(found.BodyCalls)), append(theirs, float64(problems.EllipsoidCalls(oracle, outer)))
		}
		harness.Row(hidden.name, fmt.Sprint(median(ours)), fmt.Sprint(slices.Max(ours)), fmt.Sprint(math.Floor(2*n*math.Log2(outer/inner))),
			fmt.Sprint(median(theirs)), fmt.Sprintf("%.1f", median(theirs)/median(ours)))
	}
	return nil
}

// trial is one run on one problem.
type trial struct{ Value, Seconds float64 }

// annealing times both methods until they first reach the optimum, or end
// without it. It also times Carom's whole run, which is not told the optimum,
// and counts its successes when it is given no formula.
func annealing() error {
	harness.Header("problem", "dimension", "Carom reaches it", "in CPU ms", "whole run", "from values alone",
		"SciPy reaches it", "in CPU ms", "ratio")
	for _, p := range slices.Concat(problems.Standard, problems.Deceptive) {
		var stopped, whole, blind, theirs []trial
		for seed := range uint64(*seeds) {
			typed := problems.Function(len(p.Lower), p.Objective)
			stopped, whole = append(stopped, anneal(p, typed, seed, true)), append(whole, anneal(p, typed, seed, false))
			blind = append(blind, anneal(p, body.Function{Value: typed.Value}, seed, true))
		}
		description, err := json.Marshal(p)
		if err != nil {
			return err
		}
		if err := harness.Polytopes.Python(&theirs, evolution, string(description), strconv.Itoa(*seeds)); err != nil {
			return err
		}
		reached, seconds := summarise(p, stopped)
		_, wholeSeconds := summarise(p, whole)
		blindReached, _ := summarise(p, blind)
		peerReached, peerSeconds := summarise(p, theirs)
		milliseconds := func(s float64) string { return fmt.Sprintf("%.1f", 1000*s) }
		harness.Row(p.Name, strconv.Itoa(len(p.Lower)), reached, milliseconds(seconds), milliseconds(wholeSeconds),
			blindReached, peerReached, milliseconds(peerSeconds), fmt.Sprintf("%.1f", peerSeconds/seconds))
	}
	return nil
}

func anneal(p problems.Problem, objective body.Function, seed uint64, stopAtOptimum bool) trial {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	t, excesses := trial{Value: math.Inf(1)}, []body.Function{}
	for _, text := range p.Constraints {
		excesses = append(excesses, problems.Function(len(p.Lower), text))
	}
	watched := objective
	watched.Value = func(x []float64) float64 {
		value := objective.Value(x)
		if value < t.Value && !slices.ContainsFunc(excesses, func(f body.Function) bool { return f.Value(x) > 1e-9 }) {
			if t.Value = value; stopAtOptimum && p.Reached(value) {
				stop()
			}
		}
		return value
	}
	t.Seconds = harness.CPU(func() {
		_, err := optimize.Minimize(ctx, p.Region(), watched, optimize.Options{Method: optimize.Annealing, Seed: seed})
		if err != nil && ctx.Err() == nil {
			log.Fatal(err)
		}
	})
	return t
}

// summarise returns how many runs reached the optimum, and the median time of a run.
func summarise(p problems.Problem, trials []trial) (reached string, seconds float64) {
	var count int
	var times []float64
	for _, t := range trials {
		if times = append(times, t.Seconds); p.Reached(t.Value) {
			count++
		}
	}
	return fmt.Sprintf("%d of %d", count, len(trials)), median(times)
}
