package sampler

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/discrete/internal/temper"
	"github.com/carom-mc/carom/internal/run/random"
)

// Count estimates the logarithm of the total weight at the end of a path, whose
// states are the given number of values at each vertex of a graph.
func Count(ctx context.Context, path temper.Path, values int, s Settings, name func(v int) string) (Estimate, error) {
	const leastArrivals = 32
	r := newRun(s, name)
	var w *watcher
	if s.Draws > 0 {
		n := len(path.Ordered)
		w = &watcher{sizes: slices.Repeat([]int{values}, n), cost: func() float64 { return float64(n) }}
		w.visit = func(chain int, state []int, _ *rand.Rand) { w.tally.count(chain, state) }
	}
	short, err := r.climb(ctx, temper.New(path, s.Threads, s.Seed, keyLadders), w, func(round temper.Round, _ int) (shortfall, error) {
		short := worse(trust(round, leastArrivals), noisy("the log count", round.StandardError, s.Error))
		if w == nil || !round.Feasible {
			return short, nil
		}
		shortOfDraws, err := r.summarise(ctx, w.tally, math.Inf(1))
		return worse(short, shortOfDraws), err
	})
	return r.Estimate, conclude(ctx, short, err)
}

// IndependentSets returns the path whose level is the fugacity. At level 0 only
// the empty set has weight.
func IndependentSets(neighbours [][]int) temper.Path {
	lists, links := compact(neighbours)
	n := len(lists)
	for v, around := range lists {
		for k, u := range around {
			if int(u) < v {
				around[k] += int32(n)
			}
		}
	}
	moves := func(levels []float64) func() temper.Move {
		return func() temper.Move {
			p := packer{lists, make([]uint8, 2*n), make([]int32, n)}
			return func(rung int, state []int, rng *rand.Rand) temper.Score {
				leaving := min(1, haste/(1+levels[rung]))
				chances := [2]uint64{uint64(levels[rung] * leaving * 0x1p64), uint64((1 - leaving) * 0x1p64)}
				return temper.Score{Count: p.sweep(chances, state, random.NewQuick(rng))}
			}
		}
	}
	return temper.Path{
		CountWeight: func(level float64) float64 { return level },
		Moves:       moves,
		Ordered:     make([]int, n),
		Cost:        3*float64(n) + float64(links)/6,
	}
}

// haste is how many times as often as under Glauber's rule a vertex joins or leaves
// a set. That keeps the law and lowers the variance of the sets' mean size; at 2 nothing would be random.
const haste = 1.8

type packer struct {
	// neighbours point into members: to the new value of an earlier vertex, and the old value of a later one.
	neighbours [][]int32
	// members holds the set before a sweep, and then the set after it.
	members []uint8
	offered []int32
}

// sweep offers each vertex in turn a place in the set, with the chance for its old
// value, and returns the size of the set. A vertex accepts if no neighbour has a
// place. All coins are tossed first, which saves a branch on each.
func (p packer) sweep(chances [2]uint64, state []int, rng random.Quick) (size int) {
	before, after := p.members[:len(state)], p.members[len(state):]
	offers := uint64(0)
	for v, in := range state {
		_, heads := bits.Sub64(rng.Uint64(), chances[in&1], 0)
		before[v], p.offered[offers] = uint8(in), int32(v)
		offers += heads
	}
	clear(state)
	clear(after)
	for _, v := range p.offered[:offers] {
		in := uint8(1)
		for _, u := range p.neighbours[v] {
			in &^= p.members[u]
		}
		after[v], state[v] = in, int(in)
		size += int(in)
	}
	return size
}

// Colourings returns the path on which each edge with ends of one colour
// multiplies the weight by 1 - level.
func Colourings(neighbours [][]int, q int) temper.Path {
	lists, links := compact(neighbours)
	widest := len(slices.MaxFunc(lists, func(a, b []int32) int { return len(a) - len(b) }))
	moves := func(levels []float64) func() temper.Move {
		chances := make([][]uint64, len(levels))
		for rung, level := range levels {
			for clashes := range widest + 1 {
				chances[rung] = append(chances[rung], uint64(math.Pow(1-level, float64(clashes))*0x1p63))
			}
		}
		return func() temper.Move {
			c := recolourer{lists, make([]clashes, q)}
			return func(rung int, state []int, rng *rand.Rand) temper.Score {
				return temper.Score{Count: c.sweep(chances[rung], state, random.NewQuick(rng))}
			}
		}
	}
	return temper.Path{
		CountWeight: func(level float64) float64 { return 1 - level },
		LogBase:     float64(len(lists)) * math.Log(float64(q)),
		Moves:       moves,
		Ordered:     make([]int, len(lists)),
		Cost:        (12+float64(q)/16)*float64(len(lists)) + float64(links)/2,
		Footprint:   widest,
	}
}

type recolourer struct {
	neighbours [][]int32
	colours    []clashes
}

// clashes counts the neighbours that have a colour in its low half, and those
// of them that come earlier in a sweep in its high half.
type clashes uint64

// sweep redraws each colour by rejection, and returns the edges that then clash.
// It keeps the old colour if q offers fail. That leaves the law unchanged,
// since how often it happens does not depend on the old colour.
func (c recolourer) sweep(chances []uint64, state []int, rng random.Quick) (clashing int) {
	for v, around := range c.neighbours {
		clear(c.colours)
		for _, u := range around {
			earlier := clashes(int(u)-v) >> 63
			c.colours[state[u]] += earlier<<32 + 1
		}
		for range c.colours {
			// The fraction that is left after picking a colour is a second uniform number.
			offer, fraction := bits.Mul64(rng.Uint64(), uint64(len(c.colours)))
			if fraction>>1 < chances[uint32(c.colours[offer])] {
				state[v] = int(offer)
				break
			}
		}
		clashing += int(c.colours[state[v]] >> 32)
	}
	return clashing
}

// compact copies lists of neighbours into one array, and returns its length too.
func compact(neighbours [][]int) (lists [][]int32, links int) {
	for _, around := range neighbours {
		links += len(around)
	}
	store := make([]int32, 0, links)
	for _, around := range neighbours {
		for _, u := range around {
			store = append(store, int32(u))
		}
		lists, store = append(lists, store), store[len(store):]
	}
	return lists, links
}
