package markov

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/carom-mc/carom"
	"github.com/carom-mc/carom/internal/fault"
)

// Options are the settings of every computation here. Zero means the default.
type Options struct {
	// Epsilon is the total-variation distance that counts as mixed; 1/4 by default.
	Epsilon float64
	// Start gives each state a weight in the starting law. Nil stands for the worst start.
	Start []float64
	// Times are those at which distances are wanted; by default an even grid to twice the mixing time.
	Times []float64
	// Set lists states whose conductance is wanted.
	Set []int
	// ExactStates is the size up to which the matrix is squared for exact distances; 2,500 by default.
	ExactStates int

	// Coupling makes [Analyze] simulate the optimal one-step coupling even where that is slow.
	Coupling bool
	// Confidence is the level of a bound from a coupling; 0.99 by default.
	Confidence float64
	// Runs is the number of simulations: by default 50/Epsilon from each start
	// of a coupling, and for a cover time as many as give a 1% standard error.
	Runs int
	// MaxSteps ends one simulation; by default 10^6 for a coupling and 10^9 for a cover time.
	MaxSteps int
	// Draws is the number of chains that [Estimate] draws, at least 39; by default up to 1,999, as their size allows.
	Draws int

	Seed     uint64
	Threads  int
	Progress carom.ProgressFunc
}

const (
	leastEpsilon   = 1e-10
	maxExactStates = 10_000
)

func (o Options) completed() (Options, error) {
	o.Epsilon, o.Confidence, o.ExactStates = cmp.Or(o.Epsilon, 0.25), cmp.Or(o.Confidence, 0.99), cmp.Or(o.ExactStates, 2500)
	switch {
	case !(o.Epsilon >= leastEpsilon && o.Epsilon < 1):
		return o, fault.Invalid("epsilon is %g, but must be at least %g and below 1", o.Epsilon, leastEpsilon)
	case !(o.Confidence >= 0.5 && o.Confidence < 1):
		return o, fault.Invalid("the confidence is %g, but must be at least 0.5 and below 1", o.Confidence)
	case o.ExactStates < 0 || o.ExactStates > maxExactStates:
		return o, fault.Invalid("exact distances can be asked for 1 to %d states, not %d", maxExactStates, o.ExactStates)
	case o.Runs < 0 || o.Runs == 1 || o.Runs > maxRuns:
		return o, fault.Invalid("the number of runs is %d, but must be from 2 to %d", o.Runs, maxRuns)
	case o.Draws != 0 && (o.Draws < 39 || o.Draws > maxRuns):
		return o, fault.Invalid("the number of draws is %d, but must be from 39 to %d", o.Draws, maxRuns)
	case o.MaxSteps < 0:
		return o, fault.Invalid("the limit on steps cannot be negative")
	}
	return o, nil
}

// Report is all that [Analyze] found.
type Report struct {
	Classes []Class
	// Absorption tells where the transient states lead; it is nil if there are none.
	Absorption *Absorption
	Spectrum
	// Eigenvalues lists all those of P, or of Q, for a chain of up to 200 states,
	// unless some are too ill-conditioned to be found.
	Eigenvalues []complex128
	// Conductance is the Cheeger constant: the least conductance of any cut. It
	// is NaN where the stationary law has a single state. Bottleneck is the best cut found.
	Conductance Bracket
	Bottleneck  Cut
	// Set is the cut that [Options.Set] names.
	Set Cut
	Mixing
}

// Analyze finds a chain's classes, stationary laws, gaps, bottleneck and mixing
// time, with its distances and bounds. If it falls short of an answer or ctx
// ends, it returns what it has with an error that matches [carom.ErrNotConverged].
func Analyze(ctx context.Context, c *Chain, o Options) (Report, error) {
	r := Report{Spectrum: Spectrum{unknown(), unknown()}, Conductance: unknown(), Mixing: Mixing{Time: unknown()}}
	err := study(ctx, c, o, func(a *analysis) (err error) {
		r.Classes = a.classes
		if r.Set, err = a.namedCut(); err != nil {
			return err
		}
		if r.Absorption, err = a.absorption(); err != nil {
			return err
		}
		if r.Spectrum, err = a.spectrum(); err != nil {
			return err
		}
		r.Eigenvalues = a.eigenvalues()
		r.Conductance, r.Bottleneck = a.conductance()
		return a.mixing(&r)
	})
	return r, err
}

// Stationary returns the communicating classes, with the stationary law of each closed one.
func Stationary(ctx context.Context, c *Chain, o Options) (classes []Class, err error) {
	err = study(ctx, c, o, func(a *analysis) error {
		classes = a.classes
		return nil
	})
	return classes, err
}

// Gap returns the spectral gaps. Both are zero if there are several closed classes.
func Gap(ctx context.Context, c *Chain, o Options) (Spectrum, error) {
	s := Spectrum{unknown(), unknown()}
	a, err := newAnalysis(ctx, c, o)
	if err != nil {
		return s, err
	}
	a.findClasses()
	if easy := a.gapsWithoutLaw(); easy.exact() {
		s = easy
	} else if err = a.findLaws(); err == nil {
		s, err = a.spectrum()
	}
	return s, a.outcome(err)
}

