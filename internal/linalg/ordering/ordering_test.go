package ordering_test

import (
	"math"
	"slices"
	"testing"

	"github.com/carom-mc/carom/internal/linalg/ordering"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

var unlimited = ordering.Limit{Flops: math.Inf(1), Entries: math.Inf(1)}

// both returns a graph, and a matrix with a row for each node and a column for each edge.
func both(n int, joined func(i, j int) bool) (*sparse.Pattern, *sparse.Matrix) {
	graph, edges := &sparse.Pattern{Start: []int{0}}, sparse.New(n, 0)
	for i := range n {
		for j := range n {
			if i == j || !joined(min(i, j), max(i, j)) {
				continue
			}
			if graph.To = append(graph.To, int32(j)); i < j {
				edges.Put(i, 1)
				edges.Put(j, 1)
				edges.EndRow()
			}
		}
		graph.EndRow()
	}
	return graph, edges.Transpose()
}

// fill counts the entries of a factor by eliminating.
func fill(graph *sparse.Pattern, rank []int32) (entries int) {
	later := make([][]int32, len(rank))
	for i, r := range rank {
		for _, j := range graph.Neighbours(i) {
			if rank[j] > r {
				later[r] = append(later[r], rank[j])
			}
		}
	}
	for r := range later {
		slices.Sort(later[r])
		if column := slices.Compact(later[r]); len(column) > 0 {
			entries, later[column[0]] = entries+len(column), append(later[column[0]], column[1:]...)
		}
	}
	return entries
}

func TestOrdersKeepFactorsSparse(t *testing.T) {
	const side, n = 20, 400
	for name, c := range map[string]struct {
		joined func(i, j int) bool
		most   int
	}{
		"tree": {func(i, j int) bool { return i == (j-1)/3 }, n - 1},
		"star": {func(i, _ int) bool { return i == 0 }, n - 1},
		"grid": {func(i, j int) bool { return j == i+side || j == i+1 && j%side > 0 }, n * side / 2},
	} {
		graph, incidence := both(n, c.joined)
		for _, forest := range []*ordering.Forest{
			ordering.OfGraph(t.Context(), graph, unlimited),
			ordering.OfProduct(t.Context(), incidence, ordering.LeastDegree, unlimited),
			ordering.OfProduct(t.Context(), incidence, ordering.LeastFill, unlimited),
		} {
			if entries := fill(graph, forest.Rank); len(forest.Order) != n || entries > forest.Entries || forest.Entries > c.most {
				t.Errorf("%s: %d nodes, %d entries and %d stated, want at most %d", name, len(forest.Order), entries, forest.Entries, c.most)
			}
		}
	}
}

func TestOrderingGivesUpPastItsLimit(t *testing.T) {
	graph, _ := both(50, func(_, _ int) bool { return true })
	if ordering.OfGraph(t.Context(), graph, ordering.Limit{Flops: 1e4, Entries: 1e9}) != nil {
		t.Error("a full matrix of order 50 was ordered within 10,000 operations")
	}
}
