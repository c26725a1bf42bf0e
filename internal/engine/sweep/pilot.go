package sweep

import (
	"context"
	"math"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

// In a trial each of pilotGroups groups of chains settles for half a block of
// sweeps, and then measures trialBlocks of them.
const (
	pilotGroups, blockSweeps, trialBlocks = 2, 12, 2
	trialSweeps                           = pilotGroups * (blockSweeps/2 + trialBlocks*blockSweeps)
)

// pilot tries one mix after another on chains that carry on from each to the next.
type pilot struct {
	plan    SinglePlan
	groups  [pilotGroups]*Singles
	threads int
	// blur is the greatest round-off that a wall has shown, over its standard deviation.
	blur float64
}

func newPilot(f *frame.Frame, threads int) *pilot {
	p := &pilot{plan: SinglePlan{f, new(program[float32])}, threads: threads}
	for i := range p.groups {
		p.groups[i] = p.plan.NewSingles()
	}
	return p
}

// tally sums one wall's values, their squares, and the squares of their sums over blocks.
type tally struct{ sum, squares, blockSquares, drift float64 }

// try returns each wall's correlation time under a mix: the number of sweeps that
// are worth one independent draw. It is the ratio of the variances between and within
// blocks of sweeps, which is good to about a fifth for times under a block. The
// mix's lines must begin with those of the mix before.
func (p *pilot) try(ctx context.Context, mix Mix) (times []float64, err error) {
	p.plan.follow(p.plan.Frame, mix, p.threads)
	var tallies [pilotGroups][]tally
	err = parallel.For(ctx, p.threads, pilotGroups, func(_, group int) error {
		tallies[group] = p.measure(ctx, group)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	times = make([]float64, len(p.plan.Walls))
	for i := range times {
		var all tally
		for _, group := range tallies {
			t := group[i]
			all = tally{all.sum + t.sum, all.squares + t.squares, all.blockSquares + t.blockSquares, max(all.drift, t.drift)}
		}
		if i != p.plan.Tilt { // which no sweep moves
			times[i] = p.read(all)
		}
	}
	return times, nil
}

func (p *pilot) measure(ctx context.Context, group int) []tally {
	s := p.groups[group]
	source := random.NewSource(0, group, s.Sweeps)
	tallies, sums, squares := make([]tally, len(p.plan.Walls)), make([]float32, len(s.Y)), make([]float32, len(s.Y))
	for sweep := -blockSweeps / 2; sweep < trialBlocks*blockSweeps && ctx.Err() == nil; sweep++ {
		if s.Sweep(source); sweep < 0 {
			continue
		}
		if accumulate(sums, squares, s.Y); (sweep+1)%blockSweeps > 0 {
			continue
		}
		for i, sum := range sums {
			t := &tallies[i/SingleLanes]
			t.sum, t.squares, t.blockSquares = t.sum+float64(sum), t.squares+float64(squares[i]), t.blockSquares+float64(sum*sum)
		}
		clear(sums)
		clear(squares)
	}
	s.rebuild(0)
	for i := range tallies {
		tallies[i].drift = math.Abs(s.exact[i][0] - float64(s.Y[i*SingleLanes]))
	}
	return tallies
}

func accumulate(sums, squares, values []float32) {
	sums, squares = sums[:len(values)], squares[:len(values)]
	for i, y := range values {
		sums[i] += y
		squares[i] += y * y
	}
}

// read returns a wall's correlation time, and takes note of its round-off.
func (p *pilot) read(t tally) (time float64) {
	const (
		count = pilotGroups * trialBlocks * blockSweeps * SingleLanes
		// These keep the time of a wall that never moved finite.
		tiny, stuck = 1e-30, 1e-3
	)
	between, within := max(t.blockSquares/blockSweeps-t.sum*t.sum/count, tiny), max(t.squares-t.blockSquares/blockSweeps, 0)
	p.blur = max(p.blur, (t.drift+0x1p-23*math.Sqrt(t.squares/count))/math.Sqrt((between+within)/count))
	return (blockSweeps - 1) * between / (within + stuck*between)
}
