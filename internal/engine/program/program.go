// Package program solves convex problems that were typed as formulas, through
// sparse linear and quadratic programs.
//
// Squares, abs and max need one program. Any other convex term is replaced by its
// tangents, and each round adds those that the last solution lies under (Kelley's
// cutting-plane method, 1960). Every round's optimum is a lower bound.
package program

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

var (
	// ErrUnsuited says that a problem is not proved convex, or that its tangents do not close in.
	ErrUnsuited = errors.New("the problem needs another method")
	// ErrNoInterior says that no point meets the curved constraints with room to spare.
	ErrNoInterior = fault.NoAnswer("the body is empty: no point meets all its constraints with room to spare\n" +
		"If curved constraints only touch, or hide an equality, put linear ones in their place")
)

const maxRounds = 100

// Program is a convex objective on the points of a system at which no excess is positive.
type Program struct {
	system    *polytope.System
	objective *expr.Expr
	excesses  []*expr.Expr
	threads   int

	lifting *expr.Lifting
	lifted  expr.SumOfSquares
	limits  []expr.Linear // above the excesses
	// curvedLimits says that some of them need tangents.
	curvedLimits bool
	// exactTerms counts the new variables of each limit, unless it needs tangents.
	exactTerms []int
}

// New returns [ErrUnsuited] unless all the formulas are proved convex.
func New(system *polytope.System, objective *expr.Expr, excesses []*expr.Expr, threads int) (*Program, error) {
	for _, e := range append([]*expr.Expr{objective}, excesses...) {
		system = Within(system, e.Domain())
	}
	box, _ := Enclose(system)
	p := &Program{system: system, objective: objective, excesses: excesses, threads: threads, lifting: expr.NewLifting(box)}
	p.exactTerms = make([]int, len(excesses))
	for k, excess := range excesses {
		variables, curved := p.lifting.Variables, p.Curved()
		limit, convex := p.lifting.Above(excess)
		if p.limits = append(p.limits, limit); !convex {
			return nil, ErrUnsuited
		}
		if p.Curved() == curved {
			p.exactTerms[k] = p.lifting.Variables - variables
		}
	}
	var convex bool
	p.curvedLimits = p.Curved() > 0
	if p.lifted, convex = p.lifting.AboveSquares(objective); !convex || math.IsNaN(p.lifted.Constant-p.lifted.Constant) {
		return nil, ErrUnsuited
	}
	return p, nil
}

// Curved returns the number of terms that need tangents.
func (p *Program) Curved() int { return p.lifting.Curved() }

// Solution is a point of the region, and a value that the objective is nowhere below.
type Solution struct {
	Point        []float64
	Value, Floor float64
	Rounds       int
}

// Solve stops when the value is within gap(value, span) of the floor, where span is
// how far it has fallen. With an error it returns the best point so far, if any.
// If no term needs tangents and many points tie, it returns one amid them.
func (p *Program) Solve(ctx context.Context, gap func(value, span float64) float64) (Solution, error) {
	if p.Curved() == 0 {
		x, floor, err := p.relax(ctx, p.lifted, p.limits)
		if err != nil {
			return Solution{}, err
		}
		x = x[:len(p.system.Variables)]
		return Solution{x, p.objective.Eval(x), floor, 1}, nil
	}
	inside, err := p.Inside(ctx)
	if err != nil {
		return Solution{}, err
	}
	best := Solution{Point: inside, Value: p.objective.Eval(inside), Floor: math.Inf(-1)}
	first := best.Value
	err = p.closeIn(ctx, p.lifted, p.limits, inside, func(x []float64, floor float64) bool {
		if p.curvedLimits {
			x = Retreat(inside, x, func(x []float64) bool { return p.excess(x) <= 0 })
		}
		if value := p.objective.Eval(x); value < best.Value {
			best.Point, best.Value = x, value
		}
		best.Floor, best.Rounds = max(best.Floor, floor), best.Rounds+1
		return best.Value-best.Floor <= gap(best.Value, first-best.Floor)
	})
	return best, err
}

