// Package factor holds the working form of a factor graph, and the moves that
// need no more than the graph: single-site updates and cluster flips.
//
// A state x has the weight Π f(x), over the factors f. A single-site update draws x(v) in
// proportion to the product of the factors on v (Geman and Geman, 1984), and a cluster
// flip is that of Swendsen and Wang (Physical Review Letters 58, 1987).
package factor

import (
	"math"
	"slices"
)

// Graph is a factor graph whose tables lie end to end in one array, each
// scaled so that its largest entry is 1.
type Graph struct {
	Sizes   []int
	Factors []Factor
	Tables  []Table
	Weights Weights
	// LogScale is the logarithm of all that scaling took out of a state's weight.
	LogScale float64
}

// Factor applies a table to variables, the last of which changes fastest.
type Factor struct {
	Scope []int
	Table int
}

// Table is a stretch of the weights.
type Table struct {
	Start, End int
	// Unary marks a table over one variable, which tempering leaves alone.
	Unary bool
	// LogFloor is the logarithm of the least entry that is not zero.
	LogFloor float64
}

// Weights holds the entries of all tables in two forms. Products of Linear are
// fast, and sums of Log are for where those would underflow.
type Weights struct {
	Log, Linear []float64
	// Floors holds each table's least linear entry that stands for a positive weight.
	Floors []float64
}

// Safe is the least product of linear weights that is trusted not to have lost
// anything to underflow.
const Safe = 1e-280

// Link is one variable's part in an index: its value times the stride.
type Link struct{ Variable, Stride int32 }

// Index returns the sum of the links at a state.
func Index(links []Link, state []int) (index int) {
	for _, l := range links {
		index += state[l.Variable] * int(l.Stride)
	}
	return index
}

// Links appends to dst the links that index a table over scope.
func (g *Graph) Links(dst []Link, scope []int) []Link {
	stride := 1
	for _, v := range slices.Backward(scope) {
		dst = append(dst, Link{int32(v), int32(stride)})
		stride *= g.Sizes[v]
	}
	return dst
}

// touches lists the factors on each variable.
func (g *Graph) touches() [][]int32 {
	counts := make([]int, len(g.Sizes))
	for _, f := range g.Factors {
		for _, v := range f.Scope {
			counts[v]++
		}
	}
	touches := carve[int32](counts)
	for i, f := range g.Factors {
		for _, v := range f.Scope {
			touches[v] = append(touches[v], int32(i))
		}
	}
	return touches
}

// carve returns empty lists with the given capacities, end to end in one array.
func carve[T any](capacities []int) [][]T {
	offsets := Offsets(capacities)
	lists, store := make([][]T, len(capacities)), make([]T, offsets[len(capacities)])
	for i := range lists {
		lists[i] = store[offsets[i]:offsets[i]:offsets[i+1]]
	}
	return lists
}

// Offsets returns where each variable starts in a list of all values of all
// variables, and then the length of that list.
func Offsets(sizes []int) []int {
	offsets := make([]int, len(sizes)+1)
	for v, size := range sizes {
		offsets[v+1] = offsets[v] + size
	}
	return offsets
}

// Temper returns the weights at a level from 0, where only the unary tables
// count, to 1, where they are the graph's own. An entry w becomes w^level, and
// a zero becomes 1-level times the least of those in its table.
func (g *Graph) Temper(level float64) Weights {
	if level == 1 {
		return g.Weights
	}
	logs := slices.Clone(g.Weights.Log)
	for _, t := range g.Tables {
		for i := t.Start; i < t.End && !t.Unary; i++ {
			if math.IsInf(logs[i], -1) {
				logs[i] = level*t.LogFloor + math.Log1p(-level)
			} else {
				logs[i] *= level
			}
		}
	}
	return newWeights(logs, g.Tables)
}

func newWeights(logs []float64, tables []Table) Weights {
	w := Weights{Log: logs, Linear: make([]float64, len(logs)), Floors: make([]float64, len(tables))}
	for i, x := range logs {
		w.Linear[i] = math.Exp(x)
	}
	for i, t := range tables {
		w.Floors[i] = math.Exp(leastFinite(logs[t.Start:t.End]))
	}
	return w
}

// leastFinite returns the least of 0 and those logarithms that are above -Inf.
func leastFinite(logs []float64) (least float64) {
	for _, x := range logs {
		if x < least && !math.IsInf(x, -1) {
			least = x
		}
	}
	return least
}

// Pick returns the place at which the running sum of weights first exceeds
// target, which must be below their total as summed in order.
func Pick(weights []float64, target float64) (picked int) {
	sum := 0.0
	for _, w := range weights[:len(weights)-1] {
		sum += w
		picked += 1 - negative(target-sum)
	}
	return picked
}

// Total returns the sum of weights as [Pick] takes it, to the last bit.
func Total(weights []float64) (total float64) {
	for _, w := range weights {
		total += w
	}
	return total
}

// Exponentiate turns logarithms into weights of which the largest is 1, and
// returns their sum. The sum is 0 if every logarithm is -Inf.
func Exponentiate(logs []float64) (total float64) {
	peak := max(slices.Max(logs), -math.MaxFloat64)
	for i, x := range logs {
		logs[i] = math.Exp(x - peak)
		total += logs[i]
	}
	return total
}
