package markov

import (
	"math"
	"slices"
)

// Bound is what one argument shows about the mixing time.
type Bound struct {
	// Method is "spectral", "cheeger", "lovasz-simonovits", "absorption", "reach", "one start" or "coupling".
	Method string
	// Lower is zero, and Upper infinite, where the argument shows nothing.
	Lower, Upper float64
	// Confidence is the level of a bound from simulation, and zero for a proven one.
	Confidence float64
	// Note says what the bound rests on, or why a side is missing.
	Note string
	// Below and Above bound the distance at each of [Mixing.Times]. Either may be nil.
	Below, Above []float64

	below, above func(time float64) float64
}

func (b *Bound) trace(times []float64) {
	for _, t := range times {
		if b.below != nil {
			b.Below = append(b.Below, max(0, b.below(t)))
		}
		if b.above != nil {
			b.Above = append(b.Above, min(1, b.above(t)))
		}
	}
	b.below, b.above = nil, nil
}

// decay is the curve exp(logStart)·(1 − loss)^steps.
type decay struct{ logStart, loss, step float64 }

func (d decay) at(time float64) float64 {
	if time == 0 {
		return math.Exp(d.logStart)
	}
	return math.Exp(d.logStart + time/d.step*math.Log1p(-min(d.loss, 1)))
}

// reaches returns the first time at which the curve is at most level. The
// nudge, a little above or below 1, keeps rounding on the safe side of a tie.
func (d decay) reaches(level, nudge float64) float64 {
	fall := d.logStart - math.Log(level)
	if fall <= 0 {
		return 0
	}
	if d.loss <= 0 || math.IsInf(fall, 1) {
		return math.Inf(1)
	}
	return max(1, math.Ceil(nudge*fall/-math.Log1p(-min(d.loss, 1)))) * d.step
}

const nudgeDown, nudgeUp = 1 - 1e-9, 1 + 1e-9

func (a *analysis) boundAbove(b *Bound, d decay) {
	if b.Upper = d.reaches(a.Epsilon, nudgeUp); !math.IsInf(b.Upper, 1) {
		b.above = d.at
	}
}

func (a *analysis) bounds(r *Report) []Bound {
	if a.chain.States() == 1 {
		return nil
	}
	bounds := []Bound{a.spectralBound(r), a.cheegerBound(r), {Method: "lovasz-simonovits"}}
	ls := &bounds[2]
	a.boundAbove(ls, a.lovaszSimonovits(r.Conductance.Lower))
	if slices.Min(a.chain.stay) == 0 {
		ls.Note = "needs a chain that can stay put at every state, such as the lazy version"
	}
	for k := range bounds {
		if math.IsInf(a.logWarmth(), 1) {
			bounds[k].Note = "an upper bound needs every starting state to have a known, positive stationary mass"
		}
	}
	if r.Absorption != nil {
		bounds = append(bounds, a.absorptionBound(r.Absorption))
	}
	return bounds
}

// logWarmth returns ln M, where M is the greatest ratio of a starting law to the stationary one.
func (a *analysis) logWarmth() float64 {
	b, states := a.recurrent, a.closed[0].States
	if !b.sharp || len(states) == 1 || a.Start == nil && len(states) < a.chain.States() {
		return math.Inf(1)
	}
	if a.Start == nil {
		return -slices.Min(b.logLaw)
	}
	warmth, recurrent := 0.0, marks(a.chain.States(), states)
	for k, i := range states {
		warmth = max(warmth, math.Log(a.Start[i])-b.logLaw[k])
	}
	for i, mass := range a.Start {
		if mass > 0 && !recurrent[i] {
			return math.Inf(1)
		}
	}
	return warmth
}

// normDecay bounds the distance by half the weighted 2-norm, which starts at no more than √(M − 1).
func (a *analysis) normDecay(logWarmth, loss float64) decay {
	return decay{(logWarmth+math.Log(-math.Expm1(-logWarmth)))/2 - math.Ln2, loss, a.chain.step}
}

func (a *analysis) contractionOfClass() float64 {
	if a.slow.contraction == nil {
		return 0
	}
	return a.slow.contraction()
}

// spectralBound uses that d(t) ≥ |λ|^t/2 for every eigenvalue λ ≠ 1, and that
// each step cuts the 2-norm by the second singular value, which is |λ| for a reversible chain.
func (a *analysis) spectralBound(r *Report) Bound {
	b := Bound{Method: "spectral"}
	a.boundAbove(&b, a.normDecay(a.logWarmth(), a.contractionOfClass()))
	if math.IsInf(b.Upper, 1) {
		b.Note = "no step is known to cut the 2-norm distance"
	}
	if a.Start == nil {
		floor := decay{-math.Ln2, r.AbsoluteGap.Upper * a.chain.step * nudgeUp, a.chain.step}
		if floor.loss > 0 {
			b.Lower, b.below = floor.reaches(a.Epsilon*(1+tie), nudgeDown), floor.at
		}
	}
	return b
}

