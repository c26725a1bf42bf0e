package volume

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/tempering"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/run/checkpoint"
	"github.com/carom-mc/carom/internal/run/parallel"
)

// temperedChains is the number of chains whose scatter gives the error.
const temperedChains = 32

// tempered integrates a density along a plan. A bridge joins each law to the next,
// from the reference, whose integral is 1.
type tempered struct {
	plan *tempering.Plan
	opts Options
	temperedState
}

type temperedState struct {
	Saved [temperedChains][]byte
	// Totals has each chain's sums for each bridge.
	Totals [temperedChains][]rungTotals
	// Every chain has recorded Steps, and is to go on to Goal.
	Steps, Goal int
}

// measureTempered returns the integral of a plan's density, to the error in opts.
func measureTempered(ctx context.Context, plan *tempering.Plan, opts Options) (*Result, error) {
	t := &tempered{plan: plan, opts: opts}
	err := t.run(ctx)
	if t.Steps == 0 || err != nil && ctx.Err() == nil {
		return nil, err
	}
	sum := t.logRatios(0, len(plan.Rungs))
	r := &Result{
		LogVolume: sum.value, StandardError: sum.standardError(), Errors: Errors{Sampling: sum.standardError()},
		Confidence: opts.confidence(), Dimension: plan.Dimension(), Method: tempering.Name,
		Steps: t.Steps * temperedChains, Notes: plan.Chart.Notes,
	}
	for i, rung := range plan.Rungs {
		ratio := t.logRatios(i, i+1)
		r.Phases = append(r.Phases, Phase{rung.Beta, ratio.value, math.Sqrt(ratio.variance)})
	}
	if !plan.Proved {
		r.leaveUnproved()
	}
	return r, r.conclude(ctx, err)
}

func (r *Result) leaveUnproved() {
	r.Unproved, r.Notes = true, append(slices.Clip(r.Notes), tempering.UnprovedNote)
}

func (t *tempered) run(ctx context.Context) error {
	const leastSteps = 24
	t.Goal = max(leastSteps, t.legSteps())
	keeper, err := t.resume()
	if err != nil {
		return err
	}
	return runRounds(ctx, t, keeper, "measuring the density", t.opts.Progress)
}

// legSteps is also the least round, since cheap steps are worth taking beyond the need.
func (t *tempered) legSteps() int {
	const work = 1024
	return max(work/t.plan.StepCost(), 1)
}

func (t *tempered) legs() int { return parallel.Chunks(t.Goal-t.Steps, t.legSteps()) }

func (t *tempered) advance(ctx context.Context, _ int) error {
	return t.record(ctx, min(t.legSteps(), t.Goal-t.Steps))
}

func (t *tempered) judge() (standardError float64, done bool, err error) {
	sum := t.logRatios(0, len(t.plan.Rungs))
	excess := sum.standardError() / t.opts.standardError()
	if math.IsNaN(sum.value - sum.value + excess) {
		return 0, true, fault.NotConverged("the temperatures do not overlap, so there is no estimate")
	}
	if excess > 1 {
		t.Goal = lengthened(t.Steps, excess)
	}
	return sum.standardError(), excess <= 1, t.plan.Vet(sum.value)
}

// resume takes up the saved state. The plan has been made again, which also shows
// whether the region is the same.
func (t *tempered) resume() (*checkpoint.Keeper, error) {
	region := checkpoint.Sum("region or measure", func(d *checkpoint.Digest) {
		for _, rung := range t.plan.Rungs {
			d.Numbers(rung.Beta, rung.LogRatio)
		}
	})
	k := checkpoint.NewKeeper(t.opts.regionRecord(tempering.Name, region), &t.temperedState)
	_, err := k.Resume()
	return k, err
}

// record takes every chain on by some steps, or leaves them all as they were.
func (t *tempered) record(ctx context.Context, steps int) error {
	next, rungs := t.temperedState, t.plan.Rungs
	err := parallel.For(ctx, t.opts.Threads, temperedChains, func(_, number int) (err error) {
		chain, totals, warmUp := t.plan.NewChain(^t.opts.Seed, number), make([]rungTotals, len(rungs)), t.plan.WarmUp()
		if copy(totals, t.Totals[number]); t.Steps > 0 {
			warmUp, err = 0, chain.UnmarshalBinary(t.Saved[number])
		}
		for step := -warmUp; step < steps && err == nil; step++ {
			if err = errors.Join(chain.Step(), ctx.Err()); step < 0 {
				continue
			}
			beta := 0.0
			for i, rung := range rungs {
				before, own := chain.LogRatios(i)
				// The best bridge leans towards the side with more draws (Bennett, 1976).
				middle := rung.LogRatio + math.Log(float64(len(before)))
				for _, logRatio := range before {
					totals[i].Above += logistic((rung.Beta-beta)*logRatio - middle)
				}
				totals[i].Below += logistic(middle - (rung.Beta-beta)*own)
				beta = rung.Beta
			}
		}
		if next.Totals[number] = totals; err == nil {
			next.Saved[number], err = chain.MarshalBinary()
		}
		return err
	})
	if next.Steps += steps; err == nil {
		t.temperedState = next
	}
	return err
}

// logRatios adds up some bridges. One chain serves them all, so their errors are
// not independent.
func (t *tempered) logRatios(from, to int) estimate {
	return jackknife(t.Totals[:], func(chains [][]rungTotals) (sum float64) {
		for i := from; i < to; i++ {
			var above, below float64
			for _, totals := range chains {
				above, below = above+totals[i].Above, below+totals[i].Below
			}
			sum += t.plan.Rungs[i].LogRatio + math.Log(above/below)
		}
		return sum
	})
}
