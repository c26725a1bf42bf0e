// Package expr compiles the arithmetic that users type, over a list of
// variable names.
//
// An expression has numbers, the constants pi, e and inf, the operators
// + - * / and ^ (a power, also written **; -x^2 is -(x^2)), the functions listed
// in functions.go, and c ? a : b. Comparisons, "and", "or" and not(…) give 0 or 1.
// Comparisons chain, as in 0 <= a - b <= 1.
//
// A variable is written as its name stands, even EX_glc(e), 12DGR120tipp or in.
// Backquotes set off a name that could also be read as a number or a formula.
//
// The functions of any number of arguments also take a loop, as in
// sum(log(w) for w in variables("w*")) or sum((r.y - b*r.x)^2 for r in rows("data.csv")).
// A text of the form @FILE stands for what that file holds.
//
// An expression also tells what holds on a whole box of points: [Expr.Bounds] and
// [Expr.Curvature].
package expr

import (
	"maps"
	"slices"
	"sync"
)

// Expr is a compiled expression. It is safe for concurrent use.
type Expr struct {
	text string
	root *node
	// variables lists those that appear, in order.
	variables func() []int
}

func newExpr(text string, root *node) *Expr {
	return &Expr{text, root, sync.OnceValue(root.variables)}
}

// Parse compiles text. A point x gives names[i] the value x[i].
// Its errors match carom.ErrInvalid and quote the text.
func Parse(text string, names []string) (*Expr, error) { return Files{}.Parse(text, names) }

// Parse is [Parse] for a text that may name files.
func (f Files) Parse(text string, names []string) (*Expr, error) {
	source, tree, err := f.parse(text, names, false)
	if err != nil {
		return nil, err
	}
	root, err := source.compile(tree)
	if err != nil {
		return nil, err
	}
	return newExpr(source.name(), root), nil
}

// String returns the text that was compiled, shortened if it is long.
func (e *Expr) String() string { return e.text }

// Eval returns the value at x, which is NaN outside a function's domain.
func (e *Expr) Eval(x []float64) float64 { return e.root.eval(x) }

// Gradient fills dst with the gradient at x. At a kink, as of abs, max or norm,
// it gives a subgradient.
func (e *Expr) Gradient(dst, x []float64) {
	clear(dst)
	e.root.addGradient(dst, x, 1)
}

// Variables returns the indices of the variables that appear, in order.
func (e *Expr) Variables() []int { return slices.Clone(e.variables()) }

// Size returns the number of operations in one evaluation.
func (e *Expr) Size() (size int) {
	e.root.walk(func(*node) bool {
		size++
		return true
	})
	return size
}

// Excess returns sign·(e − limit), which is not positive on one side of the limit.
func (e *Expr) Excess(sign, limit float64) *Expr {
	return newExpr(e.text, affine(-sign*limit, sign, e.root))
}

func (n *node) variables() []int {
	used := map[int]bool{}
	n.walk(func(n *node) bool {
		if n.kind == variableNode {
			used[n.variable] = true
		}
		return true
	})
	return slices.Sorted(maps.Keys(used))
}

// walk visits n and, if visit returns true, its arguments likewise.
func (n *node) walk(visit func(*node) bool) {
	if visit(n) {
		for _, arg := range n.args {
			arg.walk(visit)
		}
	}
}
