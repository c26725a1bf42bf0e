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

// findLaw sets the stationary law of a closed class, after [block.balance]. It returns how the law
// was found, and the 1-norm of its residual.
func (b *block) findLaw() (method Method, residual float64, err error) {
	if b.reversible {
		b.law, b.logLaw = normalized(b.weights)
		b.sharp = true
		return DetailedBalance, floats.Norm(b.netOutflow(), 1), nil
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
		return method, 0, err
	}
	scaleToOne(b.law)
	b.logLaw, b.sharp = make([]float64, b.Order()), true
	for i, net := range b.netOutflow() {
		b.logLaw[i], residual = math.Log(max(b.law[i], leastMass)), residual+math.Abs(net)
		b.sharp = b.sharp && b.law[i] > leastMass && math.Abs(net) <= 1e-9*b.law[i]*b.Diagonal[i]
	}
	return method, residual, nil
}

func scaleToOne(law []float64) { floats.Scale(1/floats.SumCompensated(law), law) }

func (b *block) netOutflow() []float64 {
	net := make([]float64, b.Order())
	b.MultiplyLeft(b.threads, net, b.Diagonal, -1, b.law)
	return net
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
	inflow := b.Product(b.threads, kept, 1-inertia, b.In(), b.Out)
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
	krylov.Solve(b.ctx, b.jacobi(b.Pinned(pin).Diagonal, b.In(), b.Out), law, source, b.products(iterationWork))
	for i := range law {
		law[i] = max(law[i], 0)
	}
	smooth(law, maxSweeps)
	return law
}
