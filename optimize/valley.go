package optimize

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
)

// followValley is for a best point that lies far out, perhaps in a valley that
// bends, as that of (y − x²)² − x does, so that no ray stays in it. It holds the
// farthest variable further out still and minimises over the rest. It reports
// whether the valley's floor goes on falling faster and faster.
func (s *search) followValley(ctx context.Context) (plunges bool) {
	const far, stride = 4, 16
	i := s.farthest()
	place, best, gap := s.result.Point[i], s.result.Value, s.gap()
	if s.isSection || s.result.Approached || math.Abs(place) < far*s.size {
		return false
	}
	switch further := s.section(ctx, i, stride*place); {
	case further < best-gap:
		s.result.Gap, s.result.Guarantee = math.Inf(1), None
		return further-s.section(ctx, i, stride*stride*place) > 0.95*(best-further)
	case further > best+gap || !s.isAnalytic():
	default:
		// An analytic function that is level out here, and not everywhere, is never quite level.
		if nearer := s.section(ctx, i, math.Copysign(s.size, place)); nearer > best+100*gap && !math.IsInf(nearer, 1) {
			direction := make([]float64, len(s.box))
			direction[i] = place
			s.noteApproach("as " + s.describe(direction))
		}
	}
	return false
}

// section returns the least value that is found with one variable held, and offers its point.
func (s *search) section(ctx context.Context, variable int, place float64) float64 {
	system := *s.System
	system.Variables = slices.Clone(system.Variables)
	if v := &system.Variables[variable]; v.Lower <= place && place <= v.Upper {
		v.Lower, v.Upper = place, place
	} else {
		return math.Inf(1)
	}
	objective, box := s.plain, slices.Clone(s.box)
	if box[variable] = interval.Point(place); objective.Formula != nil {
		simplified, _, _ := objective.Formula.Case(box, nil)
		objective = body.Function(convex.Define(simplified))
	}
	inner, err := newSearch(body.Region{System: &system, Body: s.Body}, objective, s.opts)
	if err != nil {
		return math.Inf(1)
	}
	inner.isSection, inner.isCase, inner.Progress = true, s.isCase, nil
	inner.opts.Tolerance, inner.size = s.opts.tolerance()/100, s.size
	_ = inner.solve(ctx) // a section that fails is only no evidence
	if s.count(inner); inner.result.Point == nil {
		return math.Inf(1)
	}
	return s.offer(inner.result.Point)
}

// count adds the calls of a search that served this one.
func (s *search) count(inner *search) {
	found := inner.outcome()
	s.result.BodyCalls, s.result.ObjectiveCalls = s.result.BodyCalls+found.BodyCalls, s.result.ObjectiveCalls+found.ObjectiveCalls
}

func (s *search) isAnalytic() bool {
	formulas, typed := s.Body.Excesses()
	return typed && s.plain.Formula != nil && !slices.ContainsFunc(append(formulas, s.plain.Formula), func(e *expr.Expr) bool { return !e.IsSmooth(s.box) })
}

func (s *search) noteApproach(how string) {
	s.result.Notes = append(slices.Clone(s.result.Notes), "there is no least value: the objective only approaches its limit "+how)
	s.result.Approached = true
}
