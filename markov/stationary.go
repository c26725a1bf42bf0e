package markov

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/fault"
	"github.com/carom-mc/carom/markov/internal/krylov"
	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

// Method is a way to find a stationary law.
type Method string

// The methods. The first two never subtract, so they are accurate in every
// entry down to 1e-300.
const (
	DetailedBalance Method = "detailed balance"
	Elimination     Method = "elimination"
	Iteration       Method = "iteration"
)

const (
	// maxResidual is the largest residual at which an iterated stationary law has converged.
	maxResidual = 1e-12
	maxSweeps   = 200
)

// findLaw sets the stationary law of a closed class, and returns how it was found.
func (b *block) findLaw() (method Method, err error) {
	if weights := b.balance(); b.reversible {
		b.law, b.logLaw = normalized(weights)
		b.sharp = true
		return DetailedBalance, nil
	}
	switch method, b.law = Iteration, b.forgetfulLaw(); {
	case b.law != nil:
	case b.plan() != nil:
		method = Elimination
		b.law, err = b.eliminateLaw()
	default:
		b.law, err = b.iterateLaw(), b.ctx.Err()
	}
	if err != nil {
		return method, err
	}
	scaleToOne(b.law)
	b.logLaw, b.sharp = make([]float64, b.Order()), true
	for i, net := range b.netOutflow() {
		b.logLaw[i] = math.Log(max(b.law[i], leastMass))
		b.sharp = b.sharp && b.law[i] > leastMass && math.Abs(net) <= 1e-9*b.law[i]*b.Diagonal[i]
	}
	return method, nil
}

func scaleToOne(law []float64) { floats.Scale(1/floats.SumCompensated(law), law) }

func (b *block) netOutflow() []float64 {
	net := make([]float64, b.Order())
	b.Multiply(b.threads, net, b.Diagonal, -1, b.In, b.law)
	return net
}

// wide is fraction·2^exponent, a positive number that cannot overflow.
type wide struct {
	fraction float64
	exponent int
}

func (w wide) times(x float64) wide {
	if w.fraction *= x; w.fraction > 0x1p-20 && w.fraction < 0x1p20 {
		return w
	}
	fraction, exponent := math.Frexp(w.fraction)
	return wide{fraction, w.exponent + exponent}
}

// branch is an edge of a spanning tree.
type branch struct {
	from, to int32
	edge     int
}

// spanningTree searches breadth first from state 0, and sets depth.
func (b *block) spanningTree() []branch {
	tree, seen := make([]branch, b.Order()+1), make([]uint8, b.Order())
	seen[0], b.depth = 1, 0
	for head, size, levelEnd := 0, 1, 0; size < b.Order(); head++ {
		if head == levelEnd {
			b.depth, levelEnd = b.depth+1, size
		}
		i := tree[head].to
		for k, j := range b.Neighbours(int(i)) {
			// Writing every edge and keeping only the new ones spares an unpredictable branch.
			tree[size] = branch{i, j, b.Start[i] + k}
			size += int(1 - seen[j])
			seen[j] = 1
		}
	}
	return tree[1:b.Order()]
}

// balance spreads weights along a spanning tree so that each of its edges is in
// detailed balance, and sets reversible if the other edges are too.
func (b *block) balance() []wide {
	tree, weights := b.spanningTree(), make([]wide, b.Order())
	weights[0] = wide{1, 0}
	for _, t := range tree {
		weights[t.to].fraction = b.Out[t.edge] / b.In[t.edge]
	}
	for _, t := range tree {
		weights[t.to] = weights[t.from].times(weights[t.to].fraction)
	}
	// Rounding builds up along the tree's two paths to an edge.
	b.reversible = b.balanced(weights, 1e-12+1e-15*float64(min(b.depth, 1e5)))
	return weights
}

