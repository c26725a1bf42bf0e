package expr

// Gaussian returns offset − ½ Σ residual², plus another expression unless that is nil.
// It spares a large normal law from being written out as text.
func Gaussian(text string, offset float64, residuals []Linear, plus *Expr) *Expr {
	weights, squares := make([]float64, len(residuals)), make([]*node, len(residuals))
	for k, residual := range residuals {
		weights[k], squares[k] = -0.5, raised(residual.node(), 2)
	}
	root := weightedSum(offset, weights, squares)
	if plus != nil {
		root = sum([]*node{root, plus.root}, []bool{false, false})
	}
	return newExpr(text, root)
}
