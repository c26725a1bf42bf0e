package sweep

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/run/random"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Gains are averaged over probeSets sets of random probes, one in each lane.
const probeSets = 2

// diffusion models the walk on the fitted Gaussian, of precision P, as a diffusion
// whose mobility D = Σ m_k u_k u_kᵀ sums each line's rate times its mean squared
// move. Wall b then has the correlation time 2 bᵀ(PDP)⁻¹b, which a small rise in
// m_k lowers by 2 (u_kᵀ D⁻¹P⁻¹b)² for each unit. A sum of walls with random signs in
// place of b gives, on average, the sum of their gains.
type diffusion struct {
	byDirection *sparse.Matrix
	precision   *normal
	// The lines in terms of the free coordinates, and their mean squared moves.
	byLine, byCoordinate *sparse.Matrix
	jumps                []float64
}

func newDiffusion(f *frame.Frame, lines []polytope.Direction) *diffusion {
	free := inFreeCoordinates(f, lines)
	d := &diffusion{byDirection: frame.Rows(f.Directions, len(f.Walls)), byLine: frame.Rows(free, f.Dimension())}
	d.byCoordinate = d.byLine.Transpose()
	for _, line := range lines {
		d.jumps = append(d.jumps, resistanceOf(f.Walls, line).jump())
	}
	d.precision = newNormal(f.Basis, d.byDirection, precisions(f.Walls))
	for j, line := range inFreeCoordinates(f, f.Conjugates) {
		floats.Scale(1/math.Sqrt(resistanceOf(f.Walls, f.Conjugates[j]).precision), line.Rates)
		d.precision.flats = append(d.precision.flats, frame.Rows([]polytope.Direction{line}, f.Dimension()))
	}
	return d
}

func inFreeCoordinates(f *frame.Frame, lines []polytope.Direction) []polytope.Direction {
	places := slices.Repeat([]int32{-1}, len(f.Walls))
	for k, wall := range f.Free {
		places[wall] = int32(k)
	}
	var all polytope.Direction
	free := make([]polytope.Direction, len(lines))
	for k, line := range lines {
		first := len(all.Walls)
		for e, wall := range line.Walls {
			if places[wall] >= 0 {
				all.Walls, all.Rates = append(all.Walls, places[wall]), append(all.Rates, line.Rates[e])
			}
		}
		free[k] = polytope.Direction{Walls: all.Walls[first:], Rates: all.Rates[first:]}
	}
	return free
}

// shares returns, up to a common factor, by how much a small relative rise in each
// line's rate lowers the sum of the walls' correlation times, weighted by care.
// The solve with P takes at most the given steps, and the far cheaper one with D twice as many.
func (d *diffusion) shares(ctx context.Context, rates, care []float64, round, steps, threads int) ([]float64, error) {
	mobilities := floats.MulTo(make([]float64, len(rates)), rates, d.jumps)
	mobility, gains := newNormal(d.byLine, d.byCoordinate, mobilities), make([][]simd.Lanes, probeSets)
	err := parallel.For(ctx, threads, probeSets, func(_, set int) error {
		x := simd.MakeAligned[simd.Lanes](len(mobility.inverses))
		d.byDirection.Multiply(x, probes(care, random.NewQuick(random.New(0, round, set))))
		gains[set] = simd.MakeAligned[simd.Lanes](len(rates))
		d.byLine.Multiply(gains[set], mobility.solve(ctx, d.precision.solve(ctx, x, steps), 2*steps))
		return ctx.Err()
	})
	shares := make([]float64, len(rates))
	for _, set := range gains {
		for k := range set {
			shares[k] += mobilities[k] * simd.Dot64(set[k][:], set[k][:])
		}
	}
	return shares, err
}

// probes returns random numbers of the given variances.
func probes(variances []float64, rng random.Quick) []simd.Lanes {
	c := simd.MakeAligned[simd.Lanes](len(variances))
	for i := range c {
		size, signs := math.Sqrt(variances[i]), rng.Uint64()
		for lane := range c[i] {
			c[i][lane] = size * (float64(signs>>lane&1)*2 - 1)
		}
	}
	return c
}
