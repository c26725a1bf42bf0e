package terrain

import (
	"cmp"
	"container/heap"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/geometry/convex"
	"github.com/carom-mc/carom/internal/geometry/expr"
	"github.com/carom-mc/carom/internal/geometry/interval"
	"github.com/carom-mc/carom/internal/run/random"
)

// covering refines cells.
type covering struct {
	*Terrain
	Cells
	rng *rand.Rand
	// sampler evaluates the density, and scout stands at a point well inside.
	sampler, scout *convex.Probe
	box, limits    interval.Box
	// The queues rank cells by the mass that they may hold, and that they seem to.
	queues [2]queue
}

func (t *Terrain) newCovering() *covering {
	c := &covering{Terrain: t, rng: random.New(t.Seed, cellStream), sampler: t.Set.NewProbe(), limits: t.Box()}
	c.box, c.scout = slices.Clone(c.limits), t.Set.NewProbe()
	c.scout.MoveTo(t.Starts[len(t.Starts)-1])
	return c
}

// Cells covers the density, splitting by turns the box that may hold the most mass and
// the one that seems to, until the bounds are near the truth or its budget is spent.
func (t *Terrain) Cells(ctx context.Context) (*Cells, error) {
	c := t.newCovering()
	c.add(c.root())
	affordable := min(max(4_000_000/t.cost(), 512), 1<<16)
	budget := min(1<<(9+2*t.Dimension()), affordable)
	if !c.isBounded() {
		budget /= 4
	}
	for splits := 1; splits <= budget; splits++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		number := c.next(splits % 2)
		if number == 0 {
			if number = c.next(1 - splits%2); number == 0 {
				break
			}
		}
		c.split(number - 1)
		if splits >= 128 && splits&(splits-1) == 0 && c.isTight(3) {
			break
		}
		// Bounds that are finite but loose, as about a thin curve or many pieces, repay more boxes.
		if splits == budget && c.isTight(math.Inf(1)) && !c.isTight(20) {
			budget = min(2*budget, affordable)
		}
	}
	c.Envelope = c.isTight(math.Inf(1))
	c.weigh()
	return &c.Cells, nil
}

// isBounded reports whether the formulas can bound the density on a cell.
func (c *covering) isBounded() bool { return c.density.upper != nil && c.IsPlain() }

func (c *covering) root() cell {
	root := cell{seen: math.Inf(-1), upper: math.Inf(1)}
	for k, f := range c.warp.forms {
		side := interval.Point(f.Constant)
		for _, term := range f.Terms {
			side = side.Add(c.limits[term.Variable].Scale(term.Coefficient))
		}
		if slices.ContainsFunc(c.warp.bent, func(m bent) bool { return m.coordinate == k }) {
			side = interval.Of(-100, 100)
		}
		if c.fan != nil {
			side = c.fan.reach(k)
		}
		root.lo[k], root.hi[k] = max(side.Lo, -cellReach), min(side.Hi, cellReach)
	}
	for _, z := range c.Starts {
		c.try(&root, z)
	}
	return root
}

func (c *covering) try(own *cell, z []float64) {
	if c.sampler.MoveTo(z); c.sampler.Inside(0) {
		if value := c.sampler.LogDensity(0); value > own.seen {
			own.seen = value
			copy(own.best[:], z)
		}
	}
}

// add measures a cell and queues it.
func (c *covering) add(own cell) {
	const tries = 3
	n := c.Dimension()
	own.logVolume, own.upper = own.measure(n), min(own.upper, c.bound(&own, (*expr.Expr).TightBounds))
	if c.isOutside(&own) {
		own.upper = math.Inf(-1)
	}
	var z point
	for try := 0; try < tries && own.upper > math.Inf(-1); try++ {
		for k := range n {
			z[k] = min(max(between(own.lo[k], own.hi[k], c.rng.Float64()), own.lo[k]), own.hi[k])
		}
		c.try(&own, z[:n])
	}
	c.cells = append(c.cells, own)
	// About a pole no bound is ever finite, so such cells soon wait their turn with the rest.
	const patience = 12
	if promise := own.upper; c.isBounded() {
		if math.IsInf(promise, 1) && slices.Min(own.cuts[:n]) > patience/int16(n)+4 {
			promise = own.seen
		}
		c.queues[0].add(len(c.cells), promise+own.logVolume)
	}
	c.queues[1].add(len(c.cells), own.seen+own.logVolume)
}

func (own *cell) measure(n int) (logVolume float64) {
	for k := range n {
		logVolume += math.Log(own.hi[k] - own.lo[k])
	}
	return logVolume
}

// between interpolates evenly on a short range, and by orders of magnitude on a long one.
func between(lo, hi, share float64) float64 {
	if hi-lo < 4 || lo*hi > 0 && max(lo/hi, hi/lo) < 4 {
		return lo + share*(hi-lo)
	}
	return math.Sinh(math.Asinh(lo) + share*(math.Asinh(hi)-math.Asinh(lo)))
}

