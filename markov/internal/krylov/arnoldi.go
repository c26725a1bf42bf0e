package krylov

import (
	"cmp"
	"context"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	// The basis is looked at as it grows from firstSize, since a lone eigenvalue converges early.
	firstSize   = 4
	basisSize   = 36
	keptVectors = 12
	// arnoldiTolerance is the residual, relative to the eigenvalue, at which a pair has converged.
	arnoldiTolerance = 1e-9
	// hopeless is a residual that ends the search if a quarter of the products leave it unmet.
	hopeless = 1e-2
)

// Pair is an estimate of an eigenvalue and its unit eigenvector.
type Pair struct {
	Value complex128
	Vector
	residual float64 // relative to the eigenvalue
}

// Converged reports whether the pair is accurate.
func (p Pair) Converged() bool { return p.residual <= arnoldiTolerance }

// arnoldi holds the relation op·V = V·H, where the rows of basis are the
// columns of V, and H has one more row than it has columns.
type arnoldi struct {
	op      Operator
	threads int
	basis   dense.Matrix
	h       *mat.Dense
	size    int
}

// Dominant runs Arnoldi's method with thick restarts, for about the given number
// of products at most. It returns the pair of largest modulus, and after it the
// others that have converged. Of two conjugate pairs it gives one. If ctx ends it
// returns none.
func Dominant(ctx context.Context, threads int, op Operator, products int) []Pair {
	return search(ctx, threads, op, op.start(), products, arnoldiTolerance)
}

// Partner finds a rough left eigenvector y for the pair of largest modulus, with the transposed
// operator, and estimates the eigenvalue's condition number 1/|yᵀx| from it. That is infinite if
// the operator does not show the same eigenvalue.
func Partner(ctx context.Context, threads int, transposed Operator, right Pair, products int) (y Vector, condition float64) {
	const tolerance = 1e-5
	// Starting from x picks its partner among the vectors of a repeated eigenvalue.
	start := slices.Clone(right.Real)
	simd.AddScaled64(start, 1, right.Imag)
	normalize(start)
	pairs := search(ctx, threads, transposed, start, products, tolerance)
	for _, left := range pairs {
		if left.residual <= tolerance && cmplx.Abs(left.Value-right.Value) <= 100*tolerance*cmplx.Abs(right.Value) {
			return left.Vector, 1 / cmplx.Abs(left.Dot(right.Vector))
		}
	}
	return y, math.Inf(1)
}

func search(ctx context.Context, threads int, op Operator, start []float64, products int, tolerance float64) []Pair {
	a := &arnoldi{op: op, threads: threads, basis: dense.New(basisSize+1, op.Order), h: mat.NewDense(basisSize+1, basisSize, nil)}
	copy(a.basis.Row(0), start)
	for size, patience := firstSize, products*3/4; ; size = min(size+1+size/4, basisSize) {
		for a.size < size {
			if ctx.Err() != nil {
				return nil
			}
			if products--; !a.extend() {
				products, size = 0, basisSize
				break
			}
		}
		pairs := a.ritzPairs()
		if len(pairs) == 0 || pairs[0].residual <= tolerance {
			return a.lift(pairs)
		}
		if size < basisSize {
			continue
		}
		if products <= 0 || products < patience && pairs[0].residual > hopeless {
			return a.lift(pairs)
		}
		a.restart(pairs)
	}
}

// extend adds a vector to the basis, and reports whether there is room for another.
func (a *arnoldi) extend() bool {
	j := a.size
	a.size++
	w := a.basis.Row(j + 1)
	a.op.Apply(w, a.basis.Row(j))
	before := norm(w)
	for range 2 {
		a.op.Deflate(w)
		for i := range a.size {
			part := simd.Dot64(a.basis.Row(i), w)
			simd.AddScaled64(w, -part, a.basis.Row(i))
			a.h.Set(i, j, a.h.At(i, j)+part)
		}
	}
	after := normalize(w)
	a.h.Set(j+1, j, after)
	return after > 10*roundoff*before
}

// ritzPairs returns the eigenpairs of H by falling modulus.
func (a *arnoldi) ritzPairs() []Pair {
	var eigen mat.Eigen
	square := a.h.Slice(0, a.size, 0, a.size)
	if total := mat.Sum(square); math.IsNaN(total) || math.IsInf(total, 0) || !eigen.Factorize(square, mat.EigenRight) {
		return nil
	}
	var vectors mat.CDense
	eigen.VectorsTo(&vectors)
	var pairs []Pair
	noise := roundoff * mat.Norm(square, 1)
	for k, value := range eigen.Values(nil) {
		if imag(value) < 0 {
			continue
		}
		residual := cmplx.Abs(vectors.At(a.size-1, k))*a.h.At(a.size, a.size-1) + noise
		p := Pair{Value: value, residual: residual / cmplx.Abs(value)}
		for i := range a.size {
			p.Real, p.Imag = append(p.Real, real(vectors.At(i, k))), append(p.Imag, imag(vectors.At(i, k)))
		}
		pairs = append(pairs, p)
	}
	slices.SortStableFunc(pairs, func(p, q Pair) int { return cmp.Compare(cmplx.Abs(q.Value), cmplx.Abs(p.Value)) })
	return pairs
}

// restart shrinks the basis to the space of the leading pairs, which H leaves invariant.
func (a *arnoldi) restart(pairs []Pair) {
	var spanning []float64
	for _, p := range pairs {
		if len(spanning) < keptVectors*basisSize {
			if spanning = append(spanning, p.Real...); imag(p.Value) != 0 {
				spanning = append(spanning, p.Imag...)
			}
		}
	}
	kept := len(spanning) / basisSize
	var qr mat.QR
	var full, small mat.Dense
	qr.Factorize(mat.NewDense(kept, basisSize, spanning).T())
	qr.QTo(&full)
	q := full.Slice(0, basisSize, 0, kept)
	small.Product(q.T(), a.h.Slice(0, basisSize, 0, basisSize), q)
	last := a.h.At(basisSize, basisSize-1)
	a.h.Zero()
	a.h.Copy(&small)
	for j := range kept {
		a.h.Set(kept, j, last*q.At(basisSize-1, j))
	}
	dense.Copy(a.basis.View(0, 0, kept, a.op.Order), a.combine(dense.OfGeneral(full.RawMatrix()).View(0, 0, basisSize, kept).T()))
	copy(a.basis.Row(kept), a.basis.Row(basisSize))
	a.size = kept
}

// combine returns a combination of the basis for each row of weights.
func (a *arnoldi) combine(weights dense.Matrix) dense.Matrix {
	vectors := dense.New(weights.Rows, a.op.Order)
	dense.Gemm(a.threads, 1, weights, a.basis.View(0, 0, a.size, a.op.Order), 0, vectors)
	return vectors
}

// lift turns the vectors of the pairs worth returning into those of the operator.
func (a *arnoldi) lift(pairs []Pair) []Pair {
	var lifted []Pair
	for k, p := range pairs[:min(len(pairs), keptVectors)] {
		if k == 0 || p.Converged() {
			vectors := a.combine(dense.Of(2, a.size, slices.Concat(p.Real, p.Imag)))
			p.Real, p.Imag = vectors.Row(0), vectors.Row(1)
			lifted = append(lifted, p)
		}
	}
	return lifted
}
