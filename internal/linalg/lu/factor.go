package lu

import (
	"context"
	"math"
	"slices"
)

// elimination is the room in which a basis is factored. Its columns go by their
// place in the basis.
type elimination struct {
	columns, rows Lines
	// The entries left in each line, or done once it has had its pivot.
	columnCount, rowCount []int32
	place                 []int32 // the column of each pivot
	upper                 Lines   // the rows of U
	stack                 []int32
	nucleus               nucleus
}

const done = -1

// Factor factors the basis of the given columns, one for each row. If they are
// dependent it returns some that are to blame, and as many rows that got no
// pivot. The factors are then of no use until another basis is factored.
func (f *Factors) Factor(ctx context.Context, basis []int32) (dependent, uncovered []int32, err error) {
	f.begin(basis)
	f.takeColumnSingletons()
	f.takeRowSingletons()
	if err := f.eliminateNucleus(ctx); err != nil {
		return nil, nil, err
	}
	e := &f.elimination
	if len(e.place) == f.size {
		f.finish(basis)
		return nil, nil, nil
	}
	for k, column := range basis {
		if e.columnCount[k] != done {
			dependent = append(dependent, column)
		}
		if e.rowCount[k] != done {
			uncovered = append(uncovered, int32(k))
		}
	}
	return dependent, uncovered, nil
}

func (f *Factors) begin(basis []int32) {
	e := &f.elimination
	e.columns.Clear()
	for _, column := range basis {
		e.columns.Entries = append(e.columns.Entries, f.matrix.Line(column)...)
		e.columns.End()
	}
	e.rows.Transpose(&e.columns, f.size)
	e.columnCount, e.rowCount = resize(e.columnCount, f.size), resize(e.rowCount, f.size)
	for k := range int32(f.size) {
		e.columnCount[k], e.rowCount[k] = int32(len(e.columns.Line(k))), int32(len(e.rows.Line(k)))
	}
	e.upper.Clear()
	f.lowerColumns.Clear()
	f.operations.Clear()
	e.place, f.inverse, f.retired, f.cost, f.drag = e.place[:0], f.inverse[:0], f.retired[:0], 0, 0
}

// pivot records a pivot, once its column of L and its row of U are appended.
func (f *Factors) pivot(row, column int32, value float64) {
	e := &f.elimination
	f.rowSlot[row], f.slotRow[len(e.place)] = int32(len(e.place)), row
	e.place, f.inverse = append(e.place, column), append(f.inverse, 1/value)
	e.rowCount[row], e.columnCount[column] = done, done
	e.upper.End()
	f.lowerColumns.End()
}

// takeColumnSingletons pivots on columns with one entry left, which add nothing to L.
func (f *Factors) takeColumnSingletons() {
	e := &f.elimination
	e.peel(&e.columns, &e.rows, e.columnCount, e.rowCount, &e.upper, func(column int32, only Entry) {
		f.pivot(only.At, column, only.Value)
	})
}

// takeRowSingletons pivots on rows with one entry left, which add nothing to U.
func (f *Factors) takeRowSingletons() {
	e, lower := &f.elimination, &f.lowerColumns
	e.peel(&e.rows, &e.columns, e.rowCount, e.columnCount, lower, func(row int32, only Entry) {
		for k := int(lower.Start[len(e.place)]); k < len(lower.Entries); k++ {
			lower.Entries[k].Value /= only.Value
		}
		f.pivot(row, only.At, only.Value)
	})
}

// peel takes each line that has one entry left, appends the rest of the line that
// crosses it there to factor, and calls pivot.
func (e *elimination) peel(lines, crossing *Lines, count, crossingCount []int32, factor *Lines, pivot func(int32, Entry)) {
	queue := e.stack[:0]
	for k, n := range count {
		if n == 1 {
			queue = append(queue, int32(k))
		}
	}
	for next := 0; next < len(queue); next++ {
		k := queue[next]
		if count[k] != 1 {
			continue
		}
		line := lines.Line(k)
		for crossingCount[line[0].At] == done {
			line = line[1:]
		}
		for _, other := range crossing.Line(line[0].At) {
			if other.At != k && count[other.At] != done {
				factor.Entries = append(factor.Entries, other)
				if count[other.At]--; count[other.At] == 1 {
					queue = append(queue, other.At)
				}
			}
		}
		pivot(k, line[0])
	}
	e.stack = queue
}

