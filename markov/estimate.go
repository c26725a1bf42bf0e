package markov

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sync/atomic"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// IntervalLevel is the share of data sets on which an [Interval] holds the true figure.
const IntervalLevel = 0.95

// Interval is a confidence interval. An end is NaN where it is out of reach.
type Interval struct{ Lower, Upper float64 }

// with widens an interval to hold a figure, if that is known.
func (b Interval) with(x float64) Interval {
	if math.IsNaN(x) {
		return b
	}
	return Interval{min(b.Lower, x), max(b.Upper, x)}
}

// Intervals say how far the figures of a fitted chain may be from those of the chain that
// was observed. Each holds by itself, not all at once.
type Intervals struct {
	// Stationary holds each state's mass: in the law of its own class, if several are closed.
	Stationary []Interval
	// Gap, AbsoluteGap and Time are for [Spectrum] and [Mixing.Time].
	Gap, AbsoluteGap, Time Interval
	// AbsorptionTime and AbsorptionProbability are laid out as in [Absorption].
	AbsorptionTime        []Interval
	AbsorptionProbability [][]Interval
	// HittingTime and HittingProbability are laid out as in [Hit].
	HittingTime, HittingProbability []Interval
	// Draws is the number of chains that were drawn.
	Draws int
}

// Estimate gives intervals for a chain that was fitted to observed moves, with those for
// reaching the targets if there are any. It draws chains that the counts could as well
// have come from, and takes the quantiles of their figures.
//
// A gap is the least of several, so noise lowers it: at second order if the slowest
// eigenvalue stands alone, but at first order if others tie with it. The draws add as much
// noise again, and so show that bias, or 1/(1 + √2) of it at a tie. The interval of a gap,
// and of a time, is stretched to allow for both.
func Estimate(ctx context.Context, c *Chain, targets []int, o Options) (Intervals, error) {
	a, err := newAnalysis(ctx, c, o)
	if err = cmp.Or(err, c.checkStates(targets)); err != nil {
		return Intervals{}, err
	}
	if c.observed == nil {
		return Intervals{}, fault.Invalid("the chain was not fitted to counts, so its figures have no sampling error")
	}
	a.rough = true
	fitted, err := a.figuresOf(c, c, targets, true)
	if err != nil {
		return Intervals{}, a.outcome(err)
	}
	source, draws := newResampler(c.observed, c.classes()), make([]figures, cmp.Or(a.Draws, drawsFor(c)))
	squared := c.States() <= min(squaredStates, a.ExactStates)
	var done atomic.Int64
	threads := a.Threads
	a.Threads = 1
	err = parallel.For(ctx, threads, len(draws), func(worker, k int) error {
		closed, open, err := source.draw(random.New(a.Seed, -1, k))
		if err == nil {
			draws[k], err = a.figuresOf(closed, open, targets, squared)
		}
		if share := float64(done.Add(1)) / float64(len(draws)); worker == 0 {
			a.report("drawing chains", share)
		}
		if !squared {
			draws[k].time = fitted.time * fitted.absoluteGap / draws[k].absoluteGap
		}
		return err
	})
	if err != nil {
		return Intervals{}, a.outcome(err)
	}
	r := summarize(fitted, draws)
	if c.observed.mayBeMemoryless() {
		// Then all eigenvalues may tie, which no stretch allows for.
		gap := math.Ldexp(1, -c.observed.halvings)
		r.Gap, r.AbsoluteGap = r.Gap.with(gap), r.AbsoluteGap.with(gap)
	}
	return r, nil
}

// squaredStates is the size up to which each draw's mixing time is found. Beyond it, that
// is taken to keep its ratio to the relaxation time.
const squaredStates = 300

// drawsFor returns one less than a multiple of 40, so that the quantiles are draws.
func drawsFor(c *Chain) int {
	const work, most = 5e9, 50
	n := float64(min(c.States(), fewStates))
	each := 1e5 + 10*n*n*n + 1e3*float64(c.moves.Entries())
	return 40*int(min(max(work/each/40, 2), most)) - 1
}

// figures are those of one chain.
type figures struct {
	gap, absoluteGap, time float64
	law                    []float64
	absorption             Absorption
	hit                    Hit
}

