// Package sheet reads constraints and bounds from spreadsheets.
//
// A sheet of constraints is a table of coefficients, with the variables along
// one side and the constraints along the other. Limits stand in its margins:
//
//	ingredient, min, max, total, protein
//	oats,       0.2,    ,     1,      13
//	nuts,          , 0.3,     1,      21
//	min,           ,    ,     1,      14
//	max,           ,    ,     1,
//
// A constraint may instead have a relation (<=, >= or =) followed by a value.
// A variable with no lower limit is non-negative.
package sheet

import (
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/carom-mc/carom/format/internal/model"
	"github.com/carom-mc/carom/internal/fileio/table"
	"github.com/carom-mc/carom/polytope"
)

type reader struct {
	*model.Builder
	grid
	// top and side hold the role of each column and of each line.
	top, side []role
	// columnOf holds the column of each variable.
	columnOf []int
	// Each of these columns is -1 where there is none.
	lower, upper, relation, value, total int
	hasNames                             bool
	unlimited                            []string
}

// Read reads a sheet of constraints.
func Read(r io.Reader) (*polytope.System, error) {
	t, err := table.Read(r)
	if err != nil {
		return nil, err
	}
	g, err := orient(t)
	if err != nil {
		return nil, err
	}
	s := &reader{Builder: model.New(), grid: g, top: g.headings(), side: g.turn().headings()}
	s.Notes = t.Notes()
	for _, step := range []func() error{s.findColumns, s.readBounds, s.readTotal, s.readLines} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	if len(s.unlimited) > 0 {
		s.Notef("these have no limits, and so constrain nothing: %s", model.Some(s.unlimited))
	}
	return s.Finish()
}

func (s *reader) findColumns() error {
	s.lower, s.upper, s.relation, s.total = -1, -1, s.relationColumn(), -1
	s.value = s.valueColumn()
	s.hasNames = s.top[0] >= ofVariables || s.cell(0, 0) == "" || s.any(func(i int) bool { return s.isText(i, 0) })
	for j, heading := range s.top {
		var err error
		switch {
		case j == 0 && s.hasNames, heading == remark, j == s.relation, j == s.value:
		case heading == lowerLimit:
			err = s.once(&s.lower, j)
		case heading == upperLimit:
			err = s.once(&s.upper, j)
		case heading == total:
			err = s.once(&s.total, j)
		default:
			err = s.addVariable(j)
		}
		if err != nil {
			return err
		}
	}
	if s.value == s.columns() {
		return s.errorf(0, s.relation, "the relations must be followed by the values that they compare with")
	}
	if s.lower < 0 && s.relation < 0 && s.upper < 0 && !slices.Contains(s.side, lowerLimit) && !slices.Contains(s.side, upperLimit) {
		return errors.New(`the sheet has no limits: no heading says "min" or "max", and no cell holds <=, >= or =`)
	}
	return nil
}

// valueColumn returns the column that the relations compare with: the one with a
// heading that says so, or else the one that follows them.
func (s *reader) valueColumn() int {
	if s.relation < 0 {
		return -1
	}
	if next := s.relation + 1; next < s.columns() && s.cell(0, next) == "" && s.top[next] != remark {
		return next // so a variable may be named Value
	}
	for j := s.columns() - 1; j > 0; j-- {
		if slices.Contains([]string{"value", "rhs", "limit", "right hand side"}, strings.Join(table.Words(s.cell(0, j)), " ")) {
			return j
		}
	}
	return s.relation + 1
}

// any reports whether some line below the header passes a test.
func (s *reader) any(test func(i int) bool) bool {
	for i := 1; i < s.lines(); i++ {
		if test(i) {
			return true
		}
	}
	return false
}

func (s *reader) once(column *int, j int) error {
	if *column >= 0 {
		return s.errorf(0, j, "%q says the same as %q; keep one of them", s.cell(0, j), s.cell(0, *column))
	}
	*column = j
	return nil
}

