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
	threads   int
	dense     []int
	order     []int          // the unknown at each step
	head      int            // the step of the first dense column
	columns   *sparse.Matrix // Sᵀ, by step
	variables []int32        // the column of A that each of its entries is from
	border    *sparse.Matrix
	nodes     []supernode
	owner     []int32 // the supernode of each step
	places    []int32
	spans     []span
	trunk     []int
	inTrunk   []bool

	weights []float64
	// After the entries of S, panels holds the columns of −L √|D| below the diagonal.
	// Until a column is finished, it has the running sums of its part of −K.
	panels    []simd.Wide
	weighted  []simd.Wide // the entries of −S W
	signed    []simd.Wide // the border's panel, with the signs of D
	diagonal  []float64   // of S W Sᵀ
	roots     []simd.Wide // 1/√|D|, or 0 for a row that is left out
	leftovers [][]float64 // in the dense columns, of the rows that are left out
	dependent []bool      // by step

	inverse  []simd.Wide   // the entries of K⁻¹ where L has any
	blocks   [][]simd.Wide // scratch space for each worker
	work     []simd.Wide
	counting []int32 // 0, 1, 2, …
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
	for step, r := range f.roots {
		f.dependent[step] = r.Hi == 0 && !f.isDense(step)
	}
	return f
}

func (f *Factor) isDense(step int) bool { return step >= f.head && step < f.head+len(f.dense) }

// Dense lists the dense columns.
func (f *Factor) Dense() []int { return f.dense }

// Entries returns the number of entries that L is stored with.
func (f *Factor) Entries() int { return len(f.panels) - f.columns.Entries() - simd.WidePadding }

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
	for _, r := range f.roots {
		if r.Hi != 0 {
			sum -= 2 * math.Log(r.Hi)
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

// weigh forms −S W and the diagonal.
func (f *Factor) weigh(weights []float64) {
	f.weights = weights
	clear(f.diagonal)
	steps, variables := f.columns.To, f.variables
	for e, value := range f.columns.Values() {
		weight := -weights[variables[e]]
		product := float64(weight * value)
		f.weighted[e] = simd.Wide{Hi: product, Lo: math.FMA(weight, value, -product)}
		f.diagonal[steps[e]] -= product * value
	}
}

// eliminate finishes a strip, and returns its least relative pivot.
func (f *Factor) eliminate(node *supernode, index int, cut float64) (least float64) {
	const group = 4 // columns that the kernel takes together
	s, height := &node.strips[index], len(node.rows)
	panel := f.panels[node.offset:]
	clear(panel[s.from*height : s.to*height])
	f.addBorder(node, s)
	addTerms(panel[s.from*height:], s.terms, f.columns.Values(), f.weighted)
	f.addLinks(panel, height, s)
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

// addLinks adds to a strip what the columns of A and earlier supernodes give it.
func (f *Factor) addLinks(panel []simd.Wide, height int, s *strip) {
	const batch = 32
	p := simd.WideProduct{Stride: height, BStride: 1, Lower: true}
	for links := range slices.Chunk(s.links, batch) {
		if s.done != nil {
			f.waitFor(links)
		}
		f.touch(links)
		for k := range links {
			l := &links[k]
			places := f.places[l.places:][:l.rows]
			a, b := f.panels[l.entry:], f.panels[l.entry:]
			if l.node < 0 {
				b = f.weighted[l.entry:]
			}
			p.Rows, p.Columns, p.A, p.B = places, places[:l.columns], a, b
			p.AStride, p.BStep, p.Depth = int(l.stride), int(l.stride), int(l.depth)
			p.AddTo(panel)
		}
	}
}

// touch reads the start of each link's data, which lie all over memory, so that
// the processor waits for them together and not in turn.
//
//go:noinline
func (f *Factor) touch(links []link) (sum float64) {
	for k := range links {
		l := &links[k]
		sum += f.panels[l.entry].Hi + float64(f.places[l.places])
	}
	return sum
}

func addTerms(sums []simd.Wide, terms []term, entries []float64, weighted []simd.Wide) {
	for _, t := range terms {
		sum := &sums[t.place]
		*sum = simd.Wide(dd.Sum(*sum).Add(dd.Scaled(dd.Float(weighted[t.weighted]), entries[t.entry])))
	}
}

// addOwn adds what a supernode's finished columns first..end give its columns from..to.
func (f *Factor) addOwn(node *supernode, first, end, from, to int) {
	if first == end {
		return
	}
	height := len(node.rows)
	a, b := f.panels[node.offset:], f.panels[node.offset:]
	if node.first == f.head {
		b = f.signed
	}
	p := simd.WideProduct{
		Rows: f.counting[from:height], Columns: f.counting[from:to], Stride: height, Depth: end - first, Lower: true,
		A: a[first*height+from:], AStride: height, B: b[first*height+from:], BStride: 1, BStep: height,
	}
	p.AddTo(a)
}

// finish divides a column by the root of its pivot, and returns the relative pivot.
func (f *Factor) finish(node *supernode, c int, cut float64) float64 {
	step, height := node.first+c, len(node.rows)
	column := f.panels[node.offset+c*height:][c:height]
	pivot, size := dd.Sum(column[0]).Total().Neg(), f.diagonal[step]
	if step >= f.head {
		if size = f.borderSize(node, c, pivot.Hi); f.isDense(step) {
			pivot, cut = pivot.Neg(), lostPivot
		}
	}
	var root dd.Float
	relative := pivot.Hi / size
	switch {
	case f.dependent[step]:
		relative = 1
	case relative > cut:
		root = pivot.InverseRoot()
	default:
		relative, f.leftovers[step] = 0, f.leftover(node, c)
	}
	f.roots[step] = simd.Wide(root)
	scale(column[1:], root)
	if step >= f.head {
		f.sign(column, step)
	}
	return relative
}

// scale replaces running sums by their totals times a factor.
func scale(sums []simd.Wide, factor dd.Float) {
	for p, sum := range sums {
		sums[p] = simd.Wide(dd.Product(dd.Sum(sum).Total(), factor))
	}
}
