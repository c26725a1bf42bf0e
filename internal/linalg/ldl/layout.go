package ldl

import (
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
)

// stripWidth columns of a supernode are one task, and fit the second-level cache.
const stripWidth = 32

// piece is the part of a source, which is a column of A or a supernode, whose rows
// from..to are columns of one later supernode.
type piece struct {
	source, target int32 // the columns of A are numbered first
	from, to       int32
	places         int // where the places in the target of its rows, from the first on, are listed
}

// strip is a run of a supernode's columns, with all that others add to them.
type strip struct {
	from, to int
	links    []link
	// done is closed when the strip is finished. It is nil unless threads wait for it.
	done chan struct{}
}

// link is the product that one source adds to a strip.
type link struct {
	lower, upper, places         int
	rows, columns, depth, stride int32
	node                         int32 // the source, if it is a supernode, or negative
}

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
	f.columns = stepRows.Transpose()
	f.layBorder(plan.a)
	f.nodes, f.owner = findSupernodes(n, f.head, &f.columns.Pattern, &f.border.Pattern)
	size, height := f.columns.Entries(), 0
	for k := range f.nodes {
		node := &f.nodes[k]
		node.offset = size
		size, height = size+node.width*len(node.rows), max(height, len(node.rows))
	}
	f.lower, f.upper = make([]simd.Wide, size+simd.WidePadding), make([]simd.Wide, size+simd.WidePadding)
	for j := range f.columns.Rows() {
		_, values := f.columns.Row(j)
		for k, value := range values {
			f.lower[f.columns.Start[j]+k].Hi = value
		}
	}
	f.counting = make([]int32, height)
	for k := range f.counting {
		f.counting[k] = int32(k)
	}
	f.diagonal, f.reciprocal, f.dependent = make([]float64, n), make([]simd.Wide, n), make([]bool, n)
	f.work, f.gathered = make([]simd.Wide, n), make([]simd.Wide, height)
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

// rowsOf returns the rows of a source, and the first that lies in a later supernode.
func (f *Factor) rowsOf(source int32) (rows []int32, first int) {
	if k := int(source) - f.columns.Rows(); k >= 0 {
		return f.nodes[k].rows, f.nodes[k].width
	}
	return f.columns.Neighbours(int(source)), 0
}

// cut returns the pieces of all sources in order, and the length of their lists of places.
func (f *Factor) cut() (pieces []piece, places int) {
	pieces = make([]piece, 0, f.columns.Entries()+4*len(f.nodes))
	for source := range int32(f.columns.Rows() + len(f.nodes)) {
		rows, from := f.rowsOf(source)
		for to := from; from < len(rows); from = to {
			target := f.owner[rows[from]]
			for to < len(rows) && f.owner[rows[to]] == target {
				to++
			}
			pieces = append(pieces, piece{source, target, int32(from), int32(to), places})
			places += len(rows) - from
		}
	}
	return pieces, places
}

// connect works out once where each product goes.
func (f *Factor) connect() {
	pieces, places := f.cut()
	f.places = make([]int32, places)
	starts := make([]int, len(f.nodes)+2)
	for k, p := range pieces {
		starts[p.target+2]++
		if node := int(p.source) - f.columns.Rows(); node >= 0 {
			f.nodes[node].pieces = pieces[k-len(f.nodes[node].pieces) : k+1]
		}
	}
	for k := range f.nodes {
		starts[k+2] += starts[k+1]
	}
	byTarget := make([]piece, len(pieces))
	for _, p := range pieces {
		byTarget[starts[p.target+1]] = p
		starts[p.target+1]++
	}
	place, links, strips := make([]int32, len(f.order)), make([]link, 0, 3*len(pieces)/2), make([]strip, 0, len(f.nodes)+len(f.order)/stripWidth)
	for k := range f.nodes {
		node, own := &f.nodes[k], byTarget[starts[k]:starts[k+1]]
		for p, row := range node.rows {
			place[row] = int32(p)
		}
		for _, p := range own {
			rows, _ := f.rowsOf(p.source)
			for i, row := range rows[p.from:] {
				f.places[p.places+i] = place[row]
			}
		}
		for from := 0; from < node.width; from += stripWidth {
			first, to := len(links), min(from+stripWidth, node.width)
			links = f.link(links, own, int32(from), int32(to))
			strips = append(strips, strip{from: from, to: to, links: links[first:]})
			node.strips = strips[len(strips)-1-from/stripWidth:]
		}
		node.columns = slices.DeleteFunc(own, func(p piece) bool { return p.from > 0 })
	}
}

// link appends the products that some pieces add to the columns from..to of their target.
func (f *Factor) link(links []link, pieces []piece, from, to int32) []link {
	for _, p := range pieces {
		targets := f.places[p.places:][:p.to-p.from]
		skipped, end := 0, len(targets)
		if targets[0] < from || targets[end-1] >= to {
			skipped, _ = slices.BinarySearch(targets, from)
			if end, _ = slices.BinarySearch(targets, to); end == skipped {
				continue
			}
		}
		rows, _ := f.rowsOf(p.source)
		first := int(p.from) + skipped
		l := link{
			places: p.places + skipped, rows: int32(len(rows) - first), columns: int32(end - skipped),
			depth: 1, stride: int32(len(rows)), node: p.source - int32(f.columns.Rows()),
		}
		if l.node < 0 {
			l.lower = f.columns.Start[p.source] + first
			l.upper = l.lower
		} else {
			source := &f.nodes[l.node]
			l.lower, l.upper, l.depth = source.offset+first, source.offset+first*source.width, int32(source.width)
		}
		links = append(links, l)
	}
	return links
}
