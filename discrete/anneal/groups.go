package anneal

import (
	"math"

	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/linalg/dd"
)

// member is a spin that follows another system's: it is sign times the spin of its group.
type member struct {
	group int
	sign  int8
}

// grouped returns the system in which each rigid group is one spin, and each spin's place in it.
//
// A group is joined by heavy links that can all be met at once. It is rigid if the least of them
// outweighs all else that acts on the group, for then no ground state breaks one.
func (s *system) grouped() (*system, []member) {
	members, g := make([]member, len(s.links)), &graph.Graph{}
	heaviest := make([]float64, len(s.links))
	for v, links := range s.links {
		for _, l := range links {
			heaviest[v] = max(heaviest[v], math.Abs(l.weight))
		}
	}
	for first := range members {
		if members[first].sign != 0 {
			continue
		}
		group, rigid := s.gather(first, members, heaviest)
		for k, v := range group {
			if members[v].group = g.Vertices; !rigid {
				members[v].sign = 1
			}
			if !rigid || k == len(group)-1 {
				g.Vertices++
			}
		}
	}
	for v, links := range s.links {
		for _, l := range links {
			if a, b := members[v], members[l.spin]; l.spin < v {
				g.Edges = append(g.Edges, graph.Edge{U: a.group, V: b.group, Weight: l.weight * float64(a.sign*b.sign)})
			}
		}
	}
	small := newSystem(g, 1)
	for v, m := range members {
		sign := float64(m.sign)
		small.fields[m.group] = small.fields[m.group].Add(dd.Float{Hi: sign * s.fields[v].Hi, Lo: sign * s.fields[v].Lo})
	}
	return small, members
}

// gather follows the heavy links from a spin, and gives each member the sign that meets them.
func (s *system) gather(first int, members []member, heaviest []float64) (group []int, rigid bool) {
	const heavyShare = 1.0 / 16
	weakest, rest := math.Inf(1), 0.0
	group, members[first].sign = []int{first}, 1
	for k := 0; k < len(group); k++ {
		v := group[k]
		rest += math.Abs(s.fields[v].Hi)
		for _, l := range s.links[v] {
			size, wanted := math.Abs(l.weight), members[v].sign*int8(math.Copysign(1, -l.weight))
			if size < heavyShare*max(heaviest[v], heaviest[l.spin]) {
				rest += size
				continue
			}
			if members[l.spin].sign == 0 {
				group, members[l.spin].sign = append(group, l.spin), wanted
			}
			if weakest = min(weakest, size); members[l.spin].sign != wanted {
				rest = math.Inf(1)
			}
		}
	}
	return group, weakest > rest
}
