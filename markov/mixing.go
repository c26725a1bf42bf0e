package markov

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Mixing tells how the chain nears its stationary law, from the worst start or from [Options.Start].
type Mixing struct {
	// Time is the mixing time. Where it is not exact, its bounds are the best of the proven Bounds.
	Time Bracket
	// Obstacle explains why the chain never mixes, or is empty.
	Obstacle string
	Bounds   []Bound

	// Times are those of every curve. A curve is shorter, or nil, where it is out of reach.
	Times []float64
	// Distance is d(t), the total-variation distance from the stationary law.
	Distance []float64
	// PairDistance is d̄(t), the greatest such distance between two starts.
	PairDistance []float64
	// WeightedNorm is the root of the chi-square divergence from the stationary law.
	WeightedNorm []float64
	Profiles     []Profile
}

const (
	// leastHorizon is the number of steps that curves cover at least.
	leastHorizon = 8
	// The entries that may be visited in following a chosen start, and a start picked only for a lower bound.
	chosenStartWork = 2e10
	pickedStartWork = 1e9
)

// stepsWithin returns the number of steps for which some work can follow one start.
func (a *analysis) stepsWithin(work float64) float64 {
	return work / float64(a.chain.moves.Entries()+4*a.chain.States())
}

func (a *analysis) obstacle() string {
	if len(a.closed) > 1 {
		return fmt.Sprintf("the chain never mixes, because it is reducible: it has %d closed classes, and one that starts at %s never reaches %s",
			len(a.closed), a.chain.Name(a.closed[0].States[0]), a.chain.Name(a.closed[1].States[0]))
	}
	if period := a.closed[0].Period; period > 1 {
		return fmt.Sprintf("the chain never mixes, because it is periodic: it can return to %s only after a multiple of %d steps; its lazy version does mix",
			a.chain.Name(a.closed[0].States[0]), period)
	}
	return ""
}

// mixing fills in the last part of a report from the others.
func (a *analysis) mixing(r *Report) (err error) {
	m := &r.Mixing
	if m.Obstacle = a.obstacle(); m.Obstacle != "" {
		if m.Time = a.obstructedTime(); !math.IsInf(m.Time.Value, 1) {
			m.Obstacle = "the chain is periodic, so it nears its stationary law only from a start that is spread over all its phases"
		}
		return nil
	}
	m.Bounds = a.bounds(r)
	m.tighten()
	if a.chain.States() <= a.ExactStates {
		err = a.square(m)
	} else {
		a.step(r)
	}
	if err == nil && m.Time.Lower > 0 && a.ctx.Err() == nil {
		m.Bounds = append(m.Bounds, a.couplingBound(m.Time.Lower))
	}
	for k := range m.Bounds {
		m.Bounds[k].trace(m.Times)
	}
	for k := range m.Profiles {
		p := &m.Profiles[k]
		for _, mass := range p.Mass {
			p.Envelope = append(p.Envelope, math.Sqrt(min(mass, 1-mass))*a.lovaszSimonovits(r.Conductance.Lower).at(p.Time))
		}
	}
	return err
}

// tighten narrows a time that is not exact to the bounds.
func (m *Mixing) tighten() {
	for _, b := range m.Bounds {
		if !m.Time.Exact {
			m.Time.Lower, m.Time.Upper = max(m.Time.Lower, b.Lower), min(m.Time.Upper, b.Upper)
		}
	}
	if m.Time.Lower >= m.Time.Upper {
		m.Time = exactly(m.Time.Upper)
	}
}

// square finds the time and the curves from powers of the dense matrix.
func (a *analysis) square(m *Mixing) (err error) {
	l := a.newLadder()
	m.Time, err = l.mixingTime()
	m.tighten()
	if m.Times = a.grid(m.Time.Lower); err != nil || !m.Time.Exact {
		return err
	}
	return l.curves(m)
}

// step follows one start through a chain too large to square: the chosen one,
// or for a lower bound the one that looks the slowest.
func (a *analysis) step(r *Report) {
	m, start, work := &r.Mixing, a.Start, float64(chosenStartWork)
	state := a.closed[0].States[floats.MinIdx(a.recurrent.logLaw)]
	if r.Absorption != nil {
		state = r.Absorption.States[floats.MaxIdx(r.Absorption.Time)]
	}
	if start == nil {
		start, work = make([]float64, a.chain.States()), pickedStartWork
		start[state] = 1
	}
	if !a.chain.continuous {
		m.Bounds = append(m.Bounds, a.reachBound(start))
		m.tighten()
	}
	steps := a.stepsWithin(work)
	if a.chain.continuous || steps < m.Time.Lower {
		m.Times = a.grid(m.Time.Lower)
		return
	}
	t := a.follow(start, int(steps))
	first := slices.IndexFunc(t.distance, a.mixed)
	if first < 0 {
		first = len(t.distance)
	} else if a.Start != nil {
		m.Time = exactly(float64(first))
	}
	if !m.Time.Exact || a.Start == nil {
		b := Bound{Method: "one start", Lower: float64(first), Upper: math.Inf(1), Note: "the starting law, as far as it was followed"}
		if a.Start == nil {
			b.Note = "the distance from state " + a.chain.Name(state)
		}
		b.below = func(time float64) float64 { return append(sample(t.distance, time), 0)[0] }
		m.Bounds = append(m.Bounds, b)
		m.tighten()
	}
	if m.Times = a.grid(m.Time.Lower); a.Start != nil {
		m.Distance, m.WeightedNorm = sample(t.distance, m.Times...), sample(t.norm, m.Times...)
	}
}

// sample returns the values at the given steps, up to the first that is past their end.
func sample(values []float64, steps ...float64) (sampled []float64) {
	for _, step := range steps {
		if step >= float64(len(values)) {
			break
		}
		sampled = append(sampled, values[int(step)])
	}
	return sampled
}

// grid returns the wanted times, or even ones up to twice the given time. They
// lie a power of two steps apart, and are fewer where each takes long to compute.
func (a *analysis) grid(time float64) []float64 {
	if a.Times != nil {
		return slices.Compact(slices.Sorted(slices.Values(a.Times)))
	}
	points := 64.0
	if n := a.chain.States(); n <= a.ExactStates && n > 1200 {
		points = 10
	} else if n <= a.ExactStates && n > 400 {
		points = 24
	}
	steps := min(max(leastHorizon, 2*time/a.chain.step), 1e300)
	stride := math.Exp2(max(0, math.Ceil(math.Log2(steps/points))))
	var times []float64
	for step := 0.0; step <= steps; step += stride {
		times = append(times, step*a.chain.step)
	}
	return times
}
