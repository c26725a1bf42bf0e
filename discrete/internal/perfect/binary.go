package perfect

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/internal/run/random"
)

// unknown is the bound of a bit that might be 0 or 1.
const unknown = 2

// influence is what a neighbour adds to a bit's log odds, at least and at most,
// when the neighbour is 0, 1 or unknown.
type influence struct {
	neighbour   int
	least, most [3]float64
}

// Binary returns the bounding chain of a graph of bits with factors on at most
// two of them, or nil for any other graph. Where the model is monotone, as a
// ferromagnet is, the bounds are the chains started from its two extremes.
func Binary(g *factor.Graph) *Chain {
	if slices.ContainsFunc(g.Sizes, func(size int) bool { return size != 2 }) {
		return nil
	}
	odds, influences := make([]float64, len(g.Sizes)), make([][]influence, len(g.Sizes))
	for _, f := range g.Factors {
		logs := g.Weights.Log[g.Tables[f.Table].Start:]
		switch u, v := f.Scope[0], f.Scope[len(f.Scope)-1]; len(f.Scope) {
		case 1:
			odds[v] += logs[1] - logs[0]
		case 2:
			influences[u] = append(influences[u], newInfluence(v, logs[2]-logs[0], logs[3]-logs[1]))
			influences[v] = append(influences[v], newInfluence(u, logs[1]-logs[0], logs[3]-logs[2]))
		default:
			return nil
		}
	}
	return &Chain{
		cost:      float64(15*len(g.Sizes) + 3*len(g.Factors) + 1),
		newBounds: func() bounds { return &bitBounds{odds, influences, make([]int, len(odds))} },
	}
}

func newInfluence(neighbour int, at0, at1 float64) influence {
	return influence{neighbour, [3]float64{at0, at1, min(at0, at1)}, [3]float64{at0, at1, max(at0, at1)}}
}

type bitBounds struct {
	odds       []float64
	influences [][]influence
	bits       []int
}

func (b *bitBounds) reset() {
	for v := range b.bits {
		b.bits[v] = unknown
	}
}

// sweep sets a bit when its log odds pass a logistic threshold. Infinities that
// clash give NaN, which fails both tests and leaves the bit unknown.
func (b *bitBounds) sweep(rng random.Quick) {
	for v, influences := range b.influences {
		least, most := b.odds[v], b.odds[v]
		for i := range influences {
			in := &influences[i]
			least, most = least+in.least[b.bits[in.neighbour]], most+in.most[b.bits[in.neighbour]]
		}
		u := rng.Float64()
		switch threshold := math.Log(u / (1 - u)); {
		case least > threshold:
			b.bits[v] = 1
		case most <= threshold:
			b.bits[v] = 0
		default:
			b.bits[v] = unknown
		}
	}
}

func (b *bitBounds) state() []int {
	if slices.Contains(b.bits, unknown) {
		return nil
	}
	return append([]int{}, b.bits...)
}
