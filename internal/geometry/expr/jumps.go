package expr

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

// Side says that a linear form is below zero, at it or above it, as Sign is −1, 0 or 1.
type Side struct {
	Linear
	Sign float64
}

// Jump is a plane across which an expression may jump, as x > 0 does at x = 0.
type Jump struct {
	// Linear is zero on the plane.
	Linear
	// Term is the term of the expression that jumps, and Under a convex function below it.
	Term, Under *Expr
}

func (n *node) jumps() bool {
	return n.kind >= choiceNode || n.kind == curveNode && n.curve.spacing > 0
}

// IsSmooth reports whether e has no kink or jump on a box.
func (e *Expr) IsSmooth(box interval.Box) bool {
	smooth := true
	newCase(box, nil).simplified(e.root).walk(func(n *node) bool {
		smooth = smooth && !n.jumps() && n.kind != maxNode && n.curve != absCurve
		return smooth
	})
	return smooth
}

// Case returns e as it is on the part of a box that lies on the given sides, with
// each choice made that is the same throughout. It also returns a plane for each
// term that may still jump there, and e with those terms replaced by their Under.
func (e *Expr) Case(box interval.Box, sides []Side) (simplified, relaxed *Expr, jumps []Jump) {
	c := newCase(box, sides)
	root := c.simplified(e.root)
	value, weights, terms := root.summands()
	parts := []*node{constant(value)}
	for i, term := range terms {
		part := affine(0, weights[i], term)
		if plane, found := c.plane(term, false); found {
			under := c.under(term, weights[i])
			jumps, part = append(jumps, Jump{plane, newExpr(e.text, part), newExpr(e.text, under)}), under
		}
		parts = append(parts, part)
	}
	return newExpr(e.text, root), newExpr(e.text, sum(parts, make([]bool, len(parts)))), jumps
}

// sideCase is the part of a box that lies on some sides.
type sideCase struct {
	box   interval.Box
	sides []Side
	lines []line
}

func newCase(box interval.Box, sides []Side) *sideCase {
	c := &sideCase{box: box, sides: sides}
	for _, side := range sides {
		c.lines = append(c.lines, lineOfTerms(slices.Clone(side.Terms)))
	}
	return c
}

// rangeOf returns the range of n. An end that a side excludes is drawn in slightly.
func (c *sideCase) rangeOf(n *node) span {
	const rounding, slight = 1e-14, 1e-12
	values := n.bounds(c.box)
	form, linear := n.linear()
	if !linear || len(form.Terms) == 0 || !form.isFinite() {
		return values
	}
	own := lineOfTerms(slices.Clone(form.Terms))
	for i, side := range c.sides {
		if own.with(c.lines[i]).several {
			continue
		}
		ratio := form.Terms[0].Coefficient / side.Terms[0].Coefficient
		edge, size := form.Constant-ratio*side.Constant, math.Abs(form.Constant)+math.Abs(ratio*side.Constant)
		if near := math.Round(2*edge) / 2; math.Abs(edge-near) <= rounding*size {
			edge = near
		}
		switch margin := max(slight*math.Abs(edge), 1e-100); {
		case side.Sign == 0:
			return interval.Point(edge)
		case ratio*side.Sign > 0:
			values.Lo = max(values.Lo, edge+margin)
		default:
			values.Hi = min(values.Hi, edge-margin)
		}
	}
	return interval.Of(values.Lo, max(values.Lo, values.Hi))
}

// switching returns the function at whose zero, or at whose steps, n changes its formula.
func (n *node) switching() *node {
	switch {
	case n.kind == comparisonNode, n.kind == maxNode && len(n.args) == 2:
		return sum(n.args, []bool{false, true})
	case n.kind == choiceNode, n.curve == absCurve, n.kind == curveNode && n.jumps():
		return n.args[0]
	default:
		return nil
	}
}

func (c *sideCase) simplified(n *node) *node {
	if _, linear := n.linear(); linear {
		if values := c.rangeOf(n); values.IsPoint() {
			return constant(values.Lo)
		}
		return n
	}
	args := make([]*node, len(n.args))
	for i, arg := range n.args {
		args[i] = c.simplified(arg)
	}
	if n = n.withArgs(args); n.switching() == nil {
		return n
	}
	values, settled := c.rangeOf(n.switching()), everywhere
	switch {
	case values.Gaps:
	case n.kind == choiceNode && truth(values).IsPoint():
		return n.args[2-int(truth(values).Lo)]
	case n.kind == comparisonNode:
		settled = compared(n.relation, values, nothing)
	case n.kind == curveNode && n.jumps():
		settled = n.curve.image(values)
	case n.kind == choiceNode:
	case values.Lo >= 0:
		return n.args[0]
	case values.Hi <= 0 && n.kind == maxNode:
		return n.args[1]
	case values.Hi <= 0:
		return affine(0, -1, n.args[0])
	}
	if settled.IsPoint() {
		return constant(settled.Lo)
	}
	return n
}

// plane finds where a simplified n may jump. A kink counts if it feeds a jump, as
// in abs(x) > 0, or a root, which makes a cusp of it.
func (c *sideCase) plane(n *node, kinks bool) (Linear, bool) {
	if at := n.switching(); at != nil && (kinks || n.jumps()) {
		if form, linear := at.linear(); linear && len(form.Terms) > 0 && form.isFinite() {
			if n.kind == curveNode && n.jumps() {
				form.Constant -= n.curve.stepIn(c.rangeOf(at))
			}
			return form, true
		}
	}
	for _, arg := range n.args {
		if form, found := c.plane(arg, kinks || n.jumps() || n.exponent() > 0 && n.exponent() < 1); found {
			return form, true
		}
	}
	return Linear{}, false
}

// under returns a convex function below weight·n: for a comparison of linear
// forms the greatest one, and otherwise a constant.
func (c *sideCase) under(n *node, weight float64) *node {
	least := constant(n.bounds(c.box).Scale(weight).Lo)
	if n.kind != comparisonNode || n.relation[0] != '<' {
		return least
	}
	// The term is at its greater value where this is positive.
	excess := affine(0, -math.Copysign(1, weight), n.switching())
	if _, linear := excess.linear(); !linear || !(c.rangeOf(excess).Hi > 0) {
		return least
	}
	return affine(least.value, math.Abs(weight), greatest([]*node{constant(0), affine(0, 1/c.rangeOf(excess).Hi, excess)}))
}

// withArgs builds a node like n on other arguments.
func (n *node) withArgs(args []*node) *node {
	switch n.kind {
	case sumNode:
		parts := []*node{constant(n.value)}
		for i, arg := range args {
			parts = append(parts, affine(0, n.weights[i], arg))
		}
		return sum(parts, make([]bool, len(parts)))
	case productNode:
		if slices.ContainsFunc(args, (*node).isZero) {
			return constant(0)
		}
		if math.IsInf(args[0].value, 0) || math.IsInf(args[1].value, 0) {
			return multiply(args)
		}
		return product(args, []bool{false, false})
	case curveNode:
		return apply(n.curve, args[0])
	case comparisonNode:
		return comparison(n.relation)(args)
	}
	return map[kind]func([]*node) *node{
		powerNode: power, angleNode: angle, maxNode: greatest, normNode: norm, logSumExpNode: logSumExp,
		choiceNode: conditional, allNode: all, anyNode: anyOf,
	}[n.kind](args)
}
