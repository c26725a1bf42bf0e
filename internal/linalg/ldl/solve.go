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
	for step := f.head; f.isDense(step); step++ {
		x[step] = simd.Wide(dd.Float(x[step]).Neg())
	}
	f.descend(func(node *supernode, _ int, _ bool) { f.backward(node, x) })
	for step, unknown := range f.order {
		v[unknown] = dd.Float(x[step])
	}
}

// forward applies a supernode's part of (L √|D|)⁻¹.
func (f *Factor) forward(node *supernode, x []simd.Wide) {
	height, own := len(node.rows), x[node.first:]
	for first := 0; first < node.width; first += lanes {
		end := min(first+lanes, node.width)
		rest := end
		if (height-end)*(end-first) <= 6 {
			rest = height
		}
		for c := first; c < end; c++ {
			known := dd.Sum(own[c]).Total().Mul(dd.Float(f.roots[node.first+c]))
			own[c] = simd.Wide(known)
			addMultiple(x, node.rows[c+1:rest], f.panels[node.offset+c*height+c+1:], known)
		}
		if rest < height {
			p := simd.WideProduct{
				Rows: node.rows[rest:], Columns: f.counting[:1], Depth: end - first,
				A: f.panels[node.offset+first*height+rest:], AStride: height, B: own[first:], BStep: 1,
			}
			p.AddTo(x)
		}
	}
}

// backward applies a supernode's part of (√|D| Lᵀ)⁻¹.
func (f *Factor) backward(node *supernode, x []simd.Wide) {
	for c := node.width - 1; c >= 0; c-- {
		step := node.first + c
		sum := dd.Sum(simd.DotWide(x[step], f.panels[node.offset+c*len(node.rows)+c+1:], x, node.rows[c+1:]))
		x[step] = simd.Wide(sum.Total().Mul(dd.Float(f.roots[step])))
	}
}

// addMultiple adds a multiple of entry k of a vector to the running sum x[rows[k]].
func addMultiple(x []simd.Wide, rows []int32, vector []simd.Wide, weight dd.Float) {
	vector = vector[:len(rows)]
	for k, row := range rows {
		x[row] = simd.Wide(dd.Sum(x[row]).Add(dd.Product(dd.Float(vector[k]), weight)))
	}
}
