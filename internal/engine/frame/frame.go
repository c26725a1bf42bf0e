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

	"github.com/carom-mc/carom/internal/linalg/sparse"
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
	Basis *sparse.Matrix
	// Tilt is the wall that sums Slope·y over all others, or -1 if that sum is zero.
	Tilt int
	// Projection is the body's own, and mostly nil.
	Projection *polytope.Projection
}

// New lays out a body of positive dimension.
func New(body *polytope.Rounded) *Frame {
	f := &Frame{
		Walls: slices.Clone(body.Walls), Free: body.Free, Directions: slices.Clone(body.Basis), Conjugates: body.Conjugates,
		Tilt: -1, Projection: body.Projection,
	}
	if f.Free == nil {
		for k := range f.Directions {
			f.Free = append(f.Free, f.addWall())
			f.extend(k, 1)
		}
	}
	f.addTilt()
	f.Basis = Rows(f.Directions, len(f.Walls)).Transpose()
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

// Rows returns the matrix that has one row for each line, and one column for each wall.
func Rows(lines []polytope.Direction, walls int) *sparse.Matrix {
	entries := 0
	for _, line := range lines {
		entries += len(line.Walls)
	}
	a := sparse.New(walls, entries)
	for _, line := range lines {
		a.AddRow(line.Walls, line.Rates)
	}
	return a
}

// Dimension returns the number of free coordinates.
func (f *Frame) Dimension() int { return len(f.Free) }

// Row returns the free coordinates that a wall depends on, and their rates.
func (f *Frame) Row(wall int) (columns []int32, rates []float64) {
	return f.Basis.Row(wall)
}
