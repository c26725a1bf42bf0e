// Package dense is linear algebra on dense matrices. Everything is recursive
// blocking over one matrix product, which runs on a vector kernel.
//
// Each routine takes a thread count, zero meaning every core, and its result
// does not depend on that count. A mismatch of shapes panics.
package dense

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
)

// Matrix is a view of row-major storage, or of its transpose. Copies of a
// Matrix share their entries.
type Matrix struct {
	Rows, Cols int

	data       []float64
	stride     int
	transposed bool
}

// New returns a matrix of zeros.
func New(rows, cols int) Matrix { return Of(rows, cols, make([]float64, rows*cols)) }

// Of returns a view of data, which holds one row after another.
func Of(rows, cols int, data []float64) Matrix {
	return Matrix{Rows: rows, Cols: cols, data: data[:rows*cols], stride: max(cols, 1)}
}

// OfGeneral returns a view of one of gonum's matrices.
func OfGeneral(g blas64.General) Matrix {
	return Matrix{Rows: g.Rows, Cols: g.Cols, data: g.Data, stride: g.Stride}
}

// General returns m for use with gonum. It must not be a transposed view.
func (m Matrix) General() blas64.General {
	require(!m.transposed)
	return blas64.General{Rows: m.Rows, Cols: m.Cols, Data: m.data, Stride: m.stride}
}

// T returns a view of the transpose.
func (m Matrix) T() Matrix {
	m.Rows, m.Cols, m.transposed = m.Cols, m.Rows, !m.transposed
	return m
}

// View returns the block of the given shape whose first entry is (i, j).
func (m Matrix) View(i, j, rows, cols int) Matrix {
	require(min(i, j, rows, cols) >= 0 && i+rows <= m.Rows && j+cols <= m.Cols)
	if rows > 0 && cols > 0 {
		m.data = m.data[m.index(i, j):]
	}
	m.Rows, m.Cols = rows, cols
	return m
}

// Row returns the storage of row i. The matrix must not be a transposed view.
func (m Matrix) Row(i int) []float64 {
	require(!m.transposed)
	if m.Cols == 0 {
		return nil
	}
	return m.data[i*m.stride:][:m.Cols:m.Cols]
}

// At returns entry (i, j).
func (m Matrix) At(i, j int) float64 { return m.data[m.index(i, j)] }

// Set changes entry (i, j).
func (m Matrix) Set(i, j int, value float64) { m.data[m.index(i, j)] = value }

// Clone returns a row-major copy.
func (m Matrix) Clone() Matrix {
	clone := New(m.Rows, m.Cols)
	Copy(clone, m)
	return clone
}

// Copy overwrites dst with src, which must not overlap it.
func Copy(dst, src Matrix) {
	require(dst.Rows == src.Rows && dst.Cols == src.Cols)
	if dst.Rows == 0 || dst.Cols == 0 {
		return
	}
	if dst.transposed {
		dst, src = dst.T(), src.T()
	}
	if !src.transposed {
		for i := range dst.Rows {
			copy(dst.data[i*dst.stride:][:dst.Cols], src.data[i*src.stride:])
		}
		return
	}
	// Four source rows at a time, so that each line of dst is visited less often.
	src = src.T()
	j := 0
	for ; j+4 <= src.Rows; j += 4 {
		r0, r1, r2, r3 := src.Row(j), src.Row(j+1), src.Row(j+2), src.Row(j+3)
		for i := range r0 {
			to := dst.data[i*dst.stride+j:][:4]
			to[0], to[1], to[2], to[3] = r0[i], r1[i], r2[i], r3[i]
		}
	}
	for ; j < src.Rows; j++ {
		for i, value := range src.Row(j) {
			dst.data[i*dst.stride+j] = value
		}
	}
}

// Symmetrize copies the lower triangle of a square matrix onto the upper one.
func Symmetrize(a Matrix) {
	if a.Rows > leafOrder {
		a11, a12, a21, a22 := a.Quarters()
		Symmetrize(a11)
		Copy(a12, a21.T())
		Symmetrize(a22)
		return
	}
	for i := range a.Rows {
		for j := range i {
			a.Set(j, i, a.At(i, j))
		}
	}
}

// Quarters splits a square matrix near its middle, on a border that suits the kernel.
func (m Matrix) Quarters() (a11, a12, a21, a22 Matrix) {
	require(m.Rows == m.Cols)
	h := half(m.Rows)
	r := m.Rows - h
	return m.View(0, 0, h, h), m.View(0, h, h, r), m.View(h, 0, r, h), m.View(h, h, r, r)
}

func (m Matrix) index(i, j int) int {
	if m.transposed {
		i, j = j, i
	}
	return i*m.stride + j
}

// stored tells BLAS which triangle of the storage holds the given one of m.
func (m Matrix) stored(lower bool) (blas.Uplo, blas.Transpose) {
	triangle, transpose := blas.Upper, blas.NoTrans
	if lower != m.transposed {
		triangle = blas.Lower
	}
	if m.transposed {
		transpose = blas.Trans
	}
	return triangle, transpose
}

func require(ok bool) {
	if !ok {
		panic("dense: a matrix has the wrong shape or layout")
	}
}
