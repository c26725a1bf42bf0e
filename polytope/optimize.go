package polytope

import (
	"cmp"
	"context"
	"errors"
	"math"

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
	solver, err := s.solve(ctx)
	if err != nil {
		return 0, nil, err
	}
	point = make([]float64, len(s.Variables))
	for j := range point {
		point[j] = plain(solver.Value(j))
	}
	return s.optimum(solver), point, nil
}

// solve returns a solver that holds the optimum.
func (s *System) solve(ctx context.Context) (*simplex.Solver, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	cost, sign := make([]float64, len(s.Variables)), 1.0
	if s.Objective.Maximize {
		sign = -1
	}
	for _, term := range s.Objective.Terms {
		cost[term.Variable] += sign * term.Coefficient
	}
	solver, err := simplex.Minimize(ctx, s.program(), cost)
	if errors.Is(err, simplex.ErrUnbounded) {
		return nil, s.improvesForEver(solver.Ray()[:len(s.Variables)])
	}
	return solver, s.explainEmpty(ctx, err)
}

func (s *System) optimum(solver *simplex.Solver) float64 {
	sum := dd.Of(s.Objective.Constant)
	for _, term := range s.Objective.Terms {
		value := solver.Exact(term.Variable)
		if within := solver.Value(term.Variable); within != value.Hi {
			value = dd.Of(within)
		}
		sum = sum.Add(value.Scale(term.Coefficient))
	}
	return plain(sum.Hi)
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

func (s *System) improvesForEver(direction []float64) *UnboundedError {
	e, largest := &UnboundedError{subject: "the objective is unbounded: it improves for ever"}, 0.0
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
