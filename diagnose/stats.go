package diagnose

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Stats describes the draws of one variable.
//
// A constant has an ESS equal to its number of draws, and an RHat of NaN. Draws
// that are not all finite, or fewer than four to a chain, have an ESS of NaN.
type Stats struct {
	Mean, SD float64
	// MCSE is the Monte Carlo standard error of Mean.
	MCSE float64
	// BulkESS is the effective size of the draws' normal scores. TailESS is the
	// lesser of those of the indicators of the 5% and the 95% quantile.
	BulkESS, TailESS float64
	// RHat compares the halves of all chains, in place and in spread. It tends
	// to 1 as they come to agree.
	RHat float64

	// Tau is the number of draws that are worth one independent draw, as seen
	// inside the chains. Unlike the ESS it is blind to their disagreement, so
	// it tells how much of that is due to chance.
	Tau float64
	// Narrowest is the chain whose range holds the fewest draws, and Missed is
	// the share of the other chains' draws outside that range. Each half of a
	// chain of 60 draws or more is taken by itself.
	Narrowest int
	Missed    float64
}

// ESS returns the lesser of the bulk and the tail ESS.
func (s Stats) ESS() float64 { return min(s.BulkESS, s.TailESS) }

// Estimate is a mean with its error bar.
type Estimate struct {
	Mean, SD, MCSE float64
	// ESS and RHat are taken on the draws themselves, not on their ranks.
	ESS, RHat float64
}

// Of returns the statistics of one variable. For many, use an [Analyzer].
func Of(chains [][]float64) Stats { return new(Analyzer).Of(chains) }

// MeanOf returns the mean of one variable. It sorts nothing, and so costs a
// fraction of [Of].
func MeanOf(chains [][]float64) Estimate { return new(Analyzer).MeanOf(chains) }

// Analyzer keeps scratch space and tables from one variable to the next. The
// zero value is ready for use by one goroutine at a time.
type Analyzer struct {
	series  series
	ranking ranking
	scores  scoreTable
}

const (
	leastDraws = 4
	lowerTail  = 0.05
	upperTail  = 0.95
)

// MeanOf is [MeanOf] with the analyzer's scratch space.
func (a *Analyzer) MeanOf(chains [][]float64) Estimate {
	a.series.load(chains)
	return a.estimate()
}

func (a *Analyzer) estimate() Estimate {
	mean, sd := a.series.moments()
	if 2*a.series.length < leastDraws || math.IsNaN(sd) || math.IsInf(sd, 0) {
		return Estimate{Mean: mean, SD: sd, MCSE: math.NaN(), ESS: math.NaN(), RHat: math.NaN()}
	}
	ess := a.series.ess()
	return Estimate{Mean: mean, SD: sd, MCSE: sd / math.Sqrt(ess), ESS: ess, RHat: a.series.rHat()}
}

// Of is [Of] with the analyzer's scratch space.
func (a *Analyzer) Of(chains [][]float64) Stats {
	a.series.load(chains)
	a.ranking.sort(a.series.values)
	plain := a.estimate()
	stats := Stats{Mean: plain.Mean, SD: plain.SD, MCSE: plain.MCSE, BulkESS: plain.ESS, TailESS: plain.ESS, RHat: plain.RHat}
	if plain.SD == 0 || math.IsNaN(plain.ESS) {
		return stats
	}
	stats.Narrowest, stats.Missed = a.ranking.narrowest(chains)
	// The quantiles count the middle draw of an odd chain, which no half holds.
	lower, upper := a.ranking.quantile(lowerTail), a.ranking.quantile(upperTail)
	a.ranking.dropFrom(len(a.series.values))
	stats.TailESS = min(a.indicatorESS(lower), a.indicatorESS(upper))

	a.scores.fit(len(a.series.values))
	a.loadScores(a.scores.ranks)
	stats.BulkESS, stats.RHat, stats.Tau = a.series.ess(), a.series.rHat(), a.series.tauWithin()

	a.loadScores(a.ranking.fold())
	// A fair coin is constant once folded, and then its NaN must not count.
	if rHat := a.series.rHat(); rHat > stats.RHat {
		stats.RHat = rHat
	}
	stats.Tau = max(stats.Tau, a.series.tauWithin())
	return stats
}

func (a *Analyzer) loadScores(order []uint32) {
	a.scores.assign(a.series.values, &a.ranking, order)
	a.series.centre()
}

// indicatorESS returns the effective size of the indicator of draws up to limit.
func (a *Analyzer) indicatorESS(limit float64) float64 {
	// Its complement has the same ESS, so the rarer of the two is marked.
	below := a.ranking.countUpTo(limit)
	marked := a.ranking.places[:below]
	if 2*below > len(a.ranking.places) {
		marked = a.ranking.places[below:]
	}
	a.series.mark(marked)
	return a.series.ess()
}

func lengthOf(chains [][]float64) int {
	if len(chains) == 0 {
		return 0
	}
	if !floats.EqualLengths(chains...) {
		panic("diagnose: chains differ in length")
	}
	return len(chains[0])
}

// resize returns a slice of length n with arbitrary content, reusing s if it can.
func resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n)
}
