package polytope

import (
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/run/checkpoint"
)

// WithFraction returns a copy of s whose objective must come within a fraction,
// from 0 to 1, of its optimum: it may be worse by (1 − fraction)·|optimum|.
//
// For growth that is the usual "at least 90% of the maximum". The same rule
// lets a cost rise to 110% of its minimum, and keeps the optimum inside the
// body whatever its sign. At 1 the body is the optimal face, and the copy gets
// tighter limits in place of a new row.
func (s *System) WithFraction(ctx context.Context, fraction float64) (*System, error) {
	if err := cmp.Or(s.checkFraction(fraction), s.Validate()); err != nil {
		return nil, err
	}
	if fraction < 1 {
		optimum, _, err := s.Optimize(ctx)
		if err != nil {
			return nil, err
		}
		return s.WithFractionOf(optimum, fraction)
	}
	solver, err := s.solve(ctx, 0)
	if err != nil {
		return nil, err
	}
	optimum := s.objectiveAt(s.pointOf(solver))
	edited, _ := s.nearOptimum(optimum, fraction)
	edited.keepOptimalFace(solver)
	edited.faceAsRow, err = s.WithFractionOf(optimum, fraction)
	return edited, err
}

// AsKeptIn returns the system in the form that a checkpoint was begun with. That is s,
// except for an optimal face in one of release 0.1.0, which wrote it as a row.
func (s *System) AsKeptIn(folder string) *System {
	if s.faceAsRow == nil || folder == "" {
		return s
	}
	for _, setting := range s.faceAsRow.fingerprint(RoundOptions{}) {
		if kept, _ := checkpoint.Recall(folder, setting.Name); strings.HasPrefix(setting.Name, "model's") && kept != setting.Value {
			return s
		}
	}
	return s.faceAsRow
}

// WithFractionOf is [System.WithFraction] for an optimum that was found under
// further constraints. It always adds a row.
func (s *System) WithFractionOf(optimum, fraction float64) (*System, error) {
	if err := s.checkFraction(fraction); err != nil {
		return nil, err
	}
	edited, row := s.nearOptimum(optimum, fraction)
	edited.Rows = append(edited.Rows, row)
	return edited, nil
}

func (s *System) checkFraction(fraction float64) error {
	switch {
	case !(0 <= fraction && fraction <= 1):
		return fault.Invalid("the fraction must lie between 0 and 1, not %v", fraction)
	case len(s.Objective.Terms) == 0:
		return fault.Invalid("the model has no objective; %s", fault.SetLimit)
	}
	return nil
}

// nearOptimum returns a copy of s that notes a fraction, and the row that enforces it.
func (s *System) nearOptimum(optimum, fraction float64) (*System, Row) {
	worst, best := fraction*optimum, "minimum"
	if (optimum > 0) != s.Objective.Maximize {
		worst = (2 - fraction) * optimum
	}
	lower, upper := math.Inf(-1), worst
	if s.Objective.Maximize {
		lower, upper, best = worst, math.Inf(1), "maximum"
	}
	edited := s.editable()
	name := "the objective"
	if terms := s.Objective.Terms; len(terms) == 1 && terms[0].Coefficient == 1 && s.Objective.Constant == 0 {
		name = s.Variables[terms[0].Variable].Name
	}
	edited.noteEdit("fraction %v of the %s, %.7g: %s", fraction, best, optimum, describeLimits(name, lower, upper))
	return edited, Row{
		Name:  "fraction of the optimum",
		Terms: append([]Term(nil), s.Objective.Terms...),
		Lower: lower - s.Objective.Constant,
		Upper: upper - s.Objective.Constant,
	}
}

// keepOptimalFace holds each variable and row that has a price at the optimum to its
// limit there. A row on the objective would say the same only up to its last digit,
// which leaves room wherever a price is tiny, or none at all.
func (s *System) keepOptimalFace(solver *simplex.Solver) {
	for j := range len(s.Variables) + len(s.Rows) {
		if solver.Basic(j) {
			continue
		}
		var lower, upper *float64
		if i := j - len(s.Variables); i >= 0 {
			lower, upper = &s.Rows[i].Lower, &s.Rows[i].Upper
		} else {
			lower, upper = &s.Variables[j].Lower, &s.Variables[j].Upper
		}
		if *lower < *upper && solver.Reduced(j) != 0 {
			*lower, *upper = plain(solver.Value(j)), plain(solver.Value(j))
		}
	}
}
