package markov

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Spectrum describes the eigenvalues of a chain other than one copy of 1.
type Spectrum struct {
	// Gap is one less the largest real part among them.
	Gap Bracket
	// AbsoluteGap is one less the largest modulus. The relaxation time is its reciprocal.
	AbsoluteGap Bracket
}

func (s Spectrum) exact() bool { return s.Gap.Exact && s.AbsoluteGap.Exact }

// certain returns the gaps' values as exact ones.
func (s Spectrum) certain() Spectrum {
	return Spectrum{exactly(s.Gap.Value), exactly(s.AbsoluteGap.Value)}
}

// closedSpectrum is what the eigenvalues tell of a closed class.
type closedSpectrum struct {
	Spectrum
	// flow computes the gap of the class's reversibilization. It is nil where that is unknown.
	flow func() edge
	// contraction computes a share by which every step is sure to cut the weighted 2-norm distance.
	contraction func() float64
}

func (s closedSpectrum) flowEdge() edge {
	if s.flow == nil {
		return edge{}
	}
	return s.flow()
}

// looseGap is the relative width past which a bracketed gap has not converged.
const looseGap = 0.01

// spectrum uses that a chain's eigenvalues are those of its classes.
func (a *analysis) spectrum() (Spectrum, error) {
	if len(a.closed) > 1 {
		return Spectrum{exactly(0), exactly(0)}, nil
	}
	if a.chain.States() == 1 {
		return Spectrum{exactly(1), exactly(1)}, nil
	}
	a.report("finding the gap", 0)
	err := a.findClosedSpectrum()
	s := a.slow.Spectrum
	for _, class := range a.classes {
		if err == nil && !class.Closed {
			var rate Bracket
			rate, err = a.escapeRate(class.States)
			s.Gap, s.AbsoluteGap = least(s.Gap, rate), least(s.AbsoluteGap, rate)
		}
	}
	if err != nil {
		// What was found still bounds the gaps from above.
		partial := unknown()
		if s.Gap.Upper > 0 {
			partial.Upper = s.Gap.Upper
		}
		return Spectrum{partial, partial}, err
	}
	return s, nil
}

// escapeRate returns the least eigenvalue of a transient class. It is real, and
// by Perron's theorem it also gives the largest modulus in P.
func (a *analysis) escapeRate(states []int) (Bracket, error) {
	if len(states) == 1 {
		return exactly(a.chain.moves.Diagonal[states[0]]), nil
	}
	b := a.block(states)
	if b.balance(); !b.reversible {
		rate, err := b.escapeRate()
		return a.checked(rate), err
	}
	e, err := (&symmetric{block: b}).gap()
	return a.checked(e.Bracket), err
}

// checked records a gap whose bracket is too wide.
func (a *analysis) checked(gap Bracket) Bracket {
	if !gap.Exact && gap.Lower < (1-looseGap)*gap.Upper {
		a.fallShort("an eigenvalue is ill-conditioned or did not converge, so the gap is only bracketed")
	}
	return gap
}

func (a *analysis) findClosedSpectrum() (err error) {
	b, periodic := a.recurrent, a.closed[0].Period > 1
	// In continuous time only real parts matter, and a period puts an eigenvalue on the unit circle.
	modulus := !a.chain.continuous && !periodic
	switch {
	case b.Order() == 1:
		a.slow = closedSpectrum{Spectrum: Spectrum{exactly(math.Inf(1)), exactly(math.Inf(1))}}
	case b.reversible:
		err = a.reversibleSpectrum(modulus)
	default:
		err = a.generalSpectrum(modulus)
	}
	if periodic {
		a.slow.AbsoluteGap = exactly(0)
	}
	return err
}

func (a *analysis) reversibleSpectrum(modulus bool) error {
	s := &symmetric{block: a.recurrent, root: a.recurrent.root()}
	top, err := s.gap()
	absolute := top.Bracket
	if err == nil && modulus {
		var low edge
		if low, err = s.lowGap(top.Upper); low.Lower < top.Upper {
			absolute = least(absolute, low.Bracket)
		}
	}
	a.slow = closedSpectrum{
		Spectrum:    Spectrum{a.checked(top.Bracket), a.checked(absolute)},
		flow:        func() edge { return top },
		contraction: func() float64 { return absolute.Lower * a.chain.step },
	}
	return err
}

