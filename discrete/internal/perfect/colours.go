package perfect

import (
	"slices"

	"github.com/carom-mc/carom/internal/run/random"
)

// Colourings returns a bounding chain for the proper colourings of a graph, or
// nil unless q exceeds every degree by two or more.
//
// The chain beneath gives a vertex the first of a stream of random colours that
// no neighbour has. The bounds follow that stream until a colour is sure to be
// free, or so many have come that one of them must be. They close quickly when
// q is about the square of the largest degree.
func Colourings(neighbours [][]int, q int) *Chain {
	cost := 0.0
	for _, around := range neighbours {
		if q < len(around)+2 {
			return nil
		}
		cost += float64(20 + 4*len(around)*len(around))
	}
	return &Chain{cost, func() bounds {
		return &colourBounds{neighbours: neighbours, colours: make([][]int, len(neighbours)), marks: make([]int, q)}
	}}
}

type colourBounds struct {
	neighbours [][]int
	// colours lists what each vertex might have. An empty list stands for any.
	colours [][]int
	// marks holds, for each colour, the stamp of the update that last looked at it
	// plus what that update found.
	marks []int
	stamp int
}

// What is known of a colour in one update.
const (
	maybeTaken = iota + 1
	taken
	offered
)

func (b *colourBounds) reset() {
	for v := range b.colours {
		b.colours[v] = b.colours[v][:0]
	}
}

func (b *colourBounds) sweep(rng random.Quick) {
	for v, around := range b.neighbours {
		// How much of a stream is read depends on the bounds, so each vertex has its own.
		stream := random.Quick(rng.Uint64())
		anyMaybeTaken := b.markNeighbours(around)
		possible := b.colours[v][:0]
		for distinct := 0; distinct <= len(around); {
			colour := int(stream.Float64() * float64(len(b.marks)))
			known := b.marks[colour] - b.stamp
			if known == offered {
				continue
			}
			b.marks[colour] = b.stamp + offered
			distinct++
			if known != taken {
				possible = append(possible, colour)
			}
			if known < maybeTaken && !anyMaybeTaken {
				break
			}
		}
		b.colours[v] = possible
	}
}

func (b *colourBounds) markNeighbours(around []int) (anyMaybeTaken bool) {
	b.stamp += offered
	for _, u := range around {
		mark := b.stamp + maybeTaken
		if len(b.colours[u]) == 1 {
			mark = b.stamp + taken
		}
		for _, colour := range b.colours[u] {
			b.marks[colour] = max(b.marks[colour], mark)
		}
		anyMaybeTaken = anyMaybeTaken || len(b.colours[u]) == 0
	}
	return anyMaybeTaken
}

func (b *colourBounds) state() []int {
	if slices.ContainsFunc(b.colours, func(possible []int) bool { return len(possible) != 1 }) {
		return nil
	}
	return slices.Concat(b.colours...)
}
