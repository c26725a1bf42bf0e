package optimize

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
)

// Minimize finds the least value of an objective over a convex region.
//
// Cutting needs the fewest calls where the objective has a gradient and the body a
// separation oracle: it then asks about one point a round, and the region may be
// unbounded. From values or membership alone, the walks themselves ask.
//
// An empty region, or an objective with no least value, is an error that matches
// carom.ErrNoAnswer. A search that is stopped returns its best point so far.
func Minimize(ctx context.Context, region body.Region, objective body.Function, opts Options) (Result, error) {
	s, err := newSearch(region, objective, opts)
	if err != nil {
		return Result{}, err
	}
	if opts.Method != Annealing {
		err = s.cut(ctx)
	}
	if opts.Method == Annealing || opts.Method == "" && errors.Is(err, errNotConvex) {
		err = s.anneal(ctx)
	}
	if s.atPole() {
		err = fault.NoAnswer("the objective is unbounded: it falls to −Inf at a point of the region")
	}
	s.result.BodyCalls, s.result.ObjectiveCalls = s.bodyCalls.Load(), s.result.ObjectiveCalls+s.objectiveCalls.Load()
	return s.result, interrupted(ctx, err)
}

var errNotConvex = fault.Invalid("the objective is not convex, or not finite, on the region; cutting cannot minimise it, but annealing can")

// search is one call of Minimize.
type search struct {
	*rounding.Problem
	opts Options
	// objective is in the user's coordinates, as is plain, which counts no calls.
	objective *convex.Function
	plain     body.Function
	result    Result
	// chart is the rounded region, once a method has needed it.
	chart *rounding.Chart

	bodyCalls, objectiveCalls atomic.Int64
}

func newSearch(region body.Region, objective body.Function, opts Options) (*search, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	if objective.Value == nil || region.LogDensity.Value != nil {
		return nil, fault.Invalid("minimising takes an objective, and no density")
	}
	problem, err := rounding.NewProblem(region, opts.settings())
	if err != nil {
		return nil, err
	}
	s := &search{Problem: problem, opts: opts, plain: objective, result: Result{Value: math.Inf(1), Gap: math.Inf(1), Guarantee: None}}
	s.Body = s.Body.Counted(&s.bodyCalls)
	counted := convex.Definition(objective)
	counted.Value = func(x []float64) float64 {
		s.objectiveCalls.Add(1)
		return objective.Value(x)
	}
	if objective.Gradient != nil {
		counted.Gradient = func(dst, x []float64) {
			s.objectiveCalls.Add(1)
			objective.Gradient(dst, x)
		}
	}
	s.objective, err = convex.NewFunction(counted, s.Body.Dimension())
	return s, err
}

// round makes the rounded region.
func (s *search) round(ctx context.Context) (err error) {
	if s.chart == nil {
		if s.chart, err = s.Round(ctx); err != nil {
			return err
		}
		s.result.Notes = s.chart.Notes
	}
	return nil
}

// offer keeps a point of the region if it is the best so far, and returns its value.
func (s *search) offer(x []float64) float64 {
	value := s.objective.Value(s.Clamp(x))
	if value < s.result.Value {
		s.result.Point, s.result.Value = x, value
	}
	return value
}

// atPole reports whether the objective is −Inf at the best point, or at bounds
// that only rounding keeps it from.
func (s *search) atPole() bool {
	x, moved := slices.Clone(s.result.Point), false
	for i, value := range x {
		for _, bound := range []float64{s.System.Variables[i].Lower, s.System.Variables[i].Upper} {
			if math.Abs(value-bound) < 1e-13*(1+math.Abs(value)) {
				x[i], moved = bound, true
			}
		}
	}
	return math.IsInf(s.result.Value, -1) || moved && math.IsInf(s.objective.Value(x), -1)
}

// settle ends the search of a region that is a single point.
func (s *search) settle(point []float64) error {
	if value := s.offer(point); math.IsNaN(value - value) {
		return fault.NoAnswer("the objective is not finite at the region's only point")
	}
	s.result.Gap, s.result.Guarantee = 0, Certain
	return nil
}
