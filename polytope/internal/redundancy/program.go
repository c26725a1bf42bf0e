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
}

// move puts a side's bound at a new place.
func (p *pusher) move(side int, to float64) {
	p.bounds[side].At = to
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
	b := p.bounds[side]
	if b.Variable < 0 || Margin*math.Abs(b.Reach) < 1e-14*math.Abs(b.At) {
		return proof{}
	}
	p.pushes++
	p.cost[b.Variable] = -1 / b.Reach
	p.solver.SetCost(p.cost)
	p.cost[b.Variable] = 0
	// The solver goes on faster while no limit changes.
	if p.limits[side] > far {
		if found := p.push(ctx, side, b); found.verdict != Dropped || found.bound < (1-clearance)*p.limits[side] {
			return found
		}
	}
	for other, o := range p.bounds {
		if p.verdicts[other] == Dropped && !math.IsInf(o.At, 0) {
			p.move(other, math.Copysign(math.Inf(1), o.Reach))
		}
	}
	p.move(side, b.At+room*b.Reach)
	defer p.move(side, b.At)
	return p.push(ctx, side, b)
}

// push goes as far as it can towards and beyond a side's true bound.
func (p *pusher) push(ctx context.Context, side int, b Bound) proof {
	if p.solver.Solve(ctx) != nil {
		return proof{}
	}
	beyond := (p.solver.Value(b.Variable) - b.At) / b.Reach
	if beyond > Margin {
		return proof{verdict: Needed}
	}
	return proof{verdict: Dropped, bound: p.limits[side] * (1 + Margin + beyond)}
}

// price is about what a push costs, in a seeker's units of work.
func (p *pusher) price() int {
	passes := passesPerPush
	if p.pushes > 0 {
		passes += passesPerPivot * p.solver.Pivots / p.pushes
	}
	return passes * p.size()
}
