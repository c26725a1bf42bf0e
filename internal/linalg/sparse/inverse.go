package sparse

import (
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/simd"
)

// Leverages returns aᵀ (A W Aᵀ)⁻¹ a for each column a of A. That takes
// only the entries of the inverse where L has entries, and Takahashi's
// recurrence gives those at about twice the cost of a factorisation.
func (f *Normal) Leverages() []dd.Float {
	if f.block.Hi == nil {
		height := 0
		for _, node := range f.nodes {
			height = max(height, len(node.rows))
		}
		f.block = simd.NewWide(height * height)
	}
	dst := make([]dd.Float, f.rows.columns)
	copy(f.cursor, f.columns.start[1:])
	for k := len(f.nodes) - 1; k >= 0; k-- {
		node := &f.nodes[k]
		f.gatherBlock(node)
		f.enter(node)
		for c := node.width - 1; c >= 0; c-- {
			f.invertColumn(node, c)
			f.addLeverages(dst, node, c)
		}
	}
	return dst
}

// gatherBlock copies the inverse, over the rows below a supernode, into the
// same places of a square block over all its rows.
func (f *Normal) gatherBlock(node *supernode) {
	height, places, blockHi, blockLo := len(node.rows), f.places, f.block.Hi, f.block.Lo
	var holder *supernode
	for q := node.width; q < height; q++ {
		if owner := &f.nodes[f.owner[node.rows[q]]]; owner != holder {
			holder = owner
			locate(places[q:], node.rows[q:], holder.rows)
		}
		hi, lo := holder.column(&f.spare, int(node.rows[q])-holder.first)
		for p := q; p < height; p++ {
			v := at(hi, lo, int(places[p]))
			put(blockHi, blockLo, q*height+p, v)
			put(blockHi, blockLo, p*height+q, v)
		}
	}
}

// locate finds the place of each of some rows among all of them.
func locate(places, some, all []int32) {
	p := 0
	for k, row := range some {
		for all[p] != row {
			p++
		}
		places[k] = int32(p)
	}
}

// invertColumn extends the block by one row and column: with l the column of L
// and Z the block so far, they hold −Z l and 1/d + lᵀ Z l.
func (f *Normal) invertColumn(node *supernode, c int) {
	height := len(node.rows)
	if below := height - c - 1; below > 0 {
		simd.Combine(f.sum, f.block.From((c+1)*(height+1)), f.panels.From(node.offset+c*height+c+1), below, below, height)
	}
	lHi, lLo := node.column(&f.panels, c)
	hi, lo := node.column(&f.spare, c)
	sumHi, sumLo, blockHi, blockLo := f.sum.Hi, f.sum.Lo, f.block.Hi, f.block.Lo
	diagonal := dd.Sum(f.reciprocal[node.first+c])
	for p := c + 1; p < height; p++ {
		v := at(sumHi, sumLo, p-c-1)
		diagonal = diagonal.Add(dd.Product(v, at(lHi, lLo, p)))
		put(hi, lo, p, v.Neg())
		put(blockHi, blockLo, p*height+c, v.Neg())
	}
	put(hi, lo, c, diagonal.Total())
	copy(blockHi[c*height+c:], hi[c:])
	copy(blockLo[c*height+c:], lo[c:])
}

// addLeverages adds the terms that one column of the inverse contributes.
func (f *Normal) addLeverages(dst []dd.Float, node *supernode, c int) {
	hi, lo := node.column(&f.spare, c)
	columns, values := f.rows.Row(node.first + c)
	place, rows, entries := f.place, f.columns.index, f.columns.value
	for k, j := range columns {
		sum := dd.Scaled(at(hi, lo, c), values[k]/2)
		for e, end := f.cursor[j], f.columns.start[j+1]; e < end; e++ {
			sum = sum.Add(dd.Scaled(at(hi, lo, int(place[rows[e]])), entries[e]))
		}
		f.cursor[j]--
		dst[j] = dst[j].Add(sum.Total().Scale(2 * values[k]))
	}
}
