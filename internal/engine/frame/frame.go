// Package frame lays out a rounded polytope for the vector kernels.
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
	// Basis holds the same matrix with one row for each wall.
	Basis simd.SparseRows
	// Tilt is the wall that sums Slope·y over all others, or -1 if that sum is zero.
	Tilt int
}

// New lays out a body of positive dimension.
func New(body *polytope.Rounded) *Frame {
	f := &Frame{Walls: slices.Clone(body.Walls), Free: body.Free, Directions: slices.Clone(body.Basis), Tilt: -1}
	if f.Free == nil {
		for k := range f.Directions {
			f.Free = append(f.Free, f.addWall())
			f.extend(k, 1)
		}
	}
	f.addTilt()
	f.transpose()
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

func (f *Frame) addTilt() {
	const negligible = 1e-12
	for k, direction := range f.Directions {
		slope := 0.0
		for e, wall := range direction.Walls {
			slope += f.Walls[wall].Slope * direction.Rates[e]
		}
		if math.Abs(slope) < negligible {
			continue
		}
		if f.Tilt < 0 {
			f.Tilt = int(f.addWall())
		}
		f.extend(k, slope)
	}
}

func (f *Frame) transpose() {
	starts := make([]int32, len(f.Walls)+1)
	for _, direction := range f.Directions {
		for _, wall := range direction.Walls {
			starts[wall+1]++
		}
	}
	for i := range f.Walls {
		starts[i+1] += starts[i]
	}
	entries := starts[len(f.Walls)]
	f.Basis = simd.SparseRows{Starts: starts, Columns: make([]int32, entries), Values: make([]float64, entries)}
	next := slices.Clone(starts)
	for k, direction := range f.Directions {
		for e, wall := range direction.Walls {
			f.Basis.Columns[next[wall]], f.Basis.Values[next[wall]] = int32(k), direction.Rates[e]
			next[wall]++
		}
	}
}

// Dimension returns the number of free coordinates.
func (f *Frame) Dimension() int { return len(f.Free) }

// Row returns the free coordinates that a wall depends on, and their rates.
func (f *Frame) Row(wall int) (columns []int32, rates []float64) {
	from, to := f.Basis.Starts[wall], f.Basis.Starts[wall+1]
	return f.Basis.Columns[from:to], f.Basis.Values[from:to]
}
