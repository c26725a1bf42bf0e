package dense

import (
	"sync"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"

	blasgonum "gonum.org/v1/gonum/blas/gonum"

	"github.com/carom-mc/carom/internal/run/parallel"
)

// leafOrder is the order up to which a factorisation is left to gonum.
const leafOrder = tileCols

var lapack gonum.Implementation

// SolveLower overwrites b with L⁻¹·b, where L is the lower triangle of l.
// For b·L⁻ᵀ pass b.T().
func SolveLower(threads int, l, b Matrix) { solve(threads, l, true, b) }

// SolveUpper overwrites b with U⁻¹·b, where U is the upper triangle of u.
// For L⁻ᵀ·b pass l.T(), and for b·L⁻¹ pass l.T() and b.T().
func SolveUpper(threads int, u, b Matrix) { solve(threads, u, false, b) }

var panels = sync.Pool{New: func() any { return new([]float64) }}

// solve shares out panels of b's columns, which do not affect one another.
func solve(threads int, t Matrix, lower bool, b Matrix) {
	require(t.Rows == b.Rows && t.Cols == b.Rows)
	if b.Rows == 0 || b.Cols == 0 {
		return
	}
	workers := parallel.Workers(threads, b.Rows*b.Rows*b.Cols/sharedWork)
	count, cols := cut(b.Cols, parallel.Chunks(b.Cols, blockCols*workers)*workers, tileCols)
	parallel.Each(workers, count, func(_, task int) {
		part := b.View(0, task*cols, b.Rows, min(cols, b.Cols-task*cols))
		buffer := panels.Get().(*[]float64)
		defer panels.Put(buffer)
		if size := part.Rows * part.Cols; len(*buffer) < size {
			*buffer = make([]float64, size)
		}
		panel := Of(part.Rows, part.Cols, *buffer)
		Copy(panel, part)
		substitute(t, lower, panel)
		Copy(part, panel)
	})
}

func substitute(t Matrix, lower bool, b Matrix) {
	if t.Rows <= tileRows {
		triangle, transpose := t.stored(lower)
		blasgonum.Implementation{}.Dtrsm(blas.Left, triangle, transpose, blas.NonUnit, b.Rows, b.Cols, 1, t.data, t.stride, b.data, b.stride)
		return
	}
	t11, t12, t21, t22 := t.Quarters()
	b1, b2 := b.View(0, 0, t11.Rows, b.Cols), b.View(t11.Rows, 0, t22.Rows, b.Cols)
	if !lower {
		t11, t21, t22, b1, b2 = t22, t12, t11, b2, b1
	}
	substitute(t11, lower, b1)
	Gemm(1, -1, t21, b1, 1, b2)
	substitute(t22, lower, b2)
}

// InvertLower overwrites the lower triangle of l with its inverse. The diagonal
// must hold no zero.
func InvertLower(threads int, l Matrix) {
	if l.Rows <= leafOrder {
		triangle, _ := l.stored(true)
		lapack.Dtrti2(triangle, blas.NonUnit, l.Rows, l.data, l.stride)
		return
	}
	l11, _, l21, l22 := l.Quarters()
	SolveUpper(threads, l11.T(), l21.T())
	SolveLower(threads, l22, l21)
	negate(l21)
	InvertLower(threads, l11)
	InvertLower(threads, l22)
}

func negate(a Matrix) {
	if a.transposed {
		a = a.T()
	}
	for i := range a.Rows {
		row := a.Row(i)
		for j, value := range row {
			row[j] = -value
		}
	}
}