// figuresOf takes the way to the closed classes from one chain, and all else from another.
func (a *analysis) figuresOf(closed, open *Chain, targets []int, timed bool) (f figures, err error) {
	inner := a.on(closed)
	if err := inner.findLaws(); err != nil {
		return f, err
	}
	if absorption, err := inner.absorption(); err != nil {
		return f, err
	} else if absorption != nil {
		f.absorption = *absorption
	}
	if open != closed {
		inner = a.on(open)
		if err := inner.findLaws(); err != nil {
			return f, err
		}
	}
	f.law = make([]float64, open.States())
	for _, class := range inner.closed {
		for k, i := range class.States {
			f.law[i] = class.Stationary[k]
		}
	}
	s, err := inner.spectrum()
	f.gap, f.absoluteGap, f.time = s.Gap.Value, s.AbsoluteGap.Value, math.NaN()
	if err == nil && timed {
		var time Bracket
		time, err = inner.exactTime()
		f.time = time.Value
	}
	if err == nil && targets != nil {
		f.hit, err = Hitting(a.ctx, closed, targets, inner.Options)
	}
	return f, err
}

func summarize(fitted figures, draws []figures) Intervals {
	sorted := func(figure func(*figures) float64) []float64 {
		values := make([]float64, len(draws))
		for k := range draws {
			values[k] = figure(&draws[k])
		}
		slices.Sort(values)
		return values
	}
	each := func(list func(*figures) []float64) (intervals []Interval) {
		for i, own := range list(&fitted) {
			intervals = append(intervals, middle(sorted(func(f *figures) float64 { return list(f)[i] })).with(own))
		}
		return intervals
	}
	r := Intervals{
		Draws:              len(draws),
		Stationary:         each(func(f *figures) []float64 { return f.law }),
		AbsorptionTime:     each(func(f *figures) []float64 { return f.absorption.Time }),
		HittingTime:        each(func(f *figures) []float64 { return f.hit.Time }),
		HittingProbability: each(func(f *figures) []float64 { return f.hit.Probability }),
		Gap:                stretched(fitted.gap, sorted(func(f *figures) float64 { return f.gap })),
		AbsoluteGap:        stretched(fitted.absoluteGap, sorted(func(f *figures) float64 { return f.absoluteGap })),
	}
	for k := range fitted.absorption.Probability {
		r.AbsorptionProbability = append(r.AbsorptionProbability, each(func(f *figures) []float64 { return f.absorption.Probability[k] }))
	}
	pace := stretched(1/fitted.time, sorted(func(f *figures) float64 { return 1 / f.time }))
	r.Time = Interval{max(math.Round(1/pace.Upper), min(fitted.time, 1)), math.Round(1 / pace.Lower)}
	n := float64(len(fitted.law))
	r.Gap.Upper, r.AbsoluteGap.Upper = min(r.Gap.Upper, n/max(n-1, 1)), min(r.AbsoluteGap.Upper, 1)
	if fitted.gap == 0 {
		// The classes may be joined by moves that were not seen.
		r.Gap.Upper, r.AbsoluteGap.Upper, r.Time.Lower = math.NaN(), math.NaN(), math.NaN()
	}
	return r
}

// middle returns the interval that leaves out a fortieth of sorted draws at each end. Those
// that are NaN come first, and are passed over if they are few.
func middle(sorted []float64) Interval {
	tail := (len(sorted) + 1) / 40
	known := slices.IndexFunc(sorted, func(x float64) bool { return !math.IsNaN(x) })
	if known < 0 || known > 4*tail {
		return Interval{math.NaN(), math.NaN()}
	}
	return Interval{sorted[known+tail-1], sorted[len(sorted)-tail]}
}

// tieFactor is the multiple of the draws' bias by which an upper end is raised. One undoes the
// draws' own noise and 1 + √2 the data's. The rest, set by simulation, allows for the error of
// that estimate.
const tieFactor = 4

// stretched is [middle] for a figure that noise lowers.
func stretched(fitted float64, sorted []float64) Interval {
	b := middle(sorted)
	if bias := fitted / sorted[len(sorted)/2]; bias > 1 && !math.IsInf(bias, 1) {
		b.Lower, b.Upper = b.Lower*bias, b.Upper*math.Pow(bias, tieFactor)
	}
	return b.with(fitted)
}
