//go:build unix

// Command discrete compares Carom with JAGS and pyAgrum, and times its annealing. Every
// figure is in processor time on one core.
package main

import (
	"context"
	"flag"
	"log"
	"math"
	"os"
	"runtime"
	"slices"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/discrete"
	"github.com/carom-mc/carom/format/bif"
	"github.com/carom-mc/carom/format/evidence"
	"github.com/carom-mc/carom/format/uai"
	"github.com/carom-mc/carom/internal/fileio/input"
)

func main() {
	only := flag.String("only", "", "run one part: glauber, exact or anneal")
	flag.Parse()
	runtime.GOMAXPROCS(1)
	for _, part := range []struct {
		name string
		run  func()
	}{{"glauber", compareGlauber}, {"exact", compareExact}, {"anneal", compareAnnealing}} {
		if *only == "" || *only == part.name {
			part.run()
		}
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// network is a public model with its evidence.
type network struct {
	model    *discrete.Model
	evidence discrete.Evidence
	// directed says that factor v is the law of variable v given its parents.
	directed bool
}

// available leaves out the public files that cannot be had.
func available(names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := os.Stat(harness.Data(name))
		return err != nil
	})
}

func readNetwork(name string) network {
	path := harness.Data(name)
	if input.Extension(path) == ".uai" {
		m := must(uai.ReadFile(path))
		return network{m, must(evidence.ReadFile(harness.Data(name+".evid"), m)), false}
	}
	m := must(bif.ReadFile(path))
	// These networks come with no evidence. JAGS skips a variable that has no observed
	// descendant, so all childless ones are taken to be seen, as in one draw.
	seen := discrete.Evidence{}
	for v, value := range must(discrete.Infer(context.Background(), m, nil, discrete.Options{Draws: 1, Seed: 1})).Draws[0] {
		seen[v] = value
	}
	for child, factor := range m.Factors {
		for _, v := range factor.Scope {
			if v != child {
				delete(seen, v)
			}
		}
	}
	return network{m, seen, true}
}

// fastest returns the least of a few timings, as the peers are given too.
func fastest(seconds func() float64) float64 {
	const tries = 3
	least := math.Inf(1)
	for range tries {
		least = min(least, seconds())
	}
	return least
}
