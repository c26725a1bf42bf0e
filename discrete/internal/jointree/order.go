// Package jointree sums over the variables of a factor graph by eliminating
// them one at a time. Over all variables that gives exact answers; over a block
// of them, with the others held, it gives an exact draw of the block.
//
// This is bucket elimination (Dechter, Artificial Intelligence 113, 1999). The bucket
// of a variable v holds the factors f and earlier messages m that mention it first, and
// sends on m(rest) = Σ over v of Π f · Π m. Z is the product of the last messages.
package jointree

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/internal/run/random"
)

// Order looks for an order of elimination whose messages have at most
// maxEntries entries in all, and reports whether it found one. It tries least
// degree, the variables' own order, and then least fill with ties broken at
// random, for as long as the search stays cheap beside the elimination.
func Order(ctx context.Context, g *factor.Graph, maxEntries float64) ([]int, bool) {
	const (
		maxTries = 400
		// An order this many times too wide is not worth improving.
		hopeless = 256
		// Trying one variable takes as long as summing this many entries.
		entriesPerVariable = 200
	)
	var best []int
	least, spent := hopeless*maxEntries, 0.0
	for try := 0; try < maxTries && ctx.Err() == nil; try++ {
		if spent > min(least, maxEntries) || best == nil && try > 3 {
			break
		}
		e := newEliminator(g, every(g), math.Log2(least)+1)
		e.start(e.heuristic(try))
		if order, entries := e.play(ctx, least); entries < least {
			best, least = order, entries
		}
		spent += float64(e.work + entriesPerVariable*len(g.Sizes))
	}
	return best, least <= maxEntries
}

func (e *eliminator) heuristic(try int) func(v int) float64 {
	switch try {
	case 0:
		return func(v int) float64 { return e.clique[v] }
	case 1:
		return func(v int) float64 { return float64(v) }
	}
	e.watchesFill = true
	rng, noise := random.New(0, try), float64(1+try%4)-0.5
	return func(v int) float64 { return e.fill(v) + noise*rng.Float64() }
}

// play eliminates every variable and returns the entries of all messages. It
// returns +Inf as soon as they pass the bound.
func (e *eliminator) play(ctx context.Context, bound float64) (order []int, entries float64) {
	for v := e.next(); v >= 0; v = e.next() {
		entries += math.Exp2(e.clique[v] - e.bits[v])
		if !e.fits(v) || entries > bound || ctx.Err() != nil {
			return nil, math.Inf(1)
		}
		order = append(order, v)
		e.eliminate(v)
	}
	return order, entries
}

// Blocks splits the variables at random into blocks whose cliques have at most
// maxClique entries, and returns each in its order of elimination. In a dense
// graph some variables are left out.
//
// Whenever no variable fits, one of high degree is put off to a later block.
func Blocks(ctx context.Context, g *factor.Graph, maxClique float64, rng *rand.Rand) (blocks [][]int) {
	const maxBlocks = 8
	for waiting := every(g); len(waiting) > 0 && len(blocks) < maxBlocks; {
		e := newEliminator(g, waiting, math.Log2(maxClique))
		e.start(func(v int) float64 { return e.clique[v] + rng.Float64() })
		var order []int
		waiting = nil
		for v := e.next(); v >= 0 && ctx.Err() == nil; v = e.next() {
			if e.fits(v) || len(e.around(v)) == 0 {
				order = append(order, v)
				e.eliminate(v)
			} else {
				v = e.busiestNear(v, rng)
				waiting = append(waiting, v)
				e.remove(v)
			}
		}
		slices.Sort(waiting)
		blocks = append(blocks, order)
	}
	return blocks
}

func (e *eliminator) busiestNear(v int, rng *rand.Rand) int {
	busiest, most := v, e.clique[v]*rng.Float64()
	for _, u := range e.around(v) {
		if load := e.clique[u] * rng.Float64(); load > most {
			busiest, most = int(u), load
		}
	}
	return busiest
}

func every(g *factor.Graph) []int {
	variables := make([]int, len(g.Sizes))
	for v := range variables {
		variables[v] = v
	}
	return variables
}