func (b *block) balanced(weights []wide, tolerance float64) bool {
	for i, own := range weights {
		out, in := b.Row(b.Out, i), b.Row(b.In, i)
		for k, j := range b.Neighbours(i) {
			if int(j) > i {
				break
			}
			there, back := own.fraction*out[k], weights[j].fraction*in[k]
			if shift := weights[j].exponent - own.exponent; shift != 0 {
				back = math.Ldexp(back, shift)
			}
			if !(math.Abs(there-back) < tolerance*there) {
				return false
			}
		}
	}
	return true
}

func normalized(weights []wide) (law, logLaw []float64) {
	// Fractions lie within 2^±20, so this leaves the largest weight between 1 and 2^40.
	top := slices.MaxFunc(weights, func(v, w wide) int { return v.exponent - w.exponent }).exponent - 20
	law, logLaw = make([]float64, len(weights)), make([]float64, len(weights))
	for i, w := range weights {
		law[i] = math.Ldexp(w.fraction, w.exponent-top)
	}
	total := floats.SumCompensated(law)
	for i, w := range weights {
		law[i] /= total
		logLaw[i] = math.Log(w.fraction/total) + float64(w.exponent-top)*math.Ln2
	}
	return law, logLaw
}

// eliminateLaw finds the law relative to a pinned state. Where another state
// proves to be likelier by a factor beyond a float64, it pins that one instead.
func (b *block) eliminateLaw() ([]float64, error) {
	const attempts = 24
	rough := slices.Repeat([]float64{1}, b.Order())
	b.smoother()(rough, 4)
	pin := floats.MaxIdx(rough)
	for range attempts {
		factors, err := b.plan().Factor(b.ctx, b.threads, b.Pinned(pin))
		if trap, trapped := errors.AsType[mmatrix.TrapError](err); trapped {
			pin = trap.State
			continue
		} else if err != nil {
			return nil, err
		}
		law := make([]float64, b.Order())
		law[pin] = b.Diagonal[pin]
		factors.SolveLeft(law)
		if floats.Sum(law) <= math.MaxFloat64 {
			return law, nil
		}
		pin = slices.IndexFunc(law, func(x float64) bool { return !(x < 1e290) })
	}
	return nil, fault.NoAnswer("the stationary law is out of reach: %w", mmatrix.TrapError{})
}

// smoother moves each state's mass most of the way to what its inflow would sustain, up to a
// number of times. It never subtracts, so it mends small entries too. It reports whether all have settled.
type smoother func(law []float64, sweeps int) (settled bool)

func (b *block) smoother() smoother {
	const inertia = 0.1 // which damps periodic motion
	kept, next := floats.ScaleTo(make([]float64, b.Order()), inertia, b.Diagonal), make([]float64, b.Order())
	inflow := b.Product(b.threads, kept, 1-inertia, b.In, b.Out)
	return func(law []float64, sweeps int) (settled bool) {
		for ; sweeps > 0 && !settled && b.ctx.Err() == nil; sweeps-- {
			inflow(next, law)
			floats.Div(next, b.Diagonal)
			settled = agree(law, next, 1e-14)
			copy(law, next)
		}
		return settled
	}
}

// agree reports whether two laws are within a relative tolerance in every entry.
func agree(p, q []float64, tolerance float64) bool {
	return slices.EqualFunc(p, q, func(x, y float64) bool { return math.Abs(x-y) <= tolerance*y })
}

// iterateLaw smooths, which is enough on an expander, and otherwise turns to a Krylov method.
func (b *block) iterateLaw() []float64 {
	smooth, law := b.smoother(), slices.Repeat([]float64{1}, b.Order())
	if smooth(law, maxSweeps) {
		return law
	}
	pin := floats.MaxIdx(law)
	floats.Scale(1/law[pin], law)
	source := make([]float64, len(law))
	source[pin] = 0.5
	krylov.Solve(b.ctx, b.jacobi(b.Pinned(pin).Diagonal, b.In, b.Out), law, source, b.products(iterationWork))
	for i := range law {
		law[i] = max(law[i], 0)
	}
	smooth(law, maxSweeps)
	return law
}
