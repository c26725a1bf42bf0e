package factor

import (
	"context"
	"iter"
	"slices"
)

// Reduced is a graph without the values that evidence and zeros rule out, and
// without the variables that are left with one value.
type Reduced struct {
	*Graph
	// Place holds each original variable's number in the graph, or -1.
	Place []int
	// Values lists the values that each original variable keeps.
	Values [][]int
}

// Reduce fixes the observed variables and then removes, until none is left, any
// value that some factor gives only zeros. It returns nil if that leaves a
// variable with no value, which proves that every state has weight zero, and also
// if ctx ends.
func Reduce(ctx context.Context, sizes []int, sources []Source, observed map[int]int) *Reduced {
	d := newDomains(sizes, observed)
	if !d.propagate(ctx, sources) {
		return nil
	}
	r := &Reduced{Place: make([]int, len(sizes)), Values: d.values}
	var kept []int
	for v, values := range d.values {
		r.Place[v] = -1
		if len(values) > 1 {
			r.Place[v], kept = len(kept), append(kept, len(values))
		}
	}
	b := newBuilder(kept)
	for _, s := range sources {
		if ctx.Err() != nil {
			return nil
		}
		scope, weights := d.restrict(s, r.Place)
		b.addSource(dropIdle(kept, scope, weights))
	}
	r.Graph = b.finish()
	return r
}

// Expand sets original to the state of the original variables that a state of the graph stands for.
func (r *Reduced) Expand(original, state []int) {
	for v, place := range r.Place {
		original[v] = r.Values[v][0]
		if place >= 0 {
			original[v] = r.Values[v][state[place]]
		}
	}
}

// domains holds the values that each variable may still take.
type domains struct {
	sizes  []int
	values [][]int
}

func newDomains(sizes []int, observed map[int]int) domains {
	all := make([]int, slices.Max(sizes))
	for value := range all {
		all[value] = value
	}
	d := domains{sizes, make([][]int, len(sizes))}
	for v, size := range sizes {
		d.values[v] = all[:size]
	}
	for v, value := range observed {
		d.values[v] = all[value : value+1]
	}
	return d
}

// entries yields the weight of each combination of the remaining values, and
// the place of each in its variable's list.
func (d domains) entries(s Source) iter.Seq2[[]int, float64] {
	return func(yield func([]int, float64) bool) {
		places := make([]int, len(s.Scope))
		for axis := 0; axis >= 0; {
			entry := 0
			for k, v := range s.Scope {
				entry = entry*d.sizes[v] + d.values[v][places[k]]
			}
			if !yield(places, s.Weights[entry]) {
				return
			}
			for axis = len(places) - 1; axis >= 0; axis-- {
				if places[axis]++; places[axis] < len(d.values[s.Scope[axis]]) {
					break
				}
				places[axis] = 0
			}
		}
	}
}

func (d domains) propagate(ctx context.Context, sources []Source) bool {
	var queue []int
	queued, watchers := make([]bool, len(sources)), make([][]int, len(d.sizes))
	for i, s := range sources {
		if ctx.Err() != nil {
			return false
		}
		if slices.Contains(s.Weights, 0) {
			queue, queued[i] = append(queue, i), true
			for _, v := range s.Scope {
				watchers[v] = append(watchers[v], i)
			}
		}
	}
	// harmless is the last source that ruled out no value of any of its variables.
	// Without it, a large table that every edge shares would be read for each.
	var harmless Source
	for ; len(queue) > 0; queue = queue[1:] {
		if ctx.Err() != nil {
			return false
		}
		s := sources[queue[0]]
		if d.isWhole(s.Scope) && d.areAlike(s, harmless) {
			queued[queue[0]] = false
			continue
		}
		narrowed, possible := d.narrow(s)
		if !possible {
			return false
		}
		if d.isWhole(s.Scope) {
			harmless = s
		}
		for _, v := range narrowed {
			for _, i := range watchers[v] {
				if !queued[i] {
					queue, queued[i] = append(queue, i), true
				}
			}
		}
		queued[queue[0]] = false
	}
	return true
}

// isWhole reports whether the variables still have all their values.
func (d domains) isWhole(scope []int) bool {
	return !slices.ContainsFunc(scope, func(v int) bool { return len(d.values[v]) < d.sizes[v] })
}

// areAlike reports whether two sources share their weights and their shape.
func (d domains) areAlike(a, b Source) bool {
	return len(b.Weights) > 0 && &a.Weights[0] == &b.Weights[0] &&
		slices.EqualFunc(a.Scope, b.Scope, func(u, v int) bool { return d.sizes[u] == d.sizes[v] })
}

// narrow keeps only the values that have a positive entry in s.
func (d domains) narrow(s Source) (narrowed []int, possible bool) {
	supported, missing := make([][]bool, len(s.Scope)), 0
	for k, v := range s.Scope {
		supported[k] = make([]bool, len(d.values[v]))
		missing += len(d.values[v])
	}
	for places, weight := range d.entries(s) {
		if weight == 0 {
			continue
		}
		possible = true
		for k, place := range places {
			if !supported[k][place] {
				supported[k][place] = true
				missing--
			}
		}
		if missing == 0 {
			return nil, true
		}
	}
	for k, v := range s.Scope {
		var kept []int
		for place, value := range d.values[v] {
			if supported[k][place] {
				kept = append(kept, value)
			}
		}
		if len(kept) < len(d.values[v]) {
			d.values[v], narrowed = kept, append(narrowed, v)
		}
	}
	return narrowed, possible
}

// restrict returns the part of s that the remaining values reach, over the
// variables that have a place.
func (d domains) restrict(s Source, place []int) (scope []int, weights []float64) {
	scope = make([]int, 0, len(s.Scope))
	for _, v := range s.Scope {
		if place[v] >= 0 {
			scope = append(scope, place[v])
		}
	}
	if d.isWhole(s.Scope) {
		return scope, s.Weights
	}
	for _, weight := range d.entries(s) {
		weights = append(weights, weight)
	}
	return scope, weights
}

// dropIdle removes the variables on which a table does not depend. Each one
// would widen the elimination for nothing.
func dropIdle(sizes, scope []int, weights []float64) ([]int, []float64) {
	stride := 1
	for k := len(scope) - 1; k >= 0; k-- {
		span := stride * sizes[scope[k]]
		idle := true
		for start := 0; idle && start < len(weights); start += span {
			idle = slices.Equal(weights[start:start+span-stride], weights[start+stride:start+span])
		}
		if !idle {
			stride = span
			continue
		}
		var kept []float64
		for part := range slices.Chunk(weights, span) {
			kept = append(kept, part[:stride]...)
		}
		scope, weights = slices.Delete(scope, k, k+1), kept
	}
	return scope, weights
}
