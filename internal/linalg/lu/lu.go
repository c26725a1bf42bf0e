// Package lu factors a basis, a square choice of a sparse matrix's columns, and
// keeps the factors up to date while columns are exchanged one at a time.
//
// The factors are B = L R₁⁻¹ … Rₖ⁻¹ U, up to the order of rows and columns. L and
// the first U come from elimination with threshold pivoting in the order of
// Markowitz (Management Science 3, 1957). Each exchange adds a row operation R and
// a last column of U, after Forrest and Tomlin (Mathematical Programming 2, 1972).
//
// A solve keeps one bit for each place that may be nonzero, in the order of the
// pivots, so its work follows the entries that it meets and not the size of B.
package lu

import (
	"math"
	"math/bits"
	"slices"
)

// Entry is one number of a sparse vector.
type Entry struct {
	At    int32
	Value float64
}

// Lines are sparse vectors that lie end to end, such as a matrix's columns.
type Lines struct {
	// Start holds where each line begins, and then where the last one ends.
	Start   []int32
	Entries []Entry
}

// Line returns line k, which is not a copy.
func (l *Lines) Line(k int32) []Entry { return l.Entries[l.Start[k]:l.Start[k+1]] }

// Clear removes every line. It also readies the zero value.
func (l *Lines) Clear() { l.Start, l.Entries = append(l.Start[:0], 0), l.Entries[:0] }

// End makes a line of the entries that were appended since the last.
func (l *Lines) End() { l.Start = append(l.Start, int32(len(l.Entries))) }

// Transpose sets l to the n lines that cross those of other.
func (l *Lines) Transpose(other *Lines, n int) {
	l.Start, l.Entries = resize(l.Start, n+2), resize(l.Entries, len(other.Entries))
	clear(l.Start)
	for _, e := range other.Entries {
		l.Start[e.At+2]++
	}
	for k := range n {
		l.Start[k+2] += l.Start[k+1]
	}
	for k := range int32(len(other.Start) - 1) {
		for _, e := range other.Line(k) {
			l.Entries[l.Start[e.At+1]] = Entry{k, e.Value}
			l.Start[e.At+1]++
		}
	}
	l.Start = l.Start[:n+1]
}

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// Factors are those of one basis. Vectors that B multiplies are indexed by the
// matrix's own column numbers, and products by its row numbers.
//
// Inside, both go by slot: the rank of a pivot. An exchange retires one slot and
// opens a new one at the end. Entries of U in a retired slot stay where they are,
// since a zero in inverse silences them.
type Factors struct {
	// Negligible is the size up to which a solve takes a number for zero.
	Negligible float64

	matrix *Lines
	size   int

	rowSlot, slotRow       []int32
	columnSlot, slotColumn []int32
	inverse                []float64 // of U's diagonal

	lowerColumns, lowerRows, upperColumns Lines
	upperRows                             growingLines
	hasLower                              []uint64 // marks the columns of L that have entries
	operations                            Lines    // each sums slots into the new one
	retired                               []int32  // by each operation

	work []float64
	live []uint64
	// The entering column before U, and the leaving row after U, for Exchange.
	spike, leaving []Entry

	// cost is the work of factoring, and drag what exchanges have added to solves since.
	cost, drag, freshEntries int
	elimination              elimination
}

// New returns room for the factors of bases of a matrix, given by its columns.
func New(columns *Lines, rows int) *Factors {
	slots := rows + min(100+rows/20, 2000)
	return &Factors{
		matrix: columns, size: rows,
		rowSlot: make([]int32, rows), slotRow: make([]int32, rows),
		columnSlot: make([]int32, len(columns.Start)-1), slotColumn: make([]int32, 0, slots), inverse: make([]float64, 0, slots),
		hasLower: make([]uint64, (rows+63)/64), work: make([]float64, slots), live: make([]uint64, (slots+63)/64),
	}
}

// Exchanges returns the number of exchanges since the basis was factored.
func (f *Factors) Exchanges() int { return len(f.retired) }

// Entries returns the number of entries of L and U, off their diagonals.
func (f *Factors) Entries() int { return len(f.lowerColumns.Entries) + len(f.upperColumns.Entries) }

// Solve appends B⁻¹b to dst. Entries of b at one place add up.
func (f *Factors) Solve(dst, b []Entry) []Entry {
	f.solveLower(b)
	return f.solveUpper(dst)
}

// SolveEntering is Solve for a column of the matrix that may enter the basis.
func (f *Factors) SolveEntering(dst []Entry, column int32) []Entry {
	f.solveLower(f.matrix.Line(column))
	f.spike = f.snapshot(f.spike[:0])
	return f.solveUpper(dst)
}

// SolveTransposed appends B⁻ᵀc to dst.
func (f *Factors) SolveTransposed(dst, c []Entry) []Entry {
	f.load(c, f.columnSlot)
	f.solveUpperTransposed()
	return f.solveLowerTransposed(dst)
}

// SolveLeaving appends the row of B⁻¹ for a column that may leave the basis.
func (f *Factors) SolveLeaving(dst []Entry, column int32) []Entry {
	f.load([]Entry{{column, 1}}, f.columnSlot)
	f.solveUpperTransposed()
	f.leaving = f.snapshot(f.leaving[:0])
	return f.solveLowerTransposed(dst)
}

