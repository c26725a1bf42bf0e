//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/discrete/anneal"
	"github.com/carom-mc/carom/graph"
)

// gset lists graphs with their best known cuts.
var gset = []struct {
	name      string
	bestKnown float64
	seeds     int
}{{"G1", 11624, 100}, {"G11", 564, 100}, {"G14", 3064, 10}, {"G22", 13359, 10}}

func compareAnnealing() {
	harness.Header("graph", "million updates/s")
	harness.Row("a torus of 100 × 100", fmt.Sprintf("%.0f", updatesPerSecond(graph.Torus(100, 100))/1e6))
	harness.Header("graph", "build", "seeds that reach the best known cut", "median s", "99th percentile s")
	for _, c := range gset {
		for _, name := range available("gset/" + c.name + ".txt") {
			for _, build := range must(harness.Builds()) {
				times := timesToReach(build, harness.Data(name), c.bestKnown, c.seeds)
				reached, _ := slices.BinarySearch(times, math.Inf(1))
				harness.Row(c.name, build.Name, fmt.Sprintf("%d of %d", reached, c.seeds),
					fmt.Sprintf("%.2g", times[len(times)/2]), fmt.Sprintf("%.2g", times[(99*len(times)-1)/100]))
			}
		}
	}
}

// timesToReach returns, in rising order, the time that the whole command takes with
// each seed. A search that fails within half a minute counts as +Inf.
func timesToReach(build harness.Build, path string, cut float64, seeds int) []float64 {
	times := make([]float64, seeds)
	for seed := range times {
		usage, err := build.Run(nil, "anneal", path, "--target", fmt.Sprint(cut), "--time-limit", "30s", "--threads", "1", "--seed", fmt.Sprint(seed))
		if times[seed] = usage.CPU; err != nil {
			times[seed] = math.Inf(1)
		}
	}
	slices.Sort(times)
	return times
}

// updatesPerSecond times a whole call, with its preparation.
func updatesPerSecond(g *graph.Graph) float64 {
	var found anneal.Result
	seconds := fastest(func() float64 {
		return harness.CPU(func() { found = must(anneal.MaxCut(context.Background(), g, anneal.Options{Runs: 1, Sweeps: 4096})) })
	})
	return float64(found.Updates) / seconds
}
