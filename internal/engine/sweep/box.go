package sweep

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

const (
	// leastGap is the least eigenvalue of the fit's precision, scaled to a unit
	// diagonal, at which moving one variable at a time beats a billiard.
	leastGap  = 0.04
	boxJitter = 0.4
)

// NewBoxPlan returns the plan that moves one variable at a time, for a dense
// Gaussian whose only limits are the variables' bounds. Its lines feel the density
// through rows of the precision matrix, and move only the variables' own walls.
// It is nil for any other body, and where it would mix slowly.
func NewBoxPlan(body *polytope.Rounded, threads int) *Plan {
	sides := boxSides(body)
	if sides == nil {
		return nil
	}
	rates, ok := ratesAlong(body, sides, threads)
	if !ok {
		return nil
	}
	fit := gram(rates, func(wall int) float64 { return body.Walls[wall].Precision }, threads)
	for k := range sides {
		fit.Row(k)[k] *= 1 - leastGap
	}
	if !dense.Cholesky(threads, fit) {
		return nil
	}

	box := &polytope.Rounded{Walls: make([]polytope.Wall, len(body.Walls)), Free: sides}
	for _, side := range sides {
		box.Walls[side] = polytope.Wall{Lower: body.Walls[side].Lower, Upper: body.Walls[side].Upper}
		box.Basis = append(box.Basis, polytope.Direction{Walls: []int32{side}, Rates: []float64{1}})
	}
	f := frame.New(box)
	p := &Plan{f, BasisMix(f), new(program[float64])}
	precision := gram(rates, func(wall int) float64 { return body.Walls[wall].Curvature }, threads)
	for k, direction := range f.Directions {
		visit, slope := p.add(f, direction), 0.0
		for wall, rate := range rates.Row(k) {
			slope += rate * body.Walls[wall].Slope
		}
		visit.Jitter, visit.Tilt = boxJitter, int32(k)
		p.lines = append(p.lines, visit)
		p.Tilts = append(p.Tilts, simd.NewTilt[float64](slope, precision.At(k, k), len(p.Pulls), len(sides)))
		for j, side := range sides {
			p.Pulls = append(p.Pulls, simd.Pull[float64]{At: side * simd.LaneCount, Weight: precision.At(max(k, j), min(k, j))})
		}
	}
	p.sweeps = schedule(p.lines, p.mix.Rates, len(sides), threads)
	return p
}

// boxSides returns the variables' walls, if there is one for each dimension, no
// other wall has a limit, and the basis is denser than a precision matrix.
func boxSides(body *polytope.Rounded) (sides []int32) {
	isSide := make([]bool, len(body.Walls))
	for _, readout := range body.Variables {
		if readout.Wall >= 0 {
			isSide[readout.Wall] = true
		}
	}
	for i, wall := range body.Walls {
		if isSide[i] {
			sides = append(sides, int32(i))
		} else if !math.IsInf(wall.Lower, -1) || !math.IsInf(wall.Upper, 1) {
			return nil
		}
	}
	curved := slices.ContainsFunc(body.Walls, func(w polytope.Wall) bool { return w.Curvature > 0 })
	entries := 0
	for _, direction := range body.Basis {
		entries += len(direction.Walls)
	}
	if d := body.Dimension(); len(sides) != d || entries <= d*d || !curved {
		return nil
	}
	return sides
}

// ratesAlong returns, for each side, the direction that moves it alone among them.
func ratesAlong(body *polytope.Rounded, sides []int32, threads int) (rates dense.Matrix, ok bool) {
	d := len(sides)
	basis, own := dense.New(d, len(body.Walls)), dense.New(d, d)
	for k, direction := range body.Basis {
		for e, wall := range direction.Walls {
			basis.Set(k, int(wall), direction.Rates[e])
		}
		for j, side := range sides {
			own.Set(j, k, basis.At(k, int(side)))
		}
	}
	// The normal equations lose nothing on a matrix that goes on to pass leastGap.
	correlation, rates := dense.New(d, d), dense.New(d, len(body.Walls))
	dense.Syrk(threads, 1, own, 0, correlation)
	if !dense.Cholesky(threads, correlation) {
		return rates, false
	}
	dense.Gemm(threads, 1, own, basis, 0, rates)
	dense.SolveLower(threads, correlation, rates)
	dense.SolveUpper(threads, correlation.T(), rates)
	return rates, true
}

// gram returns the lower triangle of rates·diag(weight)·ratesᵀ.
func gram(rates dense.Matrix, weight func(wall int) float64, threads int) dense.Matrix {
	weighted, product := rates.Clone(), dense.New(rates.Rows, rates.Rows)
	for k := range rates.Rows {
		for wall := range weighted.Row(k) {
			weighted.Row(k)[wall] *= math.Sqrt(weight(wall))
		}
	}
	dense.Syrk(threads, 1, weighted, 0, product)
	return product
}
