package markov

import (
	"math"
	"math/cmplx"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/markov/internal/krylov"
)

const (
	// Every eigenvalue is computed up to fewStates, and up to denseStates if Arnoldi fails.
	fewStates   = 200
	denseStates = 1000
	// filterPower is the power of the chain that Arnoldi runs on, which spreads its outer eigenvalues.
	filterPower = 13
	// maxCondition is the largest condition number at which Arnoldi's residual leaves an eigenvalue exact.
	maxCondition = 1000
)

// general finds eigenvalues of a closed class that is not reversible. It works
// on the similar matrix √π·A/√π, which is as near to symmetric as a scaling can make it.
type general struct {
	*block
	root []float64
	// out and in compute the weights of that matrix and of its transpose.
	out, in func() []float64
	// modulus says that the absolute gap is wanted too.
	modulus bool
}

func newGeneral(b *block, modulus bool) *general {
	g := &general{block: b, root: b.root(), modulus: modulus}
	g.out = sync.OnceValue(func() []float64 { return g.scaled(b.Out, false) })
	g.in = sync.OnceValue(func() []float64 { return g.scaled(b.In(), true) })
	return g
}

// forth returns the product with diag(diagonal) plus share times the similar matrix's weights.
func (g *general) forth(diagonal []float64, share float64) func(dst, x []float64) {
	if g.scalable(g.root) {
		return g.similar(diagonal, share, g.root)
	}
	return g.Product(g.threads, diagonal, share, g.out(), g.in())
}

// back returns the transpose of [general.forth].
func (g *general) back(diagonal []float64, share float64) func(dst, x []float64) {
	if g.scalable(g.root) {
		flows := make([]float64, g.Order())
		return func(dst, x []float64) {
			g.MultiplyLeft(g.threads, dst, diagonal, share, floats.MulTo(flows, x, g.root))
			floats.Div(dst, g.root)
		}
	}
	return g.Product(g.threads, diagonal, share, g.in(), g.out())
}

// scaled returns the similar matrix's weights, or from In those of its transpose.
func (g *general) scaled(weights []float64, transposed bool) []float64 {
	scaled := make([]float64, len(weights))
	for i, root := range g.root {
		for e, j := range g.Edges(i) {
			if transposed {
				scaled[e] = weights[e] * (g.root[j] / root)
			} else {
				scaled[e] = weights[e] * (root / g.root[j])
			}
		}
	}
	return scaled
}

// gaps returns the gaps that some eigenvalues of I − P give, as estimates with no bounds.
func (g *general) gaps(values []complex128) Spectrum {
	s := Spectrum{unknown(), unknown()}
	if len(values) == 0 {
		return s
	}
	gap, absolute := math.Inf(1), math.Inf(1)
	for _, v := range values {
		// This is 1 − |1 − v| without its cancellation.
		gap, absolute = min(gap, real(v)), min(absolute, (2*real(v)-real(v*cmplx.Conj(v)))/(1+cmplx.Abs(1-v)))
	}
	if !g.modulus {
		absolute = gap
	}
	s.Gap.Value, s.AbsoluteGap.Value = max(0, gap), max(0, absolute)
	return s
}

// blurred reports whether an eigenvalue is too small to survive the rounding of a product.
func (g *general) blurred(value complex128) bool { return cmplx.Abs(value) < stiffShare*g.span() }

// sharpened puts the eigenvalues that the inverse gives in the place of blurred ones, and
// reports whether it could.
func (g *general) sharpened(values []complex128) ([]complex128, bool) {
	if !slices.ContainsFunc(values, g.blurred) {
		return values, true
	}
	nearest, sure := g.nearZero()
	if sure = sure && g.sharp; len(nearest) == 0 {
		return values, false
	}
	return append(slices.DeleteFunc(values, g.blurred), nearest...), sure
}

// byFilter runs Arnoldi's method on powers of a large, shallow class.
func (g *general) byFilter() (Spectrum, error) {
	if g.Order() <= fewStates || g.depth > deepGraph {
		return g.gaps(nil), nil
	}
	values, sure := g.outermost(g.products(iterationWork / 3))
	if sure {
		values, sure = g.sharpened(values)
	}
	if sure && g.sharp {
		return g.gaps(values).certain(), g.ctx.Err()
	}
	return g.gaps(values), g.ctx.Err()
}

