// Package ldl factors the weighted normal equations A W Aᵀ of a sparse matrix, in
// double-double arithmetic, for positive diagonal weights W that may change.
//
// One column of A with n entries would make n rows of A W Aᵀ dense. So with
// A = [S U], where U holds the few dense columns, it is the quasi-definite matrix
//
//	K = ⎡ S W Sᵀ    U   ⎤
//	    ⎣   Uᵀ    −W⁻¹ ⎦
//
// that is factored as L D Lᵀ, with U's unknowns last. Each then adds one row to L.
// The first block of K⁻¹ is (A W Aᵀ)⁻¹. Rows that only U makes independent would
// have no pivot in their turn, so they come later still.
//
// The factorisation is left-looking, by supernodes. Every sum is formed in one
// order whatever the number of threads.
package ldl

import (
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/linalg/dd"
	"github.com/carom-mc/carom/internal/linalg/sparse"
	"github.com/carom-mc/carom/internal/run/parallel"
	"github.com/carom-mc/carom/internal/simd"
)

// Relative pivots: a pivot over the size of the terms that it came from.
const (
	// dependentPivot is the least that an independent row has at first.
	// It is the square of the angle to the span of the earlier rows.
	dependentPivot = 1e-24
	// lostPivot is where nothing is left of a pivot but round-off.
	lostPivot = 1e-31
)

// Factor is the factorisation. Its unknowns are the rows of A and then the dense
// columns. Rows that depend on others are left out.
type Factor struct {
	threads int
	dense   []int
	order   []int          // the unknown at each step
	head    int            // the step of the first dense column
	columns *sparse.Matrix // Sᵀ, by step
	border  *sparse.Matrix
	nodes   []supernode
	owner   []int32 // the supernode of each step
	places  []int32
	spans   []span
	trunk   []int

	weights []float64
	// After the entries of S, lower holds the panels of −L by columns. After those
	// of S W, upper holds the panels of L D by rows.
	lower, upper []simd.Wide
	diagonal     []float64   // of S W Sᵀ
	reciprocal   []simd.Wide // of each pivot, or 0 for a row that is left out
	dependent    []bool      // by step

	inverse        []simd.Wide   // the entries of K⁻¹ where L has any
	blocks         [][]simd.Wide // scratch space for each worker
	work, gathered []simd.Wide
	counting       []int32 // 0, 1, 2, …
}

// New factors, and finds the dependent rows. The weights must be ones under which
// no other row comes near the span of the rest. It keeps them, as [Factor.Set] does.
func New(plan *Plan, weights []float64, threads int) *Factor {
	f := &Factor{threads: threads, dense: plan.dense}
	f.layOut(plan, nil)
	f.factor(weights, dependentPivot)
	if late := f.needBorder(); len(late) > 0 {
		f.layOut(plan, late)
		f.factor(weights, dependentPivot)
	}
	for step, r := range f.reciprocal {
		f.dependent[step] = r.Hi == 0 && !f.isDense(step)
	}
	return f
}

func (f *Factor) isDense(step int) bool { return step >= f.head && step < f.head+len(f.dense) }

// Dense lists the dense columns.
func (f *Factor) Dense() []int { return f.dense }

// Entries returns the number of entries that L is stored with.
func (f *Factor) Entries() int { return len(f.lower) - f.columns.Entries() - simd.WidePadding }

// Independent lists, in ascending order, rows that span all the rows.
func (f *Factor) Independent() []int {
	rows := sparse.Gather(f.order, sparse.Where(len(f.order), func(step int) bool { return !f.dependent[step] && !f.isDense(step) }))
	slices.Sort(rows)
	return rows
}

// Set factors with new weights and returns the least relative pivot. Results
// have a relative error of about 1e-32 over it.
func (f *Factor) Set(weights []float64) float64 { return f.factor(weights, lostPivot) }

// LogDet returns the logarithm of the determinant of A W Aᵀ, over the independent rows.
func (f *Factor) LogDet() float64 {
	sum := 0.0
	for _, r := range f.reciprocal {
		if r.Hi != 0 {
			sum -= math.Log(math.Abs(r.Hi))
		}
	}
	for _, j := range f.dense {
		sum += math.Log(f.weights[j])
	}
	return sum
}

func (f *Factor) factor(weights []float64, cut float64) float64 {
	f.weigh(weights)
	type task struct {
		node  *supernode
		strip int
	}
	var tasks []task
	for _, k := range f.trunk {
		for s := range f.nodes[k].strips {
			tasks, f.nodes[k].strips[s].done = append(tasks, task{&f.nodes[k], s}), make(chan struct{})
		}
	}
	least := slices.Repeat([]float64{1}, len(f.spans)+len(tasks)+1)
	parallel.Each(f.threads, len(f.spans), func(_, t int) {
		lowest := 1.0
		for k := f.spans[t].from; k < f.spans[t].to; k++ {
			for s := range f.nodes[k].strips {
				lowest = min(lowest, f.eliminate(&f.nodes[k], s, cut))
			}
		}
		least[t] = lowest
	})
	// Tasks start in order, so none waits for one that no thread has.
	parallel.Each(f.threads, len(tasks), func(_, t int) {
		least[len(f.spans)+t] = f.eliminate(tasks[t].node, tasks[t].strip, cut)
		close(tasks[t].node.strips[tasks[t].strip].done)
	})
	return slices.Min(least)
}

