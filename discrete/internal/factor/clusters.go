package factor

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/run/random"
)

// Clusters is the plan for the Swendsen-Wang move. The move ties the ends of
// each satisfied bond with probability 1 - exp(-strength), and then shifts the
// values of every tied cluster together. Unlike single-site updates it does not
// slow down much near a critical point.
type Clusters struct {
	// Cost is about the nanoseconds that one move takes.
	Cost float64

	size      int
	bonds     []bond
	strengths []float64 // of each table
	// fixed and tempered hold the log weight that each value of each variable has
	// on its own. Both are nil where all those are equal.
	fixed, tempered []float64
}

// bond is satisfied when its ends are equal, or unequal if opposed is 1.
type bond struct{ u, v, opposed, table int32 }

// NewClusters returns nil unless the graph is a Potts ferromagnet, or an Ising
// model whose bonds can all be satisfied at once, with any fields.
func NewClusters(g *Graph) *Clusters {
	n, q := len(g.Sizes), g.Sizes[0]
	if slices.ContainsFunc(g.Sizes, func(size int) bool { return size != q }) {
		return nil
	}
	c := &Clusters{size: q, strengths: make([]float64, len(g.Tables)), fixed: make([]float64, n*q), tempered: make([]float64, n*q)}
	for _, f := range g.Factors {
		t := g.Tables[f.Table]
		logs := g.Weights.Log[t.Start:t.End]
		if t.Unary {
			floats.Add(c.fixed[f.Scope[0]*q:][:q], logs)
		} else if len(f.Scope) > 2 || !c.addBond(f, logs) {
			return nil
		}
	}
	if c.isFrustrated(n) {
		return nil
	}
	c.Cost = float64(5*len(c.bonds) + 4*n)
	if floats.Norm(c.fixed, 1)+floats.Norm(c.tempered, 1) == 0 {
		c.fixed, c.tempered = nil, nil
	}
	return c
}

func (c *Clusters) addBond(f Factor, logs []float64) bool {
	b := bond{u: int32(f.Scope[0]), v: int32(f.Scope[1]), table: int32(f.Table)}
	strength := -logs[1]
	if c.size == 2 {
		// Any positive table of four is a coupling times a field on each end.
		strength = ((logs[0] - logs[1]) + (logs[3] - logs[2])) / 2
		c.tempered[2*b.u+1] += ((logs[3] - logs[0]) + (logs[2] - logs[1])) / 2
		c.tempered[2*b.v+1] += ((logs[3] - logs[0]) - (logs[2] - logs[1])) / 2
	} else if c.strengths[f.Table] == 0 && !isPotts(logs, c.size) {
		return false
	}
	if strength < 0 {
		b.opposed = 1
	}
	c.bonds, c.strengths[f.Table] = append(c.bonds, b), math.Abs(strength)
	return math.Abs(strength) < math.Inf(1)
}

func isPotts(logs []float64, q int) bool {
	for entry, x := range logs {
		if diagonal := entry/q == entry%q; diagonal && x != 0 || !diagonal && x != logs[1] {
			return false
		}
	}
	return true
}

// isFrustrated reports whether some cycle has an odd number of opposed bonds.
// It keeps two copies of each variable, and such a cycle joins them.
func (c *Clusters) isFrustrated(n int) bool {
	copies := make(forest, 2*n)
	copies.reset()
	for _, b := range c.bonds {
		copies.join(2*b.u, 2*b.v+b.opposed)
		copies.join(2*b.u+1, 2*b.v+1-b.opposed)
	}
	return slices.ContainsFunc(c.bonds, func(b bond) bool { return copies.root(2*b.u) == copies.root(2*b.u+1) })
}

// HasFields reports whether any variable prefers a value on its own. Fields pin
// large clusters, so the move then needs the help of others.
func (c *Clusters) HasFields() bool { return c.fixed != nil }

// Ties holds the chance that a satisfied bond of each table is tied, in 2^-63.
type Ties struct {
	level   float64
	chances []uint64
}

// Temper returns the ties at a level, as [Graph.Temper] defines it.
func (c *Clusters) Temper(level float64) Ties {
	t := Ties{level, make([]uint64, len(c.strengths))}
	for i, strength := range c.strengths {
		t.chances[i] = uint64(-math.Expm1(-level*strength) * 0x1p63)
	}
	return t
}

// Flipper is the scratch space of one move at a time.
type Flipper struct {
	*Clusters
	forest forest
	tied   [][2]int32
	shifts []int
	gains  []float64 // log weight of each shift of each cluster
}

// NewFlipper returns scratch space for states of n variables.
func (c *Clusters) NewFlipper(n int) *Flipper {
	return &Flipper{c, make(forest, n), make([][2]int32, len(c.bonds)), make([]int, n), make([]float64, len(c.fixed))}
}

// Flip makes one move.
func (f *Flipper) Flip(t Ties, state []int, rng random.Quick) {
	f.tie(t, state, random.Quick(rng.Uint64()))
	if f.HasFields() {
		f.weighShifts(t.level, state)
	}
	for v, root := range f.forest {
		if !f.HasFields() {
			shift, _ := bits.Mul64(rng.Uint64(), uint64(f.size))
			f.shifts[v] = int(shift)
		} else if int(root) == v {
			law := f.gains[v*f.size:][:f.size]
			f.shifts[v] = Pick(law, rng.Float64()*Exponentiate(law))
		}
		state[v] = f.wrap(state[v] + f.shifts[root])
	}
}

// wrap reduces a sum of two values modulo the size.
func (f *Flipper) wrap(sum int) int { return int(min(uint(sum), uint(sum-f.size))) }

// tie leaves each variable pointing at the first of its cluster.
func (f *Flipper) tie(t Ties, state []int, rng random.Quick) {
	tied, chances, n := f.tied, t.chances, 0
	for _, b := range f.bonds {
		// Both tests are coin tosses, so they are made with arithmetic, not branches.
		satisfied := uint64(state[b.u]^state[b.v]^int(b.opposed)) - 1
		lucky := rng.Uint64()>>1 - chances[b.table]
		tied[n] = [2]int32{b.u, b.v}
		n += int(satisfied & lucky >> 63)
	}
	sets := f.forest
	sets.reset()
	for _, ends := range tied[:n] {
		sets.join(ends[0], ends[1])
	}
	for v, parent := range sets {
		sets[v] = sets[parent]
	}
}

func (f *Flipper) weighShifts(level float64, state []int) {
	clear(f.gains)
	for v, root := range f.forest {
		for shift := range f.size {
			value := v*f.size + f.wrap(state[v]+shift)
			f.gains[int(root)*f.size+shift] += f.fixed[value] + level*f.tempered[value]
		}
	}
}

// forest holds disjoint sets. No element's parent is later than itself.
type forest []int32

func (f forest) reset() {
	for v := range f {
		f[v] = int32(v)
	}
}

func (f forest) root(v int32) int32 {
	// Most paths are short, and two steps taken blindly cost less than a wrong guess.
	root := f[f[f[v]]]
	for f[root] != root {
		f[root] = f[f[root]]
		root = f[root]
	}
	f[v] = root
	return root
}

func (f forest) join(u, v int32) {
	u, v = f.root(u), f.root(v)
	f[max(u, v)] = min(u, v)
}