func (c *covering) bound(own *cell, bounds boundsOf) float64 {
	if !c.isBounded() {
		return math.Inf(1)
	}
	toUser := c.warp.toUser
	for i := range c.box {
		side := interval.Point(toUser.Offset[i])
		for k := range c.Dimension() {
			if rate := toUser.Axes.At(k, i); rate != 0 {
				side = side.Add(interval.Of(own.lo[k], own.hi[k]).Scale(rate))
			}
		}
		if c.box[i] = side.Meet(c.limits[i]); c.box[i].IsEmpty() {
			return math.Inf(-1)
		}
	}
	if upper := c.density.upper(c.box, bounds); !math.IsNaN(upper) {
		return upper + c.warp.logScale
	}
	return math.Inf(1)
}

// isOutside reports whether the cell lies beyond the tangent plane at which the way to
// its middle leaves the region.
func (c *covering) isOutside(own *cell) bool {
	if c.Set.IsSpace() || !c.Set.HasNormals() {
		return false
	}
	var normal point
	p, n := c.scout, c.Dimension()
	for k := range n {
		p.Direction[k] = between(own.lo[k], own.hi[k], 0.5) - p.X[k]
	}
	length := floats.Norm(p.Direction, 2)
	if !convex.Normalise(p.Direction) {
		return false
	}
	p.Aim()
	exit := p.Exit(length)
	if exit >= length || !p.Normal(normal[:n]) {
		return false
	}
	least := 0.0
	for k := range n {
		foot := p.X[k] + exit*(1+1e-9)*p.Direction[k]
		least += min(normal[k]*(own.lo[k]-foot), normal[k]*(own.hi[k]-foot))
	}
	return least > 0
}

// next returns one more than the index of a queue's first whole cell, or 0.
func (c *covering) next(which int) int {
	for q := &c.queues[which]; q.Len() > 0; {
		if number := heap.Pop(q).(entry).number; c.cells[number-1].lower == 0 {
			return number
		}
	}
	return 0
}

// split halves a cell along the axis towards whose ends its bound falls the most or, if
// that does not decide, along the one that has been cut the least.
func (c *covering) split(i int) {
	const slight, steep = 0.05, 10
	whole, axis, most := c.cells[i], -1, math.Inf(-1)
	loose := c.bound(&whole, (*expr.Expr).Bounds)
	for k := range c.Dimension() {
		if middle := between(whole.lo[k], whole.hi[k], 0.5); !(whole.lo[k] < middle && middle < whole.hi[k]) {
			continue
		}
		low, high := whole, whole
		low.hi[k], high.lo[k] = whole.lo[k], whole.hi[k]
		score := -1e-6 * float64(whole.cuts[k])
		if fall := loose - min(c.bound(&low, (*expr.Expr).Bounds), c.bound(&high, (*expr.Expr).Bounds)); fall > slight {
			score += min(fall, steep)
		} else if line := whole.through(k); math.IsInf(c.bound(&line, (*expr.Expr).Bounds), -1) {
			score -= slight // the density is zero all along this axis, so another leads to it
		}
		if score > most {
			axis, most = k, score
		}
	}
	if axis < 0 {
		return
	}
	c.cells[i].axis, c.cells[i].lower = int32(axis), int32(len(c.cells))
	for _, half := range whole.halves(axis) {
		c.add(half)
	}
}

// through returns the line along an axis through the cell's middle.
func (own cell) through(axis int) cell {
	for k := range own.lo {
		if middle := between(own.lo[k], own.hi[k], 0.5); k != axis {
			own.lo[k], own.hi[k] = middle, middle
		}
	}
	return own
}

func (own cell) halves(axis int) [2]cell {
	own.cuts[axis]++
	halves, middle := [2]cell{own, own}, between(own.lo[axis], own.hi[axis], 0.5)
	halves[0].hi[axis], halves[1].lo[axis] = middle, middle
	if own.best[axis] < middle {
		halves[1].seen = math.Inf(-1)
	} else {
		halves[0].seen = math.Inf(-1)
	}
	return halves
}

// isTight reports whether the bounds are in range, add up to at most factor times the mass
// that has been seen, and leave next to none at the edge of the cells.
func (c *covering) isTight(factor float64) bool {
	upper := c.logMass(func(own *cell) float64 { return own.upper })
	seen := c.logMass(func(own *cell) float64 { return own.seen })
	edge := c.logMass(func(own *cell) float64 {
		if max(-slices.Min(own.lo[:]), slices.Max(own.hi[:])) < cellEdge {
			return math.Inf(-1)
		}
		return own.upper
	})
	return upper < maxLogDensity && !(upper > seen+math.Log(factor)) && edge <= seen+math.Log(1e-6)
}

// entry is a cell, numbered from 1, in a queue.
type entry struct {
	number  int
	logMass float64
}

// queue is a heap with the greatest mass first.
type queue []entry

func (q *queue) add(number int, logMass float64) {
	if logMass > math.Inf(-1) {
		heap.Push(q, entry{number, logMass})
	}
}

func (q queue) Len() int { return len(q) }
func (q queue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[j].logMass, q[i].logMass), q[i].number-q[j].number) < 0
}
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(e any)   { *q = append(*q, e.(entry)) }
func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
