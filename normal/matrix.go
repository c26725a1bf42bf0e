package normal

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/internal/linalg/dense"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Sparse is a square matrix that lists its entries, on both sides of the diagonal.
// Entries in one place add up. It implements [mat.Matrix] and [mat.NonZeroDoer].
type Sparse struct {
	Order         int
	Rows, Columns []int
	Values        []float64
}

// Dims returns the order twice.
func (s Sparse) Dims() (rows, columns int) { return s.Order, s.Order }

// At searches the whole list for entry (i, j).
func (s Sparse) At(i, j int) (sum float64) {
	for e, value := range s.Values {
		if s.Rows[e] == i && s.Columns[e] == j {
			sum += value
		}
	}
	return sum
}

// T returns the transpose.
func (s Sparse) T() mat.Matrix { return Sparse{s.Order, s.Columns, s.Rows, s.Values} }

// DoNonZero visits the entries.
func (s Sparse) DoNonZero(visit func(i, j int, value float64)) {
	for e, value := range s.Values {
		visit(s.Rows[e], s.Columns[e], value)
	}
}

// names are the variables' names for messages, or nil.
type names []string

func (n names) of(j int) string {
	if j < len(n) {
		return n[j]
	}
	return "x" + strconv.Itoa(j+1)
}

// symmetric is a checked matrix, scaled so that its diagonal holds only 1 and 0.
type symmetric struct {
	// what is "covariance" or "precision".
	what  string
	names names
	// Entry (i, j) of the user's matrix is scale[i]·scale[j] times that of entries.
	scale   []float64
	entries *sparse.Matrix
}

func newSymmetric(what string, m mat.Matrix, n names) (*symmetric, error) {
	s := &symmetric{what: what, names: n}
	columns, err := s.transposeOf(m)
	if err != nil {
		return nil, err
	}
	s.entries = columns.Transpose()
	for i := range s.entries.Rows() {
		places, values := s.entries.Row(i)
		diagonal := 0.0
		for e, j := range places {
			if math.IsNaN(values[e] - values[e]) {
				return nil, fault.Invalid("the %s of %s and %s is %v", what, n.of(i), n.of(int(j)), values[e])
			}
			if int(j) == i {
				diagonal = values[e]
			}
		}
		if diagonal < 0 {
			return nil, fault.Invalid("the %s is not positive semidefinite: its diagonal has %v for %s", what, diagonal, n.of(i))
		}
		s.scale = append(s.scale, math.Sqrt(diagonal))
	}
	return s, s.average(s.entries, columns)
}

// transposeOf gathers a square matrix's entries by column.
func (s *symmetric) transposeOf(m mat.Matrix) (*sparse.Matrix, error) {
	n, _ := m.Dims()
	if list, ok := m.(Sparse); ok && (len(list.Rows) != len(list.Values) || len(list.Columns) != len(list.Values)) {
		return nil, fault.Invalid("the %s lists unequal numbers of rows, columns and values", s.what)
	}
	type entry struct {
		column int
		value  float64
	}
	rows, count, outside := make([][]entry, n), 0, false
	visit := func(i, j int, value float64) {
		if min(i, j) < 0 || max(i, j) >= n {
			outside = true
		} else if value != 0 {
			rows[i], count = append(rows[i], entry{j, value}), count+1
		}
	}
	if list, ok := m.(mat.NonZeroDoer); ok {
		list.DoNonZero(visit)
	} else {
		for e := range n * n {
			visit(e/n, e%n, m.At(e/n, e%n))
		}
	}
	if outside {
		return nil, fault.Invalid("the %s has an entry outside its %d rows and columns", s.what, n)
	}
	gathered, sums := sparse.New(n, count), make([]float64, n)
	for _, row := range rows {
		for _, e := range row {
			sums[e.column] += e.value
		}
		for _, e := range row {
			if sums[e.column] != 0 {
				gathered.Put(e.column, sums[e.column])
			}
			sums[e.column] = 0
		}
		gathered.EndRow()
	}
	return gathered.Transpose(), nil
}

// average sets the entries to the scaled mean of a matrix and its transpose.
func (s *symmetric) average(a, transpose *sparse.Matrix) error {
	// An inverse, or a matrix in single precision, is this far from symmetric.
	const asymmetry = 1e-6
	n := a.Rows()
	s.entries = sparse.New(n, a.Entries())
	for i := range n {
		places, values := a.Row(i)
		mirrorPlaces, mirrorValues := transpose.Row(i)
		for len(places)+len(mirrorPlaces) > 0 {
			var j int
			var entry, mirror float64
			own := len(mirrorPlaces) == 0 || len(places) > 0 && places[0] <= mirrorPlaces[0]
			if len(places) == 0 || len(mirrorPlaces) > 0 && mirrorPlaces[0] <= places[0] {
				j, mirror, mirrorPlaces, mirrorValues = int(mirrorPlaces[0]), mirrorValues[0], mirrorPlaces[1:], mirrorValues[1:]
			}
			if own {
				j, entry, places, values = int(places[0]), values[0], places[1:], values[1:]
			}
			bound, x, y := s.scale[i]*s.scale[j], s.names.of, entry/2+mirror/2
			if math.Abs(entry-mirror) > asymmetry*bound {
				return fault.Invalid("the %s is not symmetric: it has %v for %s and %s, but %v for %s and %s", s.what, entry, x(i), x(j), mirror, x(j), x(i))
			}
			if math.Abs(y) > (1+indefinite)*bound {
				return fault.Invalid("the %s is not positive semidefinite: it has %v for %s and %s, and their entries on the diagonal allow at most ±%.12g", s.what, entry, x(i), x(j), bound)
			}
			s.entries.Put(j, y/bound)
		}
		s.entries.EndRow()
	}
	return nil
}

// dense returns the block of a set of variables that no entry joins to others. The
// scratch has an entry for every variable.
func (s *symmetric) dense(variables, scratch []int) dense.Matrix {
	block := dense.New(len(variables), len(variables))
	for k, j := range variables {
		scratch[j] = k
	}
	for k, i := range variables {
		places, values := s.entries.Row(i)
		for e, j := range places {
			block.Set(k, scratch[j], values[e])
		}
	}
	return block
}
