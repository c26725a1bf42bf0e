package optimize

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/body"
	"github.com/carom-mc/carom/internal/engine/program"
	"github.com/carom-mc/carom/internal/engine/rounding"
	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/polytope"
)

// branch is the part of the region that lies on some sides of the objective's jumps.
type branch struct {
	sides []expr.Side
	// floor is a value that the objective is not below there.
	floor float64
}

// cases is branch and bound over the jumps of a formula. A jump such as 2*(x > 0)
// can be least on a face, which has no volume for a walk to find. So the region is
// cut into x < 0, x = 0 and x > 0, on each of which the formula is simpler.
type cases struct {
	*search
	open []branch
	// effort is what may yet be spent, in programs of a small system.
	effort int
	// floor is the least of those of the branches that are done.
	floor float64
	// reached and approached are the least values found on branches, within them and at an edge that they exclude.
	reached, approached float64
}

// searchEffort is the cost of exploring one branch, and casesEffort the allowance for all.
const searchEffort, casesEffort = 150, 6000

// splitAtJumps minimises a formula that is not known to be convex.
func (s *search) splitAtJumps(ctx context.Context) error {
	if _, _, jumps := s.plain.Formula.Case(s.box, nil); len(jumps) == 0 {
		return s.judge(ctx, s.explore(ctx))
	}
	if err := s.findCentre(ctx); err != nil {
		return err
	}
	c := &cases{search: s, open: []branch{{floor: math.Inf(-1)}}, effort: casesEffort, floor: math.Inf(1), reached: math.Inf(1), approached: math.Inf(1)}
	if value := s.offer(slices.Clone(s.centre)); !math.IsNaN(value) {
		s.typical = value
	}
	s.result.Method, s.result.Notes, s.result.Rounds = Cases, s.System.Notes, 0
	for ; len(c.open) > 0 && c.effort > 0; s.result.Rounds++ {
		s.Progress.Report(carom.Progress{Stage: "trying cases", Done: 1 - float64(c.effort)/casesEffort, Detail: fmt.Sprintf("best %.8g", s.result.Value)})
		if err := cmp.Or(c.visit(ctx, c.next()), ctx.Err()); err != nil {
			return err
		}
	}
	for _, left := range c.open {
		c.floor = min(c.floor, left.floor)
	}
	if s.result.Value-c.floor <= s.gap() {
		s.result.Gap, s.result.Guarantee = max(s.result.Value-c.floor, 0), Exhaustive
	} else if err := s.judge(ctx, s.explore(ctx)); err != nil {
		return err
	}
	if !s.result.Approached && c.approached < c.reached-s.gap() && s.result.Value >= c.approached-s.gap() {
		s.noteApproach("at a jump, or far out")
	}
	return nil
}

// next removes the branch to visit: the lowest, or now and then the deepest, which leads to whole solutions.
func (c *cases) next() branch {
	const period = 200
	at := len(c.open) - 1
	for i, b := range c.open {
		if b.floor < c.open[at].floor && c.result.Rounds%period >= period/4 {
			at = i
		}
	}
	chosen := c.open[at]
	c.open = slices.Delete(c.open, at, at+1)
	return chosen
}

func (c *cases) isBeaten(floor float64) bool {
	// Until some branch has been solved, even a tie says whether the least value is reached.
	beaten := floor > c.result.Value+c.gap() || floor >= c.reached-c.gap()/2
	if beaten {
		c.floor = min(c.floor, floor)
	}
	return beaten
}

