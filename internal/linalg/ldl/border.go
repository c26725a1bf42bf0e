package ldl

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/simd"
)

// addBorder puts the entries of −U and W⁻¹ into a strip that is clear.
func (f *Factor) addBorder(node *supernode, s *strip) {
	if len(f.dense) == 0 {
		return
	}
	for c := s.from; c < s.to; c++ {
		step, column := node.first+c, f.panels[node.offset+c*len(node.rows):]
		steps, values := f.border.Row(step)
		for k, p := len(steps)-1, len(node.rows)-1; k > 0; k-- {
			for node.rows[p] != steps[k] {
				p--
			}
			column[p].Hi = -values[k]
		}
		if f.isDense(step) {
			weight := f.weights[f.dense[step-f.head]]
			column[c].Hi = 1 / weight
			column[c].Lo = -math.FMA(column[c].Hi, weight, -1) / weight
		}
	}
}

// borderSize returns the size of the terms of a pivot of the last supernode,
// which have both signs.
func (f *Factor) borderSize(node *supernode, c int, pivot float64) float64 {
	size := f.diagonal[node.first+c] + math.Abs(pivot)
	for e := range c {
		entry := f.signed[e*len(node.rows)+c].Hi
		size += entry * entry
	}
	return size
}

// needBorder looks at the rows that found no pivot, of which elimination has left
// only a part in the dense columns. It returns some whose parts span the rest.
func (f *Factor) needBorder() (rows []int) {
	if len(f.dense) == 0 {
		return nil
	}
	var parts [][]float64
	var unknowns []int
	for step, part := range f.leftovers {
		if floats.Dot(part, part) > dependentPivot {
			parts, unknowns = append(parts, part), append(unknowns, f.order[step])
		}
	}
	// Gram-Schmidt, with the longest part first.
	for len(parts) > 0 && len(rows) < len(f.dense) {
		lengths := make([]float64, len(parts))
		for k, part := range parts {
			lengths[k] = floats.Dot(part, part)
		}
		best := floats.MaxIdx(lengths)
		if lengths[best] <= dependentPivot {
			break
		}
		chosen := parts[best]
		rows = append(rows, unknowns[best])
		parts, unknowns = slices.Delete(parts, best, best+1), slices.Delete(unknowns, best, best+1)
		for _, part := range parts {
			floats.AddScaled(part, -floats.Dot(part, chosen)/lengths[best], chosen)
		}
	}
	return rows
}

// leftover returns what elimination has left of a row in the dense columns, over the row's length.
func (f *Factor) leftover(node *supernode, c int) []float64 {
	if len(f.dense) == 0 || node.first >= f.head {
		return nil
	}
	part, square := make([]float64, len(f.dense)), f.square(node.first+c)
	for p := len(node.rows) - 1; int(node.rows[p]) >= f.head; p-- {
		if k := int(node.rows[p]) - f.head; k < len(part) {
			part[k] = dd.Sum(f.panels[node.offset+c*len(node.rows)+p]).Total().Hi * math.Sqrt(f.weights[f.dense[k]]/square)
		}
	}
	return part
}

// sign gives a finished column of the border the sign of its pivot, and keeps a copy without.
func (f *Factor) sign(column []simd.Wide, step int) {
	copy(f.signed[(step-f.head)*(len(f.order)-f.head+1):], column)
	if f.isDense(step) {
		for p, entry := range column {
			column[p] = simd.Wide(dd.Float(entry).Neg())
		}
	}
}

// square returns the diagonal entry of A W Aᵀ at a step before the dense columns.
func (f *Factor) square(step int) float64 {
	square := f.diagonal[step]
	steps, values := f.border.Row(step)
	for k := 1; k < len(steps); k++ {
		square += values[k] * values[k] * f.weights[f.dense[int(steps[k])-f.head]]
	}
	return square
}

// Lopsidedness bounds the factor by which a row's dense entries outweigh its pivot.
// [Factor.Solve] loses that factor of accuracy in the equations of the dense columns.
func (f *Factor) Lopsidedness() (most float64) {
	for step := range min(f.head, f.border.Rows()) {
		most = max(most, f.square(step)*f.roots[step].Hi*f.roots[step].Hi)
	}
	return most
}
