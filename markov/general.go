package markov

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/markov/internal/krylov"
)

const (
	// Every eigenvalue is computed up to fewStates, and up to denseStates if Arnoldi fails.
	fewStates   = 200
	denseStates = 1000
	// filterPower is the power of the chain that Arnoldi runs on, which spreads its outer eigenvalues.
	filterPower = 13
)

// general finds eigenvalues of a closed class that is not reversible. It works
// on the similar matrix √π·A/√π, which is as near to symmetric as a scaling can make it.
type general struct {
	*block
	// out and in are the weights of that matrix and of its transpose.
	root, out, in []float64
	// certain is set once a search has returned eigenvalues rather than estimates.
	certain bool
}

func newGeneral(b *block) *general {
	g := &general{block: b, root: b.root()}
	g.out, g.in = g.scaled(b.Out, false), g.scaled(b.In, true)
	return g
}

// scaled returns the similar matrix's weights, or from In those of its transpose.
func (g *general) scaled(weights []float64, transposed bool) []float64 {
	scaled := make([]float64, len(weights))
	for i, root := range g.root {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if transposed {
				scaled[e] = weights[e] * (g.root[g.To[e]] / root)
			} else {
				scaled[e] = weights[e] * (root / g.root[g.To[e]])
			}
		}
	}
	return scaled
}

// search returns eigenvalues of I − P, other than its zero. If they are complete,
// they include those of least real part and, if asked, of the largest modulus in P.
func (g *general) search(modulus bool) (values []complex128, complete bool, err error) {
	if g.Order() > fewStates && g.depth <= deepGraph {
		if values, complete, err = g.filter(1 / g.span()); err == nil && modulus {
			more, converged, failure := g.filter(1)
			values, complete, err = append(values, more...), complete && converged, failure
		}
	}
	if !complete && err == nil && g.Order() <= denseStates {
		values = g.eigenvalues(g.out)
		complete = values != nil
	}
	blurred := func(value complex128) bool { return cmplx.Abs(value) < stiffShare*g.span() }
	if err != nil || complete && !slices.ContainsFunc(values, blurred) {
		return values, complete, err
	}
	nearest, err := g.nearZero()
	if len(nearest) == 0 {
		return values, false, err
	}
	if g.certain = g.sharp; !complete {
		return nearest, false, nil
	}
	return append(slices.DeleteFunc(values, blurred), nearest...), true, nil
}

// filter finds the eigenvalues of A that are dominant in I − share·A.
func (g *general) filter(share float64) (values []complex128, converged bool, err error) {
	n := g.Order()
	op, stay, scratch := krylov.Operator{Order: n, Known: g.root}, slices.Repeat([]float64{1}, n), make([]float64, n)
	simd.AddScaled64(stay, -share, g.Diagonal)
	step := g.Product(g.threads, stay, share, g.out, g.in)
	op.Apply = func(dst, x []float64) {
		// The power is odd, so the last product lands in dst.
		for k, spare := 0, scratch; k < filterPower; k, x, dst, spare = k+1, dst, spare, dst {
			step(dst, x)
			op.Deflate(dst)
		}
	}
	pairs, err := krylov.Dominant(g.ctx, g.threads, op, g.products(iterationWork/3)/filterPower)
	for k, pair := range pairs {
		// A power can give two eigenvalues one image, so each is checked on A itself.
		value, residual := g.quotient(pair)
		found := residual <= exactResidual*g.span()
		if k == 0 {
			converged = found
		}
		if k == 0 || found {
			values = append(values, value)
		}
	}
	return values, converged, err
}

// quotient returns the Rayleigh quotient of a unit vector, and its residual.
func (g *general) quotient(x krylov.Pair) (value complex128, residual float64) {
	re, im := make([]float64, g.Order()), make([]float64, g.Order())
	g.Multiply(g.threads, re, g.Diagonal, -1, g.out, x.Real)
	g.Multiply(g.threads, im, g.Diagonal, -1, g.out, x.Imag)
	value = complex(simd.Dot64(x.Real, re)+simd.Dot64(x.Imag, im), simd.Dot64(x.Real, im)-simd.Dot64(x.Imag, re))
	for i := range re {
		residual = math.Hypot(residual, cmplx.Abs(complex(re[i], im[i])-value*complex(x.Real[i], x.Imag[i])))
	}
	return value, residual
}

