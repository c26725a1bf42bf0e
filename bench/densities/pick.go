//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/carom-mc/carom/bench/harness"
	"github.com/carom-mc/carom/polytope"
	"github.com/carom-mc/carom/sample"
)

// againstOtherWalk prints the time of a whole run with the default walk, over that with the faster named one.
func againstOtherWalk() error {
	all, err := manyShapes()
	if err != nil {
		return err
	}
	harness.Header("body", "1,000 draws", "ESS 20,000")
	for _, s := range all {
		row := []string{s.name}
		for _, ess := range []int{0, 20_000} {
			picked, walk := meanSeconds(s.system, sample.Options{ESS: ess}, time.Hour)
			best := math.Inf(1)
			for _, name := range []string{"coordinate", "billiard"} {
				seconds, _ := meanSeconds(s.system, sample.Options{ESS: ess, Walk: name}, time.Second+time.Duration(3e9*min(picked, 1000)))
				best = min(best, seconds)
			}
			row = append(row, fmt.Sprintf("%.2f (%s, %.3f s)", picked/best, walk, picked))
		}
		harness.Row(row...)
	}
	return nil
}

// meanSeconds repeats a short run with several seeds. It returns +Inf if one fails or passes the limit.
func meanSeconds(system *polytope.System, opts sample.Options, limit time.Duration) (seconds float64, walk string) {
	const enough = 0.1
	for ; seconds < enough; opts.Seed++ {
		ctx, cancel := context.WithTimeout(context.Background(), limit)
		seconds += harness.CPU(func() {
			run, err := sample.Polytope(ctx, system, opts)
			if walk = ""; err == nil {
				walk = run.Walk
			}
			if run != nil {
				run.Close()
			}
		})
		if cancel(); walk == "" {
			return math.Inf(1), ""
		}
	}
	return seconds / float64(opts.Seed), walk
}
