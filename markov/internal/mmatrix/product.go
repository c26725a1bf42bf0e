package mmatrix

import (
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// entriesPerTask is the share of a product that repays waking a thread.
const entriesPerTask = 1 << 16

// Multiply sets dst to (diag(diagonal) + sign·W)·x, where W has the given weights.
func (p *Pattern) Multiply(threads int, dst, diagonal []float64, sign float64, weights, x []float64) {
	n := p.Order()
	tasks := 1 + p.Entries()/entriesPerTask
	parallel.Each(threads, tasks, func(_, task int) {
		first, end := n*task/tasks, n*(task+1)/tasks
		if p.full {
			for i := first; i < end; i++ {
				dst[i] = simd.Dot64(p.Row(weights, i), x)
			}
		} else {
			sparseRows(dst[first:end], p.start[first:end+1], p.to, weights, x)
		}
		sums, own, factors := dst[first:end], x[first:end], diagonal[first:end]
		for i, sum := range sums {
			sums[i] = factors[i]*own[i] + sign*sum
		}
	})
}

func sparseRows(sums []float64, start []int, to []int32, weights, x []float64) {
	e, weights := start[0], weights[:len(to)]
	for i, end := range start[1:] {
		even, odd := 0.0, 0.0
		for ; e+1 < end; e += 2 {
			even, odd = even+weights[e]*x[to[e]], odd+weights[e+1]*x[to[e+1]]
		}
		if e < end {
			even, e = even+weights[e]*x[to[e]], end
		}
		sums[i] = even + odd
	}
}

// Product returns a faster form of [Pattern.Multiply] for one matrix that is used
// many times. It needs the weights of the transpose too.
func (p *Pattern) Product(threads int, diagonal []float64, sign float64, weights, transposed []float64) func(dst, x []float64) {
	const longRow = 64
	n := p.Order()
	if p.full || p.Entries() > longRow*n {
		return func(dst, x []float64) { p.Multiply(threads, dst, diagonal, sign, weights, x) }
	}
	workers := parallel.Workers(threads, p.Entries()/entriesPerTask)
	shift := min(maxBandBits, bits.Len(uint(n/(2*workers))))
	bands := p.bands(shift, sign, transposed)
	return func(dst, x []float64) {
		parallel.Each(workers, len(bands), func(_, k int) {
			first, end := k<<shift, min(n, (k+1)<<shift)
			bands[k].addTo(floats.MulTo(dst[first:end], diagonal[first:end], x[first:end]), x)
		})
	}
}

// maxBandBits sets the most rows in a band, whose sums must fit the level-2 cache.
const maxBandBits = 15

// band holds the nonzero entries of some adjacent rows, by rising column. A product
// then reads x in the order of memory, where whole rows would jump about in it. Each
// row is summed in one order however the bands are cut, so the cut may follow the threads.
type band []bandEntry

type bandEntry struct {
	row, column uint32
	weight      float64
}

func (p *Pattern) bands(shift int, sign float64, transposed []float64) []band {
	bands := make([]band, (p.Order()-1)>>shift+1)
	sizes, total := make([]int, len(bands)), 0
	for e, i := range p.to {
		if transposed[e] != 0 {
			sizes[i>>shift]++
			total++
		}
	}
	room := simd.MakeAligned[bandEntry](total)
	for k, size := range sizes {
		bands[k], room = room[:0:size], room[size:]
	}
	for j := range p.Order() {
		for e, to := range p.Edges(j) {
			if i := uint32(to); transposed[e] != 0 {
				bands[i>>shift] = append(bands[i>>shift], bandEntry{i & (1<<shift - 1), uint32(j), sign * transposed[e]})
			}
		}
	}
	return bands
}

func (b band) addTo(sums, x []float64) {
	for _, e := range b {
		sums[e.row] += e.weight * x[e.column]
	}
}
