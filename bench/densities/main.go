//go:build unix

// Command densities times Gaussian and exponential targets on polytopes: against
// R's tmvtnorm, and against the uniform law on the same body. Every rate is the
// least ESS, bulk or tail, per second on one core. It also times curved constraints
// on metabolic models, and the default walk against the others.
package main

import (
	"context"
	"flag"
	"log"
	"runtime"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

var only = flag.String("only", "", "print just the tables that this pattern matches: peer, uniform, curved or pick")

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1)
	err := harness.PrintTables(*only, []harness.Table{
		{Name: "peer", Print: againstPeer}, {Name: "uniform", Print: againstUniform},
		{Name: "curved", Print: againstNoCurve}, {Name: "pick", Print: againstOtherWalk},
	})
	if err != nil {
		log.Fatal(err)
	}
}

// timing is a run with the defaults. Its whole rate also counts the rounding, the
// warm-up and the diagnostics.
type timing struct {
	*sample.Run
	sampling, whole float64
}

func timeRun(system *polytope.System, density *polytope.Density, ess int) (t timing, err error) {
	seconds := harness.CPU(func() {
		t.Run, err = sample.Polytope(context.Background(), system, sample.Options{Density: density, ESS: ess, Seed: 1})
	})
	if err != nil {
		return t, err
	}
	defer t.Close()
	t.sampling, t.whole = t.MinESS/t.Times.Sample.Seconds(), t.MinESS/seconds
	return t, nil
}