// finish numbers the factors by slot, and stores each both ways.
func (f *Factors) finish(basis []int32) {
	const costPerEntry = 30
	e := &f.elimination
	f.slotColumn = f.slotColumn[:0]
	for slot, k := range e.place {
		f.slotColumn, f.columnSlot[basis[k]] = append(f.slotColumn, basis[k]), int32(slot)
	}
	for k, entry := range e.upper.Entries {
		e.upper.Entries[k].At = f.columnSlot[basis[entry.At]]
	}
	for k, entry := range f.lowerColumns.Entries {
		f.lowerColumns.Entries[k].At = f.rowSlot[entry.At]
	}
	f.lowerRows.Transpose(&f.lowerColumns, f.size)
	f.upperColumns.Transpose(&e.upper, f.size)
	rows := &f.upperRows
	rows.spans, rows.entries, e.upper.Entries = rows.spans[:0], e.upper.Entries, rows.entries
	clear(f.hasLower)
	for k := range int32(f.size) {
		rows.spans = append(rows.spans, span{e.upper.Start[k], e.upper.Start[k+1], e.upper.Start[k+1]})
		if len(f.lowerColumns.Line(k)) > 0 {
			f.hasLower[k>>6] |= 1 << (k & 63)
		}
	}
	f.freshEntries = len(rows.entries)
	f.cost += costPerEntry * (2*f.size + f.freshEntries + len(f.lowerColumns.Entries))
}

// nucleus is what is left of a basis when it has no more singletons.
type nucleus struct {
	columns                     [][]Entry
	rows                        [][]int32
	largest                     []float64 // in each column, or 0 if not known
	columnsByCount, rowsByCount buckets
	multiplier                  []float64 // of each row, in the current step
	seen                        []bool
}

func (f *Factors) eliminateNucleus(ctx context.Context) error {
	e, n := &f.elimination, &f.elimination.nucleus
	if len(e.place) == f.size {
		return nil
	}
	n.fill(e)
	for len(e.place) < f.size {
		if len(e.place)%64 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		row, column := n.choose(f.size - len(e.place))
		if row < 0 {
			break
		}
		f.eliminate(row, column)
	}
	return nil
}

func (n *nucleus) fill(e *elimination) {
	size := len(e.rowCount)
	if n.columns == nil {
		n.columns, n.rows = make([][]Entry, size), make([][]int32, size)
		n.largest, n.multiplier, n.seen = make([]float64, size), make([]float64, size), make([]bool, size)
	}
	n.columnsByCount.reset(size)
	n.rowsByCount.reset(size)
	for k := range int32(size) {
		if e.columnCount[k] != done {
			n.columns[k], n.largest[k] = n.columns[k][:0], 0
			for _, entry := range e.columns.Line(k) {
				if e.rowCount[entry.At] != done {
					n.columns[k] = append(n.columns[k], entry)
				}
			}
			n.columnsByCount.insert(k, len(n.columns[k]))
		}
		if e.rowCount[k] != done {
			n.rows[k] = n.rows[k][:0]
			for _, entry := range e.rows.Line(k) {
				if e.columnCount[entry.At] != done {
					n.rows[k] = append(n.rows[k], entry.At)
				}
			}
			n.rowsByCount.insert(k, len(n.rows[k]))
		}
	}
}

// least returns the smallest size that a pivot in the column may have.
func (n *nucleus) least(column int32) float64 {
	const threshold = 0.1
	if n.largest[column] == 0 {
		for _, e := range n.columns[column] {
			if size := math.Abs(e.Value); size > n.largest[column] {
				n.largest[column] = size
			}
		}
	}
	return threshold * n.largest[column]
}

// choose returns, from the few shortest lines, the stable pivot that can cause the
// least fill, or −1 if no entry is left.
func (n *nucleus) choose(left int) (row, column int32) {
	const enough = 4
	row, column = -1, -1
	best, searched := math.MaxInt, 0
	for count := 1; count <= left; count++ {
		unbeatable := (count - 1) * (count - 1)
		for j := n.columnsByCount.first(count); j >= 0; j = n.columnsByCount.after(j) {
			least := n.least(j)
			for _, e := range n.columns[j] {
				if fill := (count - 1) * (len(n.rows[e.At]) - 1); fill < best && math.Abs(e.Value) >= least {
					row, column, best = e.At, j, fill
				}
			}
			if searched++; best <= unbeatable || searched >= enough {
				return row, column
			}
		}
		for i := n.rowsByCount.first(count); i >= 0; i = n.rowsByCount.after(i) {
			for _, j := range n.rows[i] {
				fill := (count - 1) * (len(n.columns[j]) - 1)
				if fill < best && math.Abs(n.columns[j][find(n.columns[j], i)].Value) >= n.least(j) {
					row, column, best = i, j, fill
				}
			}
			if searched++; row >= 0 && (best <= unbeatable+count-1 || searched >= enough) {
				return row, column
			}
		}
	}
	return row, column
}

