package polytope

import (
	"math"
	"slices"
)

// leastCoupled is the number of coupling rows from which a projection pays.
const leastCoupled = 200

// coupling is a system most of whose inequalities hold variables within multiples of
// one growth rate, as those of a community model do.
type coupling struct {
	*System
	shape *Shape
	// growth keeps one sign. Tied has the value, at the shape's point, of each variable
	// that the equalities make a multiple of it, and 0 for the others.
	growth int
	tied   []float64
	// rows counts the coupling rows.
	rows int
	// Bounds from the size artificial up are left out of the projection, unless their variable is held.
	artificial float64
	held       []bool
}

// findCoupling returns nil for a system of any other kind.
func findCoupling(s *System, shape *Shape) *coupling {
	counts, inequalities := make([]int, len(s.Variables)), 0
	for _, row := range s.Rows {
		if row.Lower == row.Upper {
			continue
		}
		inequalities++
		for _, term := range row.Terms {
			if row.homogeneous() && shape.Varies[term.Variable] {
				counts[term.Variable]++
			}
		}
	}
	if inequalities < leastCoupled {
		return nil
	}
	c := &coupling{System: s, shape: shape, growth: -1, artificial: s.commonBound(math.SmallestNonzeroFloat64), held: make([]bool, len(counts))}
	c.tie(slices.Index(counts, slices.Max(counts)))
	for j, v := range s.Variables {
		if c.held[j] = !shape.Varies[j]; c.tied[j] == 0 {
			continue
		}
		if c.rows += counts[j]; v.Lower >= 0 || v.Upper <= 0 {
			c.growth = j
		}
	}
	if c.growth < 0 || c.rows < max(leastCoupled, inequalities/2+1) {
		return nil
	}
	return c
}

func (row *Row) homogeneous() bool { return withoutScale(row.Lower) && withoutScale(row.Upper) }

func withoutScale(limit float64) bool { return limit == 0 || math.IsInf(limit, 0) }

// tie follows the equalities between two variables from a first one.
func (c *coupling) tie(first int) {
	partners := make([][]Term, len(c.Variables))
	for _, row := range c.Rows {
		if row.Lower != 0 || row.Upper != 0 {
			continue
		}
		if t := c.live(row.Terms); len(t) == 2 {
			for k, term := range t {
				partners[term.Variable] = append(partners[term.Variable], Term{t[1-k].Variable, -term.Coefficient / t[1-k].Coefficient})
			}
		}
	}
	c.tied = make([]float64, len(c.Variables))
	c.tied[first] = c.shape.Point[first]
	for queue := []int{first}; len(queue) > 0 && c.tied[first] != 0; queue = queue[1:] {
		for _, p := range partners[queue[0]] {
			if value := p.Coefficient * c.tied[queue[0]]; c.tied[p.Variable] == 0 && value != 0 {
				c.tied[p.Variable], queue = value, append(queue, p.Variable)
			}
		}
	}
}

// live leaves out the terms that are always zero.
func (c *coupling) live(terms []Term) []Term {
	return slices.DeleteFunc(slices.Clone(terms), func(t Term) bool { return t.Coefficient == 0 || c.dead(t.Variable) })
}

func (c *coupling) dead(j int) bool { return !c.shape.Varies[j] && c.shape.Point[j] == 0 }

// leavesOut takes a variable's upper bound, or minus its lower one.
func (c *coupling) leavesOut(j int, bound float64) bool {
	return !c.held[j] && bound >= c.artificial && !math.IsInf(bound, 0)
}

// projected returns the system of x = σ·v, where σ is a further, last variable that keeps
// the growth constant. Coupling rows become bounds, and a limit b becomes b·σ. It also
// returns the number of those.
func (c *coupling) projected() (image *System, scaled int) {
	n := len(c.Variables)
	image = &System{Variables: append(slices.Clone(c.Variables), Variable{Upper: math.Inf(1)}), KeepRoundOff: true}
	// limit adds the limits that have a scale, and returns the others.
	limit := func(terms []Term, lower, upper float64) (float64, float64) {
		add := func(b, lower, upper float64) {
			image.Rows = append(image.Rows, Row{Terms: append(slices.Clip(terms), Term{n, -b}), Lower: lower, Upper: upper})
			scaled++
		}
		switch {
		case withoutScale(lower):
		case lower == upper:
			add(lower, 0, 0)
			return math.Inf(-1), math.Inf(1)
		default:
			add(lower, 0, math.Inf(1))
			lower = math.Inf(-1)
		}
		if !withoutScale(upper) {
			add(upper, math.Inf(-1), 0)
			upper = math.Inf(1)
		}
		return lower, upper
	}
	for j := range n {
		v := &image.Variables[j]
		if c.leavesOut(j, -v.Lower) {
			v.Lower = math.Inf(-1)
		}
		if c.leavesOut(j, v.Upper) {
			v.Upper = math.Inf(1)
		}
		if c.dead(j) {
			v.Lower, v.Upper = 0, 0
		}
		v.Lower, v.Upper = limit([]Term{{j, 1}}, v.Lower, v.Upper)
	}
	for _, row := range c.Rows {
		terms := c.live(row.Terms)
		if lower, upper := limit(terms, row.Lower, row.Upper); lower == 0 || upper == 0 {
			c.place(image, Row{Name: row.Name, Terms: terms, Lower: lower, Upper: upper})
		}
	}
	image.Variables[c.growth].Lower, image.Variables[c.growth].Upper = c.tied[c.growth], c.tied[c.growth]
	return image, scaled
}

// place adds a homogeneous row to the image: as a bound, if it is an inequality in
// which one term varies there.
func (c *coupling) place(image *System, row Row) {
	var others []Term
	constant := 0.0
	for _, term := range row.Terms {
		if constant += term.Coefficient * c.tied[term.Variable]; c.tied[term.Variable] == 0 {
			others = append(others, term)
		}
	}
	switch {
	case row.Lower == row.Upper || len(others) > 1:
		image.Rows = append(image.Rows, row)
	case len(others) == 1:
		v := &image.Variables[others[0].Variable]
		a, b := (row.Lower-constant)/others[0].Coefficient, (row.Upper-constant)/others[0].Coefficient
		v.Lower, v.Upper = max(v.Lower, min(a, b)), min(v.Upper, max(a, b))
	}
}
