package dense

import (
	"sync"
	"unsafe"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

const (
	tileRows, tileCols = simd.TileRows, simd.TileCols

	// A blockDepth × blockCols piece of the right factor stays in the level-2
	// cache while up to blockRows rows of the left factor pass by. A tile's
	// share of both factors fits a level-1 cache of 32 KiB.
	blockDepth = 96
	blockCols  = 10 * tileCols
	blockRows  = 128 * tileRows

	// sharedWork is the count of multiplications that repays waking a thread.
	sharedWork = 1 << 21
)

// Gemm sets c to alpha·a·b + beta·c. The result must not overlap a factor.
func Gemm(threads int, alpha float64, a, b Matrix, beta float64, c Matrix) {
	if c.transposed {
		a, b, c = b.T(), a.T(), c.T()
	}
	product{alpha: alpha, beta: beta, a: a, b: b, c: c}.run(threads)
}

// Syrk sets the lower triangle of c to that of alpha·a·aᵀ + beta·c, and leaves
// the rest alone. Pass a.T() for aᵀ·a. The result must not be a transposed view.
func Syrk(threads int, alpha float64, a Matrix, beta float64, c Matrix) {
	product{alpha: alpha, beta: beta, a: a, b: a.T(), c: c, lower: true}.run(threads)
}

// product is one update of c. Every entry is summed in the same order however
// c is cut into blocks, so the cut may follow the thread count.
type product struct {
	alpha, beta float64
	a, b, c     Matrix
	lower       bool
}

func (p product) run(threads int) {
	m, n := p.c.Rows, p.c.Cols
	require(p.a.Rows == m && p.b.Cols == n && p.a.Cols == p.b.Rows && !p.c.transposed)
	if m == 0 || n == 0 {
		return
	}
	workers := parallel.Workers(threads, m*n*p.a.Cols/sharedWork)
	across, cols := cut(n, parallel.Chunks(n, blockCols), tileCols)
	down := parallel.Chunks(m, blockRows)
	if workers > 1 {
		down = max(down, parallel.Chunks(3*workers, across))
	}
	down, rows := cut(m, down, tileRows)
	parallel.Each(workers, across*down, func(_, task int) {
		i, j := task%down*rows, task/down*cols
		p.block(i, min(i+rows, m), j, min(j+cols, n))
	})
}

// end returns the column at which the update of row i stops, at most limit.
func (p *product) end(i, limit int) int {
	if p.lower {
		return min(i+1, limit)
	}
	return limit
}

// block updates rows i0 to i1 and columns j0 to j1 of c.
func (p *product) block(i0, i1, j0, j1 int) {
	if j1 = p.end(i1-1, j1); j1 <= j0 {
		return
	}
	p.scale(i0, i1, j0, j1)
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	for k := 0; k < p.a.Cols; k += blockDepth {
		depth := min(blockDepth, p.a.Cols-k)
		s.packRight(p.b.View(k, j0, depth, j1-j0))
		for i := i0; i < i1; i += tileRows {
			rows := min(tileRows, i1-i)
			if end := p.end(i+rows-1, j1); end > j0 {
				p.strip(s, p.a.View(i, k, rows, depth), i, j0, end)
			}
		}
	}
}

func (p *product) scale(i0, i1, j0, j1 int) {
	for i := i0; i < i1 && p.beta != 1; i++ {
		row := p.c.Row(i)[j0:max(j0, p.end(i, j1))]
		if p.beta == 0 {
			clear(row)
		} else {
			floats.Scale(p.beta, row)
		}
	}
}

// strip adds the product of a and the packed right factor to one row of tiles.
func (p *product) strip(s *scratch, a Matrix, i, j0, j1 int) {
	left, rowStep, colStep := s.packLeft(a)
	for j := j0; j < j1; j += tileCols {
		right, target := s.right[(j-j0)*a.Cols:], p.c.data[i*p.c.stride+j:]
		if a.Rows == tileRows && j+tileCols <= p.end(i, j1) {
			simd.Tile(a.Cols, p.alpha, left, rowStep, colStep, right, tileCols, target, p.c.stride)
			continue
		}
		// A tile that crosses the border or the diagonal is updated in a copy.
		var edge [tileRows * tileCols]float64
		var parts [tileRows][]float64
		for r := range a.Rows {
			parts[r] = target[r*p.c.stride:][:max(0, p.end(i+r, min(j1, j+tileCols))-j)]
			copy(edge[r*tileCols:], parts[r])
		}
		simd.Tile(a.Cols, p.alpha, left, rowStep, colStep, right, tileCols, edge[:], tileCols)
		for r, part := range parts {
			copy(part, edge[r*tileCols:])
		}
	}
}

// scratch holds pieces of the factors in the order that the kernel reads them.
type scratch struct{ left, right []float64 }

var scratches = sync.Pool{New: func() any {
	const lineBytes = 64
	right := make([]float64, blockDepth*blockCols+lineBytes/8)
	aligned := right[-uintptr(unsafe.Pointer(&right[0]))%lineBytes/8:]
	return &scratch{left: make([]float64, blockDepth*tileRows), right: aligned}
}}

// packRight stores b as panels of tileCols columns. The last is padded with
// zeros, since a stale subnormal number would slow the kernel.
func (s *scratch) packRight(b Matrix) {
	for j := 0; j < b.Cols; j += tileCols {
		panel, cols := Of(b.Rows, tileCols, s.right[j*b.Rows:]), min(tileCols, b.Cols-j)
		if cols < tileCols {
			clear(panel.data)
		}
		Copy(panel.View(0, 0, b.Rows, cols), b.View(0, j, b.Rows, cols))
	}
}

// packLeft returns a strip of tileRows rows and its steps between rows and
// between columns. Whole, contiguous rows are read where they lie.
func (s *scratch) packLeft(a Matrix) (data []float64, rowStep, colStep int) {
	switch {
	case a.Rows < tileRows:
		strip := Of(tileRows, a.Cols, s.left)
		clear(strip.data)
		Copy(strip.View(0, 0, a.Rows, a.Cols), a)
		return s.left, a.Cols, 1
	case a.transposed:
		for k := range a.Cols {
			column := [tileRows]float64(a.data[k*a.stride:])
			*(*[tileRows]float64)(s.left[k*tileRows:]) = column
		}
		return s.left, 1, tileRows
	default:
		return a.data, a.stride, 1
	}
}

// cut divides n into at most the given number of parts of one size, a multiple of unit.
func cut(n, parts, unit int) (count, size int) {
	size = parallel.Chunks(n, parts*unit) * unit
	return parallel.Chunks(n, size), size
}

// half returns a split point near n/2 that falls between tiles where it can.
func half(n int) int {
	for _, unit := range []int{tileCols, tileRows} {
		if n > unit {
			return (n + unit) / (2 * unit) * unit
		}
	}
	return n / 2
}
