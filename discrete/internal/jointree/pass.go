package jointree

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/discrete/internal/factor"
	"github.com/carom-mc/carom/internal/run/random"
)

// Pass holds the messages of one elimination. The zero value is ready for use,
// and keeps its memory from one tree to the next.
//
// A pass multiplies weights, and scales each message to a largest entry of 1.
// Where a product could underflow it starts again, and adds logarithms.
type Pass struct {
	tree    *Tree
	weights *factor.Weights
	held    []int
	inLogs  bool

	messages      []float64
	peaks, floors []float64 // of each message, before and after scaling
	products      []float64 // in each layer, of its own inputs and those of the slower ones
	digits        []int
}

// Collect eliminates the tree's variables, with all others held at their values
// in state. It reports false if no state has positive weight or ctx has ended.
func (p *Pass) Collect(ctx context.Context, t *Tree, w *factor.Weights, state []int) bool {
	p.tree, p.weights, p.held, p.inLogs = t, w, state, false
	p.messages, p.products = resize(p.messages, t.entries), resize(p.products, t.layered)
	p.peaks, p.floors = resize(p.peaks, len(t.buckets)), resize(p.floors, len(t.buckets))
	for i := 0; i < len(t.buckets); i++ {
		b := &t.buckets[i]
		if !p.inLogs && !p.isSafe(b) {
			p.inLogs, i = true, -1
			continue
		}
		message, rows := p.messages[b.message:][:b.entries], b.chunk/b.size
		for c := 0; c*rows < b.entries; c++ {
			if c&63 == 63 && ctx.Err() != nil {
				return false
			}
			p.sumRows(message[c*rows:][:rows], p.multiply(b, c), b.size)
		}
		if !p.scale(i, message) {
			return false
		}
	}
	return true
}

func resize(s []float64, n int) []float64 { return slices.Grow(s[:0], n)[:n] }

func (p *Pass) isSafe(b *bucket) bool {
	floor := 1.0
	for i := range b.inputs {
		if in := &b.inputs[i]; in.isMessage {
			floor *= p.floors[in.source]
		} else {
			floor *= p.weights.Floors[in.source]
		}
	}
	return floor > factor.Safe
}

// entries returns the array that an input lies in.
func (p *Pass) entries(in *input) []float64 {
	switch {
	case in.isMessage:
		return p.messages
	case p.inLogs:
		return p.weights.Log
	default:
		return p.weights.Linear
	}
}

// origin returns where an input starts for the chunk that was last multiplied.
func (p *Pass) origin(in *input) int {
	origin := in.start + factor.Index(in.links[:in.held], p.held)
	for k, stride := range in.across {
		origin += p.digits[k] * stride
	}
	return origin
}

// multiply returns chunk c of a bucket's product. Chunks must be asked for in order.
func (p *Pass) multiply(b *bucket, c int) (product []float64) {
	p.digits = p.digits[:0]
	turned := 0 // the slowest axis that has moved since the last chunk
	for axis, v := range b.slow {
		size := p.tree.graph.Sizes[v]
		p.digits, c = append(p.digits, c%size), c/size
		if turned == axis && p.digits[axis] == 0 {
			turned++
		}
	}
	for layer := turned; layer >= 0; layer-- {
		if product = b.layer(p.products, layer); layer == len(b.slow) {
			p.setToOne(product)
		} else {
			copy(product, b.layer(p.products, layer+1))
		}
		for k := range b.inputs {
			if in := &b.inputs[k]; in.layer == layer {
				p.multiplyBy(product, in)
			}
		}
	}
	return product
}

func (p *Pass) multiplyBy(product []float64, in *input) {
	entries, within := p.entries(in)[p.origin(in):], in.within[:len(product)]
	if p.inLogs {
		for i, j := range within {
			product[i] += entries[j]
		}
		return
	}
	for i, j := range within {
		product[i] *= entries[j]
	}
}

func (p *Pass) setToOne(product []float64) {
	if p.inLogs {
		clear(product)
		return
	}
	for i := range product {
		product[i] = 1
	}
}

func (p *Pass) sumRows(sums, product []float64, size int) {
	for i := range sums {
		row := product[i*size:][:size]
		if p.inLogs {
			sums[i] = floats.LogSumExp(row)
		} else {
			sums[i] = factor.Total(row)
		}
	}
}

// scale gives message i a largest weight of 1, and reports false if all are zero.
func (p *Pass) scale(i int, message []float64) bool {
	if p.inLogs {
		p.peaks[i] = slices.Max(message)
		floats.AddConst(-p.peaks[i], message)
		return !math.IsInf(p.peaks[i], -1)
	}
	// Weights order as their bits do, and taking 1 off sends zero to the top.
	most, least := uint64(0), uint64(math.MaxUint64)
	for _, x := range message {
		most, least = max(most, math.Float64bits(x)), min(least, math.Float64bits(x)-1)
	}
	p.peaks[i] = math.Float64frombits(most)
	shrink := 1 / p.peaks[i]
	p.floors[i] = math.Float64frombits(least+1) * shrink
	floats.Scale(shrink, message)
	return most > 0
}

// LogTotal returns the logarithm of the sum that Collect found.
func (p *Pass) LogTotal() (total float64) {
	for _, peak := range p.peaks {
		if !p.inLogs {
			peak = math.Log(peak)
		}
		total += peak
	}
	return total
}

// Draw gives the tree's variables in state an exact draw from their law, after
// Collect. It needs scratch space for the values of any one variable. Draws into
// different states may run at the same time.
func (p *Pass) Draw(state []int, scratch []float64, rng *random.Quick) {
	for i := len(p.tree.buckets) - 1; i >= 0; i-- {
		b := &p.tree.buckets[i]
		law := scratch[:b.size]
		p.setToOne(law)
		for k := range b.inputs {
			in := &b.inputs[k]
			entries := p.entries(in)[in.start+factor.Index(in.links, state):]
			for value := range law {
				if p.inLogs {
					law[value] += entries[value*in.stride]
				} else {
					law[value] *= entries[value*in.stride]
				}
			}
		}
		if p.inLogs {
			factor.Exponentiate(law)
		}
		state[b.variable] = factor.Pick(law, rng.Float64()*factor.Total(law))
	}
}
