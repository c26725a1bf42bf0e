package optimize

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/run/heed"
)

// Minimize finds the least value of an objective over a convex region.
//
// It does most for formulas, from [body.Parse], whose convexity it can prove and
// whose values it can bound. Of other functions, cutting needs the fewest calls
// where the objective has a gradient and the body a separation oracle: it then asks
// about one point a round. From values or membership alone, the walks themselves ask.
//
// An empty region, or an objective that falls without limit, is an error that matches
// carom.ErrNoAnswer. A search that is stopped returns its best point so far.
func Minimize(ctx context.Context, region body.Region, objective body.Function, opts Options) (Result, error) {
	if err := opts.validate(); err != nil {
		return Result{}, err
	}
	if objective.Value == nil || region.LogDensity.Value != nil {
		return Result{}, fault.Invalid("minimising takes an objective, and no density")
	}
	s, err := newSearch(region, objective, opts)
	if err != nil {
		return Result{}, err
	}
	if err = s.Vet(ctx); err == nil {
		err = s.solve(ctx)
	}
	found := s.outcome()
	for _, doubt := range s.Doubts {
		if !slices.Contains(found.Notes, doubt) {
			found.Notes = append(slices.Clone(found.Notes), doubt)
		}
	}
	return found, interrupted(ctx, err)
}

var errNotConvex = fault.Invalid("the objective is not convex, or not finite, on the region; cutting cannot minimise it, but annealing can")

// solve picks the method, and then asks whether what it found is a minimum.
func (s *search) solve(ctx context.Context) error {
	isConvex, err := heed.Do(ctx, func() (bool, error) { return convex.Definition(s.plain).Curvature(s.box).Convex, nil })
	if err != nil {
		return err
	}
	s.proved = isConvex && len(s.Doubts) == 0
	if s.opts.Method == "" && isConvex {
		if err := s.runProgram(ctx); !errors.Is(err, program.ErrUnsuited) {
			return err
		}
	}
	// A formula that only looks convex may have a well that no test meets.
	err = errNotConvex
	if s.opts.Method == Cutting || s.opts.Method == "" && (isConvex || s.plain.Formula == nil) {
		err = s.cut(ctx)
	}
	switch {
	case s.opts.Method == Cutting || !errors.Is(err, errNotConvex):
	case s.plain.Formula != nil && !s.isCase:
		return s.splitAtJumps(ctx)
	default:
		err = s.explore(ctx)
	}
	return s.judge(ctx, err)
}

// runProgram solves a convex formula through linear and quadratic programs, where that is the faster way.
func (s *search) runProgram(ctx context.Context) error {
	excesses, typed := s.Body.Excesses()
	if s.plain.Formula == nil || !typed {
		return program.ErrUnsuited
	}
	if form, linear := s.plain.Formula.Linear(); linear && s.Body.IsSpace() && !s.isCase {
		system := *s.System
		system.Objective.Terms, system.Objective.Constant, system.Objective.Maximize = program.Terms(1, form.Terms), form.Constant, false
		value, point, err := system.Optimize(ctx)
		s.result = Result{Point: point, Value: value, Guarantee: Certain, Method: LinearProgram, Notes: system.NotesWithRoundOff()}
		return err
	}
	p, err := program.New(s.System, s.plain.Formula, excesses, s.Threads)
	if err != nil {
		return err
	}
	// Cutting costs the cube of the dimension for each cut, but nothing for each term.
	const few = 16
	if n := len(s.box); p.Curved() > 0 && (n <= few || p.Curved() > 4*n) {
		return program.ErrUnsuited
	}
	found, err := p.Solve(ctx, s.opts.gap)
	if found.Point == nil {
		return err
	}
	s.result.Point = s.Clamp(found.Point)
	s.result.Value = s.objective.Value(s.result.Point)
	s.result.Method, s.result.Rounds, s.result.Notes = Tangents, found.Rounds, s.System.NotesWithRoundOff()
	if p.Curved() == 0 {
		s.result.Method = QuadraticProgram
	}
	if errors.Is(err, program.ErrUnsuited) || math.IsNaN(s.result.Value) {
		s.result = Result{Value: math.Inf(1), Gap: math.Inf(1), Guarantee: None}
		return program.ErrUnsuited
	}
	s.result.Gap, s.result.Guarantee = max(s.result.Value-found.Floor, 1e-15*math.Abs(s.result.Value)), Certain
	if err == nil && p.Curved() == 0 && s.result.Gap > s.opts.tolerance()*max(math.Abs(s.result.Value), s.slopeScale()) {
		return errUnresolved(s.result.Gap)
	}
	if p.Curved() > 0 {
		return s.judge(ctx, err)
	}
	return err
}

func errUnresolved(gap float64) error {
	return fault.NotConverged("floating-point numbers cannot resolve the minimum to within %.3g", gap)
}

// slopeScale returns how much the objective changes when each variable does by its own size, or 1.
func (s *search) slopeScale() float64 {
	gradient, scale := make([]float64, len(s.box)), 0.0
	s.plain.Formula.Gradient(gradient, s.result.Point)
	for i, x := range s.result.Point {
		scale += math.Abs(x * gradient[i])
	}
	return max(scale, 1)
}
