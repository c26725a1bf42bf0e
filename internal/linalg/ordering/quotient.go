package ordering

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/simd"
)

// quotient is the graph that remains during elimination. A clique that an
// elimination leaves is kept as an element: a front and the list of its nodes.
type quotient struct {
	nodes    []node
	elements []element // those that were given, then one for each front
	links    []int32   // for each node, its elements and then its neighbours
	cliques  []int32   // for each element, its nodes
	byKey    []int32   // heads of the lists of nodes of one key
	byHash   []int32
	least    int32 // no key is lower
	left     int32
	clock    int32
	forest   Forest
	given    int32 // the number of elements that the graph came with
	limit    Limit
	rule     Rule
}

// node is a group of nodes that have the same neighbours.
type node struct {
	first           int // in links
	elements, links int32
	weight          int32 // the number of members, or zero once it is merged or eliminated
	degree, key     int32
	before, after   int32 // in byKey; during an elimination, its hash and the next in byHash
	member, last    int32 // the next and the last member of the group
	seen            int32
	hub             bool // has so many neighbours that it waits until the end
}

type element struct {
	first, size     int32 // in cliques
	weight, outside int32 // of its nodes, and of those outside the newest element
	seen            int32
	absorbed        bool
}

// newQuotient returns n lone nodes, with room for some links and given elements.
func newQuotient(n, links, given int, limit Limit) *quotient {
	g := &quotient{
		nodes: simd.MakeAligned[node](n), elements: simd.MakeAligned[element](given + n)[:0],
		links: simd.MakeAligned[int32](links)[:0], cliques: simd.MakeAligned[int32](6 * n)[:0],
		byKey: slices.Repeat([]int32{none}, n+1), byHash: slices.Repeat([]int32{none}, n), left: int32(n),
		forest: Forest{Fronts: make([]Front, 0, n), Nodes: simd.MakeAligned[int32](9 * n)[:0]},
		given:  int32(given), limit: limit,
	}
	for i := range int32(n) {
		g.nodes[i] = node{weight: 1, member: none, last: i}
	}
	return g
}

// push lists a node, of whose neighbours some are known to be joined already.
func (g *quotient) push(i, joined int32) {
	v := &g.nodes[i]
	if v.key = v.degree; g.rule == LeastFill {
		d, c := float64(v.degree), float64(min(joined, v.degree))
		v.key = int32(math.Sqrt((d - c) * (d + c) / math.Sqrt(float64(v.weight))))
	}
	v.before, v.after = none, g.byKey[v.key]
	if v.after != none {
		g.nodes[v.after].before = i
	}
	g.byKey[v.key], g.least = i, min(g.least, v.key)
}

func (g *quotient) unlink(v *node) {
	if v.after != none {
		g.nodes[v.after].before = v.before
	}
	if v.before != none {
		g.nodes[v.before].after = v.after
	} else {
		g.byKey[v.key] = v.after
	}
}

// pop removes a node of least key from the lists.
func (g *quotient) pop() int32 {
	for ; int(g.least) < len(g.byKey); g.least++ {
		if i := g.byKey[g.least]; i != none {
			g.unlink(&g.nodes[i])
			return i
		}
	}
	return none
}

func (g *quotient) linksOf(v *node) []int32 { return g.links[v.first:][:v.links] }

// eliminate turns a node into an element, and reports whether the cost is still bearable.
func (g *quotient) eliminate(pivot int32) bool {
	f := Front{First: int32(len(g.forest.Nodes)), Parent: none}
	first := len(g.cliques)
	g.clock++
	g.retire(pivot)
	g.gather(&g.nodes[pivot])
	clique := g.cliques[first:]
	g.measureOverlaps(clique)
	for _, i := range clique {
		if !g.nodes[i].hub {
			g.relink(i)
		}
	}
	f.Pivots = int32(len(g.forest.Nodes)) - f.First
	g.mergeTwins(clique)

	kept := clique[:0]
	for _, i := range clique {
		if g.nodes[i].weight > 0 {
			kept = append(kept, i)
			g.listNodes(i)
		}
	}
	g.cliques = g.cliques[:first+len(kept)]
	f.Size = int32(len(g.forest.Nodes)) - f.First
	weight := f.Size - f.Pivots
	for _, i := range kept {
		if v := &g.nodes[i]; !v.hub {
			v.degree = min(v.degree+weight, g.left) - v.weight
			g.push(i, weight-v.weight)
		}
	}
	g.elements = append(g.elements, element{first: int32(first), size: int32(len(kept)), weight: weight})
	return g.add(f)
}

// retire makes a group's members pivots of the newest front.
func (g *quotient) retire(i int32) {
	g.listNodes(i)
	g.left -= g.nodes[i].weight
	g.nodes[i].weight = 0
}

