// Package surface measures a rounded polytope's limits in the user's own metric, as
// areas need them. The distance to the plane a·x = b within the affine hull is
// |b − a·x| / ‖Pa‖, where P projects onto the hull's directions.
package surface

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/linprog"
	"github.com/carom-mc/carom/internal/linalg/gaussian"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/polytope"
)

// Limit is one side of a wall, as the user knows it.
type Limit struct {
	// Name is the tightest constraint on that side.
	Name string
	// Distance is from the origin, within the affine hull and in the user's units.
	Distance float64
}

// Limits returns the lower and then the upper limit of each wall of a system's body.
func Limits(system *polytope.System, p *polytope.Rounded) ([]Limit, error) {
	slope, err := newSlopes(system, p)
	if err != nil {
		return nil, err
	}
	limits := slices.Repeat([]Limit{{Distance: math.Inf(1)}}, 2*len(p.Walls))
	add := func(name string, readout polytope.Readout, lower, upper, slope float64) {
		for side, bound := range []float64{lower, upper} {
			relation, place := []string{">=", "<="}[side], 2*readout.Wall+side
			if readout.Scale < 0 {
				place ^= 1
			}
			// Of constraints that coincide, the first gives its name.
			if distance := math.Abs(bound-readout.Offset) / slope; distance < limits[place].Distance*(1-1e-9) {
				limits[place] = Limit{constraintName(name, relation, bound), distance}
			}
		}
	}
	for j, v := range system.Variables {
		if readout := p.Variables[j]; readout.Wall >= 0 {
			add(cmp.Or(v.Name, fmt.Sprint("x", j+1)), readout, v.Lower, v.Upper, slope.ofVariable[j])
		}
	}
	for i, row := range system.Rows {
		if readout := p.Rows[i]; readout.Wall >= 0 {
			add(cmp.Or(row.Name, fmt.Sprint("row ", i+1)), readout, row.Lower, row.Upper, slope.ofRow(row.Terms))
		}
	}
	return limits, nil
}

func constraintName(name, relation string, bound float64) string {
	if strings.ContainsAny(name, "<>") { // a row that is named by its own formula
		return name
	}
	return fmt.Sprintf("%s %s %v", name, relation, bound+0)
}

// slopes gives the length of a linear form's gradient within the affine hull. That
// is its standard deviation under a standard Gaussian on the hull.
type slopes struct {
	ofVariable []float64
	// hull is nil where only fixed variables cut the dimension.
	hull  *gaussian.Sparse
	fixed func(variable int) bool
}

func newSlopes(system *polytope.System, p *polytope.Rounded) (*slopes, error) {
	n := len(p.Variables)
	s := &slopes{ofVariable: slices.Repeat([]float64{1}, n), fixed: func(j int) bool { return p.Variables[j].Wall < 0 }}
	free := n - len(sparse.Where(n, s.fixed))
	if free == p.Dimension() {
		return s, nil
	}
	equalities := sparse.New(n, 0)
	for i, row := range system.Rows {
		if p.Rows[i].Wall >= 0 {
			continue
		}
		if form := s.form(row.Terms); len(form) > 0 {
			for _, j := range slices.Sorted(maps.Keys(form)) {
				equalities.Put(j, form[j])
			}
			equalities.EndRow()
		}
	}
	s.hull = gaussian.NewSparse(equalities)
	if free-len(s.hull.Independent()) != p.Dimension() {
		return nil, fmt.Errorf("the equalities are too nearly dependent to measure areas: %w", linprog.ErrPrecision)
	}
	for j, variance := range s.hull.Variances() {
		s.ofVariable[j] = math.Sqrt(variance)
	}
	return s, nil
}

// form adds up the coefficients of each variable that varies.
func (s *slopes) form(terms []polytope.Term) map[int]float64 {
	form := make(map[int]float64, len(terms))
	for _, term := range terms {
		if !s.fixed(term.Variable) {
			form[term.Variable] += term.Coefficient
		}
	}
	return form
}

func (s *slopes) ofRow(terms []polytope.Term) (length float64) {
	gradient := make([]float64, len(s.ofVariable))
	for j, coefficient := range s.form(terms) {
		gradient[j] = coefficient
	}
	if s.hull != nil {
		projection, _ := s.hull.Mean(gradient, nil)
		for j, value := range projection {
			gradient[j] = value.Hi
		}
	}
	return floats.Norm(gradient, 2)
}