func (c *cases) visit(ctx context.Context, b branch) error {
	if c.isBeaten(b.floor) {
		return nil
	}
	c.effort -= 1 + (len(c.box)+len(c.rows))/50
	system := c.systemOf(b)
	box, rows := program.Enclose(system)
	if !box.Narrow(rows) {
		return nil
	}
	simplified, relaxed, jumps := c.plain.Formula.Case(box, b.sides)
	if b.floor = max(b.floor, relaxed.Bounds(box).Lo); c.isBeaten(b.floor) {
		return nil
	}
	shape, err := system.Inspect(ctx, polytope.RoundOptions{Threads: c.Threads})
	if shape == nil {
		return ignoreEmpty(err)
	}
	if b.touchesEdge(shape.Point) {
		return nil // nothing is left but an edge that it excludes
	}
	if len(jumps) == 0 {
		return c.solveBranch(ctx, b, system, simplified)
	}
	x := shape.Point
	if p, err := program.New(system, relaxed, nil, c.Threads); err == nil && p.Curved() == 0 {
		if found, err := p.Solve(ctx, nil); err == nil {
			x, b.floor = found.Point, max(b.floor, found.Floor)
		}
	}
	if c.Body.Contains(x) {
		c.offer(x)
	}
	c.split(b, jumps, x)
	return nil
}

// split divides a branch at the jump that its relaxation most understates at x.
func (c *cases) split(b branch, jumps []expr.Jump, x []float64) {
	shortfall := func(j expr.Jump) float64 { return j.Term.Eval(x) - j.Under.Eval(x) }
	worst := slices.MaxFunc(jumps, func(a, b expr.Jump) int { return cmp.Compare(shortfall(a), shortfall(b)) })
	own := math.Copysign(1, worst.At(x))
	for _, sign := range []float64{-own, own, 0} {
		c.open = append(c.open, branch{append(slices.Clone(b.sides), expr.Side{Linear: worst.Linear, Sign: sign}), b.floor})
	}
}

// systemOf returns a branch with its edges.
func (c *cases) systemOf(b branch) *polytope.System {
	var forms []expr.Linear
	for _, side := range b.sides {
		if side.Sign <= 0 {
			forms = append(forms, side.Linear)
		}
		if side.Sign >= 0 {
			forms = append(forms, expr.Linear{}.Plus(-1, side.Linear))
		}
	}
	return program.Within(c.System, forms)
}

// touchesEdge reports whether x is, to within rounding, on a plane that the branch excludes.
func (b branch) touchesEdge(x []float64) bool {
	const rounding = 1e-10
	return slices.ContainsFunc(b.sides, func(side expr.Side) bool {
		return side.Sign != 0 && side.Sign*side.At(x) <= rounding*(math.Abs(side.Constant)+1e-3)
	})
}

// solveBranch minimises over a branch on which the formula has no plane to jump at.
func (c *cases) solveBranch(ctx context.Context, b branch, system *polytope.System, formula *expr.Expr) error {
	s, err := newSearch(body.Region{System: system, Body: c.Body}, body.Function(convex.Define(formula)), c.opts)
	if err != nil {
		return err
	}
	s.isCase, s.isSection, s.opts.Method, s.Progress = true, c.isSection, "", nil
	s.opts.Tolerance = c.opts.tolerance() / 4
	if err = s.Vet(ctx); err == nil {
		err = s.solve(ctx)
	}
	if err == nil {
		err = s.findCentre(ctx)
	}
	found := s.outcome()
	c.count(s)
	if found.Method != QuadraticProgram {
		c.effort -= searchEffort
	}
	if errors.Is(err, carom.ErrNotConverged) && ctx.Err() == nil {
		c.floor = min(c.floor, b.floor)
		return nil
	}
	if err != nil || b.touchesEdge(s.centre) {
		return ignoreEmpty(err)
	}
	if found.Guarantee == Certain || found.Guarantee == Exhaustive {
		b.floor = max(b.floor, found.Value-found.Gap)
	}
	if c.floor = min(c.floor, b.floor); found.Approached || b.touchesEdge(found.Point) {
		c.approached = min(c.approached, found.Value)
	} else {
		c.reached = min(c.reached, found.Value)
	}
	// On an edge, rounding decides which side of the jump a point is on.
	c.offer(slices.Clone(found.Point))
	for share := 1e-15; share < 1e-6; share *= 10 {
		c.offer(program.Between(found.Point, s.centre, share))
	}
	return nil
}

func ignoreEmpty(err error) error {
	if errors.As(err, new(*polytope.EmptyError)) || errors.Is(err, program.ErrNoInterior) || errors.Is(err, rounding.ErrNoInterior) ||
		errors.Is(err, errNowhereFinite) {
		return nil
	}
	return err
}