func (g *quotient) listNodes(i int32) {
	for ; i != none; i = g.nodes[i].member {
		g.forest.Nodes = append(g.forest.Nodes, i)
	}
}

// absorb makes an element a child of the newest front.
func (g *quotient) absorb(e int32) {
	if g.elements[e].absorbed = true; e >= g.given {
		g.forest.Fronts[e-g.given].Parent = int32(len(g.forest.Fronts))
	}
}

// gather appends every node next to the pivot to cliques, and marks it as seen.
func (g *quotient) gather(pivot *node) {
	take := func(nodes []int32) {
		for _, i := range nodes {
			if v := &g.nodes[i]; v.weight > 0 && v.seen != g.clock {
				v.seen = g.clock
				g.cliques = append(g.cliques, i)
				if !v.hub {
					g.unlink(v)
				}
			}
		}
	}
	links := g.linksOf(pivot)
	for _, e := range links[:pivot.elements] {
		if old := &g.elements[e]; !old.absorbed {
			take(g.cliques[old.first : old.first+old.size])
			g.absorb(e)
		}
	}
	take(links[pivot.elements:])
}

// measureOverlaps finds how much of each element that touches the clique lies outside it.
func (g *quotient) measureOverlaps(clique []int32) {
	for _, i := range clique {
		v := &g.nodes[i]
		for _, e := range g.links[v.first:][:v.elements] {
			old := &g.elements[e]
			if old.seen != g.clock {
				old.seen, old.outside = g.clock, old.weight
			}
			old.outside -= v.weight
		}
	}
}

// relink replaces those links of a node that the newest element covers, and
// bounds its degree outside that element. A node with no other link joins the pivots.
func (g *quotient) relink(i int32) {
	v := &g.nodes[i]
	links := g.linksOf(v)
	kept, degree, hash := links[:0], 0, uint32(0)
	for _, e := range links[:v.elements] {
		switch old := &g.elements[e]; {
		case old.absorbed:
		case old.outside == 0:
			g.absorb(e)
		default:
			kept, degree, hash = append(kept, e), degree+int(old.outside), hash+uint32(e)
		}
	}
	elements := len(kept)
	for _, j := range links[v.elements:] {
		if u := &g.nodes[j]; u.weight > 0 && u.seen != g.clock {
			kept, degree, hash = append(kept, j), degree+int(u.weight), hash+uint32(j)
		}
	}
	if len(kept) == 0 {
		g.retire(i)
		return
	}
	// There is room, since the link that led to the pivot has gone.
	kept = kept[:len(kept)+1]
	kept[len(kept)-1], kept[elements] = kept[elements], int32(len(g.elements))
	v.elements, v.links, v.degree = int32(elements+1), int32(len(kept)), int32(min(int(v.degree), degree))
	v.before = int32(hash % uint32(len(g.byHash)))
	v.after, g.byHash[v.before] = g.byHash[v.before], i
}

// mergeTwins joins the nodes of the clique that have come to have the same links.
func (g *quotient) mergeTwins(clique []int32) {
	for _, i := range clique {
		if g.nodes[i].hub || g.nodes[i].weight == 0 {
			continue
		}
		bucket := &g.byHash[g.nodes[i].before]
		for a := *bucket; a != none; a = g.nodes[a].after {
			v := &g.nodes[a]
			for b := v.after; b != none && v.weight > 0; b = g.nodes[b].after {
				if u := &g.nodes[b]; u.weight > 0 && u.links == v.links && u.elements == v.elements && g.sameLinks(u, v) {
					g.nodes[v.last].member, v.last = b, u.last
					v.weight, u.weight = v.weight+u.weight, 0
				}
			}
		}
		*bucket = none
	}
}

// sameLinks sorts the links of two nodes and compares them.
func (g *quotient) sameLinks(u, v *node) bool {
	for _, w := range []*node{u, v} {
		slices.Sort(g.linksOf(w)[:w.elements])
		slices.Sort(g.linksOf(w)[w.elements:])
	}
	return slices.Equal(g.linksOf(u), g.linksOf(v))
}

// eliminateHubs makes one last front of the nodes that were set aside.
func (g *quotient) eliminateHubs() bool {
	if g.left == 0 {
		return true
	}
	f := Front{First: int32(len(g.forest.Nodes)), Size: g.left, Pivots: g.left, Parent: none}
	for i := range g.nodes {
		if g.nodes[i].hub {
			g.retire(int32(i))
		}
	}
	for e, old := range g.elements {
		if !old.absorbed && old.size > 0 {
			g.absorb(int32(e))
		}
	}
	return g.add(f)
}
