package volume

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/walk"
)

// rungChains is the number of chains whose scatter gives a rung's error. With
// fewer, a run too often stops on an error that is low by chance.
const rungChains = 64

// rung is one law of a ladder. Its chains average two functions, and the logarithm
// of their ratio is its part of the answer.
type rung struct {
	parameter float64
	// newKernel walks in coordinates of the given unit. A kernel's tables can be
	// large, so it is made again whenever the rung's turn comes.
	newKernel func() (*walk.OracleKernel, error)
	unit      float64
	// newView is that of the rung's family.
	newView func() func(y []float64)
	// cost is that of a step, relative to a walk's.
	cost float64
	// above and below are the two functions. Either may be nil, for 1.
	above, below func(y []float64) float64

	seed uint64
	rungState
}

// rungState is all of a rung that changes once the ladder is built.
type rungState struct {
	Saved  [rungChains][]byte
	Totals [rungChains]rungTotals
	// Every chain has recorded at least Steps, and is to go on to Goal.
	Steps, Goal int
}

type rungTotals struct{ Above, Below, Count float64 }

// eachChain restores each chain, lets it work and saves it again.
func (r *rung) eachChain(ctx context.Context, threads int, work func(number int, chain viewedChain) error) error {
	kernel, err := r.newKernel()
	if err != nil {
		return err
	}
	return parallel.For(ctx, threads, rungChains, func(_, number int) (err error) {
		chain := kernel.NewChain(r.seed, number)
		if r.Saved[number] != nil {
			if err := chain.UnmarshalBinary(r.Saved[number]); err != nil {
				return err
			}
		}
		if err := work(number, viewedChain{chain, r.newView()}); err != nil {
			return err
		}
		r.Saved[number], err = chain.MarshalBinary()
		return err
	})
}

// viewedChain is a chain with its own view of the region.
type viewedChain struct {
	*walk.Chain
	view func(y []float64)
}

// move makes some steps, and leaves the view of the chain's point in y.
func (r *rung) move(ctx context.Context, chain viewedChain, steps int, y []float64) error {
	for range steps {
		if err := chain.Step(); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	chain.Positions(y)
	floats.Scale(r.unit, y)
	chain.view(y)
	return nil
}

// pilot warms the chains up, and returns points that plan the ladder but have no
// part in the estimate. Those of one time come together.
func (r *rung) pilot(ctx context.Context, n, spacing, threads int) ([][]float64, error) {
	const warmUpDraws, pilotDraws = 12, 6
	points := slices.Collect(slices.Chunk(make([]float64, pilotDraws*rungChains*n), n))
	return points, r.eachChain(ctx, threads, func(number int, chain viewedChain) error {
		err := r.move(ctx, chain, warmUpDraws*spacing, points[number])
		for i := number; i < len(points) && err == nil; i += rungChains {
			err = r.move(ctx, chain, spacing, points[i])
		}
		chain.EndTuning()
		return err
	})
}

// record adds to the totals until every chain has made the given number of steps.
func (r *rung) record(ctx context.Context, n, steps, threads int) error {
	err := r.eachChain(ctx, threads, func(number int, chain viewedChain) error {
		y, totals := make([]float64, n), r.Totals[number]
		for totals.Count < float64(steps) {
			if err := r.move(ctx, chain, 1, y); err != nil {
				return err
			}
			totals = rungTotals{totals.Above + valueOrOne(r.above, y), totals.Below + valueOrOne(r.below, y), totals.Count + 1}
		}
		r.Totals[number] = totals
		return nil
	})
	if err == nil {
		r.Steps = steps
	}
	return err
}

func valueOrOne(f func([]float64) float64, y []float64) float64 {
	if f == nil {
		return 1
	}
	return f(y)
}

// logMeans returns a·ln(mean of above) − b·ln(mean of below).
func (r *rung) logMeans(a, b float64) estimate {
	return jackknife(r.Totals[:], func(chains []rungTotals) float64 {
		var sum rungTotals
		for _, t := range chains {
			sum = rungTotals{sum.Above + t.Above, sum.Below + t.Below, sum.Count + t.Count}
		}
		return a*math.Log(sum.Above/sum.Count) - b*math.Log(sum.Below/sum.Count)
	})
}

// bridge gives the ratio of the integrals of a wide and a narrow law, by Bennett's
// identity: it is exp(guess)·E_narrow[up]/E_wide[down]. That holds for any guess,
// and both functions lie between 0 and 1, so that their means have honest errors.
// For nested bodies it is the share of the wide one's points in the narrow one.
type bridge struct {
	// logRatio is the wide law's log-density less the narrow one's.
	logRatio func(y []float64) float64
	guess    float64
}

func (b bridge) up(y []float64) float64   { return logistic(b.logRatio(y) - b.guess) }
func (b bridge) down(y []float64) float64 { return logistic(b.guess - b.logRatio(y)) }

// logistic gives 0 for NaN, which is a point that neither law holds.
func logistic(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return 1 / (1 + math.Exp(-x))
}

func valuesAt(points [][]float64, f func([]float64) float64) []float64 {
	values := make([]float64, len(points))
	for i, y := range points {
		values[i] = f(y)
	}
	return values
}

func logMeanExp(values []float64) float64 {
	return floats.LogSumExp(values) - math.Log(float64(len(values)))
}
