package graphs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/carom-mc/carom/graph"
	"github.com/carom-mc/carom/internal/fileio/table"
)

// endTitles lists the usual headings of the two ends of an edge.
var endTitles = [][2]string{
	{"source", "target"}, {"from", "to"}, {"src", "dst"}, {"node1", "node2"}, {"vertex1", "vertex2"}, {"u", "v"},
}

// labelled gathers a graph whose vertices come as labels.
type labelled struct {
	graph    graph.Graph
	vertices map[string]int
	seen     edgeSet
}

func newLabelled() *labelled { return &labelled{vertices: map[string]int{}, seen: edgeSet{}} }

func (b *labelled) vertex(label string) int {
	key := table.Spelling(label)
	v, known := b.vertices[key]
	if !known {
		v, b.vertices[key] = b.graph.Vertices, b.graph.Vertices
		b.graph.Names = append(b.graph.Names, strings.Clone(label))
		b.graph.Vertices++
	}
	return v
}

// lone adds a vertex that is named on a line of its own.
func (b *labelled) lone(label string) error {
	if table.IsFence(label) {
		return table.ErrFence
	}
	b.vertex(label)
	return nil
}

func (b *labelled) edge(u, v string, weight float64) error {
	return b.seen.add(&b.graph, graph.Edge{U: b.vertex(u), V: b.vertex(v), Weight: weight})
}

// finish puts the vertices in the order of their labels, if all are whole numbers.
func (b *labelled) finish() *graph.Graph {
	g := b.graph
	numbers, order := make([]int, g.Vertices), make([]int, g.Vertices)
	for v, name := range g.Names {
		number, err := strconv.Atoi(name)
		if err != nil {
			return &g
		}
		numbers[v], order[v] = number, v
	}
	slices.SortStableFunc(order, func(u, v int) int { return cmp.Compare(numbers[u], numbers[v]) })
	names, place := make([]string, g.Vertices), make([]int, g.Vertices)
	for i, v := range order {
		names[i], place[v] = g.Names[v], i
	}
	g.Names = names
	for i, e := range g.Edges {
		g.Edges[i].U, g.Edges[i].V = place[e.U], place[e.V]
	}
	return &g
}
