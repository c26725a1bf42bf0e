// Package radix sorts draws in a few nanoseconds each.
package radix

import (
	"cmp"
	"math"
	"slices"
)

// Sorter keeps scratch space between calls. The zero value is ready for use.
type Sorter struct {
	keys, spare []uint64
	sorted      []float64
	places      []uint32
}

// Sort returns finite values in rising order, and the index that each had. Both
// results are the caller's until the next call.
//
// The range of the values is cut into sixteen million equal
// cells. Three counting passes order them by cell, and comparisons settle the
// few that share one.
func (s *Sorter) Sort(values []float64) (sorted []float64, places []uint32) {
	n := len(values)
	s.keys, s.spare = slices.Grow(s.keys[:0], n)[:n], slices.Grow(s.spare[:0], n)[:n]
	s.sorted, s.places = slices.Grow(s.sorted[:0], n)[:n], slices.Grow(s.places[:0], n)[:n]
	if n > 0 {
		s.orderByCell(values)
		s.settle(values)
	}
	return s.sorted, s.places
}

// A key holds a value's cell above its index. The cell has three digits, of
// eight bits, so that the places that a pass writes to stay in the cache.
const indexBits, digitBits = 32, 8

type counts [1 << digitBits]uint32

func (s *Sorter) orderByCell(values []float64) {
	low, high := Range(values)
	scale := (1<<(3*digitBits) - 1) / (high - low)
	if math.IsInf(scale, 0) || scale == 0 {
		low, scale = 0, 0
	}
	var minor, middle, major counts
	keys := s.spare[:len(values)]
	for i, v := range values {
		cell := uint64(int64((v - low) * scale))
		keys[i] = cell<<indexBits | uint64(i)
		minor[uint8(cell)]++
		middle[uint8(cell>>digitBits)]++
		major[uint8(cell>>(2*digitBits))]++
	}
	distribute(s.keys, s.spare, &minor, indexBits)
	distribute(s.spare, s.keys, &middle, indexBits+digitBits)
	distribute(s.keys, s.spare, &major, indexBits+2*digitBits)
}

// distribute is a stable counting sort by the digit that starts at bit shift.
func distribute(dst, keys []uint64, next *counts, shift uint) {
	var start uint32
	for digit, count := range next {
		next[digit] = start
		start += count
	}
	for _, key := range keys {
		digit := uint8(key >> (shift & 63))
		place := next[digit]
		dst[place], next[digit] = key, place+1
	}
}

// settle fills the results from the keys, sorting each cell that is out of order.
func (s *Sorter) settle(values []float64) {
	keys := s.keys
	sorted, places := s.sorted[:len(keys)], s.places[:len(keys)]
	previous := math.Inf(-1)
	for i := 0; i < len(keys); i++ {
		place := uint32(keys[i])
		v := values[place]
		if v < previous {
			i, previous = sortCell(keys, i, values)-1, math.Inf(-1)
			continue
		}
		sorted[i], places[i], previous = v, place, v
	}
}

// sortCell sorts the keys that share a cell with keys[i], and returns where they start.
func sortCell(keys []uint64, i int, values []float64) int {
	cell := keys[i] >> indexBits
	start, end := i, i+1
	for start > 0 && keys[start-1]>>indexBits == cell {
		start--
	}
	for end < len(keys) && keys[end]>>indexBits == cell {
		end++
	}
	slices.SortFunc(keys[start:end], func(a, b uint64) int { return cmp.Compare(values[uint32(a)], values[uint32(b)]) })
	return start
}

// Range returns the least and the greatest of one or more values.
func Range(values []float64) (low, high float64) {
	low, high = values[0], values[0]
	for _, v := range values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
	}
	return low, high
}
