// Package frame lays out a rounded polytope for the vector kernels.
//
// The body is { y = B z : lower ≤ y ≤ upper }, where B has a row for each wall and
// holds the identity among them, as the tableau of the simplex method does. Its
// fitted Gaussian (Minka's expectation propagation, 2001) has the precision BᵀWB
// over z, where W is the diagonal of the walls' precisions.
package frame

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Frame is a rounded body in which each of the d free coordinates is also a wall
// coordinate, so that a point can be rebuilt exactly from a few of its own entries.
type Frame struct {
	// Walls starts with the body's own walls. Any further ones have no limits.
	Walls []polytope.Wall
	// Free lists the wall that each free coordinate is.
	Free []int32
	// Directions has one column of the basis for each free coordinate.
	Directions []polytope.Direction
	// Conjugates are the body's further lines. Like any line, they leave out the wall Tilt.
	Conjugates []polytope.Direction
	// Basis holds the same matrix with one row for each wall.
	Basis simd.SparseRows
	// Tilt is the wall that sums Slope·y over all others, or -1 if that sum is zero.
	Tilt int
}

// New lays out a body of positive dimension.
func New(body *polytope.Rounded) *Frame {
	f := &Frame{Walls: slices.Clone(body.Walls), Free: body.Free, Directions: slices.Clone(body.Basis), Conjugates: body.Conjugates, Tilt: -1}
	if f.Free == nil {
		for k := range f.Directions {
			f.Free = append(f.Free, f.addWall())
			f.extend(k, 1)
		}
	}
	f.addTilt()
	f.Basis = Transpose(f.Directions, len(f.Walls))
	return f
}

func (f *Frame) addWall() int32 {
	f.Walls = append(f.Walls, polytope.Wall{Lower: math.Inf(-1), Upper: math.Inf(1)})
	return int32(len(f.Walls) - 1)
}

// extend makes direction k move the last wall, without touching the body's own slices.
func (f *Frame) extend(k int, rate float64) {
	d := &f.Directions[k]
	d.Walls, d.Rates = append(slices.Clip(d.Walls), int32(len(f.Walls)-1)), append(slices.Clip(d.Rates), rate)
}

// NegligibleSlope is the slope of the log density under which a line counts as level.
const NegligibleSlope = 1e-12

func (f *Frame) addTilt() {
	for k, direction := range f.Directions {
		slope := 0.0
		for e, wall := range direction.Walls {
			slope += f.Walls[wall].Slope * direction.Rates[e]
		}
		if math.Abs(slope) < NegligibleSlope {
			continue
		}
		if f.Tilt < 0 {
			f.Tilt = int(f.addWall())
		}
		f.extend(k, slope)
	}
}

// Rows returns the matrix that has one row for each line.
func Rows(lines []polytope.Direction) simd.SparseRows {
	starts := make([]int32, len(lines)+1)
	for k, line := range lines {
		starts[k+1] = starts[k] + int32(len(line.Walls))
	}
	a := withStarts(starts)
	for k, line := range lines {
		copy(a.Columns[starts[k]:], line.Walls)
		copy(a.Values[starts[k]:], line.Rates)
	}
	return a
}

// Transpose returns the matrix that has one column for each line, and one row for each wall.
func Transpose(lines []polytope.Direction, walls int) simd.SparseRows {
	starts := make([]int32, walls+1)
	for _, line := range lines {
		for _, wall := range line.Walls {
			starts[wall+1]++
		}
	}
	for i := range walls {
		starts[i+1] += starts[i]
	}
	a, next := withStarts(starts), slices.Clone(starts)
	for k, line := range lines {
		for e, wall := range line.Walls {
			a.Columns[next[wall]], a.Values[next[wall]] = int32(k), line.Rates[e]
			next[wall]++
		}
	}
	return a
}

func withStarts(starts []int32) simd.SparseRows {
	entries := starts[len(starts)-1]
	return simd.SparseRows{Starts: starts, Columns: make([]int32, entries), Values: make([]float64, entries)}
}

// Dimension returns the number of free coordinates.
func (f *Frame) Dimension() int { return len(f.Free) }

// Row returns the free coordinates that a wall depends on, and their rates.
func (f *Frame) Row(wall int) (columns []int32, rates []float64) {
	from, to := f.Basis.Starts[wall], f.Basis.Starts[wall+1]
	return f.Basis.Columns[from:to], f.Basis.Values[from:to]
}
