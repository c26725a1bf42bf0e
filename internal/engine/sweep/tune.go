package sweep

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	mostRounds = 8
	// Trials size their sweeps so that nine walls in ten take under trialTime. The
	// tuned sweep is sized for stepTime, at which a warm-up is short, but so that
	// its fixed costs stay small beside leastWork.
	trialTime, stepTime, leastWork = 3, 5, 1000
	// However slow a wall is, a trial's sweep is at most longestTrial times the basis.
	longestTrial = 16
	// commonCare is the share of the care that goes to all walls alike, and
	// leastFocus the least share of the mean that a wall keeps of the rest.
	commonCare, leastFocus = 0.25, 0.1
	// The basis gets at least basisShare of the work, so that the lines always span the body.
	basisShare = 0.05
	// A short line is dropped if its work falls under negligibleShare of the mean.
	negligibleShare = 0.02
	// mostBlur is the round-off, in standard deviations, up to which single precision serves.
	mostBlur = 2e-4
	// A round's solves take from leastSteps to mostSteps.
	leastSteps, mostSteps = 24, 100
	// What a search, and one step of the solves, cost for each crossing of the basis.
	searchCost, stepCost = 250, 4
)

// Tuning is a mix with what trials showed of it.
type Tuning struct {
	Mix
	// Time is about the correlation time of the slowest wall, in sweeps, and
	// BasisTime is that under [BasisMix].
	Time, BasisTime float64
	// Single says that single precision is accurate on this body, and the faster.
	Single bool
}

// effort returns the crossings that an effective draw of a group of chains takes.
func (t Tuning) effort() float64 { return t.Time * t.Work() }

// Tune returns the best mix that it finds for a run in which a group of chains
// makes the given number of effective draws. It stops searching when the run would
// not repay more. The result depends on counts alone.
//
// It adds short lines to the basis and then goes in rounds. Each measures the
// walls' correlation times, raises its care for the slow ones, and multiplies each
// line's rate by √(gain/cost): the multiplicative algorithm of optimal design
// (Silvey, Titterington and Torsney, 1978).
func Tune(ctx context.Context, f *frame.Frame, draws float64, threads int) (Tuning, error) {
	t := &tuner{Frame: f, pilot: newPilot(f, threads), draws: draws}
	entries := float64(f.Basis.Entries())
	t.basisCost = entries + visitCost*float64(f.Dimension())
	best, err := t.try(ctx, BasisMix(f))
	basisTime := best.Time
	// Nothing cancels among dense directions.
	sparse := entries < float64(len(f.Walls)*f.Dimension())/2
	if err == nil && sparse && t.repays(best, 1.0/3, (searchCost+2*leastSteps*stepCost)*t.basisCost+2*trialSweeps*best.Work()) {
		best, err = t.improve(ctx, best)
	}
	// Single precision must rebuild each draw from its free coordinates.
	rebuild := 2*entries + float64(3*simd.LaneCount*len(f.Walls))
	best.BasisTime, best.Single = basisTime, t.pilot.blur < mostBlur && best.effort() > rebuild
	return best, err
}

type tuner struct {
	*frame.Frame
	pilot            *pilot
	draws, basisCost float64
	// times are those of the last trial, and sorted has them in rising order.
	times, sorted []float64
}

// repays reports whether saving a share of a run's work is worth a price in crossings.
func (t *tuner) repays(run Tuning, share, price float64) bool {
	const overhead = 500_000
	return share*t.draws*run.effort() > price+overhead
}

func (t *tuner) try(ctx context.Context, mix Mix) (tuning Tuning, err error) {
	if t.times, err = t.pilot.try(ctx, mix); err != nil {
		return tuning, err
	}
	t.sorted = slices.Sorted(slices.Values(t.times))
	// The greatest of many noisy times is too high, and the next may be far lower.
	top := t.sorted[max(len(t.sorted)-3, 0):]
	return Tuning{Mix: mix, Time: max(floats.Sum(top)/float64(len(top)), 1)}, nil
}

func (t *tuner) quantile(p float64) float64 { return t.sorted[int(p*float64(len(t.sorted)-1))] }

