package ldl

import (
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// Variances returns the diagonal of W − W Aᵀ (A W Aᵀ)⁻¹ A W. That takes only the
// entries of K⁻¹ where L has entries, and Takahashi's recurrence gives those at
// about twice the cost of a factorisation.
func (f *Factor) Variances() []float64 {
	if f.inverse == nil {
		f.inverse, f.blocks = simd.MakeAligned[simd.Wide](len(f.panels)), make([][]simd.Wide, parallel.Workers(f.threads, len(f.spans)))
	}
	variances := slices.Clone(f.weights)
	f.descend(func(node *supernode, worker int, alone bool) {
		threads := 1
		if alone {
			threads = f.threads
		}
		f.invert(node, worker, threads, variances)
	})
	for k, j := range f.dense {
		node := &f.nodes[len(f.nodes)-1]
		variances[j] = -f.inverse[node.offset+k*len(node.rows)+k].Hi
	}
	return variances
}

// invert finds the inverse over all the rows of a supernode, as a square block,
// and from it the variances of the columns of A that start there.
func (f *Factor) invert(node *supernode, worker, threads int, variances []float64) {
	const group = 4 // columns that the kernel takes together
	height := len(node.rows)
	if size := height*height + simd.WidePadding; len(f.blocks[worker]) < size {
		f.blocks[worker] = simd.MakeAligned[simd.Wide](size + size/4)
	}
	block := f.blocks[worker]
	f.gather(block, node)
	clear(block[:node.width*height])
	for _, s := range slices.Backward(node.strips) {
		f.addBelow(block, node, s.from, s.to, threads)
		for end := s.to; end > s.from; end -= group {
			f.invertGroup(block, node, max(s.from, end-group), end, s.to)
		}
	}
	copy(f.inverse[node.offset:], block[:node.width*height])
	for _, p := range node.columns {
		_, values := f.columns.Row(int(p.source))
		j := f.variables[f.columns.Start[p.source]]
		weight := f.weights[j]
		variances[j] = weight * dd.Of(1).Sub(quadratic(block, height, f.places[p.places:], values).Scale(weight)).Hi
	}
}

// gather copies the inverse over the rows below a supernode into its block.
func (f *Factor) gather(block []simd.Wide, node *supernode) {
	height := len(node.rows)
	for _, p := range node.pieces {
		holder, places := &f.nodes[p.target], f.places[p.places:][:height-int(p.from)]
		for q := int(p.from); q < int(p.to); q, places = q+1, places[1:] {
			mirror(block[q*height+q:], height, f.inverse[holder.offset+int(places[0])*len(holder.rows):], places)
		}
	}
}

// mirror fills a column and a row of a block, from the corner that they share.
func mirror(corner []simd.Wide, height int, source []simd.Wide, places []int32) {
	column, at := corner[:len(places)], 0
	for k, place := range places {
		column[k], corner[at] = source[place], source[place]
		at += height
	}
}

// extension returns the product that adds −Z l to rows of the block's columns
// from..to, where l holds the entries first..end of those columns of L.
func (f *Factor) extension(block []simd.Wide, node *supernode, rows []int32, from, to, first, end int) simd.WideProduct {
	height := len(node.rows)
	if len(rows) == 0 || first == end {
		return simd.WideProduct{}
	}
	return simd.WideProduct{
		Rows: rows, Columns: f.counting[from:to], Stride: height, Depth: end - first,
		A: block[first*height+int(rows[0]):], AStride: height,
		B: f.panels[node.offset+from*height+first:], BStride: height, BStep: 1,
	}
}

// addBelow does the bulk of the work for a strip: all that involves only the rows below it.
func (f *Factor) addBelow(block []simd.Wide, node *supernode, from, to, threads int) {
	const band, leastWork = 32, 3e5 // rows in one task, and the multiplications that repay a thread
	rows := f.counting[to:len(node.rows)]
	if len(rows) <= band {
		p := f.extension(block, node, rows, from, to, to, len(node.rows))
		p.AddTo(block)
		return
	}
	if len(rows)*len(rows)*(to-from) < leastWork {
		threads = 1
	}
	parallel.Each(threads, (len(rows)+band-1)/band, func(_, t int) {
		p := f.extension(block, node, rows[t*band:min((t+1)*band, len(rows))], from, to, to, len(node.rows))
		p.AddTo(block)
	})
}

// invertGroup extends the block by the rows and columns first..end of a strip that
// ends at below. With l a column of L and Z the block so far, they hold −Z l and 1/d + lᵀ Z l.
func (f *Factor) invertGroup(block []simd.Wide, node *supernode, first, end, below int) {
	height := len(node.rows)
	add := func(top, bottom, from, to, first, end int) {
		if top < bottom && first < end {
			p := f.extension(block, node, f.counting[top:bottom], from, to, first, end)
			p.AddTo(block)
		}
	}
	add(below, height, first, end, end, below)
	add(end, below, first, end, end, height)
	for c := end - 1; c >= first; c-- {
		add(end, height, c, c+1, c+1, end)
		add(c+1, end, c, c+1, c+1, height)
		column, l := block[c*height:][:height], f.panels[node.offset+c*height:][:height]
		root := dd.Float(f.roots[node.first+c])
		diagonal := dd.Sum(root)
		if f.isDense(node.first + c) {
			diagonal = dd.Sum(root.Neg())
		}
		for p := c + 1; p < height; p++ {
			entry := dd.Product(dd.Sum(column[p]).Total(), root)
			column[p], block[p*height+c] = simd.Wide(entry), simd.Wide(entry)
			diagonal = diagonal.Add(dd.Product(dd.Float(entry), dd.Float(l[p])))
		}
		column[c] = simd.Wide(diagonal.Total().Mul(root))
	}
}

// quadratic returns aᵀ Z a for a vector with the given values at some places.
func quadratic(block []simd.Wide, height int, places []int32, values []float64) dd.Float {
	var total dd.Sum
	places = places[:len(values)]
	for k, p := range places {
		column := block[int(p)*height:]
		sum := dd.Scaled(dd.Float(column[p]), values[k]/2)
		for e := k + 1; e < len(places); e++ {
			sum = sum.Add(dd.Scaled(dd.Float(column[places[e]]), values[e]))
		}
		total = total.Add(dd.Scaled(sum.Total(), 2*values[k]))
	}
	return total.Total()
}
