package sparse

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/simd"
)

// Relative pivots: a pivot over the diagonal entry that it came from.
const (
	// dependentPivot is the least that an independent row has at first.
	// It is the square of the angle to the span of the earlier rows.
	dependentPivot = 1e-24
	// lostPivot is where nothing is left of a pivot but round-off.
	lostPivot = 1e-31
)

// Normal is the factorisation L D Lᵀ of A W Aᵀ in double-double arithmetic, for
// diagonal weights W that may change. Rows of A that depend on others are left out.
type Normal struct {
	order      []int   // the row of A at each step
	rows       *Matrix // A in that order
	columns    *Matrix // its transpose
	nodes      []supernode
	owner      []int32
	panels     simd.Wide
	diagonal   []float64  // of A W Aᵀ
	reciprocal []dd.Float // of each pivot, or 0 for a row that is left out
	dependent  []bool     // by step

	// spare is as large as panels. It holds −L D by rows during a factorisation,
	// and then the entries of the inverse where L has any.
	spare, block, sum simd.Wide
	place             []int32 // of each row in the supernode in hand
	places            []int32 // of some of them, in order
	cursor            []int   // the next entry of each column of A
	work              []dd.Sum
}

// NewNormal factors, and finds the dependent rows. The weights must be ones
// under which no other row comes near the span of the rest.
func NewNormal(a *Matrix, ordering Ordering, weights []float64) *Normal {
	n := a.Rows()
	f := &Normal{
		order:    postorder(a, ordering.rows),
		diagonal: make([]float64, n), reciprocal: make([]dd.Float, n), dependent: make([]bool, n),
		sum: simd.NewWide(n), place: make([]int32, n), places: make([]int32, n),
		cursor: make([]int, a.columns), work: make([]dd.Sum, n),
	}
	f.rows = a.Select(f.order, All(a.columns))
	f.columns = f.rows.Transpose()
	f.nodes, f.owner = findSupernodes(f.columns)
	size := 0
	for _, node := range f.nodes {
		size += node.width * len(node.rows)
	}
	f.panels, f.spare = simd.NewWide(size), simd.NewWide(size)
	f.factor(weights, dependentPivot)
	for step, r := range f.reciprocal {
		f.dependent[step] = r.Hi == 0
	}
	return f
}

// Independent lists, in ascending order, rows that span all the rows.
func (f *Normal) Independent() []int {
	rows := Gather(f.order, Where(len(f.order), func(step int) bool { return !f.dependent[step] }))
	slices.Sort(rows)
	return rows
}

// Factor factors with new weights and returns the least relative pivot. Results
// have a relative error of about 1e-32 over it.
func (f *Normal) Factor(weights []float64) float64 { return f.factor(weights, lostPivot) }

// LogDet returns the logarithm of the determinant, over the independent rows.
func (f *Normal) LogDet() float64 {
	sum := 0.0
	for _, r := range f.reciprocal {
		if r.Hi != 0 {
			sum -= math.Log(r.Hi)
		}
	}
	return sum
}

// factor is left-looking: each supernode gathers what earlier ones owe it.
// Until a column is finished, its entries are running sums.
func (f *Normal) factor(weights []float64, cut float64) (least float64) {
	clear(f.panels.Hi)
	clear(f.panels.Lo)
	copy(f.cursor, f.columns.start)
	least = 1
	for k := range f.nodes {
		node := &f.nodes[k]
		f.enter(node)
		for c := range node.width {
			f.assemble(node, c, weights)
		}
		for _, from := range node.sources {
			f.update(node, from)
		}
		for c := range node.width {
			least = min(least, f.finish(node, c, cut))
		}
	}
	return least
}

func (f *Normal) enter(node *supernode) {
	for p, row := range node.rows {
		f.place[row] = int32(p)
	}
}

// column returns the high and low parts of column c of a supernode's panel.
// The inner loops take them apart, as the compiler keeps no Wide in registers.
func (s *supernode) column(store *simd.Wide, c int) (hi, lo []float64) {
	from := s.offset + c*len(s.rows)
	return store.Hi[from : from+len(s.rows)], store.Lo[from : from+len(s.rows)]
}

func at(hi, lo []float64, i int) dd.Float { return dd.Float{Hi: hi[i], Lo: lo[i]} }