// steps returns the length of a solve. Conjugate gradients reach a slow direction in
// about the square root of its time.
func (t *tuner) steps() int {
	return int(min(leastSteps*math.Sqrt(max(t.quantile(1)/(3*t.quantile(0.9)+1), 1)), mostSteps))
}

func (t *tuner) improve(ctx context.Context, best Tuning) (Tuning, error) {
	mix, err := withShortLines(ctx, t.Frame, best.Mix, t.pilot.threads)
	if err != nil {
		return best, err
	}
	model, focus := newDiffusion(t.Frame, mix.Lines), slices.Repeat([]float64{1}, len(t.Walls))
	work, improved := best.Work()*min(t.quantile(0.5)/trialTime/2, 1), false
	for round := range mostRounds {
		shares, err := model.shares(ctx, mix.Rates, t.care(focus), round, t.steps(), t.pilot.threads)
		if err != nil {
			return best, err
		}
		mix = t.reweighed(mix, shares, max(work, leastWork))
		tried, err := t.try(ctx, mix)
		if err != nil {
			return best, err
		}
		// A later round has learnt more, so it wins unless it is clearly worse.
		if ratio := tried.effort() / best.effort(); ratio < 1 || improved && ratio < 1.15 {
			best, improved = tried, true
		}
		work = mix.Work() * min(max(t.quantile(0.9)/trialTime, tried.Time/(2*blockSweeps)), 4, longestTrial*t.basisCost/mix.Work())
		// The more the slowest walls stand out, the more the first rounds can gain.
		hope := max(1-2*t.quantile(0.9)/tried.Time, 0.1) / max(float64(round*round), 2)
		if !t.repays(best, hope, stepCost*float64(t.steps())*t.basisCost+trialSweeps*work) {
			break
		}
	}
	if improved {
		scale := max(best.Time/stepTime, leastWork/best.Work())
		floats.Scale(scale, best.Rates)
		best.Mix, best.Time = best.withoutIdleLines(), max(best.Time/scale, 1)
	}
	return best, nil
}

// withShortLines adds short lines, which share twice the work of the basis evenly.
func withShortLines(ctx context.Context, f *frame.Frame, basis Mix, threads int) (Mix, error) {
	short, err := shortLines(ctx, f, threads)
	mix, each := Mix{slices.Concat(basis.Lines, short), slices.Clone(basis.Rates)}, 2*basis.Work()/float64(len(short))
	for _, line := range short {
		mix.Rates = append(mix.Rates, each/cost(line))
	}
	return mix, err
}

// care focuses more on the walls that were slow in the last trial, and returns
// how much to care for each. Some of the care goes to all alike, or the many
// would be starved for the few.
func (t *tuner) care(focus []float64) []float64 {
	floats.Mul(focus, t.times)
	mean := floats.Sum(focus) / float64(len(focus))
	for i := range focus {
		focus[i] = max(focus[i]/mean, leastFocus)
	}
	care := slices.Repeat([]float64{commonCare / floats.Sum(t.times)}, len(focus))
	floats.AddScaled(care, (1-commonCare)/floats.Dot(focus, t.times), focus)
	return care
}

// reweighed moves each line's share of the work towards its share of the gain,
// for a sweep of about the given work.
func (t *tuner) reweighed(mix Mix, shares []float64, work float64) Mix {
	works, rates := make([]float64, len(shares)), make([]float64, len(shares))
	for k, line := range mix.Lines {
		works[k] = math.Sqrt(shares[k] * mix.Rates[k] * cost(line))
	}
	total := floats.Sum(works)
	if !(total > 0 && total < math.Inf(1)) {
		return Mix{mix.Lines, slices.Clone(mix.Rates)}
	}
	for k, line := range mix.Lines {
		if share := works[k] / total; k < t.Dimension() {
			rates[k] = work * max(share/cost(line), basisShare/t.basisCost)
		} else if share > negligibleShare/float64(len(works)) {
			rates[k] = work * share / cost(line)
		}
	}
	return Mix{mix.Lines, rates}
}
