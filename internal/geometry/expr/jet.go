package expr

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/interval"
)

// jet holds the ranges of a function and of its first two derivatives by one variable.
type jet struct{ value, slope, bend span }

func (j jet) isFlat() bool { return j.slope == nothing && j.bend == nothing }

func (j jet) plus(weight float64, k jet) jet {
	return jet{j.value.Add(k.value.Scale(weight)), j.slope.Add(k.slope.Scale(weight)), j.bend.Add(k.bend.Scale(weight))}
}

func (j jet) times(k jet) jet {
	return jet{
		j.value.Mul(k.value),
		j.slope.Mul(k.value).Add(j.value.Mul(k.slope)),
		j.bend.Mul(k.value).Add(j.slope.Mul(k.slope).Scale(2)).Add(j.value.Mul(k.bend)),
	}
}

// through is the chain rule.
func (j jet) through(c *curve) jet {
	value := c.image(j.value)
	if j.isFlat() {
		return jet{value: value}
	}
	if value.Gaps {
		return rough(value)
	}
	inside := j.value.Meet(c.domain)
	slopes := c.slopes(inside)
	return jet{value, slopes.Mul(j.slope), c.bends(inside).Mul(j.slope.Square()).Add(slopes.Mul(j.bend))}
}

// rough is the jet of a function that may jump.
func rough(value span) jet { return jet{value, everywhere, everywhere} }

func (n *node) jet(box interval.Box, by int) jet {
	switch n.kind {
	case constantNode:
		return jet{value: interval.Point(n.value)}
	case variableNode:
		return jet{value: box[n.variable], slope: interval.Point(indicator(n.variable == by))}
	case sumNode:
		total := jet{value: interval.Point(n.value)}
		for i, arg := range n.args {
			total = total.plus(n.weights[i], arg.jet(box, by))
		}
		return total
	case productNode:
		return n.args[0].jet(box, by).times(n.args[1].jet(box, by))
	case curveNode:
		return n.args[0].jet(box, by).through(n.curve)
	}
	args := make([]jet, len(n.args))
	for i, arg := range n.args {
		args[i] = arg.jet(box, by)
	}
	value := n.join(func(i int) span { return args[i].value })
	switch {
	case value.IsPoint() || !slices.ContainsFunc(args, func(j jet) bool { return !j.isFlat() }):
		return jet{value: value}
	case value.Gaps:
		return rough(value)
	}
	j := n.derivatives(value, args)
	j.value = value
	return j
}

// derivatives returns the slope and bend of a function of several arguments, whose range is known.
func (n *node) derivatives(value span, args []jet) jet {
	switch n.kind {
	case powerNode:
		return args[0].through(logCurve).times(args[1]).through(expCurve)
	case angleNode:
		if y, x := args[0], args[1]; !crossesCut(y.value, x.value) {
			spin := x.value.Mul(y.slope).Sub(y.value.Mul(x.slope))
			return jet{slope: spin.Mul(reciprocalCurve.image(x.value.Square().Add(y.value.Square()))), bend: everywhere}
		}
	case maxNode:
		return greatestJet(value, args)
	case normNode:
		var squares jet
		speed := 0.0
		for _, arg := range args {
			squares, speed = squares.plus(1, arg.through(squareCurve)), math.Hypot(speed, arg.slope.Abs().Hi)
		}
		j := squares.through(rootCurve)
		return jet{slope: j.slope.Meet(interval.Of(-speed, speed).Scale(1 + 1e-14)), bend: j.bend}
	case logSumExpNode:
		return logSumExpJet(value, args)
	case choiceNode:
		switch test := truth(args[0].value); {
		case test.IsPoint():
			return args[2-int(test.Lo)]
		case args[0].isFlat():
			return jet{slope: args[1].slope.Hull(args[2].slope), bend: args[1].bend.Hull(args[2].bend)}
		}
	}
	return rough(value)
}

func greatestJet(value span, args []jet) jet {
	contenders := slices.DeleteFunc(args, func(j jet) bool { return j.value.Hi < value.Lo })
	j := contenders[0]
	for _, other := range contenders[1:] {
		j.slope, j.bend = j.slope.Hull(other.slope), interval.Of(min(j.bend.Lo, other.bend.Lo), math.Inf(1))
	}
	return j
}

// logSumExpJet uses that the slope is a mean of the slopes, and the bend a mean
// of the bends plus the variance of the slopes.
func logSumExpJet(value span, args []jet) jet {
	var mean jet
	slopes, bends := args[0].slope, args[0].bend
	for _, arg := range args {
		share := expCurve.image(arg.value.Sub(value))
		share.Lo, share.Hi = min(share.Lo, 1)*(1-1e-14), min(share.Hi*(1+1e-14), 1)
		mean.slope = mean.slope.Add(share.Mul(arg.slope))
		slopes, bends = slopes.Hull(arg.slope), bends.Hull(arg.bend)
	}
	variance := interval.Of(0, slopes.Sub(slopes).Square().Hi/4)
	return jet{slope: either(slopes.Meet(mean.slope).IsEmpty(), slopes, slopes.Meet(mean.slope)), bend: bends.Add(variance)}
}
