package polytope

import (
	"cmp"
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Optimize returns the best value of the objective over the body, and a point
// that attains it. It returns an [*EmptyError] if there is no point, and an
// [*UnboundedError] if there is no best; the body itself may be unbounded.
//
// The point is checked in 32-digit arithmetic, so the value is as exact as the
// model's own numbers, whatever their units.
func (s *System) Optimize(ctx context.Context) (value float64, point []float64, err error) {
	if err := s.Validate(); err != nil {
		return 0, nil, err
	}
	// The interior-point method is the faster where the simplex method's factors fill up.
	x, err := s.optimizeBySimplex(ctx, simplex.DenseFill(len(s.Rows)))
	if filled := errors.Is(err, simplex.ErrFill); filled || errors.Is(err, simplex.ErrPrecision) {
		if x, err = s.optimizeFromInside(ctx); filled && errors.Is(err, linprog.ErrPrecision) {
			x, err = s.optimizeBySimplex(ctx, 0)
		}
	}
	if err != nil {
		return 0, nil, err
	}
	point = make([]float64, len(x))
	for j := range point {
		point[j] = plain(x[j].Hi)
	}
	return s.objectiveAt(x), point, nil
}

func (s *System) optimizeBySimplex(ctx context.Context, mostFill int) ([]dd.Float, error) {
	solver, err := s.solve(ctx, mostFill)
	if err != nil {
		return nil, err
	}
	return s.pointOf(solver), nil
}

func (s *System) optimizeFromInside(ctx context.Context) ([]dd.Float, error) {
	p, region, err := s.findHull(ctx, RoundOptions{})
	if err != nil {
		return nil, err
	}
	whole := append(s.cost(), make([]float64, len(p.units)-len(s.Variables))...)
	floats.Mul(whole, p.units)
	cost := sparse.Gather(whole, region.Variables)
	slopes := make([]linprog.Potential, len(cost))
	for j, c := range cost {
		slopes[j].Slope = c
	}
	direction, err := region.Escape(ctx, slopes, true)
	if direction != nil {
		err = p.unboundedError(endlessGain, region, direction)
	}
	if err != nil {
		return nil, err
	}
	best, err := region.Minimize(ctx, cost)
	if err != nil {
		return nil, err
	}
	return p.values(region, best), nil
}

// cost returns the objective as one to minimise.
func (s *System) cost() []float64 {
	cost, sign := make([]float64, len(s.Variables)), 1.0
	if s.Objective.Maximize {
		sign = -1
	}
	for _, term := range s.Objective.Terms {
		cost[term.Variable] += sign * term.Coefficient
	}
	return cost
}

// solve returns a simplex solver that holds the optimum of a valid system.
func (s *System) solve(ctx context.Context, mostFill int) (*simplex.Solver, error) {
	program := s.program()
	program.MostFill = mostFill
	solver, err := simplex.Minimize(ctx, program, s.cost())
	if errors.Is(err, simplex.ErrUnbounded) {
		return nil, s.improvesForEver(solver.Ray()[:len(s.Variables)])
	}
	return solver, s.explainEmpty(ctx, err)
}

func (s *System) pointOf(solver *simplex.Solver) []dd.Float {
	x := make([]dd.Float, len(s.Variables))
	for j := range x {
		x[j] = solver.Exact(j)
	}
	return x
}

func (s *System) objectiveAt(x []dd.Float) float64 {
	return plain(Residual{s.Objective.Terms, s.Objective.Constant}.at(x))
}

// program returns the body for the simplex method: the variables, and then the rows.
func (s *System) program() simplex.Problem {
	p := simplex.Problem{A: s.matrix(s.withoutRoundOff().Rows)}
	for _, v := range s.Variables {
		p.Lower, p.Upper = append(p.Lower, v.Lower), append(p.Upper, v.Upper)
	}
	for _, row := range s.Rows {
		p.Lower, p.Upper = append(p.Lower, row.Lower), append(p.Upper, row.Upper)
	}
	return p
}

// matrix returns the terms of some rows on the system's variables.
func (s *System) matrix(rows []Row) *sparse.Matrix {
	a := sparse.New(len(s.Variables), 0)
	for _, row := range rows {
		putTerms(a, row.Terms)
		a.EndRow()
	}
	return a
}

// explainEmpty turns the simplex method's word that there is no point into the
// constraints that clash. Other errors pass.
func (s *System) explainEmpty(ctx context.Context, err error) error {
	if !errors.Is(err, simplex.ErrInfeasible) {
		return err
	}
	_, _, clash := s.findHull(ctx, RoundOptions{})
	return cmp.Or(clash, simplex.ErrPrecision)
}

const endlessGain = "the objective is unbounded: it improves for ever"

func (s *System) improvesForEver(direction []float64) *UnboundedError {
	e, largest := &UnboundedError{subject: endlessGain}, 0.0
	for _, rate := range direction {
		largest = max(largest, math.Abs(rate))
	}
	for j, rate := range direction {
		if rate != 0 {
			e.Direction = append(e.Direction, Motion{j, s.variableName(j), rate / largest})
		}
	}
	return e
}
