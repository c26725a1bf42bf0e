package expr

import "slices"

// Terms returns the expressions that this one adds to a constant.
func (e *Expr) Terms() (terms []*Expr) {
	_, weights, args := e.root.summands()
	for i, arg := range args {
		terms = append(terms, newExpr(e.text, affine(0, weights[i], arg)))
	}
	return terms
}

// Polyhedron reports whether the expression is height where some linear forms are all
// negative, and is otherwise zero.
func (e *Expr) Polyhedron() (height float64, forms []Linear, ok bool) {
	offset, height, inner := e.root.single()
	if inner == nil || offset != 0 {
		return 0, nil, false
	}
	forms, ok = inner.halfspaces()
	return height, forms, ok
}

func (n *node) halfspaces() (forms []Linear, ok bool) {
	if n.kind == comparisonNode && n.relation[0] == '<' {
		form, ok := sum(n.args, []bool{false, true}).linear()
		return []Linear{form}, ok && len(form.Terms) > 0
	}
	if n.kind != allNode && n.kind != productNode {
		return nil, false
	}
	for _, arg := range n.args {
		own, ok := arg.halfspaces()
		if !ok {
			return nil, false
		}
		forms = slices.Concat(forms, own)
	}
	return forms, true
}
