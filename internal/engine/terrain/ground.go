package terrain

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/run/random"
)

// Ground is a region, ready for any density.
type Ground struct {
	*rounding.Problem
	// Chart is rounded for the uniform law, and gives the points that all else starts from.
	Chart *rounding.Chart
	// Bounded is false if the region may be unbounded.
	Bounded bool
	// spreads has each variable's standard deviation in the chart.
	spreads []float64
}

// NewGround surveys a problem's region.
func NewGround(ctx context.Context, p *rounding.Problem) (*Ground, error) {
	chart, bounded, err := p.Survey(ctx)
	if err != nil {
		return nil, err
	}
	g := &Ground{Problem: p, Chart: chart, Bounded: bounded}
	for i := range p.System.Variables {
		g.spreads = append(g.spreads, floats.Norm(chart.Map.Row(i, chart.Dimension()), 2))
	}
	return g, nil
}

type role int

const (
	freeForm role = iota
	// The region lies where a wall's form is positive.
	wallForm
	// The density may have a pole where a crease's form is zero.
	creaseForm
)

// form is a linear function of the user's variables that varies in the region.
type form struct {
	expr.Linear
	role role
	name string
	// gradient and central are its slope and its value at the origin of the chart.
	gradient []float64
	central  float64
	// spread is the length of gradient.
	spread float64
	// size is that of its terms, which round-off goes by.
	size float64
	// Near zero the density goes as the form to the power weight − 1. Below floor
	// it cannot be evaluated.
	weight, floor float64
	// twins are other walls in the same plane, as equalities make.
	twins []*form
	// slot, unless it is 0, is the form's place among the [slacks] of a point.
	slot int
}

func (f *form) at(x []float64) float64 {
	total := f.Constant
	for _, term := range f.Terms {
		total += term.Coefficient * x[term.Variable]
	}
	return total
}

// set changes the variable of a form that has only one, to give the form a value.
func (f *form) set(x []float64, value float64) {
	if len(f.Terms) == 1 {
		x[f.Terms[0].Variable] = (value - f.Constant) / f.Terms[0].Coefficient
	}
	for _, twin := range f.twins {
		twin.set(x, value*twin.spread/f.spread)
	}
}

// admits reports whether a point is on the right side of a wall, but for round-off.
// Between tiny variables that is tiny too.
func (f *form) admits(x []float64) bool {
	size := math.Abs(f.Constant)
	for _, term := range f.Terms {
		size += math.Abs(term.Coefficient * x[term.Variable])
	}
	if len(f.Terms) == 1 {
		size = f.size
	}
	return f.at(x) >= -1e-14*size
}

// joinTwins keeps one wall for each plane: if it can, one that the density measures from zero.
func joinTwins(walls []*form, d Density) []*form {
	mix, keys := make([]float64, len(walls[0].gradient)), make(map[*form]float64)
	convex.OnSphere(mix, random.New(0))
	for _, f := range walls {
		keys[f] = (floats.Dot(mix, f.gradient) + f.central) / f.spread
	}
	sorted := slices.SortedStableFunc(slices.Values(walls), func(a, b *form) int { return cmp.Compare(keys[a], keys[b]) })
	joined := make(map[*form]bool)
	for i := 1; i < len(sorted); i++ {
		if kept, next := sorted[i-1], sorted[i]; keys[next]-keys[kept] < 1e-12 {
			if next.isFromZero(d) && !kept.isFromZero(d) {
				kept, next = next, kept
			}
			kept.twins, next.twins = slices.Concat(kept.twins, next.twins, []*form{next}), nil
			joined[next], sorted[i] = true, kept
		}
	}
	return slices.DeleteFunc(walls, func(f *form) bool { return joined[f] })
}

// isFromZero reports whether the form is a variable of the density, which can be tiny.
func (f *form) isFromZero(d Density) bool { return len(f.Terms) == 1 && f.Constant == 0 && d.feels(f) }

// forms returns the walls, those of the variables first, and then the density's
// creases and the variables themselves.
func (g *Ground) forms(d Density) (forms []*form) {
	add := func(linear expr.Linear, r role, name string) {
		if f := g.newForm(linear, r, name); f != nil {
			forms = append(forms, f)
		}
	}
	sides := func(name string, terms []expr.Term, lower, upper float64) {
		negated := slices.Clone(terms)
		for i := range negated {
			negated[i].Coefficient *= -1
		}
		if lower < upper {
			add(expr.Linear{Terms: terms, Constant: -lower}, wallForm, fmt.Sprintf("%s = %v", name, lower))
			add(expr.Linear{Terms: negated, Constant: upper}, wallForm, fmt.Sprintf("%s = %v", name, upper))
		}
	}
	for i, v := range g.System.Variables {
		sides(v.Name, []expr.Term{{Variable: i, Coefficient: 1}}, v.Lower, v.Upper)
	}
	for i, row := range g.System.Rows {
		terms := make([]expr.Term, len(row.Terms))
		for k, term := range row.Terms {
			terms[k] = expr.Term(term)
		}
		sides(fmt.Sprintf("row %d", i+1), terms, row.Lower, row.Upper)
	}
	if forms != nil {
		forms = joinTwins(forms, d)
	}
	for _, formula := range d.formulas {
		for _, crease := range formula.Creases() {
			add(crease, creaseForm, "a plane through the region")
		}
	}
	for i := range g.System.Variables {
		add(expr.Linear{Terms: []expr.Term{{Variable: i, Coefficient: 1}}}, freeForm, "")
	}
	return forms
}

// newForm returns nil for a form that is infinite or does not vary.
func (g *Ground) newForm(linear expr.Linear, r role, name string) *form {
	if !isFinite(linear.Constant) {
		return nil
	}
	toUser, spread := g.Chart.Map, 0.0
	f := &form{Linear: linear, role: r, name: name, gradient: make([]float64, g.Chart.Dimension()), weight: 1, size: math.Abs(linear.Constant)}
	for _, term := range f.Terms {
		floats.AddScaled(f.gradient, term.Coefficient, toUser.Row(term.Variable, len(f.gradient)))
		spread += math.Abs(term.Coefficient) * g.spreads[term.Variable]
		f.size += math.Abs(term.Coefficient * toUser.Offset[term.Variable])
	}
	if f.spread = floats.Norm(f.gradient, 2); f.spread <= 1e-13*spread {
		return nil
	}
	f.central, f.size = f.at(toUser.Offset), f.size+spread
	f.floor = f.coarseFloor()
	return f
}