// outermost finds the eigenvalues that set the gaps, with some products for each, and reports whether it is sure of them.
func (g *general) outermost(products int) (values []complex128, sure bool) {
	if sure = true; g.modulus {
		values, sure = g.filter(1, products)
	}
	// An eigenvalue of P that is the largest in modulus and positive has the largest real part too.
	if !g.modulus || !sure || imag(values[0]) != 0 || real(values[0]) > 1 {
		more, also := g.filter(1/g.span(), products)
		values, sure = append(values, more...), sure && also
	}
	return values, sure
}

// byInverse finds the eigenvalues nearest to zero. Others may have smaller real parts.
func (g *general) byInverse() (Spectrum, error) {
	values, sure := g.nearZero()
	s := g.gaps(values)
	if sure && g.sharp {
		s.Gap.Upper, s.AbsoluteGap.Upper = s.Gap.Value, s.AbsoluteGap.Value
	}
	return s, g.ctx.Err()
}

// byFactorisation finds every eigenvalue, under one scaling and if need be another.
func (g *general) byFactorisation() (Spectrum, error) {
	s := g.factorise(g.out())
	if s.exact() || g.rough && g.sharp {
		return s, g.ctx.Err()
	}
	if weights := g.balancedWeights(); weights != nil {
		other := g.factorise(weights)
		s = Spectrum{narrower(s.Gap, other.Gap), narrower(s.AbsoluteGap, other.AbsoluteGap)}
	}
	return s, g.ctx.Err()
}

func narrower(a, b Bracket) Bracket {
	if b.Upper-b.Lower <= a.Upper-a.Lower {
		return b
	}
	return a
}

// factorise judges the gaps by how far they move when noise is added to the matrix.
func (g *general) factorise(weights []float64) Spectrum {
	values, sure := g.sharpened(g.eigenvalues(weights, 0))
	s := g.gaps(values)
	if !sure || values == nil || g.rough {
		return s
	}
	noise := shake * g.span()
	shaken := slices.DeleteFunc(g.eigenvalues(weights, noise), g.blurred)
	for _, value := range values {
		if g.blurred(value) {
			shaken = append(shaken, value)
		}
	}
	moved := g.gaps(shaken)
	judged := func(gap, other float64) Bracket {
		switch shift := math.Abs(other - gap); {
		case shift <= exactResidual*gap+10*noise:
			return exactly(gap)
		case shift <= looseGap/10*gap:
			return Bracket{Value: gap, Lower: gap - 4*shift, Upper: gap + 4*shift}
		}
		return Bracket{Value: gap, Upper: math.Inf(1)}
	}
	return Spectrum{judged(s.Gap.Value, moved.Gap.Value), judged(s.AbsoluteGap.Value, moved.AbsoluteGap.Value)}
}

// filter finds the eigenvalues of A that are dominant in I − share·A, and reports whether
// the first has converged and is well conditioned.
func (g *general) filter(share float64, products int) (values []complex128, sure bool) {
	n := g.Order()
	stay, scratch := slices.Repeat([]float64{1}, n), make([]float64, n)
	simd.AddScaled64(stay, -share, g.Diagonal)
	// A power spreads the outer eigenvalues, which repays its cost where products are cheap.
	power := filterPower
	if g.dense() {
		power = 1
	}
	powerOf := func(step func(dst, x []float64)) krylov.Operator {
		op := krylov.Operator{Order: n, Known: g.root}
		op.Apply = func(dst, x []float64) {
			// The power is odd, so the last product lands in dst.
			for k, spare := 0, scratch; k < power && g.ctx.Err() == nil; k, x, dst, spare = k+1, dst, spare, dst {
				step(dst, x)
				op.Deflate(dst)
			}
		}
		return op
	}
	pairs := krylov.Dominant(g.ctx, g.threads, powerOf(g.forth(stay, share)), products/power)
	for k, pair := range pairs {
		// A power can give two eigenvalues one image, so each is checked on A itself.
		image := g.image(pair.Vector)
		value := pair.Conjugate().Dot(image)
		found := image.Distance(value, pair.Vector) <= exactResidual*g.span()
		if k == 0 && found && g.rough {
			sure = true
		} else if k == 0 && found {
			left, condition := krylov.Partner(g.ctx, g.threads, powerOf(g.back(stay, share)), pair, products/power)
			// The error of this quotient is the product of the two vectors' errors.
			if sure = condition <= maxCondition; sure {
				value = left.Dot(image) / left.Dot(pair.Vector)
			}
		}
		if k == 0 || found {
			values = append(values, value)
		}
	}
	return values, sure
}

