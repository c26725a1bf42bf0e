package sheet

import (
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
)

// readLines reads the constraints and the objective.
func (s *reader) readLines() error {
	for i := 1; i < s.lines(); i++ {
		var err error
		switch r := s.lineRole(i); r {
		case remark:
		case lowerLimit, upperLimit:
			err = s.checkNoLimits(i)
		case integer:
			s.readIntegers(i)
		case maximize, minimize:
			if len(s.Objective.Terms) > 0 {
				return s.errorf(i, 0, "there can be only one objective")
			}
			s.Objective.Maximize = r == maximize
			_, err = s.readTerms(i, model.Objective)
		default:
			err = s.readConstraint(i)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lineRole also knows an objective by a "max" or "min" that has no value beside it.
func (s *reader) lineRole(i int) role {
	if s.relation >= 0 && s.cell(i, s.value) == "" {
		switch r := roleOf(s.cell(i, s.relation)); {
		case strings.ContainsAny(s.cell(i, s.relation), "<>≤≥"):
		case r == upperLimit || r == maximize:
			return maximize
		case r == lowerLimit || r == minimize:
			return minimize
		}
	}
	// A line with limits of its own is a constraint, even one called "units".
	if r := s.side[i]; r == lowerLimit || r == upperLimit || s.checkNoLimits(i) == nil || r == remark && s.turn().holdsOnlyWords(i) {
		return r
	}
	return named
}

func (s *reader) checkNoLimits(i int) error {
	for _, j := range []int{s.lower, s.upper, s.relation, s.value} {
		if j >= 0 && s.cell(i, j) != "" {
			return s.errorf(i, j, "%q holds the variables' limits, so this cell must be empty; rename it if it is a constraint", s.cell(i, 0))
		}
	}
	return nil
}

func (s *reader) readIntegers(i int) {
	for k, j := range s.columnOf {
		if !slices.Contains([]string{"", "0", "no", "n", "false"}, strings.ToLower(s.cell(i, j))) {
			s.MarkInteger(k)
		}
	}
}

func (s *reader) readConstraint(i int) error {
	name := ""
	if s.hasNames {
		name = s.cell(i, 0)
	}
	lower, upper, err := s.limitsOf(i)
	if err != nil {
		return err
	}
	if math.IsInf(lower, -1) && math.IsInf(upper, 1) {
		if name == "" {
			return s.errorf(i, 0, "these numbers have neither a name nor a limit")
		}
		s.unlimited = append(s.unlimited, name)
		return nil
	}
	row := s.AddRow(name, lower, upper)
	switch filled, err := s.readTerms(i, row); {
	case err != nil || filled:
		return err
	case s.side[i] == total:
		s.addSum(row)
		return nil
	}
	return s.errorf(i, 0, "%q has limits but no coefficients", name)
}

// limitsOf returns what a line's min, max and relation allow together.
func (s *reader) limitsOf(i int) (lower, upper float64, err error) {
	lower, upper, err = s.limitsIn(i, s.lower, i, s.upper, math.Inf(-1))
	if err != nil || s.relation < 0 || s.cell(i, s.relation) == "" && s.cell(i, s.value) == "" {
		return lower, upper, err
	}
	comparison, ok := comparisonOf(s.cell(i, s.relation))
	if !ok {
		return 0, 0, s.errorf(i, s.relation, "%q is not <=, >= or =", s.cell(i, s.relation))
	}
	value, err := s.number(i, s.value)
	low, high := comparison.Limits(value)
	return max(lower, low), min(upper, high), err
}

// readTerms adds a line's coefficients to a row, and reports whether it had any.
func (s *reader) readTerms(i, row int) (filled bool, err error) {
	for k, j := range s.columnOf {
		if s.cell(i, j) == "" {
			continue
		}
		x, err := s.number(i, j)
		if err != nil {
			return false, err
		}
		if s.AddTerm(row, k, x); s.Err() != nil {
			return false, s.errorf(i, j, "%w", s.Err())
		}
		filled = true
	}
	return filled, nil
}
