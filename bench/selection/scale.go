//go:build unix

package main

import (
	"context"
	"fmt"
	"log"
	"runtime"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/internal/testing/testbed"
	"github.com/carom-mc/carom/selection"
)

// measureScale shows that the cost of a replication does not grow with the number
// of systems. Each cell simulates 100,000 systems in all, on one thread.
func measureScale() {
	const largest = 100_000
	fmt.Println("Slippage, sigma = 3 delta: CPU time per replication, and bytes allocated per system.")
	harness.Header("procedure", "k = 1000", "k = 10000", "k = 100000")
	for _, procedure := range []selection.Procedure{selection.Betting, selection.BIZ, selection.Ellipsoid} {
		cells := []string{string(procedure)}
		for systems := 1000; systems <= largest; systems *= 10 {
			problem := testbed.Case{Systems: systems, Sigma: 3}.Problem()
			solve := func(seed int) int {
				result, err := selection.Select(context.Background(), problem, selection.Options{Procedure: procedure, Seed: uint64(seed), Threads: 1})
				if err != nil {
					log.Fatal(err)
				}
				return result.Replications
			}
			solve(0) // calibrates the ellipsoid
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			replications := 0
			seconds := harness.CPU(func() {
				for seed := range largest / systems {
					replications += solve(seed)
				}
			})
			runtime.ReadMemStats(&after)
			cells = append(cells, fmt.Sprintf("%.0f ns, %d B", 1e9*seconds/float64(replications), (after.TotalAlloc-before.TotalAlloc)/largest))
		}
		harness.Row(cells...)
	}
}
