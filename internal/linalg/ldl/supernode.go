package ldl

import (
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// supernode is a run of columns of the factor L that are stored with one
// pattern, as a dense panel in column order.
type supernode struct {
	first, width int
	rows         []int32 // its own columns, then the rows below them
	offset       int     // of the panel
	pieces       []piece // of the rows below, in order
	strips       []strip
	columns      []piece // the columns of A whose first entry lies here
}

// postorder rearranges an order of elimination, without changing its fill, so
// that each subtree of the elimination tree is contiguous.
func postorder(a *sparse.Matrix, order []int) []int {
	parents := eliminationTree(a, order)
	n := len(order)
	size := make([]int, n+1)
	for i, parent := range parents {
		size[i]++
		size[parent] += size[i]
	}
	end := make([]int, n+1) // of the room that is left for each node's children
	end[n] = n
	arranged := make([]int, n)
	for i := n - 1; i >= 0; i-- {
		end[i] = end[parents[i]] - 1
		end[parents[i]] -= size[i]
		arranged[end[i]] = order[i]
	}
	return arranged
}

// eliminationTree returns each step's parent, or len(order) for a root.
func eliminationTree(a *sparse.Matrix, order []int) []int {
	n := len(order)
	parents, ancestors := slices.Repeat([]int{n}, n), slices.Repeat([]int{n}, n)
	latest := slices.Repeat([]int{n}, a.Columns())
	for step, row := range order {
		columns, _ := a.Row(row)
		for _, j := range columns {
			for i := latest[j]; i < step; {
				next := ancestors[i]
				ancestors[i] = step
				if next == n {
					parents[i] = step
				}
				i = next
			}
			latest[j] = step
		}
	}
	return parents
}

// findSupernodes lays out the factor of a sum of cliques on n steps, which are in
// postorder. A supernode begins at the border. It also returns the owner of each step.
func findSupernodes(n, border int, cliques ...*sparse.Pattern) (nodes []supernode, owner []int32) {
	// The cliques wait in lists, by their first row.
	type waiting struct {
		rows []int32
		next int32
	}
	heads, lists := make([]int32, n), make([]waiting, 1, cliques[0].Rows()+n+1)
	wait := func(rows []int32) {
		if len(rows) > 1 {
			lists = append(lists, waiting{rows[1:], heads[rows[0]]})
			heads[rows[0]] = int32(len(lists) - 1)
		}
	}
	for _, set := range cliques {
		for j := range set.Rows() {
			wait(set.Neighbours(j))
		}
	}
	owner, nodes = make([]int32, n), make([]supernode, 0, n)
	mark := make([]int, n)
	var spare []int32
	padding := 0 // zeros that the last supernode stores
	for j := range n {
		var longest []int32
		for k := heads[j]; k > 0; k = lists[k].next {
			if len(lists[k].rows) > len(longest) {
				longest = lists[k].rows
			}
		}
		for _, i := range longest {
			mark[i] = j + 1
		}
		spare = spare[:0]
		for k := heads[j]; k > 0; k = lists[k].next {
			for _, i := range lists[k].rows {
				if mark[i] != j+1 {
					mark[i], spare = j+1, append(spare, i)
				}
			}
		}
		slices.Sort(spare)
		pattern := merge(append(make([]int32, 0, 1+len(longest)+len(spare)), int32(j)), longest, spare)
		wait(pattern[1:])
		if j == 0 || j == border || !nodes[len(nodes)-1].absorb(pattern, &padding) {
			nodes, padding = append(nodes, supernode{first: j, width: 1, rows: pattern}), 0
		}
		owner[j] = int32(len(nodes) - 1)
	}
	return nodes, owner
}

// merge appends two sorted lists as one.
func merge(dst, a, b []int32) []int32 {
	for _, v := range b {
		k, _ := slices.BinarySearch(a, v)
		dst, a = append(append(dst, a[:k]...), v), a[k:]
	}
	return append(dst, a...)
}

// absorb takes in the next column if it is this supernode's parent and few
// zeros need be stored for it.
func (s *supernode) absorb(pattern []int32, padding *int) bool {
	below := s.rows[s.width:]
	if len(below) == 0 || below[0] != pattern[0] {
		return false
	}
	zeros := *padding + s.width*(len(pattern)-len(below))
	if 6*zeros > (s.width+1)*len(pattern) {
		return false
	}
	if len(pattern) > len(below) {
		s.rows = slices.Concat(s.rows[:s.width], pattern)
	}
	s.width++
	*padding = zeros
	return true
}
