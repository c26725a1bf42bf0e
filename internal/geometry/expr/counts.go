package expr

import (
	"cmp"
	"math"
	"slices"
)

// isCount reports whether n is a weighted sum of several conditions.
func (n *node) isCount() bool {
	return n.kind == sumNode && len(n.args) > 1 && !slices.ContainsFunc(n.args, func(arg *node) bool { return arg.height() == 0 })
}

// height returns what a condition is worth where it holds, as 7 is for c ? 7 : 0. It is 0 for any other node.
func (n *node) height() float64 {
	if n.kind == choiceNode && n.args[1].isConstant() && n.args[2].isZero() {
		return n.args[1].value
	}
	return indicator(n.isCondition())
}

// countMargins is margins for a comparison of a count.
func (n *node) countMargins(holds bool) []margin {
	over := n.switching()
	under := affine(0, -1, over)
	switch {
	case n.relation[0] == '<' && holds:
		return []margin{under.reaching(n.relation == "<=")}
	case n.relation[0] == '<':
		return []margin{over.reaching(n.relation == "<")}
	case holds == (n.relation == "=="):
		return []margin{both(under.reaching(true), over.reaching(true))}
	default:
		return []margin{under.reaching(false), over.reaching(false)}
	}
}

// reaching returns the margin by which a count is over zero or, if orEqual, not under it.
// The count itself gives no hint of the way there, so this adds up the shortfalls of the
// conditions that are nearest to making it up.
func (n *node) reaching(orEqual bool) margin {
	type gap struct{ shortfall, weight float64 }
	least, ways, weights := n.value, make([][]margin, len(n.args)), make([]float64, len(n.args))
	for i, condition := range n.args {
		if weights[i] = n.weights[i] * condition.height(); condition.kind == choiceNode {
			condition = condition.args[0]
		}
		least, ways[i] = least+min(weights[i], 0), condition.margins(weights[i] > 0)
	}
	return func(x []float64) float64 {
		gaps := make([]gap, 0, 32)
		for i, own := range ways {
			gaps = append(gaps, gap{-best(own, x), math.Abs(weights[i])})
		}
		slices.SortFunc(gaps, func(a, b gap) int { return cmp.Compare(a.shortfall, b.shortfall) })
		count, total := least, math.Inf(-1)
		for _, g := range gaps {
			if count > 0 || orEqual && count == 0 {
				break
			}
			count, total = count+g.weight, max(total, 0)+g.shortfall
		}
		return -total
	}
}
