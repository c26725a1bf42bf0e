// Package nullspace solves sparse equalities A x = 0 for some of their variables
// in terms of the rest, which gives a sparse basis of the null space.
package nullspace

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

const (
	// threshold is the least share of its row's largest entry that a pivot has.
	// Where that fills the tableau, strictThreshold is tried too.
	threshold, strictThreshold = 0.5, 0.8
	// largest bounds the entries of a finished tableau.
	largest = 2.0
	// cancelled is the share of its operands below which a difference is the
	// round-off of the data, as in 0.1 + 0.2 − 0.3, and is dropped.
	cancelled = 2e-15
)

// Tableau gives each scaled variable x[j]/scale[j] in terms of the free ones.
// No entry is much above 1, so the free variables span nearly the greatest
// volume that any choice does: each is a wide direction, and they differ.
type Tableau struct {
	// Free lists the free variables in ascending order.
	Free []int
	// LogCell is the logarithm of ∫ δ(A x) dx over the points whose scaled free
	// variables lie in the unit cube.
	LogCell float64

	rows      []row
	rowOf     []int32   // of each basic variable, or −1
	place     []int32   // of each free variable in Free
	holders   [][]int32 // the rows that have, or once had, each variable
	count     []int     // of the rows that have each variable
	spare     []entry
	threshold float64
	// forwardOnly leaves a row alone once it has a basic variable.
	forwardOnly bool
}

// row is an equality. Once it has a basic variable, that has coefficient 1 here
// and appears in no other row.
type row struct {
	entries []entry // in order of variable
	basic   int32
}

type entry struct {
	variable int32
	value    dd.Float
}

// New runs Gauss-Jordan elimination on independent rows, in double-double
// arithmetic, with Markowitz's rule to keep them sparse.
func New(ctx context.Context, a *sparse.Matrix, scale []float64) (*Tableau, error) {
	// Which rule leaves fewer entries varies from one system to the next. A second
	// try pays if the directions are long, unless it is costly itself.
	const long, costly = 100, 2_000_000
	t, err := solve(ctx, a, scale, threshold)
	if err != nil || t.entries() < long*len(t.Free) || t.entries() > costly {
		return t, err
	}
	other, err := solve(ctx, a, scale, strictThreshold)
	if err != nil || other.entries() < t.entries() {
		return other, err
	}
	return t, nil
}

func (t *Tableau) entries() (count int) {
	for i := range t.rows {
		count += len(t.rows[i].entries)
	}
	return count
}

func solve(ctx context.Context, a *sparse.Matrix, scale []float64, threshold float64) (*Tableau, error) {
	t := load(a, scale)
	t.threshold = threshold
	if err := t.eliminate(ctx); err != nil {
		return nil, err
	}
	for t.growVolume() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	t.Free = sparse.Where(a.Columns(), func(j int) bool { return t.rowOf[j] < 0 })
	for k, j := range t.Free {
		t.place[j] = int32(k)
	}
	t.holders = nil
	return t, nil
}

// Echelon returns rows with the same null space as a, each with an entry that
// is about its largest once scaled, and that no later row has.
func Echelon(ctx context.Context, a *sparse.Matrix, scale []float64) (*sparse.Matrix, error) {
	t := load(a, scale)
	t.forwardOnly = true
	if err := t.eliminate(ctx); err != nil {
		return nil, err
	}
	echelon := sparse.New(a.Columns(), a.Entries())
	for _, r := range t.rows {
		for _, e := range r.entries {
			echelon.Put(int(e.variable), e.value.Div(dd.Of(scale[e.variable])).Hi)
		}
		echelon.EndRow()
	}
	return echelon, nil
}

// eliminate gives each row a basic variable, taking the shortest row first.
func (t *Tableau) eliminate(ctx context.Context) error {
	queue := newQueue(len(t.rows), len(t.count))
	for i := range slices.Backward(t.rows) {
		queue.set(i, len(t.rows[i].entries))
	}
	for range t.rows {
		if err := ctx.Err(); err != nil {
			return err
		}
		i := queue.popLeast()
		if len(t.rows[i].entries) == 0 {
			continue
		}
		for _, other := range t.pivot(i, t.choose(i)) {
			if t.rows[other].basic < 0 {
				queue.set(int(other), len(t.rows[other].entries))
			}
		}
	}
	return nil
}

func load(a *sparse.Matrix, scale []float64) *Tableau {
	n := a.Columns()
	t := &Tableau{
		threshold: threshold,
		rows:      make([]row, a.Rows()), rowOf: slices.Repeat([]int32{-1}, n), place: make([]int32, n),
		holders: make([][]int32, n), count: a.ColumnCounts(),
	}
	for _, s := range scale {
		t.LogCell += math.Log(math.Abs(s))
	}
	for i := range t.rows {
		columns, values := a.Row(i)
		t.rows[i] = row{make([]entry, len(columns)), -1}
		for k, j := range columns {
			t.rows[i].entries[k] = entry{j, dd.Of(values[k]).Scale(scale[j])}
			t.holders[j] = append(t.holders[j], int32(i))
		}
	}
	return t
}

