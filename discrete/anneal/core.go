package anneal

import (
	"context"
	"math"

	"github.com/carom-mc/carom/graph"
)

// core is what is left of a system once its loosely held spins are solved for.
//
// A spin with the weights a, b and c, of which one may be its field, adds at best
// −|a·x + b·y + c·z| to the energy. That is even in the three neighbours, so it equals a
// constant plus couplings among them: the star-triangle transformation at zero temperature.
// It keeps the ground states, shrinks a sparse graph by far, and lets one flip of the core
// carry a whole tree of spins with it.
type core struct {
	*system
	// peels lead from the whole system to the core.
	peels []peel
}

// peel is the removal from a system of some spins that are not linked to each other.
type peel struct {
	from *system
	// place holds each spin's number in what is left, or removed.
	place []int
}

const removed = -1

// newCore peels for as long as that repays its cost.
func newCore(ctx context.Context, s *system) core {
	// New weights are held to a grain, since finer ones would need wider integers.
	grain := 0.0
	if unit, narrow := unitOf(s); narrow {
		grain = unit / 2
	}
	c := core{system: s}
	for ctx.Err() == nil {
		p, left := c.choose(grain)
		if 100*left >= 99*len(p.place) {
			break
		}
		c.system, c.peels = p.rest(left), append(c.peels, p)
	}
	return c
}

// ghost stands in a link for a spin that is always up, so that a field is one more coupling.
const ghost = -1

// star returns a spin's couplings and field if they are at most three, padded with zeros.
func (s *system) star(v int) (star [3]link, small bool) {
	field := s.fields[v].Hi
	if count := len(s.links[v]); count > 3 || count == 3 && field != 0 {
		return star, false
	}
	star = [3]link{{ghost, 0}, {ghost, 0}, {ghost, field}}
	copy(star[:], s.links[v])
	return star, true
}

// triangle returns the couplings that take a star's place, each opposite the link of its number.
func triangle(star [3]link) (couplings [3]float64) {
	a, b, c := star[0].weight, star[1].weight, star[2].weight
	all, turned := math.Abs(a+b+c), [3]float64{math.Abs(b + c - a), math.Abs(a + c - b), math.Abs(a + b - c)}
	for k := range couplings {
		couplings[k] = ((turned[(k+1)%3] - all) + (turned[(k+2)%3] - turned[k])) / 4
	}
	return couplings
}

// choose picks the spins of the next peel, and counts those left, which are never none.
func (s *system) choose(grain float64) (p peel, left int) {
	p = peel{s, make([]int, len(s.links))}
	for v, links := range s.links {
		star, free := s.star(v)
		for k := 0; free && k < len(links); k++ {
			free = p.place[links[k].spin] != removed
		}
		if free && grain > 0 {
			for _, coupling := range triangle(star) {
				free = free && math.Mod(coupling, grain) == 0
			}
		}
		if p.place[v] = removed; !free || left == 0 && v == len(s.links)-1 {
			p.place[v], left = left, left+1
		}
	}
	return p, left
}

// rest returns the system of the spins that are left.
func (p peel) rest(left int) *system {
	g := &graph.Graph{Vertices: left}
	// A loop stands for a field.
	join := func(u, v int, weight float64) {
		if u, v = min(u, v), max(u, v); u == ghost {
			u = v
		}
		if v != ghost && weight != 0 {
			g.Edges = append(g.Edges, graph.Edge{U: p.place[u], V: p.place[v], Weight: weight})
		}
	}
	for v, links := range p.from.links {
		if p.place[v] == removed {
			star, _ := p.from.star(v)
			for k, coupling := range triangle(star) {
				join(star[(k+1)%3].spin, star[(k+2)%3].spin, coupling)
			}
			continue
		}
		join(v, ghost, p.from.fields[v].Hi)
		for _, l := range links {
			if l.spin < v && p.place[l.spin] != removed {
				join(v, l.spin, l.weight)
			}
		}
	}
	return isingSystem(g)
}

// expand returns the best state of the whole system that agrees with one of the core.
func (c core) expand(spins []int8) []int8 {
	for k := len(c.peels) - 1; k >= 0; k-- {
		p := c.peels[k]
		whole := make([]int8, len(p.place))
		for v, place := range p.place {
			if place != removed {
				whole[v] = spins[place]
			}
		}
		for v, place := range p.place {
			if place == removed {
				if whole[v] = 1; p.from.localField(whole, v) > 0 {
					whole[v] = -1
				}
			}
		}
		spins = whole
	}
	return spins
}
