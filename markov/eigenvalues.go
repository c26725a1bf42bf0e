package markov

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/run/random"
)

// shake is the size, as a share of a block's span, of the noise that tests how well
// conditioned its eigenvalues are. It is some hundred times the rounding of their method.
const shake = 1e-13

// eigenvalues returns those of the block with the given weights and normal noise of some
// size in every entry, without the zero of a closed class. It is nil if they cannot be found.
func (b *block) eigenvalues(weights []float64, noise float64) []complex128 {
	a := mat.NewDense(b.Order(), b.Order(), nil)
	for i, d := range b.Diagonal {
		for e, j := range b.Edges(i) {
			a.Set(i, int(j), -weights[e])
		}
		a.Set(i, i, d)
	}
	if noise > 0 {
		rng := random.New(0)
		a.Apply(func(_, _ int, x float64) float64 { return x + noise*rng.NormFloat64() }, a)
	}
	// The factorisation cannot be interrupted, so it is left behind if the context ends.
	found := make(chan []complex128, 1)
	go func() {
		defer close(found)
		if eigen := new(mat.Eigen); eigen.Factorize(a, mat.EigenNone) {
			found <- eigen.Values(nil)
		}
	}()
	select {
	case <-b.ctx.Done():
		return nil
	case values := <-found:
		if b.law == nil || values == nil {
			return values
		}
		zero := slices.Index(values, slices.MinFunc(values, func(v, w complex128) int { return cmp.Compare(cmplx.Abs(v), cmplx.Abs(w)) }))
		return slices.Delete(values, max(zero, 0), max(zero, 0)+1)
	}
}

// balancedWeights returns those of the similar matrix D·W/D whose sum is least, or nil if
// elimination does not fit. That scaling takes the drift out of a chain such as a queue
// with batches, and with it the ill conditioning of the slowest eigenvalues. The sum is
// convex in log D, and its Hessian is a graph's Laplacian, so Newton's method finds it.
func (b *block) balancedWeights() []float64 {
	const steps, halvings, settled = 40, 20, 1e-12
	out, in, sums := slices.Clone(b.Out), slices.Clone(b.In()), make([]float64, b.Entries())
	for step := 0; step < steps; step++ {
		if b.plan() == nil {
			return nil
		}
		floats.AddTo(sums, out, in)
		factors, err := b.plan().Factor(b.ctx, b.threads, b.With(sums, sums, make([]float64, b.Order())).Pinned(0))
		if err != nil {
			return nil
		}
		logs := make([]float64, b.Order())
		for i := range logs {
			logs[i] = floats.Sum(b.Row(in, i)) - floats.Sum(b.Row(out, i))
		}
		factors.Solve(logs)
		before, next := floats.Sum(out), b.rescaled(out, logs, 1)
		for k := 0; k < halvings && !(floats.Sum(next) < before); k++ {
			floats.Scale(0.5, logs)
			next = b.rescaled(out, logs, 1)
		}
		if !(floats.Sum(next) < (1-settled)*before) {
			break
		}
		out, in = next, b.rescaled(in, logs, -1)
	}
	return out
}

// rescaled multiplies each weight (i, j) by exp(sign·(logs[i] − logs[j])).
func (b *block) rescaled(weights, logs []float64, sign float64) []float64 {
	scaled := make([]float64, len(weights))
	for i, own := range logs {
		for e, j := range b.Edges(i) {
			if weights[e] > 0 {
				scaled[e] = weights[e] * math.Exp(sign*(own-logs[j]))
			}
		}
	}
	return scaled
}

// eigenvalues returns all those of a small chain by falling real part, or nil if some are
// too ill-conditioned to be known to about six digits.
func (a *analysis) eigenvalues() []complex128 {
	if a.chain.States() > fewStates {
		return nil
	}
	var values []complex128
	for _, class := range a.classes {
		b := a.block(class.States)
		b.balance()
		b.law = class.Stationary
		own := b.steadyEigenvalues()
		if own == nil {
			return nil
		}
		if values = append(values, own...); class.Closed {
			values = append(values, 0)
		}
	}
	for k := range values {
		if values[k] = 0 - values[k]; !a.chain.continuous {
			values[k]++
		}
	}
	slices.SortFunc(values, func(v, w complex128) int { return cmp.Or(cmp.Compare(real(w), real(v)), cmp.Compare(imag(w), imag(v))) })
	return values
}

// steadyEigenvalues returns the block's eigenvalues if noise moves none of them far.
func (b *block) steadyEigenvalues() []complex128 {
	const far = 1e-4
	if b.reversible {
		return b.eigenvalues(b.symmetrized(), 0)
	}
	weights := b.balancedWeights()
	if weights == nil {
		weights = b.Out
	}
	values, shaken := b.eigenvalues(weights, 0), b.eigenvalues(weights, shake*b.span())
	for _, v := range values {
		if !slices.ContainsFunc(shaken, func(w complex128) bool { return cmplx.Abs(v-w) <= far*b.span() }) {
			return nil
		}
	}
	return values
}
