package anneal

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/carom-mc/carom/internal/run/random"
)

// method is how the runs on one problem are made.
type method struct {
	problem
	// core is the system that cool sweeps.
	core core
	cool cooler
	// ties is nil unless the problem has penalties, and costs then suits what they leave open.
	ties  *ties
	costs schedule
}

// compoundShare is the time given to compound moves, over that given to sweeps.
const compoundShare = 4

func newMethod(ctx context.Context, p problem, target float64, seed uint64) *method {
	m := &method{problem: p, core: core{system: p.system}}
	if least, most := p.extremeWeights(); most > 2*least {
		t := newTies(p.system)
		if costs, penalised := costSchedule(t.probe(ctx, random.New(seed, -1)), most); penalised {
			m.ties, m.costs = t, costs
		}
	}
	var cooling schedule
	cooling.hot, cooling.cold = temperatures(p.system)
	if m.ties == nil { // otherwise its differences would round the costs away
		m.core = newCore(ctx, p.system)
	}
	if 10*len(m.core.links) < 9*len(p.links) {
		// So sparse a graph takes its final shape late, and sweeps are better spent there.
		cooling.hot = max(0.7*cooling.hot, cooling.cold)
	}
	offset := p.score(m.core.expand(slices.Repeat([]int8{1}, len(m.core.links)))) - m.core.allUp()
	m.cool = newCooler(m.core.system, cooling, offset, target)
	return m
}

// nanosPerSweep is about what a run takes for each of its sweeps.
func (m *method) nanosPerSweep() float64 {
	if m.ties != nil {
		return (1 + compoundShare) * m.sweepNanos()
	}
	return m.core.sweepNanos()
}

func (s *system) sweepNanos() float64 {
	nanos := 300.0
	for _, links := range s.links {
		nanos += 6 + 0.7*float64(len(links))
	}
	return nanos
}

func (m *method) run(ctx context.Context, sweeps int, rng *rand.Rand) outcome {
	o := m.cool(ctx, sweeps, rng)
	o.spins = m.core.expand(o.spins)
	if m.ties != nil {
		work := int(compoundShare * float64(sweeps) * m.sweepNanos())
		o.spins = m.ties.newWalker(o.spins, rng).cool(ctx, m.costs.withSweeps(sweeps/8), work, m.score)
	}
	m.descend(ctx, o.spins)
	o.score = m.score(o.spins)
	if m.ties != nil {
		o.trace = append(o.trace, Stage{o.sweeps, m.costs.cold, o.score, o.score})
	}
	return o
}

// cooler anneals a population of replicas for some sweeps.
type cooler func(ctx context.Context, sweeps int, rng *rand.Rand) outcome

// newCooler sweeps in the narrowest integers that will do. A score is offset plus an energy.
func newCooler(s *system, cooling schedule, offset, target float64) cooler {
	var cool func(context.Context, schedule, float64, *rand.Rand) outcome
	if unit, narrow := unitOf(s); narrow {
		cool = compile[int16](s, unit, math.MaxInt16).cool
	} else {
		// Rounded energies cannot tell when the target is met, nor feel a temperature below their unit.
		cool, target = compile[int32](s, unit, math.MaxInt32).cool, math.Inf(-1)
		cooling.cold = max(cooling.cold, 0.3*unit)
		cooling.hot = max(cooling.hot, cooling.cold)
	}
	return func(ctx context.Context, sweeps int, rng *rand.Rand) outcome {
		o := cool(ctx, cooling.withSweeps(sweeps), target-offset, rng)
		for i := range o.trace {
			o.trace[i].Best += offset
			o.trace[i].Mean += offset
		}
		return o
	}
}
