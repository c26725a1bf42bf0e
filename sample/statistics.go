package sample

import (
	"math"

	"github.com/carom-mc/carom/diagnose"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// Ranking takes memory for every draw, so a long run is diagnosed in consecutive
// parts. Each is so much longer than the chains' memory that their ESS add up.
const (
	partDraws    = 1 << 18
	shortestPart = 2048 // draws of each chain
)

func partsOf(chains, length int) int {
	return max(min(parallel.Chunks(chains*length, partDraws), length/shortestPart), 1)
}

type visitor = func(worker, coordinate int, chains [][]float64)

// diagnose returns the statistics of the coordinates that each visits, on length
// draws of every chain.
func (r *Run) diagnose(length int, each func(picks []int, use visitor) error) (stats []diagnose.Stats, err error) {
	stats = make([]diagnose.Stats, r.store.Coordinates())
	analyzers := make([]diagnose.Analyzer, parallel.Workers(r.threads, len(stats)))
	chains := r.store.Chains()
	timed(&r.Times.Diagnose, func() {
		for part, parts := 0, partsOf(chains, length); part < parts && err == nil; part++ {
			from, to := part*length/parts, (part+1)*length/parts
			err = each(r.store.Picks(from, to, length), func(worker, i int, values [][]float64) {
				stats[i] = joined(stats[i], from*chains, analyzers[worker].Of(values), (to-from)*chains)
			})
		}
	})
	return stats, err
}

// joined returns the statistics of m draws followed by n more. The signs of a
// fault are those of the part that shows them most.
func joined(a diagnose.Stats, m int, b diagnose.Stats, n int) diagnose.Stats {
	if m == 0 {
		return b
	}
	p, q, shift := float64(m)/float64(m+n), float64(n)/float64(m+n), b.Mean-a.Mean
	squares := float64(m-1)*a.SD*a.SD + float64(n-1)*b.SD*b.SD + float64(m)*q*shift*shift
	a.Mean, a.SD, a.MCSE = a.Mean+q*shift, math.Sqrt(squares/float64(m+n-1)), math.Hypot(p*a.MCSE, q*b.MCSE)
	a.BulkESS, a.TailESS = a.BulkESS+b.BulkESS, a.TailESS+b.TailESS
	if b.RHat > a.RHat || math.IsNaN(a.RHat) {
		a.RHat, a.Tau = b.RHat, b.Tau
	}
	if b.Missed > a.Missed {
		a.Narrowest, a.Missed = b.Narrowest, b.Missed
	}
	return a
}
