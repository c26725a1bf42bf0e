package factor

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/carom-mc/carom/internal/run/random"
)

// Sites is the plan for updating one variable at a time. It holds no weights,
// and may be shared.
type Sites struct {
	// Cost is about the nanoseconds that one sweep takes.
	Cost float64

	sites  []site // in the order of a sweep
	turn   []int32
	widest int
}

type site struct {
	variable, size int32
	offset         int // among all values of all variables
	terms          []term
}

// term is a table seen from one of its variables: the links pick a row, and the
// stride steps along it.
type term struct {
	start, stride int32
	links         []Link
}

// NewSites plans updates that read the graph's own tables, at any level.
func NewSites(g *Graph) *Sites {
	touches, offsets := g.touches(), Offsets(g.Sizes)
	s := &Sites{sites: make([]site, len(g.Sizes)), turn: make([]int32, len(g.Sizes))}
	var terms []term
	var links []Link
	for turn, v := range sweepOrder(g, touches) {
		terms = reserve(terms, len(touches[v]))
		for _, i := range touches[v] {
			f := g.Factors[i]
			links = g.Links(reserve(links, len(f.Scope)), f.Scope)
			own := slices.IndexFunc(links, func(l Link) bool { return int(l.Variable) == v })
			stride := links[own].Stride
			links = slices.Delete(links, own, own+1)
			terms = append(terms, term{int32(g.Tables[f.Table].Start), stride, links})
		}
		s.sites[turn], s.turn[v] = site{int32(v), int32(g.Sizes[v]), offsets[v], terms}, int32(turn)
		s.widest = max(s.widest, g.Sizes[v])
	}
	s.measure()
	return s
}

// reserve returns an empty slice with room for n, right after s if there is
// room, so that what a sweep reads in turn lies together.
func reserve[T any](s []T, n int) []T {
	if cap(s)-len(s) < n {
		return make([]T, 0, max(n, 1024))
	}
	return s[len(s):]
}

// sweepOrder sorts the variables by a greedy colouring. Consecutive updates then
// seldom depend on each other, and the processor can overlap them.
func sweepOrder(g *Graph, touches [][]int32) []int {
	order, colours := make([]int, len(g.Sizes)), make([]int, len(g.Sizes))
	for v := range order {
		var taken uint64
		for _, i := range touches[v] {
			for _, u := range g.Factors[i].Scope {
				if u < v {
					taken |= 1 << colours[u]
				}
			}
		}
		order[v], colours[v] = v, bits.TrailingZeros64(^taken)
	}
	slices.SortStableFunc(order, func(u, v int) int { return cmp.Compare(colours[u], colours[v]) })
	return order
}

func (s *Sites) measure() {
	s.Cost = 0
	for _, at := range s.sites {
		s.Cost += 2 * float64(at.size)
		for _, t := range at.terms {
			s.Cost += 1 + float64(len(t.links)+int(at.size))/2
		}
	}
}

// Conditional fills law with the weights of variable v's values given the rest
// of state, and returns their sum, which is 0 if every value is ruled out.
func (s *Sites) Conditional(law []float64, w *Weights, state []int, v int) float64 {
	return s.sites[s.turn[v]].weigh(law, w, state)
}

func (at *site) weigh(law []float64, w *Weights, state []int) float64 {
	for value := range law {
		law[value] = 1
	}
	for i := range at.terms {
		t := &at.terms[i]
		entry := int(t.start) + Index(t.links, state)
		for value := range law {
			law[value] *= w.Linear[entry]
			entry += int(t.stride)
		}
	}
	if total := Total(law); total > Safe {
		return total
	}
	clear(law)
	for _, t := range at.terms {
		for value := range law {
			law[value] += t.logWeight(w, state, value)
		}
	}
	return Exponentiate(law)
}

func (t *term) logWeight(w *Weights, state []int, value int) float64 {
	return w.Log[int(t.start)+Index(t.links, state)+value*int(t.stride)]
}

// Sweep redraws every variable in turn from its law given the others.
func (s *Sites) Sweep(w *Weights, state []int, rng random.Quick) {
	var small [16]float64
	scratch, linear := slices.Grow(small[:0], s.widest), w.Linear
	for i := range s.sites {
		at, u := &s.sites[i], rng.Float64()
		if at.size != 2 {
			at.redraw(scratch, w, state, u)
			continue
		}
		// Most models are binary, and two weights fit in registers.
		w0, w1 := 1.0, 1.0
		for k := range at.terms {
			t := &at.terms[k]
			entry := int(t.start) + Index(t.links, state)
			w0, w1 = w0*linear[entry], w1*linear[entry+int(t.stride)]
		}
		total := w0 + w1
		if total <= Safe {
			at.redraw(scratch, w, state, u)
			continue
		}
		state[at.variable] = negative(u*total - w1)
	}
}

// negative returns 1 if x is below 0 and otherwise 0, with no branch to mispredict.
func negative(x float64) int { return int(math.Float64bits(x) >> 63) }

func (at *site) redraw(scratch []float64, w *Weights, state []int, u float64) {
	law := scratch[:at.size]
	if total := at.weigh(law, w, state); total > 0 {
		state[at.variable] = Pick(law, u*total)
	}
}

// Metropolis offers every variable in turn a uniform value, and accepts it with
// the ratio of the weights. Unless sums is nil it counts the outcomes there.
func (s *Sites) Metropolis(w *Weights, state []int, rng random.Quick, sums []float64) {
	for i := range s.sites {
		at := &s.sites[i]
		value, offer := state[at.variable], int(rng.Float64()*float64(at.size))
		gain := 0.0
		for k := 0; k < len(at.terms) && offer != value; k++ {
			gain += at.terms[k].logWeight(w, state, offer) - at.terms[k].logWeight(w, state, value)
		}
		if gain >= 0 || rng.Float64() < math.Exp(gain) {
			value = offer
		}
		state[at.variable] = value
		if sums != nil {
			sums[at.offset+value]++
		}
	}
}