func (s *reader) addVariable(j int) error {
	if _, isComparison := comparisonOf(s.cell(0, max(s.relation, 0))); isComparison && !s.isText(0, j) {
		return s.errorf(0, j, "the sheet must start with a header that names the variables")
	}
	if !s.any(func(i int) bool { return s.cell(i, j) != "" }) {
		return s.errorf(0, j, "%.80q has no limit and no coefficient; give it a min if it is a variable, or else remove it", s.cell(0, j))
	}
	s.Declare(polytope.Variable{Name: s.cell(0, j), Upper: math.Inf(1)})
	s.columnOf = append(s.columnOf, j)
	if s.Err() != nil {
		return s.errorf(0, j, "%w", s.Err())
	}
	return nil
}

// readBounds reads the lines that hold the variables' own limits.
func (s *reader) readBounds() error {
	lowerLine, upperLine := -1, -1
	turned := reader{grid: s.turn()}
	for i, r := range s.side {
		var err error
		if r == lowerLimit && i > 0 {
			err = turned.once(&lowerLine, i)
		} else if r == upperLimit && i > 0 {
			err = turned.once(&upperLine, i)
		}
		if err != nil {
			return err
		}
	}
	var assumed []string
	for k, j := range s.columnOf {
		v := &s.Variables[k]
		var err error
		if v.Lower, v.Upper, err = s.limitsIn(lowerLine, j, upperLine, j, 0); err != nil {
			return err
		}
		if lowerLine < 0 || s.cell(lowerLine, j) == "" {
			assumed = append(assumed, v.Name)
		}
	}
	if len(assumed) > 0 {
		s.Notef("variables with no stated minimum are at least 0: %s", model.Some(assumed))
	}
	return nil
}

// limitsIn reads a lower and an upper limit from two cells, either of which may
// lie off the grid.
func (s *reader) limitsIn(i1, j1, i2, j2 int, blankLower float64) (lower, upper float64, err error) {
	lower, upper = blankLower, math.Inf(1)
	if i1 >= 0 && j1 >= 0 {
		lower, err = s.limit(i1, j1, math.Inf(-1), lower)
	}
	if i2 >= 0 && j2 >= 0 && err == nil {
		upper, err = s.limit(i2, j2, upper, upper)
	}
	return lower, upper, err
}

// readTotal reads a total that is listed among the variables, and limits their sum.
func (s *reader) readTotal() error {
	if s.total < 0 {
		return nil
	}
	if s.total == s.relation-1 && !s.turned {
		s.Notef("the column %q, before the relations, is taken for computed values and left out", s.cell(0, s.total))
		return nil
	}
	for i := 1; i < s.lines(); i++ {
		if r := s.side[i]; s.cell(i, s.total) != "" && r != lowerLimit && r != upperLimit && r != remark {
			return s.errorf(i, s.total, "%q limits the sum of the variables, and takes only a min and a max; "+
				"remove it if it merely adds up the sheet", s.cell(0, s.total))
		}
	}
	lower, upper, err := s.limitsIn(slices.Index(s.side, lowerLimit), s.total, slices.Index(s.side, upperLimit), s.total, math.Inf(-1))
	s.addSum(s.AddRow(s.cell(0, s.total), lower, upper))
	return err
}

func (s *reader) addSum(row int) {
	for k := range s.columnOf {
		s.AddTerm(row, k, 1)
	}
	switch lower, upper := s.Rows[row].Lower, s.Rows[row].Upper; {
	case lower == upper:
		s.Notef("the sum of the variables is %g", lower)
	case math.IsInf(lower, -1) && math.IsInf(upper, 1):
		s.Notef("the sum of the variables has no limit")
	case math.IsInf(lower, -1):
		s.Notef("the sum of the variables is at most %g", upper)
	case math.IsInf(upper, 1):
		s.Notef("the sum of the variables is at least %g", lower)
	default:
		s.Notef("the sum of the variables lies between %g and %g", lower, upper)
	}
}