// Exchange replaces the column last given to SolveLeaving by the one last given to
// SolveEntering, whose solution was pivot at the leaving one. It returns false if
// the new basis must be factored afresh, for accuracy or for speed.
func (f *Factors) Exchange(leaving, entering int32, pivot float64) bool {
	const agreement, solvesPerExchange = 1e-9, 3
	old, slot := f.columnSlot[leaving], int32(len(f.inverse))
	f.drag += len(f.operations.Entries) + (len(f.upperColumns.Entries)-f.freshEntries)/2 + 2*len(f.retired)
	if int(slot) == len(f.work) || solvesPerExchange*f.drag > f.cost {
		return false
	}
	diagonal, check := 1/f.inverse[old], 0.0
	for _, e := range f.spike {
		f.work[e.At] = e.Value
	}
	for _, e := range f.leaving {
		check += e.Value * f.work[e.At]
		f.operations.Entries = append(f.operations.Entries, Entry{e.At, e.Value * diagonal})
	}
	f.operations.End()
	for _, e := range f.spike {
		if f.work[e.At] = 0; e.At != old {
			f.upperColumns.Entries = append(f.upperColumns.Entries, e)
			f.upperRows.add(e.At, Entry{slot, e.Value})
		}
	}
	f.upperColumns.End()
	f.upperRows.spans = append(f.upperRows.spans, span{})
	f.inverse[old] = 0
	f.inverse, f.retired = append(f.inverse, 1/(diagonal*pivot)), append(f.retired, old)
	f.slotColumn, f.columnSlot[entering] = append(f.slotColumn, entering), slot
	return math.Abs(check-pivot) <= agreement*math.Abs(pivot)
}

func (f *Factors) load(b []Entry, slots []int32) {
	for _, e := range b {
		k := slots[e.At]
		f.work[k] += e.Value
		f.live[k>>6] |= 1 << (k & 63)
	}
}

// snapshot appends the vector that is being worked on.
func (f *Factors) snapshot(dst []Entry) []Entry {
	for word, set := range f.live {
		for ; set != 0; set &= set - 1 {
			k := int32(word<<6 | bits.TrailingZeros64(set))
			if v := f.work[k]; math.Abs(v) > f.Negligible {
				dst = append(dst, Entry{k, v})
			}
		}
	}
	return dst
}

// subtract takes a multiple of a line from the vector that is being worked on.
func subtract(work []float64, live []uint64, multiple float64, line []Entry) {
	for _, e := range line {
		work[e.At] -= multiple * e.Value
		live[e.At>>6] |= 1 << (e.At & 63)
	}
}

func (f *Factors) solveLower(b []Entry) {
	f.load(b, f.rowSlot)
	work, live := f.work, f.live
	for word, ahead := range f.hasLower {
		for live[word]&ahead != 0 {
			bit := bits.TrailingZeros64(live[word] & ahead)
			ahead &= ^uint64(1) << bit
			if k := int32(word<<6 | bit); math.Abs(work[k]) > f.Negligible {
				subtract(work, live, work[k], f.lowerColumns.Line(k))
			}
		}
	}
	for n, old := range f.retired {
		sum := 0.0
		for _, e := range f.operations.Line(int32(n)) {
			sum += e.Value * work[e.At]
		}
		if work[old] = 0; sum != 0 {
			k := f.size + n
			work[k] = sum
			live[k>>6] |= 1 << (k & 63)
		}
	}
}

func (f *Factors) solveUpper(dst []Entry) []Entry {
	work, live := f.work, f.live
	for word := len(live) - 1; word >= 0; word-- {
		for live[word] != 0 {
			bit := bits.Len64(live[word]) - 1
			live[word] &^= 1 << (bit & 63)
			k := int32(word<<6 | bit)
			v := work[k] * f.inverse[k]
			if work[k] = 0; math.Abs(v) > f.Negligible {
				dst = append(dst, Entry{f.slotColumn[k], v})
				subtract(work, live, v, f.upperColumns.Line(k))
			}
		}
	}
	return dst
}

func (f *Factors) solveUpperTransposed() {
	work, live := f.work, f.live
	for word := range live {
		for ahead := ^uint64(0); live[word]&ahead != 0; {
			bit := bits.TrailingZeros64(live[word] & ahead)
			ahead = ^uint64(1) << (bit & 63)
			k := int32(word<<6 | bit)
			v := work[k] * f.inverse[k]
			if work[k] = 0; math.Abs(v) > f.Negligible {
				work[k] = v
				subtract(work, live, v, f.upperRows.line(k))
			}
		}
	}
}

func (f *Factors) solveLowerTransposed(dst []Entry) []Entry {
	work, live := f.work, f.live
	for n := len(f.retired) - 1; n >= 0; n-- {
		k := f.size + n
		v := work[k]
		live[k>>6] &^= 1 << (k & 63)
		if work[k] = 0; math.Abs(v) > f.Negligible {
			subtract(work, live, -v, f.operations.Line(int32(n)))
		}
	}
	for word := len(f.hasLower) - 1; word >= 0; word-- {
		for live[word] != 0 {
			bit := bits.Len64(live[word]) - 1
			live[word] &^= 1 << (bit & 63)
			k := int32(word<<6 | bit)
			v := work[k]
			if work[k] = 0; math.Abs(v) > f.Negligible {
				dst = append(dst, Entry{f.slotRow[k], v})
				subtract(work, live, v, f.lowerRows.Line(k))
			}
		}
	}
	return dst
}

// growingLines are lines that can be lengthened. A full one moves to the end.
type growingLines struct {
	spans   []span
	entries []Entry
}

type span struct{ start, end, limit int32 }

func (g *growingLines) line(k int32) []Entry { return g.entries[g.spans[k].start:g.spans[k].end] }

func (g *growingLines) add(k int32, e Entry) {
	s := &g.spans[k]
	if s.end == s.limit {
		start, length := int32(len(g.entries)), s.end-s.start
		room := 2*length + 4
		g.entries = slices.Grow(g.entries, int(room))[:start+room]
		copy(g.entries[start:], g.line(k))
		*s = span{start, start + length, start + room}
	}
	g.entries[s.end] = e
	s.end++
}