func find(line []Entry, at int32) int {
	k := 0
	for line[k].At != at {
		k++
	}
	return k
}

// without removes entry k of a list whose order does not matter.
func without[T any](list []T, k int) []T {
	list[k] = list[len(list)-1]
	return list[:len(list)-1]
}

func (n *nucleus) take(row, column int32) float64 {
	k := find(n.columns[column], row)
	value := n.columns[column][k].Value
	n.columns[column] = without(n.columns[column], k)
	return value
}

func (n *nucleus) unlist(row, column int32) {
	n.rows[row] = without(n.rows[row], slices.Index(n.rows[row], column))
}

func (f *Factors) eliminate(row, column int32) {
	e, n := &f.elimination, &f.elimination.nucleus
	pivot := n.take(row, column)
	below := n.columns[column]
	n.columnsByCount.remove(column)
	n.rowsByCount.remove(row)
	n.unlist(row, column)
	for _, entry := range below {
		n.unlist(entry.At, column)
		n.multiplier[entry.At] = entry.Value / pivot
		f.lowerColumns.Entries = append(f.lowerColumns.Entries, Entry{entry.At, entry.Value / pivot})
	}
	for _, j := range n.rows[row] {
		value := n.take(row, j)
		e.upper.Entries = append(e.upper.Entries, Entry{j, value})
		n.update(j, value, below)
		n.columnsByCount.move(j, len(n.columns[j]))
		f.cost += 3 * (len(n.columns[j]) + len(below))
	}
	for _, entry := range below {
		n.multiplier[entry.At] = 0
		n.rowsByCount.move(entry.At, len(n.rows[entry.At]))
	}
	f.pivot(row, column, pivot)
}

// update subtracts value times the multipliers from a column. An entry that cancels
// to round-off is dropped, which is how a dependent column comes to light.
func (n *nucleus) update(j int32, value float64, below []Entry) {
	const cancelled = 1e-14
	column := n.columns[j][:0]
	for _, e := range n.columns[j] {
		if multiplier := n.multiplier[e.At]; multiplier != 0 {
			change := multiplier * value
			n.seen[e.At] = true
			if e.Value -= change; math.Abs(e.Value) <= cancelled*math.Abs(change) {
				n.unlist(e.At, j)
				continue
			}
		}
		column = append(column, e)
	}
	for _, e := range below {
		if fill := -n.multiplier[e.At] * value; !n.seen[e.At] && fill != 0 {
			column, n.rows[e.At] = append(column, Entry{e.At, fill}), append(n.rows[e.At], j)
		}
		n.seen[e.At] = false
	}
	n.columns[j], n.largest[j] = column, 0
}

// buckets sort lines by their count, in doubly linked lists. The head of the list
// for a count is the node size + count.
type buckets struct {
	size           int
	next, previous []int32
}

func (b *buckets) reset(size int) {
	b.size, b.next, b.previous = size, resize(b.next, 2*size+1), resize(b.previous, size)
	for k := size; k < len(b.next); k++ {
		b.next[k] = -1
	}
}

func (b *buckets) first(count int) int32 { return b.next[b.size+count] }
func (b *buckets) after(k int32) int32   { return b.next[k] }

func (b *buckets) insert(k int32, count int) {
	head := int32(b.size + count)
	b.next[k], b.previous[k], b.next[head] = b.next[head], head, k
	if b.next[k] >= 0 {
		b.previous[b.next[k]] = k
	}
}

func (b *buckets) remove(k int32) {
	if b.next[b.previous[k]] = b.next[k]; b.next[k] >= 0 {
		b.previous[b.next[k]] = b.previous[k]
	}
}

func (b *buckets) move(k int32, count int) {
	b.remove(k)
	b.insert(k, count)
}