// image returns the product of the similar matrix and x, without its part along the root.
func (g *general) image(x krylov.Vector) krylov.Vector {
	op := krylov.Operator{Order: g.Order(), Known: g.root, Apply: g.similar(g.Diagonal, -1, g.root)}
	if !g.scalable(g.root) {
		op.Apply = func(dst, x []float64) { g.Multiply(g.threads, dst, g.Diagonal, -1, g.out(), x) }
	}
	return op.Times(x)
}

// nearZero finds the eigenvalues of least modulus through the inverse, if elimination fits,
// and reports whether the first is well conditioned.
func (g *general) nearZero() (values []complex128, sure bool) {
	if g.plan() == nil {
		return nil, false
	}
	factors, err := g.plan().Factor(g.ctx, g.threads, g.regular())
	if err != nil {
		return nil, false
	}
	op := krylov.Operator{Order: g.Order(), Known: g.root, Apply: func(dst, x []float64) {
		factors.Solve(floats.DivTo(dst, x, g.root))
		floats.Mul(dst, g.root)
	}}
	products := g.products(iterationWork / 20)
	pairs := krylov.Dominant(g.ctx, g.threads, op, products)
	if len(pairs) == 0 || !pairs[0].Converged() {
		return nil, false
	}
	for _, pair := range pairs {
		values = append(values, 1/pair.Value)
	}
	op.Apply = func(dst, x []float64) {
		factors.SolveLeft(floats.MulTo(dst, x, g.root))
		floats.Div(dst, g.root)
	}
	if g.rough {
		return values, true
	}
	_, condition := krylov.Partner(g.ctx, g.threads, op, pairs[0], products)
	return values, condition <= maxCondition
}

// reversibilized returns the mean of the chain and its reversal. That has the
// same flow across every cut, and its gap is at most the real part of any eigenvalue.
func (g *general) reversibilized() *symmetric {
	out, in, back := make([]float64, g.Entries()), make([]float64, g.Entries()), g.In()
	for i, mass := range g.law {
		for e, j := range g.Edges(i) {
			other := g.law[j]
			out[e], in[e] = (g.Out[e]+back[e]*(other/mass))/2, (back[e]+g.Out[e]*(mass/other))/2
		}
	}
	return &symmetric{block: g.with(g.With(out, in, g.Exit)), root: g.root}
}

// singularSquare bounds from above the square of P's second singular value in the norm weighted by π.
func (g *general) singularSquare(stay []float64) float64 {
	const steps = 150
	middle := make([]float64, g.Order())
	forth, back := g.forth(stay, 1), g.back(stay, 1)
	l := krylov.NewLanczos(krylov.Operator{Order: g.Order(), Known: g.root, Apply: func(dst, x []float64) {
		forth(middle, x)
		back(dst, middle)
	}})
	bound := 1.0
	for l.Steps() < steps && l.Advance(g.ctx) {
		r := l.Largest(1)
		if bound = min(bound, r.Ceiling); r.Residual <= exactResidual*(1-r.Value) {
			return min(bound, r.Value+r.Residual)
		}
	}
	return bound
}

// escapeRate brackets the least eigenvalue of a transient class by Noda's
// iteration. If A·y = 1, that eigenvalue lies between the least and the greatest
// 1/y. Scaling by y and shifting by the least leaves a matrix of the same kind.
func (b *block) escapeRate() (Bracket, error) {
	rate, shift := Bracket{Upper: slices.Min(b.Diagonal)}, 0.0
	ones := slices.Repeat([]float64{1}, b.Order())
	b.plan()
	for rounds := max(8, min(500, b.products(iterationWork/300))); rounds > 0 && !rate.Exact; rounds-- {
		solve, err := b.solver()
		if err != nil {
			break
		}
		y, residual := solve(ones)
		least := 1 / slices.Max(y)
		if !(residual < exactResidual && least > 0) {
			break
		}
		rate.Lower, rate.Upper = shift+least, min(rate.Upper, shift+1/slices.Min(y))
		rate.Exact = rate.Upper-rate.Lower <= max(1e-12, 10*residual, 1e-15*float64(b.Order()))*rate.Upper
		out, in, exit := slices.Clone(b.Out), slices.Clone(b.In()), make([]float64, len(y))
		for i := range y {
			exit[i] = 1/y[i] - least
			for e, j := range b.Edges(i) {
				out[e], in[e] = out[e]*(y[j]/y[i]), in[e]*(y[i]/y[j])
			}
		}
		b, shift = b.with(b.With(out, in, exit)), shift+least
	}
	rate.Value, rate.Exact = rate.Lower, rate.Upper-rate.Lower <= exactResidual*rate.Upper
	return rate, b.ctx.Err()
}
