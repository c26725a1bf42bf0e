package sparse

import (
	"cmp"
	"math"
	"slices"
)

// Ordering is an order of elimination for the rows of A that keeps the factor
// of A Aᵀ sparse.
type Ordering struct {
	rows []int
	// Work estimates the multiplications in one factorisation.
	Work float64
}

// Order applies the approximate minimum degree rule of Amestoy, Davis and Duff.
// The graph of A Aᵀ is never formed: it is kept as a set of cliques, at first
// one for each column, and eliminating a row merges the cliques that hold it.
func Order(a *Matrix) Ordering {
	g, hubs := newCliqueGraph(a)
	var order Ordering
	for g.left > 0 {
		row := g.queue.PopLeast()
		order.rows = append(order.rows, row)
		neighbours := g.eliminate(row)
		order.Work += math.Pow(float64(len(neighbours)), 2) / 2
		if len(neighbours) == g.left { // what is left is dense in any order
			for _, i := range neighbours {
				order.rows = append(order.rows, int(i))
			}
			order.Work += math.Pow(float64(g.left+len(hubs)), 3) / 6
			break
		}
		g.updateDegrees(neighbours)
	}
	order.rows = append(order.rows, hubs...)
	return order
}

type cliqueGraph struct {
	members [][]int32 // of each clique; nil once it is merged into another
	cliques [][]int32 // that hold each row
	queue   *Queue    // the rows that are left, by degree
	left    int
	// Marks are current where they equal stamp.
	stamp               int
	rowMark, cliqueMark []int
	outside             []int // members of a clique that are not in the newest
}

// newCliqueGraph leaves out the hubs: rows, such as that of water in a
// metabolic model, that meet so many others that they will come last anyway.
func newCliqueGraph(a *Matrix) (g *cliqueGraph, hubs []int) {
	rows := a.Rows()
	g = &cliqueGraph{cliques: make([][]int32, rows), queue: NewQueue(rows, rows), rowMark: make([]int, rows)}
	counts := a.ColumnCounts()
	meetings := make([]int, rows)
	for i := range rows {
		columns, _ := a.Row(i)
		for _, j := range columns {
			meetings[i] += min(counts[j]-1, 1)
		}
	}
	limit := max(100, int(3*math.Sqrt(float64(rows))), 4*a.Entries()/max(rows, 1))
	g.members = make([][]int32, a.columns, a.columns+rows)
	store := make([]int32, a.Entries())
	for j, count := range counts {
		g.members[j], store = store[:0:count], store[count:]
	}
	for i := range rows {
		if meetings[i] > limit {
			hubs = append(hubs, i)
			continue
		}
		columns, _ := a.Row(i)
		g.cliques[i] = slices.Clone(columns)
		for _, j := range columns {
			g.members[j] = append(g.members[j], int32(i))
		}
	}
	for i := rows - 1; i >= 0; i-- {
		if meetings[i] <= limit {
			degree := 0
			for _, c := range g.cliques[i] {
				degree += len(g.members[c]) - 1
			}
			g.queue.Set(i, min(degree, rows))
			g.left++
		}
	}
	g.cliqueMark, g.outside = make([]int, cap(g.members)), make([]int, cap(g.members))
	slices.SortStableFunc(hubs, func(p, q int) int { return cmp.Compare(meetings[p], meetings[q]) })
	return g, hubs
}

// eliminate merges the cliques of a row into a new one, which it returns.
func (g *cliqueGraph) eliminate(row int) []int32 {
	g.left--
	g.stamp++
	g.rowMark[row] = g.stamp
	var merged []int32
	for _, c := range g.cliques[row] {
		for _, i := range g.members[c] {
			if g.rowMark[i] != g.stamp {
				g.rowMark[i] = g.stamp
				merged = append(merged, i)
			}
		}
		g.members[c] = nil
	}
	g.members = append(g.members, merged)
	return merged
}

// updateDegrees bounds the degree of each row of the newest clique, and drops
// the cliques that it swallows.
func (g *cliqueGraph) updateDegrees(newest []int32) {
	for _, i := range newest {
		for _, c := range g.cliques[i] {
			if g.cliqueMark[c] != g.stamp {
				g.cliqueMark[c], g.outside[c] = g.stamp, len(g.members[c])
			}
			g.outside[c]--
		}
	}
	for _, i := range newest {
		degree := len(newest) - 1
		kept := g.cliques[i][:0]
		for _, c := range g.cliques[i] {
			if g.outside[c] > 0 {
				degree += g.outside[c]
				kept = append(kept, c)
			} else {
				g.members[c] = nil
			}
		}
		g.cliques[i] = append(kept, int32(len(g.members)-1))
		g.queue.Set(int(i), min(degree, len(g.cliques), g.queue.Key(int(i))+len(newest)-2))
	}
}