// cheegerBound uses that a chain started inside a cut S has left it by time t
// with probability at most t·φ(S), and that the gap is at least φ²/2 over the greatest chance of moving.
func (a *analysis) cheegerBound(r *Report) Bound {
	b, step := Bound{Method: "cheeger", Upper: math.Inf(1)}, a.chain.step
	cut := r.Bottleneck
	if cut.States == nil {
		return b
	}
	if a.recurrent.reversible {
		gap := r.Conductance.Lower / a.recurrent.span() * r.Conductance.Lower
		a.boundAbove(&b, a.normDecay(a.logWarmth(), min(gap*step, a.contractionOfClass())))
	} else {
		b.Note = "the upper bound needs a reversible chain"
	}
	if a.Start == nil && cut.Escape > 0 {
		b.Lower = max(0, math.Ceil(nudgeDown*(1-cut.Mass-a.Epsilon*(1+tie))/cut.Escape/step)) * step
		b.below = func(t float64) float64 { return 1 - cut.Mass - t*cut.Escape }
	}
	return b
}

// lovaszSimonovits is √M·(1 − φ²/2)^t for a chain that stays put with probability
// α = 1/2 or more. For any α the loss in one step is φ²·α/(2(1 − α)).
func (a *analysis) lovaszSimonovits(conductance float64) decay {
	d := decay{logStart: a.logWarmth() / 2, step: a.chain.step}
	if conductance > 0 {
		d.loss = conductance / a.recurrent.span() * conductance * d.step * slices.Min(a.closedStays())
	}
	return d
}

// absorptionBound waits for the closed class and then for mixing within it. By
// Markov's inequality, each wait of e times the longest mean time fails with probability at most 1/e.
func (a *analysis) absorptionBound(absorption *Absorption) Bound {
	b := Bound{Method: "absorption", Upper: math.Inf(1), Note: "the wait for the closed class, then mixing within it"}
	class, step := a.recurrent, a.chain.step
	if !class.sharp || absorption.Residual > maxHittingResidual {
		return b
	}
	share, within := a.Epsilon, 0.0
	if class.Order() > 1 {
		share /= 2
		within = a.normDecay(-slices.Min(class.logLaw), a.contractionOfClass()).reaches(share, nudgeUp)
	}
	wait := math.Ceil(math.E*slices.Max(absorption.Time)*(1+2*maxHittingResidual)/step) * step
	b.Upper = wait*math.Ceil(-math.Log(share)) + within
	return b
}

// reachBound uses that the stationary mass which a start cannot yet have reached is all missing.
func (a *analysis) reachBound(start []float64) Bound {
	b, m := Bound{Method: "reach", Upper: math.Inf(1), Note: "the fewest steps to reach enough stationary mass"}, a.chain.moves
	level := statesWhere(len(start), func(i int) bool { return start[i] > 0 })
	for seen, missing := marks(len(start), level), 1.0; ; b.Lower++ {
		var next []int
		for _, i := range level {
			missing -= a.law[i]
			for e, j := range m.Edges(i) {
				if m.Out[e] > 0 && !seen[j] {
					seen[j], next = true, append(next, int(j))
				}
			}
		}
		if level = next; len(next) == 0 || missing <= a.Epsilon+1e-9 {
			return b
		}
	}
}

const (
	// couplingSteps is how many steps are simulated in all, unless the coupling is asked for.
	couplingSteps = 2e7
	// couplingRoom is how many mixing times a run must be allowed for a try to be worth it.
	couplingRoom = 4
)

// couplingBound simulates the optimal one-step coupling, given a lower bound on the mixing time.
func (a *analysis) couplingBound(time float64) Bound {
	b, o := Bound{Method: "coupling", Upper: math.Inf(1)}, a.Options
	starts := a.chain.States()
	if a.Start != nil {
		starts = 1
	}
	if a.chain.continuous {
		b.Note = "simulated only for a chain in steps"
		return b
	}
	if !a.Coupling {
		if o.MaxSteps = int(couplingSteps / float64(starts) / o.couplingRuns()); float64(o.MaxSteps) < couplingRoom*time+leastHorizon {
			b.Note = "not simulated, since that would be slow unless it is asked for"
			return b
		}
	}
	found, err := Couple(a.ctx, a.optimalCoupling(), o)
	if err != nil {
		if b.Note = err.Error(); a.Coupling {
			a.fallShort(b.Note)
		}
		return b
	}
	b.Upper, b.Confidence, b.above, b.Note = found.Time, found.Confidence, found.Distance, "the optimal one-step coupling"
	return b
}