// Terms calls visit for each term of scaled variable j, with the place of a
// free variable in Free and its coefficient, in order of place.
func (t *Tableau) Terms(j int, visit func(place int, rate float64)) {
	if t.rowOf[j] < 0 {
		visit(int(t.place[j]), 1)
		return
	}
	for _, e := range t.rows[t.rowOf[j]].entries {
		if int(e.variable) != j {
			visit(int(t.place[e.variable]), -e.value.Hi)
		}
	}
}

func (r *row) widest() entry {
	var widest entry
	for _, e := range r.entries {
		if math.Abs(e.value.Hi) > math.Abs(widest.value.Hi) {
			widest = e
		}
	}
	return widest
}

func (r *row) find(variable int32) (dd.Float, bool) {
	k, found := slices.BinarySearchFunc(r.entries, variable, func(e entry, j int32) int { return int(e.variable - j) })
	if !found {
		return dd.Float{}, false
	}
	return r.entries[k].value, true
}

// choose picks, among the large entries of a row, the variable that the fewest
// rows have. Near ties go to the first, so that alike rows make alike choices.
func (t *Tableau) choose(i int) entry {
	least := t.threshold * math.Abs(t.rows[i].widest().value.Hi)
	var best entry
	fewest := math.MaxInt
	for _, e := range t.rows[i].entries {
		size, count := math.Abs(e.value.Hi), t.count[e.variable]
		if size >= least && (count < fewest || count == fewest && size > 1.05*math.Abs(best.value.Hi)) {
			best, fewest = e, count
		}
	}
	return best
}

// growVolume exchanges a basic for a free variable wherever an entry is too
// large, which multiplies the volume by that entry. It reports whether it did.
func (t *Tableau) growVolume() (grew bool) {
	for i := range t.rows {
		if e := t.rows[i].widest(); math.Abs(e.value.Hi) > largest {
			t.pivot(i, e)
			grew = true
		}
	}
	return grew
}

// pivot makes a variable basic in row i, and returns the other rows that changed.
func (t *Tableau) pivot(i int, at entry) (changed []int32) {
	r := &t.rows[i]
	t.LogCell -= math.Log(math.Abs(at.value.Hi))
	reciprocal := dd.Of(1).Div(at.value)
	for k, e := range r.entries {
		r.entries[k].value = e.value.Mul(reciprocal)
	}
	if r.basic >= 0 {
		t.rowOf[r.basic] = -1
	}
	r.basic, t.rowOf[at.variable] = at.variable, int32(i)
	for _, other := range t.holders[at.variable] {
		if int(other) == i || t.forwardOnly && t.rows[other].basic >= 0 {
			continue
		}
		if factor, has := t.rows[other].find(at.variable); has {
			t.addMultiple(other, factor.Neg(), r.entries)
			changed = append(changed, other)
		}
	}
	t.holders[at.variable] = []int32{int32(i)}
	return changed
}

// addMultiple adds factor times the given entries to row i.
func (t *Tableau) addMultiple(i int32, factor dd.Float, added []entry) {
	untouched := countBefore(t.rows[i].entries, added[0].variable)
	old, merged := t.rows[i].entries[untouched:], t.spare[:0]
	for _, e := range added {
		skipped := countBefore(old, e.variable)
		merged, old = append(merged, old[:skipped]...), old[skipped:]
		term := e.value.Mul(factor)
		if len(old) == 0 || old[0].variable > e.variable {
			merged = append(merged, entry{e.variable, term})
			t.holders[e.variable] = append(t.holders[e.variable], i)
			t.count[e.variable]++
			continue
		}
		if sum := old[0].value.Add(term); math.Abs(sum.Hi) > cancelled*math.Abs(term.Hi) {
			merged = append(merged, entry{e.variable, sum})
		} else {
			t.count[e.variable]--
		}
		old = old[1:]
	}
	t.rows[i].entries, t.spare = slices.Replace(t.rows[i].entries, untouched, len(t.rows[i].entries)-len(old), merged...), merged
}

// countBefore counts the entries of earlier variables. It goes in strides, as a hub's
// row is far longer than those that are added to it.
func countBefore(entries []entry, variable int32) (count int) {
	for _, stride := range [...]int{256, 16, 1} {
		for count+stride <= len(entries) && entries[count+stride-1].variable < variable {
			count += stride
		}
	}
	return count
}
