package expr

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

func (s *source) token(tree ast.Node) token { return s.tokens[tree.Location().From/tokenWidth] }

func (s *source) compile(tree ast.Node) (*node, error) { return s.compileAt(tree, 0) }

func (s *source) compileAt(tree ast.Node, depth int) (*node, error) {
	t := s.token(tree)
	if _, isChoice := tree.(*ast.ConditionalNode); isChoice {
		t = token{offset: t.offset} // it has the place of its condition's first token
	}
	switch s.nodes++; {
	// A chain of comparisons repeats its middle terms, so nested ones double in size.
	case depth > maxNesting, len(s.bound) == 0 && s.nodes > 100_000+4*len(s.tokens):
		return nil, s.tooDeep()
	case s.nodes > maxNodes:
		return nil, s.tooLarge()
	case t.isItem:
		return s.compileItem(t)
	case t.loop != nil:
		return nil, s.errorAt(t.offset, `this "for" is out of place`)
	case t.operand != nil:
		return t.operand, nil
	}
	operands, build := s.split(tree)
	args, err := s.compileOperands(tree, operands, depth)
	if err != nil {
		return nil, err
	}
	if f, ok := functions[t.word]; ok && f.arity > 0 && len(args) != f.arity {
		return nil, s.errorAt(t.offset, "%s takes %d argument(s), not %d", t.word, f.arity, len(args))
	}
	n := build(args)
	if math.IsNaN(n.value) || slices.ContainsFunc(n.weights, func(w float64) bool { return math.IsNaN(w - w) }) {
		return nil, s.errorAt(t.offset, "this has no value%s; is there a division by zero?", s.place())
	}
	return n, nil
}

func (s *source) compileOperands(tree ast.Node, operands []ast.Node, depth int) (args []*node, err error) {
	if call, ok := tree.(*ast.CallNode); ok && s.token(operands[len(operands)-1]).loop != nil {
		return s.compileLoop(call, s.token(operands[len(operands)-1]).loop, depth)
	}
	args = make([]*node, len(operands))
	for i, operand := range operands {
		if args[i], err = s.compileAt(operand, depth+1); err != nil {
			return nil, err
		}
	}
	return args, nil
}

// split returns the operands of a tree's root and the function that joins them.
func (s *source) split(tree ast.Node) ([]ast.Node, func([]*node) *node) {
	switch tree := tree.(type) {
	case *ast.UnaryNode:
		return []ast.Node{tree.Node}, func(args []*node) *node { return sum(args, []bool{tree.Operator == "-"}) }
	case *ast.ConditionalNode:
		return []ast.Node{tree.Cond, tree.Exp1, tree.Exp2}, conditional
	case *ast.CallNode:
		return tree.Arguments, functions[s.token(tree).word].build
	case *ast.BinaryNode:
		return s.splitBinary(tree)
	default:
		return nil, func([]*node) *node { return constant(math.NaN()) }
	}
}

func (s *source) splitBinary(tree *ast.BinaryNode) ([]ast.Node, func([]*node) *node) {
	switch tree.Operator {
	case "+", "-":
		operands, negated := run(tree, "+", "-")
		return operands, func(args []*node) *node { return sum(args, negated) }
	case "*", "/":
		operands, inverted := run(tree, "*", "/")
		return operands, func(args []*node) *node { return product(args, inverted) }
	case "and", "&&":
		operands, _ := run(tree, "and", "&&")
		return operands, all
	case "or":
		operands, _ := run(tree, "or", "or")
		return operands, anyOf
	case "^":
		return []ast.Node{tree.Left, tree.Right}, power
	default:
		return []ast.Node{tree.Left, tree.Right}, comparison(s.token(tree).word)
	}
}

// run flattens a run of two operators of one precedence, such as a + b - c, so
// that a long sum is not a deep one. It marks the operands after the second.
func run(tree ast.Node, first, second string) (operands []ast.Node, marked []bool) {
	for {
		binary, ok := tree.(*ast.BinaryNode)
		if !ok || binary.Operator != first && binary.Operator != second {
			break
		}
		operands, marked = append(operands, binary.Right), append(marked, binary.Operator == second)
		tree = binary.Left
	}
	operands, marked = append(operands, tree), append(marked, false)
	slices.Reverse(operands)
	slices.Reverse(marked)
	return operands, marked
}
