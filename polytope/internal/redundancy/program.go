package redundancy

import (
	"context"
	"math"
	"slices"

	"github.com/carom-mc/carom/internal/geometry/simplex"
	"github.com/carom-mc/carom/internal/linalg/sparse"
)

// Program is a body in its own variables, which are sparser than its walls: the
// points x with A·x = B that keep within a bound for each side.
type Program struct {
	// A has independent rows.
	A      *sparse.Matrix
	B      []float64
	Bounds []Bound
	// Members says how each variable follows a wall.
	Members []Member
}

// Member says that a variable moves by Rate for each unit of a wall's product.
type Member struct {
	Wall int
	Rate float64
}

// Bound is a side as a limit on one variable.
type Bound struct {
	Variable int
	// At is the limit, and Reach is that less the variable's value at the origin.
	At, Reach float64
}

// pusher judges a side by moving it out, and pushing against it with the simplex
// method. Each program starts from the vertex at which the last one ended.
type pusher struct {
	*body
	program Program
	solver  *simplex.Solver
	// bounds are on the solver's variables. Those of dropped sides are infinite.
	bounds []Bound
	cost   []float64
	pushes int
	// firstPivots were those of the first push, which tell nothing of the others.
	firstPivots int
	// moved says that a limit has changed since the last push.
	moved bool
	// entryFee is about what the first push costs, less what seekers have spent to put it off.
	entryFee int
}

// A push makes about this many passes over the program, each as dear as a seeker's.
const passesPerPush, passesPerPivot = 10, 4

func newPusher(b *body, program Program) *pusher {
	p := &pusher{body: b, program: program}
	p.entryFee = passesPerPivot * b.normals.Columns() * p.size()
	return p
}

func (p *pusher) size() int { return p.program.A.Entries() + len(p.limits) }

// start makes the solver, which many bodies never need.
func (p *pusher) start() {
	columns := p.program.A.Columns()
	free := func(sign int) []float64 {
		return append(slices.Repeat([]float64{math.Inf(sign)}, columns), p.program.B...)
	}
	// With the bounds left out, it shrinks by no rule that rests on one.
	shrunk := simplex.Shrink(simplex.Problem{A: p.program.A, Lower: free(-1), Upper: free(1)})
	p.solver, p.cost = simplex.New(shrunk.Problem), make([]float64, shrunk.A.Columns())
	for _, b := range p.program.Bounds {
		image := shrunk.Images[b.Variable]
		p.bounds = append(p.bounds, Bound{image.Variable, b.At / image.Scale, b.Reach / image.Scale})
	}
	for side, b := range p.bounds {
		p.move(side, b.At)
	}
	p.solver.Crash()
	p.moved = false
}

// move puts a side's bound at a new place.
func (p *pusher) move(side int, to float64) {
	p.bounds[side].At, p.moved = to, true
	variable, limits := p.bounds[side].Variable, [2]float64{math.Inf(-1), math.Inf(1)}
	for _, b := range p.bounds[side&^1:][:2] {
		if b.Variable == variable && b.Reach < 0 {
			limits[0] = b.At
		} else if b.Variable == variable {
			limits[1] = b.At
		}
	}
	if variable >= 0 {
		p.solver.SetLimits(variable, limits[0], limits[1])
	}
}

// judge leaves a side undecided if round-off hides the answer.
func (p *pusher) judge(ctx context.Context, side int) proof {
	const room = 1e-3
	if p.solver == nil {
		p.start()
	}
	if !p.sharp(side) || !p.push(ctx, []int{side}, []float64{p.limits[side]}) {
		return proof{}
	}
	b := p.bounds[side]
	if p.height(side, b) > (1-clearance)*p.limits[side] {
		for other, o := range p.bounds {
			if p.verdicts[other] == Dropped && !math.IsInf(o.At, 0) {
				p.move(other, math.Copysign(math.Inf(1), o.Reach))
			}
		}
		p.move(side, b.At+room*b.Reach)
		defer p.move(side, b.At)
		if p.solver.Solve(ctx) != nil {
			return proof{}
		}
	}
	if height := p.height(side, b); height <= (1+Margin)*p.limits[side] {
		return proof{verdict: Dropped, bound: height + Margin*p.limits[side]}
	}
	return proof{verdict: Needed}
}

// sharp reports whether a side is a bound of the solver's, with a margin above its round-off.
func (p *pusher) sharp(side int) bool {
	b := p.bounds[side]
	return b.Variable >= 0 && Margin*math.Abs(b.Reach) >= 1e-14*math.Abs(b.At)
}

// push maximises the sum of some sides' heights, each in its own unit, and reports whether it could.
func (p *pusher) push(ctx context.Context, sides []int, units []float64) bool {
	// New limits are met under the old cost, in a few steps. With both new it would take hundreds.
	if p.moved {
		p.moved = false
		_ = p.solver.Solve(ctx) // the next solve does not depend on its success
	}
	for k, side := range sides {
		p.cost[p.bounds[side].Variable] -= p.limits[side] / units[k] / p.bounds[side].Reach
	}
	p.solver.SetCost(p.cost)
	clear(p.cost)
	err := p.solver.Solve(ctx)
	if p.pushes++; p.pushes == 1 {
		p.firstPivots = p.solver.Pivots
	}
	return err == nil
}

// height returns how far the optimum lies towards a side, whose true bound is given.
func (p *pusher) height(side int, b Bound) float64 {
	return p.limits[side] * (1 + (p.solver.Value(b.Variable)-b.At)/b.Reach)
}

// price is about what a push costs, in a seeker's units of work.
func (p *pusher) price() int {
	passes := passesPerPush
	if p.pushes > 1 {
		passes += passesPerPivot * (p.solver.Pivots - p.firstPivots) / (p.pushes - 1)
	}
	return passes * p.size()
}
