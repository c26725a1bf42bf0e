package simplex

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// term is a coefficient, with the sum of the sizes of those that were added to make it.
type term struct {
	column      int
	value, size float64
}

// shrinker keeps the joined variables as a forest, whose roots hold the limits.
type shrinker struct {
	columns      int
	rows         [][]term
	lower, upper []float64
	parent       []Image
	rowsOf       [][]int // of each root
	queue        []int
	queued       []bool
}

// Shrink returns a smaller problem with the same points.
func Shrink(p Problem) *Shrunk {
	n, m := p.A.Columns(), p.A.Rows()
	s := &shrinker{
		columns: n, rows: make([][]term, m), lower: slices.Clone(p.Lower), upper: slices.Clone(p.Upper),
		parent: make([]Image, n+m), rowsOf: make([][]int, n), queue: sparse.All(m), queued: slices.Repeat([]bool{true}, m),
	}
	for j := range s.parent {
		s.parent[j] = Image{j, 1}
	}
	terms, places := make([]term, 0, p.A.Entries()), make([]int, p.A.Entries())
	for j, count := range p.A.ColumnCounts() {
		s.rowsOf[j], places = places[:0:count], places[count:]
	}
	for i := range s.rows {
		columns, values := p.A.Row(i)
		for k, j := range columns {
			terms, s.rowsOf[j] = append(terms, term{int(j), values[k], math.Abs(values[k])}), append(s.rowsOf[j], i)
		}
		s.rows[i], terms = terms, terms[len(terms):]
	}
	for ; len(s.queue) > 0; s.queue = s.queue[1:] {
		i := s.queue[0]
		s.queued[i] = false
		if s.kept(i) {
			s.simplify(i)
		}
	}
	s.dropLooserPairs()
	return s.result()
}

func (s *shrinker) kept(i int) bool { return s.parent[s.columns+i].Variable == s.columns+i }

func (s *shrinker) zero(j int) bool { return s.lower[j] == 0 && s.upper[j] == 0 }

func (s *shrinker) root(j int) Image {
	if up := s.parent[j]; up.Variable != j && up.Variable >= 0 {
		top := s.root(up.Variable)
		s.parent[j] = Image{top.Variable, top.Scale * up.Scale}
	}
	return s.parent[j]
}

// rewrite puts a row in terms of the roots that are not zero.
func (s *shrinker) rewrite(i int) []term {
	row := s.rows[i][:0]
	for _, t := range s.rows[i] {
		if root := s.root(t.column); !s.zero(root.Variable) {
			row = append(row, term{root.Variable, t.value * root.Scale, t.size * math.Abs(root.Scale)})
		}
	}
	slices.SortFunc(row, func(a, b term) int { return a.column - b.column })
	summed := row[:0]
	for _, t := range row {
		if last := len(summed) - 1; last >= 0 && summed[last].column == t.column {
			summed[last].value, summed[last].size = summed[last].value+t.value, summed[last].size+t.size
		} else {
			summed = append(summed, t)
		}
	}
	s.rows[i] = slices.DeleteFunc(summed, func(t term) bool { return math.Abs(t.value) <= cancelled/10*t.size })
	return s.rows[i]
}

func (s *shrinker) simplify(i int) {
	own, row := s.columns+i, s.rewrite(i)
	least, most, sharp := 0.0, 0.0, true // the row's range, as far as signs tell
	for _, t := range row {
		lower, upper := times(s.lower[t.column], s.upper[t.column], t.value)
		if lower < 0 {
			least = math.Inf(-1)
		}
		if upper > 0 {
			most = math.Inf(1)
		}
		sharp = sharp && t.size <= 16*math.Abs(t.value) && s.lower[t.column] <= s.upper[t.column]
	}
	switch {
	case s.lower[own] <= least && most <= s.upper[own]:
		s.parent[own] = Image{Variable: Dropped}
	case !sharp || s.lower[own] > s.upper[own]:
	case len(row) == 1:
		s.join(own, row[0].column, row[0].value)
	case least == 0 && s.upper[own] == 0 || most == 0 && s.lower[own] == 0:
		if !slices.ContainsFunc(row, func(t term) bool { return s.lower[t.column] > 0 || s.upper[t.column] < 0 }) {
			for _, t := range row {
				s.narrow(t.column, 0, 0)
			}
		}
	case len(row) == 2 && s.zero(own):
		a, b := row[0], row[1]
		if len(s.rowsOf[a.column]) > len(s.rowsOf[b.column]) {
			a, b = b, a
		}
		// A long chain of large ratios could leave the range of float64.
		if ratio := -b.value / a.value; math.Abs(math.Log2(math.Abs(ratio))) < 200 {
			s.parent[own] = Image{Variable: joining}
			s.join(a.column, b.column, ratio)
			s.revisit(a.column)
			s.rowsOf[b.column] = append(s.rowsOf[b.column], s.rowsOf[a.column]...)
		}
	}
}

