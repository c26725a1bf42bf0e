package markov

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// wide is fraction·2^exponent, a positive number that cannot overflow.
type wide struct {
	fraction float64
	exponent int
}

func (w wide) times(x float64) wide {
	if w.fraction *= x; w.fraction > 0x1p-20 && w.fraction < 0x1p20 {
		return w
	}
	fraction, exponent := math.Frexp(w.fraction)
	return wide{fraction, w.exponent + exponent}
}

// branch is an edge of a spanning tree, which leads to the neighbour of the given rank.
type branch struct{ from, to, rank int32 }

// spanningTree searches breadth first from state 0, and sets depth.
func (b *block) spanningTree() []branch {
	tree, seen := make([]branch, b.Order()+1), make([]uint8, b.Order())
	seen[0], b.depth = 1, 0
	full := b.Full()
	for head, size, levelEnd := 0, 1, 0; size < b.Order(); head++ {
		if head == levelEnd {
			b.depth, levelEnd = b.depth+1, size
		}
		i := tree[head].to
		for k, j := range b.Neighbours(int(i)) {
			if full && (seen[j] == 1 || !b.linked(int(i), k)) {
				continue
			}
			// Writing every edge and keeping only the new ones spares an unpredictable branch.
			tree[size] = branch{i, j, int32(k)}
			size += int(1 - seen[j])
			seen[j] = 1
		}
	}
	return tree[1:b.Order()]
}

// both returns the weights of the moves to and from a state's neighbour of the given rank.
func (b *block) both(state, rank int) (out, in float64) {
	column, stride := b.Column(state)
	return b.Row(b.Out, state)[rank], column[rank*stride]
}

func (b *block) linked(state, rank int) bool {
	out, in := b.both(state, rank)
	return out != 0 || in != 0
}

// balance spreads weights along a spanning tree so that each of its edges is in
// detailed balance. If the other edges are too, it keeps them and sets reversible.
func (b *block) balance() {
	tree, weights := b.spanningTree(), make([]wide, b.Order())
	weights[0] = wide{1, 0}
	for _, t := range tree {
		out, in := b.both(int(t.from), int(t.rank))
		if weights[t.to].fraction = out / in; !(out/in > 0 && out/in <= math.MaxFloat64) {
			return
		}
	}
	for _, t := range tree {
		weights[t.to] = weights[t.from].times(weights[t.to].fraction)
	}
	// Rounding builds up along the tree's two paths to an edge.
	if b.reversible = b.balanced(weights, 1e-12+1e-15*float64(min(b.depth, 1e5))); b.reversible {
		b.weights = weights
	}
}

func (b *block) balanced(weights []wide, tolerance float64) bool {
	const band = simd.BalancedRows
	var plain []float64
	if b.Full() {
		plain = narrowed(weights)
	}
	passed := 0
	for i, own := range weights {
		// The kernel passes most of a full band. What it fails may only have overflowed.
		if i%band == 0 {
			if passed = 0; i+band <= len(plain) && simd.Balanced(b.Out, plain, i, tolerance) {
				passed = i
			}
		}
		to, out := b.Neighbours(i), b.Row(b.Out, i)
		in, stride := b.Column(i)
		for k := passed; k < len(to) && int(to[k]) < i; k++ {
			other := weights[to[k]]
			there, back := own.fraction*out[k], other.fraction*in[k*stride]
			if shift := other.exponent - own.exponent; shift != 0 {
				back = math.Ldexp(back, shift)
			}
			if !(math.Abs(there-back) < tolerance*there) && b.linked(i, k) {
				return false
			}
		}
	}
	return true
}

func byExponent(v, w wide) int { return v.exponent - w.exponent }

// narrowed scales the weights so that none is below 2^60, and no flow can underflow.
func narrowed(weights []wide) []float64 {
	bottom, plain := slices.MinFunc(weights, byExponent).exponent-80, make([]float64, len(weights))
	for i, w := range weights {
		plain[i] = math.Ldexp(w.fraction, w.exponent-bottom)
	}
	return plain
}

func normalized(weights []wide) (law, logLaw []float64) {
	// Fractions lie within 2^±20, so this leaves the largest weight between 1 and 2^40.
	top := slices.MaxFunc(weights, byExponent).exponent - 20
	law, logLaw = make([]float64, len(weights)), make([]float64, len(weights))
	for i, w := range weights {
		law[i] = math.Ldexp(w.fraction, w.exponent-top)
	}
	total := floats.SumCompensated(law)
	for i, w := range weights {
		law[i] /= total
		logLaw[i] = math.Log(w.fraction/total) + float64(w.exponent-top)*math.Ln2
	}
	return law, logLaw
}
