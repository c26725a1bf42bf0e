package expr

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

// Bounds returns a range that holds every value of the expression on a box, in
// about the time of three evaluations. The range has gaps if the expression may be
// undefined on part of the box, and is empty if it is so on all of it. At a pole
// itself, the value is taken to be its limit from within the box.
//
// Where a variable appears more than once the range may be too wide, by an amount
// in proportion to the box's width.
func (e *Expr) Bounds(box interval.Box) interval.Interval { return e.root.bounds(box) }

// TightBounds is Bounds, narrowed by the mean value theorem: on a smooth expression
// the excess falls as the square of the box's width, as branch and bound needs. It
// costs about five times Bounds for each variable, and holds to within rounding.
func (e *Expr) TightBounds(box interval.Box) interval.Interval {
	bounds := e.Bounds(box)
	if bounds.Gaps {
		return bounds
	}
	// The least value is on the face low, within fall of the value at lowCentre; high is for the greatest.
	low, high, lowCentre, highCentre := slices.Clone(box), slices.Clone(box), slices.Clone(box), slices.Clone(box)
	change := nothing
	for _, i := range e.variables() {
		slope, side := e.Slope(box, i), box[i]
		if !slope.IsFinite() {
			return bounds
		}
		if (slope.Lo >= 0 || slope.Hi <= 0) && side.IsFinite() {
			low[i], high[i] = interval.Point(side.Lo), interval.Point(side.Hi)
			if slope.Lo < 0 {
				low[i], high[i] = high[i], low[i]
			}
			lowCentre[i], highCentre[i] = low[i], high[i]
			continue
		}
		middle := interval.Point(side.Middle())
		lowCentre[i], highCentre[i], change = middle, middle, change.Add(slope.Mul(side.Sub(middle)))
	}
	lo := max(e.Bounds(low).Lo, e.Bounds(lowCentre).Add(change).Lo)
	hi := min(e.Bounds(high).Hi, e.Bounds(highCentre).Add(change).Hi)
	if tight := bounds.Meet(interval.Of(min(lo, hi), max(lo, hi))); !tight.IsEmpty() {
		return tight
	}
	return bounds
}

// Slope returns a range that holds the derivative by one variable on a box. It is
// every number if the expression may jump there.
func (e *Expr) Slope(box interval.Box, variable int) interval.Interval {
	return e.root.jet(box, variable).slope
}

// Bend is Slope for the second derivative.
func (e *Expr) Bend(box interval.Box, variable int) interval.Interval {
	return e.root.jet(box, variable).bend
}

func (n *node) bounds(box interval.Box) span {
	switch n.kind {
	case variableNode:
		return box[n.variable]
	case curveNode:
		return n.curve.image(n.args[0].bounds(box))
	default:
		return n.join(func(i int) span { return n.args[i].bounds(box) })
	}
}

// join returns the range of n, given that of each argument. It asks for each at most once.
func (n *node) join(arg func(i int) span) span {
	switch n.kind {
	case sumNode:
		total := interval.Point(n.value)
		for i, weight := range n.weights {
			total = total.Add(arg(i).Scale(weight))
		}
		return total
	case productNode:
		return arg(0).Mul(arg(1))
	case curveNode:
		return n.curve.image(arg(0))
	case powerNode:
		return powerRange(arg(0), arg(1))
	case angleNode:
		return angleRange(arg(0), arg(1))
	case maxNode, normNode, logSumExpNode:
		return n.joinRising(arg)
	case choiceNode:
		switch test := truth(arg(0)); {
		case test.Lo == 1:
			return arg(1)
		case test.Hi == 0:
			return arg(2)
		}
		return arg(1).Hull(arg(2))
	case comparisonNode:
		return compared(n.relation, arg(0), arg(1))
	case allNode, anyNode:
		count := nothing
		for i := range n.args {
			count = count.Add(truth(arg(i)))
		}
		needed := max(1, indicator(n.kind == allNode)*float64(len(n.args)))
		return interval.Of(indicator(count.Lo >= needed), indicator(count.Hi >= needed))
	default:
		return interval.Point(n.value)
	}
}

// joinRising is join for the functions of many arguments that rise with each, or with its size.
func (n *node) joinRising(arg func(i int) span) span {
	top, squares, low, high := interval.Point(math.Inf(-1)), nothing, newLogSum(), newLogSum()
	for i := range n.args {
		a := arg(i)
		if a.IsEmpty() {
			return a
		}
		top = span{Lo: max(top.Lo, a.Lo), Hi: max(top.Hi, a.Hi), Gaps: top.Gaps || a.Gaps}
		switch n.kind {
		case normNode:
			squares = squares.Add(a.Square())
		case logSumExpNode:
			low.add(a.Lo)
			high.add(a.Hi)
		}
	}
	switch n.kind {
	case normNode:
		return squares.Image(math.Sqrt)
	case logSumExpNode:
		top.Lo, top.Hi = low.value(), high.value()
	}
	return top
}

// truth returns the range of a ≠ 0, which holds where a is undefined.
func truth(a span) span {
	return interval.Of(indicator(!a.Holds(0)), indicator(a != nothing))
}

func compared(relation string, a, b span) span {
	always, ever := a.Hi < b.Lo, a.Lo < b.Hi
	switch relation {
	case "<=":
		always, ever = a.Hi <= b.Lo, a.Lo <= b.Hi
	case "==", "!=":
		always, ever = a.IsPoint() && a == b, !a.Meet(b).IsEmpty()
	}
	always, ever = always && !a.Gaps && !b.Gaps, ever && !a.IsEmpty() && !b.IsEmpty()
	if relation == "!=" {
		always, ever = !ever, !always
	}
	return interval.Of(indicator(always), indicator(ever))
}

func powerRange(base, exponent span) span {
	if exponent.IsPoint() && exponent.Lo != 0 {
		return powerCurve(exponent.Lo).image(base)
	}
	if base.Lo < 0 || base.Gaps || exponent.Gaps {
		// A whole exponent takes a negative base, and 1^a and a^0 are 1 for any a.
		return span{Lo: math.Inf(-1), Hi: math.Inf(1), Gaps: true}
	}
	at := func(p float64) span { return base.Abs().Image(func(a float64) float64 { return math.Pow(a, p) }) }
	return at(exponent.Lo).Hull(at(exponent.Hi))
}

// crossesCut reports whether atan2(y, x) may jump, as it does at the origin and to its left.
func crossesCut(y, x span) bool { return y.Holds(0) && x.Lo <= 0 }

func angleRange(y, x span) span {
	if y.IsEmpty() || x.IsEmpty() {
		return interval.Empty()
	}
	at := func(x float64) span { return y.Image(func(y float64) float64 { return math.Atan2(y, x) }) }
	angles := either(crossesCut(y, x), interval.Of(-math.Pi, math.Pi), at(x.Lo).Hull(at(x.Hi)))
	angles.Gaps = y.Gaps || x.Gaps
	return angles
}
