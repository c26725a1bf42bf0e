package ldl

import (
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/simd"
)

// lanes is the size of the triangles that are solved without the kernel.
const lanes = 8

// Solve replaces v, which has an entry for each unknown, by K⁻¹ v. Rows that are left out get 0.
func (f *Factor) Solve(v []dd.Float) {
	x := f.work
	for step, unknown := range f.order {
		x[step] = simd.Wide(v[unknown])
	}
	for k := range f.nodes {
		f.forward(&f.nodes[k], x)
	}
	for k := len(f.nodes) - 1; k >= 0; k-- {
		f.backward(&f.nodes[k], x)
	}
	for step, unknown := range f.order {
		v[unknown] = dd.Float(x[step]).Neg()
	}
}

// forward applies a supernode's part of L⁻¹.
func (f *Factor) forward(node *supernode, x []simd.Wide) {
	height, own := len(node.rows), x[node.first:]
	for first := 0; first < node.width; first += lanes {
		end := min(first+lanes, node.width)
		rest := end
		if (height-end)*(end-first) <= 3 {
			rest = height
		}
		for c := first; c < end; c++ {
			known := dd.Sum(own[c]).Total()
			own[c] = simd.Wide(known)
			addMultiple(x, node.rows[c+1:rest], f.lower[node.offset+c*height+c+1:], known)
		}
		if rest < height {
			p := simd.WideProduct{
				Rows: node.rows[rest:], Columns: f.counting[:1], Depth: end - first,
				A: f.lower[node.offset+first*height+rest:], AStride: height, B: own[first:],
			}
			p.AddTo(x)
		}
	}
}

// backward applies a supernode's part of (D Lᵀ)⁻¹. It leaves the solution negated,
// which is how later products need it.
func (f *Factor) backward(node *supernode, x []simd.Wide) {
	height, own := len(node.rows), x[node.first:]
	if node.width == 1 {
		sum := dot(dd.Sum(own[0]), x, node.rows[1:], f.upper[node.offset+1:])
		own[0] = simd.Wide(sum.Total().Mul(dd.Float(f.reciprocal[node.first])).Neg())
		return
	}
	below := f.gathered[:height-node.width]
	for p, row := range node.rows[node.width:] {
		below[p] = x[row]
	}
	p := simd.WideProduct{
		Rows: f.counting[:node.width], Columns: f.counting[:1], Depth: len(below),
		A: f.upper[node.offset+node.width*node.width:], AStride: node.width, B: below,
	}
	p.AddTo(own)
	for end := node.width; end > 0; {
		first := (end - 1) / lanes * lanes
		for c := end - 1; c >= first; c-- {
			known := dd.Sum(own[c]).Total().Mul(dd.Float(f.reciprocal[node.first+c])).Neg()
			own[c] = simd.Wide(known)
			addMultiple(own, f.counting[first:c], f.upper[node.offset+c*node.width+first:], known)
		}
		p.Rows, p.Depth, p.A, p.B = f.counting[:first], end-first, f.upper[node.offset+first*node.width:], own[first:]
		p.AddTo(own)
		end = first
	}
}

// addMultiple adds a multiple of entry k of a vector to the running sum x[rows[k]].
func addMultiple(x []simd.Wide, rows []int32, vector []simd.Wide, weight dd.Float) {
	vector = vector[:len(rows)]
	for k, row := range rows {
		x[row] = simd.Wide(dd.Sum(x[row]).Add(dd.Product(dd.Float(vector[k]), weight)))
	}
}

// dot adds to a sum the products of entry k of a vector and x[rows[k]].
func dot(sum dd.Sum, x []simd.Wide, rows []int32, vector []simd.Wide) dd.Sum {
	vector = vector[:len(rows)]
	for k, row := range rows {
		sum = sum.Add(dd.Product(dd.Float(vector[k]), dd.Float(x[row])))
	}
	return sum
}
