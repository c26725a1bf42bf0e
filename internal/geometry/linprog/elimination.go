package linprog

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

const (
	// leastPivot is the least share of its row's largest entry that a pivot has.
	leastPivot = 0.05
	// distinct is the share of its doubt that shows an entry not to be zero, even in
	// data of twelve digits.
	distinct = 1e-9
)

// elimination is Gaussian elimination, a row at a time, that knows the round-off of
// each entry, and takes no pivot that is nothing else. It turns A into T·A, in which each
// row that is left has a pivot that no later one has.
type elimination struct {
	a *sparse.Matrix
	// widths, if set, weigh the columns when pivots are chosen. The entries are then
	// taken as exact, since the aim is to solve with them and not to judge them.
	widths []float64
	steps  []step

	stepOf  []int32 // of each column that is a pivot, or −1
	waiting []int   // how many of the rows still to come have each column
	work    []number
	touched []int32
	seen    []bool
	sizes   []float64
	due     []uint64 // a bit for each step whose pivot is in work
}

// step is a row of T·A.
type step struct {
	row    int
	pivot  term
	others []term
	// taken lists the multiples of earlier steps that were taken from the row.
	taken []term
}

// term is an entry in a column, or the multiple of a step.
type term struct {
	at int32
	number
}

// eliminate takes the sound rows, which are known to be independent, and then the
// suspects. One of those is kept only if it differs by more than [distinct] from
// every combination of the rows before it.
func eliminate(ctx context.Context, a *sparse.Matrix, widths []float64, sound, suspects []int) (*elimination, error) {
	n := a.Columns()
	e := &elimination{
		a: a, widths: widths, steps: make([]step, 0, len(sound)), stepOf: slices.Repeat([]int32{-1}, n), waiting: make([]int, n),
		work: make([]number, n), seen: make([]bool, n), due: make([]uint64, a.Rows()/64+1),
	}
	done := e.peel(slices.Concat(sound, suspects))
	for k, rows := range [][]int{sound, suspects} {
		for _, i := range slices.SortedStableFunc(slices.Values(rows), func(p, q int) int { return e.length(p) - e.length(q) }) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if done[i] {
				continue
			}
			s, share := e.reduce(i), cancelled
			if suspected := k == 1; suspected { // what is left of it may be little more than its round-off
				s.others, share = slices.DeleteFunc(s.others, func(t term) bool { return t.vanishes(cancelled) }), distinct
			}
			e.keep(s, share)
		}
	}
	return e, nil
}

func (e *elimination) length(i int) int {
	columns, _ := e.a.Row(i)
	return len(columns)
}

// peel takes first, for as long as there are any, the rows that have a column to
// themselves. They need no arithmetic. It returns which rows it took.
func (e *elimination) peel(rows []int) []bool {
	done := make([]bool, e.a.Rows())
	rowSums := make([]int, len(e.waiting)) // the row itself, once only one is left
	for _, i := range rows {
		columns, _ := e.a.Row(i)
		for _, j := range columns {
			e.waiting[j]++
			rowSums[j] += i
		}
	}
	tried := make([]bool, e.a.Rows())
	for queue := sparse.Where(len(rowSums), func(j int) bool { return e.waiting[j] == 1 }); len(queue) > 0; queue = queue[1:] {
		i := rowSums[queue[0]]
		if e.waiting[queue[0]] != 1 || tried[i] {
			continue
		}
		tried[i] = true
		columns, values := e.a.Row(i)
		largest, own := 0.0, 0.0
		for k, j := range columns {
			if largest = max(largest, e.size(j, values[k])); e.waiting[j] == 1 {
				own = max(own, e.size(j, values[k]))
			}
		}
		if own < leastPivot*largest {
			continue
		}
		e.keep(e.load(i), 0)
		done[i] = true
		for _, j := range columns {
			if rowSums[j] -= i; e.waiting[j] == 1 {
				queue = append(queue, int(j))
			}
		}
	}
	return done
}

func (e *elimination) size(column int32, value float64) float64 {
	if e.widths == nil {
		return math.Abs(value)
	}
	return math.Abs(value) * e.widths[column]
}

// load returns row i as it stands.
func (e *elimination) load(i int) step {
	columns, values := e.a.Row(i)
	s := step{row: i, others: make([]term, len(columns))}
	for k, j := range columns {
		doubt := math.Abs(values[k])
		if e.widths != nil || short(doubt) {
			doubt = 0
		}
		e.waiting[j]--
		s.others[k] = term{j, datum(dd.Of(values[k]), doubt, i, int(j))}
	}
	return s
}