// MixingTime returns the first time at which the total-variation distance from
// the stationary law is at most Epsilon. It is infinite for a chain that never
// mixes, and bracketed as by [Analyze] where the exact value is out of reach.
func MixingTime(ctx context.Context, c *Chain, o Options) (Bracket, error) {
	time := unknown()
	err := study(ctx, c, o, func(a *analysis) (err error) {
		time, err = a.exactTime()
		return err
	})
	if err != nil || time.Exact {
		return time, err
	}
	r, err := Analyze(ctx, c, o)
	return r.Time, err
}

// exactTime returns the mixing time, if the chain is small enough to square.
func (a *analysis) exactTime() (Bracket, error) {
	switch {
	case a.obstacle() != "":
		return a.obstructedTime(), nil
	case a.chain.States() <= a.ExactStates:
		return a.newLadder().mixingTime()
	}
	return unknown(), nil
}

// analysis is one computation on a chain, with the findings that its parts share.
type analysis struct {
	Options
	ctx   context.Context
	chain *Chain
	place []int32
	// rough is as in [block].
	rough bool

	classes []Class
	closed  []*Class
	// recurrent is the first closed class, and law its stationary law on all states.
	recurrent *block
	law       []float64
	slow      closedSpectrum

	shortfalls []error
}

func newAnalysis(ctx context.Context, c *Chain, o Options) (*analysis, error) {
	o, err := o.completed()
	if err = cmp.Or(err, c.checkStates(o.Set), c.checkTimes(o.Times)); err != nil {
		return nil, err
	}
	if o.Start != nil {
		total := floats.SumCompensated(o.Start)
		if len(o.Start) != c.States() || slices.Min(o.Start) < 0 || !(total > leastMass && total < 1/leastMass) {
			return nil, fault.Invalid("a starting law needs a weight of 0 or more for each of the %d states, and a positive total", c.States())
		}
		o.Start = floats.ScaleTo(make([]float64, c.States()), 1/total, o.Start)
	}
	return &analysis{Options: o, ctx: ctx, chain: c, place: make([]int32, c.States())}, nil
}

// on starts a silent analysis of another chain, with the same settings.
func (a *analysis) on(c *Chain) *analysis {
	other := &analysis{Options: a.Options, ctx: a.ctx, chain: c, place: make([]int32, c.States()), rough: a.rough}
	other.Progress = nil
	return other
}

func (c *Chain) checkTimes(times []float64) error {
	for _, t := range times {
		if !(t >= 0 && t/c.step <= 1e300) || !c.continuous && t != math.Trunc(t) {
			return fault.Invalid("%g is not a time of this chain: times are finite, not negative and, for a chain in steps, whole", t)
		}
	}
	return nil
}

// study finds the classes and their laws, and then does the given work.
func study(ctx context.Context, c *Chain, o Options, work func(*analysis) error) error {
	a, err := newAnalysis(ctx, c, o)
	if err != nil {
		return err
	}
	if err = a.findLaws(); err == nil {
		err = work(a)
	}
	return a.outcome(err)
}

func (a *analysis) findClasses() {
	a.classes = a.chain.classes()
	for k := range a.classes {
		if a.classes[k].Closed {
			a.closed = append(a.closed, &a.classes[k])
		}
	}
	a.recurrent = a.block(a.closed[0].States)
	a.recurrent.balance()
}

func (a *analysis) findLaws() (err error) {
	a.report("finding the stationary law", 0)
	if a.classes == nil {
		a.findClasses()
	}
	for k, class := range a.closed {
		b := a.recurrent
		if k > 0 {
			b = a.block(class.States)
			b.balance()
		}
		if class.Method, class.Residual, err = b.findLaw(); err != nil {
			return err
		}
		class.Stationary, class.Reversible = b.law, b.reversible
		if a.chain.continuous && b.Order() > 1 {
			class.Residual /= slices.Max(b.Diagonal)
		}
		if class.Method == Iteration && !(class.Residual <= maxResidual) {
			a.fallShort("the stationary law did not reach a residual of 1e-12")
		}
	}
	a.law = make([]float64, a.chain.States())
	for k, i := range a.closed[0].States {
		a.law[i] = a.recurrent.law[k]
	}
	return nil
}

func (a *analysis) block(states []int) *block {
	return &block{Matrix: a.chain.moves.Restrict(states, a.place), ctx: a.ctx, threads: a.Threads, rough: a.rough}
}

func (a *analysis) report(stage string, done float64) {
	a.Progress.Report(carom.Progress{Stage: stage, Done: done})
}

// fallShort records, once, a target that was missed. The analysis goes on.
func (a *analysis) fallShort(reason string) {
	if !slices.ContainsFunc(a.shortfalls, func(err error) bool { return err.Error() == reason }) {
		a.shortfalls = append(a.shortfalls, fault.NotConverged("%s", reason))
	}
}

// outcome returns the error that a computation which ended with err owes its caller.
func (a *analysis) outcome(err error) error {
	switch {
	case a.ctx.Err() != nil:
		return stopped(a.ctx)
	case isTrap(err) && !errors.Is(err, carom.ErrNoAnswer):
		return fault.NoAnswer("%w", err)
	case err != nil:
		return err
	}
	return errors.Join(a.shortfalls...)
}

func stopped(ctx context.Context) error {
	return fault.NotConverged("stopped early: %w", context.Cause(ctx))
}