// times returns the limits of a multiple of a variable.
func times(lower, upper, factor float64) (float64, float64) {
	if factor < 0 {
		lower, upper = upper, lower
	}
	return lower * factor, upper * factor
}

// join records that j is a multiple of a root, which takes on its limits.
func (s *shrinker) join(j, root int, scale float64) {
	s.parent[j] = Image{root, scale}
	lower, upper := s.parent[j].limits(s.lower[j], s.upper[j])
	s.narrow(root, lower, upper)
}

func (s *shrinker) narrow(j int, lower, upper float64) {
	lower, upper = max(lower, s.lower[j]), min(upper, s.upper[j])
	if lower > upper && lower-upper <= touching*math.Abs(lower) && !math.IsInf(lower, 0) {
		upper = lower
	}
	if lower >= 0 && s.lower[j] < 0 || upper <= 0 && s.upper[j] > 0 {
		s.revisit(j)
	}
	s.lower[j], s.upper[j] = lower, upper
}

func (s *shrinker) revisit(j int) {
	for _, i := range s.rowsOf[j] {
		if !s.queued[i] {
			s.queued[i], s.queue = true, append(s.queue, i)
		}
	}
}

// dropLooserPairs keeps the tightest of the rows ±x ≤ k·g on one x and one g ≥ 0. Rows
// that tie each flux to growth are alike once their fluxes are joined.
func (s *shrinker) dropLooserPairs() {
	type pair struct {
		x, g    int
		ceiling bool
	}
	type bound struct {
		row int
		k   float64
	}
	tightest := make(map[pair]bound)
	for i, row := range s.rows {
		lower, upper := s.lower[s.columns+i], s.upper[s.columns+i]
		if !s.kept(i) || len(row) != 2 || !(math.IsInf(lower, -1) && upper == 0 || lower == 0 && math.IsInf(upper, 1)) {
			continue
		}
		x, g := row[0], row[1]
		if len(s.rowsOf[x.column]) > len(s.rowsOf[g.column]) {
			x, g = g, x
		}
		if s.lower[g.column] < 0 {
			continue
		}
		side := math.Copysign(1, -(lower + upper))
		key, own := pair{x.column, g.column, side*x.value > 0}, bound{i, -side * g.value / math.Abs(x.value)}
		other, found := tightest[key]
		if found && other.k <= own.k {
			own, other = other, own
		}
		if tightest[key] = own; found {
			s.parent[s.columns+other.row] = Image{Variable: Dropped}
		}
	}
}

// survivors lists the roots that are left. The columns go by length, which makes the
// solver's loops over them predictable.
func (s *shrinker) survivors() (columns, rows []int) {
	rows, lengths := sparse.Where(len(s.rows), s.kept), make([]int, s.columns)
	for _, i := range rows {
		for _, t := range s.rows[i] {
			lengths[t.column]++
		}
	}
	columns = sparse.Where(s.columns, func(j int) bool { return s.parent[j].Variable == j && !s.zero(j) })
	slices.SortStableFunc(columns, func(a, b int) int { return lengths[b] - lengths[a] })
	return columns, rows
}

func (s *shrinker) result() *Shrunk {
	columns, rows := s.survivors()
	small, number := &Shrunk{Images: make([]Image, len(s.parent))}, slices.Repeat([]int{Zero}, len(s.parent))
	add := func(j int) {
		number[j], small.Lower, small.Upper = len(small.Lower), append(small.Lower, s.lower[j]), append(small.Upper, s.upper[j])
	}
	for _, j := range columns {
		add(j)
	}
	small.A, small.sizes = sparse.New(len(columns), 0), sparse.New(len(columns), 0)
	for _, i := range rows {
		add(s.columns + i)
		slices.SortFunc(s.rows[i], func(a, b term) int { return number[a.column] - number[b.column] })
		for _, t := range s.rows[i] {
			small.A.Put(number[t.column], t.value)
			small.sizes.Put(number[t.column], t.size)
		}
		small.A.EndRow()
		small.sizes.EndRow()
	}
	for j := range small.Images {
		switch root := s.root(j); {
		case root.Variable == joining && s.zero(s.root(s.rows[j-s.columns][0].column).Variable):
			small.Images[j] = Image{Variable: Dropped}
		case root.Variable < 0:
			small.Images[j] = root
		case number[root.Variable] == Zero:
			small.Images[j] = Image{Variable: Zero}
		default:
			small.Images[j] = Image{number[root.Variable], root.Scale}
		}
	}
	return small
}
