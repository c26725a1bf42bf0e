package optimize

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/population"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// Feasible finds a point of a body from its separation oracle, by the method of
// Bertsimas and Vempala. The caller promises that the body lies in the cube of
// side outer about the origin and, unless it is empty, holds a cube of side inner.
//
// In n dimensions it makes at most 2n·log₂(outer/inner) calls. If none finds a
// point, the error matches [carom.ErrNoAnswer]. That says that no cube of side
// inner fits, with high probability; it is not a proof that the body is empty.
func Feasible(ctx context.Context, oracle body.Separator, outer, inner float64, opts Options) (Result, error) {
	n := oracle.Dimension()
	if err := opts.validate(); err != nil {
		return Result{}, err
	}
	if n < 1 || !(inner >= 1e-13*outer && inner > 0 && outer >= inner) || math.IsInf(outer, 1) {
		return Result{}, fault.Invalid("feasibility needs a dimension, and finite sides with outer ≥ inner ≥ 1e-13·outer > 0")
	}
	// The search runs in units in which the outer cube has variance 1.
	unit, half := outer/math.Sqrt(12), math.Sqrt(3)
	cube := convex.Box(slices.Repeat([]float64{-half}, n), slices.Repeat([]float64{half}, n)).Set
	points := population.New(n, opts.cuttingPoints(n), opts.settings())
	err := points.Spread(ctx, cube)
	cutter, result := population.NewCutter(points, cube), Result{Method: Cutting, Guarantee: Probable}

	centre, normal := make([]float64, n), make([]float64, n)
	budget := max(int(2*float64(n)*math.Log2(outer/inner)), 1)
	for ; err == nil && result.Rounds < budget; centre = cutter.Mean() {
		result.BodyCalls++
		if point := floats.ScaleTo(make([]float64, n), unit, centre); oracle.Separate(normal, point) {
			result.Point, result.Guarantee = point, Certain
			return result, nil
		}
		if !convex.Normalise(normal) {
			return result, fault.Invalid("the separation oracle gave no finite normal for a point outside the body")
		}
		// The inner cube is this wide across the cut, and has to fit behind it.
		if width := inner / unit * floats.Norm(normal, 1); cutter.Deviation(normal) < width/2 && cutter.Drop(normal) < width/2 {
			break
		}
		result.Rounds++
		opts.Progress.Report(carom.Progress{Stage: "cutting", Done: float64(result.Rounds) / float64(budget), Detail: fmt.Sprint(result.Rounds, " cuts")})
		err = cutter.Cut(ctx, normal, centre)
	}
	if err != nil {
		return result, interrupted(ctx, err)
	}
	return result, fault.NoAnswer("after %d calls to the oracle, no cube of side %g is left: the body is empty or smaller than that", result.BodyCalls, inner)
}

// interrupted turns the end of a context into a run that has not converged.
func interrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil && errors.Is(err, ctx.Err()) {
		return fault.NotConverged("the search was stopped early: %w", context.Cause(ctx))
	}
	return err
}
