package expr

import (
	"math"

	"github.com/expr-lang/expr/ast"

	"github.com/carom-mc/carom/internal/fault"
)

// Constraint says that Lower ≤ Expr ≤ Upper. Either limit may be infinite, and
// equal limits make an equality. Constant terms have been moved into the
// limits, and the expression's String is the whole text that was typed.
type Constraint struct {
	*Expr
	Lower, Upper float64
}

// ParseConstraints compiles comparisons that are chained or joined by "and".
// A range such as 0 <= a - b <= 1 is one constraint, and a <= b <= c is two.
// A strict comparison counts as a weak one, since they differ by no volume.
func ParseConstraints(text string, names []string) ([]Constraint, error) {
	return Files{}.ParseConstraints(text, names)
}

// ParseConstraints is [ParseConstraints] for a text that may name files.
func (f Files) ParseConstraints(text string, names []string) ([]Constraint, error) {
	s, tree, err := f.parse(text, names, true)
	if err != nil {
		return nil, err
	}
	s.label = s.name()
	var constraints []Constraint
	var lastRight ast.Node // set after a comparison of a constant with it
	parts, _ := run(tree, "and", "&&")
	for len(parts) > 0 {
		part := parts[0]
		parts = parts[1:]
		if inner, _ := run(part, "and", "&&"); len(inner) > 1 {
			parts = append(inner, parts...)
			continue
		}
		compared, ok := part.(*ast.BinaryNode)
		if !ok || compared.Operator != "<" || s.token(part).word == "!=" {
			return nil, fault.Invalid(`%q is not a constraint: it needs <=, >= or =, and only "and" may join two`, s.name())
		}
		c, constantLeft, constantRight, err := s.constraint(compared)
		if err != nil {
			return nil, err
		}
		if constantRight && compared.Left == lastRight {
			last := &constraints[len(constraints)-1]
			last.Lower, last.Upper = max(last.Lower, c.Lower), min(last.Upper, c.Upper)
		} else {
			constraints = append(constraints, c)
		}
		if lastRight = nil; constantLeft {
			lastRight = compared.Right
		}
	}
	return constraints, nil
}

// constraint compiles one comparison, and says which of its sides is constant.
func (s *source) constraint(compared *ast.BinaryNode) (c Constraint, constantLeft, constantRight bool, err error) {
	left, err := s.compile(compared.Left)
	if err != nil {
		return c, false, false, err
	}
	right, err := s.compile(compared.Right)
	if err != nil {
		return c, false, false, err
	}
	t := s.token(compared)
	constantLeft, constantRight = left.kind == constantNode, right.kind == constantNode
	if constantLeft && constantRight {
		return c, false, false, s.errorAt(t.offset, "neither side has a variable (a name that looks like a number needs backquotes)")
	}
	above, below := t.word[0] != '<', t.word[0] != '>'
	if constantLeft {
		left, right, above, below = right, left, below, above
	}
	value, weights, args := sum([]*node{left, right}, []bool{false, true}).summands()
	c = Constraint{newExpr(s.label, weightedSum(0, weights, args)), math.Inf(-1), math.Inf(1)}
	if above {
		c.Lower = 0 - value
	}
	if below {
		c.Upper = 0 - value
	}
	return c, constantLeft, constantRight, nil
}
