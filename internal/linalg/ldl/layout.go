package ldl

import (
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

// layOut places the factor, for an order that has the given rows last of all.
func (f *Factor) layOut(plan *Plan, late []int) {
	m := plan.a.Rows()
	early := slices.DeleteFunc(slices.Clone(plan.rows), func(i int) bool { return slices.Contains(late, i) })
	f.order, f.head = postorder(plan.thin, early), len(early)
	for k := range f.dense {
		f.order = append(f.order, m+k)
	}
	f.order = append(f.order, late...)
	n := len(f.order)
	stepRows := sparse.New(plan.a.Columns(), plan.thin.Entries())
	for _, i := range f.order {
		if i < m {
			columns, values := plan.thin.Row(i)
			for k, j := range columns {
				stepRows.Put(int(j), values[k])
			}
		}
		stepRows.EndRow()
	}
	// Columns are stored in the order in which they are first needed.
	byColumn := stepRows.Transpose()
	var needed []int
	f.variables = make([]int32, 0, byColumn.Entries())
	for step := range n {
		for _, j := range stepRows.Neighbours(step) {
			if steps := byColumn.Neighbours(int(j)); int(steps[0]) == step {
				needed = append(needed, int(j))
				for range steps {
					f.variables = append(f.variables, j)
				}
			}
		}
	}
	f.columns = byColumn.Select(needed, sparse.All(n))
	f.layBorder(plan.a)
	f.nodes, f.owner = findSupernodes(n, f.head, &f.columns.Pattern, &f.border.Pattern)
	size, height := f.columns.Entries(), 0
	rows := 0
	for _, node := range f.nodes {
		rows += len(node.rows)
	}
	packed := make([]int32, 0, rows) // in the order of use
	for k := range f.nodes {
		node := &f.nodes[k]
		packed = append(packed, node.rows...)
		node.offset, node.rows = size, packed[len(packed)-len(node.rows):]
		size, height = size+node.width*len(node.rows), max(height, len(node.rows))
	}
	f.panels, f.weighted = simd.MakeAligned[simd.Wide](size+simd.WidePadding), make([]simd.Wide, f.columns.Entries())
	f.signed = make([]simd.Wide, (n-f.head)*(n-f.head))
	for e, value := range f.columns.Values() {
		f.panels[e].Hi = value
	}
	f.counting = make([]int32, height)
	for k := range f.counting {
		f.counting[k] = int32(k)
	}
	f.diagonal, f.roots, f.dependent = make([]float64, n), make([]simd.Wide, n), make([]bool, n)
	f.work, f.leftovers = make([]simd.Wide, n), make([][]float64, n)
	f.connect()
	f.divide()
}

// layBorder lists the entries of the dense columns, each under the earlier of its
// two steps. A row of the border starts with its own step, and past the head it is full.
func (f *Factor) layBorder(a *sparse.Matrix) {
	n := len(f.order)
	f.border = sparse.New(n, 0)
	if len(f.dense) == 0 {
		return
	}
	early, late := a.Select(f.order[:f.head], f.dense), a.Select(f.order[f.head+len(f.dense):], f.dense).Transpose()
	for step := range n {
		f.border.Put(step, 0)
		if step < f.head {
			columns, values := early.Row(step)
			for k, c := range columns {
				f.border.Put(f.head+int(c), values[k])
			}
		} else {
			row := make([]float64, n-f.head)
			if c := step - f.head; c < len(f.dense) {
				columns, values := late.Row(c)
				for k, i := range columns {
					row[len(f.dense)+int(i)] = values[k]
				}
			}
			for later := step + 1; later < n; later++ {
				f.border.Put(later, row[later-f.head])
			}
		}
		f.border.EndRow()
	}
}
