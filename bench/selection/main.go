//go:build unix

// Command selection counts the replications that each procedure needs and how often
// it chooses rightly. It fails if one falls short of its guarantee, or if the default
// needs more than 0.6 of KN's replications for 1,000 systems.
//
// With -scale it measures time and memory instead.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/internal/testing/testbed"
	"github.com/carom-mc/carom/selection"
)

var (
	scale  = flag.Bool("scale", false, "measure time and memory")
	sweep  = flag.Bool("sweep", false, "also try many means, variances and correlations")
	length = flag.Int("length", 1, "factor on the number of runs")
)

// tolerance is the shortfall, in standard errors, that a hundred sound cells
// seldom reach.
const tolerance = 3.5

func main() {
	flag.Parse()
	if *scale {
		measureScale()
		return
	}
	var b bench
	b.compareProcedures()
	b.sweepModels()
	if *sweep {
		b.sweepDefault()
		b.sweepCalibrated()
	}
	fmt.Printf("\nThe worst of %d cells is %.1f standard errors below 1 - alpha.\n", b.cells, b.worst)
	if err := errors.Join(b.failures...); err != nil {
		log.Fatal(err)
	}
}

type bench struct {
	cells    int
	worst    float64
	failures []error
}

// run measures one cell, with seeds of its own.
func (b *bench) run(c testbed.Case, procedure selection.Procedure, alpha float64, runs int) testbed.Outcome {
	return b.measure(fmt.Sprintf("procedure %q on %+v", procedure, c), c.Run, selection.Options{Alpha: alpha, Procedure: procedure}, runs)
}

func (b *bench) measure(name string, repeat func(int, selection.Options) (testbed.Outcome, error), o selection.Options, runs int) testbed.Outcome {
	b.cells++
	o.Seed = uint64(b.cells)
	outcome, err := repeat(runs**length, o)
	if err != nil {
		log.Fatal(err)
	}
	b.worst = max(b.worst, outcome.Shortfall(o.Alpha))
	if outcome.Shortfall(o.Alpha) > tolerance {
		b.failures = append(b.failures, fmt.Errorf("%s is correct in %.4f of runs", name, outcome.Correct))
	}
	return outcome
}

func (b *bench) compareProcedures() {
	fmt.Println("Slippage, independent noise, sigma = 10 delta: replications per system.")
	harness.Header("systems", "alpha", "default", "symmetric", "KN", "default / KN", "BIZ", "ellipsoid", "BIZ, sigma known", "fixed sample")
	for _, row := range []struct {
		systems, runs int
		alpha         float64
	}{{2, 4000, 0.1}, {10, 1000, 0.1}, {100, 150, 0.1}, {1000, 40, 0.1}, {1000, 40, 0.05}} {
		cost := func(procedure selection.Procedure, known bool) testbed.Outcome {
			return b.run(testbed.Case{Systems: row.systems, Sigma: 10, Known: known}, procedure, row.alpha, row.runs)
		}
		show := func(o testbed.Outcome) string { return fmt.Sprintf("%.0f ± %.0f", o.Cost, o.CostError) }
		ours, kn := cost("", false), cost(selection.KN, false)
		symmetric := b.run(testbed.Case{Systems: row.systems, Sigma: 10, Symmetric: true}, "", row.alpha, row.runs)
		ratio := ours.Cost / kn.Cost
		harness.Row(fmt.Sprint(row.systems), fmt.Sprint(row.alpha), show(ours), show(symmetric), show(kn), fmt.Sprintf("%.2f", ratio),
			show(cost(selection.BIZ, false)), show(cost(selection.Ellipsoid, false)), show(cost(selection.BIZ, true)),
			fmt.Sprint(testbed.FixedSample(row.systems, 10, row.alpha)))
		if row.systems == 1000 && ratio > 0.6 {
			b.failures = append(b.failures, fmt.Errorf("the default needs %.2f of KN's replications at alpha %v", ratio, row.alpha))
		}
	}
}

