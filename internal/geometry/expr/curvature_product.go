package expr

import (
	"math"
	"slices"
)

// factors returns n as a weight times a product.
func (n *node) factors() (weight float64, factors []*node) {
	if offset, weight, inner := n.single(); inner != nil && inner != n && offset == 0 {
		innerWeight, factors := inner.factors()
		return weight * innerWeight, factors
	}
	if n.kind != productNode {
		return 1, []*node{n}
	}
	leftWeight, left := n.args[0].factors()
	rightWeight, right := n.args[1].factors()
	return leftWeight * rightWeight, append(left, right...)
}

// productFacts adds to f, which has the range of the product n.
func (p *prover) productFacts(f facts, n *node) facts {
	weight, factors := n.factors()
	factors = slices.DeleteFunc(factors, func(factor *node) bool {
		known := p.prove(factor)
		if known.IsPoint() {
			weight *= known.Lo
		}
		return known.IsPoint()
	})
	if len(factors) == 0 || weight == 0 || math.IsNaN(weight-weight) {
		return f
	}
	if len(factors) == 1 {
		return p.prove(factors[0]).scaled(weight)
	}
	product := p.monomialFacts(unknown(f.Scale(math.Copysign(1, weight))), factors)
	if len(factors) == 2 {
		product = p.pairFacts(p.pairFacts(product, factors[0], factors[1]), factors[1], factors[0])
	}
	return product.closed().scaled(math.Copysign(1, weight))
}

// monomialFacts knows products of powers: a geometric mean of concave functions
// is concave, and uᵖ/vᵈ is a convex function to the power p − d, if u is convex and v concave.
func (p *prover) monomialFacts(f facts, factors []*node) facts {
	f.degree, f.logConcave = 0, true
	logConvex, numerators, root := true, 0, 0.0
	for _, factor := range factors {
		known := p.prove(factor)
		f.degree, f.logConcave = f.degree+known.degree, f.logConcave && known.logConcave
		logConvex = logConvex && math.IsInf(known.root, 1)
		if q := factor.exponent(); q < 0 {
			root += q * p.prove(factor.args[0]).degree
		} else {
			numerators, root = numerators+1, root+known.root
		}
	}
	if logConvex {
		f.root = math.Inf(1)
	} else if numerators == 1 && root > 0 {
		f.root = root
	}
	return f
}

// pairFacts knows the ratio of a convex function to a concave one, and the entropies a·log(a) and a·log(a/b).
func (p *prover) pairFacts(f facts, first, second *node) facts {
	a := p.prove(first)
	switch {
	case second.exponent() == -1:
		if b := p.prove(second.args[0]); b.Lo >= 0 {
			f.Quasiconvex = f.Quasiconvex || a.Convex && (b.Affine() || a.Lo >= 0 && b.Concave)
			f.Quasiconcave = f.Quasiconcave || a.Concave && (b.Affine() || a.Lo >= 0 && b.Convex)
		}
	case second.kind == curveNode && second.curve.isLogarithm && a.Affine():
		weight, parts := second.args[0].factors()
		if len(parts) > 2 || weight <= 0 {
			break
		}
		top, bottom := parts[0], parts[len(parts)-1]
		if len(parts) == 1 {
			f.Convex = f.Convex || top.equals(first)
		} else if bottom.exponent() == -1 {
			below, above := p.prove(bottom.args[0]), p.prove(top)
			f.Convex = f.Convex || top.equals(first) && below.Concave && below.Lo >= 0
			f.Concave = f.Concave || bottom.args[0].equals(first) && above.Concave && a.Lo >= 0
		}
	}
	return f
}