func put(hi, lo []float64, i int, v dd.Float) { hi[i], lo[i] = v.Hi, v.Lo }

// assemble fills in a column of A W Aᵀ.
func (f *Normal) assemble(node *supernode, c int, weights []float64) {
	hi, lo := node.column(&f.panels, c)
	columns, values := f.rows.Row(node.first + c)
	for k, j := range columns {
		from, to := f.cursor[j], f.columns.start[j+1]
		scatterScaled(hi, lo, f.place, f.columns.index[from:to], f.columns.value[from:to], dd.Of(weights[j]).Scale(values[k]))
		f.cursor[j]++
	}
	f.diagonal[node.first+c] = hi[c]
}

// update subtracts from a supernode what an earlier one contributes.
func (f *Normal) update(node *supernode, from source) {
	source := &f.nodes[from.node]
	rows := source.rows[from.from:]
	places := f.places[:len(rows)]
	for k, row := range rows {
		places[k] = f.place[row]
	}
	for t := int(from.from); t < int(from.to); t, places = t+1, places[1:] {
		hi, lo := node.column(&f.panels, int(places[0]))
		entry, weights := source.offset+t, source.offset+t*source.width
		if source.width == 1 {
			scatterMultiple(hi, lo, places, f.panels.Hi[entry:], f.panels.Lo[entry:], at(f.spare.Hi, f.spare.Lo, weights))
			continue
		}
		simd.Combine(f.sum, f.panels.From(entry), f.spare.From(weights), len(places), source.width, len(source.rows))
		scatter(hi, lo, places, f.sum.Hi, f.sum.Lo)
	}
}

// finish subtracts from a column what the earlier ones of its supernode
// contribute, and divides it by its pivot. It returns the relative pivot.
func (f *Normal) finish(node *supernode, c int, cut float64) float64 {
	step, height := node.first+c, len(node.rows)
	hi, lo := node.column(&f.panels, c)
	sumHi, sumLo := hi[c:], lo[c:]
	if c > 0 {
		weights := f.spare.From(node.offset + c*node.width)
		weights.Hi[c], weights.Lo[c] = 1, 0 // for the column itself
		simd.Combine(f.sum, f.panels.From(node.offset+c), weights, height-c, c+1, height)
		sumHi, sumLo = f.sum.Hi, f.sum.Lo
	}
	pivot := dd.Sum(at(sumHi, sumLo, 0)).Total()
	relative := pivot.Hi / f.diagonal[step]
	var reciprocal dd.Float
	switch {
	case f.dependent[step]:
		relative = 1
	case relative > cut:
		reciprocal = dd.Of(1).Div(pivot)
	default:
		relative = 0
	}
	f.reciprocal[step] = reciprocal
	byRowsHi, byRowsLo := f.spare.Hi[node.offset+c:], f.spare.Lo[node.offset+c:]
	for p := c + 1; p < height; p++ {
		entry := dd.Sum(at(sumHi, sumLo, p-c)).Total()
		put(byRowsHi, byRowsLo, p*node.width, entry.Neg())
		put(hi, lo, p, entry.Mul(reciprocal))
	}
	return relative
}

// Solve replaces v by (A W Aᵀ)⁻¹ v. Rows that are left out get 0.
func (f *Normal) Solve(v []dd.Float) {
	x := f.work
	for step, row := range f.order {
		x[step] = dd.Sum(v[row])
	}
	for k := range f.nodes {
		node := &f.nodes[k]
		for c := range node.width {
			hi, lo := node.column(&f.panels, c)
			known := x[node.first+c].Total()
			addMultiple(x, node.rows[c+1:], hi[c+1:], lo[c+1:], known.Neg())
			x[node.first+c] = dd.Product(known, f.reciprocal[node.first+c])
		}
	}
	for k := len(f.nodes) - 1; k >= 0; k-- {
		node := &f.nodes[k]
		for c := node.width - 1; c >= 0; c-- {
			step := node.first + c
			hi, lo := node.column(&f.panels, c)
			solved := dd.Float(x[step]).Sub(gatherDot(x, node.rows[c+1:], hi[c+1:], lo[c+1:]))
			x[step], v[f.order[step]] = dd.Sum(solved), solved
		}
	}
}
