package result

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/carom-mc/carom/markov"
)

// Fit holds the 95% intervals of a chain that was fitted to observed moves. They are
// missing if the run was stopped first.
type Fit struct {
	Moves               float64    `json:"observed_moves"`
	StationaryInterval  []Interval `json:"stationary_interval,omitempty"`
	SpectralGapInterval Interval   `json:"spectral_gap_interval"`
	AbsoluteGapInterval Interval   `json:"absolute_gap_interval"`
	TimeInterval        Interval   `json:"t_mix_interval"`
}

// Interval is the lower and the upper end of a confidence interval.
type Interval [2]Number

// setFitted withdraws the bounds, which hold for the fitted chain and not the observed one.
func (r *Mixing) setFitted(moves float64) {
	unknown := markov.Interval{Lower: math.NaN(), Upper: math.NaN()}
	r.Fit, r.Conductance.Exact = &Fit{Moves: moves}, false
	r.SetIntervals(markov.Intervals{Gap: unknown, AbsoluteGap: unknown, Time: unknown})
}

// SetIntervals adds the intervals of a fitted chain.
func (r *Mixing) SetIntervals(found markov.Intervals) {
	both := func(b markov.Interval) (Interval, Bracket) {
		return intervalOf(b), Bracket{Lower: Number(b.Lower), Upper: Number(b.Upper)}
	}
	r.StationaryInterval = intervalsOf(found.Stationary)
	r.SpectralGapInterval, r.SpectralGapBounds = both(found.Gap)
	r.AbsoluteGapInterval, r.AbsoluteGapBounds = both(found.AbsoluteGap)
	r.TimeInterval, r.TimeBounds = both(found.Time)
	if a := r.Absorption; a != nil {
		a.TimeInterval = intervalsOf(found.AbsorptionTime)
		for _, class := range found.AbsorptionProbability {
			a.ProbabilityInterval = append(a.ProbabilityInterval, intervalsOf(class))
		}
	}
	if h := r.Hitting; h != nil {
		h.TimeInterval, h.ProbabilityInterval = intervalsOf(found.HittingTime), intervalsOf(found.HittingProbability)
	}
}

func intervalOf(b markov.Interval) Interval { return Interval{Number(b.Lower), Number(b.Upper)} }

func intervalsOf(list []markov.Interval) (intervals []Interval) {
	for _, b := range list {
		intervals = append(intervals, intervalOf(b))
	}
	return intervals
}

func (r *Mixing) writeFit(w io.Writer) {
	fmt.Fprintln(w, "Estimates, with 95% intervals")
	writeColumns(w, [][]string{
		{r.timeLabel(), r.TimeInterval.describe(r.Time)},
		{"spectral gap", r.SpectralGapInterval.describe(r.SpectralGap)},
		{"absolute gap", r.AbsoluteGapInterval.describe(r.AbsoluteGap)},
		{"relaxation time", Interval{1 / r.AbsoluteGapInterval[1], 1 / r.AbsoluteGapInterval[0]}.describe(r.RelaxationTime)},
	})
	r.writeClasses(w)
	r.writeHitting(w)
	rows := r.askedFigures()
	if r.Bottleneck != nil {
		rows = append(rows, []string{"bottleneck", listStates(r.Bottleneck.States)})
	}
	if rows != nil {
		fmt.Fprintln(w, "\nOf the fitted chain, with no allowance for the fit")
		writeColumns(w, rows)
	}
	fmt.Fprintf(w, "\nSeed %d.\n", r.Seed)
}

func (r *Mixing) lawIntervals() []Interval {
	if r.Fit == nil {
		return nil
	}
	return r.StationaryInterval
}

// figure shows item k of a list, with its interval if the chain was fitted.
func (r *Mixing) figure(value Number, intervals []Interval, k int) string {
	switch {
	case r.Fit == nil:
		return chainFigure(value)
	case intervals == nil:
		return Interval{Number(math.NaN()), Number(math.NaN())}.describe(value)
	}
	return intervals[k].describe(value)
}

func itemOf(lists [][]Interval, k int) []Interval {
	if k < len(lists) {
		return lists[k]
	}
	return nil
}

// describe shows an estimate to the digits that its interval leaves it.
func (b Interval) describe(value Number) string {
	digits := 2
	if share := float64((b[1] - b[0]) / b[1]); share > 0 {
		digits = min(2+int(-math.Log10(share)), 6)
	}
	show := func(x Number) string {
		rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'g', digits, 64), 64)
		return chainFigure(rounded)
	}
	switch {
	case b[0] == b[1]:
		return chainFigure(value)
	case math.IsNaN(float64(b[0])) && math.IsNaN(float64(b[1])):
		return show(value) + " (no interval)"
	}
	return fmt.Sprintf("%s (%s to %s)", show(value), show(b[0]), show(b[1]))
}