func (a *analysis) generalSpectrum(modulus bool) error {
	g := newGeneral(a.recurrent, modulus)
	s, err := a.generalGaps(g)
	if err != nil {
		return err
	}
	a.slow = closedSpectrum{Spectrum: s, contraction: func() float64 { return 0 }}
	if a.rough {
		return nil
	}
	if g.sharp {
		a.slow.flow = sync.OnceValue(func() edge {
			e, _ := g.reversibilized().gap() // it fails only by the context's end, which the analysis reports
			return e
		})
		a.slow.contraction = sync.OnceValue(func() float64 { return a.contraction(g, a.slow.flow().Lower) })
	}
	a.confine(g)
	return nil
}

// gapsWithoutLaw makes a brief try at a dense chain, whose law would cost more than its gaps. It takes
// the matrix as it is, and leaves out the constant vector. The gaps are exact, or unknown.
func (a *analysis) gapsWithoutLaw() Spectrum {
	const briefly = 30
	b := a.recurrent
	g := &general{block: b, modulus: !a.chain.continuous}
	if len(a.classes) > 1 || a.classes[0].Period > 1 || b.reversible || !b.dense() || b.Order() <= fewStates {
		return g.gaps(nil)
	}
	if g.root = slices.Repeat([]float64{1 / math.Sqrt(float64(b.Order()))}, b.Order()); !g.scalable(g.root) {
		return g.gaps(nil)
	}
	values, sure := g.outermost(briefly)
	if !sure || slices.ContainsFunc(values, g.blurred) {
		return g.gaps(nil)
	}
	return g.gaps(values).certain()
}

// generalGaps tries the methods in turn, from the cheapest, until one is sure.
func (a *analysis) generalGaps(g *general) (Spectrum, error) {
	// To look for a reduction costs more than to solve an easy dense chain.
	dense := g.dense()
	if r := a.reduce(!dense); r != nil {
		return a.spectrumBy(r)
	}
	s, err := g.byFilter()
	if err != nil || s.exact() || g.rough && !math.IsNaN(s.Gap.Value) {
		return s, err
	}
	if r := a.reduce(dense); r != nil {
		return a.spectrumBy(r)
	}
	other := g.byInverse
	if g.Order() <= fewStates || g.Order() <= denseStates && !g.rough {
		other = g.byFactorisation
	}
	better, err := other()
	if math.IsNaN(better.Gap.Value) {
		return s, err
	}
	return better, err
}

// confine narrows gaps that are not exact to what holds for every chain. A gap is at
// least that of the reversibilization, and at most the mean real part, which the trace gives.
func (a *analysis) confine(g *general) {
	s := &a.slow
	within := func(gap Bracket, lower, upper float64) Bracket {
		if gap.Value == gap.Upper { // it belongs to an eigenvalue that was found and checked
			return gap.within(lower, upper)
		}
		return a.checked(gap.within(lower, upper))
	}
	if !s.Gap.Exact {
		s.Gap = within(s.Gap, s.flowEdge().Lower, floats.SumCompensated(g.Diagonal)/float64(g.Order()-1))
	}
	if !g.modulus {
		s.AbsoluteGap = s.Gap
	} else if !s.AbsoluteGap.Exact {
		s.AbsoluteGap = within(s.AbsoluteGap, s.contraction(), min(1, s.Gap.Upper))
	}
}

// contraction bounds one less the second singular value. A chain that stays put
// with probability α or more has σ² ≤ 1 − 2α·(the gap of its reversibilization).
func (a *analysis) contraction(g *general, flowGap float64) float64 {
	stay := a.closedStays()
	loss := 2 * slices.Min(stay) * flowGap * a.chain.step
	if !a.chain.continuous {
		loss = max(loss, 1-g.singularSquare(stay))
	}
	loss = min(loss, 1)
	return loss / (1 + math.Sqrt(1-loss))
}

func (a *analysis) closedStays() []float64 {
	stay := make([]float64, len(a.closed[0].States))
	for k, i := range a.closed[0].States {
		stay[k] = a.chain.stay[i]
	}
	return stay
}