func (b *bench) sweepModels() {
	fmt.Println("\nThe default at alpha = 0.05 on skewed noise.")
	harness.Header("noise", "systems", "delta", "runs", "share correct", "with common seeds", "replications per system")
	for _, row := range []struct {
		testbed.Model
		runs int
	}{
		{testbed.Newsvendor(2), 500}, {testbed.Queue(5), 500}, {testbed.Shops(3), 500}, {testbed.Jackpot(2, 0.5), 1000},
		{testbed.Disasters(100, 1), 100}, {testbed.LognormalCosts(20, 1.5, 0.5), 100},
		{testbed.Lognormal(2, 1, 0.1), 1000}, {testbed.Lognormal(2, 1.5, 0.1), 200}, {testbed.Lognormal(2, 2, 0.5), 200},
	} {
		own := b.measure(row.Name, row.Run, selection.Options{Alpha: 0.05}, row.runs)
		common := b.measure(row.Name, row.Run, selection.Options{Alpha: 0.05, CommonSeeds: true}, row.runs)
		harness.Row(row.Name, fmt.Sprint(row.Systems), fmt.Sprint(row.Delta), fmt.Sprint(own.Runs),
			fmt.Sprintf("%.3f", own.Correct), fmt.Sprintf("%.3f", common.Correct), fmt.Sprintf("%.0f", own.Cost))
	}
}

// The sweeps' settings.
const (
	sweepAlpha = 0.1
	sweepSigma = 10
)

// sizes gives the number of runs for each number of systems, and fewer for KN,
// whose cost alone is wanted.
var sizes = []struct{ systems, runs, knRuns int }{{2, 10_000, 1000}, {10, 4000, 300}, {100, 1200, 40}, {1000, 500, 6}}

func sweepHeader(first ...string) {
	for _, size := range sizes {
		first = append(first, fmt.Sprintf("k = %d (%d runs)", size.systems, size.runs**length))
	}
	harness.Header(first...)
}

func (b *bench) sweepDefault() {
	fmt.Println("\nThe default at alpha = 0.1, sigma = 10 delta: share correct (replications over KN's).")
	sweepHeader("means", "variances", "noise")
	var cases []testbed.Case
	for _, monotone := range []bool{false, true} {
		for _, noise := range []testbed.Noise{testbed.Independent, testbed.Shared} {
			for _, tilt := range []float64{1, 5, 0.2} {
				cases = append(cases, testbed.Case{Monotone: monotone, Noise: noise, Tilt: tilt})
			}
		}
	}
	for _, c := range append(cases,
		testbed.Case{Noise: testbed.Opposed, Tilt: 1}, testbed.Case{Noise: testbed.Clustered, Tilt: 1},
		testbed.Case{Noise: testbed.Identical, Tilt: 5}, testbed.Case{Noise: testbed.Skewed, Tilt: 1},
	) {
		cells := []string{means(c), variances(c), string(c.Noise)}
		for _, size := range sizes {
			c.Systems, c.Sigma = size.systems, sweepSigma
			ours, kn := b.run(c, "", sweepAlpha, size.runs), b.run(c, selection.KN, sweepAlpha, size.knRuns)
			cells = append(cells, fmt.Sprintf("%.3f (%.2f)", ours.Correct, ours.Cost/kn.Cost))
		}
		harness.Row(cells...)
	}
}

func (b *bench) sweepCalibrated() {
	fmt.Println("\nThe calibrated procedures in slippage, with unknown variances: share correct.")
	sweepHeader("procedure", "variances")
	for _, procedure := range []selection.Procedure{selection.BIZ, selection.Ellipsoid} {
		for _, tilt := range []float64{1, 5, 0.2} {
			c := testbed.Case{Sigma: sweepSigma, Tilt: tilt}
			cells := []string{string(procedure), variances(c)}
			for _, size := range sizes {
				c.Systems = size.systems
				cells = append(cells, fmt.Sprintf("%.3f", b.run(c, procedure, sweepAlpha, size.runs).Correct))
			}
			harness.Row(cells...)
		}
	}
}

func means(c testbed.Case) string {
	if c.Monotone {
		return "monotone"
	}
	return "slippage"
}

func variances(c testbed.Case) string {
	switch {
	case c.Tilt > 1:
		return "best noisiest"
	case c.Tilt < 1:
		return "best quietest"
	}
	return "equal"
}
