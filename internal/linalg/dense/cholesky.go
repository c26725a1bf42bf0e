package dense

import "gonum.org/v1/gonum/blas"

// Cholesky overwrites the lower triangle of a symmetric matrix with L, where
// a = L·Lᵀ, and reports whether a was positive definite. It neither reads nor
// writes the upper triangle. The matrix must not be a transposed view.
func Cholesky(threads int, a Matrix) bool {
	require(a.Rows == a.Cols && !a.transposed)
	if a.Rows <= leafOrder {
		return lapack.Dpotf2(blas.Lower, a.Rows, a.data, a.stride)
	}
	a11, _, a21, a22 := a.Quarters()
	if !Cholesky(threads, a11) {
		return false
	}
	SolveLower(threads, a11, a21.T())
	Syrk(threads, -1, a21, 1, a22)
	return Cholesky(threads, a22)
}

// InvertCholesky overwrites the factor that [Cholesky] left in l with the whole
// symmetric inverse (L·Lᵀ)⁻¹. It needs no second copy of the matrix.
func InvertCholesky(threads int, l Matrix) {
	require(l.Rows == l.Cols && !l.transposed)
	invertCholesky(threads, l)
	Symmetrize(l)
}

// With V = L₂₂⁻¹·L₂₁·L₁₁⁻¹, the inverse has the blocks (L₁₁·L₁₁ᵀ)⁻¹ + Vᵀ·V,
// −L₂₂⁻ᵀ·V and (L₂₂·L₂₂ᵀ)⁻¹.
func invertCholesky(threads int, l Matrix) {
	if l.Rows <= leafOrder {
		lapack.Dpotri(blas.Lower, l.Rows, l.data, l.stride)
		return
	}
	l11, _, v, l22 := l.Quarters()
	SolveUpper(threads, l11.T(), v.T())
	SolveLower(threads, l22, v)
	invertCholesky(threads, l11)
	Syrk(threads, 1, v.T(), 1, l11)
	SolveUpper(threads, l22.T(), v)
	negate(v)
	invertCholesky(threads, l22)
}
