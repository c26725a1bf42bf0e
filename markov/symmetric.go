package markov

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom/internal/simd"
	"github.com/carom-mc/carom/markov/internal/krylov"
	"github.com/carom-mc/carom/markov/internal/mmatrix"
)

const (
	// exactResidual is the relative residual at which an eigenvalue counts as
	// exact; its error is about the square of that. At roughResidual its vector
	// is good enough to find a bottleneck by.
	exactResidual = 1e-7
	roughResidual = 1e-2
	// An eigenvalue below stiffShare of the span is blurred by the rounding of a product.
	stiffShare = 1e-6
	// Lanczos needs several times as many steps as the graph is deep, so past
	// deepGraph elimination goes first. Before it, Lanczos gets firstSteps.
	deepGraph  = 150
	firstSteps = 2500
	// inverseSteps limits Lanczos on the inverse, which helps little where it needs more.
	inverseSteps = 200
)

// symmetric finds the ends of a reversible block's spectrum. Such a block is
// similar to the symmetric matrix whose weights are √(W(i,j)·W(j,i)).
type symmetric struct {
	*block
	root  []float64
	plain *krylov.Lanczos
}

// edge is what is known of the least eigenvalue of a positive definite matrix.
type edge struct {
	Bracket
	// enough is a lower bound that would end the search.
	enough float64
	// vector computes a rough eigenvector; it is nil until there is one.
	vector  func() []float64
	settled bool
}

func (e *edge) done() bool { return e.Exact || e.Lower >= e.enough }

// learn takes in a Ritz value, which toEdge maps to the eigenvalue sought, in falling order.
func (e *edge) learn(ctx context.Context, l *krylov.Lanczos, r krylov.Ritz, toEdge func(float64) float64) {
	value, near := toEdge(r.Value), toEdge(r.Value+r.Residual)
	e.Lower, e.Upper = max(e.Lower, toEdge(r.Ceiling)), min(e.Upper, toEdge(r.Value-r.Noise))
	e.Value = max(0, min(value, e.Upper))
	if !e.settled {
		e.vector, e.settled = func() []float64 { return l.Vector(ctx, r) }, value-near < roughResidual*value
	}
	if value-near < exactResidual*value {
		e.Bracket = Bracket{Value: value, Lower: near, Upper: toEdge(r.Value - r.Noise), Exact: true}
	}
}

// gap finds the block's least eigenvalue, other than the zero of a closed class.
func (s *symmetric) gap() (edge, error) {
	if line := s.asBirthDeath(); line != nil {
		return edge{Bracket: exactly(line.eigenvalue(0))}, nil
	}
	e := edge{Bracket: Bracket{Value: s.span(), Upper: s.span()}, enough: math.Inf(1)}
	return e.search(s, -1, 0, s.regular, s.root)
}

// lowGap finds 1 + λ for the least eigenvalue λ of P, or shows that it is at least enough.
func (s *symmetric) lowGap(enough float64) (edge, error) {
	e := edge{Bracket: Bracket{Value: 2, Lower: max(0, 2-s.span()), Upper: 2}, enough: enough}
	if line := s.asBirthDeath(); line != nil && !e.done() {
		if low := 2 - line.eigenvalue(s.Order()-2); low > stiffShare {
			return edge{Bracket: exactly(low)}, nil
		}
	}
	onePlusP := func() *mmatrix.Matrix {
		negated := func(w []float64) []float64 { return floats.ScaleTo(make([]float64, len(w)), -1, w) }
		return s.With(negated(s.Out), negated(s.In()), slices.Repeat([]float64{2}, s.Order()))
	}
	return e.search(s, 1, 2, onePlusP, nil)
}

// search finds the least eigenvalue of shift − sign·A, which matrix builds, beside the known vector.
func (e edge) search(s *symmetric, sign, shift float64, matrix func() *mmatrix.Matrix, known []float64) (edge, error) {
	if !e.done() && s.depth <= deepGraph {
		e.iterate(s, sign, shift, firstSteps, func() bool { return e.Upper < stiffShare*s.span() })
	}
	if !e.done() && s.plan() != nil {
		factors, err := s.plan().FactorSymmetrized(s.ctx, s.threads, matrix())
		if err == nil {
			e.invert(s.ctx, factors, krylov.Operator{Order: s.Order(), Known: known}, min(inverseSteps, s.products(iterationWork/20)))
		}
	}
	if !e.done() {
		// An edge in a tight cluster takes very long to single out, though it is soon bracketed.
		patience := max(firstSteps, s.products(iterationWork/20))
		e.iterate(s, sign, shift, max(firstSteps, s.products(iterationWork)), func() bool {
			return s.plain.Steps() >= patience && e.Lower >= (1-looseGap/10)*e.Upper
		})
	}
	return e, s.ctx.Err()
}

// iterate runs Lanczos on the block itself, up to a number of steps in all, or until it should give up.
func (e *edge) iterate(s *symmetric, sign, shift float64, steps int, giveUp func() bool) {
	for l := s.lanczos(); ; {
		r := l.Largest(sign)
		e.learn(s.ctx, l, r, func(x float64) float64 { return shift - x })
		if r.Residual <= 2*r.Noise && !e.Exact {
			e.Lower = max(e.Lower, shift-r.Value-r.Residual)
			return
		}
		if e.done() || giveUp() || l.Steps() >= steps || !l.Advance(s.ctx) {
			return
		}
	}
}

// invert runs Lanczos on the inverse, whose largest eigenvalue keeps its relative accuracy.
func (e *edge) invert(ctx context.Context, factors *mmatrix.Factors, op krylov.Operator, steps int) {
	op.Apply = func(dst, x []float64) {
		copy(dst, x)
		factors.Solve(dst)
		op.Deflate(dst)
	}
	e.settled = false
	for l := krylov.NewLanczos(op); !e.done() && l.Steps() < max(steps, 60) && l.Advance(ctx); {
		e.learn(ctx, l, l.Largest(1), func(x float64) float64 { return 1 / x })
	}
}

// lanczos returns the recurrence on the block itself, which both ends share.
func (s *symmetric) lanczos() *krylov.Lanczos {
	if s.plain == nil {
		s.plain = krylov.NewLanczos(krylov.Operator{Order: s.Order(), Known: s.root, Apply: s.product()})
		s.plain.Advance(s.ctx)
	}
	return s.plain
}

func (s *symmetric) product() func(dst, x []float64) {
	if s.scalable(s.root) {
		return s.similar(s.Diagonal, -1, s.root)
	}
	weights := s.symmetrized()
	return s.Product(s.threads, s.Diagonal, -1, weights, weights)
}

func (b *block) symmetrized() []float64 {
	weights, in := simd.MakeAligned[float64](len(b.Out)), b.In()
	for e, out := range b.Out {
		if product := out * in[e]; product > 1e-290 && product < 1e290 {
			weights[e] = math.Sqrt(product)
		} else {
			weights[e] = math.Sqrt(out) * math.Sqrt(in[e])
		}
	}
	return weights
}
