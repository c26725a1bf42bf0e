package krylov

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
)

// Solve improves x towards the solution of op·x = b by BiCGSTAB, with about the
// given number of products at most. It aims at a residual as small as rounding
// allows for an operator of norm near one, and leaves in x the best that it found.
// It reports whether the residual came near that aim.
func Solve(ctx context.Context, op Operator, x, b []float64, products int) (solved bool) {
	const near = 10
	trial, residual := slices.Clone(x), op.vector()
	// The residual of the recurrence drifts from the true one, and the recurrence
	// can break down. Both are mended by starting again.
	best := math.Inf(1)
	for failures := 0; failures < 3; {
		op.Apply(residual, trial)
		floats.SubTo(residual, b, residual)
		size := norm(residual)
		if !(size < best/2) {
			failures++
		}
		if size < best {
			best = size
			copy(x, trial)
		}
		if best <= roundoff*norm(x) || products <= 0 || ctx.Err() != nil {
			break
		}
		products -= stabilized(ctx, op, trial, residual, products)
	}
	return best <= near*roundoff*norm(x)
}

// stabilized runs the recurrence from x and its residual r, and returns the products it took.
func stabilized(ctx context.Context, op Operator, x, r []float64, products int) (used int) {
	shadow, p, v, t := op.start(), slices.Clone(r), op.vector(), op.vector()
	rho := simd.Dot64(shadow, r)
	for used < products && ctx.Err() == nil {
		used += 2
		op.Apply(v, p)
		alpha := rho / simd.Dot64(shadow, v)
		simd.AddScaled64(r, -alpha, v)
		op.Apply(t, r)
		omega := simd.Dot64(t, r) / max(simd.Dot64(t, t), math.SmallestNonzeroFloat64)
		if math.IsNaN(omega) || math.IsInf(omega, 0) {
			break
		}
		simd.AddScaled64(x, alpha, p)
		simd.AddScaled64(x, omega, r)
		simd.AddScaled64(r, -omega, t)
		if norm(r) <= roundoff/4*norm(x) || omega == 0 {
			break
		}
		next := simd.Dot64(shadow, r)
		simd.AddScaled64(p, -omega, v)
		floats.AddScaledTo(p, r, next/rho*alpha/omega, p)
		rho = next
	}
	return used
}