// weigh forms S W and the diagonal.
func (f *Factor) weigh(weights []float64) {
	f.weights = weights
	clear(f.diagonal)
	for j, weight := range weights {
		steps, values := f.columns.Row(j)
		weighted := f.upper[f.columns.Start[j]:][:len(values)]
		for k, value := range values {
			product := float64(weight * value)
			weighted[k] = simd.Wide{Hi: product, Lo: math.FMA(weight, value, -product)}
			f.diagonal[steps[k]] += product * value
		}
	}
}

// eliminate finishes a strip, and returns its least relative pivot. Until a
// column is finished, its entries are running sums.
func (f *Factor) eliminate(node *supernode, index int, cut float64) (least float64) {
	const group = 4 // columns that the kernel takes together
	s, height := &node.strips[index], len(node.rows)
	panel := f.lower[node.offset:]
	clear(panel[s.from*height : s.to*height])
	f.addBorder(node, s)
	p := simd.WideProduct{Stride: height, Lower: true}
	for k := range s.links {
		l := &s.links[k]
		if s.done != nil && l.node >= 0 {
			strips := f.nodes[l.node].strips
			strips[len(strips)-1].wait()
		}
		places := f.places[l.places:][:l.rows]
		if l.depth == 1 && l.rows <= 2 {
			addFew(panel, height, places, f.lower[l.lower:], f.upper[l.upper:][:l.columns])
			continue
		}
		p.Rows, p.Columns, p.A, p.B = places, places[:l.columns], f.lower[l.lower:], f.upper[l.upper:]
		p.AStride, p.BStride, p.Depth = int(l.stride), int(l.depth), int(l.depth)
		p.AddTo(panel)
	}
	for e := range index {
		earlier := &node.strips[e]
		earlier.wait()
		f.addOwn(node, earlier.from, earlier.to, s.from, s.to)
	}
	least = 1
	for first := s.from; first < s.to; first += group {
		end := min(first+group, s.to)
		f.addOwn(node, s.from, first, first, end)
		for c := first; c < end; c++ {
			f.addOwn(node, first, c, c, c+1)
			least = min(least, f.finish(node, c, cut))
		}
	}
	return least
}

// addFew is the kernel's product for too few entries to repay a call.
func addFew(panel []simd.Wide, height int, places []int32, a, b []simd.Wide) {
	for t, weight := range b {
		column := panel[int(places[t])*height:]
		for i := t; i < len(places); i++ {
			sum := &column[places[i]]
			*sum = simd.Wide(dd.Sum(*sum).Add(dd.Product(dd.Float(a[i]), dd.Float(weight))))
		}
	}
}

// addOwn adds what a supernode's finished columns first..end give its columns from..to.
func (f *Factor) addOwn(node *supernode, first, end, from, to int) {
	if first == end {
		return
	}
	height := len(node.rows)
	p := simd.WideProduct{
		Rows: f.counting[from:height], Columns: f.counting[from:to], Stride: height, Depth: end - first, Lower: true,
		A: f.lower[node.offset+first*height+from:], AStride: height,
		B: f.upper[node.offset+from*node.width+first:], BStride: node.width,
	}
	p.AddTo(f.lower[node.offset:])
}

// finish divides a column by its pivot, and returns the relative pivot.
func (f *Factor) finish(node *supernode, c int, cut float64) float64 {
	step, height := node.first+c, len(node.rows)
	column := f.lower[node.offset+c*height:][c:height]
	pivot := dd.Sum(column[0]).Total()
	relative := pivot.Hi / f.diagonal[step]
	if step >= f.head {
		if relative = pivot.Hi / f.borderSize(node, c, pivot.Hi); f.isDense(step) {
			relative, cut = -relative, lostPivot
		}
	}
	var reciprocal dd.Float
	switch {
	case f.dependent[step]:
		relative = 1
	case relative > cut:
		reciprocal = dd.Of(1).Div(pivot)
	default:
		relative = 0
	}
	f.reciprocal[step] = simd.Wide(reciprocal)
	scale(column[1:], f.upper[node.offset+c*node.width+c:], node.width, reciprocal.Neg())
	return relative
}

// scale multiplies running sums by a factor, and copies their totals to every
// stride-th place of totals after the first.
func scale(sums, totals []simd.Wide, stride int, factor dd.Float) {
	at := 0
	for p, sum := range sums {
		at += stride
		total := dd.Sum(sum).Total()
		totals[at], sums[p] = simd.Wide(total), simd.Wide(total.Mul(factor))
	}
}
