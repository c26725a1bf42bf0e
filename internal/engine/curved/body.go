// Package curved is the coordinate walk on a large sparse polytope that a few curved
// constraints cut, such as a limit on total flux.
//
// Writing |v| ≤ t in more variables gives a polytope whose shadow is the body, but
// the shadow of its uniform law is not uniform. So that polytope only lends its
// sparse directions and their scales. The walk moves along their shadows, within
// the constraints themselves: exact chords for sums of abs and for quadrics, and
// slice sampling's shrinkage (Neal, 2003) for any other formula. A line that meets
// no curved constraint costs what it does on a polytope.
package curved

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/engine/frame"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/engine/sweep"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/polytope"
)

// Body is a region in the wall coordinates of its lifted polytope. It is a walk.Kernel.
type Body struct {
	// Readouts give the system's variables.
	Readouts  []polytope.Readout
	Dimension int
	Notes     []string

	// walls are the polytope's, and then one for each further form that the constraints need.
	walls  []polytope.Wall
	limits []limit
	// paths holds the crossings of all lines.
	paths simd.Lines[float64]
	// sweeps lists the visits of each sweep of a cycle. The Tilt of a visit is an index
	// of lines, or negative if only walls are in its way.
	sweeps [][]simd.Visit
	lines  []line
	// sets is the number of vectors of chains in a group.
	sets int
}

// limit says that a total is not positive. The total is a linear part plus the
// sizes, or the squares, of some forms. If there is a formula, it is that instead.
type limit struct {
	kind   kind
	linear polytope.Readout
	forms  []polytope.Readout

	formula *expr.Expr
	used    []int
}

type kind int

const (
	sizes kind = iota
	squares
	formula
)

// suits reports whether a system is of the kind that sparse directions serve:
// a network, with many variables that balances tie together.
func suits(system *polytope.System) bool {
	const many = 64
	balances := 0
	for _, row := range system.Rows {
		if row.Lower == row.Upper {
			balances++
		}
	}
	return len(system.Variables) > many && 4*balances >= len(system.Variables)
}

// New prepares the points of a system that lie in a set, under the options' density.
// It returns nil unless the system is a network, and the set's formulas are proved convex.
func New(ctx context.Context, system *polytope.System, set *convex.Set, options polytope.RoundOptions) (*Body, error) {
	excesses, typed := set.Excesses()
	if !typed || len(excesses) == 0 || !suits(system) || set.Dimension() != len(system.Variables) {
		return nil, nil
	}
	if err := system.Validate(); err != nil {
		return nil, err
	}
	p, err := program.New(system, expr.Linear{}.Expr(""), excesses, options.Threads)
	var fit program.Fit
	if err == nil {
		fit, err = p.Round(ctx, options)
	}
	if errors.Is(err, program.ErrUnsuited) {
		return nil, ctx.Err()
	} else if err != nil {
		return nil, err
	}
	n, rounded := len(system.Variables), fit.Rounded
	b := &Body{Readouts: rounded.Variables[:n:n], Dimension: rounded.Dimension() - (len(rounded.Variables) - n), Notes: rounded.Notes, sets: 1}
	b.walls = untilted(fit)
	l := newLayout(b, rounded, len(system.Rows))
	for _, excess := range excesses {
		b.limits = append(b.limits, l.limit(excess))
	}
	if b.Dimension == 0 {
		return b, nil
	}
	// These moves cost several times what the polytope's do, so they repay the tuning of a longer run.
	const draws = 2000
	f := frame.New(rounded)
	tuning, err := sweep.Tune(ctx, f, draws, options.Threads)
	if err != nil {
		return nil, err
	}
	l.addLines(tuning.Lines, tuning.Orders(f, options.Threads))
	return b, nil
}

// untilted returns a fit's walls under the user's own density.
func untilted(fit program.Fit) []polytope.Wall {
	walls, sizes := slices.Clone(fit.Walls), make([]float64, len(fit.Walls))
	for _, term := range fit.Tilt {
		if v := fit.Variables[term.Variable]; v.Wall >= 0 {
			walls[v.Wall].Slope += term.Coefficient * v.Scale
			sizes[v.Wall] += math.Abs(term.Coefficient * v.Scale)
		}
	}
	for i, size := range sizes {
		if math.Abs(walls[i].Slope) < rounding*size {
			walls[i].Slope = 0
		}
	}
	return walls
}

func (l *layout) limit(excess *expr.Expr) limit {
	if sum, ok := excess.Sizes(); ok {
		return l.limitOfSizes(sum)
	}
	if sum, ok := excess.Quadric(); ok {
		quadric := limit{kind: squares}
		for _, square := range sum.Squares {
			if form := l.readout(square); form.Wall >= 0 {
				quadric.forms = append(quadric.forms, form)
			} else {
				sum.Constant += form.Offset * form.Offset
			}
		}
		quadric.linear = l.readout(sum.Linear)
		return quadric
	}
	return limit{kind: formula, linear: polytope.Readout{Wall: -1}, formula: excess, used: excess.Variables()}
}

// limitOfSizes moves the forms whose signs are known into the linear part, and joins
// those that are in proportion. That leaves few of a model's fluxes as kinks.
func (l *layout) limitOfSizes(sum expr.SumOfSizes) (joint limit) {
	type kink struct {
		wall int
		at   float32
	}
	places := map[kink]int{}
	for _, size := range sum.Sizes {
		form := l.readout(size)
		if sign := l.signOf(form); sign != 0 {
			for _, term := range size.Terms {
				sum.Terms = append(sum.Terms, expr.Term{Variable: term.Variable, Coefficient: sign * term.Coefficient})
			}
			sum.Constant += sign * size.Constant
			continue
		}
		if form.Scale < 0 {
			form.Offset, form.Scale = -form.Offset, -form.Scale
		}
		key := kink{form.Wall, float32(form.Offset / form.Scale)}
		if place, seen := places[key]; seen && isNear(form.Offset/form.Scale, joint.forms[place].Offset/joint.forms[place].Scale) {
			joint.forms[place].Offset += form.Offset
			joint.forms[place].Scale += form.Scale
		} else {
			places[key], joint.forms = len(joint.forms), append(joint.forms, form)
		}
	}
	joint.linear = l.readout(sum.Linear)
	return joint
}

const rounding = 1e-13

func isNear(a, b float64) bool { return math.Abs(a-b) <= rounding*math.Abs(a) }

// signOf returns the sign that a form has within its wall's limits, or 0 if it has both.
func (l *layout) signOf(form polytope.Readout) float64 {
	if form.Wall < 0 || form.Scale == 0 {
		return math.Copysign(1, form.Offset)
	}
	wall, slack := l.walls[form.Wall], rounding*math.Abs(form.Offset)
	first, last := form.Offset+form.Scale*wall.Lower, form.Offset+form.Scale*wall.Upper
	switch {
	case min(first, last) >= -slack:
		return 1
	case max(first, last) <= slack:
		return -1
	default:
		return 0
	}
}