// closeIn adds tangents until done is content with a relaxation's solution, or with
// a point that trails the solutions and so keeps off the edges of the domains.
func (p *Program) closeIn(ctx context.Context, objective expr.SumOfSquares, limits []expr.Linear, inside []float64,
	done func(x []float64, floor float64) bool,
) error {
	trailing := slices.Clone(inside)
	p.lifting.Tighten(trailing, trailing)
	for range maxRounds {
		x, floor, err := p.relax(ctx, objective, limits)
		if _, empty := errors.AsType[*polytope.EmptyError](err); empty || ctx.Err() != nil {
			return err
		} else if err != nil {
			return ErrUnsuited
		}
		own := x[:len(inside)]
		if trailing = Between(trailing, own, 0.7); done(own, floor) || math.IsNaN(p.objective.Eval(own)) && done(trailing, floor) {
			return nil
		}
		p.lifting.Tighten(x, trailing)
	}
	return ErrUnsuited
}

// relax solves the program with the tangents that it has so far.
func (p *Program) relax(ctx context.Context, objective expr.SumOfSquares, limits []expr.Linear) (x []float64, floor float64, err error) {
	if len(objective.Squares) == 0 && p.Curved() > 0 {
		system := p.widened(limits)
		system.Objective = polytope.Objective{Terms: Terms(1, objective.Terms), Constant: objective.Constant}
		floor, x, err = system.Optimize(ctx)
		return x, floor, err
	}
	density := &polytope.Density{Slope: Terms(-1, objective.Terms), Constant: -objective.Constant}
	for _, form := range objective.Squares {
		density.Residuals = append(density.Residuals, polytope.Residual{Terms: Terms(math.Sqrt2, form.Terms), Constant: math.Sqrt2 * form.Constant})
	}
	mode, err := p.widened(limits).Mode(ctx, polytope.RoundOptions{Density: density, Threads: p.threads})
	return mode.Point, -mode.LogDensity - mode.Gap, err
}

// widened returns the system with the lifting's variables and rows, and more rows.
func (p *Program) widened(rows []expr.Linear) *polytope.System {
	system := *p.system
	system.Variables, system.Objective = slices.Clone(system.Variables), polytope.Objective{}
	for i := len(system.Variables); i < p.lifting.Variables; i++ {
		name := "(term " + strconv.Itoa(i+1-len(p.system.Variables)) + " of the formula)"
		system.Variables = append(system.Variables, polytope.Variable{Name: name, Lower: math.Inf(-1), Upper: math.Inf(1)})
	}
	return Within(&system, slices.Concat(p.lifting.Rows, rows))
}

// excess returns the greatest excess at x, which is +Inf if one is undefined.
func (p *Program) excess(x []float64) float64 {
	greatest := math.Inf(-1)
	for _, e := range p.excesses {
		if greatest = max(greatest, e.Eval(x)); math.IsNaN(greatest) {
			return math.Inf(1)
		}
	}
	return greatest
}

// Inside returns a point that meets every inequality with room to spare. It lowers
// the greatest excess, until that is negative and half as low as it can be.
func (p *Program) Inside(ctx context.Context) ([]float64, error) {
	shape, err := p.system.Inspect(ctx, polytope.RoundOptions{Threads: p.threads})
	if shape == nil {
		return nil, err
	}
	centre, outside := shape.Point, p.excess(shape.Point)
	if outside < 0 {
		return centre, nil
	}
	if math.IsInf(outside, 1) {
		return nil, ErrUnsuited
	}
	greatest := p.lifting.NewVariable()
	limits := []expr.Linear{expr.Linear{Constant: -1 - outside}.Plus(-1, greatest)}
	for _, limit := range p.limits {
		limits = append(limits, limit.Plus(-1, greatest))
	}
	var inside []float64
	err = p.closeIn(ctx, expr.SumOfSquares{Linear: greatest}, limits, centre, func(x []float64, floor float64) bool {
		const rounding = 1e-11
		if floor > -rounding*min(outside, 1) {
			return true
		}
		if excess := p.excess(x); excess < floor/2 {
			inside = Between(x, centre, excess/(excess-outside)/2)
		}
		return inside != nil
	})
	if err == nil && inside == nil {
		err = ErrNoInterior
	}
	return inside, err
}

// Between returns the point that lies a share of the way from one point to another.
func Between(from, to []float64, share float64) []float64 {
	x := floats.SubTo(make([]float64, len(from)), to, from)
	return floats.AddScaledTo(x, from, share, x)
}

// Retreat returns the last point of a convex set on the way from one inside it to another.
func Retreat(inside, x []float64, contains func([]float64) bool) []float64 {
	if contains(x) {
		return x
	}
	in, out := 0.0, 1.0
	for range 60 {
		if middle := (in + out) / 2; contains(Between(inside, x, middle)) {
			in = middle
		} else {
			out = middle
		}
	}
	return Between(inside, x, in)
}
