package sparse

import "slices"

// supernode is a run of columns of the factor L that are stored with one
// pattern, as a dense panel in column order.
type supernode struct {
	first, width int
	rows         []int32 // its own columns, then the rows below them
	offset       int     // of the panel
	sources      []source
}

// source is an earlier supernode whose rows from..to are columns of this one.
type source struct{ node, from, to int32 }

// postorder rearranges an order of elimination, without changing its fill, so
// that each subtree of the elimination tree is contiguous.
func postorder(a *Matrix, order []int) []int {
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
func eliminationTree(a *Matrix, order []int) []int {
	n := len(order)
	parents, ancestors := slices.Repeat([]int{n}, n), slices.Repeat([]int{n}, n)
	latest := slices.Repeat([]int{n}, a.columns)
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

// findSupernodes lays out the factor of A Aᵀ, given Aᵀ with the rows of A in
// postorder. It returns the supernodes and the one that owns each column.
func findSupernodes(transposed *Matrix) (nodes []supernode, owner []int32) {
	n := transposed.columns
	waiting := make([][][]int32, n) // cliques, by their first row
	for j := range transposed.Rows() {
		if rows, _ := transposed.Row(j); len(rows) > 1 {
			waiting[rows[0]] = append(waiting[rows[0]], rows)
		}
	}
	owner = make([]int32, n)
	mark := make([]int, n)
	padding := 0 // zeros that the last supernode stores
	for j := range n {
		pattern := []int32{int32(j)}
		for _, clique := range waiting[j] {
			for _, i := range clique[1:] {
				if mark[i] != j+1 {
					mark[i] = j + 1
					pattern = append(pattern, i)
				}
			}
		}
		waiting[j] = nil
		slices.Sort(pattern)
		if len(pattern) > 2 {
			waiting[pattern[1]] = append(waiting[pattern[1]], pattern[1:])
		}
		if j == 0 || !nodes[len(nodes)-1].absorb(pattern, &padding) {
			nodes, padding = append(nodes, supernode{first: j, width: 1, rows: pattern}), 0
		}
		owner[j] = int32(len(nodes) - 1)
	}
	linkSources(nodes, owner)
	return nodes, owner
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

func linkSources(nodes []supernode, owner []int32) {
	offset := 0
	for k := range nodes {
		node := &nodes[k]
		node.offset = offset
		offset += node.width * len(node.rows)
		for from, to := node.width, node.width; from < len(node.rows); from = to {
			target := owner[node.rows[from]]
			for to < len(node.rows) && owner[node.rows[to]] == target {
				to++
			}
			nodes[target].sources = append(nodes[target].sources, source{int32(k), int32(from), int32(to)})
		}
	}
}
