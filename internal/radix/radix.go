// Package radix sorts draws in a few nanoseconds each.
package radix

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/carom-mc/carom/internal/simd"
)

// Sorter keeps scratch space between calls. The zero value is ready for use.
type Sorter struct {
	sorted       []float64
	places       []uint32
	minor, major [maxDigits]uint32
}

// A cell's number has two digits, of at most this many bits.
const (
	widestDigit = 12
	maxDigits   = 1 << widestDigit
)

// Sort returns finite values in rising order, and the index that each had. Both
// results are the caller's until the next call.
//
// The range of the values is cut into equal cells, about a hundred for each value.
// Two counting passes order them by cell, and comparisons settle the few that share one.
func (s *Sorter) Sort(values []float64) (sorted []float64, places []uint32) {
	n := len(values)
	s.sorted, s.places = slices.Grow(s.sorted[:0], n)[:n], slices.Grow(s.places[:0], n)[:n]
	if n > 0 {
		g := newGrid(values)
		s.orderByCell(values, g)
		gather(s.sorted, values, s.places)
		s.settle(values, g)
	}
	return s.sorted, s.places
}

// grid cuts a range into cells.
type grid struct {
	low, scale float64
	digitBits  uint
}

func newGrid(values []float64) grid {
	digitBits := uint(min(bits.Len(uint(len(values)))/2+4, widestDigit))
	low, high := simd.Range64(values)
	scale := float64(int(1)<<(2*digitBits)-1) / (high - low)
	if math.IsInf(scale, 0) || scale == 0 {
		low, scale = 0, 0
	}
	return grid{low, scale, digitBits}
}

// cell rounds by adding 2⁵², which leaves the whole part in the low bits.
func (g grid) cell(v float64) uint32 {
	return uint32(math.Float64bits(float64((v-g.low)*g.scale) + 0x1p52))
}

// orderByCell fills the places. Until then both results serve as scratch space, so
// that a long run's draws stay in the cache.
func (s *Sorter) orderByCell(values []float64, g grid) {
	digits := 1 << g.digitBits
	clear(s.minor[:digits])
	clear(s.major[:digits])
	s.count(values, g)
	accumulate(s.minor[:digits])
	accumulate(s.major[:digits])
	cells, keys := s.places, unsafe.Slice((*uint64)(unsafe.Pointer(&s.sorted[0])), len(values))
	for i, cell := range cells {
		next := &s.minor[cell%maxDigits]
		keys[*next] = uint64(i)<<32 | uint64(cell/maxDigits)
		*next++
	}
	for _, key := range keys {
		next := &s.major[key%maxDigits]
		cells[*next] = uint32(key >> 32)
		*next++
	}
}

// count tallies the digits, and keeps the two of each value in its place.
func (s *Sorter) count(values []float64, g grid) {
	cells, mask := s.places[:len(values)], uint32(1)<<g.digitBits-1
	for i, v := range values {
		cell := g.cell(v)
		cells[i] = cell>>(g.digitBits&31)*maxDigits + cell&mask
	}
	for _, cell := range cells {
		s.minor[cell%maxDigits]++
		s.major[cell/maxDigits%maxDigits]++
	}
}

// accumulate turns the count of each digit into the place where it starts.
func accumulate(counts []uint32) {
	var start uint32
	for digit, count := range counts {
		counts[digit] = start
		start += count
	}
}

func gather(dst, values []float64, places []uint32) {
	for i, place := range places[:len(dst)] {
		dst[i] = values[place]
	}
}

// settle orders the values within each cell: by insertion, unless they are many.
func (s *Sorter) settle(values []float64, g grid) {
	const farthest = 16
	sorted, places := s.sorted, s.places[:len(s.sorted)]
	for i := 1; i < len(sorted); i++ {
		v := sorted[i]
		if v >= sorted[i-1] {
			continue
		}
		place, j := places[i], i
		for ; j > 0 && sorted[j-1] > v; j-- {
			sorted[j], places[j] = sorted[j-1], places[j-1]
		}
		if sorted[j], places[j] = v, place; i-j > farthest {
			s.sortCell(i, values, g)
		}
	}
}

// sortCell sorts the values that share a cell with the i-th.
func (s *Sorter) sortCell(i int, values []float64, g grid) {
	cell, start, end := g.cell(s.sorted[i]), i, i+1
	for start > 0 && g.cell(s.sorted[start-1]) == cell {
		start--
	}
	for end < len(s.sorted) && g.cell(s.sorted[end]) == cell {
		end++
	}
	slices.SortFunc(s.places[start:end], func(a, b uint32) int { return cmp.Compare(values[a], values[b]) })
	gather(s.sorted[start:end], values, s.places[start:end])
}