// reduce clears row i of the pivots so far. An entry that is within the data's
// round-off stays, as it may have to cancel another later.
func (e *elimination) reduce(i int) step {
	s := e.load(i)
	for _, t := range s.others {
		e.touch(t.at)
		e.work[t.at] = t.number
	}
	for word := 0; word <= len(e.steps)/64; word++ {
		for e.due[word] != 0 {
			k := 64*word + bits.TrailingZeros64(e.due[word])
			e.due[word] &= e.due[word] - 1
			earlier := &e.steps[k]
			if e.work[earlier.pivot.at].vanishes(0) {
				continue
			}
			multiple := e.work[earlier.pivot.at].over(earlier.pivot.number)
			s.taken = append(s.taken, term{int32(k), multiple})
			for _, t := range earlier.others {
				e.touch(t.at)
				e.work[t.at] = e.work[t.at].less(multiple, t.number)
			}
		}
	}
	s.others = slices.Grow(s.others[:0], len(e.touched)-len(s.taken))
	for _, j := range e.touched {
		if e.stepOf[j] < 0 && !e.work[j].vanishes(0) {
			s.others = append(s.others, term{j, e.work[j]})
		}
		e.work[j], e.seen[j] = number{}, false
	}
	e.touched = e.touched[:0]
	return s
}

func (e *elimination) touch(j int32) {
	if e.seen[j] {
		return
	}
	e.seen[j], e.touched = true, append(e.touched, j)
	if k := e.stepOf[j]; k >= 0 {
		e.due[k/64] |= 1 << (k % 64)
	}
}

// keep makes a step of a reduced row, unless all its entries vanish to the given
// share. The pivot is the large entry whose column the fewest rows to come have.
func (e *elimination) keep(s step, share float64) {
	sizes, largest := e.sizes[:0], 0.0
	for _, t := range s.others {
		size := 0.0
		if !t.vanishes(share) {
			size = e.size(t.at, t.Hi)
		}
		sizes, largest = append(sizes, size), max(largest, size)
	}
	e.sizes = sizes
	if largest == 0 {
		return
	}
	best := slices.Index(sizes, largest)
	for k, t := range s.others {
		if sizes[k] >= leastPivot*largest && cmp.Or(e.waiting[s.others[best].at]-e.waiting[t.at], cmp.Compare(sizes[k], sizes[best])) > 0 {
			best = k
		}
	}
	s.pivot = s.others[best]
	s.others = slices.Delete(s.others, best, best+1)
	e.stepOf[s.pivot.at], e.steps = int32(len(e.steps)), append(e.steps, s)
}

// rows lists the rows that were kept, in ascending order.
func (e *elimination) rows() []int {
	rows := make([]int, len(e.steps))
	for k := range e.steps {
		rows[k] = e.steps[k].row
	}
	slices.Sort(rows)
	return rows
}

// matrix returns T·A, with a row for each step.
func (e *elimination) matrix() *sparse.Matrix {
	m := sparse.New(e.a.Columns(), e.a.Entries())
	for _, s := range e.steps {
		terms := append([]term{s.pivot}, s.others...)
		slices.SortFunc(terms, func(p, q term) int { return int(p.at - q.at) })
		for _, t := range terms {
			m.Put(int(t.at), t.Hi)
		}
		m.EndRow()
	}
	return m
}

// forward returns T·b, by step.
func (e *elimination) forward(b func(row int) number) []number {
	v := make([]number, len(e.steps))
	for k, s := range e.steps {
		v[k] = remainder(b(s.row), s.taken, v)
	}
	return v
}

// backward returns Tᵀ·y, by row. It overwrites y.
func (e *elimination) backward(y []dd.Float) []dd.Float {
	byRow := make([]dd.Float, e.a.Rows())
	for k, s := range slices.Backward(e.steps) {
		byRow[s.row] = y[k]
		for _, t := range s.taken {
			y[t.at] = y[t.at].Sub(t.Mul(y[k]))
		}
	}
	return byRow
}

// solve sets the pivots' entries of x so that A x = b.
func (e *elimination) solve(x []number, b func(row int) number) {
	v := e.forward(b)
	for k, s := range slices.Backward(e.steps) {
		x[s.pivot.at] = remainder(v[k], s.others, x).over(s.pivot.number)
	}
}

// remainder returns b − terms·x.
func remainder(b number, terms []term, x []number) number {
	for _, t := range terms {
		b = b.less(t.number, x[t.at])
	}
	return b
}
