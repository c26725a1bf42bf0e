package markov

import (
	"cmp"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

// MaxStates is the size limit of a chain.
const MaxStates = 1 << 24

// maxUnused limits the states that no entry names. Each would be a class, and cost memory that the input does not show.
const maxUnused = 100_000

// Matrix is a square matrix whose entry (i, j) tells of moves from state i to state j.
type Matrix struct {
	Order int
	// Values holds the entry (Rows[k], Columns[k]) at k; repeated entries add up.
	// Where Rows and Columns are nil, it holds every entry, row after row.
	Values        []float64
	Rows, Columns []int
	// Names holds the label of each state. Nil stands for 1, 2, 3 and so on.
	Names []string
	// Kind is what the entries are, if their source says so. It stands in for [Detect].
	Kind Kind
	// Notes says what its reader assumed, for [Chain.Notes].
	Notes []string
}

func sparseMatrix(order, room int) Matrix {
	return Matrix{Order: order, Values: make([]float64, 0, room), Rows: make([]int, 0, room), Columns: make([]int, 0, room)}
}

func (m *Matrix) add(row, column int, value float64) {
	m.Rows, m.Columns, m.Values = append(m.Rows, row), append(m.Columns, column), append(m.Values, value)
}

// T returns the transpose, for a matrix whose columns are the states moved from.
func (m Matrix) T() Matrix {
	if m.Rows != nil || len(m.Values) != m.Order*m.Order {
		m.Rows, m.Columns = m.Columns, m.Rows
		return m
	}
	values := make([]float64, len(m.Values))
	for k, value := range m.Values {
		values[k%m.Order*m.Order+k/m.Order] = value
	}
	m.Values = values
	return m
}

// New makes a chain from a matrix of the given kind. If the matrix is not of
// that kind, or with [Detect] could be read in two ways, the error names a row.
func New(m Matrix, kind Kind) (*Chain, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	c := &Chain{step: 1, notes: slices.Clone(m.Notes)}
	if names := slices.Clone(m.Names); names != nil {
		c.name = func(state int) string { return names[state] }
	}
	r := &rows{chain: c, diagonal: make([]float64, m.Order), away: make([]float64, m.Order)}
	switch {
	case m.Rows != nil:
		r.fillFromEntries(m)
	case m.looksCrowded():
		r.fillFull(m)
	default:
		r.fillFromSquare(m)
	}
	if err := r.interpret(cmp.Or(kind, m.Kind)); err != nil {
		return nil, err
	}
	c.moves = mmatrix.New(r.Pattern, r.weights, r.away)
	if r.counts != nil {
		c.observed = &observation{fitted: c, totals: r.counts}
	}
	return c, nil
}

func (m Matrix) validate() error {
	switch {
	case m.Order < 1 || m.Order > MaxStates:
		return fault.Invalid("a chain has from 1 to %d states, not %d", MaxStates, m.Order)
	case m.Names != nil && len(m.Names) != m.Order:
		return fault.Invalid("%d names for %d states", len(m.Names), m.Order)
	case m.Rows == nil && m.Columns == nil && (len(m.Values)%m.Order != 0 || len(m.Values)/m.Order != m.Order):
		return fault.Invalid("%d values do not fill a matrix of order %d", len(m.Values), m.Order)
	case (m.Rows != nil || m.Columns != nil) && (len(m.Rows) != len(m.Values) || len(m.Columns) != len(m.Values)):
		return fault.Invalid("%d values have %d rows and %d columns", len(m.Values), len(m.Rows), len(m.Columns))
	case m.Order-2*len(m.Values) > maxUnused:
		return fault.Invalid("%d entries leave more than the limit of %d among the %d states with no move in or out", len(m.Values), maxUnused, m.Order)
	}
	for k, i := range m.Rows {
		if j := m.Columns[k]; min(i, j) < 0 || max(i, j) >= m.Order {
			return fault.Invalid("entry (%d, %d) lies outside a matrix of order %d", i, j, m.Order)
		}
	}
	return nil
}

// looksCrowded judges a square by some of its rows, as only speed depends on it.
func (m Matrix) looksCrowded() bool {
	const sample = 8
	filled := 0
	for k := range sample {
		for _, value := range m.Values[(2*k+1)*m.Order/(2*sample)*m.Order:][:m.Order] {
			if value != 0 {
				filled++
			}
		}
	}
	return mmatrix.Crowded(m.Order, (filled/sample-1)*m.Order)
}

// rows is a matrix on its way to being a chain, with its diagonal apart.
type rows struct {
	mmatrix.Pattern
	weights, diagonal []float64
	chain             *Chain
	// away holds each row's sum off the diagonal, or NaN if that part has a negative entry.
	away []float64
	// counts holds the rows' sums, if the entries count observed moves.
	counts []float64
}

func (r *rows) fillFull(m Matrix) {
	r.Pattern, r.weights = mmatrix.FullPattern(m.Order), simd.MakeAligned[float64](len(m.Values))
	for i := range m.Order {
		row := r.Row(r.weights, i)
		copy(row, r.Row(m.Values, i))
		r.diagonal[i], row[i] = row[i], 0
		r.sum(i, row)
	}
}

func (r *rows) fillFromSquare(m Matrix) {
	p := sparse.Pattern{Start: make([]int, 1, m.Order+1)}
	for i := range m.Order {
		for j, value := range m.Values[i*m.Order:][:m.Order] {
			if value != 0 && j != i {
				p.To, r.weights = append(p.To, int32(j)), append(r.weights, value)
			}
		}
		r.diagonal[i] = m.Values[i*m.Order+i]
		r.sum(i, r.weights[p.Start[i]:])
		p.EndRow()
	}
	r.Pattern = mmatrix.SparsePattern(p)
}

type entry struct {
	column int32
	value  float64
}

// sortRow sorts by column. Most rows are so short that calls to compare would take most of the time.
func sortRow(row []entry) {
	if len(row) > 16 {
		slices.SortFunc(row, func(a, b entry) int { return cmp.Compare(a.column, b.column) })
		return
	}
	for end, next := range row {
		for ; end > 0 && row[end-1].column > next.column; end-- {
			row[end] = row[end-1]
		}
		row[end] = next
	}
}

func (r *rows) fillFromEntries(m Matrix) {
	next := make([]int, m.Order+2)
	for _, i := range m.Rows {
		next[i+2]++
	}
	for i := range m.Order {
		next[i+2] += next[i+1]
	}
	entries := simd.MakeAligned[entry](len(m.Values))
	for k, i := range m.Rows {
		entries[next[i+1]] = entry{int32(m.Columns[k]), m.Values[k]}
		next[i+1]++
	}
	p := sparse.Pattern{Start: make([]int, 1, m.Order+1), To: simd.MakeAligned[int32](len(entries))[:0]}
	weights := simd.MakeAligned[float64](len(entries))[:0]
	for i := range m.Order {
		row := entries[next[i]:next[i+1]]
		sortRow(row)
		for k, e := range row {
			switch {
			case k+1 < len(row) && row[k+1].column == e.column:
				row[k+1].value += e.value
			case int(e.column) == i:
				r.diagonal[i] = e.value
			case e.value != 0:
				p.To, weights = append(p.To, e.column), append(weights, e.value)
			}
		}
		r.sum(i, weights[p.Start[i]:])
		p.EndRow()
	}
	r.Pattern, r.weights = mmatrix.SparsePattern(p), weights
}

// sum takes the measure of a row while it is still in the cache.
func (r *rows) sum(i int, row []float64) {
	var least float64
	if r.away[i], least = simd.SumAndLeast(row); least < 0 {
		r.away[i] = math.NaN()
	}
}

// checkEntries refuses an entry that no kind of matrix allows.
func (r *rows) checkEntries() error {
	for i, sum := range r.away {
		if sum+math.Abs(r.diagonal[i]) <= 1e300 {
			continue
		}
		row, name := r.Row(r.weights, i), r.chain.Name
		if k := slices.IndexFunc(row, func(value float64) bool { return value < 0 }); k >= 0 {
			return fault.Invalid("row %s has the negative entry %g in column %s; only the diagonal of a matrix of rates may be negative",
				name(i), row[k], name(int(r.Neighbours(i)[k])))
		}
		return fault.Invalid("row %s has an entry that is not a number or is above 1e300", name(i))
	}
	return nil
}
