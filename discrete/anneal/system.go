package anneal

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/linalg/dd"
)

// system is a set of spins s = ±1 with the energy Σ field s + Σ weight s s'.
// Every problem is turned into one.
type system struct {
	// fields are summed without rounding, since a small cost may sit on many large penalties.
	fields []dd.Float
	// links holds each spin's couplings, once from either end.
	links [][]link
}

type link struct {
	spin   int
	weight float64
}

// newSystem couples the ends of each edge by scale times its weight. It sums
// parallel edges, and leaves loops and fields to the caller.
func newSystem(g *graph.Graph, scale float64) *system {
	s := &system{fields: make([]dd.Float, g.Vertices), links: make([][]link, g.Vertices)}
	degrees, store := make([]int, g.Vertices), make([]link, 2*len(g.Edges))
	for _, e := range g.Edges {
		degrees[e.U]++
		degrees[e.V]++
	}
	for v, degree := range degrees {
		s.links[v], store = store[:0:degree], store[degree:]
	}
	for _, e := range g.Edges {
		if e.U != e.V {
			s.links[e.U] = append(s.links[e.U], link{e.V, scale * e.Weight})
			s.links[e.V] = append(s.links[e.V], link{e.U, scale * e.Weight})
		}
	}
	for v, links := range s.links {
		s.links[v] = merge(links)
	}
	return s
}

// isingSystem takes the loops for fields.
func isingSystem(g *graph.Graph) *system {
	s := newSystem(g, 1)
	for _, e := range g.Edges {
		if e.U == e.V {
			s.addField(e.U, e.Weight)
		}
	}
	return s
}

func merge(links []link) []link {
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(a.spin, b.spin) })
	merged := links[:0]
	for _, l := range links {
		if last := len(merged) - 1; last >= 0 && merged[last].spin == l.spin {
			merged[last].weight += l.weight
		} else {
			merged = append(merged, l)
		}
	}
	return slices.DeleteFunc(merged, func(l link) bool { return l.weight == 0 })
}

func (s *system) addField(v int, weight float64) { s.fields[v] = s.fields[v].Add(dd.Of(weight)) }

// localField returns half of what spin v adds to the energy by turning up.
func (s *system) localField(spins []int8, v int) float64 {
	field := dd.Sum(s.fields[v])
	for _, l := range s.links[v] {
		field = field.Add(dd.Sum{Hi: l.weight * float64(spins[l.spin])})
	}
	return field.Total().Hi
}

// allUp returns the energy with every spin up.
func (s *system) allUp() (energy float64) {
	for v, links := range s.links {
		energy += s.fields[v].Hi
		for _, l := range links {
			energy += l.weight / 2
		}
	}
	return energy
}

// reach returns the largest local field that spin v can have.
func (s *system) reach(v int) float64 {
	reach := math.Abs(s.fields[v].Hi)
	for _, l := range s.links[v] {
		reach += math.Abs(l.weight)
	}
	return reach
}

// descend flips single spins while that lowers the energy. It settles whatever
// was too fine for the integers in which replicas are swept.
func (s *system) descend(ctx context.Context, spins []int8) {
	const maxSweeps = 100
	for sweep, flipped := 0, true; flipped && sweep < maxSweeps && ctx.Err() == nil; sweep++ {
		flipped = false
		for v, spin := range spins {
			if float64(spin)*s.localField(spins, v) > 0 {
				spins[v], flipped = -spin, true
			}
		}
	}
}

// weights yields the size of every field and coupling that is not zero.
func (s *system) weights(yield func(float64) bool) {
	for v, links := range s.links {
		if s.fields[v].Hi != 0 && !yield(math.Abs(s.fields[v].Hi)) {
			return
		}
		for _, l := range links {
			if l.spin < v && !yield(math.Abs(l.weight)) {
				return
			}
		}
	}
}

// sweepOrder sorts the spins by degree, which makes the inner loop's length
// predictable, and then by a greedy colouring, which lets updates overlap.
func (s *system) sweepOrder() []int {
	order, keys := make([]int, len(s.links)), make([]int, len(s.links))
	for v, links := range s.links {
		var taken uint64
		for _, l := range links {
			if l.spin < v {
				taken |= 1 << (keys[l.spin] % 128)
			}
		}
		order[v], keys[v] = v, len(links)*128+bits.TrailingZeros64(^taken)
	}
	slices.SortFunc(order, func(u, v int) int { return cmp.Or(cmp.Compare(keys[u], keys[v]), cmp.Compare(u, v)) })
	return order
}

// extremeWeights returns the sizes of the lightest and the heaviest term.
func (s *system) extremeWeights() (least, most float64) {
	least = math.Inf(1)
	for weight := range s.weights {
		least, most = min(least, weight), max(most, weight)
	}
	return least, most
}
