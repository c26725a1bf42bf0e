// Package temper runs parallel tempering along a path of laws, from one that is
// easy to draw to a target, and measures the ratio of their total weights.
//
// Each ladder holds one state for every level of the path. A scan moves every
// state, then offers swaps to the even or the odd pairs of neighbours in turn.
// Between rounds the levels are moved so that all swaps fail equally often.
package temper

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
)

const (
	// Chains is the number of independent ladders.
	Chains = 4
	// Batches is the number of equal parts in each ladder's share of a round.
	Batches = 64
	// forbidden stands for the logarithm of zero. Being finite, it lets a state
	// that breaks fewer rules take the place of one that breaks more.
	forbidden = -1e9
)

// Score is what fixes a state's weight at every level.
type Score struct {
	Energy float64
	Count  int
}

// Move changes a state in a way that keeps the law of a rung, and returns its score.
type Move func(rung int, state []int, rng *rand.Rand) Score

// Path is a family of laws, at levels from 0 to 1.
type Path struct {
	// CountWeight gives the weight of a state at a level as
	// exp(level Energy) CountWeight(level)^Count, times a part that is constant.
	CountWeight func(level float64) float64
	// LogBase is the logarithm of the total weight at level 0.
	LogBase float64
	// Moves prepares the given levels, and returns a maker of moves, each of which
	// serves one goroutine. The move at level 0 must be an independent draw.
	Moves func(levels []float64) func() Move
	// Ordered is a state that is typical of the target's most orderly part. Half the
	// ladders start from it, and half from level 0, so that a phase transition
	// which they fail to cross shows as disagreement.
	Ordered []int
	// Cost is about the nanoseconds that one move takes, and Footprint the number
	// of values that Moves stores for one level.
	Cost      float64
	Footprint int
}

// Ladders is the state of a run.
type Ladders struct {
	path     Path
	threads  int
	levels   []float64
	ladders  [Chains]*ladder
	failures []float64 // share of swaps refused in each gap, in the last round
}

type ladder struct {
	rng      *rand.Rand
	replicas []replica
	scans    int
	record
}

type replica struct {
	state []int
	score Score
	// rising says that the replica has been at level 0 since it was last at 1.
	rising bool
}

// New starts a run whose random streams are keyed by the seed and key.
func New(path Path, threads int, seed uint64, key int) *Ladders {
	l := &Ladders{path: path, threads: threads, levels: []float64{0, 0.25, 0.5, 0.75, 1}}
	move := path.Moves(l.levels[:1])()
	for i := range l.ladders {
		d := &ladder{rng: random.New(seed, key, i)}
		for range l.levels {
			r := replica{state: slices.Clone(path.Ordered)}
			if i%2 == 0 {
				move(0, r.state, d.rng)
			}
			d.replicas = append(d.replicas, r)
		}
		l.ladders[i] = d
	}
	return l
}

// ScanCost returns about the nanoseconds that one scan of every ladder takes.
func (l *Ladders) ScanCost() float64 {
	const bookkeeping = 60
	return Chains * float64(len(l.levels)) * (l.path.Cost + bookkeeping)
}

// Visitor is shown a ladder's state at level 1 once in each scan. It may change
// the state in any way that keeps the target law.
type Visitor func(chain int, state []int, rng *rand.Rand)

// Run makes a round of Batches × length scans, after a short warm-up. A nil
// visitor is not called.
func (l *Ladders) Run(ctx context.Context, length int, visit Visitor) (Round, error) {
	if err := l.run(ctx, Batches, length, visit); err != nil {
		return Round{}, err
	}
	return l.estimate(length), nil
}

func (l *Ladders) run(ctx context.Context, batches, length int, visit Visitor) error {
	newMove, gaps := l.path.Moves(l.levels), l.gaps()
	err := parallel.For(ctx, l.threads, Chains, func(_, chain int) error {
		d, move := l.ladders[chain], newMove()
		d.record = newRecord(len(gaps), batches)
		for scan := -batches * length / 8; scan < batches*length; scan++ {
			if scan >= 0 && visit != nil {
				visit(chain, d.replicas[len(gaps)].state, d.rng)
			}
			for rung := range d.replicas {
				if err := ctx.Err(); err != nil {
					return err
				}
				d.replicas[rung].score = move(rung, d.replicas[rung].state, d.rng)
			}
			if scan >= 0 {
				d.note(gaps, d.replicas, scan/length)
			}
			d.swap(gaps)
		}
		return nil
	})
	if err != nil {
		return err
	}
	l.failures = make([]float64, len(gaps))
	for _, d := range l.ladders {
		for k, refused := range d.refused {
			l.failures[k] += refused / float64(Chains*batches*length)
		}
	}
	return nil
}

// gap is the difference between two neighbouring levels.
type gap struct{ perEnergy, perCount float64 }

// gain returns the log of a state's weight above the gap over its weight below.
func (g gap) gain(s Score) float64 { return g.perEnergy*s.Energy + g.perCount*float64(s.Count) }

func (l *Ladders) gaps() []gap {
	perCount := func(level float64) float64 { return max(math.Log(l.path.CountWeight(level)), forbidden) }
	gaps := make([]gap, len(l.levels)-1)
	for k := range gaps {
		below, above := l.levels[k], l.levels[k+1]
		gaps[k] = gap{above - below, perCount(above) - perCount(below)}
	}
	return gaps
}

func (d *ladder) swap(gaps []gap) {
	r := d.replicas
	for k := d.scans % 2; k < len(gaps); k += 2 {
		if gaps[k].gain(r[k+1].score)-gaps[k].gain(r[k].score) < d.rng.ExpFloat64() {
			r[k], r[k+1] = r[k+1], r[k]
		}
	}
	d.scans++
	r[0].rising = true
	if top := &r[len(gaps)]; top.rising {
		top.rising = false
		d.arrivals++
	}
}