// nearZero finds the eigenvalues of least modulus through the inverse, if elimination fits.
func (g *general) nearZero() (values []complex128, err error) {
	if g.plan() == nil {
		return nil, g.ctx.Err()
	}
	factors, err := g.plan().Factor(g.ctx, g.threads, g.regular())
	if err != nil {
		return nil, g.ctx.Err() // any other failure leaves the eigenvalues unknown
	}
	op := krylov.Operator{Order: g.Order(), Known: g.root, Apply: func(dst, x []float64) {
		factors.Solve(floats.DivTo(dst, x, g.root))
		floats.Mul(dst, g.root)
	}}
	pairs, err := krylov.Dominant(g.ctx, g.threads, op, g.products(iterationWork/20))
	for _, pair := range pairs {
		if pair.Converged() && pairs[0].Converged() {
			values = append(values, 1/pair.Value)
		}
	}
	return values, err
}

// reversibilized returns the mean of the chain and its reversal. That has the
// same flow across every cut, and its gap is at most the real part of any eigenvalue.
func (g *general) reversibilized() *symmetric {
	out, in := make([]float64, len(g.To)), make([]float64, len(g.To))
	for i, mass := range g.law {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			other := g.law[g.To[e]]
			out[e], in[e] = (g.Out[e]+g.In[e]*(other/mass))/2, (g.In[e]+g.Out[e]*(mass/other))/2
		}
	}
	return &symmetric{block: g.with(g.With(out, in, g.Exit)), root: g.root}
}

// singularSquare bounds from above the square of P's second singular value in the norm weighted by π.
func (g *general) singularSquare(stay []float64) float64 {
	const steps = 150
	middle := make([]float64, g.Order())
	forth, back := g.Product(g.threads, stay, 1, g.out, g.in), g.Product(g.threads, stay, 1, g.in, g.out)
	l := krylov.NewLanczos(krylov.Operator{Order: g.Order(), Known: g.root, Apply: func(dst, x []float64) {
		forth(middle, x)
		back(dst, middle)
	}})
	bound := 1.0
	for l.Steps() < steps && g.ctx.Err() == nil && l.Advance() {
		r := l.Largest(1)
		if bound = min(bound, r.Ceiling(0)); r.Residual <= exactResidual*(1-r.Value) {
			return min(bound, r.Value+r.Residual)
		}
	}
	return bound
}

// eigenvalues returns those of the block with the given weights, without the
// zero of a closed class, or nil if they cannot be found.
func (b *block) eigenvalues(weights []float64) []complex128 {
	a := mat.NewDense(b.Order(), b.Order(), nil)
	for i, d := range b.Diagonal {
		a.Set(i, i, d)
		for e := b.Start[i]; e < b.Start[i+1]; e++ {
			a.Set(i, int(b.To[e]), -weights[e])
		}
	}
	var eigen mat.Eigen
	if !eigen.Factorize(a, mat.EigenNone) {
		return nil
	}
	values := eigen.Values(nil)
	if b.law == nil {
		return values
	}
	zero := 0
	for k, value := range values {
		if cmplx.Abs(value) < cmplx.Abs(values[zero]) {
			zero = k
		}
	}
	return slices.Delete(values, zero, zero+1)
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
		out, in, exit := make([]float64, len(b.To)), make([]float64, len(b.To)), make([]float64, len(y))
		for i := range y {
			exit[i] = 1/y[i] - least
			for e := b.Start[i]; e < b.Start[i+1]; e++ {
				out[e], in[e] = b.Out[e]*(y[b.To[e]]/y[i]), b.In[e]*(y[i]/y[b.To[e]])
			}
		}
		b, shift = b.with(b.With(out, in, exit)), shift+least
	}
	rate.Value, rate.Exact = rate.Lower, rate.Upper-rate.Lower <= exactResidual*rate.Upper
	return rate, b.ctx.Err()
}
